package gather

import (
	"irradia/internal/sampling"
	"irradia/trace/whitted"
)

// An openPath has reached a hit that no deep record serves, and goes on by one more ray.
type openPath struct {
	at      whitted.Receiver // Weight is the throughput of the whole path
	seed    sampling.Seed
	ray     uint16 // of the fan, with which it began
	bounces uint16 // that the direct light at its next hit takes
	crucial bool
}

// goOn follows all open paths to their ends, a batch at a time.
func (g *Gatherer) goOn() {
	habits := g.Scene.Habits
	for len(g.paths) > 0 {
		rest := max(len(g.paths)-whitted.BatchSize, 0)
		g.batch, g.paths, g.rays = append(g.batch[:0], g.paths[rest:]...), g.paths[:rest], g.rays[:0]
		for i := range g.batch {
			p := &g.batch[i]
			dir := sampling.About(p.at.Normal, sampling.CosineHemisphere(p.seed.Vec2()))
			g.rays = append(g.rays, whitted.GatherRay{From: &p.at.Vertex, Dir: dir, Seed: p.seed.With(0)})
		}
		for i, seen := range g.Tracer.GatherAll(g.rays) {
			p := &g.batch[i]
			g.Terms = append(g.Terms, Term{Light: narrow(p.at.Weight.Mul(habits.Tone(habits.Limit(seen.Light)))), Source: -1, Ray: p.ray, Bounces: p.bounces})
			for j := range seen.Receivers {
				r := &seen.Receivers[j]
				r.Weight = p.at.Weight.Mul(habits.Tone(r.Weight))
			}
			g.noteHits(seen.Receivers, p.at.Normal, p.seed, p.crucial)
			g.postpone(seen.Later, habits.Tone(p.at.Weight))
			g.addSky(p.at.Weight.Mul(seen.Sky), p.ray, p.bounces-1)
		}
		g.linkHits()
	}
}
