// Package lights describes the sources of direct light and samples them. It
// casts no rays: shadows are the caller's business.
//
// A [Source] is one of POV-Ray's lights, which follow no physical law. A [Lamp]
// is physical, with its power in watts as Blender's Cycles counts them, and a
// white matte surface shows its irradiance divided by π. A [Tree] chooses among
// many lights of either kind. Lights never change once built.
package lights

import (
	"math"

	"irradia/internal/geom"
)

// A Light is a source of direct light.
type Light interface {
	// Bounds says where the light is, which way it shines and how brightly.
	Bounds() Bounds

	// Falloff treats the light as a point. It returns the factor on Bounds.Color
	// that gives the irradiance at dist along the unit direction dir from there.
	Falloff(dir geom.Vec, dist float64) float64

	// Emit turns two points of the unit square into a photon. It covers all the
	// light that reaches target, and wastes little on the rest.
	Emit(target Ball, place, aim geom.Vec2) Photon

	// Transformed returns the light moved by t. Its power stays the same.
	Transformed(t *geom.Transform) Light
}

// A Lamp is a physical light.
type Lamp interface {
	Light

	// Sample maps each point of the unit square to a direction towards the lamp.
	// The edge of the square maps to the lamp's rim, if it has one.
	Sample(at *Receiver, points []geom.Vec2, samples []Sample)

	// Density returns the probability per steradian that Sample gives dir.
	Density(at *Receiver, dir geom.Vec) float64

	// Radiance returns what r sees of the lamp, in W/(m²·sr), and how far away that is.
	Radiance(r geom.Ray) (radiance geom.RGB, dist float64)

	// Irradiance returns the light on a surface if nothing is in the way, in
	// W/m². It has no noise.
	Irradiance(at *Receiver) geom.RGB
}

// A Receiver is a point that wants light.
type Receiver struct {
	Point  geom.Vec
	Normal geom.Vec // unit length; zero if light from every side counts, as in a medium
}

func (r *Receiver) allRound() bool { return r.Normal == geom.Vec{} }

// Cosine returns the factor by which light from dir counts.
func (r *Receiver) Cosine(dir geom.Vec) float64 {
	if r.allRound() {
		return 1
	}
	return max(0, r.Normal.Dot(dir))
}

// A Sample is one direction from a receiver towards a lamp.
type Sample struct {
	Dir    geom.Vec // unit length
	Dist   float64  // to the lamp's surface; infinite for a sun or a sky
	Weight geom.RGB // radiance over density, W/m²; black if the sample missed the lamp
}

// A Photon is a ray of light. The mean of Power over the samples is the power sent.
type Photon struct {
	Ray   geom.Ray
	Power geom.RGB // watts
	// Distant light has no place of its own: it has come from Behind further back along the ray.
	Behind float64
}

// A Ball is a bounding sphere.
type Ball struct {
	Center geom.Vec
	Radius float64
}

// BallAround returns the ball through the corners of a finite box.
func BallAround(b geom.Box) Ball { return Ball{b.Center(), float64(b.Size().Len() / 2)} }

// Bounds summarise a light for a [Tree].
type Bounds struct {
	Box   geom.Box // infinite for a distant light
	Color geom.RGB
	Beam  Beam
}

// Local reports whether a [Tree] can hold the light: it has a place, and its rays are not all but parallel.
func (b *Bounds) Local() bool { return b.Box.Finite() && b.Beam.Angle > 0.005 }

// A Beam is the way a light spreads. Lights with equal beams have equal [Light.Falloff].
type Beam struct {
	Axis  geom.Vec // unit length
	Angle float64  // radians from Axis beyond which it is dark; π if it shines all round
	Edge  float64  // radians over which it goes from bright to dark
	law   any      // comparable: whatever else the falloff depends on
}

var allRound = Beam{Axis: geom.Vec{Y: -1}, Angle: math.Pi, Edge: math.Pi}

// meanScale returns the factor by which t changes lengths, on average.
func meanScale(t *geom.Transform) float64 { return geom.Cbrt(math.Abs(t.Forward.Determinant())) }
