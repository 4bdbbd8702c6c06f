package bvh

import (
	"math"
	"slices"
)

// Primitives are parted by where they are on an axis or by size. Parting by
// size lifts walls and floors out of the detail whose boxes they would swell.
const bySize = 3

func (p *primitive) key(by int) float32 {
	switch by {
	case 0:
		return p.low.x - p.minusHigh.x
	case 1:
		return p.low.y - p.minusHigh.y
	case 2:
		return p.low.z - p.minusHigh.z
	}
	return p.girth()
}

// A cut sends the primitives whose key falls below a bin to the first half.
type cut struct {
	by           int
	start, scale float32 // of the bins
	bin          int
	cost         float64
}

const (
	maxBins = 32
	// A set is judged by its large primitives, and by one in thinning of the others, within these limits.
	thinning, fewestSamples, mostSamples = 16, 32, 2048
)

// A sample stands for primitives that take up weight lanes.
type sample struct {
	*primitive
	weight int
}

// bestCut tries evenly spaced cuts of every key (Wald, On Fast Construction of
// SAH-based Bounding Volume Hierarchies, 2007).
func bestCut(primitives []primitive, girth float32) cut {
	var chosen []sample
	stride := len(primitives)/min(max(len(primitives)/thinning, fewestSamples), mostSamples) | 1
	switch { // samples stay on the stack where they can, in no more room than is quickly cleared
	case len(primitives) <= thinning*fewestSamples:
		chosen = appendSamples(make([]sample, 0, 4*fewestSamples), primitives, 0, stride, girth)
	case len(primitives) <= 4*grain:
		chosen = appendSamples(make([]sample, 0, 8*grain/thinning), primitives, 0, stride, girth)
	default:
		lists := make([][]sample, grains(len(primitives)))
		inGrains(len(primitives), func(i, low, high int) {
			lists[i] = appendSamples(make([]sample, 0, grain/stride+1), primitives[low:high], (stride-low%stride)%stride, stride, girth)
		})
		chosen = slices.Concat(lists...)
	}
	best := cut{cost: math.Inf(1)}
	for by := range bySize + 1 {
		best.improve(chosen, by)
	}
	return best
}

func appendSamples(chosen []sample, primitives []primitive, next, stride int, girth float32) []sample {
	for i := range primitives {
		if p := &primitives[i]; stride == 1 || p.girth() > girth/8 {
			chosen = append(chosen, sample{p, p.load()})
		} else if i == next {
			chosen = append(chosen, sample{p, p.load() * stride})
		}
		if i == next {
			next += stride
		}
	}
	return chosen
}

type bin struct {
	box
	load int
}

func (b *bin) add(other *box, load int) {
	b.box.add(other)
	b.load += load
}

func (b *bin) cost() float64 { return float64(b.area() * float64((b.load+lanes-1)/lanes)) }

// improve replaces c if there is a better cut by the given key.
func (c *cut) improve(chosen []sample, by int) {
	low, minusHigh := float32(math.Inf(1)), float32(math.Inf(1))
	for _, s := range chosen {
		key := s.key(by)
		low, minusHigh = min(low, key), min(minusHigh, -key)
	}
	count, high := min(maxBins, len(chosen)/4+3), -minusHigh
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

// A partition tells how many primitives are in the first half, and what the halves fill.
type partition struct {
	middle int
	boxes  [2]box
}

// apply moves the first half to the front.
func (c *cut) apply(primitives []primitive) partition {
	middle := 0
	switch {
	case c.bin == 0: // all keys are alike
		middle = len(primitives) / 2
	case len(primitives) > 4*grain:
		return applyInGrains(*c, primitives)
	default:
		bin := float32(c.bin)
		for i := range primitives {
			first := oneIf(c.place(&primitives[i]) < bin)
			primitives[i], primitives[middle] = primitives[middle], primitives[i] // quicker than a branch that cannot be predicted
			middle += first
		}
	}
	return partition{middle, [2]box{enclose(primitives[:middle]), enclose(primitives[middle:])}}
}

// applyInGrains parts each grain by itself, and then swaps the runs that lie on the wrong side of the middle.
func applyInGrains(c cut, primitives []primitive) partition {
	parts, whole := make([]partition, grains(len(primitives))), partition{boxes: [2]box{emptyBox(), emptyBox()}}
	inGrains(len(primitives), func(i, low, high int) { parts[i] = c.apply(primitives[low:high]) })
	for i := range parts {
		whole.middle += parts[i].middle
		whole.boxes[0].add(&parts[i].boxes[0])
		whole.boxes[1].add(&parts[i].boxes[1])
	}
	var early, late [][]primitive
	for i := range parts {
		low, middle, high := i*grain, i*grain+parts[i].middle, min((i+1)*grain, len(primitives))
		if high = min(high, whole.middle); middle < high {
			early = append(early, primitives[middle:high])
		}
		if low = max(low, whole.middle); low < middle {
			late = append(late, primitives[low:middle])
		}
	}
	var swaps [][2][]primitive
	for len(early) > 0 {
		n := min(len(early[0]), len(late[0]))
		swaps = append(swaps, [2][]primitive{early[0][:n], late[0][:n]})
		early, late = dropFront(early, n), dropFront(late, n)
	}
	inParallel(len(swaps), func(i int) {
		a, b := swaps[i][0], swaps[i][1]
		for k := range a {
			a[k], b[k] = b[k], a[k]
		}
	})
	return whole
}

// dropFront takes n primitives off the first run, and that run off the list if it is then empty.
func dropFront(runs [][]primitive, n int) [][]primitive {
	runs[0] = runs[0][n:]
	return runs[oneIf(len(runs[0]) == 0):]
}
