package shape

import (
	"math"

	"irradia/internal/geom"
)

// Plane is the plane y = 0, with the solid below it.
type Plane struct{}

// Bounds implements [Shape].
func (Plane) Bounds() geom.Box { return boxAbout(geom.Vec{}, geom.V(math.Inf(1), 0, math.Inf(1))) }

// SolidBounds encloses the solid.
func (Plane) SolidBounds() geom.Box {
	solid := geom.Everywhere()
	solid.Max.Y = 0
	return solid
}

// Inside implements [Shape].
func (Plane) Inside(p geom.Vec) bool { return p.Y < 0 }

// Intersect implements [Shape].
func (p Plane) Intersect(r geom.Ray, tMin, tMax float64, hit *Hit) bool {
	return p.intersect(&r, tMin, tMax, hit)
}

func (Plane) intersect(r *geom.Ray, tMin, tMax float64, hit *Hit) bool {
	t, ok := crossLevel(r, 0, tMin, tMax)
	if ok {
		*hit = Hit{T: t, Normal: geom.Vec{Y: 1}}
	}
	return ok
}

// crossLevel returns where r reaches height y, and whether that is between tMin and tMax.
func crossLevel(r *geom.Ray, y, tMin, tMax float64) (t float64, ok bool) {
	t = (y - r.Origin.Y) / r.Dir.Y
	return t, t > tMin && t < tMax
}
