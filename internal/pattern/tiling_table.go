package pattern

import (
	"math"
	"sync"
)

// periodicTilings lists tilings 1 to 24.
var periodicTilings = sync.OnceValue(func() []periodicTiling {
	const (
		h = sqrt3 / 2      // the height of a triangle
		r = h / 3          // its inradius
		s = 0.5 + h        // the apothems of a square and a hexagon together
		d = math.Sqrt2 / 2 // half the diagonal of a square
		o = 1 + math.Sqrt2 // the width of an octagon
		w = 2 + sqrt3      // the width of a dodecagon
	)
	up := func(kind int, x, y float64) tile { return regular(kind, 3, x, y, 30) }
	down := func(kind int, x, y float64) tile { return regular(kind, 3, x, y, 90) }
	square := func(kind int, x, y, facing float64) tile { return regular(kind, 4, x, y, facing) }
	hexagon := func(kind int, x, y float64) tile { return regular(kind, 6, x, y, 30) }
	dodecagon := func(kind int) tile { return regular(kind, 12, 0, -s, 0) }
	panels := func(left, right, above, below, middle int) periodicTiling {
		return periodic(4*d, 0, 0, 4*d, d/2, rectangle(middle, d, d, 3*d, 3*d),
			polygon(left, 0, 0, 0, 4*d, -d, 3*d, -d, d), polygon(right, 0, 0, d, d, d, 3*d, 0, 4*d),
			polygon(above, 0, 0, 4*d, 0, 3*d, d, d, d), polygon(below, 0, 0, d, -d, 3*d, -d, 4*d, 0))
	}
	rosettes := func(k ...int) periodicTiling {
		return periodic(1+s, s, 1+s, -s, r, square(k[0], s, 0, 0), square(k[1], (s-1)/2, s/2, 30), square(k[2], (s-1)/2, -s/2, 60),
			regular(k[3], 3, r-0.5, s, 60), regular(k[4], 3, 2*r, 0, 0), hexagon(k[5], -1, 0))
	}
	wheels := func(k ...int) periodicTiling {
		return periodic(w+1, 0, 1+s, 3*s, 0.5, hexagon(0, 0, s), hexagon(0, 1+s, 0),
			square(k[0], 0, 2*s, 0), square(k[1], (1+s)/2, s/2, 60), square(k[2], -(1+s)/2, s/2, 30), dodecagon(k[3]))
	}
	return []periodicTiling{
		periodic(1, 0, 0, 1, 0.5, rectangle(0, 0, 0, 1, 1)),
		periodic(1.5, h, 1.5, -h, h, hexagon(0, 0.5, h)),
		periodic(1, 0, 0.5, h, r, up(0, 0.5, r), down(1, 0, 2*r)),
		periodic(1, 0, 0.5, h, h/2, polygon(0, 0, 0, 1, 0, 1.5, h, 0.5, h)),
		periodic(1.5, h, 1.5, -h, h/2, polygon(0, 0, 0, 1, 0, 1.5, h, 0.5, h),
			polygon(1, 0, 0, 0.5, h, 0, 2*h, -0.5, h), polygon(2, 0, 0, 0.5, -h, 1.5, -h, 1, 0)),
		periodic(1, 1, 2, -2, 0.5, rectangle(0, 0, -1, 2, 0), rectangle(1, -1, -1, 0, 1)),
		periodic(o, 0, 0, o, 0.5, square(0, o/2, o/2, 45), regular(1, 8, 0, 0, 0)),
		periodic(1, 0, 0.5, 1+h, r, up(0, 0, -2*r), down(1, 0.5, -r), rectangle(2, 0, 0, 1, 1)),
		periodic(2, 0, 1, 2*h, r, up(0, -0.5, r), down(1, 0.5, -r), hexagon(2, 0.5, h)),
		periodic(1, 0, 0.5, 1, 0.5, rectangle(0, 0, 0, 1, 1)),
		periodic(3, 0, 0, 3, 0.5, rectangle(0, 1, 1, 2, 2),
			rectangle(1, 0, -1, 2, 0), rectangle(1, -2, 0, 0, 1), rectangle(2, 0, 0, 1, 2), rectangle(2, -1, -2, 0, 0)),
		periodic(3, 3, 3, -3, 0.5, rectangle(0, 1, 1, 2, 2), rectangle(0, 1, -2, 2, -1),
			rectangle(1, 1, 0, 3, 1), rectangle(1, 1, -1, 3, 0), rectangle(1, -3, 0, -1, 1), rectangle(1, -3, -1, -1, 0),
			rectangle(2, 0, 0, 1, 2), rectangle(2, -1, 0, 0, 2), rectangle(2, 0, -2, 1, 0), rectangle(2, -1, -2, 0, 0)),
		panels(2, 2, 1, 1, 0),
		panels(0, 1, 2, 3, 4),
		periodic(2, 1, 1, -2, 0.5, rectangle(0, 0, 0, 1, 1), rectangle(1, -1, -2, 1, 0)),
		rosettes(0, 0, 0, 1, 1, 2),
		rosettes(0, 1, 2, 3, 4, 5),
		periodic(2, 2, 2, -2, 0.5,
			rectangle(0, 0, -1, 2, 0), rectangle(0, -2, 0, 0, 1), rectangle(1, 0, 0, 1, 2), rectangle(1, -1, -2, 0, 0)),
		periodic(2.5, -h, 2, 2*h, r, up(0, 0.5, r), up(0, 0, -2*r), up(0, 0, 4*r), up(0, 1.5, r),
			down(1, 0, 2*r), down(1, 0.5, -r), down(1, 1, 2*r), down(1, 0, -4*r), hexagon(2, -1, 0)),
		periodic(2.5, h, 2, -2*h, r, up(0, 0.5, r), up(0, -0.5, r), up(0, 0, 4*r), up(0, -1, -2*r),
			down(1, 0, 2*r), down(1, -0.5, -r), down(1, 1, 2*r), down(1, 1.5, -r), hexagon(2, 0.5, -h)),
		periodic(s, s, s, -s, r, regular(0, 3, r, 0, 60), down(1, 0, s-r), regular(2, 3, -r, 0, 0), up(3, 0, r-s),
			square(4, s/2, s/2, 60), square(5, s/2, -s/2, 30)),
		periodic(w, 0, w/2, w*h, r, up(0, 0, 0.5+r), down(1, w/2, -r), dodecagon(2)),
		wheels(1, 1, 1, 2),
		wheels(1, 2, 3, 4),
	}
})
