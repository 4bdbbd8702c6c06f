package shape

import (
	"math"

	"irradia/internal/bvh"
	"irradia/internal/geom"
)

// An Outline is a set of closed curves in the plane y = 0, filled by the even-odd
// rule. The Y of a segment runs along z.
type Outline struct {
	Segments []Segment

	bounds geom.Box  `hash:"-"`
	tree   *bvh.Tree `hash:"-"`
}

// NewOutline indexes the segments.
func NewOutline(segments []Segment) *Outline {
	o := &Outline{Segments: segments, bounds: geom.EmptyBox()}
	boxes := make([]geom.Box, len(segments))
	for i := range segments {
		box := &boxes[i]
		box.Min.X, box.Max.X = segments[i].X.extremes()
		box.Min.Z, box.Max.Z = segments[i].Y.extremes()
		o.bounds = o.bounds.Union(*box)
		box.Max.Y = box.Size().MaxAbs() / 1000 // so that rays in the plane are well within it
		box.Min.Y = -box.Max.Y
	}
	o.tree = bvh.New(boxes)
	return o
}

// fills reports whether the point (x, 0, z) is inside.
func (o *Outline) fills(x, z float64) (inside bool) {
	p := geom.V(x, 0, z)
	if !o.bounds.Contains(p) {
		return false
	}
	o.tree.Along(geom.Ray{Origin: p, Dir: geom.Vec{X: 1}}, 0, math.Inf(1), func(i int) float64 {
		inside = inside != o.Segments[i].crossesRightOf(geom.Vec2{X: x, Y: z})
		return math.Inf(1)
	})
	return inside
}
