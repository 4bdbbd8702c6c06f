package gather

import (
	"irradia/cache"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace/whitted"
)

// A hit is a receiver that waits for the deep record that lights it.
type hit struct {
	*whitted.Receiver
	term    int // which holds its direct light
	shared  int // the receivers of its ray
	seed    sampling.Seed
	crucial bool // its path began towards a crucial target
}

// crucialContrast is that of a target so small and bright that a room may get all its light by way of it.
const crucialContrast = 32

// noteHits lists the receivers of the last term's ray, which left a surface with the normal from.
func (g *Gatherer) noteHits(receivers []whitted.Receiver, from geom.Vec, seed sampling.Seed, crucial bool) {
	const jitter = 0.2 // times the detail; it blurs the boundaries between records
	last := len(g.Terms) - 1
	if g.setup.Deep == nil || int(g.Terms[last].Bounces) >= Reach(g.Scene, g.setup.Bounces) {
		return
	}
	for i := range receivers {
		r := &receivers[i]
		seed = seed.With(1)
		detail := g.setup.Resolution.At(r, from)
		g.hits = append(g.hits, hit{r, last, len(receivers), seed, crucial})
		g.searches = append(g.searches, cache.Search{})
		s := &g.searches[len(g.searches)-1]
		s.At, s.Near, s.Within = PointOf(&r.Vertex), r.Point.AddScaled(inCube(seed), detail*jitter), float64(detail*LookupRadius)
	}
}

// linkHits finds the light at the hits that have been noted.
func (g *Gatherer) linkHits() {
	if len(g.hits) == 0 {
		return
	}
	g.setup.Deep.SearchAll(g.searches)
	for i := range g.hits {
		g.linkHit(&g.hits[i], &g.searches[i])
	}
	g.hits, g.searches = g.hits[:0], g.searches[:0]
}

// linkHit gives a hit's term the record that was found for it, or else lets its path go on.
func (g *Gatherer) linkHit(h *hit, s *cache.Search) {
	ray, bounces := g.Terms[h.term].Ray, g.Terms[h.term].Bounces+uint16(h.Steps)
	addLight := func(mean geom.RGB, bounces uint16) {
		g.Terms = append(g.Terms, Term{Light: narrow(h.Weight.Mul(g.Scene.Habits.Tone(mean))), Source: -1, Ray: ray, Bounces: bounces})
	}
	if glow := g.Tracer.Emitted(&h.Vertex, h.seed, true); !glow.IsBlack() {
		addLight(glow, bounces+1)
	}
	if s.Found < 0 && g.setup.Finished != nil {
		if mean, ok := g.setup.Finished(&s.At); ok {
			addLight(mean, bounces)
			return
		}
	}
	if s.Found < 0 || h.crucial && cramped(&g.setup.Deep.Records[s.Found], h.Receiver, bounces) {
		// Sharing the chance among the receivers keeps paths from multiplying.
		if chance := min(h.Weight.Max()/RouletteWeight, 1) / float64(h.shared); h.seed.With(2).Float() < chance {
			g.paths = append(g.paths, openPath{*h.Receiver, h.seed.With(3), ray, bounces + 1, h.crucial})
			g.paths[len(g.paths)-1].at.Weight = h.Weight.Scale(1 / chance)
		}
		return
	}
	t, record := &g.Terms[h.term], &g.setup.Deep.Records[s.Found]
	if t.Source >= 0 || t.Bounces != bounces {
		g.Terms = append(g.Terms, Term{Ray: ray, Bounces: bounces})
		t = &g.Terms[len(g.Terms)-1]
	}
	offset := h.Point.Sub(record.Point)
	t.Albedo, t.Source = narrow(h.Weight), int32(s.Found)
	t.Offset = [2]float32{float32(offset.Dot(record.Light.U)), float32(offset.Dot(record.Light.V))}
	if h.Gloss > 0 {
		t.Gloss, t.Cell = h.Gloss, reflectedCell(record, h.Receiver, h.seed.With(4))
	}
}

// cramped reports whether a hit lies in a place that is narrow beside its record, such as a shaft or a blind, where
// light differs many times over. That averages out in dim corners, but not where a room's light comes from.
func cramped(r *cache.Record, hit *whitted.Receiver, bounces uint16) bool {
	if bounces == 1 {
		return r.Harmonic < r.Reach
	}
	return hit.Distance < r.Reach
}

// inCube turns a seed into a point of the cube from -1 to 1.
func inCube(seed sampling.Seed) geom.Vec {
	return geom.V(float64(int16(seed)), float64(int16(seed>>16)), float64(int16(seed>>32))).Scale(0x1p-15)
}
