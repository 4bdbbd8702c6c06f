package pretrace

import (
	"cmp"
	"context"
	"math"
	"slices"

	"irradia/cache"
	"irradia/internal/geom"
)

// deepLight is the deep tier in one frame.
type deepLight struct {
	sites *cache.Generation // where the records are; their light is in bounced
	bounced

	// By record, in the last generation, as in [reading].
	luminance, noise []float64
}

// fillDeep gives the deep sites their rays, and returns their light in the first frame.
func (p *span) fillDeep(ctx context.Context) (*deepLight, error) {
	p.deep.frozen = cache.Freeze(p.deep.frozen.Records)
	for _, s := range p.deep.sites {
		s.arm(float64(p.deep.Rays), p.targets)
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
				return nil, err
			}
		}
	}
	return p.deepLight(ctx, p.moments[0])
}

// traceDeep returns the records of the deep sites in a frame, and for the
// chosen ones the terms that are not steady.
func (p *span) traceDeep(ctx context.Context, m *moment, chosen func(*site) bool) (*cache.Generation, [][]term, error) {
	sites := p.deep.frozen
	if len(p.changes.boxes) > 0 {
		records, err := p.deep.pose(ctx, m)
		if err != nil {
			return nil, nil, err
		}
		sites = cache.Freeze(records)
	}
	terms := make([][]term, len(sites.Records))
	return sites, terms, m.each(ctx, len(terms), func(g *gatherer, i int) {
		if s := p.deep.sites[i]; chosen(s) {
			if _, ok := g.cast(m, s, sites); ok {
				terms[i] = slices.Concat(s.steady, g.terms)
			}
		}
	})
}

// deepLight computes all generations but the last for a frame. A rough first
// solution gives the records' gradients, and the rays that max_sample dims.
func (p *span) deepLight(ctx context.Context, m *moment) (*deepLight, error) {
	const rough, fine = 0.03, 2e-4
	if !p.changes.any() {
		m = p.moments[0]
	}
	if light, ok := p.bounced[m]; ok {
		return light, nil
	}
	sites, terms, err := p.traceDeep(ctx, m, func(*site) bool { return true })
	if err != nil {
		return nil, err
	}
	light := &deepLight{sites: sites, bounced: bounced{slopes: make([]geom.Vec2, len(terms))}}
	light.luminance, light.noise = make([]float64, len(terms)), make([]float64, len(terms))
	rows, slopes := make([]row, len(terms)), make([]geom.Vec2, len(terms))
	eachFan := func(body func(g *gatherer, i int)) error {
		return m.each(ctx, len(terms), func(g *gatherer, i int) {
			if s := p.deep.sites[i]; len(terms[i]) > 0 {
				g.fan.spread(&sites.Records[i], s.seed, s.table, s.aims)
				body(g, i)
			}
		})
	}
	firstRows := func(g *gatherer, i int) { rows[i] = g.row(terms[i], &light.bounced, nil) }
	gradients := func(g *gatherer, i int) {
		s := p.deep.sites[i]
		read := g.fan.integrate(&sites.Records[i], g.sight(&light.bounced, m.bounces()-1, terms[i]), s.minReach, p.dark)
		if brightness := read.light.Mean.Luminance(); brightness > 0 {
			slopes[i] = geom.Vec2{X: read.light.Slide[0].Luminance() / brightness, Y: read.light.Slide[1].Luminance() / brightness}
		}
		light.luminance[i], light.noise[i] = read.light.Mean.Luminance(), read.noise
	}
	finalRows := func(g *gatherer, i int) {
		rows[i] = g.row(terms[i], &light.bounced, g.dimming(m, terms[i], &light.bounced))
	}

	if err := cmp.Or(eachFan(firstRows), m.bounce(ctx, &light.bounced, rows, rough), eachFan(gradients)); err != nil {
		return nil, err
	}
	light.slopes = slopes
	if err := cmp.Or(eachFan(finalRows), m.bounce(ctx, &light.bounced, rows, fine)); err != nil {
		return nil, err
	}
	p.bounced[m] = light
	return light, nil
}

// dimming returns the factor by which max_sample scales each ray of the fan, or nil if there is no limit.
func (g *gatherer) dimming(m *moment, terms []term, earlier *bounced) []float64 {
	limit := m.stage.Radiosity.MaxSample
	if limit == 0 {
		return nil
	}
	radiance, scales := make([]geom.RGB, len(g.fan.rays)), make([]float64, len(g.fan.rays))
	for i := range terms {
		radiance[terms[i].ray] = radiance[terms[i].ray].Add(earlier.radiance(&terms[i], max(m.bounces()-2, 0)))
	}
	for ray := range scales {
		scales[ray] = limit / max(radiance[ray].Max(), limit)
	}
	return scales
}

// usualNoise is about that of a record in a room lit through a window.
const usualNoise = 1.5

// noiseAt returns the noise that the deep sites around a spot have measured.
func (l *deepLight) noiseAt(spot *cache.Spot) float64 {
	sum, total := 0.0, 0.0
	for number, weight := range l.sites.Serving(spot) {
		sum, total = sum+float64(weight*geom.Square(l.noise[number])), total+weight
	}
	if total == 0 {
		return usualNoise
	}
	return math.Sqrt(sum / total)
}
