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

// A cluster is a group of glints.
type cluster struct {
	glints []glint
	target
	weight float64
}

func newCluster(glints []glint) cluster {
	c := cluster{glints: glints}
	box, blur := geom.EmptyBox(), math.Inf(1)
	for _, g := range glints {
		box, blur = box.Extend(g.point), min(blur, g.blur)
		c.weight += g.weight
		c.contrast += float64(g.weight * g.luminance)
	}
	c.contrast /= c.weight
	c.center = box.Center()
	for _, g := range glints {
		c.radius = max(c.radius, g.point.Sub(c.center).Len())
	}
	// The fewer the glints, the further the thing may reach beyond them.
	n := float64(len(glints))
	c.radius = float64(c.radius*(1+1/math.Sqrt(n))) + blur/n
	return c
}

// cost is in proportion to the rays that the cluster deserves: the root of its weight times its area.
func (c *cluster) cost() float64 { return float64(math.Sqrt(c.weight) * c.radius) }

// split returns the cheapest two halves of c.
func (c *cluster) split() (best [2]cluster, cost float64) {
	const cuts = 8
	cost = math.Inf(1)
	for axis := range 3 {
		glints := slices.Clone(c.glints)
		slices.SortStableFunc(glints, func(a, b glint) int { return cmp.Compare(a.point.Axis(axis), b.point.Axis(axis)) })
		low, high := glints[0].point.Axis(axis), glints[len(glints)-1].point.Axis(axis)
		for cut := 1.0; cut < cuts; cut++ {
			at := geom.Lerp(low, high, cut/cuts)
			n := slices.IndexFunc(glints, func(g glint) bool { return g.point.Axis(axis) > at })
			if n <= 0 {
				continue
			}
			if a, b := newCluster(glints[:n]), newCluster(glints[n:]); a.cost()+b.cost() < cost {
				best, cost = [2]cluster{a, b}, a.cost()+b.cost()
			}
		}
	}
	return best, cost
}

// findTargets bounds glints. Usual is the luminance of the rest of the scene,
// and targets that weigh less than negligible are left out.
//
// Each band of luminance is bounded by itself, so the glare beside a lamp gets
// nested targets, with the rays densest at its core.
func findTargets(glints []glint, usual, negligible float64) (targets []target) {
	const bandRatio, perBand, maxGlints = 24, 8, 1024
	slices.SortStableFunc(glints, func(a, b glint) int { return cmp.Compare(a.luminance, b.luminance) })
	for len(glints) > 0 && len(targets) < maxTargets {
		n := slices.IndexFunc(glints, func(g glint) bool { return g.luminance > bandRatio*glints[0].luminance })
		if n < 0 {
			n = len(glints)
		}
		room := min(perBand, (maxTargets-len(targets)+1)/2)
		for _, c := range divide(newCluster(thinned(glints[:n], maxGlints)), room, negligible) {
			c.contrast /= usual
			targets = append(targets, c.target)
		}
		glints = glints[n:]
	}
	return targets
}

// divide splits a cluster into at most limit, wherever that saves rays.
func divide(all cluster, limit int, negligible float64) (done []cluster) {
	const worthwhile = 0.85 // a split must cut the cost to this
	for open := []cluster{all}; len(open) > 0; {
		slices.SortStableFunc(open, func(a, b cluster) int { return cmp.Compare(b.cost(), a.cost()) })
		c := open[0]
		if open = open[1:]; c.weight < negligible {
			continue
		}
		if halves, cost := c.split(); cost < worthwhile*c.cost() && len(done)+len(open)+2 <= limit {
			open = append(open, halves[:]...)
		} else {
			done = append(done, c)
		}
	}
	return done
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
