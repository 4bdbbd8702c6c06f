package lights

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// A cone is the set of directions within some angle of an axis.
type cone struct {
	axis  geom.Vec
	depth float64 // 1 - cos(angle), which keeps its precision when the cone is narrow
}

var everyDirection = cone{geom.Vec{Z: 1}, 2}

func coneOfAngle(axis geom.Vec, radians float64) cone {
	return cone{axis, float64(2 * geom.Square(geom.Sin(radians/2)))}
}

// seenFrom returns the directions from p that meet b.
func (b Ball) seenFrom(p geom.Vec) cone {
	axis := b.Center.Sub(p)
	sin2 := geom.Square(b.Radius) / axis.Len2()
	if !(sin2 < 1) {
		return everyDirection
	}
	return cone{axis.Unit(), sin2 / (1 + math.Sqrt(1-sin2))}
}

// narrower returns the cone that is cheaper to sample where only their overlap matters.
func (c cone) narrower(other cone) cone {
	if other.depth < c.depth {
		return other
	}
	return c
}

func (c cone) solidAngle() float64 { return float64(2 * math.Pi * c.depth) }

func (c cone) sin2() float64 { return float64(c.depth * (2 - c.depth)) }

func (c cone) holds(dir geom.Vec) bool { return dir.Sub(c.axis).Len2() <= 2*c.depth }

func (c cone) sample(u geom.Vec2) geom.Vec { return sampling.About(c.axis, sampling.Cone(c.depth, u)) }

// frame turns what [sampling.Cone] gives about z into directions of c, for many samples at once.
func (c cone) frame() geom.Affine {
	u, v := c.axis.Tangents()
	return geom.Affine{X: u, Y: v, Z: c.axis}
}

func (c cone) density(dir geom.Vec) float64 {
	if !c.holds(dir) {
		return 0
	}
	return 1 / c.solidAngle()
}

// projected integrates the cosine to normal over the part of c above the horizon
// (Snyder, Area Light Sources for Real-Time Graphics, 1996). c is at most a hemisphere.
func (c cone) projected(normal geom.Vec) float64 {
	cos, sin2 := c.axis.Dot(normal), c.sin2()
	if geom.Square(cos) >= sin2 {
		return float64(math.Pi * sin2 * max(cos, 0))
	}
	rimCos := 1 - c.depth
	chord := math.Sqrt(sin2 - geom.Square(cos))
	wedge := geom.Atan2(chord, -rimCos*cos)
	return max(0, float64(cos*sin2*wedge)-float64(rimCos*chord)+geom.Atan2(chord, rimCos))
}

// beamAt returns a ray along dir through a point of the ball's cross-section,
// starting just before the ball, and the area of that section.
func (b Ball) beamAt(dir geom.Vec, u geom.Vec2) (r geom.Ray, area float64) {
	d := sampling.Disk(u)
	origin := b.Center.AddScaled(sampling.About(dir, geom.V(d.X, d.Y, -1.001)), b.Radius)
	return geom.Ray{Origin: origin, Dir: dir}, float64(math.Pi * geom.Square(b.Radius))
}

// AimAt returns the aim with which a distant light's [Light.Emit] sends a photon through p along dir.
// It reports false if that line misses the ball.
func (b Ball) AimAt(p, dir geom.Vec) (aim geom.Vec2, ok bool) {
	way := p.Sub(b.Center).Scale(1 / b.Radius)
	d := geom.Vec2{X: way.Dot(sampling.About(dir, geom.Vec{X: 1})), Y: way.Dot(sampling.About(dir, geom.Vec{Y: 1}))}
	return sampling.FromDisk(d), length(d.X, d.Y) < 1
}

// gauss holds the nodes and weights of four-point Gauss-Legendre quadrature on [0,1].
var gauss = [4]struct{ at, weight float64 }{
	{0.06943184420297371, 0.17392742256872692},
	{0.33000947820757187, 0.32607257743127305},
	{0.66999052179242813, 0.32607257743127305},
	{0.93056815579702629, 0.17392742256872692},
}
