// Package bvh finds what lies along a ray or at a point.
package bvh

import "irradia/internal/geom"

// A Tree is a hierarchy of boxes.
type Tree struct{ boxes []geom.Box }

// New builds a tree whose items are numbered like boxes, which must be finite.
func New(boxes []geom.Box) *Tree { return &Tree{boxes} }

// Along calls visit for every item whose box r meets between tMin and tMax,
// roughly from near to far. visit returns the tMax that holds from then on.
func (t *Tree) Along(r geom.Ray, tMin, tMax float64, visit func(item int) (tMax float64)) {
	for i, box := range t.boxes {
		if _, _, ok := box.Pad(0x1p-30*box.Size().MaxAbs()).Clip(r, tMin, tMax); ok {
			tMax = visit(i)
		}
	}
}

// At calls visit for every item whose box holds p, until visit returns false.
func (t *Tree) At(p geom.Vec, visit func(item int) bool) {
	for i, box := range t.boxes {
		if box.Contains(p) && !visit(i) {
			return
		}
	}
}
