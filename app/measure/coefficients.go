package measure

import (
	"cmp"
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/path"
)

// Indoors few paths find the sky. So neighbouring points share those that do: where a path first lands on a diffuse
// surface, it serves each of them that sees the place (Bekaert, Sbert and Halton, "Accelerating path tracing by re-using paths", 2002).
const (
	mostNeighbours = 64
	leastGroups    = 16 // keeps the threads busy
	sharedGain     = 4  // a whole group follows so many times the paths of one point alone
)

// coefficients are the lux at a point for each cd/m² of a patch (Tregenza and Waters, 1983).
type coefficients struct {
	all     patches
	bounced patches // the part that no shadow ray finds
}

func (c *coefficients) add(patch int, lux float64, straight bool) {
	if c.all[patch] += lux; !straight {
		c.bounced[patch] += lux
	}
}

// neighbours sorts the points' indexes into compact groups, whatever their order.
func neighbours(points []Point) (groups [][]int) {
	size := min(max(len(points)/leastGroups, 1), mostNeighbours)
	var halve func(group []int)
	halve = func(group []int) {
		if len(group) <= size {
			groups = append(groups, group)
			return
		}
		box := geom.EmptyBox()
		for _, i := range group {
			box = box.Extend(points[i].At)
		}
		axis := box.Size().MainAxis()
		slices.SortFunc(group, func(i, j int) int {
			p, q := points[i], points[j]
			return cmp.Or(cmp.Compare(p.At.Axis(axis), q.At.Axis(axis)), cmp.Compare(p.seed(), q.seed()))
		})
		half := (len(group) + size) / (2 * size) * size // all groups but the last are full
		halve(group[:half])
		halve(group[half:])
	}
	all := make([]int, len(points))
	for i := range all {
		all[i] = i
	}
	halve(all)
	return groups
}

// traceCoefficients returns those of a group of points. Each casts so many rays, and follows a part of those that land.
func (b *building) traceCoefficients(ctx context.Context, m *path.Meter, points []Point, group []int, rays int) []coefficients {
	found, places, densities := make([]coefficients, len(group)), make([]trace.Vertex, len(group)), make([]float64, len(group))
	for member, i := range group {
		b.place(m, points[i])
		places[member] = *m.Vertex()
	}
	followed, caster := max(rays/max(len(group)/sharedGain, 1), 1), b.NewCaster()
	for member, i := range group {
		b.place(m, points[i])
		seed := points[i].seed()
		for n := 0; n < rays && (n%1024 != 0 || ctx.Err() == nil); n++ {
			e, ok := m.Escape(seed, n, n < followed)
			if !ok {
				continue
			}
			patch := patchOf(geom.V(e.Dir.Dot(b.compass[0]), e.Dir.Dot(b.compass[1]), e.Dir.Dot(b.compass[2])))
			if e.Landing.Surface == nil {
				found[member].add(patch, e.Weight.Luminance()/float64(rays), e.Straight)
				continue
			}
			// By the balance heuristic, each point's share is its part in the density of all their rays.
			total := 0.0
			for other := range places {
				if densities[other] = formFactor(&places[other], &e.Landing); densities[other] > 0 && other != member && hidden(caster, &places[other], &e.Landing) {
					densities[other] = 0
				}
				total += densities[other]
			}
			for other := 0; other < len(found) && total > 0; other++ {
				found[other].add(patch, e.Weight.Luminance()*densities[other]/(total*float64(followed)), false)
			}
		}
	}
	return found
}

// formFactor is in proportion to the density, by area, with which a meter's rays land at a vertex in plain view.
func formFactor(meter, at *trace.Vertex) float64 {
	way := at.Point.Sub(meter.Point)
	return max(way.Dot(meter.Normal), 0) * max(-way.Dot(at.Geometric), 0) / max(geom.Square(way.Len2()), math.SmallestNonzeroFloat64)
}

// hidden reports whether a meter's ray would meet something, even glass, before a vertex.
func hidden(caster *trace.Caster, meter, at *trace.Vertex) bool {
	var hit world.Hit
	way := at.Lifted(at.Geometric).Sub(meter.Point)
	return caster.Cast(geom.Ray{Origin: meter.Point, Dir: way.Unit()}, way.Len()*(1-0x1p-20), scenes.NoRadiosity, &hit)
}
