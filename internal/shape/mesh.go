package shape

import (
	"math"
	"sync"

	"irradia/internal/bvh"
	"irradia/internal/geom"
)

// A Mesh is a set of triangles. Its indices must be in range. The normal of
// the face (a, b, c) lies along (c-a)×(b-a), as in POV-Ray.
type Mesh struct {
	Vertices [][3]float32
	Faces    [][3]int32

	Normals     [][3]float32 // nil if all faces are flat
	FaceNormals [][3]int32   // nil to index Normals by Faces; else per face, with -1 first for a flat one

	UVs     [][2]float32
	FaceUVs [][3]int32 // nil to index UVs by Faces

	FaceTextures [][3]int32 // nil, or per corner an index into the object's list; -1 for the object's own texture

	InsideVector geom.Vec // along which Inside counts crossings; zero if the mesh has no inside

	measured sync.Once `hash:"-"`
	bounds   geom.Box  `hash:"-"`
	indexed  sync.Once `hash:"-"`
	index    *bvh.Tree `hash:"-"`
}

func widen(v [3]float32) geom.Vec { return geom.V(float64(v[0]), float64(v[1]), float64(v[2])) }

// Corners returns the vertices of a face.
func (m *Mesh) Corners(face int) (a, b, c geom.Vec) {
	f := m.Faces[face]
	return widen(m.Vertices[f[0]]), widen(m.Vertices[f[1]]), widen(m.Vertices[f[2]])
}

// Bounds implements [Shape].
func (m *Mesh) Bounds() geom.Box {
	m.measured.Do(func() {
		m.bounds = geom.EmptyBox()
		for _, v := range m.Vertices {
			if p := widen(v); p.Finite() {
				m.bounds = m.bounds.Extend(p)
			}
		}
	})
	return m.bounds
}

func (m *Mesh) tree() *bvh.Tree {
	m.indexed.Do(func() {
		boxes := make([]geom.Box, len(m.Faces))
		for i := range boxes {
			a, b, c := m.Corners(i)
			boxes[i] = geom.EmptyBox().Extend(a).Extend(b).Extend(c)
		}
		m.index = bvh.New(boxes)
	})
	return m.index
}

// Intersect implements [Shape].
func (m *Mesh) Intersect(r geom.Ray, tMin, tMax float64, hit *Hit) (found bool) {
	m.tree().Along(r, tMin, tMax, func(face int) float64 {
		a, b, c := m.Corners(face)
		n := c.Sub(a).Cross(b.Sub(a))
		a, b, c = a.Sub(r.Origin), b.Sub(r.Origin), c.Sub(r.Origin)
		u, v, w := b.Cross(c).Dot(r.Dir), c.Cross(a).Dot(r.Dir), a.Cross(b).Dot(r.Dir)
		if t := a.Dot(n) / r.Dir.Dot(n); t > tMin && t < tMax && (min(u, v, w) >= 0 || max(u, v, w) <= 0) {
			tMax, found = t, true
			m.Describe(face, geom.Vec2{X: v / (u + v + w), Y: w / (u + v + w)}, hit)
			hit.T = t
		}
		return tMax
	})
	return found
}

// Describe fills in all of hit but T, for a place on a face.
func (m *Mesh) Describe(face int, at geom.Vec2, hit *Hit) {
	a, b, c := m.Corners(face)
	hit.Normal, hit.Shading, hit.Part, hit.At = c.Sub(a).Cross(b.Sub(a)), geom.Vec{}, face, at
	if m.Normals == nil {
		return
	}
	if f := m.indices(m.FaceNormals, face); f[0] >= 0 {
		hit.Shading = widen(m.Normals[f[0]]).Scale(1-at.X-at.Y).
			AddScaled(widen(m.Normals[f[1]]), at.X).AddScaled(widen(m.Normals[f[2]]), at.Y)
	}
}

// indices returns a face's entry in a list that defaults to Faces.
func (m *Mesh) indices(list [][3]int32, face int) [3]int32 {
	if list == nil {
		return m.Faces[face]
	}
	return list[face]
}

// Inside implements [Shape] by the parity of the crossings along InsideVector.
func (m *Mesh) Inside(p geom.Vec) bool {
	if m.InsideVector == (geom.Vec{}) || !m.Bounds().Contains(p) {
		return false
	}
	// A ray through an edge meets two faces at all but the same distance, and crosses once.
	r := geom.Ray{Origin: p, Dir: m.InsideVector.Unit()}
	step := float64(0x1p-44 * m.Bounds().Size().MaxAbs())
	inside := false
	var hit Hit
	for t := 0.0; m.Intersect(r, t, math.Inf(1), &hit); t = hit.T + step {
		inside = !inside
	}
	return inside
}

// UV implements [Mapped].
func (m *Mesh) UV(_ geom.Vec, hit *Hit) geom.Vec2 {
	if m.UVs == nil {
		return geom.Vec2{}
	}
	var sum geom.Vec2
	corners := m.indices(m.FaceUVs, hit.Part)
	for i, weight := range [3]float64{1 - hit.At.X - hit.At.Y, hit.At.X, hit.At.Y} {
		uv := m.UVs[corners[i]]
		sum.X += float64(weight * float64(uv[0]))
		sum.Y += float64(weight * float64(uv[1]))
	}
	return sum
}
