package pattern

import "math"

// An Interpolation fills the gaps between samples.
type Interpolation uint8

// The interpolations.
const (
	Nearest Interpolation = iota
	Linear
	CatmullRom
	InverseSquare // the four nearest pixels, each weighted by one over its squared distance
)

// taps are the samples along one axis that an interpolation reads.
type taps struct {
	count  int
	index  [4]int
	weight [4]float64
}

// place finds the taps for v, in an axis whose sample i lies at i. Beyond its ends it wraps round, or else holds.
func (t *taps) place(kind Interpolation, v float64, size int, wrap bool) {
	low := math.Floor(v)
	first, f := whole(low), v-low
	switch kind {
	case Nearest:
		t.count, t.weight[0] = 1, 1
	case CatmullRom:
		first, t.count = first-1, 4
		t.weight = [4]float64{-f * (1 - f) * (1 - f) / 2, 1 + float64(f*f*(float64(1.5*f)-2.5)), f * (0.5 + float64(f*(2-float64(1.5*f)))), -f * f * (1 - f) / 2}
	default:
		t.count, t.weight[0], t.weight[1] = 2, 1-f, f
	}
	for i := range t.count {
		index := first + i
		switch {
		case index >= 0 && index < size:
		case wrap:
			index = (index%size + size) % size
		default:
			index = min(max(index, 0), size-1)
		}
		t.index[i] = index
	}
}
