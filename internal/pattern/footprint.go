package pattern

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/mipmap"
)

// Stretch leads a footprint through the transforms of a space. Warps do not change it.
func (s Space) Stretch(f geom.Footprint) geom.Footprint {
	for i := range s {
		f = f.Through(&s[i].Transform.Inverse)
	}
	return f
}

// Warped reports whether anything but transforms leads to the field.
func (pat *Pattern) Warped() bool {
	for i := range pat.Space {
		if pat.Space[i].Warp != nil {
			return true
		}
	}
	return pat.Turbulence != nil
}

// A blockField is 0 or 1 in blocks along the axes, so that its mean over a box has a formula.
type blockField interface {
	Mean(center, size geom.Vec) float64
}

// Mean returns the mean over a box.
func (Checker) Mean(center, size geom.Vec) float64 {
	sign := func(x, width float64) float64 { return 2*geom.Pulse(x/2, width/2, 0.5) - 1 }
	return (1 - float64(sign(center.X, size.X)*sign(center.Y, size.Y)*sign(center.Z, size.Z))) / 2
}

// Mean returns the mean over a box.
func (b Brick) Mean(center, size geom.Vec) (sum float64) {
	mortar := geom.Splat(b.Mortar)
	q, joint, w := center.Add(mortar).Div(b.Size), mortar.Div(b.Size), size.Div(b.Size)
	clay := func(x, width, joint float64) float64 {
		return 1 - geom.Pulse(x, math.Abs(width), geom.Clamp(joint, 0, 1))
	}
	for _, stagger := range [...]float64{0, 0.5} {
		course := geom.Pulse(float64((q.Y-joint.Y)/2)-stagger, math.Abs(w.Y/2), geom.Clamp(1-joint.Y, 0, 1)/2)
		sum += float64(course * clay(q.X+stagger, w.X, joint.X) * clay(q.Z+0.5-stagger, w.Z, joint.Z))
	}
	return sum
}

// HasCover reports whether [Pattern.Cover] serves the pattern.
func (pat *Pattern) HasCover() bool {
	_, ok := pat.Field.(blockField)
	return ok && !pat.Warped()
}

// Cover returns the share of a footprint in which the field is 1, and the pattern's
// values where that is 0 and 1. p and f are in the field's space.
func (pat *Pattern) Cover(p geom.Vec, f *geom.Footprint) (share float64, values [2]float64) {
	field, boxes := pat.Field.(blockField), f.Boxes(0)
	for i := range boxes.Count {
		share += field.Mean(nudged(boxes.Center(p, i)), boxes.Size)
	}
	if math.IsNaN(share) {
		share = 0
	}
	return share / float64(boxes.Count), [2]float64{pat.shape(0), pat.shape(1)}
}

// Features returns how many of the pattern's largest features a footprint in the field's space holds. The more they
// are, the nearer is its mean to that of all space. It is 0 for a pattern that looks different from place to place.
func (pat *Pattern) Features(f *geom.Footprint) float64 {
	for i := range pat.Space {
		if pat.Space[i].Warp != nil {
			return 0
		}
	}
	across := f.A.Cross(f.B)
	switch field := pat.Field.(type) {
	case Bozo, Spotted, Bumps, Dents, Granite, Wrinkles, Cells, Checker, Crackle:
		return across.Len()
	case Hexagon, Square, Triangular: // a wall cuts their columns along one line only
		return math.Abs(across.Y) / 2
	case Gradient:
		return geom.Hypot(f.A.Dot(field.Along), f.B.Dot(field.Along))
	case Marble:
		return geom.Hypot(f.A.X, f.B.X)
	}
	return 0
}

// Mean returns the colour of the map over a footprint around p, before the pattern in leads them to its own space.
// It reports false if the colour at p will do. It ignores [ImageMap.OwnPalette].
func (m *ImageMap) Mean(in *Pattern, p geom.Vec, f *geom.Footprint) (geom.RGBFT, bool) {
	center, patch := m.Onto.project(in.Locate(p), 1), in.Space.Stretch(*f)
	if m.Onto != OnPlane || in.Warped() {
		const step = 0x1p-8
		side := func(along geom.Vec) geom.Vec {
			d := m.Onto.project(in.Locate(p.AddScaled(along, step)), 1).Sub(center)
			return geom.V(d.X-math.Round(d.X), d.Y-math.Round(d.Y), 0).Scale(1 / step) // the step may cross a seam
		}
		patch.A, patch.B = side(f.A), side(f.B)
	}
	sampler := mipmap.Sampler{Nearest: m.Interpolation == Nearest}
	switch {
	case m.Once && (min(center.X, center.Y) < 0 || max(center.X, center.Y) > 1):
		return geom.RGBFT{}, false
	case m.Once:
		sampler.WrapU, sampler.WrapV = mipmap.Clamp, mipmap.Clamp
	case m.Onto == OnSphere:
		sampler.WrapV = mipmap.Clamp
	}
	center.X, center.Y = center.X+hair/float64(m.Image.Bitmap.Width), center.Y+hair/float64(m.Image.Bitmap.Height)
	color, alpha, ok := m.Image.pyramid.Mean(sampler, center, &patch)
	return m.seeThrough(geom.RGBFT{RGB: color, Transmit: 1 - alpha}), ok
}
