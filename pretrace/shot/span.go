package shot

import (
	"cmp"
	"context"
	"slices"
)

const (
	// SpanStep is the number of frames from the start of one span to that of the next.
	// Frames share keys only within a span, so that each can be rendered alone.
	SpanStep = 12
	// longRun is the fewest frames in each of some runs, if the filter is to reach no more than two of them.
	longRun = 2 * filterRadius
	// longestSpan is that of a last span which has taken in a short rest.
	longestSpan = SpanStep + longRun - 1
	// widestRun is the most that the cameras of one key may show, in pictures.
	widestRun = 1.6
)

// spans returns the number of spans in the shot of frames first to last.
func spans(first, last int) int { return max((last-first+1+SpanStep-longRun)/SpanStep, 1) }

// SpansOf returns the lowest and the highest span, counted from 0, whose keys may light a frame.
func SpansOf(frame, first, last int) (low, high int) {
	return spanOf(max(frame-filterRadius, first), first, last), spanOf(frame+filterRadius, first, last)
}

func spanOf(frame, first, last int) int { return min((frame-first)/SpanStep, spans(first, last)-1) }

// span returns the numbers of a span's first and last frames.
func (s *Shot) span(n int) (start, end int) {
	start = s.options.First + n*SpanStep
	if n == spans(s.options.First, s.options.Last)-1 {
		return start, s.options.Last
	}
	return start, start + SpanStep - 1
}

// A mix is the light of a frame before the filter: keys with weights that add up to 1, the heaviest first.
type mix []part

type part struct {
	key    *key
	weight float64
}

// mixOf chooses a frame's keys, by tests that cost little beside one.
func (s *Shot) mixOf(ctx context.Context, f *frame) (m mix, err error) {
	if m, ok := s.mixes[f.number]; ok {
		return m, nil
	}
	start, end := s.span(spanOf(f.number, s.options.First, s.options.Last))
	run := s.extend(ctx, []*frame{f}, start, end)
	switch {
	case s.isStill():
		m = mix{{s.key(key{frames: run, storable: true}), 1}}
	case len(run) > 1:
		m = mix{{s.sharedKey(ctx, f, run), 1}}
	default:
		m, err = s.changingMix(ctx, f, start, min(end+1, s.options.Last))
	}
	// Once the context is done, frames seem to be missing.
	if err = cmp.Or(err, ctx.Err()); err == nil {
		s.mixes[f.number] = m
	}
	return m, err
}

// extend lengthens a run of frames, as far as the numbers low and high, while only the camera moves and it does not cut.
func (s *Shot) extend(ctx context.Context, run []*frame, low, high int) []*frame {
	run = slices.Clone(run)
	for n := run[0].number - 1; n >= low && s.follows(ctx, n); n-- {
		run = slices.Insert(run, 0, s.frames[n])
	}
	for n := run[len(run)-1].number; n < high && s.follows(ctx, n); n++ {
		run = append(run, s.frames[n+1])
	}
	return run
}

// follows reports whether frame n and the next could share a key.
func (s *Shot) follows(ctx context.Context, n int) bool {
	f, next := s.frame(ctx, n), s.frame(ctx, n+1)
	return f != nil && f.litAs(next) && !cuts(f, next)
}

// sharedKey returns the key of a frame in a run where only the camera moves. The run is halved
// until its cameras show little enough. The key also serves the frames whose filter reaches the run.
func (s *Shot) sharedKey(ctx context.Context, f *frame, run []*frame) *key {
	for len(run) > 1 {
		first, last := run[0].number, run[len(run)-1].number
		if served := s.extend(ctx, run, first-filterRadius, last+filterRadius); extent(served) <= widestRun {
			return s.key(key{frames: served, thin: len(run) < longRun && s.filtered(ctx, first, last), storable: true})
		}
		if half := len(run) / 2; f.number < run[half].number {
			run = run[:half]
		} else {
			run = run[half:]
		}
	}
	return s.key(key{frames: run, thin: s.filtered(ctx, f.number, f.number), storable: true})
}

// changingMix lights a frame whose scene changes. It halves the frames low to high
// around it until the lamps drift steadily from one end to the other, or it is an end itself.
func (s *Shot) changingMix(ctx context.Context, f *frame, low, high int) (mix, error) {
	own := func(f *frame) *key { return s.key(key{frames: []*frame{f}, thin: s.filtered(ctx, f.number, f.number)}) }
	for high-low > filterRadius && f.number != low && f.number != high {
		steady, err := s.drifts(ctx, f, low, high)
		if err != nil {
			return nil, err
		}
		if steady {
			way := float64(f.number-low) / float64(high-low)
			m := mix{{own(s.frames[low]), 1 - way}, {own(s.frames[high]), way}}
			if way > 0.5 {
				slices.Reverse(m)
			}
			return m, nil
		}
		if middle := (low + high) / 2; f.number < middle {
			high = middle
		} else {
			low = middle
		}
	}
	return mix{{own(f), 1}}, nil
}

// filtered reports whether the filter reaches beyond some frames on both sides. A frame at a break is left as its key has it.
func (s *Shot) filtered(ctx context.Context, first, last int) bool {
	return !s.breaks(ctx, first-1) && !s.breaks(ctx, last)
}

// breaks reports whether the filter must not pass from frame n to the next: the shot
// ends, the camera cuts, or the scene jumps from one lasting state to another.
func (s *Shot) breaks(ctx context.Context, n int) bool {
	f, next := s.frame(ctx, n), s.frame(ctx, n+1)
	if f == nil || next == nil || cuts(f, next) {
		return true
	}
	// Next to an end of the shot a single frame is no lasting state.
	lasts := func(f *frame, step int) bool {
		if !f.litAs(s.frame(ctx, f.number+step)) {
			return false
		}
		further := s.frame(ctx, f.number+2*step)
		return further == nil || f.litAs(further)
	}
	return !f.litAs(next) && lasts(f, -1) && lasts(next, 1)
}
