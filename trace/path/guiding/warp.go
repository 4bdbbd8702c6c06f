package guiding

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// side is the number of bins along each side of the unit square.
const side = 8

// A histogram has a value for each bin, by row.
type histogram [side][side]float64

// BinOf returns the [Record.Bin] of a point of the unit square.
func BinOf(u geom.Vec2) uint8 { return uint8(int(u.Y*side)*side + int(u.X*side)) }

// A Warp maps the unit square onto itself: first to a row of bins, then along it. It keeps strata whole.
type Warp struct {
	rows    steps
	columns [side]steps
}

// steps are where each bin starts and ends, in the unit interval.
type steps [side + 1]float32

const (
	evenShare = 0.15 // of the points go anywhere, which bounds the weight of light that no record has seen
	blur      = 0.2  // how far a bin takes its neighbours' light for its own
)

// newWarp returns the warp for the summed squares of the light in each bin. The variance is least
// with a density like their root (Rath et al., Variance-Aware Path Guiding, 2020).
func newWarp(squares *histogram) (w Warp) {
	var bins histogram
	total := 0.0
	for y := range side {
		for x := range side {
			around := squares[max(y-1, 0)][x] + squares[min(y+1, side-1)][x] + squares[y][max(x-1, 0)] + squares[y][min(x+1, side-1)]
			bins[y][x] = math.Sqrt(geom.Lerp(squares[y][x], float64(around/4), blur))
			total += bins[y][x]
		}
	}
	if !(total > 0 && total < math.Inf(1)) {
		bins, total = histogram{}, 1
	}
	var rows [side]float64
	for y := range side {
		for x := range side {
			bins[y][x] = geom.Lerp(bins[y][x]/total, 1.0/(side*side), evenShare)
		}
		w.columns[y], rows[y] = stepsOf(&bins[y])
	}
	w.rows, _ = stepsOf(&rows)
	return w
}

func stepsOf(weights *[side]float64) (s steps, total float64) {
	var sums [side]float64
	for i, weight := range weights {
		total += weight
		sums[i] = total
	}
	for i, sum := range sums {
		s[i+1] = float32(sum / total)
	}
	return s, total
}

// Apply maps an even point of the unit square to one that light is likelier to come by, and returns its density.
func (w *Warp) Apply(u geom.Vec2) (warped geom.Vec2, density float64) {
	row, y, down := w.rows.invert(u.Y)
	_, x, across := w.columns[row].invert(u.X)
	return geom.Vec2{X: x, Y: y}, float64(down * across)
}

// invert returns the bin on which u falls, the point of the unit interval that it maps to, and the density there.
func (s *steps) invert(u float64) (bin int, x, density float64) {
	for half := side / 2; half > 0; half /= 2 {
		if u >= float64(s[bin+half]) {
			bin += half
		}
	}
	start := float64(s[bin])
	width := float64(s[bin+1]) - start
	return bin, min((float64(bin)+(u-start)/width)/side, sampling.BelowOne), float64(width * side)
}
