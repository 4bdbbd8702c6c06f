package tessellate

import (
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes/model"
)

// physicalLook adds what a physical layer of some pigment does at a probe. It takes the base
// colour for matte, since [converter.materialFor] keeps the layer's other parameters as they are.
func (k *looker) physicalLook(l *look, m material.Physical, pigment geom.RGBFT) {
	p := remembered(&k.principled, m, func() *material.Principled { return (&model.Material{Surface: m}).Principled(&model.Notes{}) })
	if hair, ok := m.(*material.Hair); ok && !hair.ByColor() {
		pigment.RGB = geom.Grey(1)
	}
	at := k.probe.Interaction()
	coverage := model.Coverage(p, at)
	shown, color := l.passing.Scale(coverage*max(1-pigment.Filter-pigment.Transmit, 0)), p.BaseColor.At(at).Mul(pigment.RGB)
	if p.Unlit {
		l.glow = l.glow.Add(shown.Mul(color))
	} else {
		l.diffuse, l.glow = l.diffuse.Add(shown.Mul(color)), l.glow.Add(shown.Mul(p.Emission.At(at)))
	}
	l.passing = l.passing.Mul(geom.Grey(1).Lerp(geom.Grey(pigment.Transmit).AddScaled(pigment.RGB, pigment.Filter), coverage))
}

// hasColorMaps reports whether what [looker.physicalLook] finds varies.
func hasColorMaps(m material.Physical) bool {
	p := (&model.Material{Surface: m}).Principled(&model.Notes{})
	return p.BaseColor.Map != nil || p.Emission.Map != nil || p.Alpha.Map != nil
}

// physical returns the material of a surface whose texture is one physical layer, or else nil.
func (s *surface) physical() material.Physical {
	if texture, _ := s.textureOf(s.vertices[0].paint); len(texture.Layers) == 1 {
		return texture.Layers[0].Finish.Physical
	}
	return nil
}

// A materialKey is what [converter.materialFor] makes a material of.
type materialKey struct {
	model.Basic
	physical material.Physical
	interior *material.Interior
}

func (s *surface) keyOf(b model.Basic) materialKey {
	if m := s.physical(); m != nil && !b.Unlit {
		return materialKey{b, m, s.interior}
	}
	return materialKey{Basic: b}
}

// materialFor takes colour, emission and alpha from the basic material, and all else from the physical one if there is one.
func (c *converter) materialFor(key materialKey) *model.Material {
	return remembered(&c.materials, key, func() *model.Material {
		m := key.Material()
		if key.physical == nil {
			return m
		}
		basic, p := m.Surface.(*material.Principled), (&model.Material{Surface: key.physical}).Principled(&c.model.Notes)
		p.BaseColor, p.Emission, p.Alpha, p.AlphaMode = material.Color{}, material.Color{}, material.Scalar{}, basic.AlphaMode
		if model.Level(p, func(material.Map) bool { return true }) {
			c.note("approximated: patterns in the parameters of principled finishes, by their means")
		}
		p.BaseColor, p.Emission, p.Alpha = basic.BaseColor, basic.Emission, basic.Alpha
		if in := key.interior; p.InteriorIOR && in != nil && in.IOR != 1 {
			p.IOR = in.IOR
		}
		p.InteriorIOR, p.Solid = false, p.Solid && p.Transmission.Value > 0
		return &model.Material{Name: m.Name, Surface: p}
	})
}
