package lights

import (
	"math"

	"irradia/internal/geom"
)

// A Cluster is some of a tree's lights, as one receiver sees them.
type Cluster struct {
	Irradiance geom.RGB // if nothing is in the way
	Dir        geom.Vec // the mean way to them, at unit length
	Light      int      // the one nearest to their middle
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

// A Delegate is a light whose shadow stands for a share of its cluster's.
type Delegate struct {
	Light int
	Share float64
}

// Delegates appends lights spread over a cluster, each for at most the given share of its power unless it has more alone.
func (t *Tree) Delegates(c *Cluster, most float64, list []Delegate) []Delegate {
	return t.delegate(c.node, 1/t.nodes[c.node].power, most, list)
}

func (t *Tree) delegate(i int32, scale, most float64, list []Delegate) []Delegate {
	n := &t.nodes[i]
	if share := float64(n.power * scale); n.second == 0 || share <= most {
		return append(list, Delegate{int(n.light), share})
	}
	return t.delegate(n.second, scale, most, t.delegate(i+1, scale, most, list))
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
		if c.Irradiance.IsBlack() && (!c.Close || !at.allRound()) {
			return cut
		}
		return append(cut, c)
	case n.uniform && size < 0.75:
		// The four points get the second order right, unless the beam's edge is near.
		c.doubt = float64(n.power * light.Falloff(n.axis, dist) * receiving * sending * min(1, geom.Square(size/n.edge)))
	case n.pattern != nil && size < min(0.6, n.pattern.narrowest/2):
		// Where a light stands may go with its aim, which a pattern forgets.
		c.doubt = float64(n.pattern.peak * n.pattern.fade(dist) * receiving * size / n.pattern.narrowest)
	default:
		return t.Refine(at, &c, limit, cut)
	}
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
	for _, p := range points {
		offset := p.Sub(at.Point)
		dist := offset.Len()
		dir := offset.Scale(1 / dist)
		cos := at.Cosine(dir)
		if !(cos > 0 && dist > 0) {
			continue
		}
		var part geom.RGB
		if n.pattern != nil {
			part = n.pattern.along(dir.Neg()).Scale(n.pattern.fade(dist) * cos)
		} else {
			part = n.color.Scale(light.Falloff(dir.Neg(), dist) * cos)
		}
		irradiance, mean = irradiance.Add(part), mean.AddScaled(dir, part.R+part.G+part.B)
	}
	return irradiance.Scale(1 / float64(len(points))), mean.Unit()
}
