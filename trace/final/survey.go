package final

import (
	"math"

	"irradia/internal/geom"
)

// Steps in tone that are worth more rays. A step that is left alone is an error
// of up to half its size, which comes and goes as the picture moves.
const (
	stepAtEdge    = 0.012 // between two patches
	stepInSurface = 0.04  // between pixels within one patch
	stepInPixel   = 0.05  // within one patch of one pixel
)

// scout marks the pixels of a run in which a few more rays find something that the first one missed.
// Their places shift from pixel to pixel, so that a line which slips between them is found by a neighbour.
func (w *worker) scout(left, right, y int) {
	scouts := w.patterns.scouts
	cell := 1 / float64(len(scouts))
	var suspects [runLength]int
	n := 0
	w.samples = w.samples[:0]
	for x := left; x < right; x++ {
		if first := w.grid.at(x, y); !w.details.suspects(x, y, first) || w.showsFibre(first) {
			continue
		}
		suspects[n], n, w.seed = x, n+1, w.scene.PixelSeed(x, y)
		shift := geom.Vec2{X: float64((goldenShift(y) - 0.5) * cell), Y: float64((goldenShift(x) - 0.5) * cell)}
		for i, place := range scouts {
			w.samples = append(w.samples, w.edgeSample(x, y, geom.Vec2{X: place.X + shift.X, Y: place.Y + shift.Y}, i, len(w.patterns.edge)))
		}
	}
	w.still.SightCamera(w.samples, &w.seen)
	for n, x := range suspects[:n] {
		first := w.grid.at(x, y)
		w.startPixel(x, y)
		w.continueFrom(first)
		for i := n * len(scouts); i < (n+1)*len(scouts) && !first.mixed; i++ {
			if found := w.sighted(i); !found.joins(&first.patch) {
				w.trace(w.spare, w.samples[i])
				first.mixed = step(w.spare, first) > stepInSurface
			}
		}
	}
}

// A survey is what the first samples say of a pixel.
type survey struct {
	edge   bool // another patch may reach into it
	thin   bool // or lie anywhere within it
	uneven bool // the colour of its own patch may break
}

func (w *worker) survey(x, y int) (s survey) {
	g := w.grid
	centre := g.at(x, y)
	s.judge(g.at(x-1, y), centre, g.at(x+1, y))
	s.judge(g.at(x, y-1), centre, g.at(x, y+1))
	s.thin = w.details.holdsThin(x, y, centre)
	for row := y - 1; row <= y+1; row++ {
		s.thin = s.thin || g.at(x-1, row).mixed || g.at(x, row).mixed || g.at(x+1, row).mixed
	}
	return s
}

// judge goes by the second difference of three samples in a line, since a box
// filter gives the centre's value on a ramp, however steep.
func (s *survey) judge(before, centre, after *sample) {
	bend := before.tone.Add(after.tone).AddScaled(centre.tone, -2)
	if math.Abs(bend.R)+math.Abs(bend.G)+math.Abs(bend.B)+math.Abs(before.alpha+after.alpha-2*centre.alpha) < stepAtEdge &&
		!mayGape(before, centre) && !mayGape(centre, after) {
		return
	}
	joinsBefore, joinsAfter := centre.patch.joins(&before.patch), centre.patch.joins(&after.patch)
	if joinsBefore && joinsAfter {
		ramp := before.repainted(centre).Lerp(after.repainted(centre), 0.5)
		s.uneven = s.uneven || 2*apart(ramp, centre.steady) > stepInSurface || before.alpha != after.alpha
		return
	}
	s.edge = true
	s.uneven = s.uneven || !(joinsBefore && step(before, centre) < stepInSurface || joinsAfter && step(centre, after) < stepInSurface)
}

// bordersOn reports whether a pixel has a neighbour of another patch, however alike they look.
func (w *worker) bordersOn(x, y int) bool {
	g := w.grid
	p := &g.at(x, y).patch
	return !p.joins(&g.at(x-1, y).patch) || !p.joins(&g.at(x+1, y).patch) || !p.joins(&g.at(x, y-1).patch) || !p.joins(&g.at(x, y+1).patch)
}

// mayGape reports whether two samples show objects that may have a crack between them.
func mayGape(a, b *sample) bool {
	p, q := a.patch.surface, b.patch.surface
	return p != q && p != nil && q != nil && !loose(p) && !loose(q)
}
