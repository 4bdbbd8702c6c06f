// Package shape intersects rays with surfaces, one file per kind.
//
// A shape lives in a space of its own (the unit sphere, the unit box), and the
// scene places it with a transform. Shapes never change once built, so they are
// shared between objects and goroutines. They use no fixed epsilon: scenes come
// in any unit.
package shape

import "irradia/internal/geom"

// A Shape is a surface, and the solid behind it if there is one.
type Shape interface {
	// Bounds encloses the surface. Its sides may be infinite.
	Bounds() geom.Box

	// Intersect finds the nearest crossing with tMin < t < tMax. It leaves hit
	// alone if there is none. r.Dir need not have unit length. Calling it again
	// with tMin = hit.T finds the next crossing.
	Intersect(r geom.Ray, tMin, tMax float64, hit *Hit) bool

	// Inside reports whether p is in the solid, which may reach beyond Bounds.
	Inside(p geom.Vec) bool
}

// A Hit is a crossing of a ray and a shape, in the shape's space.
type Hit struct {
	T       float64   // parameter along the ray
	Normal  geom.Vec  // of the true surface, outwards, any length
	Shading geom.Vec  // the smoothed normal, any length; zero if there is none
	Part    int       // which triangle, segment or face
	At      geom.Vec2 // where on that part: for a triangle, the weights of corners 1 and 2
}

// A Mapped shape has texture coordinates of its own.
type Mapped interface {
	// UV returns the coordinates of hit, which lies at p.
	UV(p geom.Vec, hit *Hit) geom.Vec2
}
