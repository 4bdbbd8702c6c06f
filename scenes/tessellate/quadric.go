package tessellate

import (
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/shape"
)

// A spindle is a quadric that is round about some axis, once it is scaled: an
// ellipsoid, a cylinder, a cone, a hyperboloid or a bowl. In its own space the
// square of its radius is a·y² + b·y + c.
type spindle struct {
	toShape geom.Transform // it stretches nothing
	a, b, c float64
	outside bool // the solid is away from the axis
}

// principalAxes returns the turn after which q has no mixed terms, and the squares that remain (Jacobi's method).
func principalAxes(q *shape.Quadric) (turn geom.Transform, squares geom.Vec) {
	const sweeps = 10
	form := func(u, v geom.Vec) float64 {
		return q.Squares.Mul(u).Dot(v) + q.Mixed.Dot(geom.V(u.X*v.Y+u.Y*v.X, u.X*v.Z+u.Z*v.X, u.Y*v.Z+u.Z*v.Y))/2
	}
	turn = geom.Identity()
	for i := range 3 * sweeps {
		axes := [3]geom.Vec{turn.Forward.X, turn.Forward.Y, turn.Forward.Z}
		u, v := axes[(i+1)%3], axes[(i+2)%3]
		if mixed := form(u, v); mixed != 0 {
			turn = geom.Rotation(geom.Vec{}.WithAxis(i%3, 1), math.Atan(2*mixed/(form(u, u)-form(v, v)))/2).Then(turn)
		}
	}
	m := turn.Forward
	return turn, geom.V(form(m.X, m.X), form(m.Y, m.Y), form(m.Z, m.Z))
}

// spindleOf reports false for saddles, for cylinders that are not closed, and for planes.
func spindleOf(q *shape.Quadric) (s spindle, ok bool) {
	const nothing = 1e-12 // of the greatest coefficient: what rounding leaves of 0
	turn, squares := principalAxes(q)
	linear, least := turn.Forward.Transposed(q.Linear), nothing*squares.MaxAbs()
	for axis := range 3 {
		x, z := (axis+2)%3, (axis+1)%3
		sx, sy, sz := squares.Axis(x), squares.Axis(axis), squares.Axis(z)
		if sx*sz <= 0 || min(math.Abs(sx), math.Abs(sz)) <= least {
			continue
		}
		if math.Abs(sy) <= least {
			sy = 0
		}
		unit := math.Copysign(min(math.Abs(sx), math.Abs(sz)), sx)
		center := geom.Vec{}.WithAxis(x, -linear.Axis(x)/sx/2).WithAxis(z, -linear.Axis(z)/sz/2)
		place, _ := geom.NewTransform(geom.Affine{
			X: geom.Vec{}.WithAxis(x, math.Sqrt(unit/sx)), Y: geom.Vec{}.WithAxis(axis, 1), Z: geom.Vec{}.WithAxis(z, math.Sqrt(unit/sz)), Offset: center,
		})
		return spindle{place.Then(turn), -sy / unit, -linear.Axis(axis) / unit, -(q.Constant + center.Dot(linear)/2) / unit, unit < 0}, true
	}
	return s, false
}

func (s spindle) radius2(y float64) float64 { return (s.a*y+s.b)*y + s.c }

// tips returns the heights at which the radius is zero, rising.
func (s spindle) tips() []float64 {
	const touching = 1e-12
	switch gap2 := s.b*s.b - 4*s.a*s.c; {
	case s.a == 0 && s.b != 0:
		return []float64{-s.c / s.b}
	case s.a != 0 && math.Abs(gap2) <= touching*s.b*s.b:
		return []float64{-s.b / s.a / 2}
	case s.a != 0 && gap2 > 0:
		middle, half := -s.b/s.a/2, math.Sqrt(gap2)/math.Abs(s.a)/2
		return []float64{middle - half, middle + half}
	}
	return nil
}

// side follows the profile between two heights, with no tip between them.
func (s spindle) side(from, to float64, tips []float64, tolerance float64) strand {
	side := follow(func(t float64) geom.Vec2 {
		y := geom.Lerp(from, to, geom.Smoothstep(t)) // slowly at a tip, where the radius changes fastest
		if t == 1 {
			y = to
		}
		if slices.Contains(tips, y) {
			return xy(0, y)
		}
		return xy(math.Sqrt(max(s.radius2(y), 0)), y)
	}, tolerance)
	for i, k := range side.knots {
		n := geom.V(2*k.at.X, -2*s.a*k.at.Y-s.b, 0).Unit()
		if side.knots[i].normal = xy(n.X, n.Y); s.a != 0 && len(tips) == 1 { // a cone, whose tip has no gradient
			side.knots[i].normal = rightOf(side.start(), side.end())
		}
	}
	return side
}

// spindleSkin encloses the side of the axis, between hidden lids that lie beyond region.
func (b *builder) spindleSkin(s spindle, region geom.Box, tolerance float64) *skin {
	const rings = 4
	region = s.toShape.Inverse.Box(region)
	low, high, tips := region.Min.Y, region.Max.Y, s.tips()
	heights := slices.Clone(tips)
	for i := 1; i <= rings && b.wide; i++ { // far away a thin tube is lost in 32-bit floats, and should not take the rest along
		heights = append(heights, math.Ldexp(low, -2*i), math.Ldexp(high, -2*i))
	}
	heights = append(slices.DeleteFunc(heights, func(y float64) bool { return y <= low || y >= high }), low, high)
	slices.Sort(heights)
	var profile []strand
	widest := 0.0
	for i := 1; i < len(heights); i++ {
		if s.radius2((heights[i-1]+heights[i])/2) > 0 {
			profile = append(profile, s.side(heights[i-1], heights[i], tips, tolerance/2))
		}
	}
	if profile == nil {
		return &skin{}
	}
	for _, side := range profile {
		for _, k := range side.knots {
			widest = max(widest, k.at.X)
		}
	}
	share := max(tolerance/2/widest, finestAsked)
	if b.chosen {
		share = geom.Clamp(share, defaultTolerance/10, defaultTolerance)
	}
	made := revolve(circle(share), capped(profile, true))
	made.move(s.toShape)
	return made
}
