package world

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/shape"
	"irradia/scenes"
)

// A Surface is one shape as it stands in the world, with all that it inherits.
type Surface struct {
	*Prototype
	Transform    *geom.Transform // from the shape's space to the world; the object's own if no ancestor moves it
	TextureSpace *geom.Transform // from the texture's space to the world; nil if they are one

	Bounds geom.Box // in the world, around what clips and intersections leave
	Index  int      // in World.Surfaces
	ID     uint64   // the same in every frame that has this surface
	Root   int32    // index of the top-level object that it descends from
	Opaque bool     // no light passes through, from either side

	form       form
	smoothed   bool    // facets has normals at its corners
	normalSign int8    // -1 if the normals that the tree finds on triangles point inwards, else 1
	baseMargin float64 // how far a computed point may lie off the surface
}

// A Prototype is the part of a surface that the copies of a mesh can share, of which there may be millions.
type Prototype struct {
	Shape shape.Shape
	traits

	facets      shape.Faceted // Shape, if it is one
	faceNormals *[6]geom.Vec  // if form is asCube
	ownIndex    *index        // for rays to this surface alone, if it has many triangles
	cutBox      *geom.Box     // around what cuts leave of a polynomial, whose roots cost too much to seek elsewhere
}

// traits are what a shape has from its object and that one's ancestors.
type traits struct {
	Flags scenes.Flags   // Inverted tells whether the solid is turned inside out
	flush bool           // it stays where the other parts of an intersection only touch it
	Group scenes.GroupID // the innermost light group

	Texture, InteriorTexture *material.Texture // nil if no ancestor has one
	InteriorTextureSpace     *geom.Transform   // as [Surface.TextureSpace]
	Body                     *Body             // nil if no ancestor has an interior
	Extras                   *scenes.Extras    // of the leaf that it comes from; may be nil

	Photons    scenes.Photons // of the nearest ancestor that says anything about them
	Importance float64        // likewise

	cuts    *cut
	cutaway *solid // whose parts give their textures to this cut
}

// A Body is one placing of an interior. The surfaces that inherit the interior
// share the Body; copies of an object each have their own.
type Body struct {
	Interior *material.Interior `hash:"interior"`
	Space    *geom.Transform    `hash:"space"` // from the interior's space to the world; nil if they are one
	Hollow   bool               `hash:"hollow"`
}

// A Hit is a crossing of a ray and a surface, in world space.
type Hit struct {
	Surface *Surface
	T       float64
	Point   geom.Vec
	Normal  geom.Vec  // of the true surface: unit length, out of the solid
	Shading geom.Vec  // the smoothed normal: unit length, on Normal's side
	Margin  float64   // a step this far along ±Normal clears the surface, and any that coincides with it
	Beyond  *Surface  // of another see-through body, which begins where Surface ends; else nil
	Local   shape.Hit // in the shape's space
}

// Lifted returns Point, moved just off the surface to the side that dir points to.
func (h *Hit) Lifted(dir geom.Vec) geom.Vec {
	return h.Point.AddScaled(h.Normal, math.Copysign(h.Margin, dir.Dot(h.Normal)))
}

// Spawn returns the ray that leaves the surface along dir, on either side.
func (h *Hit) Spawn(dir geom.Vec) geom.Ray { return geom.Ray{Origin: h.Lifted(dir), Dir: dir} }

// UV returns the texture coordinates of the hit: x and y in the world
// if the shape has none of its own.
func (h *Hit) UV() geom.Vec2 {
	if mapped, ok := h.Surface.Shape.(shape.Mapped); ok {
		return mapped.UV(h.Surface.Transform.Inverse.Point(h.Point), h.Local)
	}
	return geom.Vec2{X: h.Point.X, Y: h.Point.Y}
}

// Margins are shares of the magnitudes that went into a point.
const (
	flatMargin   = 0x1p-40 // a few thousand roundings
	curvedMargin = 0x1p-30 // for shapes whose roots are found by iteration or lose digits
)

// Margin returns [Hit.Margin] for a point of s that no ray has found.
func (s *Surface) Margin(p geom.Vec) float64 { return s.marginAt(p.Len()) }

func (s *Surface) marginAt(magnitude float64) float64 {
	return s.baseMargin + float64(flatMargin*magnitude)
}

// measureMargin sets the part of the margin that comes from the surface's own numbers.
func (s *Surface) measureMargin() {
	m := &s.Transform.Forward
	reach := 1.0
	if b := s.Shape.Bounds(); b.Finite() {
		reach = max(b.Min.MaxAbs(), b.Max.MaxAbs())
	}
	scale := max(m.X.MaxAbs(), m.Y.MaxAbs(), m.Z.MaxAbs())
	tolerance := float64(curvedMargin * reach)
	switch s.Shape.(type) {
	case shape.Box, shape.Sphere, shape.Plane, shape.Faceted:
		tolerance = float64(flatMargin * reach)
	}
	s.baseMargin = float64(tolerance*scale) + float64(flatMargin*m.Offset.Len())
}

// Intersect finds the nearest crossing of r and s alone, with tMin < t < tMax,
// that clips and CSG leave. If there is none, hit may still have been written to.
func (s *Surface) Intersect(r geom.Ray, tMin, tMax float64, hit *Hit) bool {
	if s.ownIndex != nil {
		return s.intersectInTree(r, tMin, tMax, hit)
	}
	if !s.intersectLocal(r.Origin, r.Dir, tMin, tMax, &hit.Local) {
		return false
	}
	t := hit.Local.T
	hit.Surface, hit.T, hit.Point, hit.Margin = s, t, r.At(t), s.marginAt(r.Origin.Len()+math.Abs(t))
	s.orient(hit)
	return true
}

// intersectLocal is Intersect without the work that only the nearest surface needs.
func (s *Surface) intersectLocal(origin, dir geom.Vec, tMin, tMax float64, local *shape.Hit) bool {
	if s.cutBox != nil {
		var within bool
		if tMin, tMax, within = s.cutBox.Clip(geom.Ray{Origin: origin, Dir: dir}, tMin, tMax); !within {
			return false
		}
	}
	m := &s.Transform.Inverse
	var ray geom.Ray // a literal would be copied, in wide loads that stall on its narrow stores
	ray.Origin, ray.Dir = m.Point(origin), m.Dir(dir)
	for shape.Intersect(s.Shape, &ray, tMin, tMax, local) {
		tMin = local.T
		if s.cuts == nil || s.Keeps(origin.AddScaled(dir, tMin), s.outwards(local.Normal), s.marginAt(origin.Len()+math.Abs(tMin))) {
			return true
		}
	}
	return false
}

// orient derives the normals of hit from hit.Local.
func (s *Surface) orient(hit *Hit) {
	hit.Normal = s.outwards(hit.Local.Normal)
	s.smooth(hit)
}

// smooth derives hit.Shading from hit.Normal and hit.Local.
func (s *Surface) smooth(hit *Hit) {
	hit.Shading = hit.Normal
	if hit.Local.Shading != (geom.Vec{}) {
		smooth := s.Transform.Normal(hit.Local.Shading)
		hit.Shading = smooth.Scale(math.Copysign(1, smooth.Dot(hit.Normal)))
	}
}

// outwards takes a normal from the shape's space to the world.
func (s *Surface) outwards(normal geom.Vec) geom.Vec {
	normal = s.Transform.Normal(normal)
	if s.Flags&scenes.Inverted != 0 {
		return normal.Neg()
	}
	return normal
}

// Keeps reports whether clips and CSG leave the point p of s, which has the
// given unit outward normal. It looks a margin to one side of p, so that a cut
// that ends flush with a face is clean, unless [scenes.Object.Flush] asks for that face.
func (s *Surface) Keeps(p, normal geom.Vec, margin float64) bool {
	for c := s.cuts; c != nil; c = c.next {
		if s.flush && c.group.all {
			if !c.group.partsReach(&contact{p.AddScaled(normal, -margin), p.AddScaled(normal, margin), s}, c.own) {
				return false
			}
			continue
		}
		side := margin // a merge keeps a surface that has nothing in front of it
		if c.group.all {
			side = -margin // an intersection, one that has the solid behind it
		}
		if c.group.partsContain(p.AddScaled(normal, side), c.own) != c.group.all {
			return false
		}
	}
	return true
}

// IsCut reports whether clips or CSG may remove parts of s.
func (s *Surface) IsCut() bool { return s.cuts != nil }

// Cutaway appends the textured surfaces whose solids hold the hit, if the
// surface hit is an untextured cut under cutaway_textures. It shows the mean of their textures.
func (w *World) Cutaway(hit *Hit, found []*Surface) []*Surface {
	if hit.Surface.cutaway == nil {
		return found
	}
	hit.Surface.cutaway.leavesAt(hit.Lifted(hit.Normal.Neg()), func(leaf *solid) {
		if leaf.surface >= 0 && !leaf.inverted && w.Surfaces[leaf.surface].Texture != nil {
			found = append(found, &w.Surfaces[leaf.surface])
		}
	})
	return found
}
