package material

import (
	"fmt"
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
)

// A patch is a surface in the plane z = 0, with u along x and v along y.
type patch struct{ uv, second geom.Vec2 }

func (p *patch) UV(set int) geom.Vec2                   { return [2]geom.Vec2{p.uv, p.second}[set] }
func (*patch) Derivatives(int) (dpdu, dpdv geom.Vec)    { return geom.Vec{X: 2}, geom.Vec{Y: 4} }
func (p *patch) Tangents(int) (u, v geom.Vec)           { return p.Derivatives(0) }
func (*patch) VertexColor() (c geom.RGB, alpha float64) { return orange, 0.25 }
func (p *patch) Local() geom.Vec                        { return geom.V(2*p.uv.X, 4*p.uv.Y, 0) }

var (
	up     = geom.Vec{Z: 1}
	orange = geom.RGB{R: 0.9, G: 0.5, B: 0.1}
)

// direction takes the angle from up and the azimuth, in degrees.
func direction(theta, phi float64) geom.Vec {
	theta, phi = geom.Radians(theta), geom.Radians(phi)
	return geom.V(math.Sin(theta)*math.Cos(phi), math.Sin(theta)*math.Sin(phi), math.Cos(theta))
}

func seenFrom(out geom.Vec) *Interaction {
	return &Interaction{Geometric: up, Normal: up, Out: out, Color: white, Surface: &patch{uv: geom.Vec2{X: 0.3, Y: 0.6}}}
}

func lobesOf(m Physical, out geom.Vec) *bsdf.BSDF {
	b := new(bsdf.BSDF)
	b.Reset(up)
	m.Shade(seenFrom(out), white, b)
	return b
}

// A specimen is a material, with the laws that its model obeys.
type specimen struct {
	name string
	Physical
	laws int
}

const (
	reciprocal = 1 << iota
	lossless
)

func rough(d bsdf.Distribution, u, v float64) Roughness {
	return Roughness{Distribution: d, U: Number(u), V: Number(v)}
}

func gold(r Roughness) *Conductor {
	eta, k, _ := Metal("Au")
	return &Conductor{Eta: RGB(eta), K: RGB(k), Tint: Grey(1), Roughness: r}
}

func frosted(r Roughness) *Dielectric {
	m := Glass(1.5)
	m.Roughness = r
	return m
}

func plastic(c geom.RGB, r Roughness, nonlinear bool) *Plastic {
	return &Plastic{Diffuse: RGB(c), Specular: Grey(1), IOR: 1.5, Roughness: r, Nonlinear: nonlinear}
}

func varnished(base Physical, r Roughness, depth float64) *Coated {
	return &Coated{Base: base, IOR: 1.5, Roughness: r, Absorption: RGB(orange.Scale(depth)), Specular: Grey(1)}
}

// principled returns a white dielectric, after an edit.
func principled(roughness float64, edit func(*Principled)) *Principled {
	m := DefaultPrincipled()
	m.Metallic, m.Roughness, m.CoatRoughness, m.SheenRoughness = Number(0), Number(roughness), Number(roughness), Number(roughness)
	edit(m)
	return m
}

// losslessEdits make white principled surfaces with every kind of layer.
var losslessEdits = []struct {
	name string
	edit func(*Principled)
}{
	{"dielectric", func(*Principled) {}},
	{"metal", func(m *Principled) { m.Metallic.Value = 1 }},
	{"half metal", func(m *Principled) { m.Metallic.Value, m.Specular.Value, m.IOR = 0.5, 0.7, 2 }},
	{"brushed", func(m *Principled) { m.Metallic.Value, m.Anisotropy.Value, m.AnisotropyRotation = 1, 0.8, 0.4 }},
	{"coat", func(m *Principled) { m.Coat.Value = 0.8 }},
	{"sheen", func(m *Principled) { m.Sheen = Grey(1) }},
	{"wall", func(m *Principled) { m.Transmission.Value = 1 }},
	{"solid", func(m *Principled) { m.Transmission.Value, m.Solid = 1, true }},
	{"all", func(m *Principled) {
		m.Metallic.Value, m.Coat.Value, m.Sheen, m.Specular.Value = 0.2, 0.5, Grey(0.3), 0.5
		m.Transmission.Value, m.Solid, m.DiffuseTransmission.Value = 0.4, true, 0.3
		m.AlphaMode, m.Alpha.Value = AlphaBlend, 0.9
	}},
}

func specimens() []specimen {
	matte, smooth := &Diffuse{Reflectance: RGB(orange)}, Roughness{}
	ggx, beckmann := IsotropicRoughness(bsdf.GGX, Number(0.3)), IsotropicRoughness(bsdf.Beckmann, Number(0.3))
	pane := Glass(1.5)
	pane.Thin = true
	tilt := NormalMap{Map: RGB(geom.RGB{R: 0.6, G: 0.45, B: 1}), Scale: 1}
	all := []specimen{
		{"diffuse", matte, reciprocal},
		{"Oren-Nayar", &Diffuse{Reflectance: Grey(1), Sigma: Number(0.5)}, reciprocal},
		{"paper", &DiffuseTransmission{Reflectance: Grey(0.6), Transmittance: Grey(0.4)}, reciprocal | lossless},
		{"mirror", &Conductor{Tint: Grey(1)}, lossless},
		{"smooth gold", gold(smooth), 0},
		{"coloured metal", &Conductor{Reflectance: RGB(orange), Tint: Grey(1), Roughness: ggx}, reciprocal},
		{"GGX", gold(ggx), reciprocal},
		{"Beckmann", gold(beckmann), reciprocal},
		{"brushed GGX", gold(rough(bsdf.GGX, 0.15, 0.6)), reciprocal},
		{"brushed Beckmann", gold(rough(bsdf.Beckmann, 0.7, 0.2)), reciprocal},
		{"correlated GGX", gold(rough(bsdf.CorrelatedGGX, 0.8, 0.8)), reciprocal},
		{"glass", Glass(1.5), lossless},
		{"pane", pane, lossless},
		{"frosted GGX", frosted(ggx), reciprocal},
		{"frosted Beckmann", frosted(rough(bsdf.Beckmann, 0.35, 0.5)), reciprocal},
		{"white plastic", plastic(white, smooth, false), reciprocal | lossless},
		{"GGX plastic", plastic(orange, ggx, true), reciprocal},
		{"Beckmann plastic", plastic(white, beckmann, false), reciprocal},
		{"varnished matte", varnished(matte, smooth, 0.5), reciprocal},
		{"varnished mirror", varnished(gold(smooth), ggx, 0.2), reciprocal},
		{"varnished gold", varnished(gold(rough(bsdf.GGX, 0.2, 0.2)), smooth, 0), reciprocal},
		{"varnished plastic", varnished(plastic(orange, ggx, true), smooth, 0), 0},
		{"twice varnished", varnished(varnished(gold(ggx), smooth, 0), ggx, 0), 0},
		{"varnished pane", varnished(pane, smooth, 0.1), 0},
		{"mask", &Mask{Base: &Emissive{Base: matte, Radiance: Grey(3)}, Opacity: Mapped(VertexColor{})}, reciprocal},
		{"null", Null{}, lossless},
		{"blend", &Blend{A: gold(ggx), B: &Blend{A: matte, B: pane, Amount: Number(0.5)}, Amount: Number(0.7)}, reciprocal},
		{"two sides", &TwoSided{Front: matte, Back: &Emissive{Base: gold(ggx), Radiance: RGB(orange)}}, reciprocal},
		{"lamp", &Emissive{Radiance: RGB(orange), TwoSided: true}, 0},
		{"normal map", &NormalMapped{Base: plastic(orange, ggx, false), Normal: tilt}, 0},
		{"bump map", &BumpMapped{Base: &Mask{Base: gold(ggx), Opacity: Grey(0.8)}, Height: Scalar{Value: 0.1, Map: ramp{}}}, 0},
		{"white hair", DefaultHair(), lossless},
		{"rough white hair", &Hair{Color: Grey(1), Roughness: Number(0.9), Azimuthal: Number(1), Tilt: Number(-5), IOR: 1.3}, lossless},
		{"red hair", &Hair{Absorption: RGB(Pheomelanin), Roughness: Number(0.2), Azimuthal: Number(0.5), Tilt: Number(3), IOR: 1.55}, 0},
		{"principled film", principled(0.6, func(m *Principled) { m.Iridescence.Value, m.Metallic.Value, m.BaseColor = 1, 0.5, RGB(orange) }), 0},
		{"principled filmed glass", principled(0.6, func(m *Principled) { m.Iridescence.Value, m.Transmission.Value, m.Solid = 1, 1, true }), 0},
		{"principled tilted", principled(0.6, func(m *Principled) { m.Normal, m.Emission = tilt, Grey(2) }), 0},
		{"principled pane", principled(0, func(m *Principled) { m.Transmission.Value, m.Coat.Value, m.BaseColor = 0.7, 1, RGB(orange) }), 0},
		{"principled matte", principled(0.5, func(m *Principled) { m.Specular.Value, m.BaseColor = 0, RGB(orange) }), reciprocal},
		{"unlit", principled(1, func(m *Principled) { m.Unlit, m.AlphaMode, m.Alpha.Value = true, AlphaBlend, 0.5 }), 0},
	}
	for _, e := range losslessEdits {
		all = append(all, specimen{fmt.Sprint("principled ", e.name), principled(0.6, e.edit), lossless})
	}
	return all
}
