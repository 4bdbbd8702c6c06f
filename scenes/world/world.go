// Package world lays a scene's objects out for rays, and finds what those hit.
package world

import (
	"runtime/debug"

	"irradia/internal/bvh"
	"irradia/internal/geom"
	"irradia/internal/shape"
	"irradia/scenes"
)

// A World is a scene's objects, laid out for rays. It is safe for concurrent use.
type World struct {
	Surfaces []Surface

	indexes   []*index // one, or one kept from an earlier world and one of what has changed since
	interiors solid    // its parts are the solids of bodies
	bodies    []*Body
	glass     glassIndex
}

// manySurfaces is the number from which a collection is cheap beside the building of a world.
const manySurfaces = 1 << 18

// New prepares objects for many rays. It takes over what it can from
// previous, which may be nil and stays valid; hits do not depend on that.
func New(objects []*scenes.Object, previous *World) *World {
	if countLeaves(objects) > manySurfaces {
		// What reading leaves behind is too scattered to hold a world's arrays, and would add to their peak.
		debug.FreeOSMemory()
		defer debug.FreeOSMemory()
	}
	w := flatten(objects)
	w.choosePrimitives()
	w.buildIndex(previous)
	w.glass = newGlassIndex(w.Surfaces)
	return w
}

// NewProbe prepares one object for a few rays. It is quicker than [New],
// since it leaves triangles in their meshes' own trees.
func NewProbe(o *scenes.Object) *World {
	w := flatten([]*scenes.Object{o})
	w.buildIndex(nil)
	return w
}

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
// have none of the hidden flags. If there is none, it leaves hit alone. Of
// surfaces that coincide, an opaque one wins, and then the first; but see [Hit.Beyond].
func (w *World) Intersect(r geom.Ray, tMax float64, hidden scenes.Flags, hit *Hit) bool {
	var q bvh.Query
	aimForHit(&q, &r, tMax, hidden)
	w.search(&q, func(owner int) { w.offerHit(&q, owner, hit) })
	if !q.Found() {
		return false
	}
	w.describe(&q, hit)
	return true
}

func aimForHit(q *bvh.Query, r *geom.Ray, tMax float64, hidden scenes.Flags) {
	q.Aim(r.Origin, r.Dir, 0, tMax)
	q.Hidden, q.Any, q.Slack = uint32(hidden)|stale, false, float64(bvh.Tie*r.Origin.Len())
}

// offerHit tests a surface that the walk cannot, and keeps hit.Local if it is the nearest so far.
func (w *World) offerHit(q *bvh.Query, owner int, hit *Hit) {
	var local shape.Hit
	s := &w.Surfaces[owner]
	if !q.Sees(owner) || !s.intersectLocal(q.Origin, q.Dir, 0, q.Limit, &local) {
		return
	}
	// Limit depends on the order of the walk, which must not show in a hit's last bits.
	if again := local; q.Limit < q.TMax() && searches(s.Shape) && s.intersectLocal(q.Origin, q.Dir, 0, q.TMax(), &again) {
		local = again
	}
	if local.T < q.Limit && q.Offer(local.T, owner, 0) {
		hit.Local = local
	}
}

// searches reports whether a shape may find its crossings by steps that depend on the span that it is given.
func searches(s shape.Shape) bool {
	switch s.(type) {
	case shape.Box, shape.Sphere, shape.Plane, shape.Cylinder, shape.Cone, shape.Disc, shape.Square, shape.Polygon, shape.Faceted:
		return false
	}
	return true
}

// describe fills in the hit that q has found.
func (w *World) describe(q *bvh.Query, hit *Hit) {
	s, distance := &w.Surfaces[q.Owner()], float64(q.Slack*(1/bvh.Tie)) // of the origin
	hit.Surface, hit.T, hit.Point, hit.Margin = s, q.T, q.Origin.AddScaled(q.Dir, q.T), s.marginAt(distance+q.T)
	switch s.form {
	case asCube:
		s.orientCube(q, hit)
	case asBall:
		hit.Local = shape.Hit{T: q.T, Normal: s.Transform.Inverse.Point(hit.Point)}
		s.orient(hit)
	case asTriangles:
		s.orientTriangle(q, hit)
	case asInstance:
		s.orientInstance(q, hit)
	default:
		s.orient(hit)
	}
	if hit.Beyond = nil; w.glass.tree != nil && s.isGlass() {
		w.glass.pair(geom.Ray{Origin: q.Origin, Dir: q.Dir}, scenes.Flags(q.Hidden&^stale), hit)
	}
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
func (w *World) Sight(r geom.Ray, tMax float64, hidden scenes.Flags) Sight {
	var q bvh.Query
	aimForSight(&q, &r, tMax, hidden)
	w.search(&q, func(owner int) { w.offerBlocker(&q, owner) })
	return sightOf(&q)
}

func aimForSight(q *bvh.Query, r *geom.Ray, tMax float64, hidden scenes.Flags) {
	q.Aim(r.Origin, r.Dir, 0, tMax)
	q.Hidden, q.Any = uint32(hidden)|stale, true
}

// offerBlocker tests a surface that the walk cannot.
func (w *World) offerBlocker(q *bvh.Query, owner int) {
	var local shape.Hit
	if s := &w.Surfaces[owner]; q.Sees(owner) && (s.Opaque || q.Veils == 0) && s.intersectLocal(q.Origin, q.Dir, 0, q.Limit, &local) {
		q.Offer(local.T, owner, 0)
	}
}

func sightOf(q *bvh.Query) Sight {
	sight := Clear
	if q.Veils > 0 {
		sight = Veiled
	}
	if q.Blocked {
		sight = Blocked
	}
	return sight
}

func (w *World) search(q *bvh.Query, visit func(owner int)) {
	for _, x := range w.indexes {
		q.Tags = x.tags
		x.tree.Search(q, visit)
	}
}

// orientCube sets the normals of a hit that the tree found on a box.
func (s *Surface) orientCube(q *bvh.Query, hit *Hit) {
	normal, l := s.faceNormals[q.Part()], &hit.Local
	hit.Normal, hit.Shading = normal, normal
	l.T, l.Normal, l.Shading, l.Part, l.At = q.T, cubeNormals[q.Part()], geom.Vec{}, 0, geom.Vec2{}
}

var cubeNormals = [6]geom.Vec{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}, {Z: -1}, {Z: 1}}

// orientTriangle sets the normals of a hit that the tree found on a triangle.
func (s *Surface) orientTriangle(q *bvh.Query, hit *Hit) {
	normal, l := q.Normal.Scale(float64(s.normalSign)), &hit.Local
	l.T, l.Normal, l.Shading, l.Part, l.At = q.T, s.Transform.Forward.Transposed(normal), geom.Vec{}, q.Part(), q.At
	if s.Flags&scenes.Inverted != 0 {
		l.Normal = l.Normal.Neg()
	}
	normal = normal.Scale(1 / normal.Len())
	hit.Normal, hit.Shading = normal, normal
	if s.smoothed {
		l.Shading = s.facets.Smoothed(l.Part, l.At)
		s.smooth(hit)
	}
}

// orientInstance sets the normals of a hit that the tree found on a copy of a mesh.
func (s *Surface) orientInstance(q *bvh.Query, hit *Hit) {
	l := &hit.Local
	l.T, l.Normal, l.Shading, l.Part, l.At = q.T, q.Normal, geom.Vec{}, q.Part(), q.At
	if s.smoothed {
		l.Shading = s.facets.Smoothed(l.Part, l.At)
	}
	s.orient(hit)
}

// BodiesAt appends the bodies that hold p.
func (w *World) BodiesAt(p geom.Vec, found []*Body) []*Body {
	w.interiors.near(p, func(i int) bool {
		if w.interiors.parts[i].contains(p) {
			found = append(found, w.bodies[i])
		}
		return true
	})
	return found
}
