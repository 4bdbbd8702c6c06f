package final

import (
	"math"
	"math/bits"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
)

// Blur takes two stages. One probe for every four pixels tells how much the lens and the shutter change what they see. The probes
// around a pixel then set its number of samples, which are new ones: a count that went by the
// samples themselves would stop early where they all miss a light, and so lose it.

// blurReach is how many pixels away a probe counts.
const blurReach = 3

// probeBlur returns the step from a pixel's first sample to one through another place on the lens, at another time.
// Of each square of four pixels one has a probe, and it is not the same one all along a row or a column. For the others it returns 0.
func (w *worker) probeBlur(x, y int, first *sample) float64 {
	column, row := x>>1, y>>1
	if x != min(2*column+row&1, w.scene.Width-1) || y != min(2*row+column&1, w.scene.Height-1) {
		return 0
	}
	// The faint fringe of a blur shows only from the lens's rim and at the shutter's ends, so half of the probes go there.
	fringe, lens := (column+row)&1 == 0, &w.scene.Camera.Lens
	c := trace.CameraSample{Pixel: within(x, y, geom.Vec2{X: 0.5, Y: 0.5}), Seed: w.seed}
	switch {
	case lens.Radius == 0:
	case fringe && lens.Bokeh == nil:
		c.Lens.Y, c.Lens.X = geom.Sincos(2 * math.Pi * goldenShift(column+5*row))
	default:
		c.Lens = w.scene.OnLens(sampling.Sobol(uint32(column&3|row&3<<2), 0))
	}
	switch {
	case len(w.moments) == 0:
	case fringe:
		c.Time = float64(row&1) - 0.5
	default:
		c.Time = goldenShift(column+5*row) - 0.5
	}
	w.trace(w.spare, c)
	if c.Time != 0 && w.probes != nil && first.patch.joins(&w.spare.patch) && step(first, w.spare) > 0 {
		// The first sample shares its soft shadows and the probe cannot, so its noise would pass for
		// motion. Unshared, the two have the same noise.
		first, w.still.Probes = &w.edge.pilots[0], nil
		w.trace(first, trace.CameraSample{Pixel: c.Pixel, Seed: c.Seed})
		w.still.Probes = w.probes
	}
	return step(first, w.spare)
}

// spreadAround returns the RMS of the probes around a pixel.
func (w *worker) spreadAround(x, y int) float64 {
	sum := 0.0
	for row := y - blurReach; row <= y+blurReach; row++ {
		for column := x - blurReach; column <= x+blurReach; column++ {
			sum += geom.Square(w.grid.at(column, row).blur)
		}
	}
	return math.Sqrt(4*sum) / (2*blurReach + 1)
}

// blurCounts returns how many rays of a pixel are shaded, and how many in all look for small lights. Both are 0 if it is sharp.
func (w *worker) blurCounts(x, y int) (shaded, all int) {
	const (
		usualSpread = 0.1 // for which a pixel takes as many rays as one on an edge
		hitsPerRay  = 2   // on a small light, for each ray that an edge takes
	)
	samples, lens := float64(w.Antialias.Samples), &w.scene.Camera.Lens
	spread, marked := w.spreadAround(x, y), w.details.blurred.at(x, y)
	if lens.Radius != 0 && lens.Variance == 0 { // the scene asks for all of its samples
		shaded = lens.MaxSamples
	} else if marked.nearness == 0 && spread*samples < usualSpread {
		return 0, 0
	} else if lens.Radius != 0 {
		shaded = max(lens.MinSamples, int(min(spread*spread/lens.Variance, float64(lens.MaxSamples))))
	}
	n := max(min(samples*spread/usualSpread, 8*samples), float64(shaded), hull)
	if marked.nearness > 0 || w.survey(x, y) != (survey{}) {
		n = max(n, samples/2)
	}
	return powerOfTwo(n), powerOfTwo(max(n, samples*min(hitsPerRay*float64(marked.bright), 64)))
}

// powerOfTwo returns the one nearest to n. Such runs of samples are the best spread.
func powerOfTwo(n float64) int { return 1 << bits.Len(uint(n*math.Sqrt2)) / 2 }

// sampleBlur adds up a pixel over the lens and the shutter, and reports false if that makes no difference to it.
func (w *worker) sampleBlur(x, y int) bool {
	shaded, all := w.blurCounts(x, y)
	if all == 0 {
		return false
	}
	centre := w.grid.at(x, y)
	w.continueFrom(centre)
	w.bright = all > shaded
	uneven := w.recalls && w.survey(x, y).uneven
	// Rays that meet no small light are all alike, so the first few of them stand for the rest.
	common, rare := 0, w.edge.members[:0]
	for i := range all {
		c := w.scene.BlurSample(x, y, i)
		var found patch
		if w.bright || w.recalls {
			found = w.peek(c)
		}
		if w.bright && (found.lamp || found.surface != nil && w.details.rare[found.surface]) {
			rare = append(rare, i)
			continue
		}
		if common++; common > shaded {
			continue
		}
		if first := w.recall(x, y, c, &found, uneven); first != nil {
			w.add(first, 1)
		} else {
			w.addBlurred(c, shaded, 1)
		}
	}
	weight := 1.0
	if common > shaded {
		weight = float64(shaded) / float64(common)
	}
	for _, i := range rare {
		w.addBlurred(w.scene.BlurSample(x, y, i), all, weight)
	}
	w.edge.members = rare
	w.keepUnblended(centre)
	return true
}

func (w *worker) addBlurred(c trace.CameraSample, count int, weight float64) {
	c.Count = count
	w.develop(w.spare, w.look(c), c.Seed)
	w.add(w.spare, weight)
}
