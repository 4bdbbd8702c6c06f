package photon

import (
	"cmp"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/lights"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
)

// A target is some surfaces at which photons are aimed together.
type target struct {
	ball     lights.Ball
	spacing  float64 // scales the distance between its photons
	id       uint64  // the same in every frame
	surfaces []*world.Surface
}

// newOptics says what each surface does with photons: what the scene asks, and
// if found is set, whatever its mirrors and glass would do where the scene is silent.
func newOptics(s *direct.Scene, found, always bool) (optics []direct.Optics, targets []target) {
	optics = make([]direct.Optics, len(s.World.Surfaces))
	mirrors := mirrorFinder{}
	var aimed []*world.Surface
	for i := range optics {
		surface, o := &s.World.Surfaces[i], &optics[i]
		said := surface.Photons
		if always {
			said = scenes.Photons{}
		}
		*o = direct.Optics{
			Focuses: said.Spacing > 0, PassThrough: said.PassThrough, NoCollect: said.NoCollect,
			Reflects: said.Reflection, Refracts: said.Refraction,
		}
		wanted := o.Focuses
		if found {
			o.Focuses, o.PassThrough = o.Focuses || bends(surface), true
			o.Reflects, o.Refracts = cmp.Or(o.Reflects, scenes.On), cmp.Or(o.Refracts, scenes.On)
			wanted = o.Focuses || mirrors.onSurface(surface)
		}
		if wanted && surface.Flags&scenes.NoShadow == 0 && !surface.Bounds.Empty() {
			aimed = append(aimed, surface)
		}
	}
	return optics, groupTargets(aimed, reachOf(s))
}

// Targets counts the surfaces at which [Focus] aims photons, and all mirrors and glass. See [Options.Caustics].
func Targets(s *direct.Scene, caustics bool) (aimed, all int) {
	count := func(found, always bool) (n int) {
		_, targets := newOptics(s, found, always)
		for _, t := range targets {
			n += len(t.surfaces)
		}
		return n
	}
	if all = count(true, true); s.Settings.Caustics == nil && !caustics && !s.HasPhysical() {
		return 0, all
	}
	return count(caustics || s.Settings.Caustics == nil, false), all
}

// reachOf returns the box within which infinite surfaces get photons.
func reachOf(s *direct.Scene) geom.Box {
	box := s.World.Bounds()
	if box.Empty() {
		box = geom.BoxAround(geom.Vec{}, 0)
		for _, light := range s.Lights {
			if b := light.Emitter.Bounds().Box; b.Finite() {
				box = box.Union(b)
			}
		}
	}
	return box.Pad(cmp.Or(box.Size().MaxAbs(), 1))
}

func bends(surface *world.Surface) bool {
	if t := surface.Texture; t != nil && len(t.Layers) == 1 && t.Layers[0].Finish.Physical != nil {
		return t.Layers[0].Finish.Physical.Traits().Refracts
	}
	return !surface.Opaque && surface.Body != nil && (surface.Body.Interior.IOR != 1 || surface.Body.Interior.Dispersion != 1)
}

// A mirrorFinder remembers which textures reflect anywhere.
type mirrorFinder map[*material.Texture]bool

func (f mirrorFinder) onSurface(surface *world.Surface) bool {
	return f.in(surface.Texture) || f.in(surface.InteriorTexture) || slices.ContainsFunc(trace.PartTextures(surface), f.in)
}

func (f mirrorFinder) in(texture *material.Texture) bool {
	reflects, known := f[texture]
	if known || texture == nil {
		return reflects
	}
	reflects = slices.ContainsFunc(texture.Layers, func(l material.Layer) bool {
		return l.Finish.Reflects() || l.Finish.Physical != nil && l.Finish.Physical.Traits().Specular
	})
	for _, entry := range texture.Textures {
		reflects = reflects || f.in(entry.Value)
	}
	f[texture] = reflects
	return reflects
}

// groupTargets makes one target of the parts of each object, unless they lie far apart.
func groupTargets(aimed []*world.Surface, reach geom.Box) (targets []target) {
	for len(aimed) > 0 {
		first := aimed[0]
		end := slices.IndexFunc(aimed, func(s *world.Surface) bool {
			return s.Root != first.Root || s.Photons.Spacing != first.Photons.Spacing
		})
		if end < 0 {
			end = len(aimed)
		}
		var parts []target
		apart := 0.0
		for i := range end {
			parts = append(parts, newTarget(aimed[i:i+1], reach))
			apart += geom.Square(parts[i].ball.Radius)
		}
		if whole := newTarget(aimed[:end], reach); geom.Square(whole.ball.Radius) <= 2*apart {
			parts = append(parts[:0], whole)
		}
		targets, aimed = append(targets, parts...), aimed[end:]
	}
	return slices.DeleteFunc(targets, func(t target) bool { return !(t.ball.Radius > 0) })
}

func newTarget(surfaces []*world.Surface, reach geom.Box) target {
	box := geom.EmptyBox()
	for _, s := range surfaces {
		if part := s.Bounds.Overlap(reach); !part.Empty() {
			box = box.Union(part)
		}
	}
	t := target{spacing: cmp.Or(surfaces[0].Photons.Spacing, 1), id: surfaces[0].ID, surfaces: surfaces}
	if !box.Empty() {
		t.ball = lights.BallAround(box)
	}
	if ball, round := direct.SphereOf(surfaces[0]); round && len(surfaces) == 1 && ball.Radius < t.ball.Radius {
		t.ball = ball
	}
	return t
}

// mostPairs is the most pairs of a light and a target that are each given their own photons.
const mostPairs = 1 << 16

// numberTargets enters the targets in optics, as a single one if there would be too many pairs.
func numberTargets(s *direct.Scene, optics []direct.Optics, targets []target) []target {
	if len(targets)*len(s.Lights) > mostPairs {
		var all []*world.Surface
		for _, t := range targets {
			all = append(all, t.surfaces...)
		}
		targets = []target{newTarget(all, reachOf(s))}
	}
	for i, t := range targets {
		for _, surface := range t.surfaces {
			optics[surface.Index].Target = int32(i + 1)
		}
	}
	for i := range optics {
		optics[i].Focuses = optics[i].Focuses && optics[i].Target != 0
	}
	return targets
}
