package gather

import (
	"math"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace/whitted"
)

// Directions tell from where a deep record's light arrives: the mean luminance in each cell of its
// hemisphere, over that of the whole. With them a polished floor throws a window's light onwards, and not all round.
type Directions [cells]float32

// The cells are eight sectors of each of three rings. Gloss reflects most at the horizon, so the rings are narrow there.
const (
	sectors = 8
	cells   = 3 * sectors
)

// cellOf returns the cell of a unit direction, which may lie below the horizon.
func cellOf(r *cache.Record, dir geom.Vec) uint8 {
	u, v, cos := dir.Dot(r.Light.U), dir.Dot(r.Light.V), dir.Dot(r.Normal)
	bit := func(set bool) uint8 {
		if set {
			return 1
		}
		return 0
	}
	return sectors*(bit(cos > 0.3)+bit(cos > 0.6)) + 4*bit(u < 0) + 2*bit(v < 0) + bit(math.Abs(u) < math.Abs(v))
}

// reflectedCell returns a cell from which the gloss of a receiver reflects light along its ray.
func reflectedCell(r *cache.Record, hit *whitted.Receiver, seed sampling.Seed) uint8 {
	const stray = 2.5 // the most that a reflection turns from the mirror's, in alphas
	facet := hit.Normal.AddScaled(inCube(seed), float64(hit.Alpha)*(stray/2)).Unit()
	dir := hit.Dir.Reflect(facet)
	return cellOf(r, dir.AddScaled(r.Normal, -2*min(dir.Dot(r.Normal), 0)))
}

// Directions sorts the samples of a record's fan by cell.
func (f *Fan) Directions(r *cache.Record, samples []Sample) (d Directions) {
	var light, weight [cells]float64
	mean := 0.0
	for i := range f.Rays {
		ray := &f.Rays[i]
		cell, part := cellOf(r, ray.Dir), float64(ray.Weight*samples[i].Radiance.Luminance())
		light[cell], weight[cell], mean = light[cell]+part, weight[cell]+ray.Weight, mean+part
	}
	for cell := range d {
		d[cell] = 1
		if weight[cell] > 0 && mean > 0 {
			d[cell] = float32(max(light[cell], 0) / (weight[cell] * mean))
		}
	}
	return d
}
