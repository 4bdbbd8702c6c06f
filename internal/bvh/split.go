package bvh

import "math"

// A branch is a part of the binary tree that the wide one is made from.
type branch struct {
	start, end uint32 // among the primitives
	middle     uint32 // where its second half starts; 0 in a leaf
}

func (b branch) isLeaf() bool { return b.middle == 0 }
func (b branch) size() int    { return int(b.end - b.start) }

// A fork is what is kept of a branch that is no leaf.
type fork struct {
	middles [2]uint32 // of its halves; the one with the lower keys is first
	by      uint8     // the key that parts them

	// If the branch may take i+2 slots of a wide node, its first half gets shares[i]
	// of them. With 0 it does better in a single slot, as a node of its own.
	shares [width - 1]uint8
}

func (b *builder) halves(of branch) (first, second branch) {
	f := &b.forks[of.middle]
	return branch{of.start, of.middle, f.middles[0]}, branch{of.middle, of.end, f.middles[1]}
}

// costs[i] is the least area of the wide nodes within a branch, if it may take i+1 slots of its parent.
type costs [width - 1]float32

// grow divides a branch by the surface area heuristic, and reorders its primitives.
func (b *builder) grow(at *branch, bounds *box) costs {
	primitives, area := b.primitives[at.start:at.end], bounds.area()
	// Large triangles are worth a leaf each, if that spares rays the space between them.
	fits := fitsLeaf(primitives)
	if len(primitives) == 1 || fits && area < b.rootArea/256 {
		return costs{}
	}
	cut := bestCut(primitives, bounds.girth())
	if fits && cut.cost > float64(0.75*area) {
		return costs{}
	}
	parts := cut.apply(primitives)
	at.middle = at.start + uint32(parts.middle)
	halves := [2]branch{{start: at.start, end: at.middle}, {start: at.middle, end: at.end}}
	var below [2]costs
	if len(primitives) > grain {
		halves, below = b.growBoth(halves, parts.boxes)
	} else {
		below[0], below[1] = b.grow(&halves[0], &parts.boxes[0]), b.grow(&halves[1], &parts.boxes[1])
	}
	f := &b.forks[at.middle]
	f.middles, f.by = [2]uint32{halves[0].middle, halves[1].middle}, uint8(cut.by)
	return f.price(float32(area/b.rootArea), &below)
}

// growBoth is apart from grow, whose variables would else be on the heap.
func (b *builder) growBoth(halves [2]branch, boxes [2]box) ([2]branch, [2]costs) {
	var below [2]costs
	inParallel(2, func(i int) { below[i] = b.grow(&halves[i], &boxes[i]) })
	return halves, below
}

func fitsLeaf(primitives []primitive) bool {
	load := 0
	for i := 0; i < len(primitives) && load <= lanes; i++ {
		load += primitives[i].load()
	}
	return load <= lanes
}

var loads = [kinds]int{cubeKind: lanes, ballKind: lanes, packetKind: 1, wideKind: 1, instanceKind: lanes, itemKind: lanes}

// load is the number of lanes that p takes up: only triangles share a leaf.
func (p *primitive) load() int { return loads[p.source.kind()] }

// price fills in the shares (Ylitie, Karras and Laine, Efficient Incoherent Ray
// Traversal on GPUs Through Compressed Wide BVHs, 2017).
func (f *fork) price(area float32, below *[2]costs) (c costs) {
	share := func(slots int) (first uint8, cost float32) {
		first, cost = 1, float32(math.Inf(1))
		for n := 1; n < slots; n++ {
			if c := below[0][n-1] + below[1][slots-n-1]; c < cost {
				first, cost = uint8(n), c
			}
		}
		return first, cost
	}
	f.shares[width-2], c[0] = share(width)
	c[0] += area
	for slots := 2; slots < width; slots++ {
		if f.shares[slots-2], c[slots-1] = share(slots); !(c[slots-1] < c[0]) {
			f.shares[slots-2], c[slots-1] = 0, c[0]
		}
	}
	return c
}
