package measure

import (
	"fmt"
	"image"
	"math"

	"irradia/internal/falsecolor"
	"irradia/internal/geom"
)

// plan draws the report's main column over a lattice, as seen from the side that it faces. The scale is nil to choose.
func (r *report) plan(l *lattice, rightHanded bool, scale falsecolor.Scale) image.Image {
	const side = 720 // pixels
	c, size := r.columns[r.shown], l.plane.Size()
	if s := r.summarise(c); scale == nil {
		scale = falsecolor.Fit(s.Least, s.Greatest)
	}
	across, along := size.Axis(l.across), size.Axis(l.along)
	width, height := int(math.Ceil(side*across/max(across, along))), int(math.Ceil(side*along/max(across, along)))
	facing := geom.Vec{}.WithAxis(l.across, 1).Cross(geom.Vec{}.WithAxis(l.along, 1)).Dot(l.normal) > 0
	rowsRise := facing == rightHanded
	first, last := l.plane.Min.Axis(l.along), l.plane.Max.Axis(l.along)
	if !rowsRise {
		first, last = last, first
	}
	caption := fmt.Sprintf("%c from %.4g at the left to %.4g; %c from %.4g at the bottom to %.4g",
		"xyz"[l.across], l.plane.Min.Axis(l.across), l.plane.Max.Axis(l.across), "xyz"[l.along], first, last)
	plan := scale.Paint(width, height, func(x, y int) float64 {
		u, v := (float64(x)+0.5)/float64(width), (float64(y)+0.5)/float64(height)
		if rowsRise {
			v = 1 - v
		}
		return r.between(l, c.values, u*float64(l.columns), v*float64(l.rows))
	})
	falsecolor.Outline(plan)
	return scale.Frame(plan, c.title, caption)
}

// between blends the points around a place, which is given in cells. Buried points take no part, and their cells are NaN.
func (r *report) between(l *lattice, values []float64, u, v float64) float64 {
	index := func(u, v float64) int {
		return min(max(int(v), 0), l.rows-1)*l.columns + min(max(int(u), 0), l.columns-1)
	}
	if r.buried[index(u, v)] {
		return math.NaN()
	}
	// Summing differences keeps an even field exactly even, and so free of false contours.
	own, sum, total := values[index(u, v)], 0.0, 0.0
	for corner := range 4 {
		x, y := math.Floor(u-0.5)+float64(corner%2), math.Floor(v-0.5)+float64(corner/2)
		if i := index(x, y); !r.buried[i] {
			weight := float64((1 - math.Abs(u-0.5-x)) * (1 - math.Abs(v-0.5-y)))
			sum, total = sum+float64(weight*(values[i]-own)), total+weight
		}
	}
	return own + sum/total
}
