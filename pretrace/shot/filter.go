package shot

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/pretrace"
	"irradia/pretrace/gather"
	"irradia/trace"
)

// pairWeights are those of the two frames at each distance, together. They make a triangle over five frames.
var pairWeights = [...]float64{4.0 / 9, 2.0 / 9}

const (
	filterRadius = len(pairWeights)
	mostTaps     = 2 * (2*filterRadius + 1) // a mix has one key or two
)

// A filter moves the light at each point of a frame towards that of the same point in the frames around.
// They count in pairs, one before and one after, so a steady change passes untouched and nothing lags.
type filter struct {
	frame     *frame
	taps      []tap // the first is the frame's main key
	own       byTap
	pairs     []pair
	tolerance float64 // a relative shift of this size is noise anywhere
}

// A tap is a key that a filter reads.
type tap struct {
	key    *key
	motion motion // from the filter's frame to the key's; nil if they are lit alike
}

type byTap [mostTaps]float64

// A pair is a frame before the filter's and one after it. Near a break one is closer than the other.
type pair struct {
	shares  byTap // interpolate between the two
	weight  float64
	changes bool     // their light may truly differ from the frame's
	noise   float64  // of the overall light of a key; 0 if a lamp is known to flash
	gain    geom.RGB // brings their mean to the frame's overall light, so that a flash passes untouched
}

// newFilter returns a frame's filter, whose keys need not be built yet.
func (s *Shot) newFilter(ctx context.Context, f *frame) (*filter, error) {
	t := &filter{frame: f, tolerance: s.options.Settings.Tolerance}
	add := func(to *byTap, number int, share float64) error {
		m, err := s.mixOf(ctx, s.frames[number])
		for _, p := range m {
			to[t.tapOf(p.key)] += float64(share * p.weight)
		}
		return err
	}
	if err := add(&t.own, f.number, 1); err != nil {
		return nil, err
	}
	before, after := 0, 0
	for d, weight := range pairWeights {
		if before == d && !s.breaks(ctx, f.number-d-1) {
			before++
		}
		if after == d && before > 0 && !s.breaks(ctx, f.number+d) {
			after++
		}
		if after == 0 {
			break
		}
		// This weight mirrors the light through the last frame before a break, which keeps a trend.
		length := float64(before + after)
		p := pair{weight: weight * length / float64(2*min(before, after)), gain: geom.Grey(1)}
		for _, side := range [...][2]int{{-before, after}, {after, before}} {
			if err := add(&p.shares, f.number+side[0], float64(side[1])/length); err != nil {
				return nil, err
			}
		}
		first, last := s.frames[f.number-before], s.frames[f.number+after]
		p.changes = !f.litAs(first) || !f.litAs(last)
		if strengthsLieBetween(first, f, last) {
			p.noise = t.tolerance / 8
		}
		t.pairs = append(t.pairs, p)
	}
	return t, ctx.Err()
}

func (t *filter) tapOf(k *key) int {
	if i := slices.IndexFunc(t.taps, func(t tap) bool { return t.key.id == k.id }); i >= 0 {
		return i
	}
	added := tap{key: k}
	if !t.frame.litAs(k.frames[0]) {
		added.motion = motionBetween(t.frame, k.frames[0])
	}
	t.taps = append(t.taps, added)
	return len(t.taps) - 1
}

func (t *filter) keys() []*key {
	keys := make([]*key, len(t.taps))
	for i := range t.taps {
		keys[i] = t.taps[i].key
	}
	return keys
}

// A reading is the light that each tap has for a point.
type reading struct {
	light   [mostTaps]geom.RGB
	missing [mostTaps]bool
}

// read looks a point up in all taps but the first, whose light it is given. That also stands for a key with the same light.
func (t *filter) read(at *trace.Vertex, first geom.RGB) (r reading) {
	r.light[0] = first
	for i := 1; i < len(t.taps); i++ {
		tap, ok := &t.taps[i], true
		there := gather.PointOf(at)
		if tap.motion != nil {
			there, ok = tap.motion.carry(at)
		}
		if ok {
			r.light[i], ok = tap.key.plan.Top.Frozen.Interpolate(&there)
		}
		if !ok {
			r.light[i], r.missing[i] = first, tap.motion != nil
		}
	}
	return r
}

// mean weighs the taps, and reports whether all that count have light.
func (r *reading) mean(shares *byTap) (mean geom.RGB, ok bool) {
	ok = true
	for i, share := range shares {
		if share != 0 {
			mean, ok = mean.AddScaled(r.light[i], share), ok && !r.missing[i]
		}
	}
	return mean, ok
}

// level sets the gains of the pairs, from points all over the picture. The keys must be built.
func (t *filter) level(ctx context.Context) error {
	const points = 1024
	found := make([][filterRadius][2]geom.RGB, points)
	err := t.frame.Each(ctx, points, func(w *pretrace.Worker, i int) {
		seen := t.frame.probe(w.Tracer, i).Receivers
		if len(seen) == 0 {
			return
		}
		first, ok := t.taps[0].key.plan.Top.Frozen.Interpolate(new(gather.PointOf(&seen[0].Vertex)))
		if !ok {
			return
		}
		r := t.read(&seen[0].Vertex, first)
		own, _ := r.mean(&t.own)
		for n := range t.pairs {
			if mean, ok := r.mean(&t.pairs[n].shares); ok {
				found[i][n] = [2]geom.RGB{own, mean}
			}
		}
	})
	for n := range t.pairs {
		var own, mean geom.RGB
		for i := range found {
			own, mean = own.Add(found[i][n][0]), mean.Add(found[i][n][1])
		}
		if p := &t.pairs[n]; p.changes {
			p.gain = geom.RGB{R: p.gainFor(own.R, mean.R), G: p.gainFor(own.G, mean.G), B: p.gainFor(own.B, mean.B)}
		}
	}
	return err
}

// gainFor returns own over mean, or 1 if noise explains the difference.
func (p *pair) gainFor(own, mean float64) float64 {
	excess := own/mean - 1
	if !(mean > 0) || excess == 0 {
		return 1
	}
	return 1 + float64(excess*geom.Smoothstep(math.Abs(excess)/p.noise-1))
}

// apply is the [pretrace.Layer.Filter] of the frame. A shift that noise cannot explain is true change, and is left out.
func (t *filter) apply(at *trace.Vertex, first geom.RGB) geom.RGB {
	r := t.read(at, first)
	own, _ := r.mean(&t.own)
	out := own
	for i := range t.pairs {
		p := &t.pairs[i]
		mean, ok := r.mean(&p.shares)
		if !ok || !(own.Luminance() > 0) {
			continue
		}
		shift, weight := mean.Mul(p.gain).Sub(own), p.weight
		if p.changes {
			weight = float64(weight * t.noiseShare(at, shift.MaxAbs()/own.Max()))
		}
		out = out.AddScaled(shift, weight)
	}
	return out
}

// noiseShare falls from 1 to 0 as a relative shift at a point outgrows what noise explains.
// The small records in a corner have few rays, and may be further off than the rest.
func (t *filter) noiseShare(at *trace.Vertex, shift float64) float64 {
	const (
		deviations = 2.5
		certain    = 2.5 // times the noise: such a shift is true change
	)
	if shift <= t.tolerance {
		return 1
	}
	top, point := t.taps[0].key.plan.Top, gather.PointOf(at)
	deviation, total := 0.0, math.SmallestNonzeroFloat64
	for i, weight := range top.Frozen.Serving(&point) {
		deviation, total = deviation+float64(weight*top.Sites[i].Deviation), total+weight
	}
	noise := max(deviations*deviation/total, t.tolerance)
	return geom.Smoothstep((certain - shift/noise) / (certain - 1))
}
