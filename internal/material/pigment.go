package material

import (
	"irradia/internal/geom"
	"irradia/internal/pattern"
)

// A Pigment gives each point a colour. It is the first of these that it has:
// Image, Channels, Pigments, Colors or Color.
type Pigment struct {
	Color geom.RGBFT `hash:"color"`

	Pattern  *pattern.Pattern        `hash:"pattern"` // nil for a plain colour; only its space counts with Image or Average
	Image    *pattern.ImageMap       `hash:"image"`
	Channels []pattern.Function      `hash:"channels"` // give red, green, blue, filter and transmit; those left out are 0
	Pigments pattern.Map[*Pigment]   `hash:"pigments"`
	Colors   pattern.Map[geom.RGBFT] `hash:"colors"`
	Blend    *MapBlend               `hash:"blend"`   // of Pigments or Colors
	Average  bool                    `hash:"average"` // all entries count, weighted by their keys
	UV       bool                    `hash:"UV"`      // Pattern lies in the surface's own coordinates

	traits     traits            `hash:"-"`
	work       float64           `hash:"-"`
	ownPalette bool              `hash:"-"`
	mean       func() geom.RGBFT `hash:"-"` // over all space; nil unless Colors alone give it
}

// NewPigment completes a pigment.
func NewPigment(g Pigment) *Pigment {
	if g.Pattern == nil {
		g.traits, g.work = colorTraits(g.Color), 1
		return &g
	}
	g.traits, g.work = fieldTraits(g.Pattern), pattern.MapWork(g.Pattern, g.Pigments, g.Average)
	if g.ownPalette, g.mean = g.Image != nil && g.Image.OwnPalette(), nil; g.Colors != nil && g.Pigments == nil && g.Image == nil && g.Channels == nil {
		g.mean = g.meanOfSpace()
	}
	if g.Image != nil && !g.Image.Opaque() {
		g.traits |= seeThrough
	}
	if g.Image != nil && (g.ownPalette || g.Image.Once || g.Pattern.Warped()) || g.Image == nil && !g.hasCover() {
		g.traits |= sampled
	}
	for i, f := range g.Channels {
		if g.work += f.Work(); i >= 3 {
			g.traits |= seeThrough
		}
	}
	for _, entry := range g.Pigments {
		g.traits |= entry.Value.traits
	}
	for _, entry := range g.Colors {
		g.traits |= colorTraits(entry.Value)
	}
	g.traits = g.traits.within(g.UV)
	return &g
}

func colorTraits(c geom.RGBFT) traits {
	if c.Filter != 0 || c.Transmit != 0 {
		return seeThrough
	}
	return 0
}

// fieldTraits returns what a pattern needs for a pigment that serves as its field.
func fieldTraits(pat *pattern.Pattern) traits {
	if field, ok := pat.Field.(PigmentField); ok {
		return field.Pigment.traits & onSurface
	}
	return 0
}

// Work implements [pattern.Laborious].
func (g *Pigment) Work() float64 { return g.work }

// Opaque reports whether g has no filter or transmit anywhere.
func (g *Pigment) Opaque() bool { return g.traits&seeThrough == 0 }

// Transformed returns g moved by t, or g itself if that changes nothing. A nil pigment stays nil.
func (g *Pigment) Transformed(t geom.Transform) *Pigment {
	if g == nil || g.traits&inSpace == 0 {
		return g
	}
	moved := *g
	moved.Pattern = g.Pattern.Transformed(t)
	return &moved
}

// UVMapped returns g laid out in the surface's own coordinates. A nil pigment stays nil.
func (g *Pigment) UVMapped() *Pigment {
	if g == nil || g.traits&inSpace == 0 {
		return g
	}
	mapped := *g
	mapped.UV, mapped.traits = true, g.traits.within(true)
	return &mapped
}

// At returns the colour at p, a point of the space that g lies in.
func (g *Pigment) At(p geom.Vec, site *Site) geom.RGBFT {
	if g.Pattern == nil {
		return g.Color
	}
	if g.UV {
		p = uvPoint(site)
	}
	return g.inside(g.Pattern.Locate(p), nil, site)
}

// inside returns the colour at a point of the field's space. The pigments within g are filtered over f, unless it is nil.
func (g *Pigment) inside(p geom.Vec, f *geom.Footprint, site *Site) geom.RGBFT {
	switch {
	case g.Image != nil:
		return g.Image.Color(p)
	case g.Channels != nil:
		var c [5]float64
		for i, channel := range g.Channels {
			c[i] = channel.Formula.At(p)
		}
		return geom.RGBFT{RGB: geom.RGB{R: c[0], G: c[1], B: c[2]}, Filter: c[3], Transmit: c[4]}
	case g.Average:
		return g.average(p, f, site)
	}
	return g.entry(g.Pattern.Value(p, site), p, f, site)
}

// entry returns the colour that the map has for the value v.
func (g *Pigment) entry(v float64, p geom.Vec, f *geom.Footprint, site *Site) geom.RGBFT {
	if g.Pigments == nil {
		i, next := g.Colors.Find(v)
		if next == 0 {
			return g.Colors[i].Value
		}
		return g.Blend.Mix(g.Colors[i].Value, g.Colors[i+1].Value, next)
	}
	i, next := g.Pigments.Find(v)
	color := g.Pigments[i].Value.Over(p, f, site)
	if next == 0 || g.Pigments[i].Value == g.Pigments[i+1].Value {
		return color
	}
	return g.Blend.Mix(color, g.Pigments[i+1].Value.Over(p, f, site), next)
}

func (g *Pigment) average(p geom.Vec, f *geom.Footprint, site *Site) geom.RGBFT {
	var sum geom.RGBFT
	perWeight := 1 / (g.Pigments.Total() + g.Colors.Total())
	for _, entry := range g.Pigments {
		sum = pattern.AddColor(sum, entry.Value.Over(p, f, site), entry.Key*perWeight)
	}
	for _, entry := range g.Colors {
		sum = pattern.AddColor(sum, entry.Value, entry.Key*perWeight)
	}
	return sum
}

// A PigmentField uses the grey of a pigment as a pattern's field.
type PigmentField struct {
	Pigment *Pigment `hash:"pigment"`
}

// Value implements [pattern.Field].
func (f PigmentField) Value(p geom.Vec, _ *pattern.Pattern) float64 { return f.ValueOn(p, Site{}) }

// Work implements [pattern.Laborious].
func (f PigmentField) Work() float64 { return f.Pigment.work }

// ValueOn implements [pattern.SurfaceField].
func (f PigmentField) ValueOn(p geom.Vec, site Site) float64 { return f.Pigment.At(p, &site).Grey() }
