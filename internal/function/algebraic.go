package function

import (
	"math"

	"irradia/internal/geom"
)

func sq(x float64) float64     { return geom.Square(x) }
func cube(x float64) float64   { return float64(x * x * x) }
func fourth(x float64) float64 { return sq(sq(x)) }

// Curves in the plane.

func figureEight(x, y float64) float64   { return sq(y) - sq(x) + cube(math.Abs(x)) }
func tacnode(x, y float64) float64       { return 3*sq(x)*y - 2*fourth(x) - sq(y-sq(y)) }
func loopedQuartic(x, y float64) float64 { return x*y*(2*x+y-x*y) - fourth(x) - sq(y) }
func trifolium(x, y float64) float64     { return cube(y) - 3*sq(x)*y - sq(sq(x)+sq(y)) }

func devilCurve(x, y float64, k [3]float64) float64 {
	return sq(y)*(sq(y)-sq(k[1])) - sq(x)*(sq(x)-sq(k[0]))
}

func foliumCurve(x, y float64, k [3]float64) float64 {
	return -folium(x, y, 0, [5]float64{k[0], k[1]})
}

func kampyleCurve(x, y float64, k [3]float64) float64 {
	return sq(k[1]*x)*(sq(x)-k[0]*k[1]) - sq(y)
}

func lemniscateCurve(x, y float64, k [3]float64) float64 {
	return sq(k[1]*x)*(sq(k[0])-sq(x)) - sq(y)
}

func piriformCurve(x, y float64, k [3]float64) float64 {
	return sq(k[2])*cube(x)*(k[0]+k[1]*x) - sq(y)
}

func strophoidCurve(x, y float64, k [3]float64) float64 {
	return strophoid(x, y, 0, [5]float64{k[0], k[1], k[2]})
}

func agnesiCurve(x, y float64, k [3]float64) float64 { return k[1] - y*(sq(k[0])+sq(x)) }

// Surfaces without parameters.

func crossedTrough(x, y, z float64, _ [5]float64) float64     { return sq(x*z) - y }
func cubicSaddle(x, y, z float64, _ [5]float64) float64       { return z + cube(y) - cube(x) }
func glob(x, y, z float64, _ [5]float64) float64              { return 0.5*fourth(x)*(1+x) - sq(y) - sq(z) }
func lemniscate(x, y, z float64, _ [5]float64) float64        { return sq(x) - fourth(x) - sq(y) - sq(z) }
func nodalCubic(_, y, z float64, _ [5]float64) float64        { return 6*y*z - cube(y) - cube(z) }
func paraboloid(x, y, z float64, _ [5]float64) float64        { return y - sq(x) - sq(z) }
func piriform(x, y, z float64, _ [5]float64) float64          { return fourth(x) - cube(x) + sq(y) + sq(z) }
func quarticParaboloid(x, y, z float64, _ [5]float64) float64 { return y - fourth(x) - fourth(z) }
func quarticSaddle(x, y, z float64, _ [5]float64) float64     { return y - fourth(x) + fourth(z) }
func steinerRoman(x, y, z float64, _ [5]float64) float64      { return -crossSquares(x, y, z) - x*y*z }
func umbrella(x, y, z float64, _ [5]float64) float64          { return y*sq(z) - sq(x) }

func squares(x, y, z float64) float64      { return sq(x) + sq(y) + sq(z) }
func fourths(x, y, z float64) float64      { return fourth(x) + fourth(y) + fourth(z) }
func crossSquares(x, y, z float64) float64 { return sq(x*y) + sq(y*z) + sq(z*x) }

func pillow(x, y, z float64, _ [5]float64) float64 { return fourths(x, y, z) - squares(x, y, z) }

func cushion(x, y, z float64, _ [5]float64) float64 {
	return sq(x)*(1+sq(z)) + sq(y)*(1+2*z-sq(z)) - sq(sq(x)+sq(y)) - sq(z)*(2-2*z+sq(z))
}

func devil(x, y, z float64, _ [5]float64) float64 {
	return fourth(y) - 0.25*sq(y) + 0.36*sq(x) - sq(sq(x)+sq(z))
}

// enneper keeps its divisor away from zero.
func enneper(x, y, z float64, _ [5]float64) float64 {
	divisor := z
	if math.Abs(z) < 0.2 {
		divisor = 0.2
	}
	w := (sq(y) - sq(x)) / divisor
	return 0.375*sq(w) - cube(w/2+2*sq(z)/9)
}

func heart(x, y, z float64, _ [5]float64) float64 {
	return (0.1*sq(x)+sq(y))*cube(z) - cube(2*sq(x)+sq(y)+sq(z)-1)
}

func hunt(x, y, z float64, _ [5]float64) float64 {
	return -4*cube(squares(x, y, z)-13) - 27*sq(3*sq(x)+sq(y)-4*sq(z)-12)
}

func kleinBottle(x, y, z float64, _ [5]float64) float64 {
	r := squares(x, y, z) - 1
	return -(r+2*y)*(sq(r-2*y)-8*sq(z)) - 16*x*z*(r-2*y)
}

func kummer(x, y, z float64, _ [5]float64) float64 {
	return squares(x, y, z) + crossSquares(x, y, z) - fourths(x, y, z) - 1
}

func mitre(x, y, z float64, _ [5]float64) float64 {
	r := squares(x, y, z)
	return sq(y)*(1-sq(y)-sq(z)) - 4*sq(x)*r
}

func gumdropTorus(x, y, z float64, _ [5]float64) float64 {
	r := sq(y) + sq(z)
	return 20*(sq(x)+r) - 4*(fourth(x)+sq(r)) - 17*sq(x)*r - 17
}

// Surfaces with parameters.

func agnesi(x, y, z float64, k [5]float64) float64 { return k[0] - y*(k[0]+sq(x)+sq(z)) }

func bicorn(x, y, z float64, k [5]float64) float64 {
	r := sq(x) + sq(z)
	return sq(y)*(sq(k[0])-r) - sq(r+2*k[0]*y-sq(k[0]))
}

func bifolia(x, y, z float64, k [5]float64) float64 {
	return k[0]*y*(sq(x)+sq(z)) - sq(squares(x, y, z))
}

// boy is Apéry's sextic (Models of the Real Projective Plane, 1987).
func boy(x, y, z float64, k [5]float64) float64 {
	r, h := sq(x)+sq(y), (1-z)*z
	return k[0] * (64*cube(h) - 48*sq(h)*(3*r+2*sq(z)) +
		12*h*(27*sq(r)-24*sq(z)*r+36*math.Sqrt2*y*z*(sq(y)-3*sq(x))+4*fourth(z)) +
		(9*r-2*sq(z))*(-81*sq(r)-72*sq(z)*r+108*math.Sqrt2*x*z*(sq(x)-3*sq(y))+4*fourth(z)))
}

// dupinCyclide is a torus that is displaced, then inverted in a sphere about the origin.
// Displacing it along y also skews it.
func dupinCyclide(x, y, z float64, k [5]float64) float64 {
	major, minor, dx, dy, inversion := k[0], k[1], k[2], k[3], sq(k[4])
	r := squares(x, y, z)
	w := sq(inversion) - 2*inversion*(x*dx+y*dy) + r*(sq(dx)+sq(dy)+sq(major)-sq(minor))
	skew := 8 * inversion * dy * y * r * (sq(major) - sq(minor))
	return 4*sq(major)*(sq(inversion*x-dx*r)+sq(inversion*z)) - sq(w) - skew
}

func folium(x, y, z float64, k [5]float64) float64 {
	return (sq(y)+sq(z))*(1+(k[1]-4*k[0])*x) + sq(x)*(1+k[1])
}

func kampyle(x, y, z float64, k [5]float64) float64 {
	return sq(k[1]*x)*(sq(x)-sq(k[0])) - sq(y) - sq(z)
}

func generalKummer(x, y, z float64, k [5]float64) float64 {
	return 1 - fourths(x, y, z) - k[0]*squares(x, y, z) - k[1]*crossSquares(x, y, z) - k[2]*x*y*z
}

func cassini(x, y, z float64, k [5]float64) float64 {
	return k[2]*sq(k[0])*(sq(x)+sq(z)) + sq(k[1]) - sq(squares(x, y, z)+sq(k[0]))
}

func quarticCylinder(x, y, z float64, k [5]float64) float64 {
	r := sq(x) + sq(z)
	return sq(k[1])*(sq(k[0])-r) - r*sq(y)
}

func strophoid(x, y, z float64, k [5]float64) float64 {
	return sq(k[2]*x)*(k[0]+x) - (k[1]-x)*(sq(y)+sq(z))
}

// toroid is a torus with w in place of the squared distance from its axis.
func toroid(w, y, weight float64, k [5]float64) float64 {
	sum, difference := sq(k[0])+sq(k[1]), sq(k[0])-sq(k[1])
	return weight*(sum*w-difference*sq(y)) - sq(w+sq(y)) - sq(difference)
}

func quarticTorus(x, y, z float64, k [5]float64) float64    { return toroid(sq(x)+sq(z), y, 2, k) }
func hyperbolicTorus(x, y, z float64, k [5]float64) float64 { return toroid(sq(x)-sq(z), y, 2, k) }
func parabolicTorus(x, y, z float64, k [5]float64) float64  { return toroid(sq(x)-z, y, 1, k) }
