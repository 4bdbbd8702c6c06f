package bvh

import (
	"math"

	"irradia/internal/geom"
)

// advance walks on until it comes to an item or is done. It is the model of advanceAVX2.
func (t *Tree) advance(q *Query, stack []uint32) ref {
	refs, entries := stack[:len(stack)/2], stack[len(stack)/2:]
	for !q.Blocked {
		q.top--
		if math.Float32frombits(entries[q.top]) > float32(q.Limit) {
			continue
		}
		switch next := ref(refs[q.top]); next.kind() {
		case nodeKind:
			t.nodes[next.index()].push(q, refs, entries)
		case cubeKind:
			t.cubes[next.index()].test(q)
		case packetKind:
			t.packets[next.index()].test(q, next)
		case wideKind:
			t.wides[next.index()].test(q, next)
		default:
			return next
		}
	}
	return done
}

// push stacks the children that the ray meets, the nearest on top.
func (n *node) push(q *Query, refs, entries []uint32) {
	x, y, z := q.nearSide[0]/sideBytes&1, q.nearSide[1]/sideBytes&1, q.nearSide[2]/sideBytes&1
	nearX, nearY, nearZ := &n.sides[x], &n.sides[2+y], &n.sides[4+z]
	farX, farY, farZ := &n.sides[1-x], &n.sides[3-y], &n.sides[5-z]
	tMin, limit := float32(q.tMin), float32(q.Limit)
	top, shift := q.top, q.orderShift&31
	for _, order := range n.order[:n.order[0]>>countShift] {
		slot := order >> shift & (width - 1)
		enter := max(
			max((q.nearOrigin[0]-nearX[slot])*q.scale[0], (q.nearOrigin[1]-nearY[slot])*q.scale[1]),
			max((q.nearOrigin[2]-nearZ[slot])*q.scale[2], tMin))
		leave := min(
			min((q.farOrigin[0]-farX[slot])*q.scale[0], (q.farOrigin[1]-farY[slot])*q.scale[1]),
			min((q.farOrigin[2]-farZ[slot])*q.scale[2], limit))
		// Writing every child and keeping some needs no branch.
		refs[top], entries[top] = uint32(n.children[slot]), math.Float32bits(enter)
		top += oneIf(enter <= leave)
	}
	q.top = top
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// leastDir keeps a ray that runs within a face of a cube from making NaN.
const leastDir = 0x1p-1000

func (c *cube) test(q *Query) {
	var enters, leaves [3]float64
	for axis := range 3 {
		row := geom.V(c.columns[0][axis], c.columns[1][axis], c.columns[2][axis])
		origin, inverse := row.Dot(q.ray.Origin)+c.columns[3][axis], 1/(row.Dot(q.ray.Dir)+leastDir)
		low, high := (-1-origin)*inverse, (1-origin)*inverse
		enters[axis], leaves[axis] = min(low, high), max(low, high)
	}
	enter, leave := max(enters[0], enters[1], enters[2]), min(leaves[0], leaves[1], leaves[2])
	t, crossings, part := enter, &enters, 0
	if enter <= q.tMin {
		t, crossings, part = leave, &leaves, Leaving
	}
	if enter <= leave && t > q.tMin && t < q.Limit {
		axis := oneIf(crossings[0] != t) << oneIf(crossings[1] != t)
		q.Offer(t, int(c.owner), part+axis)
	}
}

// test is watertight: an edge's function has the same size in both triangles
// that share it, since its two products are rounded alike.
func (p *packet[F]) test(q *Query, self ref) {
	xs, ys, zs := &p.corners[q.axes[0]], &p.corners[q.axes[1]], &p.corners[q.axes[2]]
	for lane := 0; lane < lanes && !q.Blocked; lane++ {
		ax, ay, az := q.project(float64(xs[0][lane]), float64(ys[0][lane]), float64(zs[0][lane]))
		bx, by, bz := q.project(float64(xs[1][lane]), float64(ys[1][lane]), float64(zs[1][lane]))
		cx, cy, cz := q.project(float64(xs[2][lane]), float64(ys[2][lane]), float64(zs[2][lane]))
		u, v, w := float64(cx*by)-float64(cy*bx), float64(ax*cy)-float64(ay*cx), float64(bx*ay)-float64(by*ax)
		if oneIf(min(u, v, w) >= 0)|oneIf(max(u, v, w) <= 0) == 0 {
			continue
		}
		sum := u + v + w
		t := float64((float64(u*az)+float64(v*bz)+float64(w*cz))*q.shear[2]) / sum
		if t > q.tMin && t < q.Limit && q.Offer(t, int(p.owner[lane]), int(p.face[lane])) {
			q.leaf, q.lane, q.weights = self, lane, [3]float64{v, w, sum}
		}
	}
}

// project takes a corner to the space in which the ray is the z axis.
func (q *Query) project(x, y, z float64) (across, up, along float64) {
	z -= q.origin[2]
	return x - q.origin[0] - float64(z*q.shear[0]), y - q.origin[1] - float64(z*q.shear[1]), z
}
