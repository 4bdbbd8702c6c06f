package shape

import "irradia/internal/geom"

// Intersect is s.Intersect for inner loops. A pointer that is handed to an interface's method moves
// to the heap, once a ray, and a direct call avoids that. So each kind of shape has a case here.
func Intersect(s Shape, r *geom.Ray, tMin, tMax float64, hit *Hit) bool {
	switch s := s.(type) {
	case *Blob:
		return s.Intersect(*r, tMin, tMax, hit)
	case *Bounded:
		return s.Intersect(*r, tMin, tMax, hit)
	case Box:
		return s.Intersect(*r, tMin, tMax, hit)
	case Cone:
		return s.Intersect(*r, tMin, tMax, hit)
	case *Curves:
		return s.Intersect(*r, tMin, tMax, hit)
	case Cylinder:
		return s.Intersect(*r, tMin, tMax, hit)
	case Disc:
		return s.Intersect(*r, tMin, tMax, hit)
	case *HeightField:
		return s.Intersect(*r, tMin, tMax, hit)
	case *Isosurface:
		return s.Intersect(*r, tMin, tMax, hit)
	case *Julia:
		return s.Intersect(*r, tMin, tMax, hit)
	case *Lathe:
		return s.Intersect(*r, tMin, tMax, hit)
	case Lemon:
		return s.Intersect(*r, tMin, tMax, hit)
	case *Mesh:
		return s.Intersect(*r, tMin, tMax, hit)
	case Ovus:
		return s.Intersect(*r, tMin, tMax, hit)
	case Plane: // most rays ask one, and copying the ray would take longer than the answer
		return s.intersect(r, tMin, tMax, hit)
	case Polygon:
		return s.Intersect(*r, tMin, tMax, hit)
	case *Polynomial:
		return s.Intersect(*r, tMin, tMax, hit)
	case *Prism:
		return s.Intersect(*r, tMin, tMax, hit)
	case *Quadric:
		return s.Intersect(*r, tMin, tMax, hit)
	case *Sor:
		return s.Intersect(*r, tMin, tMax, hit)
	case Sphere:
		return s.Intersect(*r, tMin, tMax, hit)
	case *SphereSweep:
		return s.Intersect(*r, tMin, tMax, hit)
	case SpindleTorus:
		return s.Intersect(*r, tMin, tMax, hit)
	case Square:
		return s.Intersect(*r, tMin, tMax, hit)
	case Superellipsoid:
		return s.Intersect(*r, tMin, tMax, hit)
	case Torus:
		return s.Intersect(*r, tMin, tMax, hit)
	case *Triangle:
		return s.Intersect(*r, tMin, tMax, hit)
	case *SmoothTriangle:
		return s.Intersect(*r, tMin, tMax, hit)
	}
	onHeap := new(*hit)
	found := s.Intersect(*r, tMin, tMax, onHeap)
	*hit = *onHeap
	return found
}
