package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/pretrace/gather"
)

// A candidate is a lattice point that may become a site, with the uncovered queries nearest to it.
type candidate struct {
	point   latticePoint
	queries []*query // point was found from the first
	weight  float64  // the sum of theirs
}

// wave places sites, about spacing dots apart, for the queries that the frozen
// records do not cover, and freezes again. It returns those queries.
func (t *Tier) wave(ctx context.Context, f *Frame, queries []*query, spacing float64) ([]*query, error) {
	proposed := make([]*candidate, len(queries))
	err := f.Each(ctx, len(queries), func(_ *Worker, i int) {
		if !t.covers(queries[i]) {
			proposed[i] = t.propose(queries[i], spacing)
		}
	})
	if err != nil {
		return nil, err
	}
	proposed = slices.DeleteFunc(proposed, func(c *candidate) bool { return c == nil })
	uncovered := make([]*query, len(proposed))
	for i, c := range proposed {
		uncovered[i] = c.queries[0]
	}
	accepted := t.accept(proposed)
	fresh := make([]*Site, len(accepted))
	err = f.Each(ctx, len(accepted), func(w *Worker, i int) {
		if s := t.newSite(w, f, accepted[i]); accepted[i].servedBy(s) {
			fresh[i] = s
		}
	})
	if fresh = slices.DeleteFunc(fresh, func(s *Site) bool { return s == nil }); err != nil || len(fresh) == 0 {
		return uncovered, err
	}
	if err := t.clampByNeighbours(ctx, f, fresh); err != nil {
		return nil, err
	}
	t.Sites = append(t.Sites, fresh...)
	t.freeze()
	return uncovered, nil
}

// propose finds a free lattice point for a query, going to finer levels where the nearest is occupied.
func (t *Tier) propose(q *query, spacing float64) *candidate {
	for finer := 1.0; finer <= 4; finer *= 2 {
		if point := nearestLatticePoint(&q.at, spacing*q.dot/finer); !t.occupied.has(&point) {
			return &candidate{point: point, queries: []*query{q}, weight: q.weight}
		}
	}
	return nil
}

// accept merges the candidates for each lattice point, and returns those whose weight
// reaches 1. It is the only step of a wave that runs in order.
func (t *Tier) accept(proposed []*candidate) (accepted []*candidate) {
	const maxQueries = 8 // an accepted candidate takes no more
	latest := make(map[sampling.Seed]*candidate, len(proposed)/4)
	for _, c := range proposed {
		first := latest[c.point.seed]
		switch {
		case first != nil && first.point.near(c.point.height):
			if first.weight >= 1 {
				if len(first.queries) < maxQueries {
					first.queries = append(first.queries, c.queries[0])
				}
				continue
			}
			first.queries, first.weight = append(first.queries, c.queries[0]), first.weight+c.weight
			c = first
		case t.occupied.has(&c.point):
			continue
		default:
			latest[c.point.seed] = c
		}
		if c.weight >= 1 && !t.occupied.has(&c.point) {
			t.occupied.add(&c.point)
			accepted = append(accepted, c)
		}
	}
	return accepted
}

// newSite makes a candidate's site: at its lattice point, or else at its first query.
func (t *Tier) newSite(w *Worker, f *Frame, c *candidate) *Site {
	at := c.queries[0].at
	if projected, ok := c.point.project(f.Scene.World, &at); ok {
		at = projected
	}
	s := &Site{
		Home: f, Surface: at.Surface,
		seed: c.point.seed.With(f.Scene.Seed), margin: at.Margin, dot: c.queries[0].dot,
	}
	s.Record, s.minReach = recordAt(&at, s.seed), t.MinReach*s.dot
	s.Record.Reach, s.Record.Harmonic = max(t.MaxReach*s.dot, s.minReach), math.MaxFloat64
	w.measureDistances(f, s, t.ErrorBound)
	t.inheritReach(s)
	w.measureVisibility(&s.Record, &at)
	return s
}

// servedBy reports whether enough of the candidate's queries lie on one open surface with
// a site. Among leaves or grass they do not, and following their paths is cheaper.
func (c *candidate) servedBy(s *Site) bool {
	wide, weight := s.Record, 0.0
	wide.Reach, wide.Nearest = 16*wide.Reach, geom.Vec{}
	for _, q := range c.queries {
		if at := gather.PointOf(&q.at); q.weight >= 1 || wide.Serves(&at) {
			weight += q.weight
		}
	}
	return weight >= 1
}
