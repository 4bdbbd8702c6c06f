package final

import (
	"math"

	"irradia/internal/geom"
)

// POV-Ray's ways of sampling a pixel, for its switches.

// resume starts a pixel's mean from its first sample, which it returns.
func (w *worker) resume(x, y int) *sample {
	first := w.grid.at(x, y)
	w.add(first, 1)
	w.continueFrom(first)
	return first
}

// differ is POV-Ray's test for more rays.
func (w *worker) differ(a, b *sample) bool {
	d := a.tone.Sub(b.tone)
	return math.Abs(d.R)+math.Abs(d.G)+math.Abs(d.B)+math.Abs(a.alpha-b.alpha) >= w.Antialias.Threshold
}

// traceJittered traces near (x, y), the middle of a cell of the given size. number names the ray within its pixel.
func (w *worker) traceJittered(into *sample, x, y, cell float64, number int) {
	seed := w.seed.With(uint64(number))
	u, reach := seed.Vec2(), cell*w.Antialias.Jitter
	w.trace(into, w.scene.SampleAt(x+float64((u.X-0.5)*reach), y+float64((u.Y-0.5)*reach), seed))
}

// findContrasts notes the pixels of a run that differ from a neighbour. The band is larger than
// the processor's cache, and only a short loop has the samples of many pixels on their way at once.
func (w *worker) findContrasts(left, right, y int) {
	g := w.grid
	row, above, below := g.row(y), g.row(max(y-1, g.area.Min.Y)), g.row(min(y+1, g.area.Max.Y-1))
	for x := left; x < right; x++ {
		i := x - g.area.Min.X
		centre := &row[i]
		w.contrasts[uint(x)%runLength] = w.differ(centre, &below[i]) || w.differ(centre, &above[i]) ||
			w.differ(centre, &row[max(i-1, 0)]) || w.differ(centre, &row[min(i+1, len(row)-1)])
	}
}

func (w *worker) sampleGrid(x, y int) {
	if w.resume(x, y); !w.contrasts[uint(x)%runLength] {
		return
	}
	n := w.Antialias.Depth
	cell := 1 / float64(n)
	for i := range n * n {
		w.traceJittered(w.spare, float64(x)+float64((float64(i%n)+0.5)*cell), float64(y)+float64((float64(i/n)+0.5)*cell), cell, i)
		w.add(w.spare, 1)
	}
}

// A cornerGrid holds the corners of one pixel's squares, traced as they are needed.
type cornerGrid struct {
	x, y    int       // the pixel
	cells   int       // along each side
	samples []*sample // by row; nil if not traced yet
	pool    []*sample
	used    int // of pool
}

func (w *worker) sampleCorners(x, y int) {
	g, first := &w.corners, w.grid
	n := 1 << (w.Antialias.Depth - 1)
	if g.samples == nil {
		g.cells, g.samples = n, make([]*sample, (n+1)*(n+1))
	}
	if g.used > 0 {
		clear(g.samples)
	}
	g.x, g.y, g.used = x, y, 0
	g.samples[0], g.samples[n], g.samples[n*(n+1)], g.samples[n*(n+2)] = first.at(x, y), first.at(x+1, y), first.at(x, y+1), first.at(x+1, y+1)
	w.lookups = append(w.lookups, first.at(x, y).lookup, first.at(x+1, y+1).lookup)
	w.sampleSquare(0, 0, n)
}

// sampleSquare adds the square of size cells whose top left corner is (i, j).
func (w *worker) sampleSquare(i, j, size int) {
	a, b, c, d := w.corner(i, j), w.corner(i+size, j), w.corner(i, j+size), w.corner(i+size, j+size)
	if half := size / 2; half > 0 &&
		(w.differ(a, b) || w.differ(a, c) || w.differ(a, d) || w.differ(b, c) || w.differ(b, d) || w.differ(c, d)) {
		for quarter := range 4 {
			w.sampleSquare(i+quarter%2*half, j+quarter/2*half, half)
		}
		return
	}
	for _, s := range [...]*sample{a, b, c, d} {
		w.add(s, float64(size*size))
	}
}

func (w *worker) corner(i, j int) *sample {
	g := &w.corners
	number := j*(g.cells+1) + i
	if g.samples[number] == nil {
		if g.used == len(g.pool) {
			g.pool = append(g.pool, &newSamples(1, w.extraPasses())[0])
		}
		g.samples[number] = g.pool[g.used]
		g.used++
		cell := 1 / float64(g.cells)
		w.traceJittered(g.samples[number], float64(g.x)+float64(float64(i)*cell), float64(g.y)+float64(float64(j)*cell), cell, number)
	}
	return g.samples[number]
}

// sampleLens averages rays over the pixel and the lens, until their mean is steady.
func (w *worker) sampleLens(x, y int) {
	const batch = 4
	lens := &w.scene.Camera.Lens
	least, most, variance := lens.MinSamples, w.scene.RaysPerPixel(), lens.Variance
	if w.Antialias.Method != AntialiasOff {
		least, most = max(least, 8), max(most, 16)
	}
	var squares geom.RGB
	for n := 1; n <= most; n++ {
		w.develop(w.spare, w.look(w.scene.PixelSample(x, y, n-1)), w.seed.With(uint64(n)))
		w.add(w.spare, 1)
		squares = squares.Add(w.spare.color.Mul(w.spare.color))
		if n >= least && n%batch == 0 {
			spread := squares.AddScaled(w.sum.color.Mul(w.sum.color), -1/w.weight)
			if spread.Max() < variance*w.weight*(w.weight-1) {
				return
			}
		}
	}
}
