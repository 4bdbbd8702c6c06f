package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
)

const (
	surveySites = 384
	surveyRays  = 96
	shineRays   = 4096

	// glare is how many times brighter than the mean of the direct light a ray must be to be a glint.
	glare = 5
	// afterglow is about how many times that mean the scene shows once its light has bounced.
	afterglow = 3
)

// A sweep is what the rays of one surveyed site saw of the direct light.
type sweep struct {
	origin geom.Vec
	dirs   []geom.Vec
	seen   []sighting
	mean   float64
}

// survey looks around from some of the given sites, in all frames of the span.
// It finds how bright the scene is, and the targets that are much brighter.
func (p *span) survey(ctx context.Context, sites []*site) error {
	sweeps := make([]sweep, min(len(sites), surveySites))
	rays := tableNear(float64(surveySites * surveyRays / max(len(sweeps), 1)))
	moments := p.moments[:1]
	if p.changes.any() {
		moments = p.moments
	}
	for first, m := range moments {
		err := m.each(ctx, (len(sweeps)-first+len(moments)-1)/len(moments), func(g *gatherer, n int) {
			i := first + n*len(moments)
			sweeps[i] = g.sweep(m, sites[i*len(sites)/len(sweeps)], rays)
		})
		if err != nil {
			return err
		}
	}
	mean := 0.0
	for i := range sweeps {
		mean += sweeps[i].mean / float64(len(sweeps))
	}
	p.dark = mean * tune("dark", 0.1)
	if p.top.NoAiming {
		return nil
	}
	var glints []glint
	for i := range sweeps {
		glints = sweeps[i].appendGlints(glints, rays, glare*mean)
	}
	for _, m := range moments {
		found, err := m.shine(ctx, sites, shineRays/len(moments), glare*mean)
		if err != nil {
			return err
		}
		for _, g := range found {
			// The sweeps have already found what is large enough for their rays.
			if g.weight*float64(len(sweeps)*len(rays.points)) < g.luminance {
				g.weight *= float64(len(sweeps)) / float64(len(moments))
				glints = append(glints, g)
			}
		}
	}
	const negligible = 0.004 // of all the light
	p.targets = findTargets(glints, afterglow*mean, negligible*mean*float64(len(sweeps)))
	return nil
}

func (g *gatherer) sweep(m *moment, s *site, rays *table) sweep {
	r, from, ok := s.pose(m)
	if !ok {
		return sweep{}
	}
	g.fan.spread(&r, rays, nil)
	g.terms = g.terms[:0]
	out := sweep{origin: r.Point}
	for i := range g.fan.rays {
		g.follow(&from, i, s.seed.With(surveyStream), nil, 1)
		out.dirs = append(out.dirs, g.fan.rays[i].dir)
	}
	out.seen = slices.Clone(g.sight(nil, 0, g.terms))
	out.mean = g.fan.mean(out.seen).Luminance()
	return out
}

// The streams of a site's seed.
const (
	surveyStream = iota
	seedingStream
	gatherStream
)

// appendGlints adds the rays that are brighter than bright. One that went much
// further than a dim neighbour passed through an opening, which is then the
// thing to aim at; those in the middle of an opening are not needed to bound it.
func (s *sweep) appendGlints(glints []glint, rays *table, bright float64) []glint {
	if len(s.seen) == 0 {
		return glints
	}
	nearness := make([]float64, len(s.seen))
	for i := range s.seen {
		nearness[i] = s.seen[i].nearness
	}
	slices.Sort(nearness)
	usual := nearness[len(nearness)/2]

	frame := make([]float64, len(s.seen)) // the distance to the furthest dim neighbour
	for _, w := range rays.walls {
		for _, pair := range [2][2]uint16{{w.a, w.b}, {w.b, w.a}} {
			if other := &s.seen[pair[1]]; other.radiance.Luminance() <= bright {
				frame[pair[0]] = max(frame[pair[0]], 1/other.nearness)
			}
		}
	}
	for i, seen := range s.seen {
		luminance, distance := seen.radiance.Luminance(), 1/seen.nearness
		if luminance <= bright {
			continue
		}
		if seen.nearness <= usual/outside {
			distance = min(distance, frame[i])
		}
		if math.IsInf(distance, 1) { // a bright part of the sky
			distance = skyDistance * (s.origin.MaxAbs() + 1/max(nearness[len(nearness)-1], 1))
		}
		if distance > 0 {
			blur := distance / math.Sqrt(float64(len(s.seen)))
			glints = append(glints, glint{s.origin.AddScaled(s.dirs[i], distance), blur, luminance, luminance / float64(len(s.seen))})
		}
	}
	return glints
}

const (
	outside     = 5    // a ray this many times longer than the median has left the room
	skyDistance = 1e12 // times any distance in the scene
)
