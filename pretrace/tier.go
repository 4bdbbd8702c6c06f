package pretrace

import (
	"context"
	"math"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/internal/parallel"
	"irradia/trace"
)

// A tier is a set of sites that cover what is seen, to one standard. The top
// tier holds the last generation. All the generations before it share the deep tier.
type tier struct {
	Settings
	within  float64 // in dots: a record that lies further from a probe does not cover it
	sites   []*site
	taken   pegboard
	frozen  *cache.Generation // the sites' records in the frame last worked on
	coarser *cache.Generation // as frozen was before its reaches were last refined
}

func newTier(settings Settings, within float64) *tier {
	return &tier{Settings: settings, within: within, taken: pegboard{}, frozen: cache.Freeze(nil), coarser: cache.Freeze(nil)}
}

// A probe is a place that needs light.
type probe struct {
	at     trace.Receiver
	dot    float64 // the size of the finest detail that matters here, over the tier's MinReach
	demand float64 // a site is placed when the probes that want it add up to 1
}

// freeze poses all sites for a frame and indexes their records.
func (t *tier) freeze(ctx context.Context, m *moment) error {
	records, err := t.pose(ctx, m)
	t.frozen = t.frozen.Refreeze(records)
	return err
}

// pose returns the sites' records in a frame, with the light that they were born with.
func (t *tier) pose(ctx context.Context, m *moment) ([]cache.Record, error) {
	records := make([]cache.Record, len(t.sites))
	return records, m.each(ctx, len(t.sites), func(g *gatherer, i int) {
		s := t.sites[i]
		if !s.restless {
			records[i] = s.record
		} else if r, from, ok := s.pose(m); ok {
			g.fence(&r, &from)
			records[i] = r
		}
	})
}

// covers reports whether enough records serve a probe. Those that were widened
// for a coarser view than the probe's count only for what they really resolve.
func (t *tier) covers(p *probe) bool {
	spot, total := spotOf(&p.at), 0.0
	for number, weight := range t.frozen.Serving(&spot) {
		r := &t.frozen.Records[number]
		if r.Reach > max(t.ErrorBound*r.Harmonic, 2*t.MinReach*p.dot) || r.Point.Sub(spot.Point).Len2() > geom.Square(t.within*p.dot) {
			continue
		}
		if total += weight; total >= t.Coverage {
			return true
		}
	}
	return false
}

// A claim is a probe's wish for a site.
type claim struct {
	probe  *probe
	peg    peg
	demand float64
}

// wave places sites, about spacing dots apart, for the probes that the frozen
// records do not cover, and freezes again. Only the thinning runs in order, so
// no thread reads what another writes. It returns the probes that were not covered.
func (t *tier) wave(ctx context.Context, m *moment, probes []probe, spacing float64) ([]probe, error) {
	wishes := make([]*claim, len(probes))
	err := parallel.Chunks(ctx, len(m.gatherers), len(probes), 256, func(_, low, high int) {
		for i := low; i < high; i++ {
			if p := &probes[i]; !t.covers(p) {
				wishes[i] = t.wish(p, spacing)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	var bare []probe
	for _, c := range wishes {
		if c != nil {
			bare = append(bare, *c.probe)
		}
	}
	claims := t.thin(wishes)
	if len(claims) == 0 {
		return bare, nil
	}
	fresh := make([]*site, len(claims))
	if err := m.each(ctx, len(claims), func(g *gatherer, i int) { fresh[i] = t.found(g, m, claims[i]) }); err != nil {
		return nil, err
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
			return &claim{probe: p, peg: peg, demand: p.demand}
		}
	}
	return nil
}

// thin keeps the first claim for each vertex that is wanted enough.
func (t *tier) thin(wishes []*claim) (granted []*claim) {
	demand := map[vertex]float64{}
	for _, c := range wishes {
		if c == nil || t.taken.has(&c.peg) {
			continue
		}
		if demand[c.peg.vertex] += c.demand; demand[c.peg.vertex] >= 1 {
			t.taken.add(&c.peg)
			granted = append(granted, c)
		}
	}
	return granted
}

// found makes the site for a claim: on its peg, or else at the probe itself.
func (t *tier) found(g *gatherer, m *moment, c *claim) *site {
	at := c.probe.at
	if landed, ok := c.peg.land(m.stage.World, &at); ok {
		at = landed
	}
	s := siteAt(&at, c.peg.seed())
	s.born, s.dot = m, c.probe.dot
	s.minReach = t.MinReach * s.dot
	s.record.Reach, s.record.Harmonic = max(t.MaxReach*s.dot, s.minReach), math.MaxFloat64
	s.restless = m.span.changes.near(geom.BoxAround(at.Point, 2*s.record.Reach))
	g.scout(m, s, t.ErrorBound)
	t.inherit(s)
	g.fence(&s.record, &at)
	return s
}

// rescout fits the sites near changing things to another frame, and freezes it.
func (t *tier) rescout(ctx context.Context, m *moment) error {
	err := m.each(ctx, len(t.sites), func(g *gatherer, i int) {
		if s := t.sites[i]; s.restless && s.born != m {
			g.scout(m, s, t.ErrorBound)
		}
	})
	if err != nil {
		return err
	}
	return t.freeze(ctx, m)
}
