package bvh

import (
	"math"
	"slices"
	"unsafe"

	"irradia/internal/geom"
)

// A tally counts a tree's elements by kind. Balls count as cubes, whose slice they share.
type tally [itemKind + 1]int

func (t *tally) add(other *tally) {
	for kind := range t {
		t[kind] += other[kind]
	}
}

func (t *tally) of(kind ref) *int {
	if kind == ballKind {
		kind = cubeKind
	}
	return &t[kind]
}

// layOut makes the wide tree of the whole binary one.
func (b *builder) layOut(whole branch) {
	var total tally
	b.countNode(whole, &total)
	b.nodes, b.solids, b.instances = allocate[node](total[nodeKind]), allocate[solid](total[cubeKind]), allocate[instance](total[instanceKind])
	b.packets, b.wides = allocate[packet[float32]](total[packetKind]), allocate[packet[float64]](total[wideKind])
	b.onlyPackets = total == tally{nodeKind: total[nodeKind], packetKind: total[packetKind]}
	b.stackNeeded = b.placeNode(whole, new(tally)).stackNeeded

	for kind := range b.starts { // kinds that have nothing to fetch get the root
		b.starts[kind], _ = startAndStride(b.nodes)
	}
	b.starts[nodeKind], b.strides[nodeKind] = startAndStride(b.nodes)
	b.starts[packetKind], b.strides[packetKind] = startAndStride(b.packets)
	b.starts[wideKind], b.strides[wideKind] = startAndStride(b.wides)
	b.starts[cubeKind], b.strides[cubeKind] = startAndStride(b.solids)
	b.starts[ballKind], b.strides[ballKind] = startAndStride(b.solids)
	b.starts[instanceKind], b.strides[instanceKind] = startAndStride(b.instances)
}

func startAndStride[T any](elements []T) (start, stride uintptr) {
	return uintptr(unsafe.Pointer(unsafe.SliceData(elements))), unsafe.Sizeof(elements[0])
}

// A family is the children of a wide node, and each one's rank from the far end in every octant.
type family struct {
	children [width]branch
	ranks    [width]uint32 // three bits for each octant, and then for a search for blockers
	count    int
}

// adopt adds a branch, or what is below it, to a family, in at most the given number of slots.
func (b *builder) adopt(f *family, at branch, slots int) {
	if at.isLeaf() || slots == 1 || b.forks[at.middle].shares[slots-2] == 0 {
		f.children[f.count] = at
		f.count++
		return
	}
	fork, start := &b.forks[at.middle], f.count
	first, second := b.halves(at)
	b.adopt(f, first, int(fork.shares[slots-2]))
	middle := f.count
	b.adopt(f, second, slots-int(fork.shares[slots-2]))
	// A 1 for each octant in which the second half is the near one. Small things count as nearer than large ones, which tend to be walls.
	reversed := [bySize + 1]uint32{0o10101010, 0o11001100, 0o11110000, 0}[fork.by]
	for i := start; i < middle; i++ {
		f.ranks[i] += (0o11111111 - reversed) * uint32(f.count-middle)
	}
	for i := middle; i < f.count; i++ {
		f.ranks[i] += reversed * uint32(middle-start)
	}
}

// rankBlockers puts leaves before nodes, and large before small.
func (f *family) rankBlockers(children *[width]placed) {
	var worth [width]float64
	for i, child := range f.children[:f.count] {
		if worth[i] = children[i].area(); !child.isLeaf() {
			worth[i] = -1 / worth[i]
		}
		for j := range i {
			f.ranks[[2]int{j, i}[oneIf(worth[i] > worth[j])]] += 1 << blockerShift
		}
	}
}

// count adds to t the elements that a branch makes, if it has one slot.
func (b *builder) count(at branch, t *tally) {
	if at.isLeaf() {
		*t.of(leafKind(b.primitives[at.start:at.end]))++
	} else {
		b.countNode(at, t)
	}
}

func (b *builder) countNode(at branch, t *tally) {
	var f family
	b.adopt(&f, at, width)
	if t[nodeKind]++; at.size() > grain {
		for _, child := range b.countEach(f) {
			t.add(&child)
		}
		return
	}
	for _, child := range f.children[:f.count] {
		b.count(child, t)
	}
}

func (b *builder) countEach(f family) []tally {
	tallies := make([]tally, f.count)
	inParallel(f.count, func(i int) {
		var own tally // neighbours in the slice share cache lines
		b.count(f.children[i], &own)
		tallies[i] = own
	})
	return tallies
}

func leafKind(primitives []primitive) ref {
	if slices.ContainsFunc(primitives[1:], func(p primitive) bool { return p.source.kind() == wideKind }) {
		return wideKind
	}
	return primitives[0].source.kind()
}

// A placed branch has been written to the tree.
type placed struct {
	box
	ref         ref
	stackNeeded int // the most refs that it can leave on a stack
}

// place writes the elements of a branch that has one slot, at the indices in next, which it advances.
func (b *builder) place(at branch, next *tally) placed {
	if at.isLeaf() {
		return b.placeLeaf(b.primitives[at.start:at.end], next)
	}
	return b.placeNode(at, next)
}

func (b *builder) placeNode(at branch, next *tally) placed {
	var f family
	b.adopt(&f, at, width)
	n, self := &b.nodes[next[nodeKind]], placed{box: emptyBox(), ref: newRef(nodeKind, next[nodeKind])}
	var children [width]placed
	if next[nodeKind]++; at.size() > grain {
		children = b.placeEach(f, next)
	} else {
		for i, child := range f.children[:f.count] {
			children[i] = b.place(child, next)
		}
	}
	f.rankBlockers(&children)
	for slot := range children {
		child, ranks := &children[slot], f.ranks[slot]
		if slot >= f.count {
			child.box, ranks = emptyBox(), 0o111111111*uint32(slot)
		}
		low, minusHigh := child.low, child.minusHigh
		for side, value := range [6]float32{low.x, -minusHigh.x, low.y, -minusHigh.y, low.z, -minusHigh.z} {
			n.sides[side][slot] = value
		}
		for shift := 0; shift <= blockerShift; shift += 3 {
			n.order[ranks>>shift&(width-1)] |= uint32(slot) << shift
		}
		n.order[slot] |= uint32(f.count) << countShift
		n.children[slot] = child.ref
		self.add(&child.box)
		self.stackNeeded = max(self.stackNeeded, child.stackNeeded+f.count-1)
	}
	return self
}

// placeEach counts first, so that it knows where each child goes.
func (b *builder) placeEach(f family, next *tally) (children [width]placed) {
	starts := b.countEach(f)
	for i, size := range starts {
		starts[i] = *next
		next.add(&size)
	}
	inParallel(f.count, func(i int) {
		own := starts[i]
		children[i] = b.place(f.children[i], &own)
	})
	return children
}

func (b *builder) placeLeaf(primitives []primitive, next *tally) placed {
	kind, source := leafKind(primitives), primitives[0].source
	index := *next.of(kind)
	*next.of(kind)++
	self := placed{box: enclose(primitives), ref: newRef(kind, index)}
	switch kind {
	case itemKind:
		self.ref = source
	case cubeKind, ballKind:
		b.solids[index] = newSolid(&b.Solids[source.index()])
	case instanceKind:
		from := b.Instances.At(source.index())
		b.instances[index] = instance{from.Tree, from.ToLocal, uint32(from.Owner)}
		self.stackNeeded = from.Tree.stackNeeded + 1 // and the way out
	case wideKind:
		b.wides[index].fill(b.Meshes, primitives)
	default:
		b.packets[index].fill(b.Meshes, primitives)
	}
	return self
}

func newSolid(from *Solid) solid {
	c, m := solid{owner: uint32(from.Owner)}, &from.Transform.Inverse
	for i, column := range [4]geom.Vec{m.X, m.Y, m.Z, m.Offset} {
		c.columns[i] = [4]float64{column.X, column.Y, column.Z, column.Z}
	}
	return c
}

func (p *packet[F]) fill(meshes []Mesh, triangles []primitive) {
	for lane := range lanes {
		corners := [3]geom.Vec{geom.Splat(math.NaN())}
		if lane < len(triangles) {
			mesh, face := &meshes[triangles[lane].source.index()], triangles[lane].face
			corners[0], corners[1], corners[2] = mesh.Corners(int(face))
			p.owner[lane], p.face[lane] = uint32(mesh.Owner), uint32(face)
		}
		for i, c := range corners {
			p.corners[0][i][lane], p.corners[1][i][lane], p.corners[2][i][lane] = F(c.X), F(c.Y), F(c.Z)
		}
	}
}
