package world

import (
	"irradia/internal/geom"
	"irradia/scenes"
)

// A Segment is the part of a ray with 0 < t < TMax.
type Segment struct {
	geom.Ray
	TMax float64
}

// IntersectAll gives each segment the hit that [World.Intersect] finds, or one whose Surface is nil.
func (w *World) IntersectAll(segments []Segment, hidden scenes.Flags, hits []Hit) {
	for i := range segments {
		if s := &segments[i]; !w.Intersect(s.Ray, s.TMax, hidden, &hits[i]) {
			hits[i].Surface = nil
		}
	}
}

// SightAll gives each segment its [World.Sight].
func (w *World) SightAll(segments []Segment, hidden scenes.Flags, sights []Sight) {
	for i := range segments {
		sights[i] = w.Sight(segments[i].Ray, segments[i].TMax, hidden)
	}
}
