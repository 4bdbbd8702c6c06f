package pretrace

import (
	"context"
	"slices"

	"irradia/internal/sampling"
	"irradia/pretrace/gather"
)

// placeInView places a few deep sites all over the picture.
func (t *Tier) placeInView(ctx context.Context, f *Frame) error {
	const step = 24 // dots
	queries, _, err := t.queryPicture(ctx, f, step, inViewPass)
	for _, q := range queries {
		q.dot *= step / t.MinReach
	}
	if err == nil {
		_, err = t.wave(ctx, f, queries, t.MinReach)
	}
	return err
}

// placeAtHits places deep sites where rays from the picture and from the lamps
// land, then where the rays of those sites land, and so on.
func (t *Tier) placeAtHits(ctx context.Context, f *Frame) error {
	const (
		depth = 4 // further on, so few rays arrive that following their paths is cheaper
		// The first hits stand for all rays of the top tier, so they weigh more than later ones.
		firstRays, firstWeight = 3, 0.5
		laterRays, laterWeight = 12, 0.34
	)
	seen, _, err := t.queryPicture(ctx, f, t.MinReach*0.3, hitsPass)
	if err != nil {
		return err
	}
	landings, err := f.landings(ctx)
	queries, lit := t.nearLights(landings)
	rays, weight := firstRays, firstWeight
	for bounce := 1; bounce < min(gather.Reach(f.Scene, f.bounces()), 1+depth) && err == nil; bounce++ {
		first := len(t.Sites)
		var hits []*query
		hits, err = t.hitsFrom(ctx, f, seen, rays, weight)
		queries = append(hits, queries...)
		for spacing := t.MinReach * 3.2; spacing > t.MinReach/2 && len(queries) > 0 && err == nil; spacing /= 2 {
			queries, err = t.wave(ctx, f, queries, spacing)
		}
		queries, seen, lit, rays, weight = nil, lit, nil, laterRays, laterWeight
		for _, s := range t.Sites[first:] {
			seen = append(seen, &query{at: s.in(f), dot: s.dot})
		}
	}
	return err
}

// hitsFrom returns the hits of a few rays from each place that no record covers.
func (t *Tier) hitsFrom(ctx context.Context, f *Frame, places []*query, rays int, weight float64) ([]*query, error) {
	byPlace := make([][]*query, len(places))
	err := f.Each(ctx, len(places), func(w *Worker, i int) {
		from, seed := places[i], sampling.Seed(i)
		for j := range rays {
			dir := sampling.About(from.at.Normal, sampling.CosineHemisphere(sampling.Sobol(uint32(j), seed)))
			for _, at := range w.Tracer.Gather(&from.at, dir, seed.With(uint64(j))).Receivers {
				q := query{at: at.Vertex, dot: t.resolution(from.dot).At(&at, from.at.Normal) / t.MinReach, weight: weight * min(at.Weight.Max()/gather.RouletteWeight, 1)}
				if !t.covers(&q) {
					byPlace[i] = append(byPlace[i], new(q))
				}
			}
		}
	})
	return slices.Concat(byPlace...), err
}
