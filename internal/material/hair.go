package material

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
)

// Hair is a fibre that runs along the surface's first tangent (Chiang et al., 2016).
type Hair struct {
	opaque `hash:"-"`
	dark   `hash:"-"`

	// Absorption is that over the length of the fibre's radius. If its Value is black, it follows
	// from the colour that a thick coat of such hair should have: Color, times the layer's pigment.
	Absorption Color `hash:"absorption"`
	Color      Color `hash:"color"`

	Roughness Scalar  `hash:"roughness"` // along the fibre, from 0 to 1
	Azimuthal Scalar  `hash:"azimuthal"` // the roughness around it
	Tilt      Scalar  `hash:"tilt"`      // of its scales, in degrees
	IOR       float64 `hash:"IOR"`
}

// DefaultHair returns white human hair.
func DefaultHair() *Hair {
	return &Hair{Color: Grey(1), Roughness: Number(0.3), Azimuthal: Number(0.3), Tilt: Number(2), IOR: 1.55}
}

// The absorptions of the brown and the red pigment of hair, at a concentration of 1 (d'Eon et al., 2011).
var (
	Eumelanin   = geom.RGB{R: 0.419, G: 0.697, B: 1.37}
	Pheomelanin = geom.RGB{R: 0.187, G: 0.4, B: 1.05}
)

// ByColor reports whether the absorption follows from a colour.
func (m *Hair) ByColor() bool { return m.Absorption.Value.IsBlack() }

// darkening is the paper's fit for a thick coat: the logarithm of its colour, over minus the root of the absorption.
func darkening(azimuthal float64) (sum float64) {
	for _, c := range [...]float64{0.245, 5.574, -10.73, 2.532, -0.215, 5.969} {
		sum = float64(sum*saturate(azimuthal)) + c
	}
	return sum
}

func absorptionFor(color geom.RGB, azimuthal float64) geom.RGB {
	const darkest = 1e-8
	fit := darkening(azimuthal)
	return color.Map(func(c float64) float64 { return geom.Square(geom.Log(geom.Clamp(c, darkest, 1)) / fit) })
}

// MeanAbsorption returns the absorption, however it is given, and with the means of its maps.
func (m *Hair) MeanAbsorption() geom.RGB {
	if m.ByColor() {
		color, _ := m.Color.Range()
		return absorptionFor(color, m.Azimuthal.Mean())
	}
	absorption, _ := m.Absorption.Range()
	return absorption
}

// CoatColor returns the colour of a thick coat of the hair.
func (m *Hair) CoatColor() Color {
	if m.ByColor() {
		return m.Color
	}
	fit := darkening(m.Azimuthal.Mean())
	return RGB(m.MeanAbsorption().Map(func(a float64) float64 { return geom.Exp(-fit * math.Sqrt(max(a, 0))) }))
}

// Shade implements [Physical].
func (m *Hair) Shade(at *Interaction, weight geom.RGB, into *bsdf.BSDF) geom.RGB {
	p := bsdf.FibreParameters{Roughness: m.Roughness.At(at), Azimuthal: m.Azimuthal.At(at), Tilt: geom.Radians(m.Tilt.At(at)), Eta: at.relative(m.IOR)}
	if m.ByColor() {
		p.Absorption = absorptionFor(m.Color.At(at).Mul(at.Color), p.Azimuthal)
	} else {
		p.Absorption = greatest(m.Absorption.At(at), black)
	}
	normal := at.Geometric
	if !at.front() {
		normal = normal.Neg()
	}
	tangent, _ := at.Surface.Tangents(0)
	if tangent = tangent.Unit(); !(tangent.Len2() > 0.5) {
		tangent, _ = normal.Tangents()
	}
	into.AddFibre(weight, normal, tangent, at.Out, &p)
	return black
}

// Traits implements [Physical].
func (m *Hair) Traits() PhysicalTraits {
	return PhysicalTraits{Fibres: true, Uniform: unmapped(m.Absorption.Map, m.Color.Map, m.Roughness.Map, m.Azimuthal.Map, m.Tilt.Map)}
}
