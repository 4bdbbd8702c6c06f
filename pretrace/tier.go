package pretrace

import (
	"irradia/cache"
	"irradia/internal/geom"
	"irradia/pretrace/gather"
	"irradia/trace"
)

// A Tier is a set of sites that are placed and gathered with the same settings.
type Tier struct {
	Settings
	Sites  []*Site
	Frozen *cache.Generation // the sites' records, as they were last frozen

	plan        *Plan
	maxDistance float64 // in dots: a record that lies further from a query does not cover it
	maxDotRatio float64 // nor does one that was placed for dots so many times as large
	occupied    occupancy
	unrefined   *cache.Generation // Frozen before the last round of refinement
}

func (p *Plan) newTier(settings Settings, maxDistance, maxDotRatio float64) *Tier {
	return &Tier{
		Settings: settings, Frozen: cache.Freeze(nil), plan: p, maxDistance: maxDistance, maxDotRatio: maxDotRatio,
		occupied: occupancy{}, unrefined: cache.Freeze(nil),
	}
}

// A query is a surface point at which the cache will be read.
type query struct {
	at     trace.Vertex
	dot    float64 // the size of the finest detail that matters here, over the tier's MinReach
	weight float64 // a site is placed once the weights of the queries near it add up to 1

	// Of a query of the picture:
	level    uint8   // it is also one of a grid with 2^level times the step
	indirect float32 // the share of its light that is indirect; 0 until that is known
}

// freeze indexes the sites' records.
func (t *Tier) freeze() { t.Frozen = t.Frozen.Refreeze(t.records()) }

func (t *Tier) records() []cache.Record {
	records := make([]cache.Record, len(t.Sites))
	for i, s := range t.Sites {
		records[i] = s.Record
	}
	return records
}

// covers reports whether enough records serve a query.
func (t *Tier) covers(q *query) bool { return t.coversBy(q, t.Coverage) }

// coversBy reports whether the weights at a query reach a sum. It leaves out
// records that are too coarse for it, having been placed for a more distant view.
func (t *Tier) coversBy(q *query, enough float64) bool {
	at, total := gather.PointOf(&q.at), 0.0
	for number, weight := range t.Frozen.Serving(&at) {
		r := &t.Frozen.Records[number]
		if r.Reach > max(t.ErrorBound*r.Harmonic, 2*t.MinReach*q.dot) ||
			r.Point.Sub(at.Point).Len2() > geom.Square(t.maxDistance*q.dot) || t.Sites[number].dot > t.maxDotRatio*q.dot {
			continue
		}
		if total += weight; total >= enough {
			return true
		}
	}
	return false
}
