package pov

import (
	"fmt"
	"math"

	"irradia/internal/geom"
)

// epsilon is the language's own tolerance for truth, equality and subscripts.
const epsilon = 1e-10

const colorSize = 5

// A numeric is a float, a vector or a colour. The components beyond its size are zero.
type numeric struct {
	v    [colorSize]float64
	size int
}

func floatOf(f float64) numeric   { return numeric{v: [colorSize]float64{f}, size: 1} }
func vectorOf(v geom.Vec) numeric { return numeric{v: [colorSize]float64{v.X, v.Y, v.Z}, size: 3} }
func truthOf(holds bool) numeric  { return floatOf(truth(holds)) }

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func isTrue(f float64) bool { return math.Abs(f) > epsilon }

// toInt truncates as POV-Ray does: what does not fit 32 bits becomes their least value.
func toInt(f float64) int {
	if !(math.Abs(f) < 1<<31) {
		return math.MinInt32
	}
	return int(f)
}

// promote spreads a float over size components, and pads a shorter vector with zeros.
func (n *numeric) promote(size int) {
	filler := 0.0
	if n.size == 1 {
		filler = n.v[0]
	}
	for i := n.size; i < size; i++ {
		n.v[i] = filler
	}
	n.size = max(n.size, size)
}

// roundToSingle stores n as colours are stored.
func (n *numeric) roundToSingle() {
	for i, f := range n.v {
		n.v[i] = float64(float32(f))
	}
}

func (n *numeric) describe() string {
	switch n.size {
	case 1:
		return "a float"
	case colorSize:
		return "a colour"
	}
	return fmt.Sprintf("a %dD vector", n.size)
}

// sized reads an expression of at most size components.
func (p *parser) sized(n *numeric, size int, want string) {
	pos := p.pos()
	if p.version < 1.5 {
		p.factor(n, reading{size: size, want: want})
	} else {
		p.sum(n, reading{size: size, want: want, whole: true})
	}
	if n.size > size {
		p.fail(pos, "got %s, want %s", n.describe(), want)
	}
}

// numeric reads a float, a vector or a colour expression.
func (p *parser) numeric() (n numeric) {
	p.sum(&n, reading{size: 1, want: "a float or a vector"})
	return n
}

func (p *parser) float() float64 { return p.floatFor("a float") }
func (p *parser) int() int       { return toInt(p.float()) }
func (p *parser) bool() bool     { return isTrue(p.float()) }

// floatFor reads a float that messages call want.
func (p *parser) floatFor(want string) float64 {
	var n numeric
	p.sized(&n, 1, want)
	return n.v[0]
}

func (p *parser) vector() geom.Vec { return p.vectorFor("a 3D vector") }

// vectorFor reads a 3D vector that messages call want.
func (p *parser) vectorFor(want string) geom.Vec {
	var n numeric
	p.sized(&n, 3, want)
	return geom.V(n.v[0], n.v[1], n.v[2])
}

func (p *parser) vector2() geom.Vec2 {
	var n numeric
	p.sized(&n, 2, "a 2D vector")
	return geom.Vec2{X: n.v[0], Y: n.v[1]}
}

func (p *parser) vector4() [4]float64 {
	var n numeric
	p.sized(&n, 4, "a 4D vector")
	return [4]float64(n.v[:])
}

func (p *parser) optionalFloat(otherwise float64) float64 {
	if p.startsNumeric() {
		return p.float()
	}
	return otherwise
}

// optionalBool reads the value of a switch, which is on if none is given.
func (p *parser) optionalBool() bool { return isTrue(p.optionalFloat(1)) }

// count reads a whole number from 0 to limit.
func (p *parser) count(want string, limit int) int {
	pos := p.pos()
	f := p.floatFor(want)
	if !(f > -1 && f < float64(limit)+1) {
		p.fail(pos, "got %g, want %s from 0 to %d", f, want, limit)
	}
	return int(f)
}

// floatList fills out from a list in angle brackets.
func (p *parser) floatList(out []float64) {
	p.expectMark('<')
	for i := range out {
		if p.word() == ">" {
			p.fail(p.pos(), "got %d numbers, want %d", i, len(out))
		}
		out[i] = p.float()
		p.optionalComma()
	}
	if !p.acceptMark('>') {
		p.unexpected(fmt.Sprintf("'>' after %d numbers", len(out)))
	}
}

// floatInBrackets reads the argument of a condition or a function, where comparisons are allowed.
func (p *parser) floatInBrackets() float64 {
	p.expectMark('(')
	f := p.fullFloat()
	p.expectMark(')')
	return f
}

func (p *parser) fullFloat() float64 {
	var n numeric
	pos := p.pos()
	if p.expression(&n, reading{size: 1, want: "a float"}); n.size > 1 {
		p.fail(pos, "got %s, want a float", n.describe())
	}
	return n.v[0]
}

func (p *parser) twoFloats() (a, b float64) {
	p.expectMark('(')
	a = p.float()
	p.optionalComma()
	b = p.float()
	p.expectMark(')')
	return a, b
}
