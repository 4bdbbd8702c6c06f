package model

import (
	"cmp"
	"math"

	"irradia/internal/geom"
	"irradia/internal/material"
)

// Principled returns a new principled surface that is as near to m as can be, and notes what is lost.
// Its parameters may have maps of any kind: [Paint] makes pictures of them.
func (m *Material) Principled(notes *Notes) *material.Principled {
	return approximator{notes}.principled(m.Surface)
}

type approximator struct{ *Notes }

func (a approximator) principled(m material.Physical) *material.Principled {
	switch m := m.(type) {
	case *material.Principled:
		return new(*m)
	case *material.Diffuse:
		if m.Sigma.Value > 0 {
			a.Add("approximated: rough matte surfaces, by smooth ones")
		}
		return MatteSurface(m.Reflectance)
	case *material.DiffuseTransmission:
		return translucent(m)
	case *material.Conductor:
		return a.metal(m)
	case *material.Plastic:
		p := a.glossy(m.Diffuse, m.Roughness, m.IOR)
		p.SpecularColor = m.Specular
		return p
	case *material.Dielectric:
		p := a.glossy(m.Transmittance, m.Roughness, m.IOR/cmp.Or(m.OuterIOR, 1))
		p.Transmission, p.Solid, p.SpecularColor = material.Number(1), !m.Thin, m.Reflectance
		return p
	case *material.Hair:
		a.Add("approximated: hair, by plastic of its colour")
		p := MatteSurface(m.CoatColor())
		p.Specular, p.IOR, p.Roughness = material.Number(1), m.IOR, material.Number(math.Sqrt(m.Roughness.Mean()))
		return p
	case *material.Blend:
		return a.blend(a.principled(m.A), a.principled(m.B), m.Amount)
	case material.Null:
		return a.wrapped(&material.Mask{Base: MatteSurface(material.Color{})})
	case nil:
		return MatteSurface(material.Color{})
	}
	return a.wrapped(m)
}

// wrapped takes the materials that change another.
func (a approximator) wrapped(m material.Physical) (p *material.Principled) {
	switch m := m.(type) {
	case *material.TwoSided:
		if m.Back != nil {
			a.Add("approximated: surfaces whose sides differ, by their fronts")
		}
		p = a.principled(m.Front)
		p.DoubleSided = true
	case *material.Mask:
		if p = a.principled(m.Base); p.AlphaMode == material.AlphaOpaque {
			p.Alpha = material.Number(1)
		}
		p.Alpha, p.AlphaMode = AsScalar(Times(AsColor(p.Alpha), m.Opacity)), material.AlphaBlend
	case *material.Emissive:
		p = a.principled(m.Base)
		p.Emission, p.DoubleSided = m.Radiance, m.TwoSided
	case *material.Coated:
		a.Add("approximated: coatings, by a clear coat")
		p = a.principled(m.Base)
		absorption, _ := m.Absorption.Range()
		p.BaseColor.Value = p.BaseColor.Value.Mul(absorption.Scale(-2).Map(geom.Exp))
		p.Coat, p.CoatRoughness = material.Number(1), Raised(m.Roughness.U, 0.5)
	case *material.NormalMapped:
		p = a.principled(m.Base)
		p.Normal = m.Normal
	case *material.BumpMapped:
		a.Add("left out: bump maps")
		p = a.principled(m.Base)
	default:
		a.Add("approximated: materials of the kind %T, by a matte grey", m)
		p = MatteSurface(material.Grey(0.5))
	}
	return p
}

func (a approximator) glossy(color material.Color, r material.Roughness, ior float64) *material.Principled {
	a.Add("approximated: metals, plastics and glass, by principled materials")
	p := MatteSurface(color)
	p.Specular, p.IOR, p.Roughness = material.Number(1), ior, Raised(r.U, 0.5)
	// In glTF, alpha along the tangent runs from that across it to 1, with the square of the anisotropy.
	if along, across := r.U.Mean(), r.V.Mean(); along != across {
		if p.Roughness = Raised(r.V, 0.5); along < across {
			p.Roughness, p.AnisotropyRotation, along, across = Raised(r.U, 0.5), math.Pi/2, across, along
		}
		p.Anisotropy = material.Number(math.Sqrt(geom.Clamp((along-across)/max(1-across, 1e-6), 0, 1)))
	}
	return p
}

func (a approximator) metal(m *material.Conductor) *material.Principled {
	color := m.Reflectance
	if color.Value.IsBlack() {
		eta, _ := m.Eta.Range()
		k, _ := m.K.Range()
		headOn := func(eta, k float64) float64 {
			return (geom.Square(eta-1) + geom.Square(k)) / (geom.Square(eta+1) + geom.Square(k))
		}
		color = material.RGB(geom.RGB{R: headOn(eta.R, k.R), G: headOn(eta.G, k.G), B: headOn(eta.B, k.B)})
	}
	p := a.glossy(Times(color, m.Tint), m.Roughness, 1.5)
	p.Metallic = material.Number(1)
	return p
}

func translucent(m *material.DiffuseTransmission) *material.Principled {
	reflected, passed := AsScalar(m.Reflectance).Mean(), AsScalar(m.Transmittance).Mean()
	p := MatteSurface(m.Reflectance)
	if passed > 0 {
		share := passed / (passed + reflected)
		p.DiffuseTransmission, p.DiffuseTransmissionColor = material.Number(share), Times(m.Transmittance, material.Grey(1/share))
		p.BaseColor = Times(m.Reflectance, material.Grey(1/max(1-share, 1e-6)))
	}
	return p
}

// blend mixes the parameters of two surfaces. What cannot be mixed is taken from the one that counts more.
func (a approximator) blend(first, second *material.Principled, amount material.Scalar) *material.Principled {
	a.Add("approximated: blends of materials, by blends of their parameters")
	mix := func(x, y material.Color) material.Color {
		switch {
		case x == y:
			return x
		case x.Map == nil && y.Map == nil && amount.Map == nil:
			return material.RGB(x.Value.Lerp(y.Value, amount.Value))
		}
		return material.Mapped(&material.Mix{A: x, B: y, Amount: amount})
	}
	p := new(*first)
	if amount.Mean() > 0.5 {
		*p = *second
	}
	colors, scalars, _ := slotsOf(p)
	firstColors, firstScalars, _ := slotsOf(first)
	secondColors, secondScalars, _ := slotsOf(second)
	for i, c := range colors {
		*c = mix(*firstColors[i], *secondColors[i])
	}
	for i, s := range scalars {
		*s = AsScalar(mix(AsColor(*firstScalars[i]), AsColor(*secondScalars[i])))
	}
	p.AlphaMode = max(first.AlphaMode, second.AlphaMode)
	return p
}
