package pretrace

import (
	"math"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/scenes"
	"irradia/trace"
)

// scoutRays measure the room around a site before any light is spent on it.
const scoutRays = 16

// scout lowers a site's reach to what the harmonic mean of its distances allows in a frame.
func (g *gatherer) scout(m *moment, s *site, errorBound float64) {
	r, from, ok := s.pose(m)
	if !ok {
		return
	}
	g.fan.spread(&r, s.seed, tableNear(scoutRays), nil)
	nearness := 0.0
	var hit scenes.Hit
	for i := range g.fan.rays {
		ray, distance := from.Spawn(g.fan.rays[i].dir), math.Inf(1)
		// What is much further than the reach cannot lower it.
		if limit := 8 * r.Reach; m.stage.World.Intersect(ray, limit, scenes.NoRadiosity, &hit) {
			distance = hit.T
			if m == s.born && (s.nearest == geom.Vec{} || distance < s.nearest.Len()) {
				s.nearest = ray.Dir.Scale(distance)
			}
		}
		// One pebble beside the site must not shrink it to nothing.
		nearness += 1 / max(distance, s.minReach/4)
	}
	g.tracer.Rays += scoutRays
	s.record.Harmonic = min(s.record.Harmonic, scoutRays/nearness)
	s.narrow(errorBound * s.record.Harmonic)
}

// fence measures a record's corral by rays that skim its surface. They have no
// limit, since a wall may cross the reach at any slant.
func (g *gatherer) fence(r *cache.Record, from *trace.Receiver) {
	const (
		rise  = 0.02 // clears the facets of a surface that is nearly flat
		alike = 0.8  // cosine: a surface that bends up so gently is no wall
	)
	origin := lifted(from)
	var hit scenes.Hit
	for post := range cache.Posts {
		step := r.Corral.Toward(post)
		dir := step.AddScaled(r.Geometric, rise).Unit()
		r.Corral.Nearness[post] = 0
		if !g.stage.World.Intersect(geom.Ray{Origin: origin, Dir: dir}, math.Inf(1), scenes.NoRadiosity, &hit) {
			continue
		}
		// The side that the ray met; a low roof is a wall.
		if facing := hit.Normal.Scale(-math.Copysign(1, hit.Normal.Dot(dir))); facing.Dot(r.Geometric) < alike {
			r.Corral.Nearness[post] = float32(min(step.Len2()/(hit.T*dir.Dot(step)), math.MaxFloat32))
		}
	}
	g.tracer.Rays += cache.Posts
}
