package trace

import (
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes"
	"irradia/scenes/world"
)

// A Solid is something that a ray can be in. An object with no interior has an empty one, which all its parts share.
type Solid struct {
	body   *world.Body // nil for the empty interior of
	root   int32       // this top-level object
	hollow bool        // fog and media act within it
}

var emptyInterior = material.DefaultInterior()

// SolidOf returns the solid that a surface bounds.
func SolidOf(surface *world.Surface) Solid {
	if body := surface.Body; body != nil {
		return Solid{body: body, hollow: body.Hollow}
	}
	return Solid{root: surface.Root, hollow: surface.Flags&scenes.Hollow != 0}
}

func (s Solid) interior() *material.Interior {
	if s.body == nil {
		return emptyInterior
	}
	return s.body.Interior
}

func (s Solid) tints() bool {
	in := s.interior()
	return in.FadeDistance != 0 || !in.Absorption.IsBlack()
}

// A MediumStack lists the solids that a ray is in, oldest first. It is never changed in place, so paths share it.
type MediumStack []Solid

// index returns the place of s, or -1.
func (m MediumStack) index(s Solid) int {
	for i, other := range m {
		if other.body == s.body && other.root == s.root {
			return i
		}
	}
	return -1
}

// Holds reports whether the ray is in s.
func (m MediumStack) Holds(s Solid) bool { return m.index(s) >= 0 }

// Hollow reports whether fog and media act on the ray.
func (m MediumStack) Hollow() bool {
	for _, s := range m {
		if !s.hollow {
			return false
		}
	}
	return true
}

// newest returns the interior that the ray has entered last.
func (m MediumStack) newest() *material.Interior {
	if len(m) == 0 {
		return emptyInterior
	}
	return m[len(m)-1].interior()
}

// around returns the interior that lies outside the solid of a hit.
func (m MediumStack) around(hit *world.Hit) *material.Interior {
	if hit.Beyond != nil {
		return hit.Beyond.Body.Interior
	}
	if m.index(SolidOf(hit.Surface)) == len(m)-1 && len(m) > 0 {
		return m[:len(m)-1].newest()
	}
	return m.newest()
}

// Absorbed returns the share of light that the newest solid lets along some length, by Beer's law.
// A ray with no end has left the solid by a side that is open.
func (m MediumStack) Absorbed(length float64) geom.RGB {
	if in := m.newest(); !in.Absorption.IsBlack() && !math.IsInf(length, 1) {
		return Surviving(in.Absorption.Scale(length))
	}
	return geom.Grey(1)
}

// Index returns the index of refraction around a ray.
func (m MediumStack) Index() float64 { return m.newest().IOR }

// relativeIndex returns the index of refraction beyond a surface of s over that in front of it.
func (m MediumStack) relativeIndex(s Solid) float64 {
	switch {
	case !m.Holds(s):
		return s.interior().IOR / m.newest().IOR
	case len(m) == 1:
		return 1 / s.interior().IOR
	}
	return 1
}

// A stackArena holds the medium stacks of the paths under way.
type stackArena []Solid

// cross returns the stack of a ray that has gone into s, or out of it if it was inside.
func (a *stackArena) cross(m MediumStack, s Solid) MediumStack {
	start := len(*a)
	switch i := m.index(s); {
	case i < 0:
		*a = append(append(*a, m...), s)
	case i == len(m)-1:
		return m[:i]
	default:
		*a = append(append(*a, m[:i]...), m[i+1:]...)
	}
	return MediumStack((*a)[start:])
}

// pass is cross for the solid that a hit bounds, and for the one that touches it there.
func (a *stackArena) pass(m MediumStack, hit *world.Hit) MediumStack {
	m = a.cross(m, SolidOf(hit.Surface))
	if hit.Beyond != nil {
		return a.cross(m, SolidOf(hit.Beyond))
	}
	return m
}

func (s *Scene) hasBodies() bool {
	for i := range s.World.Surfaces {
		if s.World.Surfaces[i].Body != nil {
			return true
		}
	}
	return false
}

// MediaAt lists the solids around p.
func (s *Scene) MediaAt(p geom.Vec) MediumStack {
	if s.Settings.Physical { // its meshes know no inside
		if inside := new(Locator).Around(s, p); inside != nil {
			return inside
		}
	}
	return s.solidsAt(p)
}

// solidsAt lists the solids whose shapes hold p, those with no interior first.
func (s *Scene) solidsAt(p geom.Vec) (inside MediumStack) {
	for i, o := range s.Objects {
		if in, hollow := inEmpty(o, p, false); in {
			inside = append(inside, Solid{root: int32(i), hollow: hollow})
		}
	}
	for _, body := range s.World.BodiesAt(p, nil) {
		inside = append(inside, Solid{body: body, hollow: body.Hollow})
	}
	return inside
}

// inEmpty reports whether p is in a part of o that has no interior, and whether that part is hollow.
func inEmpty(o *scenes.Object, p geom.Vec, hollow bool) (in, isHollow bool) {
	if o.Flags&(scenes.Hollow|scenes.Solid) != 0 {
		hollow = o.Flags&scenes.Hollow != 0
	}
	if o.Interior != nil {
		return false, hollow
	}
	if o.Shape != nil || o.Op != scenes.Union || len(o.Clips) > 0 || o.Flags&scenes.Inverted != 0 {
		own := func(child *scenes.Object) bool { return child.Interior != nil }
		return !slices.ContainsFunc(o.Children, own) && o.Inside(p), hollow
	}
	p = o.Transform.Inverse.Point(p)
	for _, child := range o.Children {
		if in, hollow := inEmpty(child, p, hollow); in {
			return true, hollow
		}
	}
	return false, hollow
}

// aroundCamera lists the solids around the start of a camera ray.
func (sh *Shader) aroundCamera(origin geom.Vec) MediumStack {
	v := &sh.scene.view
	if !v.wandering {
		return v.inside
	}
	for _, s := range v.inside {
		if s.body == nil {
			sh.stacks = append(sh.stacks, s)
		}
	}
	sh.bodies = sh.scene.World.BodiesAt(origin, sh.bodies[:0])
	for _, body := range sh.bodies {
		sh.stacks = append(sh.stacks, Solid{body: body, hollow: body.Hollow})
	}
	return MediumStack(sh.stacks)
}

// fade returns the share of light that gets through a length of an interior.
func fade(in *material.Interior, length float64) geom.RGB {
	if in.FadeDistance == 0 {
		return geom.Grey(1)
	}
	depth := length / in.FadeDistance
	if in.FadePower >= 1000 {
		return in.FadeColor.Map(func(kept float64) float64 { return geom.Exp((kept - 1) * depth) })
	}
	return in.FadeColor.Lerp(geom.Grey(1), 1/(1+geom.Pow(math.Abs(depth), in.FadePower)))
}
