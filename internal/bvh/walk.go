package bvh

import (
	"math"

	"irradia/internal/geom"
)

const minusInf = 0xff800000 // as a float32

// advance starts or continues a walk, until it comes to an item, is done, or
// finds the stack full. The first half of stack holds refs, and the second the
// bits of the float32 distances at which the ray enters them.
func (t *Tree) advance(q *Query, stack []uint32) ref {
	refs, entries := stack[:len(stack)/2], stack[len(stack)/2:]
	if q.top == 0 {
		if !q.prepare(t, q.Origin, q.Dir) {
			return done
		}
		refs[0], refs[1], entries[0], entries[1], q.top = uint32(done), uint32(root), minusInf, minusInf, 2
	}
	for !q.Blocked {
		q.top--
		if math.Float32frombits(entries[q.top]) > float32(q.Limit) {
			continue
		}
		switch next := ref(refs[q.top]); next.kind() {
		case nodeKind:
			if q.top+width > len(refs) {
				q.top++
				return full
			}
			t.nodes[next.index()].push(q, refs, entries)
		case cubeKind:
			t.solids[next.index()].testCube(q)
		case ballKind:
			t.solids[next.index()].testBall(q)
		case packetKind:
			t.packets[next.index()].test(q, next, 0, 0)
		case wideKind:
			t.wides[next.index()].test(q, next, 0, 0)
		case instanceKind:
			t.instances[next.index()].search(q, next)
		default:
			return next
		}
	}
	return done
}

// push stacks the children that the ray meets, the nearest on top.
func (n *node) push(q *Query, refs, entries []uint32) {
	v := &q.view
	x, y, z := v.nearSide[0]/width&1, v.nearSide[1]/width&1, v.nearSide[2]/width&1
	nearX, nearY, nearZ := &n.sides[x], &n.sides[2+y], &n.sides[4+z]
	farX, farY, farZ := &n.sides[1-x], &n.sides[3-y], &n.sides[5-z]
	tMin, limit := float32(q.tMin), float32(q.Limit)
	top, shift := q.top, v.orderShift&31
	for _, order := range n.order[:n.order[0]>>countShift] {
		slot := order >> shift & (width - 1)
		enter := max(
			max((v.nearOrigin[0]-nearX[slot])*v.scale[0], (v.nearOrigin[1]-nearY[slot])*v.scale[1]),
			max((v.nearOrigin[2]-nearZ[slot])*v.scale[2], tMin))
		leave := min(
			min((v.farOrigin[0]-farX[slot])*v.scale[0], (v.farOrigin[1]-farY[slot])*v.scale[1]),
			min((v.farOrigin[2]-farZ[slot])*v.scale[2], limit))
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

// along returns one axis of the ray in the solid's space.
func (s *solid) along(axis int, q *Query) (origin, dir float64) {
	row := geom.Vec{X: s.columns[0][axis], Y: s.columns[1][axis], Z: s.columns[2][axis]}
	return row.Dot(q.Origin) + s.columns[3][axis], row.Dot(q.Dir) + leastDir
}

// testBall works from the ray's closest approach, which keeps its precision from afar.
func (s *solid) testBall(q *Query) {
	var origin, dir geom.Vec
	origin.X, dir.X = s.along(0, q)
	origin.Y, dir.Y = s.along(1, q)
	origin.Z, dir.Z = s.along(2, q)
	inverse := 1 / dir.Dot(dir)
	past := float64(origin.Dot(dir) * inverse)
	depth := 1 - origin.Sub(dir.Scale(past)).Len2()
	if !(depth > 0) {
		return
	}
	half := math.Sqrt(depth * inverse)
	t := 0 - past - half
	if t <= q.tMin {
		t = half - past
	}
	if t > q.tMin && t < q.Limit {
		q.Offer(t, int(s.owner), 0)
	}
}

func (s *solid) testCube(q *Query) {
	var enters, leaves, dirs [3]float64
	for axis := range 3 {
		origin, dir := s.along(axis, q)
		inverse := 1 / dir
		low, high := (-1-origin)*inverse, (1-origin)*inverse
		enters[axis], leaves[axis], dirs[axis] = min(low, high), max(low, high), dir
	}
	enter, leave := max(enters[0], enters[1], enters[2]), min(leaves[0], leaves[1], leaves[2])
	t, crossings, within := enter, &enters, enter <= q.tMin
	if within {
		t, crossings = leave, &leaves
	}
	if enter <= leave && t > q.tMin && t < q.Limit {
		axis := oneIf(crossings[0] != t) << oneIf(crossings[1] != t)
		q.Offer(t, int(s.owner), 2*axis+oneIf(dirs[axis] < 0 != within))
	}
}

// test is watertight: an edge's function has the same size in both triangles
// that share it, since its two products are rounded alike. Within an instance, owner stands for the lanes' own.
func (p *packet[F]) test(q *Query, self, within ref, owner uint32) {
	xs, ys, zs := &p.corners[q.view.axes[0]], &p.corners[q.view.axes[1]], &p.corners[q.view.axes[2]]
	for lane := 0; lane < lanes && !q.Blocked; lane++ {
		ax, ay, az := q.view.project(float64(xs[0][lane]), float64(ys[0][lane]), float64(zs[0][lane]))
		bx, by, bz := q.view.project(float64(xs[1][lane]), float64(ys[1][lane]), float64(zs[1][lane]))
		cx, cy, cz := q.view.project(float64(xs[2][lane]), float64(ys[2][lane]), float64(zs[2][lane]))
		u, v, w := float64(cx*by)-float64(cy*bx), float64(ax*cy)-float64(ay*cx), float64(bx*ay)-float64(by*ax)
		if oneIf(min(u, v, w) >= 0)|oneIf(max(u, v, w) <= 0) == 0 {
			continue
		}
		sum := u + v + w
		t := float64((float64(u*az)+float64(v*bz)+float64(w*cz))*q.view.shear[2]) / sum
		if within == 0 {
			owner = p.owner[lane]
		}
		if t > q.tMin && t < q.Limit && q.Offer(t, int(owner), int(p.face[lane])) {
			q.leaf, q.within, q.lane, q.weights = self, within, lane, [3]float64{v, w, sum}
		}
	}
}

// project takes a corner to the space in which the ray is the z axis.
func (v *view) project(x, y, z float64) (across, up, along float64) {
	z -= v.origin[2]
	return x - v.origin[0] - float64(z*v.shear[0]), y - v.origin[1] - float64(z*v.shear[1]), z
}
