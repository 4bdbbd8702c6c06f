package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/trace"
)

const (
	surveySites = 384
	shineRays   = 4096

	// darkShare of the mean of the direct light is where errors no longer show.
	darkShare = 0.1
	// glare is how many times brighter than that mean a ray must be to be a glint.
	glare = 6
	// afterglow is about how many times that mean the scene shows once its light has bounced.
	afterglow = 2
)

// A sweep is what the rays of one surveyed site saw of the direct light.
type sweep struct {
	from   trace.Receiver
	near   float64 // the size of the finest detail there
	dirs   []geom.Vec
	seen   []sighting
	mean   float64
	glints []glint
}

// survey looks around from some of the given sites, in all frames of the span.
// It finds how bright the scene is, and the targets that are much brighter.
func (p *span) survey(ctx context.Context, sites []*site) error {
	sweeps := make([]sweep, min(len(sites), surveySites))
	rays := tableNear(surveySites * min(float64(p.deep.Rays)*0.6, 192) / float64(max(len(sweeps), 1)))
	eachSweep := func(body func(g *gatherer, m *moment, i int)) error { return p.deal(ctx, len(sweeps), body) }
	if err := eachSweep(func(g *gatherer, m *moment, i int) { sweeps[i] = g.sweep(m, sites[i*len(sites)/len(sweeps)], rays) }); err != nil {
		return err
	}
	mean := 0.0
	for i := range sweeps {
		mean += sweeps[i].mean / float64(len(sweeps))
	}
	if p.dark = mean * darkShare; p.top.NoAiming {
		return nil
	}

	room := roomOf(sites)
	if err := eachSweep(func(g *gatherer, _ *moment, i int) { g.findGlints(&sweeps[i], room, glare*mean) }); err != nil {
		return err
	}
	var glints []glint
	for i := range sweeps {
		glints = append(glints, sweeps[i].glints...)
	}
	found := make([]glint, shineRays)
	err := p.deal(ctx, shineRays, func(g *gatherer, m *moment, i int) {
		if l, ok := g.shine(room, i); ok {
			found[i] = g.glimpse(m, sites[int(l.seed.Float()*float64(len(sites)))], &l.hit, l.power)
		}
	})
	for _, g := range found {
		// The sweeps have already found what is large enough for their rays.
		if g.luminance > glare*mean && g.weight > 0 && g.weight*float64(len(sweeps)*len(rays.points)) < g.luminance {
			g.weight *= float64(len(sweeps))
			glints = append(glints, g)
		}
	}
	p.targets = findTargets(glints, sweeps, mean)
	return err
}

// deal runs body for 0 to n-1, each in one of the span's frames that differ.
// What it finds of the things that lie still is then the same in every span.
func (p *span) deal(ctx context.Context, n int, body func(g *gatherer, m *moment, i int)) error {
	moments := p.moments[:1]
	if p.changes.any() {
		moments = p.moments
	}
	for first, m := range moments {
		share := (n - first + len(moments) - 1) / len(moments)
		if err := m.each(ctx, share, func(g *gatherer, k int) { body(g, m, first+k*len(moments)) }); err != nil {
			return err
		}
	}
	return nil
}

// roomOf bounds what some sites serve.
func roomOf(sites []*site) geom.Box {
	room := geom.EmptyBox()
	for _, s := range sites {
		room = room.Union(geom.BoxAround(s.record.Point, s.record.Reach))
	}
	return room
}

func (g *gatherer) sweep(m *moment, s *site, rays *table) sweep {
	r, from, ok := s.pose(m)
	if !ok {
		return sweep{}
	}
	g.fan.spread(&r, s.seed, rays, nil)
	g.terms = g.terms[:0]
	out := sweep{from: from, near: s.minReach}
	for i := range g.fan.rays {
		g.follow(&from, i, s.seed.With(surveyStream), nil, 1)
		out.dirs = append(out.dirs, g.fan.rays[i].dir)
	}
	out.seen = slices.Clone(g.sight(&bounced{}, 0, g.terms))
	out.mean = g.fan.mean(out.seen).Luminance()
	return out
}

// The streams of a site's seed.
const (
	surveyStream = iota
	gatherStream
)

// findGlints keeps the rays of a sweep that are brighter than bright. One that has
// left the room passed through an opening, which is then the thing to aim at.
func (g *gatherer) findGlints(s *sweep, room geom.Box, bright float64) {
	const (
		outside     = 3   // a ray this many times longer than four in five that hit has left the room
		skyDistance = 1e4 // rooms
	)
	var lengths []float64
	for _, seen := range s.seen {
		if seen.nearness > 0 {
			lengths = append(lengths, 1/seen.nearness)
		}
	}
	slices.Sort(lengths)
	inside := 0.0
	if len(lengths) > 0 {
		inside = outside * lengths[len(lengths)*4/5]
	}
	n := float64(len(s.seen))
	for i, seen := range s.seen {
		luminance, distance := seen.radiance.Luminance(), 1/seen.nearness
		if luminance <= bright {
			continue
		}
		if distance > inside {
			if opening := g.opening(s.from.Spawn(s.dirs[i]), min(distance/2, max(inside, room.Size().Len()))); opening > 0 {
				distance = opening
			}
		}
		// What is very near fills many cells of the table, and needs no aiming.
		if distance = min(distance, skyDistance*room.Size().Len()); distance > s.near {
			s.glints = append(s.glints, glint{s.from.Point.AddScaled(s.dirs[i], distance), distance, distance / math.Sqrt(n), luminance, luminance / n})
		}
	}
}

// findTargets bounds glints. Rays are best spent in proportion to the root mean
// square of the radiance, so a target that is often hidden or half empty gets fewer.
func findTargets(glints []glint, sweeps []sweep, mean float64) (targets []target) {
	const negligible = 0.004 // of all the light
	for _, c := range findClouds(glints, negligible*mean*float64(len(sweeps))) {
		t, ok := newTarget(c.ellipsoid())
		if !ok {
			continue
		}
		shares := 0.0
		for i := range sweeps {
			cone := t.coneFrom(sweeps[i].from.Point)
			shares += cone.share(sweeps[i].from.Normal)
		}
		t.contrast = min(math.Sqrt(c.weight*c.luminance/shares), c.luminance) / (afterglow * mean)
		targets = append(targets, t)
	}
	return targets
}
