package pretrace

import (
	"math"

	"irradia/cache"
	"irradia/internal/geom"
)

// A target is a sphere around something small and bright: a patch of sun, the
// wall beside a lamp, a window. Records aim extra rays at it.
type target struct {
	center geom.Vec
	radius float64
	// contrast is how many times denser than elsewhere its rays should be.
	contrast float64
}

// coneFrom returns the cone that the target fills as seen from p: a hemisphere from inside it.
func (t *target) coneFrom(p geom.Vec) cone {
	toward := t.center.Sub(p)
	distance := max(toward.Len(), t.radius)
	sin2 := geom.Square(t.radius / distance)
	return cone{axis: toward.Unit(), depth: sin2 / (1 + math.Sqrt(1-sin2)), distance: distance}
}

// aimsFor shares out extra rays for a record whose table has the given size.
func aimsFor(r *cache.Record, targets []target, rays int) (aims []aim) {
	const widest = 0.4 // depth of a cone: the table serves wider ones as well
	var wanted [maxTargets]float64
	total := 0.0
	for i := range targets {
		c := targets[i].coneFrom(r.Point)
		// The mean cosine over the cone, roughly, where it dips below the horizon too.
		cos, sin := c.axis.Dot(r.Normal), math.Sqrt(c.depth*(2-c.depth))
		if cos = max(cos, (cos+sin)/4); cos > 0 && c.depth < widest && c.depth > 0 {
			wanted[i] = float64(2 * c.depth * cos * (targets[i].contrast - 1) * tAim)
			total += wanted[i]
		}
	}
	for i := range targets {
		if extra := wanted[i] / max(total/tAimMax, 1) * float64(rays); extra >= minRays/2 {
			aims = append(aims, aim{&targets[i], tableNear(extra)})
		}
	}
	return aims
}

var tAim, tAimMax = tune("aim", 1), tune("aimmax", 1)
