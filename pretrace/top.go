package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/pretrace/gather"
)

// gatherNew gathers the top sites that have no light yet, each in its home frame.
func (p *Plan) gatherNew(ctx context.Context, homes []*Frame, stage string) error {
	pending := slices.DeleteFunc(slices.Clone(p.Top.Sites), func(s *Site) bool { return !s.pending() })
	done := 0
	for _, f := range homes {
		sites := slices.DeleteFunc(slices.Clone(pending), func(s *Site) bool { return s.Home != f })
		deep, err := p.DeepLight(ctx, f)
		if err == nil && !p.Top.static() {
			err = p.Top.Freeze(ctx, f)
		}
		if err == nil && len(sites) > 0 {
			err = p.Top.measureShown(ctx, f)
		}
		if err == nil {
			report := func(n int) { p.options.Progress(stage, done+n, len(pending)) }
			err = p.gatherEach(ctx, f, sites, report, func(w *Worker, s *Site) { p.gatherFirst(w, s, deep) })
		}
		if err != nil {
			return err
		}
		done += len(sites)
	}
	p.options.Progress(stage, done, done)
	return nil
}

// GatherAgain replaces the light of some top sites by that of another frame.
func (p *Plan) GatherAgain(ctx context.Context, f *Frame, sites []*Site) error {
	deep, err := p.DeepLight(ctx, f)
	if err == nil {
		err = p.Top.Freeze(ctx, f)
	}
	if err != nil {
		return err
	}
	return p.gatherEach(ctx, f, sites, func(int) {}, func(w *Worker, s *Site) { p.gatherSite(w, f, s, deep) })
}

// TopLight returns the light of all top sites in a frame, and leaves them as they are.
// It is zero for a site that is not there.
func (p *Plan) TopLight(ctx context.Context, f *Frame) ([]cache.Light, error) {
	deep, err := p.DeepLight(ctx, f)
	if err != nil {
		return nil, err
	}
	lights := make([]cache.Light, len(p.Top.Sites))
	return lights, f.Each(ctx, len(lights), func(w *Worker, i int) { lights[i] = p.estimate(w, f, p.Top.Sites[i], deep).Light })
}

// gatherFirst gives a new top site its rays and its light.
func (p *Plan) gatherFirst(w *Worker, s *Site, deep *DeepLight) {
	s.minReach *= sharpest
	p.gatherSite(w, s.Home, s, deep)
	for i := range w.Samples {
		if distance := 1 / w.Samples[i].InverseDistance; distance < s.nearest.Len() || s.nearest == (geom.Vec{}) && distance < math.Inf(1) {
			s.nearest = w.Fan.Rays[i].Dir.Scale(distance)
		}
	}
}

// gatherSite gathers a top site in a frame, with no fewer rays than it had.
func (p *Plan) gatherSite(w *Worker, f *Frame, s *Site, deep *DeepLight) {
	rays := p.raysFor(s, deep.noiseAt(&s.Record.SurfacePoint))
	if s.table == nil || rays > 1.5*float64(s.table.Len()) {
		s.setRays(rays, p.targets)
	}
	found := p.estimate(w, f, s, deep)
	s.Record.Light, s.scale = found.Light, found.Scale
	if f.Scene.GathersSky() && !found.Light.Mean.IsBlack() {
		s.Record.Sky = w.Fan.Mean(w.Evaluate(&deep.Bounces, 0, s.Reuse.Terms, w.Terms)).Over(found.Light.Mean)
	}
	if !s.gathered() || found.Noise > 0 { // a black frame tells nothing of the others
		s.Deviation = max(found.Noise/geom.Pow(float64(s.table.Len()), 0.75), 1e-6)
	}
}

// estimate gathers the last generation at a site. It is zero if the site is not in the frame.
func (p *Plan) estimate(w *Worker, f *Frame, s *Site, deep *DeepLight) gather.Estimate {
	r, ok := p.traceFan(w, f, s, deep.records)
	if !ok {
		return gather.Estimate{}
	}
	return w.Fan.Integrate(&r, w.Evaluate(&deep.Bounces, f.bounces(), s.Reuse.Terms, w.Terms), s.minReach, p.blackLevel)
}

// The streams of a site's seed.
const (
	surveyStream = iota
	gatherStream
)

// traceFan traces a site's fan in a frame, and leaves in w.Terms what s.Reuse does not hold.
func (p *Plan) traceFan(w *Worker, f *Frame, s *Site, deep *cache.Generation) (cache.Record, bool) {
	r, from, ok := s.in(f)
	if !ok {
		return r, false
	}
	w.Fan.Spread(&r, s.seed, s.table, s.aims)
	w.Begin(gather.Setup{From: from, Seed: s.seed.With(gatherStream), Bounces: f.bounces(), Deep: deep, Targets: p.targets, Resolution: p.Deep.resolution(s.dot)})
	switch {
	case s.Reuse.Valid:
		for _, ray := range s.Reuse.Retrace {
			w.Follow(int(ray))
		}
	case s.timeline != nil:
		s.timeline.Follow(w, s)
	default:
		w.FollowAll()
	}
	return r, true
}
