package lights

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// A patch is a rectangle or an ellipse in a panel's plane.
type patch struct {
	center geom.Vec2
	axis   geom.Vec2 // unit length: the direction of half.X
	half   geom.Vec2
	round  bool
}

var alongX = geom.Vec2{X: 1}

func (p patch) area() float64 {
	if p.round {
		return float64(math.Pi * p.half.X * p.half.Y)
	}
	return float64(4 * p.half.X * p.half.Y)
}

func (p patch) smaller(other patch) patch {
	if other.area() < p.area() {
		return other
	}
	return p
}

// own gives a point of the plane in the patch's axes, and plane undoes that.
func (p patch) own(x, y float64) (u, v float64) {
	x, y = x-p.center.X, y-p.center.Y
	return float64(x*p.axis.X) + float64(y*p.axis.Y), float64(y*p.axis.X) - float64(x*p.axis.Y)
}

func (p patch) plane(u, v float64) geom.Vec2 {
	return geom.Vec2{
		X: p.center.X + float64(u*p.axis.X) - float64(v*p.axis.Y),
		Y: p.center.Y + float64(u*p.axis.Y) + float64(v*p.axis.X),
	}
}

func (p patch) covers(x, y float64) bool {
	u, v := p.own(x, y)
	if p.round {
		return geom.Square(u/p.half.X)+geom.Square(v/p.half.Y) <= 1
	}
	return math.Abs(u) <= p.half.X && math.Abs(v) <= p.half.Y
}

// point maps the unit square evenly onto the patch.
func (p patch) point(u geom.Vec2) geom.Vec2 {
	unit := geom.Vec2{X: float64(2*u.X) - 1, Y: float64(2*u.Y) - 1}
	if p.round {
		unit = sampling.Disk(u)
	}
	return p.plane(float64(unit.X*p.half.X), float64(unit.Y*p.half.Y))
}

// partSeenFrom returns the smallest simple shape that covers all of the panel
// that shines on a point, given in the panel's axes. Only a circle about the
// point's foot does.
func (p *Panel) partSeenFrom(from geom.Vec) (part patch, lit bool) {
	radius := float64(from.Z * p.reach)
	if !(from.Z > 0 && radius > 0) {
		return patch{}, false
	}
	wide := p.half.X + math.Abs(float64(p.skew*p.half.Y))
	left, right := max(-wide, from.X-radius), min(wide, from.X+radius)
	bottom, top := max(-p.half.Y, from.Y-radius), min(p.half.Y, from.Y+radius)
	if left >= right || bottom >= top {
		return patch{}, false
	}
	part = patch{
		center: geom.Vec2{X: float64((left + right) / 2), Y: float64((bottom + top) / 2)},
		axis:   alongX,
		half:   geom.Vec2{X: float64((right - left) / 2), Y: float64((top - bottom) / 2)},
	}
	// Round shapes are sampled by area, which is wild from close by.
	if p.Oval && from.Z > min(radius, max(p.half.X, p.half.Y))/2 {
		part = part.smaller(patch{axis: alongX, half: p.half, round: true})
	}
	if p.reach < 2 {
		circle := patch{geom.Vec2{X: from.X, Y: from.Y}, alongX, geom.Vec2{X: radius, Y: radius}, true}
		part = part.smaller(circle)
	}
	if p.Oval && p.half.X == p.half.Y {
		return lens(part, p.half.X, from, radius)
	}
	return part, true
}

// lens tries the box around the overlap of a disk about the origin and the circle about foot.
func lens(best patch, disk float64, foot geom.Vec, circle float64) (part patch, lit bool) {
	apart := length(foot.X, foot.Y)
	if apart >= disk+circle || apart <= math.Abs(disk-circle) {
		return best, apart < disk+circle
	}
	half := geom.Vec2{X: float64((disk + circle - apart) / 2), Y: min(disk, circle)}
	if gap := geom.Square(disk) - geom.Square(circle); geom.Square(apart) > math.Abs(gap) {
		half.Y = math.Sqrt(max(0, geom.Square(disk)-geom.Square((apart+gap/apart)/2)))
	}
	axis, middle := geom.Vec2{X: foot.X / apart, Y: foot.Y / apart}, disk-half.X
	center := geom.Vec2{X: float64(axis.X * middle), Y: float64(axis.Y * middle)}
	return best.smaller(patch{center: center, axis: axis, half: half}), half.Y > 0
}

// A patchView samples a patch from one point: a rectangle by solid angle (Ureña,
// Fajardo and King, 2013), and a round or tiny patch by area.
type patchView struct {
	patch
	height     float64
	solidAngle float64 // 0 if sampled by area

	footU, footV   float64
	x0, x1, y0, y1 float64 // the sides, from the foot
	b0, b2, start  float64
}

func (p patch) seenFrom(from geom.Vec) patchView {
	v := patchView{patch: p, height: from.Z}
	v.footU, v.footV = p.own(from.X, from.Y)
	// From ten radii away, area is as good and cheaper.
	if p.round || geom.V(v.footU, v.footV, from.Z).Len() > 10*length(p.half.X, p.half.Y) {
		return v
	}
	v.x0, v.x1, v.y0, v.y1 = -p.half.X-v.footU, p.half.X-v.footU, -p.half.Y-v.footV, p.half.Y-v.footV
	var b, g [4]float64
	for i, side := range [4]float64{-v.y0, v.x1, v.y1, -v.x0} {
		b[i] = side / length(side, from.Z)
	}
	for i := range g {
		g[i] = geom.Asin(geom.Clamp(-b[i]*b[(i+1)%4], -1, 1))
	}
	// Seen edge-on, the sum is all rounding.
	if solidAngle := -(g[0] + g[1] + g[2] + g[3]); solidAngle > 1e-7 {
		v.solidAngle, v.b0, v.b2, v.start = solidAngle, b[0], b[2], g[2]+g[3]
	}
	return v
}

// sample returns a point of the panel's plane.
func (v *patchView) sample(u geom.Vec2) geom.Vec2 {
	if v.solidAngle == 0 {
		return v.point(u)
	}
	sin, cos := geom.Sincos(float64(u.X*v.solidAngle) + v.start)
	f := (float64(v.b0*cos) + v.b2) / sin
	c := geom.Clamp(math.Copysign(1/length(f, v.b0), f), -sampling.BelowOne, sampling.BelowOne)
	x := geom.Clamp(c*v.height/math.Sqrt(1-geom.Square(c)), v.x0, v.x1)
	dist := length(x, v.height)
	h := geom.Lerp(v.y0/length(dist, v.y0), v.y1/length(dist, v.y1), u.Y)
	y := geom.Clamp(h*dist/math.Sqrt(max(0, 1-geom.Square(h))), v.y0, v.y1)
	return v.plane(v.footU+x, v.footV+y)
}

// density returns the probability per steradian of a point of the patch at dist.
func (v *patchView) density(dist float64) float64 {
	if v.solidAngle > 0 {
		return 1 / v.solidAngle
	}
	return dist * dist * dist / (v.area() * v.height)
}
