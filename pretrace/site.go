package pretrace

import (
	"math"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/pretrace/gather"
	"irradia/scenes/world"
	"irradia/trace"
)

// A Site is the place of a record, with all that is needed to gather it.
type Site struct {
	Home    *Frame         // the frame for which it was placed
	Surface *world.Surface // in that frame; nil for a record from a cache file
	Record  cache.Record   // in that frame

	// Of a top site that has been gathered.
	Deviation float64 // the relative standard error of its light
	scale     float64 // as in [gather.Estimate]

	seed     sampling.Seed // follows from its lattice point
	margin   float64       // as in [trace.Vertex]
	dot      float64       // the size of a dot of the picture here, in scene units
	minReach float64
	shown    float64  // the dots of the picture that it lights
	indirect float64  // the root mean square of its share of their light
	nearest  geom.Vec // from the site to its nearest hit

	table *gather.Table // nil until the site has been given its rays
	aims  []gather.Aim
}

// recordAt returns an empty record at a vertex.
func recordAt(at *trace.Vertex, seed sampling.Seed) cache.Record {
	r := cache.Record{SurfacePoint: gather.PointOf(at)}
	gather.Orient(&r, seed)
	return r
}

// A site from a cache file is neither pending nor gathered.
func (s *Site) pending() bool  { return s.Surface != nil && s.table == nil }
func (s *Site) gathered() bool { return s.Deviation > 0 }

// setRays gives the site about so many rays, and more that are aimed at the targets.
func (s *Site) setRays(rays float64, targets []gather.Target) {
	s.table = gather.TableNear(rays)
	s.aims = gather.AimsFor(&s.Record, targets, s.table.Len())
}

// noteHit keeps the way to the nearest thing that the site's rays have met. The distance of a miss is infinite.
func (s *Site) noteHit(dir geom.Vec, distance float64) {
	if distance < s.nearest.Len() || s.nearest == (geom.Vec{}) && distance < math.Inf(1) {
		s.nearest = dir.Scale(distance)
	}
}

// limitReach lowers the site's reach, but not below its minimum.
func (s *Site) limitReach(reach float64) {
	s.setReach(min(s.Record.Reach, max(reach, s.minReach)))
}

// setReach also shortens the reach towards the nearest hit, where the light changes soonest.
func (s *Site) setReach(reach float64) {
	s.Record.Reach = reach
	if s.Surface == nil {
		return // a stored record keeps its shape
	}
	toward := max(s.nearest.Len()*1.5, s.minReach, reach/3)
	s.Record.Nearest = s.nearest.Unit().Scale(math.Sqrt(max(geom.Square(reach/toward)-1, 0)))
}

// in returns the place from which the site's rays leave, in one of its plan's frames.
func (s *Site) in(f *Frame) trace.Vertex {
	r, surface := &s.Record, &f.Scene.World.Surfaces[s.Surface.Index]
	margin := max(s.margin, surface.Margin(r.Point))
	return trace.Vertex{Point: r.Point, Normal: r.Normal, Geometric: r.Geometric, Margin: margin, Surface: surface}
}
