package shape

import (
	"irradia/internal/bvh"
	"irradia/internal/geom"
)

// A ring bounds one piece of a surface of revolution about the y axis.
type ring struct{ bottom, top, inner, outer float64 }

func (g *ring) box() geom.Box {
	return geom.Box{Min: geom.V(-g.outer, g.bottom, -g.outer), Max: geom.V(g.outer, g.top, g.outer)}
}

// span returns the part of within in which r can meet the piece.
func (g *ring) span(r geom.Ray, within span) span {
	margin := float64(1e-7 * (g.outer + g.top - g.bottom))
	s := levelSpan(&r, g.bottom-margin, g.top+margin).overlap(within)
	if s.empty() {
		return s
	}
	s = s.overlap(tubeSpan(&r, g.outer+margin))
	if hole := g.inner - margin; hole > 0 && max(axisDistance2(r.At(s.enter)), axisDistance2(r.At(s.leave))) < hole*hole {
		return span{}
	}
	return s
}

// A ringStack finds the pieces of a surface of revolution that a ray can meet.
type ringStack struct {
	rings  []ring
	bounds geom.Box
	tree   *bvh.Tree
}

func newRingStack(rings []ring) ringStack {
	stack := ringStack{rings: rings, bounds: geom.EmptyBox()}
	boxes := make([]geom.Box, len(rings))
	for i := range rings {
		boxes[i] = rings[i].box()
		stack.bounds = stack.bounds.Union(boxes[i])
	}
	stack.tree = bvh.New(boxes)
	return stack
}

// intersect offers each piece the span in which r can meet it. meet fills in hit if it does.
func (s *ringStack) intersect(r geom.Ray, tMin, tMax float64, hit *Hit, meet func(piece int, within span) bool) (found bool) {
	within := span{past(tMin, tMin), tMax}
	s.tree.Along(r, tMin, tMax, func(i int) float64 {
		if part := s.rings[i].span(r, within); !part.empty() && meet(i, part) {
			within.leave, found = hit.T, true
		}
		return within.leave
	})
	return found
}
