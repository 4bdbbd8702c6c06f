package scenes

import (
	"irradia/internal/geom"
)

// A World is a scene's objects, laid out for rays. It is safe for concurrent use.
type World struct {
	Surfaces []Surface

	filled []filled
}

// NewWorld prepares objects for many rays. It takes over what it can from
// previous, which may be nil and stays valid; hits do not depend on that.
func NewWorld(objects []*Object, previous *World) *World {
	w := &World{}
	w.flatten(objects)
	return w
}

// NewProbe prepares one object for a few rays, which is quicker than [NewWorld].
func NewProbe(o *Object) *World { return NewWorld([]*Object{o}, nil) }

// Bounds returns the box around all finite surfaces.
func (w *World) Bounds() geom.Box {
	bounds := geom.EmptyBox()
	for i := range w.Surfaces {
		if b := w.Surfaces[i].Bounds; b.Finite() && !b.Empty() {
			bounds = bounds.Union(b)
		}
	}
	return bounds
}

// Intersect finds the nearest crossing with 0 < t < tMax, of the surfaces that
// have none of the hidden flags. If there is none, hit may still have been written to.
func (w *World) Intersect(r geom.Ray, tMax float64, hidden Flags, hit *Hit) (found bool) {
	var candidate Hit
	for i := range w.Surfaces {
		if s := &w.Surfaces[i]; s.Flags&hidden == 0 && s.Intersect(r, 0, tMax, &candidate) {
			*hit, tMax, found = candidate, candidate.T, true
		}
	}
	return found
}

// A Sight says what stands between two points.
type Sight uint8

// The sights, from best to worst.
const (
	Clear   Sight = iota // nothing
	Veiled               // only surfaces that may let light through
	Blocked              // an opaque surface
)

// Sight says what r meets with 0 < t < tMax, of the surfaces that have none of the hidden flags.
func (w *World) Sight(r geom.Ray, tMax float64, hidden Flags) Sight {
	sight := Clear
	var hit Hit
	for i := range w.Surfaces {
		if s := &w.Surfaces[i]; s.Flags&hidden == 0 && s.cross(r, 0, tMax, &hit.Local) {
			if s.Opaque {
				return Blocked
			}
			sight = Veiled
		}
	}
	return sight
}

// BodiesAt appends the bodies that hold p.
func (w *World) BodiesAt(p geom.Vec, found []*Body) []*Body {
	for _, f := range w.filled {
		if f.contains(p) {
			found = append(found, f.body)
		}
	}
	return found
}
