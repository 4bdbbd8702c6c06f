package model

import (
	"irradia/internal/geom"
	"irradia/internal/shape"
	"irradia/scenes"
)

// The limit of indirect light for a model that names none, and the highest that one can name.
const (
	DefaultBounces = 20
	MaxBounces     = 64
)

// BounceLimit returns how often indirect light may bounce.
func (m *Model) BounceLimit() int {
	if m.Bounces == nil {
		return DefaultBounces
	}
	return *m.Bounces
}

// SetSegments takes a limit on the segments of a path, of which direct light has 2. A negative one stands for none.
func (m *Model) SetSegments(limit int, notes *Notes) {
	if limit < 0 {
		limit = MaxBounces + 2
	} else if limit < 2 {
		notes.Add("approximated: the limit on paths, which hides all but the emitters, by direct light")
	}
	m.Bounces = new(min(max(limit-2, 0), MaxBounces))
}

// Scene returns the [Model.Staged] model as the renderer takes it, seen by its
// first camera. The scenes of different moments share their meshes.
func (m *Model) Scene(clock, aspect float64) *scenes.Scene {
	if m.Filter != "" {
		m.Notes.Add("approximated: the pixel filter %s, by a box", m.Filter)
	}
	staged := m.Staged(aspect)
	s := &scenes.Scene{
		Camera: staged.camera(clock, aspect), Objects: staged.placedObjects(clock), Atmosphere: scenes.Atmosphere{Media: m.Media},
		Settings: scenes.Settings{
			Physical: true, Scatters: m.scatters(), Gamma: 1, MaxTraceLevel: 12, Bailout: 1.0 / 255,
			Radiosity: &scenes.Radiosity{Bounces: m.BounceLimit()},
		},
	}
	for n, toWorld := range staged.jointed(clock) {
		if t, shows := geom.NewTransform(Compose(toWorld, Mirror.Forward)); shows && n.Light != nil {
			s.Lights = append(s.Lights, scenes.Light{Emitter: n.Light.lamp(t.Forward), NoImage: true})
		}
	}
	if m.Sky != nil {
		s.Lights = append(s.Lights, scenes.Light{Emitter: m.Sky.Transformed(&Mirror)})
	} else {
		s.Atmosphere.Background.RGB = *staged.Background
	}
	return s
}

func (m *Model) placedObjects(clock float64) (objects []*scenes.Object) {
	number := uint64(0)
	for n, toWorld := range m.Placed(clock) {
		if t, shows := geom.NewTransform(Compose(toWorld, Mirror.Forward)); shows && n.Mesh != nil {
			number++ // of the meshes alone, so that another camera leaves a cache file valid
			objects = append(objects, &scenes.Object{Children: m.objectsOf(n.Mesh), Transform: t, Source: number, SourceV1: number})
		}
	}
	return objects
}

func (m *Model) objectsOf(mesh *Mesh) []*scenes.Object {
	memo := m.memo()
	if memo.objects[mesh] == nil {
		for _, part := range mesh.Parts {
			memo.objects[mesh] = append(memo.objects[mesh], part.object())
		}
	}
	if mesh.passing {
		defer delete(memo.objects, mesh)
	}
	return memo.objects[mesh]
}

func (p *Part) object() *scenes.Object {
	o, traits := &scenes.Object{Texture: p.Material.texture(), Interior: p.Material.interior()}, p.Material.traits()
	if o.Interior != nil && o.Interior.Media != nil {
		o.Flags = scenes.Hollow
	}
	if p.Curves != nil {
		o.Shape, o.Transform = p.Curves, geom.Identity()
		return o
	}
	if o.Shape, o.Transform = p.Primitive.exact(!traits.Uniform || o.Interior != nil); o.Shape == nil {
		o.Transform, o.Shape = geom.Identity(), &shape.Mesh{
			Vertices: p.Positions, Faces: reversed(p.Faces), Normals: p.Normals, UVs: p.UVs, SecondUVs: p.SecondUVs, Tangents: p.Tangents, Colors: p.Colors,
		}
	}
	return o
}
