package scenes

import (
	"irradia/internal/geom"
	"irradia/internal/shape"
)

// A halfSpace is what lies behind a point, as seen along a unit normal.
type halfSpace struct{ point, normal geom.Vec }

// maxHalfSpaces keeps the work, which grows with their square, short. Any of
// them bound the intersection of all.
const maxHalfSpaces = 256

// halfSpaces appends the half-spaces that s lies within.
func (s *solid) halfSpaces(found []halfSpace) []halfSpace {
	if _, ok := s.shape.(shape.Plane); ok && len(found) < maxHalfSpaces {
		up := geom.V(s.toShape.X.Y, s.toShape.Y.Y, s.toShape.Z.Y)
		h := halfSpace{up.Scale(-s.toShape.Offset.Y / up.Len2()), up.Unit()}
		if s.inverted {
			h.normal = h.normal.Neg()
		}
		return append(found, h)
	}
	if s.all {
		for _, part := range s.parts {
			found = part.halfSpaces(found)
		}
	}
	return found
}

// polytopeBounds encloses the intersection of half-spaces, which is how scenes
// make gems and polyhedra. It cuts a huge square on each plane by all others,
// and gives up if part of a square's rim remains.
func polytopeBounds(sides []halfSpace) geom.Box {
	size := 0.0
	for _, side := range sides {
		size = max(size, side.point.Len())
	}
	if len(sides) < 4 || size == 0 {
		return geom.Everywhere()
	}
	huge, bounds := float64(1e3*size), geom.EmptyBox()
	slack := float64(huge * flatMargin)
	for _, side := range sides {
		u, v := side.normal.Tangents()
		var face []geom.Vec
		for _, dir := range [4]geom.Vec{u, v, u.Neg(), v.Neg()} {
			face = append(face, side.point.AddScaled(dir, 4*huge))
		}
		for _, other := range sides {
			face = other.clip(face, slack)
		}
		for _, corner := range face {
			if !(corner.Len() < huge) {
				return geom.Everywhere()
			}
			bounds = bounds.Extend(corner)
		}
	}
	if bounds.Empty() { // it may lie beyond the squares
		return geom.Everywhere()
	}
	return bounds.Pad(slack)
}

// clip returns the part of a convex polygon that is in h, or within slack of it.
func (h halfSpace) clip(polygon []geom.Vec, slack float64) (kept []geom.Vec) {
	for i, from := range polygon {
		to := polygon[(i+1)%len(polygon)]
		a, b := from.Sub(h.point).Dot(h.normal)-slack, to.Sub(h.point).Dot(h.normal)-slack
		if a <= 0 {
			kept = append(kept, from)
		}
		if (a <= 0) != (b <= 0) {
			kept = append(kept, from.Lerp(to, a/(a-b)))
		}
	}
	return kept
}
