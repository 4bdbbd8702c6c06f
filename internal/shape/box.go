package shape

import (
	"math"

	"irradia/internal/geom"
)

// Box is the cube from -1 to 1 on each axis.
type Box struct{}

// Bounds implements [Shape].
func (Box) Bounds() geom.Box { return geom.BoxAround(geom.Vec{}, 1) }

// Inside implements [Shape].
func (Box) Inside(p geom.Vec) bool { return p.MaxAbs() < 1 }

// Intersect implements [Shape].
func (b Box) Intersect(r geom.Ray, tMin, tMax float64, hit *Hit) bool {
	t, leave, ok := b.Bounds().Clip(r, math.Inf(-1), math.Inf(1))
	if t <= tMin {
		t = leave
	}
	if !ok || !(t > tMin && t < tMax) {
		return false
	}
	p := r.At(t)
	axis := p.MainAxis()
	*hit = Hit{T: t, Normal: geom.Vec{}.WithAxis(axis, p.Axis(axis))}
	return true
}
