package mitsuba

import (
	"math"
	"strings"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes/model"
)

func (r *reader) bsdf(e *element) material.Physical {
	return once(r, e, func() material.Physical {
		if e.ignore("sample_visible"); wrappers[e.kind()] != [2]int{} {
			return r.wrapper(e)
		}
		return r.simple(e)
	})
}

// simple reads a BSDF that holds no other.
func (r *reader) simple(e *element) material.Physical {
	switch kind := e.kind(); kind {
	case "diffuse", "roughdiffuse":
		m := &material.Diffuse{Reflectance: r.color(e, "reflectance", 0.5)}
		if e.property("diffuseReflectance") != nil {
			m.Reflectance = r.color(e, "diffuseReflectance", 0.5)
		}
		if e.ignore("useFastApprox"); kind == "roughdiffuse" {
			m.Sigma = r.scalar(e, "alpha", 0.2)
			m.Sigma.Value /= math.Sqrt2
		}
		return m
	case "difftrans":
		return &material.DiffuseTransmission{Transmittance: r.color(e, "transmittance", 0.5)}
	case "conductor", "roughconductor":
		return r.conductor(e)
	case "dielectric", "roughdielectric", "thindielectric":
		return &material.Dielectric{
			IOR: e.ior("int_ior", "bk7"), OuterIOR: e.ior("ext_ior", "air"), Thin: kind == "thindielectric", Roughness: r.roughness(e),
			Reflectance: r.color(e, "specular_reflectance", 1), Transmittance: r.color(e, "specular_transmittance", 1),
		}
	case "plastic", "roughplastic":
		return &material.Plastic{
			Diffuse: r.color(e, "diffuse_reflectance", 0.5), Specular: r.color(e, "specular_reflectance", 1),
			IOR: e.ior("int_ior", "polypropylene") / e.ior("ext_ior", "air"), Roughness: r.roughness(e), Nonlinear: e.flag("nonlinear", false),
		}
	case "phong", "ward":
		return r.highlighted(e)
	case "principled", "principledthin":
		return r.principled(e)
	case "hair":
		return r.hair(e)
	case "null":
		return material.Null{}
	}
	r.note("approximated: the bsdf %.40q, which is not supported, by a matte grey", e.kind())
	e.skip()
	return &material.Diffuse{Reflectance: material.Grey(0.5)}
}

// iors are the indices of refraction that the manual names.
var iors = map[string]float64{
	"vacuum": 1, "helium": 1.000036, "hydrogen": 1.000132, "air": 1.000277, "carbon dioxide": 1.00045,
	"water": 1.333, "acetone": 1.36, "ethanol": 1.361, "carbon tetrachloride": 1.461, "glycerol": 1.4729,
	"benzene": 1.501, "silicone oil": 1.52045, "bromine": 1.661, "water ice": 1.31, "fused quartz": 1.458,
	"pyrex": 1.47, "acrylic glass": 1.49, "polypropylene": 1.49, "bk7": 1.5046, "sodium chloride": 1.544,
	"amber": 1.55, "pet": 1.575, "diamond": 2.419,
}

// ior reads a number, or the name of a substance.
func (e *element) ior(name, otherwise string) float64 {
	p := e.property(name)
	if p == nil || p.tag != "string" {
		return e.within(name, iors[otherwise], 0.01, 100)
	}
	ior, known := iors[strings.ToLower(p.need("value"))]
	if !known {
		p.fail("got %.40q, want a number, or a substance such as water, bk7 or diamond", p.need("value"))
	}
	return ior
}

// roughness is zero for the plugins that are smooth.
func (r *reader) roughness(e *element) material.Roughness {
	if !strings.HasPrefix(e.kind(), "rough") {
		return material.Roughness{}
	}
	distribution := bsdf.Beckmann
	switch e.choice("distribution", "beckmann", "ggx", "phong", "as") {
	case "ggx":
		distribution = bsdf.GGX
	case "phong", "as":
		r.note("approximated: Phong's microfacets, by Beckmann's")
	}
	return r.alphas(e, distribution)
}

func (r *reader) alphas(e *element, distribution bsdf.Distribution) material.Roughness {
	if e.property("alpha_u", "alpha_v") != nil {
		return material.Roughness{Distribution: distribution, U: r.scalar(e, "alpha_u", 0.1), V: r.scalar(e, "alpha_v", 0.1)}
	}
	return material.IsotropicRoughness(distribution, r.scalar(e, "alpha", 0.1))
}

func (r *reader) conductor(e *element) material.Physical {
	m, name, outer := &material.Conductor{Tint: r.color(e, "specular_reflectance", 1), Roughness: r.roughness(e)}, "none", "vacuum"
	if e.old {
		name, outer = "Cu", "air"
	}
	if name = strings.ToLower(e.text("material", name)); name != "none" {
		eta, k, known := material.Metal(strings.TrimSuffix(name, "_palik"))
		if !known {
			e.property("material").fail("got %.40q, want none, or the formula of a metal such as Au, Ag, Al or Cu", name)
		}
		m.Eta, m.K = material.RGB(eta), material.RGB(k)
	}
	if e.property("eta", "k") != nil && name == "none" {
		m.K = material.Grey(1)
	}
	if e.property("eta") != nil {
		m.Eta = r.color(e, "eta", 0)
	}
	if e.property("k") != nil {
		m.K = r.color(e, "k", 0)
	}
	relative := 1 / e.ior("extEta", outer)
	m.Eta.Value, m.K.Value = m.Eta.Value.Scale(relative), m.K.Value.Scale(relative)
	return m
}

// highlighted adds a rough mirror to a matte base: the mean of two doubles is their sum.
func (r *reader) highlighted(e *element) material.Physical {
	r.note("approximated: the bsdf %q, by a matte base and a rough mirror", e.kind())
	roughness := r.alphas(e, bsdf.Beckmann)
	if e.ignore("variant", "ensureEnergyConservation"); e.kind() == "phong" {
		// Beckmann's slope is √(2/(n+2)) for Blinn's exponent n, and Phong's is a quarter of Blinn's.
		roughness = material.IsotropicRoughness(bsdf.Beckmann, material.Number(math.Sqrt(2/(float64(4*r.plain(e, "exponent", 30).R)+2))))
	}
	diffuse, specular := r.color(e, "diffuse_reflectance", 0.5), r.color(e, "specular_reflectance", 0.2)
	_, mostDiffuse := diffuse.Range()
	_, mostSpecular := specular.Range()
	double := material.Grey(2 / max(mostDiffuse.Add(mostSpecular).Max(), 1))
	return &material.Blend{
		A: &material.Diffuse{Reflectance: model.Times(diffuse, double)}, B: &material.Conductor{Tint: model.Times(specular, double), Roughness: roughness},
		Amount: material.Number(0.5),
	}
}

// wrappers gives the BSDFs that hold others, with the least and the most that they hold.
var wrappers = map[string][2]int{
	"twosided": {1, 2}, "mask": {1, 1}, "blendbsdf": {2, 2}, "mixturebsdf": {1, 100},
	"bumpmap": {1, 1}, "bump": {1, 1}, "normalmap": {1, 1}, "coating": {1, 1}, "roughcoating": {1, 1},
}

func (r *reader) wrapper(e *element) material.Physical {
	var inner []material.Physical
	for _, child := range e.plugins("bsdf") {
		inner = append(inner, r.bsdf(child))
	}
	if counts := wrappers[e.kind()]; len(inner) < counts[0] || len(inner) > counts[1] {
		e.fail("got %d BSDFs in a %s, want %d", len(inner), e.kind(), min(max(len(inner), counts[0]), counts[1]))
	}
	relief := func() material.Color {
		texture := e.plugin("texture")
		if texture == nil {
			e.fail("the %s has no texture", e.kind())
		}
		return r.colorOf(texture, false)
	}
	switch e.kind() {
	case "twosided":
		return &material.TwoSided{Front: inner[0], Back: append(inner, nil)[1]}
	case "mask":
		return &material.Mask{Base: inner[0], Opacity: r.color(e, "opacity", 0.5)}
	case "blendbsdf":
		if e.property("weight") == nil && e.plugin("texture") != nil {
			return &material.Blend{A: inner[0], B: inner[1], Amount: model.AsScalar(relief())}
		}
		return &material.Blend{A: inner[0], B: inner[1], Amount: r.scalar(e, "weight", 0.5)}
	case "mixturebsdf":
		return e.mixture(inner)
	case "normalmap":
		return &material.NormalMapped{Base: inner[0], Normal: material.NormalMap{Map: relief(), Scale: 1}}
	case "bumpmap", "bump":
		return &material.BumpMapped{Base: inner[0], Height: model.AsScalar(model.Times(relief(), material.Grey(e.number("scale", 1))))}
	}
	return &material.Coated{
		Base: inner[0], IOR: e.ior("int_ior", "bk7") / e.ior("ext_ior", "air"), Roughness: r.roughness(e), Specular: r.color(e, "specular_reflectance", 1),
		Absorption: model.Times(r.color(e, "sigmaA", 0), material.Grey(e.within("thickness", 1, 0, math.MaxFloat32))),
	}
}

// mixture blends in one BSDF after another. Weights that sum to less than 1 leave the rest black.
func (e *element) mixture(inner []material.Physical) material.Physical {
	weights := words(strings.ReplaceAll(e.text("weights", ""), ";", " "))
	if e.ignore("ensureEnergyConservation"); len(weights) != len(inner) {
		e.fail("got %d weights for %d BSDFs", len(weights), len(inner))
	}
	whole, total := inner[0], max(e.parse(weights[0]), 0)
	for i := 1; i < len(inner); i++ {
		if weight := e.parse(weights[i]); weight > 0 {
			total += weight
			whole = &material.Blend{A: whole, B: inner[i], Amount: material.Number(weight / total)}
		}
	}
	if total < 1-1e-6 {
		whole = &material.Blend{A: &material.Diffuse{}, B: whole, Amount: material.Number(total)}
	}
	return whole
}

// Disney's clear coat of 1 is a quarter of a real one, and its alpha runs between these as its gloss grows.
const (
	coatShare            = 0.25
	dullCoat, glossyCoat = 0.1, 0.001
)

// principled takes Disney's parameters for glTF's.
func (r *reader) principled(e *element) material.Physical {
	r.note("approximated: Disney's principled material, by glTF's")
	p := model.MatteSurface(r.color(e, "base_color", 0.5))
	p.Metallic, p.Roughness, p.Specular = r.scalar(e, "metallic", 0), r.scalar(e, "roughness", 0.5), material.Number(1)
	p.Transmission, p.Anisotropy = r.scalar(e, "spec_trans", 0), r.scalar(e, "anisotropic", 0)
	headOn := math.Sqrt(0.08 * e.within("specular", 0.5, 0, 10))
	p.IOR = e.within("eta", (1+headOn)/(1-headOn), 0.01, 100)
	tinted := func(name string) material.Color {
		share := min(r.plain(e, name, 0).R, 1)
		if share == 0 { // the base's picture need not be decoded
			return material.Grey(1)
		}
		base, _ := p.BaseColor.Range()
		return material.RGB(geom.Grey(1).Lerp(base.Scale(1/max(base.Luminance(), 1e-6)), share))
	}
	p.SpecularColor, p.Sheen, p.SheenRoughness = tinted("spec_tint"), model.Times(r.color(e, "sheen", 0), tinted("sheen_tint")), material.Number(0.5)
	p.Coat, p.CoatRoughness = r.scalar(e, "clearcoat", 0), material.Number(math.Sqrt(geom.Lerp(dullCoat, glossyCoat, min(r.plain(e, "clearcoat_gloss", 0).R, 1))))
	if p.Coat.Value *= coatShare; e.kind() == "principled" {
		p.Solid = p.Transmission.Value > 0
	} else {
		p.DiffuseTransmission, p.DiffuseTransmissionColor = r.scalar(e, "diff_trans", 0), p.BaseColor
		p.DiffuseTransmission.Value /= 2
	}
	for _, child := range e.children {
		if child.key == "flatness" || strings.HasSuffix(child.key, "samplingrate") {
			child.skip()
		}
	}
	return p
}
