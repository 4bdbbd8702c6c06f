package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/cache"
	"irradia/internal/geom"
)

const (
	seedingRays  = 12
	seedingDepth = 4 // further on, so few rays arrive that following their paths is cheaper
)

// hitSpread is the size of the detail that matters at a hit, over the length of its ray.
var hitSpread, tWithin, tBar = tune("spread", 0.3), tune("within", 1.5), tune("bar", 0.7)

// spreadOut places deep sites where the rays of the sites from first on land,
// then where the rays of those land, and so on.
func (t *tier) spreadOut(ctx context.Context, m *moment, first int) error {
	// The first hits stand for all rays of the top tier, later ones for few.
	demand := 1.0
	for range min(m.bounces()-1, seedingDepth) {
		parents := t.sites[first:]
		first = len(t.sites)
		probes, err := t.seed(ctx, m, parents, demand)
		for spacing := t.MaxReach * 0.5; err == nil && len(probes) > 0 && spacing > t.MinReach*0.5; spacing /= 2 {
			probes, err = t.wave(ctx, m, probes, spacing)
		}
		if err != nil {
			return err
		}
		demand = tune("demand", 0.34)
	}
	return nil
}

// seed returns the hits of a few rays from each site that no record covers.
func (t *tier) seed(ctx context.Context, m *moment, sites []*site, demand float64) ([]probe, error) {
	bySite := make([][]probe, len(sites))
	err := m.each(ctx, len(sites), func(g *gatherer, i int) {
		s := sites[i]
		r, from, _ := s.pose(m)
		g.fan.spread(&r, tableNear(seedingRays), nil)
		for j := range g.fan.rays {
			sample := g.tracer.Gather(&from, g.fan.rays[j].dir, s.seed.With(seedingStream).With(uint64(j)))
			for _, at := range sample.Receivers {
				p := probe{at: at, dot: max(s.dot, at.Distance*hitSpread/t.MinReach), demand: demand * min(at.Weight.Max()/faint, 1)}
				if !t.covers(&p) {
					bySite[i] = append(bySite[i], p)
				}
			}
		}
	})
	return slices.Concat(bySite...), err
}

// deepLight is the deep tier in one frame.
type deepLight struct {
	sites *cache.Generation // where the records are; their light is in bounced
	bounced
}

// fillDeep gives the deep sites their rays, and learns from them how noisy each part of the scene is.
func (p *span) fillDeep(ctx context.Context) error {
	for _, s := range p.deep.sites {
		s.table = tableNear(float64(p.deep.Rays))
		s.aims = aimsFor(&s.record, p.targets, len(s.table.points))
	}
	var births []*moment
	for _, s := range p.deep.sites {
		if !slices.Contains(births, s.born) {
			births = append(births, s.born)
		}
	}
	if p.changes.local() {
		// Rays are sorted into steady and live in the frame of their site's birth, whichever frame is lit first.
		for _, m := range births {
			if _, _, err := p.traceDeep(ctx, m, func(s *site) bool { return s.born == m }); err != nil {
				return err
			}
		}
	}
	_, err := p.deepLight(ctx, p.moments[0])
	return err
}

// traceDeep returns the rows of the chosen deep sites in a frame.
func (p *span) traceDeep(ctx context.Context, m *moment, chosen func(*site) bool) (*cache.Generation, []row, error) {
	records, err := p.deep.pose(ctx, m)
	if err != nil {
		return nil, nil, err
	}
	sites, rows := p.deep.frozen.Refreeze(records), make([]row, len(records))
	return sites, rows, m.each(ctx, len(rows), func(g *gatherer, i int) {
		s := p.deep.sites[i]
		if !chosen(s) {
			return
		}
		g.off = tune("deepoff", 1)
		if _, ok := g.cast(m, s, sites); ok {
			rows[i] = row{terms: slices.Concat(s.steady, g.terms), shares: make([]float32, len(g.fan.rays))}
			for j := range g.fan.rays {
				rows[i].shares[j] = float32(g.fan.rays[j].share)
			}
		}
	})
}

// deepLight computes all generations but the last for a frame.
func (p *span) deepLight(ctx context.Context, m *moment) (*deepLight, error) {
	if !p.changes.any() {
		m = p.moments[0]
	}
	if light, ok := p.bounced[m]; ok {
		return light, nil
	}
	sites, rows, err := p.traceDeep(ctx, m, func(*site) bool { return true })
	if err != nil {
		return nil, err
	}
	light := &deepLight{sites: sites}
	if light.bounced, err = m.bounce(ctx, rows, m.bounces()-1); err != nil {
		return nil, err
	}
	if len(p.bounced) == 0 && m == p.moments[0] {
		err = p.measureNoise(ctx, m, rows, light)
	}
	p.bounced[m] = light
	return light, err
}

// measureNoise notes how noisy a record of the last generation would be at each deep site.
func (p *span) measureNoise(ctx context.Context, m *moment, rows []row, light *deepLight) error {
	return m.each(ctx, len(rows), func(g *gatherer, i int) {
		s, r := p.deep.sites[i], &light.sites.Records[i]
		s.noise = usualNoise
		if len(rows[i].terms) > 0 {
			g.fan.spread(r, s.table, s.aims)
			s.noise = g.fan.noise(g.sight(light.bounced, m.bounces()-1, rows[i].terms), p.dark)
		}
	})
}

// usualNoise is about that of a record in a room lit through a window.
const usualNoise = 1.5

// noiseAt returns the noise that the deep sites around a spot have measured.
func (p *span) noiseAt(spot *cache.Spot, deep *cache.Generation) float64 {
	sum, total := 0.0, 0.0
	for number, weight := range deep.Serving(spot) {
		sum, total = sum+float64(weight*geom.Square(p.deep.sites[number].noise)), total+weight
	}
	if total == 0 {
		return usualNoise
	}
	return math.Sqrt(sum / total)
}
