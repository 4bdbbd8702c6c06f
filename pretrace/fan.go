package pretrace

import (
	"math"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/internal/sampling"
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
	cone  int // 1 + the number of a cone that holds it; 0 for none
}

// An aim spends a table of rays on a target.
type aim struct {
	target *target
	table  *table
}

// spread lays out the rays for a record, whose tangents set the turn of the tables.
// The seed moves all points within their rings, so that no direction is favoured.
func (f *fan) spread(r *cache.Record, seed sampling.Seed, whole *table, aims []aim) {
	f.table, f.cones, f.rays = whole, f.cones[:0], f.rays[:0]
	frame := geom.Affine{X: r.Light.U, Y: r.Light.V, Z: r.Normal}
	outward := seed.Vec2().X
	share := 1 / float64(len(whole.points))
	for _, p := range whole.points {
		area := p.inside + float64(outward*share)
		radius := math.Sqrt(area)
		f.rays = append(f.rays, ray{dir: frame.Dir(geom.V(p.cos*radius, p.sin*radius, math.Sqrt(1-area))), share: share})
	}
	for _, a := range aims {
		c := a.target.coneFrom(r.Point)
		c.table, c.first = a.table, len(f.rays)
		f.cones = append(f.cones, c)
		f.spreadCone(&c, r, outward/float64(len(c.table.points)))
	}
	if len(aims) > 0 {
		f.balance(r.Normal)
	}
}

func (f *fan) spreadCone(c *cone, r *cache.Record, outward float64) {
	// The shortest turn from the normal to the axis carries the tangents along, with no seam.
	half := c.axis.AddScaled(r.Normal, math.Copysign(1, c.axis.Dot(r.Normal))).Unit()
	shape := &c.shape.Forward
	frame := geom.Affine{X: shape.Dir(r.Light.U.Reflect(half)), Y: shape.Dir(r.Light.V.Reflect(half)), Z: shape.Dir(c.axis)}
	for _, p := range c.table.points {
		drop := float64((p.inside + outward) * c.depth)
		radius := math.Sqrt(drop * (2 - drop))
		local := geom.V(p.cos*radius, p.sin*radius, 1-drop)
		f.rays = append(f.rays, ray{dir: frame.Dir(local).Unit()})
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
			if c := &f.cones[j]; r.dir.Sub(c.toward).Len2() <= c.bound {
				if aimed := c.density(r.dir); aimed > 0 {
					density += float64(float64(len(c.table.points)) * aimed)
					r.cone = 1 + j
				}
			}
		}
		r.share = cos / density
		total += r.share
	}
	for i := range f.rays {
		f.rays[i].share /= total
	}
}
