package lights

import (
	"math"

	"irradia/internal/geom"
)

// A Cluster is some of a tree's lights, as one receiver sees them.
type Cluster struct {
	Irradiance geom.RGB // if nothing is in the way
	Dir        geom.Vec // the mean way to them, at unit length
	Light      int      // the light that stands for them in a shadow
	Single     bool     // it is the only one
	Close      bool     // it is the only one, and too big to pass for a point

	node  int32
	doubt float64 // how wrong Irradiance may be
}

// Weight returns the brightness of the cluster's irradiance.
func (c *Cluster) Weight() float64 { return brightness(c.Irradiance) }

// Divisible reports whether [Tree.Refine] would divide c.
func (c *Cluster) Divisible(limit float64) bool {
	return !c.Single && (c.Weight() > limit || c.doubt > limit*doubtShare)
}

// doubtShare is the part of a limit on a cluster's weight that its error may reach.
const doubtShare = 0.25

// Cut appends a coarse set of clusters that hold all lights which may reach a
// receiver. Neighbours in the list are mostly neighbours in space. A cut depends
// on the receiver alone, so it has no noise.
func (t *Tree) Cut(at *Receiver, cut []Cluster) []Cluster { return t.descend(at, 0, math.Inf(1), cut) }

// Refine appends the parts of a divisible cluster, until each weighs at most limit or is a single light.
func (t *Tree) Refine(at *Receiver, c *Cluster, limit float64, cut []Cluster) []Cluster {
	return t.descend(at, t.nodes[c.node].second, limit, t.descend(at, c.node+1, limit, cut))
}

func (t *Tree) descend(at *Receiver, i int32, limit float64, cut []Cluster) []Cluster {
	n := &t.nodes[i]
	dist, receiving, sending := n.facing(at)
	if receiving == 0 {
		return cut
	}
	c := Cluster{Light: int(n.light), Single: n.second == 0, node: i}
	light, size := t.lights[n.light], n.radius/dist
	switch {
	case c.Single:
		c.Irradiance, c.Dir = n.sum(light, at, n.points[:1])
		if lamp, ok := light.(Lamp); ok && size > 0.1*max(n.edge, 0.1) {
			c.Close = true
			if !at.allRound() {
				c.Irradiance = lamp.Irradiance(at)
			}
		}
		if c.Irradiance.IsBlack() && !(c.Close && at.allRound()) {
			return cut
		}
		return append(cut, c)
	case !n.uniform || !(size < 0.75):
		return t.Refine(at, &c, limit, cut)
	}
	// The four points get the second order right, unless the beam's edge is near.
	peak := float64(brightness(n.color) * light.Falloff(n.axis, dist) * receiving * sending)
	c.doubt = float64(peak * min(1, geom.Square(size/n.edge)))
	if c.doubt <= limit*doubtShare {
		c.Irradiance, c.Dir = n.sum(light, at, []geom.Vec{n.centroid})
	}
	if c.Divisible(limit) {
		return t.Refine(at, &c, limit, cut)
	}
	if size > 0.1*n.edge {
		c.Irradiance, c.Dir = n.sum(light, at, n.points[:])
	}
	return append(cut, c)
}

// sum shares n's power among some points, and returns their irradiance and its mean direction.
func (n *node) sum(light Light, at *Receiver, points []geom.Vec) (irradiance geom.RGB, mean geom.Vec) {
	total := 0.0
	for _, p := range points {
		offset := p.Sub(at.Point)
		dist := offset.Len()
		dir := offset.Scale(1 / dist)
		if cos := at.Cosine(dir); cos > 0 && dist > 0 {
			part := float64(light.Falloff(dir.Neg(), dist) * cos)
			total, mean = total+part, mean.AddScaled(dir, part)
		}
	}
	return n.color.Scale(total / float64(len(points))), mean.Unit()
}
