package pretrace

import (
	"math"

	"irradia/cache"
	"irradia/internal/geom"
)

// A target is an ellipsoid around something small and bright: a patch of sun,
// the wall beside a lamp, a window. Records aim extra rays at it.
type target struct {
	shape    geom.Transform // from the unit ball
	radius   float64        // of a ball that holds it
	volume   float64        // over that of the unit ball
	contrast float64        // how many times denser than elsewhere its rays should be
}

func newTarget(ellipsoid geom.Affine) (target, bool) {
	shape, ok := geom.NewTransform(ellipsoid)
	radius := math.Sqrt(ellipsoid.X.Len2() + ellipsoid.Y.Len2() + ellipsoid.Z.Len2())
	return target{shape: shape, radius: radius, volume: ellipsoid.Determinant()}, ok
}

// A cone is the directions in which a target is seen from one place. It is round in the space of the target's ball.
type cone struct {
	*target
	axis     geom.Vec // in that space
	depth    float64  // 1 - cos of its half angle there; 1 from inside the target
	toward   geom.Vec // the unit direction of the target's centre
	bound    float64  // no direction of the cone is further from toward; squared
	distance float64

	table *table
	first int // its first ray in the fan
}

func (t *target) coneFrom(p geom.Vec) cone {
	way := t.shape.Forward.Offset.Sub(p)
	local := t.shape.Inverse.Dir(way)
	c := cone{target: t, axis: local.Unit(), depth: depthOf(1 / local.Len2()), toward: way.Unit(), bound: 4, distance: max(way.Len(), t.radius/2)}
	if c.distance > t.radius {
		c.bound = float64(2 * depthOf(geom.Square(t.radius/c.distance)))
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
	local := c.shape.Inverse.Dir(dir)
	stretch := local.Len()
	if local.Scale(1/stretch).Sub(c.axis).Len2() > 2*c.depth*(1+1e-9) {
		return 0
	}
	return 1 / (2 * c.depth * c.volume * stretch * stretch * stretch)
}

// pull is the relative gradient of the light from a part of the target in a
// unit direction. A flat target also shows more of itself as one rises from its plane.
func (c *cone) pull(dir geom.Vec) geom.Vec {
	local := c.shape.Inverse.Dir(dir)
	return dir.Scale(4).AddScaled(c.shape.Inverse.Transposed(local), -1/local.Len2()).Scale(1 / c.distance)
}

// share is roughly the part of a cosine-weighted hemisphere that the cone takes.
func (c *cone) share(normal geom.Vec) float64 {
	// The ellipsoid may rise above the horizon though its centre does not.
	cos, rise := c.toward.Dot(normal), c.shape.Forward.Transposed(normal).Len()/c.distance
	if c.depth >= 1 || !(cos+rise > 0) {
		return 0
	}
	return min(max(cos, (cos+rise)/4)/c.density(c.toward), 1)
}

// aimsFor shares out extra rays for a record whose table has the given size.
func aimsFor(r *cache.Record, targets []target, rays int) (aims []aim) {
	const widest = 0.4 // share: the table serves wider cones as well
	const most = 1.5   // times the table's rays, for all targets
	var wanted [maxTargets]float64
	total := 0.0
	for i := range targets {
		c := targets[i].coneFrom(r.Point)
		if share := c.share(r.Normal); share < widest {
			wanted[i] = float64(share * max(c.contrast-1, 0))
			total += wanted[i]
		}
	}
	for i := range targets {
		if extra := wanted[i] / max(total/most, 1) * float64(rays); extra >= 2 {
			aims = append(aims, aim{&targets[i], tableNear(max(extra, 8))})
		}
	}
	return aims
}
