package material

import (
	"math"
	"sync"

	"irradia/internal/geom"
	"irradia/internal/pattern"
)

// Over returns the mean colour over a footprint around p. Both are in the space that g lies in. A nil footprint is a point.
//
// Images have pyramids, and checkers and bricks a formula. Other patterns are sampled at
// a few points, and fade to their mean where those are too few for the features covered.
func (g *Pigment) Over(p geom.Vec, f *geom.Footprint, site *Site) geom.RGBFT {
	if g.Pattern == nil {
		return g.Color
	}
	if g.UV {
		p, f = uvPoint(site), site.UVFootprint
	}
	switch {
	case f == nil:
	case g.Image != nil && !g.ownPalette:
		if color, ok := g.Image.Mean(g.Pattern, p, f); ok {
			return color
		}
	case g.hasCover():
		return g.covering(g.Pattern.Locate(p), g.Pattern.Space.Stretch(*f), site)
	default:
		return g.sampled(p, f, site)
	}
	return g.inside(g.Pattern.Locate(p), nil, site)
}

func (g *Pigment) hasCover() bool {
	return g.Pattern.HasCover() && !g.Average && g.Image == nil && g.Channels == nil
}

// covering mixes the two entries of a checker or of bricks by the areas that they cover.
func (g *Pigment) covering(p geom.Vec, f geom.Footprint, site *Site) geom.RGBFT {
	share, values := g.Pattern.Cover(p, &f)
	if share == 0 || share == 1 {
		return g.entry(values[int(share)], p, &f, site)
	}
	var mean colorMean
	mean.add(g.entry(values[0], p, &f, site), 1-share)
	mean.add(g.entry(values[1], p, &f, site), share)
	return mean.color()
}

const (
	tapsPerUnit = 8 // of the field's space
	mostTaps    = 8
	faded       = 1.0 / 8 // taps that stand for less of the features than this are not worth their time
)

// sampled takes a Fibonacci lattice of points in the footprint.
func (g *Pigment) sampled(p geom.Vec, f *geom.Footprint, site *Site) geom.RGBFT {
	inner := g.Pattern.Space.Stretch(*f)
	taps, stride := 1, 1
	if !f.Coarse && !g.Average {
		wanted := max(inner.A.Len()*tapsPerUnit, 1) * max(inner.B.Len()*tapsPerUnit, 1)
		for taps+stride <= mostTaps && float64(taps+stride) <= wanted {
			taps, stride = taps+stride, taps
		}
	}
	// So many taps tell no more than this share of how the footprint differs from the mean.
	trust := 1.0
	if g.mean != nil {
		if features := g.Pattern.Features(&inner); features > float64(taps) {
			trust = max(float64(taps)/features-faded, 0) / (1 - faded)
		}
	}
	switch {
	case trust == 0:
		return g.mean()
	case trust == 1 && taps == 1:
		return g.inside(g.Pattern.Locate(p), &inner, site)
	}
	var mean colorMean
	side := 1 / math.Sqrt(float64(taps))
	piece := geom.Footprint{A: inner.A.Scale(side), B: inner.B.Scale(side), Coarse: true}
	for i := range taps {
		a, b := (float64(i)+0.5)/float64(taps)-0.5, (float64(i*stride%taps)+0.5)/float64(taps)-0.5
		mean.add(g.inside(g.Pattern.Locate(p.AddScaled(f.A, a).AddScaled(f.B, b)), &piece, site), trust/float64(taps))
	}
	if trust < 1 {
		mean.add(g.mean(), 1-trust)
	}
	return mean.color()
}

// meanOfSpace returns what finds the mean of a pigment that is a pattern with a map of colours.
func (g *Pigment) meanOfSpace() func() geom.RGBFT {
	const points, side = 2048, 1000
	return sync.OnceValue(func() geom.RGBFT {
		var mean colorMean
		unmoved := *g.Pattern
		unmoved.Space = nil
		for i := range points {
			// Roberts' R3 sequence.
			p := geom.V(0.8191725133961645, 0.6710436067037893, 0.5497004779019703).Scale(float64(i) + 0.5)
			p = p.Sub(geom.V(math.Floor(p.X), math.Floor(p.Y), math.Floor(p.Z))).Scale(side)
			mean.add(g.inside(unmoved.Locate(p), nil, &Site{}), 1.0/points)
		}
		return mean.color()
	})
}

// A colorMean sums colours whose weights add up to 1. A colour counts as far as it is not clear.
type colorMean struct {
	plain geom.RGBFT
	shown geom.RGB
}

func (m *colorMean) add(c geom.RGBFT, weight float64) {
	m.plain = pattern.AddColor(m.plain, c, weight)
	m.shown = m.shown.AddScaled(c.RGB, weight*(1-c.Transmit))
}

func (m *colorMean) color() geom.RGBFT {
	c := m.plain
	if c.Transmit != 0 && math.Abs(1-c.Transmit) > 1e-6 {
		c.RGB = m.shown.Scale(1 / (1 - c.Transmit))
	}
	return c
}
