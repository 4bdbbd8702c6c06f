package final

import (
	"math"

	"irradia/internal/geom"
	"irradia/trace"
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

func (w *worker) edgeSample(x, y int, place geom.Vec2, index, count int) trace.CameraSample {
	return trace.CameraSample{Pixel: within(x, y, place), Seed: w.seed.With(uint64(index)), Index: index, Count: count}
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

type edgeScratch struct {
	patches []patch // the first is that of the pixel's centre
	owners  []int   // by place, the patch found there
	members []int   // the places of one patch
	probes  []sample
}

// sampleEdge returns a pixel without blur. It finds which patches cover it by many rays, and shades each with a few.
func (w *worker) sampleEdge(x, y int) *sample {
	centre, s := w.withSharedWalks(x, y, w.withSharedGloss(x, y, w.grid.at(x, y))), w.survey(x, y)
	if w.furry(x, y) {
		return w.sampleFur(x, y, centre)
	}
	s.uneven = s.uneven || centre.lonely
	if s != (survey{}) {
		return w.sampleCover(x, y, centre, s)
	}
	if len(centre.passes) == 0 || !w.bordersOn(x, y) {
		return centre
	}
	// An edge that the picture does not show may be plain in a pass. Asking for that must not change the picture.
	mean := w.sampleCover(x, y, centre, survey{edge: true})
	if mean != centre {
		w.relight(mean, centre)
	}
	return mean
}

// relight gives a pixel the colour of a sample, and scales its passes of light to match.
func (w *worker) relight(pixel, as *sample) {
	ratio := as.color.Over(pixel.color)
	for i, pass := range w.passes {
		if pass == trace.PassBeauty {
			pixel.passes[i] = as.color
		} else if pass.IsPart() {
			pixel.passes[i] = pixel.passes[i].Mul(ratio)
		}
	}
	pixel.color, pixel.alpha = as.color, as.alpha
}

// sampleCover is sampleEdge for a pixel of which a survey has found something.
func (w *worker) sampleCover(x, y int, centre *sample, s survey) *sample {
	if w.bright && s.thin {
		return w.samplePattern(x, y, w.patterns.dense, centre, s)
	}
	mean := w.samplePattern(x, y, w.patterns.edge, centre, s)
	if w.outshone(x, y, mean.color) {
		w.weight = 0
		return w.samplePattern(x, y, w.patterns.fine, centre, s)
	}
	return mean
}

// outshone reports whether a pixel lies beside one so much brighter that a sliver of that, between its rays, would show.
func (w *worker) outshone(x, y int, color geom.RGB) bool {
	const dark, ratio = 0.01, 8
	limit := float64(ratio / max(float64(w.Antialias.Samples)/16, 1) * (w.highlights.compress(color).Max() + dark))
	for row := y - 1; row <= y+1; row++ {
		for column := x - 1; column <= x+1; column++ {
			if w.highlights.compress(w.grid.at(column, row).color).Max() > limit {
				return true
			}
		}
	}
	return false
}

func (w *worker) samplePattern(x, y int, pattern []geom.Vec2, centre *sample, s survey) *sample {
	e := &w.edge
	w.cover(x, y, pattern, s)
	if len(e.patches) == 1 && !s.uneven && !w.details.veils(x, y, centre) {
		return centre
	}
	w.continueFrom(centre)
	if !w.details.holdsThin(x, y, centre) { // one ray beside the pattern would bead a cord
		w.addCompressed(centre, 1)
	}
	for patch := range e.patches {
		e.members = e.members[:0]
		for place, owner := range e.owners {
			if owner == patch {
				e.members = append(e.members, place)
			}
		}
		switch {
		case len(e.members) == 0:
		case patch > 0:
			w.shadePatch(x, y, pattern, nil, false)
		case s.uneven || w.details.veils(x, y, centre):
			w.shadePatch(x, y, pattern, centre, w.details.veils(x, y, centre))
		default:
			w.addCompressed(centre, float64(len(e.members)))
		}
	}
	return w.expandedMean(centre)
}

// expandedMean returns the pixel whose samples were added by [worker.addCompressed].
func (w *worker) expandedMean(centre *sample) *sample {
	w.keepUnblended(centre)
	mean := w.mean()
	mean.color = w.highlights.expand(mean.color)
	for i, pass := range w.passes[:len(mean.passes)] {
		if pass == trace.PassBeauty {
			mean.passes[i] = mean.color
		}
	}
	return mean
}

// cover finds the patch at each place of a pattern.
func (w *worker) cover(x, y int, pattern []geom.Vec2, s survey) {
	e := &w.edge
	e.patches, e.owners = append(e.patches[:0], w.grid.at(x, y).patch), e.owners[:0]
	if s.thin || s.edge {
		w.sortPlaces(x, y, pattern[:hull])
	}
	if s.thin || len(e.patches) > 1 {
		w.sortPlaces(x, y, pattern[hull:])
	}
	e.owners = append(e.owners, make([]int, len(pattern)-len(e.owners))...)
}

// sortPlaces adds the patch at each of some places to the owners.
func (w *worker) sortPlaces(x, y int, places []geom.Vec2) {
	e := &w.edge
	w.samples = w.samples[:0]
	for _, place := range places {
		w.samples = append(w.samples, trace.CameraSample{Pixel: within(x, y, place)})
	}
	w.still.SightCamera(w.samples, &w.seen)
	for i := range places {
		found, owner := w.sighted(i), 0
		for owner < len(e.patches) && !e.patches[owner].joins(&found) {
			owner++
		}
		if owner == len(e.patches) {
			e.patches = append(e.patches, found)
		}
		e.owners = append(e.owners, owner)
	}
}

// shadePatch adds the members of one patch to the pixel. If the first few agree, with each other and
// with the pixel's centre where that lies in the patch, they stand for all, unless each is wanted.
func (w *worker) shadePatch(x, y int, pattern []geom.Vec2, centre *sample, each bool) {
	members := w.edge.members
	probes := w.edge.probes[:min(1+len(members)/4, hull)]
	known, even := centre, !each
	painted := centre != nil && len(members) == len(pattern) // the centre's filtered paint stands for the patch
	for i := range probes {
		w.trace(&probes[i], w.edgeSample(x, y, pattern[members[i]], members[i], len(pattern)*len(probes)/len(members)))
		if known == nil {
			known = &probes[i]
		}
		if painted = painted && probes[i].sharesPaint(centre) && probes[i].alpha == centre.alpha; painted {
			even = even && apart(probes[i].repainted(centre), centre.steady) < stepInPixel
		} else {
			even = even && step(known, &probes[i]) < stepInPixel
		}
	}
	ramp := !even && !each && centre != nil && len(members) == len(pattern) && onRamp(probes, centre)
	even = even || ramp
	for i := range probes {
		w.shareGloss(x, y, &probes[i])
		even = even && !probes[i].lonely
	}
	if even && painted && !ramp {
		w.addCompressed(centre, float64(len(members)))
		return
	}
	weight, rest := 1.0, members[len(probes):]
	if even {
		weight, rest = float64(len(members))/float64(len(probes)), nil
	}
	for i := range probes {
		w.addCompressed(&probes[i], weight)
	}
	for _, member := range rest {
		c := w.edgeSample(x, y, pattern[member], member, len(pattern))
		w.develop(w.spare, w.look(c), c.Seed)
		w.shareGloss(x, y, w.spare)
		w.addCompressed(w.spare, 1)
	}
}

// onRamp reports whether the samples around a pixel's centre differ from it evenly, as in a penumbra, and so give the pixel's mean.
func onRamp(around []sample, centre *sample) bool {
	var mean geom.RGB
	for i := range around {
		if around[i].alpha != centre.alpha || apart(around[i].steady, centre.steady) > 4*stepInPixel {
			return false
		}
		mean = mean.AddScaled(around[i].repainted(centre), 1/float64(len(around)))
	}
	return len(around) == hull && apart(mean, centre.steady) < stepInPixel/2
}

func (w *worker) addCompressed(s *sample, weight float64) {
	w.add(&sample{color: w.highlights.compress(s.color), alpha: s.alpha, passes: s.passes}, weight)
}
