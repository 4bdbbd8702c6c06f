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

// A Spot is a place on a surface. Both normals have unit length and point to
// the side that is lit.
type Spot struct {
	Point     geom.Vec
	Normal    geom.Vec // that light is gathered about
	Geometric geom.Vec // of the true surface
	Sheet     uint32   // tells surfaces apart
}

// A Record holds the light at one spot, and what tells how far it may be reused.
type Record struct {
	Spot
	Reach    float64  // no spot further away uses the record
	Harmonic float64  // harmonic mean of the distances around it
	Nearest  geom.Vec // towards its nearest hit; the reach that way is divided by √(1+|Nearest|²)
	Corral   Corral
	Light    Light
}

// A Light is a mean radiance with its gradients.
type Light struct {
	Mean  geom.RGB
	U, V  geom.Vec    // the tangents along which the gradients are taken
	Slide [2]geom.RGB // change per scene unit moved along U and V
	Tilt  [2]geom.RGB // change per radian that the normal leans towards U and V
}

// At extrapolates to a spot that lies offset away and faces normal.
func (l *Light) At(offset, normal geom.Vec) geom.RGB {
	return l.Mean.
		AddScaled(l.Slide[0], offset.Dot(l.U)).AddScaled(l.Slide[1], offset.Dot(l.V)).
		AddScaled(l.Tilt[0], normal.Dot(l.U)).AddScaled(l.Tilt[1], normal.Dot(l.V))
}

const (
	// A record serves normals up to 40° from its own. Below 45°, one that faces
	// along an axis is filed under a single face of the index.
	cosMaxTurn = 0.766044443118978
	sinMaxTurn = 0.642787609686539

	// maxSlope is how steeply a spot may lie above or below a record's surface,
	// beyond what the bend between their normals explains.
	maxSlope = 0.1
)

// Serves reports whether the record has any weight at a spot.
func (r *Record) Serves(at *Spot) bool {
	offset := at.Point.Sub(r.Point)
	return r.weight(offset, at) > 0 && r.Corral.admits(offset) > 0
}

// weight tells how well r serves a spot at offset from it: 1 at the record,
// falling smoothly to 0 at its reach.
func (r *Record) weight(offset geom.Vec, at *Spot) float64 {
	alike := float64((at.Normal.Dot(r.Normal) - cosMaxTurn) * (1 / (1 - cosMaxTurn)))
	if alike <= 0 {
		return 0
	}
	distance2, toward := offset.Len2(), offset.Dot(r.Nearest)
	toward = float64((toward + math.Abs(toward)) * 0.5)
	near := 1 - (distance2+geom.Square(toward))/(r.Reach*r.Reach)
	if !(near > 0) {
		return 0
	}
	// On one smooth surface the chord is at right angles to the mean normal. A
	// spot that is not lies in front of the record or behind it, and sees other things.
	above, below, rounding := offset.Dot(r.Geometric), offset.Dot(at.Geometric), geom.Square(r.Reach*0x1p-10)
	if at.Sheet != r.Sheet && above*below > rounding/16 {
		return 0 // one of two sheets lies over the other, as a ramp does over a floor
	}
	slack := 4*maxSlope*maxSlope + float64(2*(1-at.Geometric.Dot(r.Geometric)))
	level := 1 - geom.Square(above+below)/(float64(slack*distance2)+rounding)
	if level <= 0 {
		return 0
	}
	return float64(geom.Square(near*alike*alike) * level)
}
