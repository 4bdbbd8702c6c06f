package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/cache"
	"irradia/internal/geom"
)

// fillTop gathers the top sites that have no light yet, each in the frame of its birth.
func (p *span) fillTop(ctx context.Context, births []*moment, stage string) error {
	const batch = 1024 // sites between two reports
	total, done := 0, 0
	for _, s := range p.top.sites {
		if s.empty() {
			total++
		}
	}
	for _, m := range births {
		sites := slices.DeleteFunc(slices.Clone(p.top.sites), func(s *site) bool { return s.born != m || !s.empty() })
		deep, err := p.deepLight(ctx, m)
		if err == nil && len(p.changes.boxes) > 0 {
			err = p.top.freeze(ctx, m)
		}
		if err != nil {
			return err
		}
		for part := range slices.Chunk(sites, batch*len(m.gatherers)) {
			p.report(stage, done, total)
			if err := m.each(ctx, len(part), func(g *gatherer, i int) { p.fill(g, part[i], deep) }); err != nil {
				return err
			}
			done += len(part)
		}
	}
	p.report(stage, total, total)
	return nil
}

// A site from a cache file is neither empty nor filled.
func (s *site) empty() bool  { return s.surface != nil && s.table == nil }
func (s *site) filled() bool { return s.deviation > 0 }

// measure gathers a top site in a frame, with no fewer rays than it had.
func (p *span) measure(g *gatherer, m *moment, s *site, deep *deepLight) {
	const fluke, retry = 0.2, 6
	rays := p.raysFor(s, deep.noiseAt(&s.record.Spot))
	if s.table == nil || rays > 1.5*float64(len(s.table.points)) {
		s.arm(rays, p.targets)
	}
	read := g.read(m, s, deep)
	// One ray that struck a tiny hot spot would show as a bright dot.
	if read.peak > max(fluke, 12/rays) && retry*rays > float64(len(s.table.points)) {
		s.arm(retry*rays, p.targets)
		read = g.read(m, s, deep)
	}
	s.measured, s.record.Light, s.scale = m.frame, read.light, read.scale
	if !s.filled() || read.noise > 0 { // a black frame tells nothing of the others
		s.deviation = max(read.noise/geom.Pow(float64(len(s.table.points)), 0.75), 1e-6)
	}
}

// fill gives a new top site its rays and its light.
func (p *span) fill(g *gatherer, s *site, deep *deepLight) {
	s.minReach *= sharpest
	p.measure(g, s.born, s, deep)
	for i := range g.seen {
		if distance := 1 / g.seen[i].nearness; distance < s.nearest.Len() || s.nearest == (geom.Vec{}) && distance < math.Inf(1) {
			s.nearest = g.fan.rays[i].dir.Scale(distance)
		}
	}
}

// raysFor spends rays where they lower the picture's error most. A record's
// error falls with the 3/4 power of its rays, and shows on the area that it serves.
//
// The noise must not come from the rays that make the record's own mean: those
// that missed a small source would be trusted, and light would be lost.
func (p *span) raysFor(s *site, noise float64) float64 {
	coverage := 0.0
	for _, weight := range p.top.frozen.Serving(&s.record.Spot) {
		coverage += weight
	}
	need := float64(s.record.Reach/(s.dot*usualReach)*(noise/usualNoise)) * 2 * p.top.Coverage / max(coverage, 1)
	// Much detail hides errors, and would take more than its share of time.
	const usualDots, crowding = 32, 0.55 // for each site
	stage := s.born.stage
	dots := float64(stage.Width*stage.Height) / geom.Square(pixelsPerDot(stage))
	crowd := geom.Clamp(float64(len(p.top.sites))*usualDots/dots, 1, 3)
	return float64(p.top.Rays) * geom.Clamp(geom.Pow(need, 0.7), 0.3, 16) / geom.Pow(crowd, crowding)
}

// read gathers the last generation at a site. The light is black if the site is not in the frame.
func (g *gatherer) read(m *moment, s *site, deep *deepLight) reading {
	r, ok := g.cast(m, s, deep.sites)
	if !ok {
		return reading{}
	}
	return g.fan.integrate(&r, g.sight(&deep.bounced, m.bounces()-1, s.steady, g.terms), s.minReach, m.span.dark)
}

// cast spreads a site's fan in a frame, and leaves in g.terms what s.steady does not hold.
func (g *gatherer) cast(m *moment, s *site, deep *cache.Generation) (cache.Record, bool) {
	r, from, ok := s.pose(m)
	if !ok {
		return r, false
	}
	g.fan.spread(&r, s.seed, s.table, s.aims)
	g.terms, g.grain, g.lastSource = g.terms[:0], m.span.deep.grain(s.dot), -1
	follow := func(ray int) { g.follow(&from, ray, s.seed.With(gatherStream), deep, m.bounces()) }
	switch {
	case s.sorted:
		for _, ray := range s.live {
			follow(int(ray))
		}
	case m.span.changes.local():
		g.sortRays(m.span, s, follow)
	default:
		for ray := range g.fan.rays {
			follow(ray)
		}
	}
	return r, true
}

// sortRays traces all of a site's rays, and keeps the terms of those that stay
// clear of what changes: they are the same in every frame of the span.
func (g *gatherer) sortRays(p *span, s *site, follow func(ray int)) {
	g.tracer.Watch = p.changes.boxes
	var steady []term
	moves := p.changes.near(geom.BoxAround(s.record.Point, 0))
	// A deep record that an object may swallow must be picked anew in each frame.
	unsafe := func(t term) bool {
		return t.source >= 0 && p.deep.sites[t.source].restless && p.changes.near(geom.BoxAround(p.deep.sites[t.source].record.Point, 0))
	}
	for ray := range g.fan.rays {
		first := len(g.terms)
		g.tracer.Touched = false
		if follow(ray); moves || g.tracer.Touched || slices.ContainsFunc(g.terms[first:], unsafe) {
			s.live = append(s.live, uint16(ray))
		} else {
			steady, g.terms = append(steady, g.terms[first:]...), g.terms[:first]
		}
	}
	g.tracer.Watch = nil
	s.steady, s.sorted = slices.Clone(steady), true
}
