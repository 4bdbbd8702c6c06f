package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/pretrace/gather"
)

// A deep record may be off by a quarter, and shifts the whole picture by that times its share of the flux.
const (
	mostDoubt = 0.08  // the root of the sum of the squared shares that the tier may keep: 2% in the picture
	heavyFlux = 0.006 // the share above which a record is then divided
)

// fluxShares returns, for each deep record, the share of the light in view that has passed through it. It follows
// the rows backwards from the records in view. Light passes many records, so the shares add up to its mean number of bounces.
func fluxShares(rows []gather.Row, luminance []float64, inView []int, bounces int) []float64 {
	const faint = 0.01 // of the light: further bounces are not followed
	shares, importance := make([]float64, len(rows)), make([]float64, len(rows))
	for _, i := range inView {
		if luminance[i] > 0 {
			importance[i] = 1 / (luminance[i] * float64(len(inView)))
		}
	}
	for range bounces {
		next, total := make([]float64, len(rows)), 0.0
		for i := range rows {
			rows[i].PassBack(importance[i], next)
		}
		for i := range next {
			share := float64(next[i] * luminance[i])
			shares[i], total = shares[i]+share, total+share
		}
		if importance = next; total < faint {
			break
		}
	}
	return shares
}

// divide surrounds each deep site that carries too much of the light with finer ones.
// Such sites lie in a shaft, behind a door, or beside a patch of sun. It reports whether it did.
func (t *Tier) divide(ctx context.Context, f *Frame, shares []float64) (bool, error) {
	const mostParts, rounds = 32, 2
	var heavy []int
	squares := 0.0
	for i, share := range shares {
		squares += float64(share * share)
		if share > heavyFlux {
			heavy = append(heavy, i)
		}
	}
	if squares <= mostDoubt*mostDoubt {
		return false, nil
	}
	around := make([][]*query, len(heavy))
	err := f.Each(ctx, len(heavy), func(w *Worker, n int) {
		around[n] = t.queriesAround(w, t.Sites[heavy[n]], min(2*shares[heavy[n]]/heavyFlux, mostParts))
	})
	queries := slices.Concat(around...)
	for round := 0; round < rounds && len(queries) > 0 && err == nil; round++ {
		queries, err = t.wave(ctx, f, queries, t.MinReach)
	}
	return len(heavy) > 0, err
}

// queriesAround returns queries on the surface that a site serves, fine enough for about so many sites to take its place.
func (t *Tier) queriesAround(w *Worker, s *Site, parts float64) (queries []*query) {
	const tries = 4 // for each part
	r := &s.Record
	radius := min(r.Reach, s.minReach*gather.LookupRadius)
	for i := range uint32(tries * parts) {
		u := sampling.Disk(sampling.Sobol(i, s.seed))
		near := r.Point.AddScaled(r.Visible.U, u.X*radius).AddScaled(r.Visible.V, u.Y*radius)
		if at, ok := w.Tracer.ReceiverNear(near, r.Geometric, radius/4); ok && r.Serves(new(gather.PointOf(&at.Vertex))) {
			queries = append(queries, &query{at: at.Vertex, dot: radius / (t.MinReach * math.Sqrt(3*parts)), weight: 1})
		}
	}
	return queries
}

// raysForFlux returns a deep site's rays over the usual number. Even one that carries nothing lights what is next to it.
func raysForFlux(share float64) float64 {
	const usualFlux, fewest, most = 0.0008, 0.9, 8
	return geom.Clamp(geom.Pow(share/usualFlux, 0.8), fewest, most)
}
