package pbrt

import (
	"cmp"
	"fmt"
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes/model"
)

// A cover is a material as a shape takes it. In pbrt, glow and holes belong to the shape.
type cover struct {
	material, medium string // names
	light, alpha     string // parameters; empty for none
}

// coverOf defines a material when it is first needed.
func (w *writer) coverOf(m *model.Material) *cover {
	c := w.covers[m]
	if c == nil {
		c = &cover{}
		w.covers[m], c.material = c, w.define(m.Name, m.Surface, c)
		if m.Interior != nil {
			c.medium = w.medium(m.Interior.Absorption, m.Interior.Media)
		}
	}
	return c
}

// define writes a named material, and returns its name. What pbrt's materials cannot hold goes into c.
func (w *writer) define(stem string, m material.Physical, c *cover) string {
	text, name := w.material(stem, m, c), w.name(stem)
	w.Printf("MakeNamedMaterial %q \"string type\" %s\n", name, text)
	return name
}

// material returns the kind and the parameters of a material.
func (w *writer) material(stem string, m material.Physical, c *cover) string {
	switch m := m.(type) {
	case nil:
		return `"diffuse" "rgb reflectance" [0 0 0]`
	case material.Null:
		return `"interface"`
	case *material.TwoSided:
		if m.Back != nil {
			w.note("approximated: surfaces whose sides differ, by their fronts")
		}
		return w.material(stem, m.Front, c)
	case *material.Mask:
		c.alpha = w.alpha(m.Opacity.Map, model.AsScalar(m.Opacity).At)
		return w.material(stem, m.Base, c)
	case *material.Emissive:
		c.light = w.areaLight(m.Radiance, m.TwoSided)
		return w.material(stem, m.Base, c)
	case *material.BumpMapped:
		return w.material(stem, m.Base, c) + " " + w.scalar("displacement", m.Height)
	case *material.NormalMapped:
		return w.material(stem, m.Base, c) + w.normalMap(m.Normal)
	case *material.Blend:
		return w.mix(stem, m, c)
	}
	if text := w.plain(m); text != "" {
		return text
	}
	return w.principled(stem, (&model.Material{Surface: m}).Principled(&w.model.Notes), c)
}

// plain returns a material that pbrt has too, or else nothing.
func (w *writer) plain(m material.Physical) string {
	switch m := m.(type) {
	case *material.Diffuse:
		if m.Sigma.Value > 0 {
			w.note("approximated: rough matte surfaces, by smooth ones")
		}
		return `"diffuse" ` + w.color("reflectance", m.Reflectance)
	case *material.DiffuseTransmission:
		return `"diffusetransmission" ` + w.color("reflectance", m.Reflectance) + " " + w.color("transmittance", m.Transmittance)
	case *material.Hair:
		return w.hair(m)
	case *material.Conductor:
		return `"conductor" ` + w.conductor("", m, 1)
	case *material.Dielectric:
		if m.Reflectance != material.Grey(1) || m.Transmittance != material.Grey(1) {
			w.note("approximated: tinted glass, by glass of no colour")
		}
		eta := fmt.Sprintf(`"float eta" %.6g`, m.IOR/cmp.Or(m.OuterIOR, 1))
		if m.Thin {
			return `"thindielectric" ` + eta
		}
		return `"dielectric" ` + eta + w.roughness("", m.Roughness) + unmapped
	case *material.Plastic:
		return w.plastic(m)
	case *material.Coated:
		base := m.Base
		if both, ok := base.(*material.TwoSided); ok {
			base = both.Front
		}
		if metal, ok := base.(*material.Conductor); ok {
			return fmt.Sprintf(`"coatedconductor" "float interface.eta" %.6g %s%s %s`,
				m.IOR, w.scalar("thickness", model.AsScalar(m.Absorption)), w.roughness("interface.", m.Roughness), w.conductor("conductor.", metal, m.IOR))
		}
	}
	return ""
}

const unmapped = ` "bool remaproughness" false`

func (w *writer) roughness(prefix string, r material.Roughness) string {
	if r.Distribution == bsdf.Beckmann && max(r.U.Value, r.V.Value) > 0 {
		w.note("approximated: Beckmann's roughness, by GGX")
	}
	if r.U == r.V {
		return " " + w.scalar(prefix+"roughness", r.U)
	}
	return " " + w.scalar(prefix+"uroughness", r.U) + " " + w.scalar(prefix+"vroughness", r.V)
}

// conductor returns the parameters of a metal that lies in a medium with some index of refraction.
func (w *writer) conductor(prefix string, m *material.Conductor, around float64) string {
	rough := w.roughness(prefix, m.Roughness) + unmapped
	if m.Tint == material.Grey(1) && m.Reflectance.Value.IsBlack() && !m.K.Value.IsBlack() {
		scale := material.Grey(around)
		return w.color(prefix+"eta", model.Times(m.Eta, scale)) + " " + w.color(prefix+"k", model.Times(m.K, scale)) + rough
	}
	if m.Tint != material.Grey(1) {
		w.note("approximated: tinted metals, by ones that turn white when grazed")
	}
	return w.color("reflectance", (&model.Material{Surface: m}).Principled(&model.Notes{}).BaseColor) + rough
}

// plastic makes up for the light that pbrt's coat sends back down, which would darken the base and deepen its colour.
func (w *writer) plastic(m *material.Plastic) string {
	const faint = 0.002 // a reflectance head-on, where glass has 0.04
	tint, _ := m.Specular.Range()
	headOn := min(geom.Square((m.IOR-1)/(m.IOR+1))*tint.Luminance(), 0.9)
	if headOn < faint {
		if headOn > 0 {
			w.note("left out: faint highlights")
		}
		return `"diffuse" ` + w.color("reflectance", m.Diffuse)
	}
	ior, base := (1+math.Sqrt(headOn))/(1-math.Sqrt(headOn)), m.Diffuse
	if !m.Nonlinear {
		coat := bsdf.NewCoat(ior, &bsdf.Microfacets{}, geom.RGB{})
		returned := coat.Returned()
		base = w.painted(base.Map, false, func(at *material.Interaction) geom.RGB {
			return m.Diffuse.At(at).Map(func(c float64) float64 { return c / geom.Lerp(1, c, returned) })
		})
	}
	return fmt.Sprintf(`"coateddiffuse" %s "float eta" %.6g "float thickness" 0%s%s`, w.color("reflectance", base), ior, w.roughness("", m.Roughness), unmapped)
}

func (w *writer) mix(stem string, m *material.Blend, c *cover) string {
	switch {
	case m.Amount.Value <= 0:
		return w.material(stem, m.A, c)
	case m.Amount.Map == nil && m.Amount.Value >= 1:
		return w.material(stem, m.B, c)
	}
	var within cover
	text := fmt.Sprintf(`"mix" "string materials" [%q %q] %s`, w.define(stem, m.A, &within), w.define(stem, m.B, &within), w.scalar("amount", m.Amount))
	if c.light, c.alpha = cmp.Or(c.light, within.light), cmp.Or(c.alpha, within.alpha); within != (cover{}) {
		w.note("approximated: glow and holes in one part of a blend, by those of the whole")
	}
	return text
}

// principled mixes a metal, a glass and a plastic, as glTF does.
func (w *writer) principled(stem string, p *material.Principled, c *cover) string {
	if p.AlphaMode != material.AlphaOpaque {
		c.alpha = w.alpha(p.Alpha.Map, func(at *material.Interaction) float64 { return model.Coverage(p, at) })
	}
	if p.Unlit {
		c.light = w.areaLight(p.BaseColor, true)
		return w.material(stem, nil, c)
	}
	if !p.Emission.Value.IsBlack() {
		c.light = w.areaLight(p.Emission, p.DoubleSided)
	}
	if max(p.Coat.Value, p.Sheen.Value.Max(), p.Iridescence.Value, p.Anisotropy.Value) > 0 {
		w.note("left out: coats, sheen, iridescence and anisotropy")
	}
	rough, white := material.IsotropicRoughness(bsdf.CorrelatedGGX, model.Raised(p.Roughness, 2)), material.Grey(1)
	plastic := &material.Plastic{Diffuse: p.BaseColor, Specular: model.Times(p.SpecularColor, model.AsColor(p.Specular)), IOR: p.IOR, Roughness: rough}
	if p.IOR == 0 { // the colour is the reflectance itself
		plastic.IOR, plastic.Specular = 1.5, model.Times(plastic.Specular, material.Grey(1/0.04))
	}
	// pbrt's mix takes no normal map, so each part has it.
	over := func(base, m material.Physical, amount material.Scalar) material.Physical {
		return &material.Blend{A: base, B: &material.NormalMapped{Base: m, Normal: p.Normal}, Amount: amount}
	}
	var m material.Physical = &material.NormalMapped{Base: plastic, Normal: p.Normal}
	m = over(m, &material.DiffuseTransmission{Transmittance: p.DiffuseTransmissionColor}, p.DiffuseTransmission)
	m = over(m, &material.Dielectric{IOR: plastic.IOR, Thin: !p.Solid, Roughness: rough, Reflectance: white, Transmittance: p.BaseColor}, p.Transmission)
	m = over(m, &material.Conductor{Reflectance: p.BaseColor, Tint: white, Roughness: rough}, p.Metallic)
	return w.material(stem, m, c)
}

func (w *writer) areaLight(radiance material.Color, twoSided bool) string {
	if len(model.ImagesOf(radiance)) > 0 {
		w.note("approximated: textures that glow, by their mean")
	}
	return fmt.Sprintf(`%s "bool twosided" %t`, glow("L", model.MeanOf(radiance)), twoSided)
}

// medium defines one that absorbs and holds some media, and returns its name. That is empty for a vacuum.
func (w *writer) medium(absorption geom.RGB, media []*material.Media) string {
	var scattering geom.RGB
	g := 0.0
	for _, m := range media {
		if !m.Uniform() || !m.Emission.IsBlack() {
			w.note("left out: media that glow or vary")
			continue
		}
		if absorption, scattering = absorption.Add(m.Absorption), scattering.Add(m.Scattering); m.Phase == material.HenyeyGreenstein {
			g = m.Eccentricity
		}
	}
	if absorption.IsBlack() && scattering.IsBlack() {
		return ""
	}
	name := w.name("medium")
	w.Printf("MakeNamedMedium %q \"string type\" \"homogeneous\" %s %s \"float g\" %.6g\n", name, glow("sigma_a", absorption), glow("sigma_s", scattering), g)
	return name
}
