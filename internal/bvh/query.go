package bvh

import (
	"math"

	"irradia/internal/geom"
)

// SeeThrough is the bit of a tag that marks an owner which does not block a ray.
const SeeThrough uint32 = 1 << 31

// Tie is the share of their distance within which two hits coincide. Of these,
// one that is not SeeThrough wins, then the lower owner, then the lower part, so
// that rounding does not speckle surfaces that lie on each other.
const Tie = 0x1p-41

// A Query is a ray and the best hit so far. It may search several trees in turn.
type Query struct {
	Tags   []uint32 // by owner
	Hidden uint32   // owners whose tag has one of these bits are passed over
	Any    bool     // look for any blocker, not for the nearest hit
	Slack  float64  // hits this close along the ray coincide too

	Limit float64 // hits from here on no longer count
	T     float64 // of the nearest hit; +Inf if there is none

	Blocked bool // with Any: a blocker was hit
	Veils   int  // with Any: the hits on SeeThrough owners

	// If the nearest hit is on a triangle (a, b, c):
	Normal geom.Vec  // (c-a)×(b-a)
	At     geom.Vec2 // the weights of b and c

	ray        geom.Ray
	tMin, tMax float64
	key        uint64     // of the nearest hit: SeeThrough, owner, part
	leaf       ref        // the packet of the nearest hit, if that is new
	lane       int        // within leaf
	weights    [3]float64 // of b, of c, and of all three corners

	top int // entries on the stack

	// The ray as the nodes of one tree see it.
	nearOrigin, farOrigin, scale [3]float32 // t = (origin - side) · scale
	nearSide                     [3]uint32  // bytes from the low side to the near one
	orderShift                   uint32     // three times the octant, whose bit k is set if the ray runs down axis k

	// The ray as triangles see it, with axes[2] its main axis.
	axes          [3]int
	origin, shear [3]float64
}

// Aim starts a zero query on the hits with tMin < t < tMax.
func (q *Query) Aim(r geom.Ray, tMin, tMax float64) {
	q.ray, q.tMin, q.tMax, q.Limit, q.T = r, tMin, tMax, tMax, math.Inf(1)
}

// Found reports whether there is a nearest hit.
func (q *Query) Found() bool { return q.T <= math.MaxFloat64 }

// Owner returns the owner of the nearest hit.
func (q *Query) Owner() int { return int(uint32(q.key>>32) &^ SeeThrough) }

// Part returns the part of the nearest hit: a mesh's face, or for a cube the
// axis of the face, plus [Leaving] if the ray leaves there.
func (q *Query) Part() int { return int(uint32(q.key)) }

// Leaving marks the part of a cube that is hit from within.
const Leaving = 4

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

// Search tests the triangles and cubes of t, and calls visit for the items that
// the ray may hit. visit passes what it finds to [Query.Offer].
func (t *Tree) Search(q *Query, visit func(owner int)) {
	if len(t.nodes) > 0 && !q.Blocked && q.prepare(t) {
		// Clearing a stack that fits every tree would double the cost of a small one.
		switch {
		case t.stack <= 16:
			var stack [2 * 16]uint32
			t.walk(q, stack[:], visit)
		case t.stack <= 64:
			var stack [2 * 64]uint32
			t.walk(q, stack[:], visit)
		default:
			t.walkDeep(q, visit)
		}
	}
	for i := 0; i < len(t.loose) && !q.Blocked; i++ {
		visit(t.loose[i].Owner)
	}
	switch q.leaf.kind() {
	case packetKind:
		t.packets[q.leaf.index()].describe(q)
	case wideKind:
		t.wides[q.leaf.index()].describe(q)
	}
}

func (t *Tree) walkDeep(q *Query, visit func(owner int)) {
	var room [2 * 256]uint32
	stack := room[:]
	if 2*t.stack > len(stack) {
		stack = make([]uint32, 2*t.stack)
	}
	t.walk(q, stack, visit)
}

// walk runs a walk to its end. The first half of stack holds refs, and the
// second the bits of the float32 distances at which the ray enters them.
func (t *Tree) walk(q *Query, stack []uint32, visit func(owner int)) {
	const minusInf = 0xff800000
	half := len(stack) / 2
	stack[0], stack[1], q.top = uint32(done), uint32(newRef(nodeKind, 0)), 2
	stack[half], stack[half+1] = minusInf, minusInf
	for !q.Blocked {
		var next ref
		if UseAssembly && haveAssembly {
			next = advanceAVX2(t, q, stack)
		} else {
			next = t.advance(q, stack)
		}
		if next == done {
			return
		}
		visit(next.index())
	}
}

// prepare fits the ray to t. It reports false if the ray is empty or not finite.
func (q *Query) prepare(t *Tree) bool {
	o, d := q.ray.Origin.Sub(t.center), q.ray.Dir
	distance := math.Abs(o.X) + math.Abs(o.Y) + math.Abs(o.Z)
	size := d.Abs()
	if !(distance+size.X+size.Y+size.Z < farthest && q.tMin < q.Limit) {
		return false
	}
	pad := float64(distance * padding)
	q.orderShift = 3*q.prepareSlab(0, o.X, d.X, pad) + 6*q.prepareSlab(1, o.Y, d.Y, pad) + 12*q.prepareSlab(2, o.Z, d.Z, pad)
	if len(t.packets)+len(t.wides) > 0 {
		q.prepareShear(size)
	}
	return true
}

// prepareSlab returns 1 if the ray runs down the axis.
func (q *Query) prepareSlab(axis int, origin, dir, pad float64) uint32 {
	sign := math.Float64bits(dir) & (1 << 63)
	pad = math.Float64frombits(math.Float64bits(pad) | sign)
	q.nearOrigin[axis], q.farOrigin[axis] = float32(origin+pad), float32(origin-pad)
	q.scale[axis] = -1 / float32(dir+math.Float64frombits(leastDirBits|sign))
	q.nearSide[axis] = uint32(sign>>63) * sideBytes
	return uint32(sign >> 63)
}

// leastDirBits is 2⁻¹²⁰, which keeps the inverse of a direction finite.
const leastDirBits = (1023 - 120) << 52

// prepareShear finds the shear that lays the ray on its main axis (Woop,
// Benthin and Wald, Watertight Ray/Triangle Intersection, 2013).
func (q *Query) prepareShear(size geom.Vec) {
	// Sizes are ordered as their bits are, and integers are chosen without branches.
	x, y, z := math.Float64bits(size.X)&^3, math.Float64bits(size.Y)&^3|1, math.Float64bits(size.Z)&^3|2
	k := max(x, y, z) & 3
	o, d := q.ray.Origin, q.ray.Dir
	origin, dir := [...]float64{o.X, o.Y, o.Z, o.X, o.Y, 0}, [...]float64{d.X, d.Y, d.Z, d.X, d.Y, 0}
	axes := [...]int{0, 1, 2, 0, 1, 0}
	inverse := 1 / dir[k]
	q.axes[0], q.axes[1], q.axes[2] = axes[k+1], axes[k+2], int(k)
	q.origin[0], q.origin[1], q.origin[2] = origin[k+1], origin[k+2], origin[k]
	q.shear[0], q.shear[1], q.shear[2] = dir[k+1]*inverse, dir[k+2]*inverse, inverse
}

// describe reads the nearest triangle while its packet is still in the CPU's cache.
func (p *packet[F]) describe(q *Query) {
	x, y, z, lane := &p.corners[0], &p.corners[1], &p.corners[2], q.lane&(lanes-1)
	a := widen(x[0][lane], y[0][lane], z[0][lane])
	b := widen(x[1][lane], y[1][lane], z[1][lane])
	c := widen(x[2][lane], y[2][lane], z[2][lane])
	q.Normal = c.Sub(a).Cross(b.Sub(a))
	q.At = geom.Vec2{X: q.weights[0] / q.weights[2], Y: q.weights[1] / q.weights[2]}
	q.leaf = 0
}
