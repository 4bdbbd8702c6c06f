package bvh

import (
	"context"
	"math"
	"slices"
	"unsafe"

	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
)

// A builder lays a binary tree out as a wide one.
type builder struct {
	*Tree
	Contents
	sorted             []primitive // in the order of the leaves
	placed             int         // how many of them are laid out
	inPackets, inWides []span
}

// A span is the triangles of one packet, among the sorted primitives.
type span struct{ start, end uint32 }

// Build makes a tree on all cores. The result does not depend on their number.
func Build(contents Contents) *Tree {
	b := builder{Tree: &Tree{}, Contents: contents}
	b.center = contents.median()
	primitives := b.primitives()
	b.Items = nil // they take more memory than their tree
	if len(primitives) == 0 {
		return b.Tree
	}
	root := branch{box: enclose(primitives)}
	splitter{rootArea: root.area()}.grow(&root, primitives)
	b.sorted, b.solids, b.instances = primitives, make([]solid, 0, len(b.Solids)), make([]instance, 0, len(b.Instances))
	b.nodes = allocate[node](root.countNodes(width) + 1)[:0]
	b.stackNeeded = b.layOut(&root)
	b.onlyPackets = !slices.ContainsFunc(primitives, func(p primitive) bool { return p.source.kind() != packetKind })
	b.packets, b.wides = fillPackets[float32](&b, b.inPackets), fillPackets[float64](&b, b.inWides)
	b.locate()
	return b.Tree
}

// locate fills in the addresses that a batch prefetches. Kinds that have nothing to fetch get the root's.
func (t *Tree) locate() {
	for kind := range t.starts {
		t.starts[kind], _ = layout(t.nodes)
	}
	t.starts[nodeKind], t.strides[nodeKind] = layout(t.nodes)
	t.starts[packetKind], t.strides[packetKind] = layout(t.packets)
	t.starts[wideKind], t.strides[wideKind] = layout(t.wides)
	t.starts[cubeKind], t.strides[cubeKind] = layout(t.solids)
	t.starts[ballKind], t.strides[ballKind] = layout(t.solids)
	t.starts[instanceKind], t.strides[instanceKind] = layout(t.instances)
}

func layout[T any](elements []T) (start, stride uintptr) {
	return uintptr(unsafe.Pointer(unsafe.SliceData(elements))), unsafe.Sizeof(elements[0])
}

// inParallel calls body for ranges that together make up [0, n).
func inParallel(n int, body func(low, high int)) {
	// Only a cancelled context makes an error.
	_ = parallel.Chunks(context.Background(), 0, n, 2048, func(_, low, high int) { body(low, high) })
}

// median returns a point amid the contents, which a huge floor or sky does not pull away.
func (c *Contents) median() geom.Vec {
	var xs, ys, zs []float64
	sample := func(n int, point func(i int) geom.Vec) {
		for i := 0; i < n; i += n/16 + 1 {
			if p := point(i); p.MaxAbs() < farthest {
				xs, ys, zs = append(xs, p.X), append(ys, p.Y), append(zs, p.Z)
			}
		}
	}
	sample(len(c.Items), func(i int) geom.Vec { return c.Items[i].Bounds.Center() })
	sample(len(c.Instances), func(i int) geom.Vec { return c.Instances[i].Bounds.Center() })
	sample(len(c.Solids), func(i int) geom.Vec { return c.Solids[i].Transform.Forward.Offset })
	for i := 0; i < len(c.Meshes); i += len(c.Meshes)/16 + 1 {
		sample(c.Meshes[i].Faces, func(face int) geom.Vec {
			corner, _, _ := c.Meshes[i].Corners(face)
			return corner
		})
	}
	if len(xs) == 0 {
		return geom.Vec{}
	}
	slices.Sort(xs)
	slices.Sort(ys)
	slices.Sort(zs)
	return geom.V(xs[len(xs)/2], ys[len(ys)/2], zs[len(zs)/2])
}

// Fits reports whether a tree can bound something that lies in b. Solids, instances
// and triangles must fit; items that do not are offered to every ray.
func Fits(b geom.Box) bool { return max(b.Min.MaxAbs(), b.Max.MaxAbs()) < farthest }

// padded returns bounds relative to the centre, with room for the rounding of
// both the slab test and the tests in float64.
func (t *Tree) padded(bounds geom.Box) box {
	low, high := bounds.Min.Sub(t.center), bounds.Max.Sub(t.center)
	pad := geom.Splat(float64(padding*max(low.MaxAbs(), high.MaxAbs())) + float64(0x1p-44*t.center.MaxAbs()) + 1/farthest)
	l, h := narrow(low.Sub(pad)), narrow(high.Add(pad))
	return box{corner{l[0], l[1], l[2]}, corner{h[0], h[1], h[2]}}
}

func (b *builder) primitives() []primitive {
	starts := make([]int, len(b.Meshes)+1)
	for i, m := range b.Meshes {
		starts[i+1] = starts[i] + m.Faces
	}
	faces := starts[len(b.Meshes)]
	primitives := allocate[primitive](faces + len(b.Items) + len(b.Solids) + len(b.Instances))[:faces]
	inParallel(faces, func(low, high int) {
		mesh, _ := slices.BinarySearch(starts, low+1)
		mesh--
		for i := low; i < high; i++ {
			for i >= starts[mesh+1] {
				mesh++
			}
			primitives[i] = b.triangle(mesh, i-starts[mesh])
		}
	})
	primitives = slices.DeleteFunc(primitives, func(p primitive) bool { return p.source == done })
	for i, s := range b.Solids {
		primitives = append(primitives, primitive{box: b.padded(s.Bounds), source: newRef([2]ref{cubeKind, ballKind}[oneIf(s.Ball)], i)})
	}
	for i := range b.Instances {
		primitives = append(primitives, primitive{box: b.padded(b.Instances[i].Bounds), source: newRef(instanceKind, i)})
	}
	for _, item := range b.Items {
		switch {
		case item.Bounds.Empty():
		case Fits(item.Bounds):
			primitives = append(primitives, primitive{box: b.padded(item.Bounds), source: newRef(itemKind, item.Owner)})
		default:
			b.loose = append(b.loose, item)
		}
	}
	return primitives
}

// triangle returns a face as a primitive, whose source is done if it is to be left out.
func (b *builder) triangle(mesh, face int) primitive {
	p, q, r := b.Meshes[mesh].Corners(face)
	bounds := geom.Box{Min: p.Min(q).Min(r), Max: p.Max(q).Max(r)}
	if !Fits(bounds) || r.Sub(p).Cross(q.Sub(p)) == (geom.Vec{}) {
		return primitive{source: done}
	}
	kind := wideKind
	if isNarrow(p) && isNarrow(q) && isNarrow(r) {
		kind = packetKind
	}
	return primitive{b.padded(bounds), newRef(kind, mesh), int32(face)}
}

func isNarrow(v geom.Vec) bool { return widen(float32(v.X), float32(v.Y), float32(v.Z)) == v }

// opens reports whether the halves of b, rather than b, should be given the slots.
func (b *branch) opens(slots int) bool {
	return b.halves != nil && (slots == width || b.costs[slots-1] < b.costs[0])
}

// countNodes returns the number of wide nodes within the given slots.
func (b *branch) countNodes(slots int) int {
	switch {
	case b.halves == nil:
		return 0
	case !b.opens(slots):
		return 1 + b.countNodes(width)
	}
	first, _ := b.share(slots)
	return b.halves[0].countNodes(first) + b.halves[1].countNodes(slots-first)
}

// A family is the children of a wide node, and each one's rank from the far end in every order.
type family struct {
	children [width]*branch
	ranks    [width][8 + 1]uint8
	count    int
}

// adopt adds b, or what is below it, in at most the given number of slots.
func (f *family) adopt(b *branch, slots int) {
	if !b.opens(slots) {
		f.children[f.count] = b
		f.count++
		return
	}
	first, _ := b.share(slots)
	start := f.count
	f.adopt(&b.halves[0], first)
	middle := f.count
	f.adopt(&b.halves[1], slots-first)
	for octant := range 8 {
		// Small things count as nearer than large ones, which tend to be walls.
		near, behind := f.ranks[start:middle], f.count-middle
		if octant>>b.by&1 == 1 {
			near, behind = f.ranks[middle:f.count], middle-start
		}
		for i := range near {
			near[i][octant] += uint8(behind)
		}
	}
}

// rankBlockers puts leaves before nodes, and large before small.
func (f *family) rankBlockers() {
	var worth [width]float64
	for i, child := range f.children[:f.count] {
		if worth[i] = child.area(); child.halves != nil {
			worth[i] = -1 / worth[i]
		}
		for j := range i {
			f.ranks[[2]int{j, i}[oneIf(worth[i] > worth[j])]][blockerShift/3]++
		}
	}
}

// layOut appends the wide nodes of root, and returns the most refs that they can leave on a stack.
func (b *builder) layOut(root *branch) (stackNeeded int) {
	var f family
	f.adopt(root, width)
	f.rankBlockers()
	index := len(b.nodes)
	b.nodes = append(b.nodes, node{})
	var n node
	for slot, child := range f.children {
		bounds := emptyBox()
		if child != nil {
			bounds = child.box
		}
		for side, value := range [6]float32{bounds.low.x, bounds.high.x, bounds.low.y, bounds.high.y, bounds.low.z, bounds.high.z} {
			n.sides[side][slot] = value
		}
		for order, rank := range f.ranks[slot] {
			if child == nil {
				rank = uint8(slot)
			}
			n.order[rank] |= uint32(slot) << (3 * order)
		}
		n.order[slot] |= uint32(f.count) << countShift
	}
	for slot, child := range f.children[:f.count] {
		if child.halves == nil {
			n.children[slot] = b.leaf(int(child.count))
			continue
		}
		n.children[slot] = newRef(nodeKind, len(b.nodes))
		stackNeeded = max(stackNeeded, b.layOut(child))
	}
	b.nodes[index] = n
	return stackNeeded + f.count - 1
}

// leaf lays out the next count primitives.
func (b *builder) leaf(count int) ref {
	primitives, place := b.sorted[b.placed:][:count], span{uint32(b.placed), uint32(b.placed + count)}
	b.placed += count
	switch source := primitives[0].source; {
	case source.kind() == itemKind:
		return source
	case source.kind() == cubeKind || source.kind() == ballKind:
		b.solids = append(b.solids, newSolid(b.Solids[source.index()]))
		return newRef(source.kind(), len(b.solids)-1)
	case source.kind() == instanceKind:
		from := &b.Instances[source.index()]
		b.instances = append(b.instances, instance{from.Tree, from.ToLocal, uint32(from.Owner)})
		b.innerStackNeeded = max(b.innerStackNeeded, from.Tree.stackNeeded)
		return newRef(instanceKind, len(b.instances)-1)
	case slices.ContainsFunc(primitives, func(p primitive) bool { return p.source.kind() == wideKind }):
		b.inWides = append(b.inWides, place)
		return newRef(wideKind, len(b.inWides)-1)
	}
	b.inPackets = append(b.inPackets, place)
	return newRef(packetKind, len(b.inPackets)-1)
}

func newSolid(from Solid) solid {
	c, m := solid{owner: uint32(from.Owner)}, &from.Transform.Inverse
	for i, column := range [4]geom.Vec{m.X, m.Y, m.Z, m.Offset} {
		c.columns[i] = [4]float64{column.X, column.Y, column.Z, column.Z}
	}
	return c
}

func fillPackets[F float32 | float64](b *builder, groups []span) []packet[F] {
	packets := allocate[packet[F]](len(groups))
	inParallel(len(groups), func(low, high int) {
		for i := low; i < high; i++ {
			packets[i].fill(b.Meshes, b.sorted[groups[i].start:groups[i].end])
		}
	})
	return packets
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
