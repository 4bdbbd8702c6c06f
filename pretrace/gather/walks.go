package gather

import (
	"irradia/internal/geom"
	"irradia/trace/whitted"
)

// postpone moves the light that walks have found, times a weight, from the last term into terms of more bounces.
func (g *Gatherer) postpone(later []whitted.Late, weight geom.RGB) {
	last := len(g.Terms) - 1
	for _, late := range later {
		t, light := &g.Terms[last], late.Light.Mul(weight)
		t.Light = narrow(t.Light.wide().Sub(light).Map(func(x float64) float64 { return max(x, 0) }))
		g.Terms = append(g.Terms, Term{Light: narrow(light), Source: -1, Ray: t.Ray, Bounces: t.Bounces + uint16(late.Steps)})
	}
}
