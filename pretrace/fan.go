package pretrace

import (
	"math"

	"irradia/cache"
	"irradia/internal/geom"
)

// A fan is the rays of one gather: a table over the hemisphere, and after it
// one table for each cone that is aimed at a target.
type fan struct {
	table *table
	cones []cone
	rays  []ray
}

// A ray is a direction of a fan, and its share of the mean. The shares add up to 1.
type ray struct {
	dir   geom.Vec
	share float64
}

// An aim spends a table of rays on a target.
type aim struct {
	target *target
	table  *table
}

// A cone is an aim as seen from one place.
type cone struct {
	axis     geom.Vec
	depth    float64 // 1 - cos of its half angle
	distance float64 // to the target
	table    *table
	first    int // its first ray in the fan
}

// spread lays out the rays for a record, whose tangents set the turn of the tables.
func (f *fan) spread(r *cache.Record, whole *table, aims []aim) {
	f.table, f.cones, f.rays = whole, f.cones[:0], f.rays[:0]
	frame := geom.Affine{X: r.Light.U, Y: r.Light.V, Z: r.Normal}
	share := 1 / float64(len(whole.points))
	for _, p := range whole.points {
		f.rays = append(f.rays, ray{frame.Dir(p), share})
	}
	for _, a := range aims {
		c := a.target.coneFrom(r.Point)
		c.table, c.first = a.table, len(f.rays)
		f.cones = append(f.cones, c)
		f.spreadCone(&c, r)
	}
	if len(aims) > 0 {
		f.balance(r.Normal)
	}
}

func (f *fan) spreadCone(c *cone, r *cache.Record) {
	// The shortest turn from the normal to the axis carries the tangents along, with no seam.
	half := c.axis.Add(r.Normal).Unit()
	frame := geom.Affine{X: r.Light.U.Reflect(half), Y: r.Light.V.Reflect(half), Z: c.axis}
	for _, p := range c.table.points {
		drop := float64((1 - geom.Square(p.Z)) * c.depth)
		local := p.Scale(math.Sqrt(c.depth*(2-drop))).WithAxis(2, 1-drop)
		f.rays = append(f.rays, ray{dir: frame.Dir(local)})
	}
}

// balance shares the mean among overlapping tables by the balance heuristic
// (Veach and Guibas, 1995), so a badly placed target costs time but adds no bias.
func (f *fan) balance(normal geom.Vec) {
	total := 0.0
	for i := range f.rays {
		r := &f.rays[i]
		cos := r.dir.Dot(normal)
		if cos <= 0 {
			r.share = 0
			continue
		}
		density := float64(float64(len(f.table.points)) * cos) // π times the rays per steradian
		for j := range f.cones {
			if c := &f.cones[j]; c.holds(r.dir) {
				density += float64(len(c.table.points)) / (2 * c.depth)
			}
		}
		r.share = cos / density
		total += r.share
	}
	for i := range f.rays {
		f.rays[i].share /= total
	}
}

func (c *cone) holds(dir geom.Vec) bool { return dir.Sub(c.axis).Len2() < 2*c.depth }
