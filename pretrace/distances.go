package pretrace

import (
	"math"

	"irradia/pretrace/gather"
	"irradia/scenes"
	"irradia/scenes/world"
)

// distanceRays find the distances around a site. They are not shaded.
const distanceRays = 16

// measureDistances lowers a site's reach to errorBound times the harmonic mean of its
// distances in a frame (Ward, Rubinstein and Clear, 1988).
func (w *Worker) measureDistances(f *Frame, s *Site, errorBound float64) {
	r, from := &s.Record, s.in(f)
	w.Fan.Spread(r, s.seed, gather.TableNear(distanceRays), nil)
	inverse := 0.0
	var hit world.Hit
	for i := range w.Fan.Rays {
		ray, distance := from.Spawn(w.Fan.Rays[i].Dir), math.Inf(1)
		// What is much further than the reach cannot lower it.
		if limit := 8 * r.Reach; f.Scene.World.Intersect(ray, limit, scenes.NoRadiosity, &hit) {
			distance = hit.T
			s.noteHit(ray.Dir, distance)
		}
		// One pebble beside the site must not shrink it to nothing.
		inverse += 1 / max(distance, s.minReach/4)
	}
	w.Tracer.Rays += distanceRays
	s.Record.Harmonic = min(s.Record.Harmonic, distanceRays/inverse)
	s.limitReach(errorBound * s.Record.Harmonic)
}
