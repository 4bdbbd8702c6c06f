package pretrace

import (
	"context"
	"slices"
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

	// A gather on the spot uses the first span.
	stage                  *trace.Stage
	settings, deepSettings Settings
	deep                   *deepLight
	targets                []target
	clutter                *clutter
	spare                  sync.Pool // of *gatherer
}

type layer struct {
	weight  float64
	records *cache.Generation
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
	if l.layers = append(l.layers, layer{weight, records}); len(l.layers) == 1 {
		l.stage, l.settings, l.deepSettings, l.targets = m.stage, p.top.Settings, p.deep.Settings, p.targets
		if l.deep, err = p.deepLight(ctx, m); err != nil {
			return err
		}
		if l.clutter, err = m.findClutter(ctx); err != nil {
			return err
		}
		l.stats.Records = append(slices.Repeat([]int{len(p.deep.sites)}, len(l.deep.generations)), len(p.top.sites))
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

// Stride implements [trace.Smooth]. Below three pixels it would save nothing.
func (l *Light) Stride() int {
	if pixels := l.settings.MinReach * pixelsPerDot(l.stage) / 2; pixels >= 3 {
		return int(pixels)
	}
	return 1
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
	g.tracer, g.stage, g.terms, g.lastSource = t, l.stage, g.terms[:0], -1
	g.grain = l.deepSettings.grain(dotAt(l.stage, at) * pixelsPerDot(l.stage))

	rays, detail := float64(l.settings.Rays)/2*min(at.Weight.Max()*2, 1), l.stage.Footprint(at)
	if l.clutter.at(t.Pixel) {
		rays /= 8
	}
	if t.Extra {
		rays, detail = rays/4, detail/8
	}
	// The seed comes from the site that would lie here, so it holds still on the surface.
	peg := nearestPeg(at, detail)
	s := siteAt(at, peg.seed.With(l.stage.Seed))
	table := tableNear(rays)
	g.fan.spread(&s.record, s.seed, table, aimsFor(&s.record, l.targets, len(table.points)))
	bounces := l.stage.Radiosity.Bounces
	for ray := range g.fan.rays {
		g.follow(at, ray, s.seed, l.deep.sites, bounces)
	}
	return g.fan.mean(g.sight(&l.deep.bounced, bounces-1, g.terms))
}
