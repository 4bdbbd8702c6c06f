package function

import (
	"math"

	"irradia/internal/geom"
)

func length(a, b float64) float64     { return math.Sqrt(sq(a) + sq(b)) }
func axisDistance(p geom.Vec) float64 { return length(p.X, p.Z) }

// wrap reduces x to the range from 0 to period.
func wrap(x, period float64) float64 { return float64(x) - float64(period*math.Floor(x/period)) }

// superNorm is the length whose unit circle is a square for roundness 0, a circle for 1 and a diamond for 2.
func superNorm(a, b, roundness float64) float64 {
	switch a, b = math.Abs(a), math.Abs(b); roundness {
	case 0:
		return max(a, b)
	case 1:
		return length(a, b)
	}
	return geom.Pow(geom.Pow(a, 2/roundness)+geom.Pow(b, 2/roundness), roundness/2)
}

func sphere(p geom.Vec, s settings) float64     { return p.Len() - s[0] }
func ellipsoid(p geom.Vec, s settings) float64  { return p.Mul(geom.V(s[0], s[1], s[2])).Len() }
func torus(p geom.Vec, s settings) float64      { return length(axisDistance(p)-s[0], p.Y) - s[1] }
func azimuth(p geom.Vec, _ settings) float64    { return geom.Atan2(p.X, p.Z) }
func polarAngle(p geom.Vec, _ settings) float64 { return geom.Atan2(axisDistance(p), p.Y) }

func roundedBox(p geom.Vec, s settings) float64 {
	radius := s[0]
	beyond := p.Abs().Sub(geom.V(s[1], s[2], s[3])).Add(geom.Splat(radius))
	return beyond.Max(geom.Vec{}).Len() - radius - 1e-6
}

func superellipsoid(p geom.Vec, s settings) float64 {
	return 1 - superNorm(superNorm(p.X, p.Y, s[0]), p.Z, s[1])
}

func blob(p geom.Vec, s settings) float64 {
	component := func(x, strength, perRadius float64) float64 {
		return strength * sq(max(1-float64(sq(perRadius)*squares(x, p.Y, p.Z)), 0))
	}
	return -float64(component(float64(p.X)+float64(s[0]/2), s[1], s[2])) - float64(component(float64(p.X)-float64(s[0]/2), s[3], s[4]))
}

func gaussianBlob(p geom.Vec, s settings) float64 {
	return s[3] - float64(s[2]*(geom.Exp(-s[1]*p.Len2())+geom.Exp(-s[1]*squares(p.X-s[0], p.Y, p.Z))))
}

// bells returns three Gaussians, one squeezed along each axis.
func bells(p geom.Vec, eccentricity, sharpness float64) (x, y, z float64) {
	bell := func(along float64) float64 {
		return geom.Exp(-sharpness * (sq(along) + float64(eccentricity*(p.Len2()-sq(along)))))
	}
	return bell(p.X), bell(p.Y), bell(p.Z)
}

func crossedEllipsoids(p geom.Vec, s settings) float64 {
	x, y, z := bells(p, s[0], s[1])
	return s[3] - float64(s[2]*max(x, y, z))
}

func intersectedEllipsoids(p geom.Vec, s settings) float64 {
	x, y, z := bells(p, s[0], s[1])
	return s[3] - float64(s[2]*min(x, y, z))
}

func flangeCover(p geom.Vec, s settings) float64 {
	x, y, z := bells(p, s[0], s[1])
	return s[3] - float64(s[2]*(x+y+z))
}

func spikes(p geom.Vec, s settings) float64 {
	x, y, z := bells(p, s[0], s[1])
	return s[2] * (x + y + z - float64(s[4]*geom.Exp(-s[3]*p.Len2())))
}

func spikyPlane(p geom.Vec, s settings) float64 {
	return p.Y - float64(s[0]*geom.Cos(s[1]*p.X)*geom.Cos(s[2]*p.Z)*geom.Exp(-s[3]*(sq(p.X)+sq(p.Z))))
}

// orbital is the density of a 3d electron, subtracted from a threshold.
func orbital(p geom.Vec, _ settings) float64 {
	return 1.2 - float64(1.6*sq(float64(3*sq(p.Y))-p.Len2())*geom.Exp(-4*p.Len()/3))
}

// comma is a ball with a tail that thins out along half a ring.
func comma(p geom.Vec, s settings) float64 {
	size := s[0]
	ball := math.Sqrt(squares(p.X-float64(size/2), p.Y, p.Z)) - float64(size/2)
	ring := length(length(p.X+float64(size/4), p.Z)-float64(0.75*size), p.Y)
	tail := ring - float64(size/2*geom.Cos(geom.Atan2(p.Z, p.X)/2))
	return min(ball, max(tail, -p.Z))
}

// hexagonCell returns how far p is along x and y from the nearest centre of a honeycomb.
func hexagonCell(p geom.Vec) (x, y float64) {
	width := math.Sqrt(3)
	x, y = math.Abs(wrap(p.X+width/2, width)-width/2), math.Abs(wrap(p.Y+1.5, 3)-1.5)
	if otherX, otherY := width/2-x, 1.5-y; sq(otherX)+sq(otherY) < sq(x)+sq(y) {
		return otherX, otherY
	}
	return x, y
}

func hexagons(p geom.Vec, _ settings) float64 {
	x, y := hexagonCell(p)
	return max(x, (x+float64(math.Sqrt(3)*y))/2)
}

func triangles(p geom.Vec, _ settings) float64 {
	x, y := hexagonCell(p)
	return min(y, math.Abs(float64(math.Sqrt(3)*x)-y)/2)
}

// weave is the distance to the nearest of two sets of wavy threads.
func weave(p geom.Vec, s settings) float64 {
	threads := func(across, spacing, along, period float64) float64 {
		rise := s[3] * geom.Cos(math.Pi*along/period)
		thread := func(across, rise float64) float64 {
			return length(s[2]*(float64(wrap(across, 2*float64(spacing)))-float64(spacing)), s[4]*(float64(p.Y)-float64(rise)))
		}
		return min(thread(across, rise), thread(across-spacing, -rise))
	}
	return min(threads(p.X, s[0], p.Z, s[1]), threads(p.Z-s[1], s[1], p.X, s[0]))
}

func quartic(y float64, k [5]float64) float64 {
	return k[0] + float64(y*(k[1]+float64(y*(k[2]+float64(y*(k[3]+float64(y*k[4])))))))
}

func revolvedQuartic(p geom.Vec, s settings) float64 {
	return axisDistance(p) - max(quartic(p.Y, [5]float64(s[:])), -5)
}

// quarticTubes is the distance, at p's height, to the nearest of some curves spaced about the y axis.
func quarticTubes(p geom.Vec, s settings) float64 {
	radius, nearest := quartic(p.Y, [5]float64(s[1:])), math.Inf(1)
	for i := 1.0; i <= min(s[0], maxTerms); i++ {
		sin, cos := geom.Sincos(2 * math.Pi * (i - 1) / s[0])
		nearest = min(nearest, length(p.X-float64(radius*sin), p.Z-float64(radius*cos)))
	}
	return nearest
}

func helixTubes(p geom.Vec, s settings) float64 {
	count, frequency, minor, major, stretch := s[0], s[1], s[2], s[3], s[4]
	r := axisDistance(p)
	phase := wrap(count*(geom.Atan2(p.Z, p.X)+float64(frequency*p.Y)), 2*math.Pi) - math.Pi
	a, b := turn(r-major, phase/(stretch*frequency*count), s[6])
	return min(major+r, superNorm(a, b, s[5])) - minor
}

func helixColumn(p geom.Vec, s settings) float64 {
	sin, cos := geom.Sincos(s[1] * p.Y)
	return superNorm(float64(p.X*cos)+float64(p.Z*sin)-s[3], float64(p.Z*cos)-float64(p.X*sin), s[5]) - s[2]
}

func spiral(p geom.Vec, s settings) float64 {
	spacing, r := s[0], p.Len()
	offset := math.Mod(axisDistance(p)+spacing*geom.Atan2(p.Z, p.X)/(2*math.Pi), spacing) - float64(spacing/2)
	return max(r-s[2], min(superNorm(offset, p.Y, s[5]), r)-s[1])
}

// helicalTorus is a grooved cord that winds about a ring.
func helicalTorus(p geom.Vec, s settings) float64 {
	major, loops, twist, depth, thickness, minor := s[0], s[1], s[2], s[3], s[4], s[5]
	r, around := axisDistance(p), geom.Atan2(p.X, p.Z)
	fromRing := length(r-major, p.Y)
	phase := wrap(float64(twist*geom.Atan2(r-major, p.Y))+float64(loops*around), 2*math.Pi) - math.Pi
	cord := min(fromRing+minor, math.Sqrt(sq(fromRing-minor)+float64(s[6]*sq(phase))))
	groove := float64(depth * geom.Cos(float64(s[7]*geom.Atan2(s[8]*phase, fromRing-minor))+float64(s[9]*around)))
	return min(r+major-minor, cord-groove) - thickness
}
