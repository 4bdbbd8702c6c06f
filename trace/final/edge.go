package final

import (
	"irradia/internal/geom"
	"irradia/trace"
)

type edgeScratch struct {
	patches []patch  // the first is that of the pixel's centre
	owners  []int    // by place, the patch found there
	members []int    // the places of one patch
	pilots  []sample // the first of those that are shaded
}

func (w *worker) edgeSample(x, y int, place geom.Vec2, index, count int) trace.CameraSample {
	return trace.CameraSample{Pixel: within(x, y, place), Seed: w.seed.With(uint64(index)), Index: index, Count: count}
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
		w.weight = 0 // it starts afresh
		return w.samplePattern(x, y, w.patterns.fine, centre, s)
	}
	return mean
}

// outshone reports whether a pixel lies beside one so much brighter that a sliver of that, between its rays, would show.
func (w *worker) outshone(x, y int, color geom.RGB) bool {
	const (
		dark  = 0.01 // a pixel under this counts as black
		ratio = 8    // with the default number of rays; finer patterns are wanted sooner with more
	)
	limit := float64(ratio / max(float64(w.Antialias.Samples)/defaultSamples, 1) * (w.highlights.compress(color).Max() + dark))
	for row := y - 1; row <= y+1; row++ {
		for column := x - 1; column <= x+1; column++ {
			if w.highlights.compress(w.grid.at(column, row).color).Max() > limit {
				return true
			}
		}
	}
	return false
}

// samplePattern returns a pixel from the patches that rays find at the places of a pattern.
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
	pilots := w.edge.pilots[:min(1+len(members)/4, hull)]
	count := len(pattern) * len(pilots) / len(members) // that the pixel would have, if all of it were shaded so densely
	known, even := centre, !each
	painted := centre != nil && len(members) == len(pattern) // the centre's filtered paint stands for the patch
	for i := range pilots {
		w.trace(&pilots[i], w.edgeSample(x, y, pattern[members[i]], members[i], count))
		if known == nil {
			known = &pilots[i]
		}
		if painted = painted && pilots[i].sharesPaint(centre) && pilots[i].alpha == centre.alpha; painted {
			even = even && apart(pilots[i].repainted(centre), centre.steady) < stepInPixel
		} else {
			even = even && step(known, &pilots[i]) < stepInPixel
		}
	}
	ramp := !even && !each && centre != nil && len(members) == len(pattern) && onRamp(pilots, centre)
	even = even || ramp
	for i := range pilots {
		w.shareGloss(x, y, &pilots[i])
		even = even && !pilots[i].lonely
	}
	if even && painted && !ramp {
		w.addCompressed(centre, float64(len(members)))
		return
	}
	weight, rest := 1.0, members[len(pilots):]
	if even {
		weight, rest = float64(len(members))/float64(len(pilots)), nil
	}
	for i := range pilots {
		w.addCompressed(&pilots[i], weight)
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
