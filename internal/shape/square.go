package shape

import "irradia/internal/geom"

// Square is what remains of a [Box] with no thickness: the part of the plane
// y = 0 from -1 to 1 in x and z. It has no inside.
type Square struct{}

// Bounds implements [Shape].
func (Square) Bounds() geom.Box { return boxAbout(geom.Vec{}, geom.V(1, 0, 1)) }

// Inside implements [Shape].
func (Square) Inside(geom.Vec) bool { return false }

// Intersect implements [Shape].
func (Square) Intersect(r geom.Ray, tMin, tMax float64, hit *Hit) bool {
	t, ok := crossLevel(&r, 0, tMin, tMax)
	if !ok || r.At(t).WithAxis(1, 0).MaxAbs() > 1 {
		return false
	}
	*hit = Hit{T: t, Normal: geom.Vec{Y: 1}}
	return true
}
