package mitsuba

import (
	"cmp"
	"fmt"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes/model"
)

func (w *writer) nameOf(m *model.Material) string {
	number, _ := w.materials.Of(m)
	return fmt.Sprintf("%s_%d", model.PlainName(m.Name), number+1)
}

func (w *writer) defineMaterial(m *model.Material) {
	if _, fresh := w.materials.Of(m); fresh {
		surface, _ := emissionOf(m.Surface)
		w.bsdf(surface, fmt.Sprintf(`id="%s"`, w.nameOf(m)))
	}
}

// bsdf writes a surface, but for its emission. Id is an attribute, or empty.
func (w *writer) bsdf(m material.Physical, id string) {
	plugin := func(kind string, properties func(), inner ...material.Physical) {
		w.within("bsdf", fmt.Sprintf(`type="%s" %s`, kind, id), func() {
			properties()
			for _, m := range inner {
				w.bsdf(m, "")
			}
		})
	}
	switch m := m.(type) {
	case nil:
		w.bsdf(&material.Diffuse{}, id)
	case material.Null:
		plugin("null", func() {})
	case *material.Emissive:
		w.bsdf(m.Base, id)
	case *material.Diffuse:
		plugin("diffuse", func() { w.color("reflectance", (&model.Material{Surface: m}).Principled(&w.model.Notes).BaseColor) })
	case *material.Conductor:
		plugin(roughened("conductor", m.Roughness), func() { w.conductor(m) })
	case *material.Dielectric:
		plugin(dielectricKind(m), func() {
			w.boundary(m.IOR, cmp.Or(m.OuterIOR, 1), m.Roughness, m.Reflectance)
			w.color("specular_transmittance", m.Transmittance)
		})
	case *material.Plastic:
		plugin(roughened("plastic", m.Roughness), func() {
			w.boundary(m.IOR, 1, w.even(m.Roughness), m.Specular)
			w.color("diffuse_reflectance", m.Diffuse)
			w.property("nonlinear", m.Nonlinear)
		})
	case *material.TwoSided:
		plugin("twosided", func() {
			if w.bsdf(m.Front, ""); m.Back != nil {
				w.bsdf(m.Back, "")
			}
		})
	case *material.Mask:
		plugin("mask", func() { w.scalar("opacity", model.AsScalar(m.Opacity)) }, m.Base)
	case *material.Blend:
		plugin("blendbsdf", func() { w.scalar("weight", m.Amount) }, m.A, m.B)
	case *material.BumpMapped:
		plugin("bumpmap", func() {
			w.texture("texture", material.Mapped(m.Height.Map))
			w.property("scale", m.Height.Value)
		}, m.Base)
	case *material.NormalMapped:
		plugin("normalmap", func() { w.texture("normalmap", material.Mapped(m.Normal.Map)) }, m.Base)
	case *material.Hair:
		plugin("hair", func() { w.hair(m) })
	case disney:
		plugin(m.kind(), func() { w.principled(m) })
	default:
		w.bsdf(w.layers((&model.Material{Surface: m}).Principled(&w.model.Notes)), id)
	}
}

func dielectricKind(m *material.Dielectric) string {
	if m.Thin {
		return "thindielectric"
	}
	return roughened("dielectric", m.Roughness)
}

func roughened(kind string, r material.Roughness) string {
	if r.U.Value == 0 && r.V.Value == 0 {
		return kind
	}
	return "rough" + kind
}

// even returns a roughness that is one number, as plastic needs.
func (w *writer) even(r material.Roughness) material.Roughness {
	if r.U != r.V || r.U.Map != nil {
		w.note("approximated: the roughness of plastics, by its mean")
	}
	return material.IsotropicRoughness(r.Distribution, material.Number((r.U.Mean()+r.V.Mean())/2))
}

func (w *writer) roughness(r material.Roughness) {
	if roughened("", r) == "" {
		return
	}
	w.property("distribution", map[bsdf.Distribution]string{bsdf.GGX: "ggx", bsdf.Beckmann: "beckmann"}[r.Distribution])
	if r.U == r.V {
		w.scalar("alpha", r.U)
		return
	}
	w.scalar("alpha_u", r.U)
	w.scalar("alpha_v", r.V)
}

func (w *writer) boundary(inner, outer float64, r material.Roughness, tint material.Color) {
	w.property("int_ior", inner)
	w.property("ext_ior", outer)
	w.roughness(r)
	w.color("specular_reflectance", tint)
}

func (w *writer) conductor(m *material.Conductor) {
	tint := m.Tint
	if !m.Reflectance.Value.IsBlack() {
		w.note("approximated: metals that turn white when grazed, by ones that keep their colour")
		tint = model.Times(tint, m.Reflectance)
	} else if !m.Eta.Value.IsBlack() || !m.K.Value.IsBlack() {
		w.color("eta", m.Eta)
		w.color("k", m.K)
	}
	w.roughness(m.Roughness)
	w.color("specular_reflectance", tint)
}

// A disney is the part of a principled surface that Mitsuba's plugins of that name take.
type disney struct{ *material.Principled }

func (m disney) kind() string {
	if m.DiffuseTransmission.Value > 0 || m.Transmission.Value > 0 && !m.Solid {
		return "principledthin"
	}
	return "principled"
}

// layers takes a principled surface apart into plugins.
func (w *writer) layers(p *material.Principled) (m material.Physical) {
	switch {
	case p.Transmission.Value > 0 || p.DiffuseTransmission.Value > 0:
		m = disney{p}
	case max(p.Metallic.Value, p.Specular.Value, p.Coat.Value, p.Sheen.Value.Max()) == 0:
		m = &material.TwoSided{Front: &material.Diffuse{Reflectance: p.BaseColor}}
	default:
		m = &material.TwoSided{Front: disney{p}}
	}
	if p.Normal.Map != nil {
		m = &material.NormalMapped{Base: m, Normal: p.Normal}
	}
	switch p.AlphaMode {
	case material.AlphaOpaque:
	case material.AlphaBlend:
		m = &material.Mask{Base: m, Opacity: model.AsColor(p.Alpha)}
	default:
		coverage := func(at *material.Interaction) (geom.RGB, float64) { return geom.Grey(model.Coverage(p, at)), 1 }
		opacity := material.Grey(model.Coverage(p, new(model.Probe).Interaction()))
		if image := model.Paint([]material.Map{p.Alpha.Map}, true, &w.model.Notes, coverage); image != nil {
			opacity = material.Mapped(image)
		}
		m = &material.Mask{Base: m, Opacity: opacity}
	}
	return m
}

func (w *writer) principled(m disney) {
	w.note("approximated: glTF's principled material, by Disney's")
	if m.Iridescence.Value > 0 || m.SpecularColor != material.Grey(1) || m.CoatNormal.Map != nil || m.AnisotropyRotation != 0 || m.AnisotropyMap != nil {
		w.note("left out: iridescence, tints of highlights, normal maps of coats, and the direction of anisotropy")
	}
	given := func(name string, s material.Scalar, factor float64) {
		if s.Value *= factor; s.Value > 0 {
			w.scalar(name, s)
		}
	}
	w.color("base_color", m.BaseColor)
	w.scalar("roughness", m.Roughness)
	given("anisotropic", m.Anisotropy, 1)
	given("spec_trans", m.Transmission, 1)
	given("sheen", model.AsScalar(m.Sheen), 1)
	ior := max(cmp.Or(m.IOR, 1.5), 1.001) // Mitsuba refuses 1
	if m.kind() == "principledthin" {
		w.property("eta", ior)
		given("diff_trans", m.DiffuseTransmission, 2)
		return
	}
	given("metallic", m.Metallic, 1)
	if m.Transmission.Value > 0 || m.Specular == material.Number(1) {
		w.property("eta", ior)
	} else {
		w.property("specular", max(m.Specular.Mean()*geom.Square((ior-1)/(ior+1))/0.08, 1e-3))
	}
	if given("clearcoat", m.Coat, 1/coatShare); m.Coat.Value > 0 {
		w.property("clearcoat_gloss", geom.Clamp((geom.Square(m.CoatRoughness.Mean())-dullCoat)/(glossyCoat-dullCoat), 0, 1))
	}
}
