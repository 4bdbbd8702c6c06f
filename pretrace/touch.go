package pretrace
import ("context";"slices";"irradia/cache";"irradia/internal/geom")
var tTouchRays=tune("tr",24)
func (p *span) touchUp(ctx context.Context, m *moment, top *cache.Generation, deep *deepLight) ([]cache.Record, error) {
	records := slices.Clone(top.Records)
	return records, m.each(ctx, len(records), func(g *gatherer, i int) {
		s := p.top.sites[i]
		r, from, _ := s.pose(m)
		g.fan.spread(&r, s.seed, tableNear(tTouchRays), nil)
		g.grain = s.dot*m.span.deep.MinReach
		var sum geom.RGB
		for j := range g.fan.rays {
			seed := s.seed.With(77).With(uint64(j))
			sample := g.tracer.Gather(&from, g.fan.rays[j].dir, seed)
			if len(sample.Receivers) != 1 || sample.Distance > tFar*g.grain { continue }
			at := &sample.Receivers[0]
			spot := spotOf(at)
			fine, ok := top.Interpolate(&spot)
			if !ok { continue }
			g.terms = append(g.terms[:0], term{source:-1})
			g.link(sample.Receivers, from.Normal, seed, deep.sites)
			g.strays = g.strays[:0]
			t := &g.terms[0]
			if t.source < 0 { continue }
			coarse := deep.radiance(t, m.bounces())
			sum = sum.AddScaled(at.Weight.Mul(m.stage.Tone(fine)).Sub(coarse), g.fan.rays[j].share)
		}
		records[i].Light.Mean = r.Light.Mean.Add(sum)
	})
}
var tFar=tune("far",5)
