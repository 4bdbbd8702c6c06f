package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// A claim is the wish of some probes for a site at a peg.
type claim struct {
	peg    peg
	probes []*probe // the first one found the peg
	demand float64
}

// wave places sites, about spacing dots apart, for the probes that the frozen
// records do not cover, and freezes again. Only the thinning runs in order, so
// no thread reads what another writes. It returns the probes that were not covered.
func (t *tier) wave(ctx context.Context, m *moment, probes []*probe, spacing float64) ([]*probe, error) {
	wishes := make([]*claim, len(probes))
	err := m.each(ctx, len(probes), func(_ *gatherer, i int) {
		if !t.covers(probes[i]) {
			wishes[i] = t.wish(probes[i], spacing)
		}
	})
	if err != nil {
		return nil, err
	}
	wishes = slices.DeleteFunc(wishes, func(c *claim) bool { return c == nil })
	bare := make([]*probe, len(wishes))
	for i, c := range wishes {
		bare[i] = c.probes[0]
	}
	claims := t.thin(wishes)
	fresh := make([]*site, len(claims))
	err = m.each(ctx, len(claims), func(g *gatherer, i int) {
		if s := t.found(g, m, claims[i]); claims[i].metBy(s) {
			fresh[i] = s
		}
	})
	if fresh = slices.DeleteFunc(fresh, func(s *site) bool { return s == nil }); err != nil || len(fresh) == 0 {
		return bare, err
	}
	if err := t.clamp(ctx, m, fresh); err != nil {
		return nil, err
	}
	t.sites = append(t.sites, fresh...)
	return bare, t.freeze(ctx, m)
}

// wish finds a free vertex for a probe, going to finer levels where one is in use.
func (t *tier) wish(p *probe, spacing float64) *claim {
	for finer := 1.0; finer <= 4; finer *= 2 {
		if peg := nearestPeg(&p.at, spacing*p.dot/finer); !t.taken.has(&peg) {
			return &claim{peg: peg, probes: []*probe{p}, demand: p.demand}
		}
	}
	return nil
}

// thin joins the claims for each vertex, and grants those that are wanted enough.
func (t *tier) thin(wishes []*claim) (granted []*claim) {
	const witnesses = 8 // probes that a granted claim keeps
	latest := make(map[sampling.Seed]*claim, len(wishes)/4)
	for _, c := range wishes {
		first := latest[c.peg.seed]
		switch {
		case first != nil && first.peg.near(c.peg.height):
			if first.demand >= 1 {
				if len(first.probes) < witnesses {
					first.probes = append(first.probes, c.probes[0])
				}
				continue
			}
			first.probes, first.demand = append(first.probes, c.probes[0]), first.demand+c.demand
			c = first
		case t.taken.has(&c.peg):
			continue
		default:
			latest[c.peg.seed] = c
		}
		if c.demand >= 1 && !t.taken.has(&c.peg) {
			t.taken.add(&c.peg)
			granted = append(granted, c)
		}
	}
	return granted
}

// found makes the site for a claim: on its peg, or else at the probe itself.
func (t *tier) found(g *gatherer, m *moment, c *claim) *site {
	at := c.probes[0].at
	if landed, ok := c.peg.land(m.stage.World, &at); ok {
		at = landed
	}
	s := siteAt(&at, c.peg.seed.With(m.stage.Seed))
	s.born, s.dot = m, c.probes[0].dot
	s.minReach = t.MinReach * s.dot
	s.record.Reach, s.record.Harmonic = max(t.MaxReach*s.dot, s.minReach), math.MaxFloat64
	s.restless = m.span.changes.near(geom.BoxAround(at.Point, 2*s.record.Reach))
	g.scout(m, s, t.ErrorBound)
	t.inherit(s)
	g.fence(&s.record, &at)
	return s
}

// metBy reports whether enough of the claim's probes lie on one open surface with
// a site. Among leaves or grass they do not, and following their paths is cheaper.
func (c *claim) metBy(s *site) bool {
	wide, demand := s.record, 0.0
	wide.Reach, wide.Nearest = 16*wide.Reach, geom.Vec{}
	for _, p := range c.probes {
		if spot := spotOf(&p.at); p.demand >= 1 || wide.Serves(&spot) {
			demand += p.demand
		}
	}
	return demand >= 1
}
