package pbrt

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/material"
	"irradia/scenes/model"
)

type definedMaterial struct {
	*statement
	name string
	built[material.Physical]
}

// A materialUse is a material as shapes have it. It may be defined later, under its name.
type materialUse struct {
	position
	name    string
	defined *definedMaterial
}

var defaultMaterial = &material.TwoSided{Front: &material.Diffuse{Reflectance: material.Grey(0.5)}}

func (r *reader) surfaceOf(use *materialUse) material.Physical {
	if use == nil {
		return defaultMaterial
	}
	d := use.defined
	if d == nil {
		d = lookUp(r.materials, use.position, use.name, "material")
	}
	return d.get(d.statement, func() material.Physical { return d.withRelief(d.surface()) })
}

// surface returns the material of either version, without its bumps.
func (s *statement) surface() material.Physical {
	switch s.kind {
	case "interface", "none", "":
		return material.Null{}
	case "diffuse":
		return twoSided(&material.Diffuse{Reflectance: s.albedo("reflectance", 0.5)})
	case "diffusetransmission":
		scale := material.Grey(s.float("scale", 1))
		return &material.DiffuseTransmission{
			Reflectance: model.Times(s.albedo("reflectance", 0.25), scale), Transmittance: model.Times(s.albedo("transmittance", 0.25), scale),
		}
	case "conductor":
		return twoSided(s.conductor("", 1, 0))
	case "dielectric", "thindielectric":
		glass := material.Glass(s.index(1.5, "eta"))
		if glass.Thin = s.kind == "thindielectric"; !glass.Thin {
			glass.Roughness = s.roughness("", 0)
		}
		return glass
	case "coateddiffuse":
		return twoSided(s.coatedDiffuse())
	case "coatedconductor":
		ior := s.index(1.5, "interface.eta")
		return twoSided(&material.Coated{
			Base: s.conductor("conductor.", ior, 0), IOR: ior, Roughness: s.roughness("interface.", 0),
			Absorption: model.AsColor(s.layer()), Specular: material.Grey(1),
		})
	case "mix":
		return s.mix()
	case "subsurface", "kdsubsurface":
		return twoSided(s.subsurface())
	case "hair":
		return s.hair()
	case "measured", "fourier":
		s.replaced("a matte grey")
		return defaultMaterial
	}
	return s.surfaceV3()
}

// twoSided is needed by all that let no light through, since pbrt's surfaces are alike from behind.
func twoSided(m material.Physical) material.Physical { return &material.TwoSided{Front: m} }

// albedo is color for a share of light, which pbrt limits to 1.
func (s *statement) albedo(name string, otherwise float64) material.Color {
	c := s.color(name, otherwise)
	if c.Map == nil {
		c.Value = c.Value.Map(func(v float64) float64 { return min(v, 1) })
	}
	return c
}

// index returns an index of refraction, which is one number for all colours and places.
func (s *statement) index(otherwise float64, names ...string) float64 {
	p := s.find(names...)
	if p == nil {
		return otherwise
	}
	if p.kind != "float" {
		s.r.Notes.Add("approximated: indices of refraction that vary with colour or place, by their mean")
	}
	ior := s.scalar(p.name, otherwise).Mean()
	if !(ior >= 0 && ior <= 100) {
		p.fail("got %g for %q, want an index of refraction from 0 to 100", ior, p.name)
	}
	if ior < 0.01 {
		return 1 // as pbrt does for 0
	}
	return ior
}

// roughness reads the parameters that start with a prefix.
func (s *statement) roughness(prefix string, otherwise float64) material.Roughness {
	remap, both := s.flag("remaproughness", true), s.scalar(prefix+"roughness", otherwise)
	alpha := func(name string) material.Scalar {
		a := both
		if s.find(prefix+name) != nil {
			a = s.scalar(prefix+name, 0)
		}
		switch a.Value = max(a.Value, 0); {
		case !remap:
			return a
		case s.isV3():
			return s.alphaV3(a)
		}
		return model.Raised(a, 0.5)
	}
	r := material.Roughness{Distribution: bsdf.CorrelatedGGX, U: alpha("uroughness")}
	if r.V = r.U; s.find(prefix+"uroughness", prefix+"vroughness") != nil {
		r.V = alpha("vroughness")
	}
	return r
}

// conductor reads a metal that lies in a medium with some index of refraction. It is copper unless it says otherwise.
func (s *statement) conductor(prefix string, around, roughness float64) *material.Conductor {
	m := &material.Conductor{Tint: material.Grey(1), Roughness: s.roughness(prefix, roughness)}
	if s.find("reflectance") != nil {
		if m.Reflectance = s.albedo("reflectance", 0); m.Reflectance.Value.IsBlack() {
			m.Tint = material.Color{}
		}
		return m
	}
	part := func(name string, copper geom.RGB) material.Color {
		if s.find(prefix+name) == nil {
			return material.RGB(copper.Scale(1 / around))
		}
		return model.Times(s.color(prefix+name, 0), material.Grey(1/around))
	}
	eta, k, _ := material.Metal("Cu")
	m.Eta, m.K = part("eta", eta), part("k", k)
	return m
}

// layer returns the optical thickness of a coat.
func (s *statement) layer() material.Scalar {
	s.approximated("a formula in place of pbrt's random walk through its layers")
	s.ignore("maxdepth", "nsamples", "g")
	if !s.color("albedo", 0).Value.IsBlack() {
		s.r.Notes.Add("left out: scattering within coats")
	}
	thickness := s.scalar("thickness", 0.01)
	thickness.Value = max(thickness.Value, 0)
	return thickness
}

func (s *statement) coatedDiffuse() *material.Plastic {
	const crossings = 3 // the mean way through the coat from one bounce to the next, in thicknesses
	kept := material.Grey(geom.Exp(-crossings * s.layer().Mean()))
	m := s.plastic(model.Times(s.albedo("reflectance", 0.5), kept), 1.5)
	m.Nonlinear = true
	return m
}

func (s *statement) plastic(diffuse material.Color, ior float64) *material.Plastic {
	return &material.Plastic{Diffuse: diffuse, Specular: material.Grey(1), IOR: s.index(ior, "eta"), Roughness: s.roughness("", 0)}
}

func (s *statement) mix() material.Physical {
	named := func(p *parameter, name string) material.Physical {
		return s.r.surfaceOf(&materialUse{position: p.position, name: name})
	}
	amount := s.scalar("amount", 0.5)
	if first := s.find("namedmaterial1"); first != nil { // in pbrt-v3 the amount is that of the first
		second := s.require("namedmaterial2")
		return &material.Blend{A: named(second, second.text()), B: named(first, first.text()), Amount: amount}
	}
	p := s.require("materials")
	if len(p.strings) != 2 {
		p.fail("got %d materials to mix, want 2", len(p.strings))
	}
	return &material.Blend{A: named(p, p.strings[0]), B: named(p, p.strings[1]), Amount: amount}
}

func (s *statement) subsurface() *material.Plastic {
	color := s.albedo("Kd", 0.5)
	if s.find("reflectance") != nil {
		color = s.albedo("reflectance", 0)
	} else if s.kind == "subsurface" {
		absorption, scattering := s.coefficients("name", milk)
		scattering = scattering.Scale(1 - s.within("g", 0, -1, 1))
		color = material.RGB(geom.RGB{
			R: dipoleAlbedo(absorption.R, scattering.R), G: dipoleAlbedo(absorption.G, scattering.G), B: dipoleAlbedo(absorption.B, scattering.B),
		})
	}
	m := s.plastic(color, 1.33)
	s.replaced("plastic of its colour")
	return m
}

// dipoleAlbedo returns the share of light that a deep, watery medium sends back
// (Jensen et al., A Practical Model for Subsurface Light Transport, 2001).
func dipoleAlbedo(absorption, scattering float64) float64 {
	const boundary = 2.8
	if scattering == 0 {
		return 0
	}
	albedo := scattering / (scattering + absorption)
	decay := math.Sqrt(3 * (1 - albedo))
	return albedo / 2 * (1 + geom.Exp(-4.0/3*boundary*decay)) * geom.Exp(-decay)
}

func (s *statement) withRelief(m material.Physical) material.Physical {
	if s.find("normalmap") != nil {
		s.ignore("displacement") // the normal map wins
		if picture := s.picture("normalmap"); picture != nil {
			normals := material.NewImageMap(material.ImageMap{Bitmap: picture, Curve: imageio.Linear})
			return &material.NormalMapped{Base: m, Normal: material.NormalMap{Map: normals, Scale: 1}}
		}
	}
	if p := s.find("displacement", "bumpmap"); p != nil {
		if height := s.scalar(p.name, 0); height.Map != nil {
			return &material.BumpMapped{Base: m, Height: height}
		}
	}
	return m
}
