package world

import (
	"context"
	"maps"
	"math"
	"slices"

	"irradia/internal/bvh"
	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
	"irradia/internal/shape"
	"irradia/scenes"
)

// A form is the way in which a surface enters the tree.
type form uint8

const (
	asItem      form = iota // by its bounds; the shape tests the ray
	asCube                  // tested within the walk
	asBall                  // likewise
	asTriangles             // copied to world space, and tested within the walk
	asInstance              // the walk enters the mesh's own tree
)

// An index is a tree whose owners are places in a list of surfaces.
type index struct {
	tree     *bvh.Tree
	tags     []uint32  // Flags, bvh.SeeThrough and stale
	surfaces []Surface // as they were when the tree was built
}

// stale tags a surface that has changed since the tree was built.
const stale uint32 = 1 << 30

// copyLimit is the most triangles that the copies of one mesh may add to the
// tree. Past it, they share the mesh's own tree.
const copyLimit = 1 << 14

// choosePrimitives picks the surfaces that the walk can test by itself.
func (w *World) choosePrimitives() {
	uses := map[*shape.Mesh]int{}
	for i := range w.Surfaces {
		if mesh, ok := w.Surfaces[i].Shape.(*shape.Mesh); ok {
			uses[mesh]++
		}
	}
	shared := func(mesh *shape.Mesh) bool { return uses[mesh] > 1 && uses[mesh]*mesh.FaceCount() > copyLimit }
	meshes := slices.DeleteFunc(slices.Collect(maps.Keys(uses)), func(mesh *shape.Mesh) bool { return !shared(mesh) })
	_ = parallel.For(context.Background(), 0, len(meshes), func(_, i int) { meshes[i].Tree() }) // only a cancelled context makes an error
	w.eachSurface(func(s *Surface) {
		if s.cuts != nil || s.Bounds.Empty() || !bvh.Fits(s.Transform.Forward.Box(s.Shape.Bounds())) {
			return
		}
		switch kind := s.Shape.(type) {
		case shape.Box:
			s.form, s.faceNormals = asCube, new([6]geom.Vec)
			for face, normal := range cubeNormals {
				s.faceNormals[face] = s.outwards(normal)
			}
		case shape.Sphere:
			s.form = asBall
		case shape.Faceted:
			if mesh, _ := kind.(*shape.Mesh); !shared(mesh) {
				s.form, s.smoothed, s.normalSign = asTriangles, kind.IsSmooth(), 1
				// Corners change their winding in a mirror.
				if math.Signbit(s.Transform.Forward.Determinant()) != (s.Flags&scenes.Inverted != 0) {
					s.normalSign = -1
				}
			} else if mesh.Tree().Placeable() {
				s.form, s.smoothed = asInstance, kind.IsSmooth()
			}
		}
	})
}

// primitives counts what s adds to a tree.
func (s *Surface) primitives() int {
	if s.form == asTriangles {
		return s.facets.FaceCount()
	}
	return 1
}

func (w *World) buildIndex(previous *World) {
	fresh := &index{tags: make([]uint32, len(w.Surfaces)), surfaces: w.Surfaces}
	for i := range w.Surfaces {
		fresh.tags[i] = uint32(w.Surfaces[i].Flags)
		if !w.Surfaces[i].Opaque {
			fresh.tags[i] |= bvh.SeeThrough
		}
	}
	var kept *index
	if previous != nil {
		kept = fresh.keep(previous.indexes[0])
	}
	var counts [asInstance + 1]int
	for i := range w.Surfaces {
		counts[w.Surfaces[i].form]++
	}
	contents := bvh.Contents{Items: make([]bvh.Item, 0, counts[asItem]), Solids: make([]bvh.Solid, 0, counts[asCube]+counts[asBall])}
	copies := make([]int32, 0, counts[asInstance])
	for i := range w.Surfaces {
		switch s := &w.Surfaces[i]; {
		case kept != nil && kept.tags[i]&stale == 0:
		case s.form == asInstance:
			copies = append(copies, int32(i))
		default:
			s.addTo(&contents)
		}
	}
	contents.Instances = bvh.Instances{Count: len(copies), At: func(i int) bvh.Instance { return w.Surfaces[copies[i]].instance() }}
	if kept != nil {
		w.indexes = append(w.indexes, kept)
	}
	fresh.tree = bvh.Build(contents)
	w.indexes = append(w.indexes, fresh)
	for i := range w.Surfaces {
		if s := &w.Surfaces[i]; s.primitives() > max(copyLimit, len(w.Surfaces)) {
			holder := fresh
			if kept != nil && kept.tags[i]&stale == 0 {
				holder = kept
			}
			s.ownIndex = holder.only(i)
		}
	}
}

// SharesTree reports whether w took over the tree of the world before it.
func (w *World) SharesTree() bool { return len(w.indexes) > 1 }

// only returns x with all surfaces stale but one. A large mesh then needs no second tree for rays to it alone.
func (x *index) only(surface int) *index {
	tags := slices.Repeat([]uint32{stale}, len(x.tags))
	tags[surface] = 0
	return &index{tree: x.tree, tags: tags}
}

// intersectInTree is [Surface.Intersect] through the world's tree.
func (s *Surface) intersectInTree(r geom.Ray, tMin, tMax float64, hit *Hit) bool {
	q := bvh.Query{Tags: s.ownIndex.tags, Hidden: stale}
	q.Aim(r.Origin, r.Dir, tMin, tMax)
	if s.ownIndex.tree.Search(&q, func(int) {}); !q.Found() {
		return false
	}
	hit.Surface, hit.T, hit.Point, hit.Margin = s, q.T, r.At(q.T), s.marginAt(r.Origin.Len()+math.Abs(q.T))
	s.orientTriangle(&q, hit)
	return true
}

// keep returns old with the tags of x, and its changed surfaces stale. It returns
// nil if a new tree is cheap, or worth more than walking two.
func (x *index) keep(old *index) *index {
	if len(old.surfaces) != len(x.surfaces) {
		return nil
	}
	kept := &index{tree: old.tree, tags: slices.Clone(x.tags), surfaces: old.surfaces}
	same, changed := 0, 0
	for i := range x.surfaces {
		if s := &x.surfaces[i]; s.samePrimitives(&old.surfaces[i]) {
			same += s.primitives()
		} else {
			changed += max(s.primitives(), old.surfaces[i].primitives())
			kept.tags[i] |= stale
		}
	}
	if same < 4096 || changed > same/4 {
		return nil
	}
	return kept
}

// samePrimitives reports whether s and other add the same primitives to a tree.
func (s *Surface) samePrimitives(other *Surface) bool {
	switch {
	case s.form != other.form || s.Bounds != other.Bounds:
		return false
	case s.form == asItem:
		return true
	case s.form == asInstance && s.facets != other.facets: // comparing the faces for each copy would take too long
		return false
	}
	return *s.Transform == *other.Transform && (s.form != asTriangles || shape.SameFaces(s.facets, other.facets))
}

func (s *Surface) addTo(contents *bvh.Contents) {
	switch s.form {
	case asItem:
		contents.Items = append(contents.Items, bvh.Item{Bounds: s.Bounds, Owner: s.Index})
	case asCube, asBall:
		contents.Solids = append(contents.Solids, bvh.Solid{Transform: s.Transform, Bounds: s.Bounds, Ball: s.form == asBall, Owner: s.Index})
	case asTriangles:
		mesh := bvh.Mesh{Faces: s.facets.FaceCount(), Corners: s.facets.Corners, Owner: s.Index}
		if *s.Transform != geom.Identity() {
			mesh.Corners = s.corners
		}
		contents.Meshes = append(contents.Meshes, mesh)
	}
}

func (s *Surface) instance() bvh.Instance {
	return bvh.Instance{Tree: s.facets.(*shape.Mesh).Tree(), ToLocal: &s.Transform.Inverse, Bounds: s.Bounds, Owner: s.Index}
}

// corners returns a face in world space.
func (s *Surface) corners(face int) (a, b, c geom.Vec) {
	a, b, c = s.facets.Corners(face)
	m := &s.Transform.Forward
	return m.Point(a), m.Point(b), m.Point(c)
}
