package pretrace

import (
	"context"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/trace"
)

// A tier is a set of sites that cover what is seen, to one standard. The top
// tier holds the last generation. All the generations before it share the deep tier.
type tier struct {
	Settings
	within  float64 // in dots: a record that lies further from a probe does not cover it
	closer  float64 // nor does one that was placed from so many times further away
	sites   []*site
	taken   pegboard
	frozen  *cache.Generation // the sites' records in the frame last worked on
	coarser *cache.Generation // as frozen was before its reaches were last refined
}

func newTier(settings Settings, within, closer float64) *tier {
	return &tier{Settings: settings, within: within, closer: closer, taken: pegboard{}, frozen: cache.Freeze(nil), coarser: cache.Freeze(nil)}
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
func (t *tier) covers(p *probe) bool { return t.coversBy(p, t.Coverage) }

func (t *tier) coversBy(p *probe, enough float64) bool {
	spot, total := spotOf(&p.at), 0.0
	for number, weight := range t.frozen.Serving(&spot) {
		r := &t.frozen.Records[number]
		if r.Reach > max(t.ErrorBound*r.Harmonic, 2*t.MinReach*p.dot) ||
			r.Point.Sub(spot.Point).Len2() > geom.Square(t.within*p.dot) || t.sites[number].dot > t.closer*p.dot {
			continue
		}
		if total += weight; total >= enough {
			return true
		}
	}
	return false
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
