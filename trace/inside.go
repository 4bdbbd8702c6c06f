package trace

import (
	"cmp"
	"slices"

	"irradia/internal/bvh"
	"irradia/internal/geom"
	"irradia/scenes/world"
)

// fillings are the surfaces of the solids that absorb or scatter the light of gather rays.
type fillings struct {
	surfaces []*world.Surface
	tree     *bvh.Tree
}

// filled reports whether the inside of a solid acts on a path that has scattered.
func (s *Scene) filled(solid Solid) bool {
	in := solid.interior()
	return !in.Absorption.IsBlack() || len(in.Media) > 0 && s.Hazy(true)
}

// findFillings returns nil if there are none.
func (s *Scene) findFillings() *fillings {
	var f fillings
	var boxes []geom.Box
	for i := range s.World.Surfaces {
		if surface := &s.World.Surfaces[i]; surface.Body != nil && s.filled(SolidOf(surface)) {
			f.surfaces, boxes = append(f.surfaces, surface), append(boxes, surface.Bounds)
		}
	}
	if boxes == nil {
		return nil
	}
	f.tree = bvh.New(boxes)
	return &f
}

// changesSolid reports whether a ray goes into the solid of a surface, or out of it. A physical
// surface tells in from out by its front, so a ray that was never known to be inside stays outside.
func (s *Scene) changesSolid(inside MediumStack, surface *world.Surface, front bool) bool {
	return s.looks[surface.Index].traits == nil || front != inside.Holds(SolidOf(surface))
}

// A Locator finds the solids around points that no path has led to, for one goroutine.
type Locator struct {
	point     geom.Vec // the latest
	inside    MediumStack
	known     bool
	stacks    stackArena
	crossings []crossing
	hit       world.Hit
}

type crossing struct {
	surface *world.Surface
	t       float64
	front   bool
}

// Around returns the solids that a straight path from the camera would be in at p, or nil if none of them is filled.
// That also holds for meshes, which know no inside, and for water that is a single sheet. The list is valid until the next call.
func (l *Locator) Around(s *Scene, p geom.Vec) MediumStack {
	if s.fillings == nil {
		return nil
	}
	return l.recall(s, p)
}

// recall saves the work for all rays of a fan but the first.
func (l *Locator) recall(s *Scene, p geom.Vec) MediumStack {
	if !l.known || p != l.point {
		l.point, l.known, l.inside = p, true, l.locate(s, p)
	}
	return l.inside
}

func (l *Locator) locate(s *Scene, p geom.Vec) MediumStack {
	// The ray starts at p, where it needs its precision.
	back := geom.Ray{Origin: p, Dir: s.view.origin.Sub(p)}
	l.crossings, l.stacks = l.crossings[:0], l.stacks[:0]
	s.fillings.tree.Along(back, 0, 1, func(i int) float64 {
		surface := s.fillings.surfaces[i]
		for t := 0.0; len(l.crossings) < MaxCrossings && surface.Intersect(back, t, 1, &l.hit); t = l.hit.T {
			l.crossings = append(l.crossings, crossing{surface, l.hit.T, l.hit.Normal.Dot(back.Dir) > 0})
		}
		return 1
	})
	slices.SortFunc(l.crossings, func(a, b crossing) int { return cmp.Or(cmp.Compare(b.t, a.t), a.surface.Index-b.surface.Index) })
	inside := s.view.inside
	for _, c := range l.crossings {
		if s.changesSolid(inside, c.surface, c.front) {
			inside = l.stacks.cross(inside, SolidOf(c.surface))
		}
	}
	if !slices.ContainsFunc(inside, s.filled) {
		return nil
	}
	return inside
}
