package tessellate

import (
	"slices"

	"irradia/internal/geom"
)

// This file keeps sharp edges as Kobbelt et al. do (Feature Sensitive Surface
// Extraction from Volume Data, 2001): a polygon whose normals disagree becomes a
// fan about the point where their planes meet, and neighbouring fans are joined tip to tip.

const sharpCosine = 0.85

// A blade is the facet of a fan that stands on one side of its loop.
type blade struct {
	from, to int32
	tip      geom.Vec
	loop     int
}

func (g *grid) skin() *skin {
	s := &skin{}
	for _, c := range g.crossings {
		s.add(c.vertex)
	}
	var blades []blade
	for n, loop := range g.loops {
		hidden := slices.ContainsFunc(loop, func(i int32) bool { return g.crossings[i].border })
		middle, sharp := g.middleOf(loop)
		switch {
		case sharp && !hidden:
			for i, from := range loop {
				blades = append(blades, blade{from, loop[(i+1)%len(loop)], middle.at, n})
			}
		case len(loop) < 6:
			for i := 2; i < len(loop); i++ {
				s.join(loop[0], loop[i-1], loop[i], hidden)
			}
		default: // a diagonal might lie in a side of the cell, and so in the neighbour too
			center := s.add(middle)
			for i, from := range loop {
				s.join(center, from, loop[(i+1)%len(loop)], hidden)
			}
		}
	}
	s.addBlades(blades)
	return s
}

// middleOf returns the point nearest to the tangent planes of a loop, and whether that is on an edge of the shape.
func (g *grid) middleOf(loop []int32) (middle vertex, sharp bool) {
	const damping = 1e-3 // holds the point along an edge, where the planes leave it free
	box := geom.EmptyBox()
	for _, i := range loop {
		c := g.crossings[i]
		middle.at, middle.normal = middle.at.AddScaled(c.at, 1/float64(len(loop))), middle.normal.Add(c.normal)
		box = box.Extend(g.place(g.edges.Values[i] / 3)).Extend(g.place(g.edges.Values[i]/3 + g.strides[g.edges.Values[i]%3]))
		sharp = sharp || slices.ContainsFunc(loop, func(j int32) bool { return c.normal.Dot(g.crossings[j].normal) < sharpCosine })
	}
	if middle.normal = middle.normal.Unit(); middle.normal == (geom.Vec{}) {
		middle.normal = g.crossings[loop[0]].normal
	}
	if !sharp {
		return middle, false
	}
	planes, pull := geom.Scaling(geom.Splat(damping)).Forward, geom.Vec{}
	for _, i := range loop {
		n := g.crossings[i].normal
		planes.X, planes.Y, planes.Z = planes.X.AddScaled(n, n.X), planes.Y.AddScaled(n, n.Y), planes.Z.AddScaled(n, n.Z)
		pull = pull.AddScaled(n, n.Dot(g.crossings[i].at.Sub(middle.at)))
	}
	solver, _ := geom.NewTransform(planes)
	tip, size := middle.at.Add(solver.Inverse.Dir(pull)), box.Size().Len()
	probe := middle.normal.Scale(size / 20)
	if !box.Pad(size/2).Contains(tip) || g.holds(tip.Add(probe)) || !g.holds(tip.Sub(probe)) {
		return middle, false
	}
	return vertex{at: tip, normal: middle.normal}, true
}

func (s *skin) addBlades(blades []blade) {
	standing, joined := map[[2]int32]int{}, map[[2]int]bool{}
	for i, b := range blades {
		standing[[2]int32{b.from, b.to}] = i
	}
	done := make([]bool, len(blades))
	for i, b := range blades {
		if done[i] {
			continue
		}
		from, to := s.vertices[b.from].normal, s.vertices[b.to].normal
		j, facing := standing[[2]int32{b.to, b.from}]
		if other := blades[j]; facing && j > i && from.Dot(to) < sharpCosine && !joined[[2]int{b.loop, other.loop}] {
			done[j], joined[[2]int{b.loop, other.loop}] = true, true
			s.join(s.add(vertex{at: b.tip, normal: from}), b.from, s.add(vertex{at: other.tip, normal: from}), false)
			s.join(s.add(vertex{at: other.tip, normal: to}), b.to, s.add(vertex{at: b.tip, normal: to}), false)
			continue
		}
		s.join(s.add(vertex{at: b.tip, normal: from.Lerp(to, 0.499).Unit()}), b.from, b.to, false)
	}
}
