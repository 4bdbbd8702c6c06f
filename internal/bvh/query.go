package bvh

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/plumbing/simd"
)

// SeeThrough is the bit of a tag that marks an owner which does not block a ray.
const SeeThrough uint32 = 1 << 31

// Tie is the share of their distance within which two hits coincide. Of these,
// one that is not SeeThrough wins, then the lower owner, then the lower part, so
// that rounding does not speckle surfaces that lie on each other.
const Tie = 0x1p-41

// A Query is a ray and the best hit so far. It may search several trees in turn.
type Query struct {
	view view

	Origin, Dir geom.Vec // set by Aim

	Tags   []uint32 // by owner
	Hidden uint32   // owners whose tag has one of these bits are passed over
	Any    bool     // look for any blocker, not for the nearest hit
	Slack  float64  // hits this close along the ray coincide too

	Limit float64 // hits from here on no longer count
	T     float64 // of the nearest hit; +Inf if there is none

	Blocked bool // with Any: a blocker was hit
	Veils   int  // with Any: the hits on SeeThrough owners; once there is one, such instances are passed over

	// If the nearest hit is on a triangle (a, b, c):
	Normal geom.Vec  // (c-a)×(b-a); for an instance, in the space of its tree
	At     geom.Vec2 // the weights of b and c

	tMin, tMax float64
	key        uint64     // of the nearest hit: SeeThrough, owner, part
	leaf       ref        // the packet of the nearest hit, if that is new
	within     ref        // the instance that holds leaf, or 0
	lane       int        // within leaf
	weights    [3]float64 // of b, of c, and of all three corners

	top int // entries on the stack; 0 before a walk
}

// Aim starts a query on the hits with tMin < t < tMax.
// In a tree with solids, tMin must not be negative.
func (q *Query) Aim(origin, dir geom.Vec, tMin, tMax float64) {
	q.Origin, q.Dir, q.tMin, q.tMax, q.Limit, q.T = origin, dir, tMin, tMax, tMax, math.Inf(1)
	q.Blocked, q.Veils = false, 0
}

// TMax returns the limit that the query was aimed with.
func (q *Query) TMax() float64 { return q.tMax }

// Found reports whether there is a nearest hit.
func (q *Query) Found() bool { return q.T <= math.MaxFloat64 }

// Owner returns the owner of the nearest hit.
func (q *Query) Owner() int { return int(uint32(q.key>>32) &^ SeeThrough) }

// Part returns the part of the nearest hit: a mesh's face, or for a cube twice
// the axis of the face, plus 1 on the high side.
func (q *Query) Part() int { return int(uint32(q.key)) }

// Sees reports whether an owner is not hidden.
func (q *Query) Sees(owner int) bool { return q.Tags[owner]&q.Hidden == 0 }

// Offer records a hit with tMin < t < Limit, and reports whether it is now the nearest.
func (q *Query) Offer(t float64, owner, part int) bool {
	tag := q.Tags[owner]
	switch {
	case tag&q.Hidden != 0:
		return false
	case q.Any && tag&SeeThrough != 0:
		q.Veils++
		return false
	case q.Any:
		q.Blocked = true
		return false
	}
	key := uint64(tag&SeeThrough|uint32(owner))<<32 | uint64(part)
	reach := t + (float64(math.Abs(t)*Tie) + q.Slack)
	if reach >= q.T && key > q.key {
		return false
	}
	q.T, q.Limit, q.key, q.leaf = t, min(reach, q.tMax), key, 0
	return true
}

// Search tests the triangles, solids and instances of t, and calls visit for the items that
// the ray may hit. visit passes what it finds to [Query.Offer].
func (t *Tree) Search(q *Query, visit func(owner int)) {
	if len(t.nodes) > 0 && !q.Blocked {
		var stack [2 * 32]uint32 // enough for most rays, and quick to clear
		q.top = 0
		var next ref
		if simd.AVX2 { // step, without its call
			next = advanceAVX2(t, q, stack[:])
		} else {
			next = t.advance(q, stack[:])
		}
		if next != done {
			t.resume(q, stack[:], next, visit)
		}
	}
	for i := 0; i < len(t.loose) && !q.Blocked; i++ {
		visit(t.loose[i].Owner)
	}
	t.describe(q)
}

// describe sets Normal and At, if the walk has found a nearer triangle.
func (t *Tree) describe(q *Query) {
	switch q.leaf.kind() {
	case packetKind:
		if q.within != 0 {
			t = t.instances[q.within.index()].tree
		}
		t.packets[q.leaf.index()].describe(q)
	case wideKind:
		t.wides[q.leaf.index()].describe(q)
	}
}

func (t *Tree) step(q *Query, stack []uint32) ref {
	if simd.AVX2 {
		return advanceAVX2(t, q, stack)
	}
	return t.advance(q, stack)
}

// resume deals with what interrupts a walk, until the walk is done.
func (t *Tree) resume(q *Query, stack []uint32, next ref, visit func(owner int)) {
	for ; next != done; next = t.step(q, stack) {
		if next == full {
			t.resumeDeeper(q, stack, visit)
			return
		}
		if visit(next.index()); q.Blocked {
			return
		}
	}
}

func (t *Tree) resumeDeeper(q *Query, stack []uint32, visit func(owner int)) {
	var room [2 * 256]uint32
	larger := room[:]
	if len(stack) >= len(room) {
		larger = make([]uint32, 2*len(stack))
	}
	copy(larger, stack[:q.top])
	copy(larger[len(larger)/2:], stack[len(stack)/2:])
	t.resume(q, larger, t.step(q, larger), visit)
}

// describe reads the nearest triangle while its packet is still in the CPU's cache.
func (p *packet[F]) describe(q *Query) {
	x, y, z, lane := &p.corners[0], &p.corners[1], &p.corners[2], q.lane&(lanes-1)
	a := widen(x[0][lane], y[0][lane], z[0][lane])
	b := widen(x[1][lane], y[1][lane], z[1][lane])
	c := widen(x[2][lane], y[2][lane], z[2][lane])
	q.Normal = c.Sub(a).Cross(b.Sub(a))
	share := 1 / q.weights[2]
	q.At = geom.Vec2{X: float64(q.weights[0] * share), Y: float64(q.weights[1] * share)}
	q.leaf = 0
}
