package gather

import (
	"math"

	"irradia/cache"
	"irradia/internal/geom"
)

// MaxTargets is the most targets that [AimsFor] takes.
const MaxTargets = 32

// A Target is an ellipsoid around something small and bright: a patch of sun,
// the wall beside a lamp, a window. Records aim extra rays at it.
type Target struct {
	Shape    geom.Transform // from the unit ball
	Radius   float64        // of a ball that holds it
	Volume   float64        // over that of the unit ball
	Contrast float64        // how many times denser than elsewhere its rays should be
}

// NewTarget returns the image of the unit ball under a map. It reports false if that is flat.
func NewTarget(ellipsoid geom.Affine) (Target, bool) {
	shape, ok := geom.NewTransform(ellipsoid)
	radius := math.Sqrt(ellipsoid.X.Len2() + ellipsoid.Y.Len2() + ellipsoid.Z.Len2())
	return Target{Shape: shape, Radius: radius, Volume: ellipsoid.Determinant()}, ok
}

// A cone is the directions in which a target is seen from one place. It is round in the space of the target's ball.
type cone struct {
	*Target
	axis     geom.Vec // in that space
	depth    float64  // 1 - cos of its half angle there; 1 from inside the target
	toward   geom.Vec // the unit direction of the target's centre
	bound    float64  // no direction of the cone is further from toward; squared
	distance float64
	stretch  float64 // of toward, into the ball's space

	table *Table
	first int // its first ray in the fan
}

func (t *Target) coneFrom(p geom.Vec) cone {
	way := t.Shape.Forward.Offset.Sub(p)
	local := t.Shape.Inverse.Dir(way)
	length, inverse := way.Len(), 1/local.Len()
	c := cone{
		Target: t, axis: local.Scale(inverse), depth: depthOf(inverse * inverse), toward: way.Scale(1 / length),
		bound: 4, distance: max(length, t.Radius/2), stretch: 1 / (inverse * length),
	}
	if c.distance > t.Radius {
		c.bound = float64(2 * depthOf(geom.Square(t.Radius/c.distance)))
	}
	return c
}

// depthOf finds 1 - cos from sin², since subtracting would lose a distant target.
func depthOf(sin2 float64) float64 {
	sin2 = min(sin2, 1)
	return sin2 / (1 + math.Sqrt(1-sin2))
}

// density is π times the probability per steradian of a unit direction among the cone's rays.
func (c *cone) density(dir geom.Vec) float64 {
	if dir.Sub(c.toward).Len2() > c.bound {
		return 0
	}
	local := c.Shape.Inverse.Dir(dir)
	// The cross product keeps its precision in a narrow cone.
	stretch2 := local.Len2()
	if local.Dot(c.axis) < 0 || local.Cross(c.axis).Len2() > c.depth*(2-c.depth)*stretch2*(1+1e-9) {
		return 0
	}
	return 1 / (2 * c.depth * c.Volume * stretch2 * math.Sqrt(stretch2))
}

// centralDensity is the density towards the target's centre.
func (c *cone) centralDensity() float64 {
	return 1 / (2 * c.depth * c.Volume * c.stretch * c.stretch * c.stretch)
}

// gradient is the translational gradient, over the light itself, of the light from the target
// in a unit direction. It follows the distance, and the foreshortening of a flat target.
func (c *cone) gradient(dir geom.Vec) geom.Vec {
	local := c.Shape.Inverse.Dir(dir)
	return dir.Scale(4).AddScaled(c.Shape.Inverse.Transposed(local), -1/local.Len2()).Scale(1 / c.distance)
}

// share is roughly the part of a cosine-weighted hemisphere that the cone takes.
func (c *cone) share(normal geom.Vec) float64 {
	// The ellipsoid may rise above the horizon though its centre does not.
	cos, rise := c.toward.Dot(normal), c.Shape.Forward.Transposed(normal).Len()/c.distance
	if c.depth >= 1 || !(cos+rise > 0) {
		return 0
	}
	return min(max(cos, (cos+rise)/4)/c.centralDensity(), 1)
}

// Share is roughly the part of the cosine-weighted hemisphere at p that the target takes.
func (t *Target) Share(p, normal geom.Vec) float64 {
	c := t.coneFrom(p)
	return c.share(normal)
}

// mostAimed is the most rays for all targets, over those of the table.
const mostAimed = 1.5

// wantedAims returns the rays that each target is worth to a record, over those of its table, and their sum.
func wantedAims(r *cache.Record, targets []Target) (wanted [MaxTargets]float64, total float64) {
	const widest = 0.4 // share: the table serves wider cones as well
	for i := range targets {
		c := targets[i].coneFrom(r.Point)
		if share := c.share(r.Normal); share < widest {
			wanted[i] = float64(share * max(c.Contrast-1, 0))
			total += wanted[i]
		}
	}
	return wanted, total
}

// AimedShare returns a record's aimed rays over those of its table.
func AimedShare(r *cache.Record, targets []Target) float64 {
	_, total := wantedAims(r, targets)
	return min(total, mostAimed)
}

// AimsFor shares out extra rays for a record whose table has the given size.
func AimsFor(r *cache.Record, targets []Target, rays int) (aims []Aim) {
	// A target that is worth few rays still gets some if the table's luck in hitting it would leave a blotch.
	const blotch = 0.01 // the variance of that luck, over the square of the mean light
	wanted, total := wantedAims(r, targets)
	for i := range targets {
		if extra := wanted[i] / max(total/mostAimed, 1) * float64(rays); extra >= 2 || wanted[i]*targets[i].Contrast > blotch*float64(rays) {
			aims = append(aims, Aim{&targets[i], TableNear(max(extra, 8))})
		}
	}
	return aims
}
