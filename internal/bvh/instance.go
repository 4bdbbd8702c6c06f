package bvh

import (
	"math"

	"irradia/internal/geom"
)

// An Instance is a placed copy of a tree that is [Tree.Placeable]. All its triangles have the instance's owner.
type Instance struct {
	Tree    *Tree
	ToLocal *geom.Affine // into the space of Tree; it is kept, and must not change
	Bounds  geom.Box
	Owner   int
}

// Instances are asked for one at a time, since a list of millions would take more memory than their tree.
type Instances struct {
	Count int
	At    func(i int) Instance // called from many goroutines
}

type instance struct {
	tree    *Tree
	toLocal *geom.Affine
	owner   uint32
}

// instanceStack is the number of entries that the walk within an instance has room for.
const instanceStack = 128

// Placeable reports whether t may be the tree of an [Instance]: it holds triangles
// with float32 corners and nothing else, and is not absurdly deep.
func (t *Tree) Placeable() bool {
	return t.onlyPackets && t.stackNeeded+2*width <= instanceStack
}

// search walks the instance's tree, with the ray in that tree's space. Distances along the ray mean the same in both.
func (in *instance) search(q *Query, self ref) {
	if tag := q.Tags[in.owner]; tag&q.Hidden != 0 || tag&SeeThrough != 0 && q.Veils > 0 {
		return
	}
	outerView, outerTop := q.view, q.top
	if q.prepare(in.tree, in.toLocal.Point(q.Origin), in.toLocal.Dir(q.Dir)) {
		var refs, entries [instanceStack]uint32
		q.top = 0
		in.tree.nodes[0].push(q, refs[:], entries[:])
		for q.top > 0 && !q.Blocked {
			q.top--
			if math.Float32frombits(entries[q.top]) > float32(q.Limit) {
				continue
			}
			if next := ref(refs[q.top]); next.kind() == nodeKind {
				in.tree.nodes[next.index()].push(q, refs[:], entries[:])
			} else {
				in.tree.packets[next.index()].test(q, next, self, in.owner)
			}
		}
	}
	q.view, q.top = outerView, outerTop
}
