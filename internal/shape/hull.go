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

// mostSolids limits those that shape a hull, since the work grows with the square of their number.
const mostSolids = 2000

// CommonBounds narrows an infinite box around what some solids share, by
// the planes and quadrics among them. Those have no useful boxes of their own, yet
// scenes build polyhedra and cones from them. If it finds no finite box, it returns box.
func CommonBounds(box geom.Box, solids []Solid) geom.Box {
	var h Hull
	var quadrics []Solid
	for _, s := range solids[:min(len(solids), mostSolids)] {
		switch s.Shape.(type) {
		case Plane, Disc:
			h.addFlat(&s)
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

// A Hull is what some half-spaces share.
type Hull struct {
	sides  []halfSpace
	center geom.Vec
	size   float64 // the scale of the solids and of their distances from center
}

// NewHull returns what the planes among some solids leave of a finite box.
func NewHull(box geom.Box, solids []Solid) *Hull {
	h, world := &Hull{center: box.Center(), size: box.Size().Len()}, geom.Identity().Forward
	h.addBox(box, &world)
	for _, s := range solids[:min(len(solids), mostSolids)] {
		if _, flat := s.Shape.(Plane); flat {
			h.addFlat(&s)
		}
	}
	return h
}

// FaceBounds returns the box around the part of a [Plane] that lies in h or on its border.
func (h *Hull) FaceBounds(toPlane *geom.Affine) geom.Box {
	var below Hull
	below.addFlat(&Solid{ToShape: *toPlane})
	slack := float64(1e-6*h.size) + float64(1e-10*h.center.Len())
	box := geom.EmptyBox()
	for _, corner := range h.face(below.sides[0], 2*h.size, slack) {
		box = box.Extend(corner)
	}
	return box.Pad(slack)
}

// face returns what h, widened by slack, leaves of a square in a side's plane. The square reaches far from h's middle.
func (h *Hull) face(side halfSpace, far, slack float64) []geom.Vec {
	middle := h.center.AddScaled(side.normal, side.level-side.normal.Dot(h.center))
	u, v := side.normal.Tangents()
	u, v = u.Scale(far), v.Scale(far)
	face, spare := []geom.Vec{middle.Add(u), middle.Add(v), middle.Sub(u), middle.Sub(v)}, []geom.Vec(nil)
	for _, other := range h.sides {
		other.level += slack
		face, spare = other.cut(spare[:0], face), face
	}
	return face
}

// addFlat adds the half-space of a plane or a disc.
func (h *Hull) addFlat(s *Solid) {
	below := Plane{}.SolidBounds()
	if s.Inverted {
		below = geom.Box{Min: below.Max.Neg(), Max: below.Min.Neg()}
	}
	h.addBox(below, &s.ToShape)
}

// A halfSpace holds the points p with normal·p ≤ level. The normal has unit length.
type halfSpace struct {
	normal geom.Vec
	level  float64
}

// include widens the hull's scale to a solid with the given space.
func (h *Hull) include(toShape *geom.Affine) {
	t, _ := geom.NewTransform(*toShape)
	if h.size == 0 {
		h.center = t.Inverse.Offset
	}
	h.size = max(h.size, t.Inverse.Offset.Sub(h.center).Len(), reach(t.Inverse.X, t.Inverse.Y, t.Inverse.Z).MaxAbs())
}

// addBox adds the finite sides of a box that lies in another space.
func (h *Hull) addBox(box geom.Box, toBox *geom.Affine) {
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
func (h *Hull) bounds(to *geom.Affine) geom.Box {
	const huge, far = 1e7, 1e4 // times the hull's size
	world, within := geom.Identity().Forward, Hull{sides: h.sides[:len(h.sides):len(h.sides)], center: h.center}
	within.addBox(geom.BoxAround(h.center, huge*h.size), &world)
	box := geom.EmptyBox()
	for _, side := range within.sides {
		for _, corner := range within.face(side, 4*huge*h.size, float64(1e-7*h.size)) {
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

// cut appends to kept the part of a convex polygon that is in s.
func (s halfSpace) cut(kept, polygon []geom.Vec) []geom.Vec {
	for i, from := range polygon {
		to := polygon[0]
		if i+1 < len(polygon) {
			to = polygon[i+1]
		}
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
