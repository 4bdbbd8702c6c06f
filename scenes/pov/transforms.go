package pov

import "irradia/internal/geom"

func init() {
	register(family{values: map[string]func(*parser) any{
		"transform": func(p *parser) any { return p.transformBlock() },
	}})
}

// transformation reads what follows word, and reports whether word is one that transforms.
func (p *parser) transformation(word string) (geom.Transform, bool) {
	switch word {
	case "translate":
		return geom.Translation(p.vectorFor("an offset")), true
	case "rotate":
		return geom.EulerRotation(p.vectorFor("angles in degrees")), true
	case "scale":
		return geom.Scaling(p.scaleFactors()), true
	case "matrix":
		return p.matrix(), true
	case "transform":
		return p.transformBlock(), true
	}
	return geom.Transform{}, false
}

// scaleFactors reads a vector in which zeros stand for ones.
func (p *parser) scaleFactors() geom.Vec {
	pos, factors := p.pos(), p.vectorFor("scale factors")
	for axis := range 3 {
		if factors.Axis(axis) == 0 {
			p.warn(pos, "a scale factor of 0 is taken as 1")
			factors = factors.WithAxis(axis, 1)
		}
	}
	return factors
}

func (p *parser) matrix() geom.Transform {
	var m [12]float64
	pos := p.last
	p.floatList(m[:])
	row := func(i int) geom.Vec { return geom.V(m[3*i], m[3*i+1], m[3*i+2]) }
	t, ok := geom.NewTransform(geom.Affine{X: row(0), Y: row(1), Z: row(2), Offset: row(3)})
	if !ok {
		p.fail(pos, "got a singular matrix, want one that has an inverse")
	}
	return t
}

// transformBlock reads a declared transform, or a list of steps in braces.
func (p *parser) transformBlock() geom.Transform {
	if t, ok := declared[geom.Transform](p); ok {
		return t
	}
	if !p.acceptMark('{') {
		p.unexpected("'{' or a declared transform")
	}
	defer p.nest()()
	total, inverse := geom.Identity(), false
	for {
		p.modifiers(func(word string) bool {
			step, ok := p.transformation(word)
			if ok {
				total = total.Then(step)
			}
			inverse = inverse || word == "inverse"
			return ok || word == "inverse"
		})
		step, ok := declared[geom.Transform](p)
		if !ok {
			break
		}
		total = total.Then(step)
	}
	if p.closeBlock(); inverse {
		return total.Inverted()
	}
	return total
}
