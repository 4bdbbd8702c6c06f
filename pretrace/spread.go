package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
)

// A grain tells how finely the deep tier must resolve the hits of rays from one place.
type grain struct {
	finest float64 // in scene units; smaller detail does not show
	spread float64 // as in [Settings]
}

// grainsApart is how far a deep record may lie from a hit that it lights.
const grainsApart = 1.4

func (s *Settings) grain(dot float64) grain { return grain{dot * s.MinReach, s.Spread} }

// at returns the size of the detail that matters at a hit. Between surfaces
// that face each other, light dies within the width of their gap, however narrow.
func (g grain) at(hit *trace.Receiver, fromNormal geom.Vec) float64 {
	const narrowest = 0.15 // of the finest
	open := min(1+fromNormal.Dot(hit.Normal), 1)
	return max(hit.Distance*g.spread, min(g.finest, max(g.finest*open*open, hit.Distance, g.finest*narrowest)))
}

// glance places a few deep sites all over the picture.
func (t *tier) glance(ctx context.Context, m *moment) error {
	const step = 24 // dots
	probes, _, err := m.look(ctx, step, glancePass, func(p *probe) bool {
		p.dot *= step / t.MinReach
		return true
	})
	if err == nil {
		_, err = t.wave(ctx, m, probes, t.MinReach)
	}
	return err
}

// spreadOut places deep sites where rays from the picture and from the lamps
// land, then where the rays of those sites land, and so on.
func (t *tier) spreadOut(ctx context.Context, m *moment) error {
	const (
		depth = 4 // further on, so few rays arrive that following their paths is cheaper
		// The first hits stand for all rays of the top tier, later ones for few.
		firstRays, firstDemand = 3, 0.5
		laterRays, laterDemand = 12, 0.34
	)
	seen, _, err := m.look(ctx, t.MinReach*0.3, spreadPass, func(*probe) bool { return true })
	if err != nil {
		return err
	}
	lit, err := brightest(ctx, m, seen)
	if err != nil {
		return err
	}
	probes, err := t.nearLamps(ctx, m)
	rays, demand := firstRays, firstDemand
	for bounce := 1; bounce < min(m.bounces(), 1+depth) && err == nil; bounce++ {
		first := len(t.sites)
		var hits []*probe
		hits, err = t.hitsFrom(ctx, m, seen, rays, demand)
		probes = append(hits, probes...)
		for spacing := t.MinReach * 3.2; spacing > t.MinReach/2 && len(probes) > 0 && err == nil; spacing /= 2 {
			probes, err = t.wave(ctx, m, probes, spacing)
		}
		probes, seen, lit, rays, demand = nil, lit, nil, laterRays, laterDemand
		for _, s := range t.sites[first:] {
			_, at, _ := s.pose(m)
			seen = append(seen, &probe{at: at, dot: s.dot})
		}
	}
	return err
}

// hitsFrom returns the hits of a few rays from each place that no record covers.
func (t *tier) hitsFrom(ctx context.Context, m *moment, places []*probe, rays int, demand float64) ([]*probe, error) {
	byPlace := make([][]*probe, len(places))
	err := m.each(ctx, len(places), func(g *gatherer, i int) {
		from, seed := places[i], sampling.Seed(i)
		for j := range rays {
			dir := sampling.About(from.at.Normal, sampling.CosineHemisphere(sampling.Sobol(uint32(j), seed)))
			for _, at := range g.tracer.Gather(&from.at, dir, seed.With(uint64(j))).Receivers {
				p := probe{at: at, dot: t.grain(from.dot).at(&at, from.at.Normal) / t.MinReach, demand: demand * min(at.Weight.Max()/faint, 1)}
				if !t.covers(&p) {
					byPlace[i] = append(byPlace[i], new(p))
				}
			}
		}
	})
	return slices.Concat(byPlace...), err
}

// brightest chooses some hits of rays from the given places, by their direct light.
// What lies near a patch of sun passes on much of a room's light.
func brightest(ctx context.Context, m *moment, places []*probe) (chosen []*probe, err error) {
	const choices = 256
	hits, luminance := make([]*probe, len(places)), make([]float64, len(places))
	err = m.each(ctx, len(places), func(g *gatherer, i int) {
		from, seed := places[i], sampling.Seed(i).With(0)
		sample := g.tracer.Gather(&from.at, sampling.About(from.at.Normal, sampling.CosineHemisphere(seed.Vec2())), seed)
		if light := sample.Light.Luminance(); len(sample.Receivers) > 0 && light > 0 {
			hits[i], luminance[i] = &probe{at: sample.Receivers[0], dot: from.dot}, light
		}
	})
	step := 0.0
	for _, light := range luminance {
		step += float64(light / choices)
	}
	due := step / 2
	for i, light := range luminance {
		if due -= light; due < 0 {
			chosen, due = append(chosen, hits[i]), step
		}
	}
	return chosen, err
}

// nearLamps returns probes where the lights' rays land. A shade or a wall beside
// a lamp passes on the light of a whole room, and needs records that no camera asks for.
func (t *tier) nearLamps(ctx context.Context, m *moment) ([]*probe, error) {
	const demand, spread = 0.1, 0.3
	probes := make([]*probe, shineRays)
	room := roomOf(t.sites)
	err := m.each(ctx, shineRays, func(g *gatherer, i int) {
		if l, ok := g.shine(room, i); ok && l.length < math.MaxFloat32 {
			probes[i] = &probe{at: receiverAt(&l.hit, l.dir.Neg()), dot: l.length * spread / t.MinReach, demand: demand}
		}
	})
	return slices.DeleteFunc(probes, func(p *probe) bool { return p == nil || !(p.dot > 0) }), err
}
