package bvh

import (
	"math"
	"sync"
)

// A box is relative to the tree's centre. It is a struct of scalars so that it can stay in registers.
type box struct{ low, high corner }

type corner struct{ x, y, z float32 }

func emptyBox() box {
	inf := float32(math.Inf(1))
	return box{corner{inf, inf, inf}, corner{-inf, -inf, -inf}}
}

func (a corner) least(b corner) corner { return corner{min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)} }
func (a corner) most(b corner) corner  { return corner{max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)} }

// area is half the surface.
func (b box) area() float64 {
	x, y, z := float64(b.high.x-b.low.x), float64(b.high.y-b.low.y), float64(b.high.z-b.low.z)
	return float64(x*(y+z)) + float64(y*z)
}

func (b box) girth() float32 {
	return (b.high.x - b.low.x) + (b.high.y - b.low.y) + (b.high.z - b.low.z)
}

// A primitive is an item, a solid, an instance or a triangle while the tree is built.
type primitive struct {
	box
	source ref   // its kind, and its index in the contents
	face   int32 // of a triangle
}

var loads = [kinds]int{cubeKind: lanes, ballKind: lanes, packetKind: 1, wideKind: 1, instanceKind: lanes, itemKind: lanes}

// load is the number of lanes that p takes up: only triangles share a leaf.
func (p *primitive) load() int {
	return loads[p.source.kind()]
}

// Primitives are parted by where they are on an axis or by size. Parting by
// size lifts walls and floors out of the detail whose boxes they would swell.
const bySize = 3

func (p *primitive) key(by int) float32 {
	switch by {
	case 0:
		return p.low.x + p.high.x
	case 1:
		return p.low.y + p.high.y
	case 2:
		return p.low.z + p.high.z
	}
	return p.girth()
}

// A branch is a node of the binary tree that the wide one is made from.
type branch struct {
	box
	halves *[2]branch // the one with the lower keys first; nil in a leaf
	by     uint8      // the key that parts them
	count  uint8      // primitives in a leaf

	// costs[i] is the least area of the wide nodes below, if the branch may take i+1 slots of its parent.
	costs [width - 1]float32
}

// A splitter divides primitives by the surface area heuristic.
type splitter struct {
	rootArea float64
}

// grow makes b the tree of primitives, which it reorders. Their box must be set.
func (s splitter) grow(b *branch, primitives []primitive) {
	area := b.area()
	// Large triangles are worth a leaf each, if that spares rays the space between them.
	fits := fitsLeaf(primitives)
	if len(primitives) == 1 || fits && area < s.rootArea/256 {
		b.count = uint8(len(primitives))
		return
	}
	cut := bestCut(primitives, b.girth())
	if fits && cut.cost > float64(0.75*area) {
		b.count = uint8(len(primitives))
		return
	}
	b.halves, b.by = new([2]branch), uint8(cut.by)
	first, second := &b.halves[0], &b.halves[1]
	middle := cut.apply(primitives)
	first.box, second.box = enclose(primitives[:middle]), enclose(primitives[middle:])
	if len(primitives) > 4096 {
		var group sync.WaitGroup
		group.Go(func() { s.grow(first, primitives[:middle]) })
		s.grow(second, primitives[middle:])
		group.Wait()
	} else {
		s.grow(first, primitives[:middle])
		s.grow(second, primitives[middle:])
	}
	b.price(float32(area / s.rootArea))
}

func fitsLeaf(primitives []primitive) bool {
	load := 0
	for i := 0; i < len(primitives) && load <= lanes; i++ {
		load += primitives[i].load()
	}
	return load <= lanes
}

func enclose(primitives []primitive) box {
	b := emptyBox()
	low, high := b.low, b.high
	for i := range primitives {
		low, high = low.least(primitives[i].low), high.most(primitives[i].high)
	}
	return box{low, high}
}

// A cut sends the primitives whose key falls below a bin to the first half.
type cut struct {
	by           int
	start, scale float32 // of the bins
	bin          int
	cost         float64
}

const (
	maxBins = 16
	samples = 32 // primitives that stand for a larger set, besides its large ones
)

// A sample stands for primitives that take up weight lanes.
type sample struct {
	*primitive
	weight int
}

// bestCut tries evenly spaced cuts of every key (Wald, On Fast Construction of
// SAH-based Bounding Volume Hierarchies, 2007).
func bestCut(primitives []primitive, girth float32) cut {
	var room [3 * samples]sample
	chosen := room[:0]
	stride := len(primitives)/samples | 1
	wait := 1
	for i := range primitives {
		wait--
		if p := &primitives[i]; stride == 1 || p.girth() > girth/8 {
			chosen = append(chosen, sample{p, p.load()})
		} else if wait == 0 {
			chosen = append(chosen, sample{p, p.load() * stride})
		}
		if wait == 0 {
			wait = stride
		}
	}
	best := cut{cost: math.Inf(1)}
	for by := range bySize + 1 {
		best.improve(chosen, by)
	}
	return best
}

type bin struct {
	box
	load int
}

func (b *bin) add(other *box, load int) {
	b.low, b.high, b.load = b.low.least(other.low), b.high.most(other.high), b.load+load
}

func (b *bin) cost() float64 { return float64(b.area() * float64((b.load+lanes-1)/lanes)) }

// improve replaces c if there is a better cut by the given key.
func (c *cut) improve(chosen []sample, by int) {
	low, high := float32(math.Inf(1)), float32(math.Inf(-1))
	for _, s := range chosen {
		key := s.key(by)
		low, high = min(low, key), max(high, key)
	}
	count := min(maxBins, len(chosen)/4+3)
	trial := cut{by: by, start: low, scale: float32(count) * 0.999 / (high - low)}
	if !(trial.scale < farthest) || by == bySize && high < 2*low {
		return
	}
	var bins [maxBins]bin
	for i := range count {
		bins[i].box = emptyBox()
	}
	for _, s := range chosen {
		bins[int(trial.place(s.primitive))].add(&s.box, s.weight)
	}
	var above [maxBins]float64
	sum := bin{box: emptyBox()}
	for i := count - 1; i > 0; i-- {
		sum.add(&bins[i].box, bins[i].load)
		above[i] = sum.cost()
	}
	sum = bin{box: emptyBox()}
	for trial.bin = 1; trial.bin < count; trial.bin++ {
		sum.add(&bins[trial.bin-1].box, bins[trial.bin-1].load)
		if trial.cost = sum.cost() + above[trial.bin]; trial.cost < c.cost {
			*c = trial
		}
	}
}

func (c *cut) place(p *primitive) float32 { return (p.key(c.by) - c.start) * c.scale }

// apply moves the first half to the front and returns its length.
func (c *cut) apply(primitives []primitive) int {
	if c.bin == 0 { // all keys are alike
		return len(primitives) / 2
	}
	middle, bin := 0, float32(c.bin)
	for i := range primitives {
		p := primitives[i] // always swapping is quicker than a branch that cannot be predicted
		primitives[i], primitives[middle] = primitives[middle], p
		middle += oneIf(c.place(&p) < bin)
	}
	return middle
}

// price fills in costs (Ylitie, Karras and Laine, Efficient Incoherent Ray
// Traversal on GPUs Through Compressed Wide BVHs, 2017).
func (b *branch) price(area float32) {
	_, below := b.share(width)
	b.costs[0] = area + below
	for i := 1; i < len(b.costs); i++ {
		_, cost := b.share(i + 1)
		b.costs[i] = min(cost, b.costs[0])
	}
}

// share returns how many of the slots the first half should get, and the cost then.
func (b *branch) share(slots int) (first int, cost float32) {
	cost = float32(math.Inf(1))
	for n := 1; n < slots; n++ {
		if c := b.halves[0].costs[n-1] + b.halves[1].costs[slots-n-1]; c < cost {
			first, cost = n, c
		}
	}
	return first, cost
}
