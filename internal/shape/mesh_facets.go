package shape

import (
	"slices"

	"irradia/internal/geom"
)

// A Faceted shape is made of triangles, which a scene may trace without it.
type Faceted interface {
	Shape

	// FaceCount returns the number of triangles.
	FaceCount() int

	// Corners returns a face, whose normal lies along (c-a)×(b-a).
	Corners(face int) (a, b, c geom.Vec)

	// IsSmooth reports whether any face has normals at its corners.
	IsSmooth() bool

	// Smoothed returns Hit.Shading for a place on a face.
	Smoothed(face int, at geom.Vec2) geom.Vec
}

// SameFaces reports whether a and b have the same triangles in the same order.
// It may miss that of two meshes that number their vertices differently.
func SameFaces(a, b Faceted) bool {
	m, isMesh := a.(*Mesh)
	n, alsoMesh := b.(*Mesh)
	if isMesh || alsoMesh {
		return isMesh && alsoMesh && (m == n || slices.Equal(m.Faces, n.Faces) && slices.Equal(m.Vertices, n.Vertices))
	}
	same := a.FaceCount() == b.FaceCount()
	for face := 0; same && face < a.FaceCount(); face++ {
		a0, a1, a2 := a.Corners(face)
		b0, b1, b2 := b.Corners(face)
		same = a0 == b0 && a1 == b1 && a2 == b2
	}
	return same
}

// FaceCount implements [Faceted].
func (*Triangle) FaceCount() int { return 1 }

// Corners implements [Faceted].
func (tr *Triangle) Corners(int) (a, b, c geom.Vec) { return tr.A, tr.B, tr.C }

// Smoothed implements [Faceted].
func (*Triangle) Smoothed(int, geom.Vec2) geom.Vec { return geom.Vec{} }

// Smoothed implements [Faceted].
func (tr *SmoothTriangle) Smoothed(_ int, at geom.Vec2) geom.Vec {
	return blendCorners(tr.Normals[0], tr.Normals[1], tr.Normals[2], at)
}

// IsSmooth implements [Faceted].
func (*Triangle) IsSmooth() bool { return false }

// IsSmooth implements [Faceted].
func (*SmoothTriangle) IsSmooth() bool { return true }

func blendCorners(a, b, c geom.Vec, at geom.Vec2) geom.Vec {
	return a.Scale(1-at.X-at.Y).AddScaled(b, at.X).AddScaled(c, at.Y)
}
