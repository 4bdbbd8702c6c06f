package shape

import (
	"math"

	"irradia/internal/geom"
)

// A Solid is the inside of a shape, or its outside, somewhere in space.
type Solid struct {
	Shape    Shape
	ToShape  geom.Affine
	Inverted bool
}

// CommonBounds narrows an infinite box around what some solids share, by
// the planes and quadrics among them. Those have no useful boxes of their own, yet
// scenes build polyhedra and cones from them. If it finds no finite box, it returns box.
func CommonBounds(box geom.Box, solids []Solid) geom.Box {
	const mostSolids = 2000 // the work grows with the square of their number
	var h hull
	var quadrics []Solid
	for _, s := range solids[:min(len(solids), mostSolids)] {
		switch s.Shape.(type) {
		case Plane, Disc:
			below := Plane{}.SolidBounds()
			if s.Inverted {
				below = geom.Box{Min: below.Max.Neg(), Max: below.Min.Neg()}
			}
			h.addBox(below, &s.ToShape)
		case *Quadric:
			quadrics = append(quadrics, s)
		default:
			continue
		}
		h.include(&s.ToShape)
	}
	if h.size == 0 {
		return box
	}
	world := geom.Identity().Forward
	h.addBox(box, &world)
	for _, s := range quadrics {
		h.addBox(s.Shape.(*Quadric).narrowed(h.bounds(&s.ToShape), s.Inverted), &s.ToShape)
	}
	if found := h.bounds(&world); found.Finite() {
		return box.Overlap(found.Pad(1e-6 * h.size))
	}
	return box
}

// A hull is what some half-spaces share.
type hull struct {
	sides  []halfSpace
	center geom.Vec
	size   float64 // the scale of the solids and of their distances from center
}

// A halfSpace holds the points p with normal·p ≤ level. The normal has unit length.
type halfSpace struct {
	normal geom.Vec
	level  float64
}

// include widens the hull's scale to a solid with the given space.
func (h *hull) include(toShape *geom.Affine) {
	t, _ := geom.NewTransform(*toShape)
	if h.size == 0 {
		h.center = t.Inverse.Offset
	}
	h.size = max(h.size, t.Inverse.Offset.Sub(h.center).Len(), reach(t.Inverse.X, t.Inverse.Y, t.Inverse.Z).MaxAbs())
}

// addBox adds the finite sides of a box that lies in another space.
func (h *hull) addBox(box geom.Box, toBox *geom.Affine) {
	for axis := range 3 {
		row, offset := toBox.Transposed(geom.Vec{}.WithAxis(axis, 1)), toBox.Offset.Axis(axis)
		if level := box.Max.Axis(axis); level < math.Inf(1) {
			h.sides = append(h.sides, halfSpace{row.Unit(), (level - offset) / row.Len()})
		}
		if level := box.Min.Axis(axis); level > math.Inf(-1) {
			h.sides = append(h.sides, halfSpace{row.Unit().Neg(), (offset - level) / row.Len()})
		}
	}
}

// bounds returns the hull's box in another space. It cuts each face out of a
// huge square, within a huge cube; a side of the box that lies far out is infinite.
func (h *hull) bounds(to *geom.Affine) geom.Box {
	const huge, far = 1e7, 1e4 // times the hull's size
	world, within := geom.Identity().Forward, hull{sides: h.sides[:len(h.sides):len(h.sides)]}
	within.addBox(geom.BoxAround(h.center, huge*h.size), &world)
	box := geom.EmptyBox()
	for i, side := range within.sides {
		middle := h.center.AddScaled(side.normal, side.level-side.normal.Dot(h.center))
		u, v := side.normal.Tangents()
		u, v = u.Scale(4*huge*h.size), v.Scale(4*huge*h.size)
		face := []geom.Vec{middle.Add(u), middle.Add(v), middle.Sub(u), middle.Sub(v)}
		for j, other := range within.sides {
			if other.level += float64(1e-7 * h.size); j != i { // so that a repeated side keeps its face
				face = other.cut(face)
			}
		}
		for _, corner := range face {
			box = box.Extend(to.Point(corner))
		}
	}
	if box.Empty() {
		return geom.Everywhere()
	}
	near := to.Box(geom.BoxAround(h.center, far*h.size))
	for axis := range 3 {
		if box.Min.Axis(axis) < near.Min.Axis(axis) {
			box.Min = box.Min.WithAxis(axis, math.Inf(-1))
		}
		if box.Max.Axis(axis) > near.Max.Axis(axis) {
			box.Max = box.Max.WithAxis(axis, math.Inf(1))
		}
	}
	return box
}

// cut returns the part of a convex polygon that is in s.
func (s halfSpace) cut(polygon []geom.Vec) []geom.Vec {
	kept := make([]geom.Vec, 0, len(polygon)+1)
	for i, from := range polygon {
		to := polygon[(i+1)%len(polygon)]
		a, b := s.normal.Dot(from)-s.level, s.normal.Dot(to)-s.level
		if a <= 0 {
			kept = append(kept, from)
		}
		if (a <= 0) != (b <= 0) {
			kept = append(kept, from.Lerp(to, a/(a-b)))
		}
	}
	return kept
}
