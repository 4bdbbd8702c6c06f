package pretrace

import (
	"cmp"
	"math"
	"slices"

	"irradia/internal/geom"
)

// A glint is a place where a ray found something much brighter than the rest.
type glint struct {
	point     geom.Vec
	blur      float64 // how far the bright thing may extend around point unseen
	luminance float64
	weight    float64 // its part in the light of the records
}

const maxTargets = 16

// findTargets bounds glints. Usual is the luminance of the rest of the scene,
// and targets that weigh less than negligible are left out.
//
// Each band of luminance is bounded by itself, so the glare beside a lamp gets
// nested targets, with the rays densest at its core.
func findTargets(glints []glint, usual, negligible float64) (targets []target) {
	const bandRatio, perBand, maxGlints = 24, 8, 512
	slices.SortStableFunc(glints, func(a, b glint) int { return cmp.Compare(a.luminance, b.luminance) })
	for len(glints) > 0 {
		n := slices.IndexFunc(glints, func(g glint) bool { return g.luminance > bandRatio*glints[0].luminance })
		if n < 0 {
			n = len(glints)
		}
		band := thinned(glints[:n], maxGlints)
		for range min(perBand, (maxTargets-len(targets)+1)/2) {
			c := densest(band, negligible)
			if c.weight == 0 {
				break
			}
			band = slices.DeleteFunc(band, func(g glint) bool { return g.point.Sub(c.center).Len() <= c.radius })
			targets = append(targets, target{c.center, c.radius, c.luminance / usual})
		}
		glints = glints[n:]
	}
	return targets
}

// A cluster is a sphere around some glints.
type cluster struct {
	center            geom.Vec
	radius            float64
	weight, luminance float64
}

// worth grows while a sphere takes in more of one patch, and falls once it only takes in strays.
func (c *cluster) worth() float64 {
	if c.weight == 0 {
		return 0
	}
	return c.weight / (c.radius * math.Sqrt(c.radius))
}

// densest returns the cluster of most worth that weighs at least least, or the zero cluster.
func densest(glints []glint, least float64) (best cluster) {
	const starts, shifts = 16, 3
	byDistance := slices.Clone(glints)
	for i := 0; i < len(glints); i += 1 + len(glints)/starts {
		center := glints[i].point
		for range shifts {
			var c cluster
			if c, center = around(byDistance, center, least); c.worth() > best.worth() {
				best = c
			}
		}
	}
	return best
}

// around returns the best cluster with the given centre, and the middle of its glints. It reorders them.
func around(glints []glint, center geom.Vec, least float64) (best cluster, middle geom.Vec) {
	slices.SortStableFunc(glints, func(a, b glint) int { return cmp.Compare(a.point.Sub(center).Len2(), b.point.Sub(center).Len2()) })
	c, box, blur := cluster{center: center}, geom.EmptyBox(), math.Inf(1)
	middle = center
	for i, g := range glints {
		c.weight += g.weight
		c.luminance += float64((g.luminance - c.luminance) * (g.weight / c.weight))
		box, blur = box.Extend(g.point), min(blur, g.blur)
		// The fewer the glints, the further the thing may reach beyond them.
		few := 1 / math.Sqrt(float64(i+1))
		c.radius = float64(g.point.Sub(center).Len()*(1+few)) + float64(blur*few)
		if c.weight >= least && c.worth() > best.worth() {
			best, middle = c, box.Center()
		}
	}
	return best, middle
}

// thinned returns about limit of the glints, evenly chosen, with the weight of all.
func thinned(glints []glint, limit int) (kept []glint) {
	for group := range slices.Chunk(glints, (len(glints)+limit-1)/limit) {
		g := group[0]
		for _, other := range group[1:] {
			g.weight += other.weight
		}
		kept = append(kept, g)
	}
	return kept
}
