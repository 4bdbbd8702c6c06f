package world

import (
	"sync"

	"irradia/internal/bvh"
	"irradia/internal/geom"
	"irradia/scenes"
)

// A Segment is the part of a ray with 0 < t < TMax.
type Segment struct {
	geom.Ray
	TMax float64
}

var batches = sync.Pool{New: func() any { return new(bvh.Batch) }}

// IntersectAll gives each segment the hit that [World.Intersect] finds, or one whose Surface is nil.
func (w *World) IntersectAll(segments []Segment, hidden scenes.Flags, hits []Hit) {
	b := batches.Get().(*bvh.Batch)
	for len(segments) > 0 {
		n := evenShare(len(segments))
		for i := range segments[:n] {
			aimForHit(b.Query(i), &segments[i].Ray, segments[i].TMax, hidden)
		}
		w.searchAll(b, n, func(ray, owner int) { w.offerHit(b.Query(ray), owner, &hits[ray]) })
		for i := range hits[:n] {
			if q := b.Query(i); q.Found() {
				w.describe(q, &hits[i])
			} else {
				hits[i].Surface = nil
			}
		}
		segments, hits = segments[n:], hits[n:]
	}
	batches.Put(b)
}

// SightAll gives each segment its [World.Sight].
func (w *World) SightAll(segments []Segment, hidden scenes.Flags, sights []Sight) {
	b := batches.Get().(*bvh.Batch)
	for len(segments) > 0 {
		n := evenShare(len(segments))
		for i := range segments[:n] {
			aimForSight(b.Query(i), &segments[i].Ray, segments[i].TMax, hidden)
		}
		w.searchAll(b, n, func(ray, owner int) { w.offerBlocker(b.Query(ray), owner) })
		for i := range sights[:n] {
			sights[i] = sightOf(b.Query(i))
		}
		segments, sights = segments[n:], sights[n:]
	}
	batches.Put(b)
}

// evenShare returns how many of the rays that are left go into the next batch, so that the last is not a small one.
func evenShare(left int) int { return left / ((left + bvh.BatchSize - 1) / bvh.BatchSize) }

func (w *World) searchAll(b *bvh.Batch, n int, visit func(ray, owner int)) {
	for _, x := range w.indexes {
		for i := range n {
			b.Query(i).Tags = x.tags
		}
		x.tree.SearchAll(b, n, visit)
	}
}
