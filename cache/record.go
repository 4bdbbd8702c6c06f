// Package cache stores irradiance records and interpolates between them.
//
// Records are grouped in generations: rays gathered for one generation are
// shaded from the one before. A [Generation] is frozen, so any number of
// goroutines read it without locks, and what it interpolates depends on its
// records alone. The package casts no rays.
//
// Light is held as the cosine-weighted mean of the radiance that arrives,
// which is the irradiance divided by π.
package cache

import (
	"math"

	"irradia/internal/geom"
)

// A SurfacePoint is one side of a surface at a point. Both normals have unit length and point to
// the side that is lit.
type SurfacePoint struct {
	Point     geom.Vec
	Normal    geom.Vec // the shading normal, about which light is gathered
	Geometric geom.Vec // of the true surface
	SurfaceID uint32   // the low bits of the ID of its object
}

// A Record holds the light at one point, and the region in which it may be reused.
type Record struct {
	SurfacePoint
	Reach    float64  // no point further away uses the record
	Harmonic float64  // harmonic mean of the distances around it
	Nearest  geom.Vec // towards its nearest hit; the reach that way is divided by √(1+|Nearest|²)
	Visible  VisibilityPolygon
	Light    Light
	Sky      geom.RGB // the share of the light that comes straight from a sky or a glowing window, and so is direct
}

// A Light is a mean radiance with its gradients (Ward and Heckbert, Irradiance Gradients, 1992).
type Light struct {
	Mean          geom.RGB
	U, V          geom.Vec    // the tangents along which the gradients are taken
	Translational [2]geom.RGB // change per scene unit moved along U and V
	Rotational    [2]geom.RGB // change per radian that the normal leans towards U and V
}

// At extrapolates to a point that lies offset away and faces normal.
func (l *Light) At(offset, normal geom.Vec) geom.RGB {
	return l.Mean.
		AddScaled(l.Translational[0], offset.Dot(l.U)).AddScaled(l.Translational[1], offset.Dot(l.V)).
		AddScaled(l.Rotational[0], normal.Dot(l.U)).AddScaled(l.Rotational[1], normal.Dot(l.V))
}

const (
	// A record serves normals up to 40° from its own. Below 45°, one that faces
	// along an axis is filed under a single face of the index.
	cosMaxTurn = 0.766044443118978
	sinMaxTurn = 0.642787609686539

	// maxSlope is how steeply a point may lie above or below a record's surface,
	// beyond what the bend between their normals explains.
	maxSlope = 0.1
)

// Serves reports whether the record has any weight at a point.
func (r *Record) Serves(at *SurfacePoint) bool {
	offset := at.Point.Sub(r.Point)
	return r.weight(offset, at) > 0 && r.Visible.fade(offset) > 0
}

// weight tells how well r serves a point at offset from it: 1 at the record,
// falling smoothly to 0 at its reach.
func (r *Record) weight(offset geom.Vec, at *SurfacePoint) float64 {
	alike := float64((at.Normal.Dot(r.Normal) - cosMaxTurn) * (1 / (1 - cosMaxTurn)))
	if alike <= 0 {
		return 0
	}
	distance2, toward := offset.Len2(), offset.Dot(r.Nearest)
	toward = float64((toward + math.Abs(toward)) * 0.5)
	// Comparing before dividing lets the CPU settle these branches early.
	stretched2, reach2 := distance2+geom.Square(toward), geom.Square(r.Reach)
	if !(stretched2 < reach2) {
		return 0
	}
	// On one smooth surface the chord is at right angles to the mean normal. A
	// point that is not lies in front of the record or behind it, and sees other things.
	above, below, rounding := offset.Dot(r.Geometric), offset.Dot(at.Geometric), geom.Square(r.Reach*0x1p-10)
	if above*below > rounding/16 && at.SurfaceID != r.SurfaceID {
		return 0 // one of two surfaces lies over the other, as a ramp does over a floor
	}
	slack := 4*maxSlope*maxSlope + float64(2*(1-at.Geometric.Dot(r.Geometric)))
	rise2, most2 := geom.Square(above+below), float64(slack*distance2)+rounding
	if rise2 >= most2 {
		return 0
	}
	near, level := 1-stretched2/reach2, 1-rise2/most2
	return float64(geom.Square(near*alike*alike) * level)
}

// SetTangents gives the gradients and the polygon the tangent frames that are nearest to u.
func (r *Record) SetTangents(u geom.Vec) {
	r.Light.V = r.Normal.Cross(u).Unit()
	r.Light.U = r.Light.V.Cross(r.Normal)
	r.Visible.V = r.Geometric.Cross(u).Unit()
	r.Visible.U = r.Visible.V.Cross(r.Geometric)
}
