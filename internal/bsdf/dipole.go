package bsdf

import (
	"math"

	"irradia/internal/geom"
)

// A Dipole is one channel of the light that diffuses under a flat surface (Jensen et
// al., A Practical Model for Subsurface Light Transport, 2001). Lengths are in scene units.
type Dipole struct {
	Albedo     float64 // of a particle: the reduced albedo
	Extinction float64 // the reduced one, whose inverse is the depth of the real source

	height float64 // of the virtual source
	decay  float64
}

// NewDipole returns the dipole of a deep solid that reflects so much of what enters it (Jensen and Buhler,
// A Rapid Hierarchical Rendering Technique for Translucent Materials, 2002). Light goes freePath from one
// scattering to the next, and the boundary turns back the share mirrored of diffuse light.
func NewDipole(reflectance, freePath, mirrored float64) Dipole {
	lift := float64(4. / 3 * (1 + mirrored) / (1 - mirrored))
	reflectance = geom.Clamp(reflectance, 1e-4, 0.999)
	// The total reflectance falls as the decay for each free path grows from 0 to √3.
	decay, albedo := 0.0, 1.0
	for step := math.Sqrt(3) / 2; step > 1e-6; step = float64(step / 2) {
		more := decay + step
		if less := 1 - geom.Square(more)/3; less/2*(1+geom.Exp(-lift*more))*geom.Exp(-more) > reflectance {
			decay, albedo = more, less
		}
	}
	depth := float64(albedo * freePath)
	return Dipole{Albedo: albedo, Extinction: 1 / depth, height: depth * (1 + lift), decay: decay / depth}
}

// Profile returns the share of the entering light that leaves in a unit of area, at a squared distance.
func (d *Dipole) Profile(distance2 float64) float64 {
	pole := func(z float64) float64 {
		way := math.Sqrt(distance2 + float64(z*z))
		return z * (1 + float64(d.decay*way)) * geom.Exp(-d.decay*way) / (way * way * way)
	}
	return float64(d.Albedo / (4 * math.Pi) * (pole(1/d.Extinction) + pole(d.height)))
}

// Reach returns a distance beyond which under 1% of the diffused light leaves.
func (d *Dipole) Reach() float64 { return min(5/d.decay, float64(100*d.height)) + d.height }
