package pretrace

import (
	"context"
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
		var err error
		if len(sites) > 0 {
			err = p.shareRays(ctx, f, sites)
		}
		if err == nil {
			report := func(n int) { p.options.Progress(stage, done+n, len(pending)) }
			err = p.gatherEach(ctx, f, sites, report, func(w *Worker, s *Site) { p.gatherSite(w, s, p.deepLight) })
		}
		if err != nil {
			return err
		}
		done += len(sites)
	}
	p.options.Progress(stage, done, done)
	return nil
}

// gatherSite gives a new top site its light.
func (p *Plan) gatherSite(w *Worker, s *Site, deep *deepLight) {
	s.minReach *= sharpest
	s.setRays(float64(s.table.Len()), p.targets)
	p.traceFan(w, s.Home, s, deep.records)
	found := w.Fan.Integrate(&s.Record, w.Evaluate(&deep.Bounces, s.Home.bounces(), w.Terms), s.minReach, p.blackLevel)
	s.Record.Light, s.scale = found.Light, found.Scale
	if w.Scene.GathersLights() && !found.Light.Mean.IsBlack() {
		s.Record.Sky = w.Fan.Mean(w.Evaluate(&deep.Bounces, 0, w.Terms)).Over(found.Light.Mean)
	}
	s.Deviation = max(found.Noise/geom.Pow(float64(s.table.Len()), 0.75), 1e-6)
	for i := range w.Samples {
		s.noteHit(w.Fan.Rays[i].Dir, 1/w.Samples[i].InverseDistance)
	}
}

// The streams of a site's seed.
const (
	surveyStream = iota
	gatherStream
)

// traceFan traces a site's fan in a frame, into w.Terms.
func (p *Plan) traceFan(w *Worker, f *Frame, s *Site, deep *cache.Generation) {
	w.Fan.Spread(&s.Record, s.seed, s.table, s.aims)
	w.Begin(gather.Setup{From: s.in(f), Seed: s.seed.With(gatherStream), Bounces: f.bounces(), Deep: deep, Resolution: p.Deep.resolution(s.dot)})
	w.FollowAll()
}
