package pov

import (
	"irradia/internal/geom"
	"irradia/internal/pattern"
)

var wrapSurfaces = map[string]pattern.Projection{
	"planar": pattern.OnPlane, "spherical": pattern.OnSphere, "cylindrical": pattern.OnCylinder, "toroidal": pattern.OnTorus,
}

func (p *parser) warp() pattern.Warp {
	var w pattern.Warp
	p.expect("{")
	switch onto, wraps := choice(p, wrapSurfaces); {
	case wraps:
		w = p.wrapWarp(onto)
	case p.accept("cubic"):
		w = pattern.CubeWrap{}
	case p.accept("repeat"):
		w = p.repeatWarp()
	case p.accept("black_hole"):
		w = p.blackHole()
	case p.word() == "turbulence":
		var t *pattern.Turbulence
		p.modifiers(func(word string) bool { return p.turbulenceItem(&t, word) })
		w = t
	default:
		p.unexpected("turbulence, repeat, black_hole, planar, cylindrical, spherical, toroidal or cubic")
	}
	p.closeBlock()
	return w
}

var wrapItems = table[pattern.Wrap]{
	"orientation":  func(p *parser, w *pattern.Wrap) { w.Orientation = p.vector().Unit() },
	"dist_exp":     func(p *parser, w *pattern.Wrap) { w.Growth = p.float() },
	"major_radius": func(p *parser, w *pattern.Wrap) { w.MajorRadius = p.float() },
}

func (p *parser) wrapWarp(onto pattern.Projection) *pattern.Wrap {
	w := &pattern.Wrap{Onto: onto, Orientation: geom.Vec{Z: 1}, MajorRadius: 1}
	if onto == pattern.OnPlane && p.startsNumeric() {
		w.Orientation = p.vector().Unit()
		p.optionalComma()
		w.Distance = p.floatFor("a distance")
	}
	p.modifiers(func(word string) bool { return wrapItems.apply(p, w, word) })
	return w
}

var repeatItems = table[pattern.Repeat]{
	"offset": func(p *parser, r *pattern.Repeat) { r.Offset = p.vector() },
	"flip": func(p *parser, r *pattern.Repeat) {
		flip := p.vector()
		r.Flip = geom.Splat(1)
		for axis := range 3 {
			if flip.Axis(axis) != 0 {
				r.Flip = r.Flip.WithAxis(axis, -1)
			}
		}
	},
}

func (p *parser) repeatWarp() *pattern.Repeat {
	pos := p.pos()
	step := p.vectorFor("a direction")
	r := &pattern.Repeat{Axis: step.MainAxis(), Width: step.Axis(step.MainAxis()), Flip: geom.Splat(1)}
	if r.Width == 0 || step.WithAxis(r.Axis, 0) != (geom.Vec{}) {
		p.fail(pos, "got <%g, %g, %g>, want a step along one axis", step.X, step.Y, step.Z)
	}
	p.modifiers(func(word string) bool { return repeatItems.apply(p, r, word) })
	return r
}

var blackHoleItems = table[pattern.BlackHole]{
	"strength":   func(p *parser, b *pattern.BlackHole) { b.Strength = p.float() },
	"falloff":    func(p *parser, b *pattern.BlackHole) { b.Falloff = p.float() },
	"inverse":    func(_ *parser, b *pattern.BlackHole) { b.Inverse = true },
	"repeat":     func(p *parser, b *pattern.BlackHole) { b.Period = p.vector() },
	"turbulence": func(p *parser, b *pattern.BlackHole) { b.Scatter = p.vector() },
	"type":       func(p *parser, _ *pattern.BlackHole) { p.wholeNumber("a type", 0, 0) },
}

func (p *parser) blackHole() *pattern.BlackHole {
	b := &pattern.BlackHole{Center: p.vectorFor("a centre"), Strength: 1, Falloff: 2}
	p.optionalComma()
	b.Radius = p.floatFor("a radius")
	p.modifiers(func(word string) bool { return blackHoleItems.apply(p, b, word) })
	for axis := range 3 { // each copy has to fit in its block
		if period := b.Period.Axis(axis); period > 0 {
			b.Center = b.Center.WithAxis(axis, max(b.Center.Axis(axis), b.Radius))
			b.Period = b.Period.WithAxis(axis, max(period, b.Center.Axis(axis)+b.Radius+b.Scatter.Axis(axis)))
		}
	}
	return b
}
