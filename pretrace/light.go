package pretrace

import (
	"context"
	"sync"
	"sync/atomic"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/trace"
)

// A Light is the indirect light of one frame. It is safe for concurrent use,
// and stores nothing when it is read.
type Light struct {
	layers []layer // one for each span that the frame is in
	stats  Stats
	misses atomic.Uint64
	spare  sync.Pool // of *gatherer
}

type layer struct {
	weight       float64
	records      *cache.Generation
	deep         *deepLight
	targets      []target
	stage        *trace.Stage
	deepSettings Settings
	rays         int // for a gather on the spot
}

// Stats count the work behind a [Light].
type Stats struct {
	Records []int  // by generation; all but the last share their sites
	Rays    uint64 // cast by the pre-trace for this frame
	Misses  uint64 // lookups that found no record and gathered on the spot
}

func (l *Light) add(ctx context.Context, p *span, number int, weight float64) error {
	i := p.indexOf(number)
	m := p.moments[i]
	records, err := p.records(ctx, i)
	if err != nil {
		return err
	}
	deep, err := p.deepLight(ctx, m)
	if err != nil {
		return err
	}
	l.layers = append(l.layers, layer{weight, records, deep, p.targets, m.stage, p.deep.Settings, p.top.Rays / 3})

	if len(l.layers) == 1 {
		for range deep.generations {
			l.stats.Records = append(l.stats.Records, len(p.deep.sites))
		}
		l.stats.Records = append(l.stats.Records, len(p.top.sites))
	}
	for _, m := range p.moments {
		l.stats.Rays += m.takeRays()
	}
	return nil
}

// Stats returns the counts so far.
func (l *Light) Stats() Stats {
	stats := l.stats
	stats.Misses = l.misses.Load()
	return stats
}

// Mean implements [trace.Indirect].
func (l *Light) Mean(t *trace.Tracer, at *trace.Receiver) geom.RGB {
	spot := spotOf(at)
	var sum geom.RGB
	total := 0.0
	for i := range l.layers {
		if mean, ok := l.layers[i].records.Interpolate(&spot); ok {
			sum, total = sum.AddScaled(mean, l.layers[i].weight), total+l.layers[i].weight
		}
	}
	if total > 0 {
		return sum.Scale(1 / total)
	}
	l.misses.Add(1)
	return l.gatherAt(t, at)
}

// gatherAt serves what is too small or too rough for records to pay.
func (l *Light) gatherAt(t *trace.Tracer, at *trace.Receiver) geom.RGB {
	g, ok := l.spare.Get().(*gatherer)
	if !ok {
		g = &gatherer{}
	}
	defer l.spare.Put(g)
	from := &l.layers[0]
	g.tracer, g.stage, g.terms = t, from.stage, g.terms[:0]

	// The seed comes from the site that would lie here, so it holds still on the surface.
	peg := nearestPeg(at, from.stage.Footprint(at))
	g.grain = from.deepSettings.grain(dotAt(from.stage, at) * pixelsPerDot(from.stage))
	s := siteAt(at, peg.seed())
	rays := tableNear(float64(from.rays) * min(at.Weight.Max()*2, 1))
	g.fan.spread(&s.record, s.seed, rays, aimsFor(&s.record, from.targets, len(rays.points)))
	bounces := from.stage.Radiosity.Bounces
	for ray := range g.fan.rays {
		g.follow(at, ray, s.seed, from.deep.sites, bounces)
	}
	return g.fan.mean(g.sight(&from.deep.bounced, bounces-1, g.terms))
}
