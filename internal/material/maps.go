package material

import (
	"irradia/internal/geom"
	"irradia/internal/pattern"
)

// Coordinates say where a map lies on a surface. The zero value is the first set of texture coordinates.
type Coordinates struct {
	Set       int          `hash:"set"`       // 0 or 1
	Transform *UVTransform `hash:"transform"` // nil for none
}

// A UVTransform sends the surface's (u, v) to the map's u·U + v·V + Offset.
type UVTransform struct {
	U, V, Offset geom.Vec2 `hash:"U,V,offset"`
}

func (c *Coordinates) at(at *Interaction) geom.Vec2 {
	uv := at.Surface.UV(c.Set)
	u, v := uv.X+at.step.uv.X, uv.Y+at.step.uv.Y
	t := c.Transform
	if t == nil {
		return geom.Vec2{X: u, Y: v}
	}
	return geom.Vec2{X: float64(u*t.U.X) + float64(v*t.V.X) + t.Offset.X, Y: float64(u*t.U.Y) + float64(v*t.V.Y) + t.Offset.Y}
}

// footprint returns that of an interaction that has one, in the map's coordinates.
func (c *Coordinates) footprint(at *Interaction) geom.Footprint {
	f := *at.Footprint.InUV(c.Set)
	if t := c.Transform; t != nil {
		return f.Through(&geom.Affine{X: geom.V(t.U.X, t.U.Y, 0), Y: geom.V(t.V.X, t.V.Y, 0)})
	}
	return f
}

// cover returns the share of the footprint that one part of a map takes. inBox gives it for a box.
func (c *Coordinates) cover(at *Interaction, inBox func(center, size geom.Vec) float64) (share float64) {
	uv := c.at(at)
	if at.Footprint == nil {
		return inBox(geom.V(uv.X, uv.Y, 0), geom.Vec{})
	}
	f := c.footprint(at)
	boxes := f.Boxes(0)
	for i := range boxes.Count {
		share += inBox(boxes.Center(geom.V(uv.X, uv.Y, 0), i), boxes.Size)
	}
	return share / float64(boxes.Count)
}

// mixAt returns a where share is 0, and b where it is 1. It asks only those that count.
func mixAt(at *Interaction, a, b Color, share float64) geom.RGB {
	switch {
	case !(share > 0):
		return a.At(at)
	case share == 1:
		return b.At(at)
	}
	return between(a.At(at), b.At(at), share)
}

// A Checker has squares of side 1. The one from (0,0) to (1,1) is Even.
type Checker struct {
	Coordinates `hash:"coordinates"`
	Even, Odd   Color `hash:"even,odd"`
}

// At implements [Map].
func (c *Checker) At(at *Interaction) geom.RGB {
	return mixAt(at, c.Even, c.Odd, c.cover(at, pattern.Checker{}.Mean))
}

// Range implements [Map].
func (c *Checker) Range() (mean, peak geom.RGB) { return mixedRange(c.Even, c.Odd, 0.5) }

// A Grid has lines where u or v is whole.
type Grid struct {
	Coordinates      `hash:"coordinates"`
	Background, Line Color   `hash:"background,line"`
	HalfWidth        float64 `hash:"halfWidth"` // how far a line reaches to each side
}

// At implements [Map].
func (g *Grid) At(at *Interaction) geom.RGB {
	return mixAt(at, g.Line, g.Background, g.cover(at, func(center, size geom.Vec) float64 {
		line := saturate(2 * g.HalfWidth)
		return float64((1 - geom.Pulse(center.X+g.HalfWidth, size.X, line)) * (1 - geom.Pulse(center.Y+g.HalfWidth, size.Y, line)))
	}))
}

// Range implements [Map].
func (g *Grid) Range() (mean, peak geom.RGB) {
	return mixedRange(g.Line, g.Background, geom.Square(saturate(1-float64(2*g.HalfWidth))))
}

// VertexColor is the colour that a mesh has at its vertices, or else their alpha.
type VertexColor struct {
	Alpha bool `hash:"alpha"`
}

// At implements [Map].
func (v VertexColor) At(at *Interaction) geom.RGB {
	color, alpha := at.Surface.VertexColor()
	if v.Alpha {
		return geom.Grey(alpha)
	}
	return color
}

// Range implements [Map].
func (VertexColor) Range() (mean, peak geom.RGB) { return geom.Grey(0.5), white }

// A Scale is the product of two parameters.
type Scale struct {
	A, B Color `hash:"A,B"`
}

// At implements [Map].
func (s *Scale) At(at *Interaction) geom.RGB { return s.A.At(at).Mul(s.B.At(at)) }

// Range implements [Map].
func (s *Scale) Range() (mean, peak geom.RGB) {
	meanA, peakA := s.A.Range()
	meanB, peakB := s.B.Range()
	return meanA.Mul(meanB), peakA.Mul(peakB)
}

// A Mix is A where Amount is 0, and B where it is 1.
type Mix struct {
	A, B   Color  `hash:"A,B"`
	Amount Scalar `hash:"amount"`
}

// At implements [Map].
func (m *Mix) At(at *Interaction) geom.RGB { return m.A.At(at).Lerp(m.B.At(at), m.Amount.At(at)) }

// Range implements [Map].
func (m *Mix) Range() (mean, peak geom.RGB) { return mixedRange(m.A, m.B, m.Amount.Mean()) }

func mixedRange(a, b Color, shareOfB float64) (mean, peak geom.RGB) {
	meanA, peakA := a.Range()
	meanB, peakB := b.Range()
	return meanA.Lerp(meanB, shareOfB), greatest(peakA, peakB)
}

// A Power raises a parameter to a positive Exponent, as formats do that turn a roughness into an alpha.
type Power struct {
	Base     Color   `hash:"base"`
	Exponent float64 `hash:"exponent"`
}

// At implements [Map].
func (p *Power) At(at *Interaction) geom.RGB { return p.Base.At(at).Map(p.raise) }

// Range implements [Map].
func (p *Power) Range() (mean, peak geom.RGB) {
	mean, peak = p.Base.Range()
	return mean.Map(p.raise), peak.Map(p.raise)
}

func (p *Power) raise(x float64) float64 { return geom.Pow(max(x, 0), p.Exponent) }
