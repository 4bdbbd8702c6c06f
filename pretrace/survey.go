package pretrace

import (
	"context"
"fmt"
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
	near float64 // the size of the finest detail there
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
	const negligible = 0.01 // of all the light
	p.targets = findTargets(glints, afterglow*mean, negligible*mean*float64(len(sweeps)))
	if tune("v",0)>1 {for _,t:=range p.targets {println(fmt.Sprintf("%.2f",t))}; println(mean)}
	return nil
}

func (g *gatherer) sweep(m *moment, s *site, rays *table) sweep {
	r, from, ok := s.pose(m)
	if !ok {
		return sweep{}
	}
	g.fan.spread(&r, rays, nil)
	g.terms = g.terms[:0]
	out := sweep{origin: r.Point, near: s.minReach*2}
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
	seedingStream
	gatherStream
)

// appendGlints adds the rays that are brighter than bright. One that has left the
// room passed through an opening, which is then the thing to aim at.
func (s *sweep) appendGlints(glints []glint, rays *table, bright float64) []glint {
	if len(s.seen) == 0 {
		return glints
	}
	nearness := make([]float64, len(s.seen))
	for i := range s.seen {
		nearness[i] = s.seen[i].nearness
	}
	slices.Sort(nearness)
	leaves := func(ray int) bool { return s.seen[ray].nearness <= nearness[len(nearness)/3]/outside }
	frames := s.frames(rays, leaves)
	for i, seen := range s.seen {
		luminance, distance := seen.radiance.Luminance(), 1/seen.nearness
		if leaves(i) && frames[i] > 0 {
			distance = frames[i]
		}
		if math.IsInf(distance, 1) { // a bright part of an open sky
			distance = skyDistance * max(s.origin.MaxAbs(), s.near)
		}
		// What is very near fills many cells of the table, and needs no aiming.
		if luminance > bright && distance > s.near {
			n := float64(len(s.seen))
			glints = append(glints, glint{s.origin.AddScaled(s.dirs[i], distance), distance / math.Sqrt(n), luminance, luminance / n})
		}
	}
	return glints
}

// frames returns, for each ray that leaves the room, the distance to the frame
// of its opening: to the furthest hit of the neighbours that stay in. It is 0 if they are too far aside.
func (s *sweep) frames(rays *table, leaves func(ray int) bool) []float64 {
	const rings = 3
	frames := make([]float64, len(s.seen))
	for i := range frames {
		if !leaves(i) {
			frames[i] = 1 / s.seen[i].nearness
		}
	}
	for range rings {
		known := slices.Clone(frames)
		for _, w := range rays.walls {
			if known[w.a] == 0 || known[w.b] == 0 {
				distance := known[w.a] + known[w.b]
				frames[w.a], frames[w.b] = max(frames[w.a], distance), max(frames[w.b], distance)
			}
		}
	}
	return frames
}

const (
	outside     = 3    // a ray this many times longer than two thirds of the others has left the room
	skyDistance = 1e12 // times any distance in the scene
)
