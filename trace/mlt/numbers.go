package mlt

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace/bdpt"
)

// numbers are one leg's part of a point in primary sample space, as far as the leg has asked for it.
//
// Pairs that a leg does not use have no part in its light, so they are forgotten, and drawn afresh when next needed.
type numbers struct {
	pairs []geom.Vec2 // NaN where not used
	fresh bdpt.Sobol

	from *numbers // what they are a step from, while the leg is followed; else nil
	step float64  // the width of the range in which each moves; 1 draws it afresh
}

func (n *numbers) has(index int) bool { return index < len(n.pairs) && !math.IsNaN(n.pairs[index].X) }

// Pair implements [bdpt.Numbers].
func (n *numbers) Pair(leg, index int) geom.Vec2 {
	if n.has(index) {
		return n.pairs[index]
	}
	for len(n.pairs) <= index {
		n.pairs = append(n.pairs, geom.Vec2{X: math.NaN()})
	}
	u := n.fresh.Pair(leg, index)
	if n.from != nil && n.from.has(index) {
		old := n.from.pairs[index]
		u = geom.Vec2{X: n.move(old.X, u.X), Y: n.move(old.Y, u.Y)}
	}
	n.pairs[index] = u
	return u
}

// move takes x round the unit circle, either way.
func (n *numbers) move(x, u float64) float64 {
	x += float64(n.step * (u - 0.5))
	return min(x-math.Floor(x), sampling.BelowOne)
}
