package bvh

import (
	"math"

	"irradia/internal/geom"
)

// A box is relative to the tree's centre. It is a struct of scalars so that it can
// stay in registers, and negates its high corner since Go's min is quicker than its max.
type box struct{ low, minusHigh corner }

type corner struct{ x, y, z float32 }

func emptyBox() box {
	inf := float32(math.Inf(1))
	return box{corner{inf, inf, inf}, corner{inf, inf, inf}}
}

func (a corner) least(b corner) corner { return corner{min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)} }

func (b *box) add(other *box) {
	b.low, b.minusHigh = b.low.least(other.low), b.minusHigh.least(other.minusHigh)
}

// area is half the surface.
func (b *box) area() float64 {
	x, y, z := float64(b.minusHigh.x+b.low.x), float64(b.minusHigh.y+b.low.y), float64(b.minusHigh.z+b.low.z)
	return float64(x*(y+z)) + float64(y*z)
}

func (b *box) girth() float32 {
	return -((b.minusHigh.x + b.low.x) + (b.minusHigh.y + b.low.y) + (b.minusHigh.z + b.low.z))
}

// Fits reports whether a tree can bound something that lies in b. Solids, instances
// and triangles must fit; items that do not are offered to every ray.
func Fits(b geom.Box) bool { return max(b.Min.MaxAbs(), b.Max.MaxAbs()) < farthest }

// padded returns bounds relative to the centre, with room for the rounding of
// both the slab test and the tests in float64.
func (t *Tree) padded(bounds geom.Box) box {
	low, high := bounds.Min.Sub(t.center), bounds.Max.Sub(t.center)
	pad := geom.Splat(float64(padding*max(low.MaxAbs(), high.MaxAbs())) + float64(0x1p-44*t.center.MaxAbs()) + 1/farthest)
	l, h := narrow(low.Sub(pad)), narrow(high.Add(pad))
	return box{corner{l[0], l[1], l[2]}, corner{-h[0], -h[1], -h[2]}}
}

func enclose(primitives []primitive) box {
	b := emptyBox()
	low, minusHigh := b.low, b.minusHigh
	for i := range primitives {
		low, minusHigh = low.least(primitives[i].low), minusHigh.least(primitives[i].minusHigh)
	}
	return box{low, minusHigh}
}
