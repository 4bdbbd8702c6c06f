package shot

import (
	"math"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/pretrace/gather"
	"irradia/scenes/world"
	"irradia/trace"
)

// A motion tells where the surfaces of one frame are in another, by their index.
type motion []move

type move struct {
	match   *world.Surface  // nil if the surface has gone
	onto    *geom.Transform // nil if it stays in its place
	deforms bool
}

func motionBetween(from, to *frame) motion {
	m := make(motion, len(from.shapes))
	for i, match := range from.Scene.World.Match(to.Scene.World) {
		if match == nil {
			continue
		}
		m[i] = move{match: match, deforms: from.shapes[i] != to.shapes[match.Index] && match.Bounds.Finite()}
		if onto, moves := from.Scene.World.Surfaces[i].Onto(match); moves {
			m[i].onto = new(onto)
		}
	}
	return m
}

// carry returns where a vertex lies in the other frame: it moves with its object, and
// is projected onto one that deforms. It reports false if it is not there.
func (m motion) carry(v *trace.Vertex) (cache.SurfacePoint, bool) {
	const deformation = 0.1 // of a surface's size: the most that is followed
	at, move := gather.PointOf(v), &m[v.Surface.Index]
	if t := move.onto; t != nil {
		at.Point, at.Normal, at.Geometric = t.Forward.Point(at.Point), t.Normal(at.Normal), t.Normal(at.Geometric)
	}
	if move.deforms {
		return projected(at, move.match, float64(deformation*move.match.Bounds.Size().MaxAbs()))
	}
	return at, move.match != nil
}

// projected moves a point along its normal to the nearest point of a surface, and reports whether one is within leeway.
func projected(at cache.SurfacePoint, surface *world.Surface, leeway float64) (cache.SurfacePoint, bool) {
	down := geom.Ray{Origin: at.Point.AddScaled(at.Geometric, leeway), Dir: at.Geometric.Neg()}
	var hit, best world.Hit
	for t := 0.0; surface.Intersect(down, t, 2*leeway, &hit); t = hit.T {
		if best.Surface == nil || math.Abs(hit.T-leeway) < math.Abs(best.T-leeway) {
			best = hit
		}
	}
	if best.Surface == nil {
		return at, false
	}
	vertex := trace.VertexAt(&best, at.Geometric)
	there := gather.PointOf(&vertex)
	// A bump keeps its lean.
	there.Normal = at.Normal.Add(there.Geometric).Sub(at.Geometric).Unit()
	return there, true
}
