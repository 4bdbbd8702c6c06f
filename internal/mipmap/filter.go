package mipmap

import (
	"math"

	"irradia/internal/geom"
)

// A Sampler says how a picture is read. It fills the unit square, with its top row at v = 1.
type Sampler struct {
	WrapU, WrapV Wrap
	Nearest      bool // pixels are flat squares, not blended bilinearly
}

// finest is the most texels that a box spans. A level at which it spanned one would blur by as much again.
const finest = 3

// widths are counted in texels.
type widths struct {
	point       float64 // a footprint up to this is read at its centre
	least, most float64 // of a box
	blend       float64 // bilinear blending blurs as a box of this width does
}

func (s Sampler) widths(f *geom.Footprint) widths {
	switch {
	case f.Coarse:
		return widths{point: 1, least: 1, most: 1}
	case s.Nearest:
		return widths{point: 0x1p-10, least: 0x1p-10, most: finest}
	}
	return widths{point: 0.5, least: 1, most: finest, blend: 1}
}

// ofBox returns the width to read for a piece of a footprint. Blurs add by their squares.
func (w *widths) ofBox(piece float64) float64 {
	return geom.Clamp(geom.Hypot(piece, w.blend), w.least, finest)
}

// Mean returns the mean colour and alpha over a footprint around (uv.X, uv.Y). It reports
// false if the footprint is so small that the picture's value at that point will do.
func (p *Pyramid) Mean(s Sampler, uv geom.Vec, f *geom.Footprint) (color geom.RGB, alpha float64, ok bool) {
	const farthest = 1 << 40 // past which a pixel has no number
	toPixels := geom.V(float64(p.bitmap.Width), -float64(p.bitmap.Height), 0)
	center, patch := geom.V(uv.X, uv.Y-1, 0).Mul(toPixels), geom.Footprint{A: f.A.Mul(toPixels), B: f.B.Mul(toPixels), Coarse: f.Coarse}
	w := s.widths(f)
	if size := max(patch.A.Len2(), patch.B.Len2()); !(size > geom.Square(w.point) && size+center.Len2() < farthest*farthest) {
		return color, 0, false
	}
	boxes := patch.Boxes(w.least)
	_, index := math.Frexp(max(boxes.Size.X, boxes.Size.Y) / w.most)
	if index = min(max(index, 0), len(p.levels)-1); index > 0 {
		w.least, w.blend = 1, 0
	}
	l := &p.levels[index]
	shrink := geom.V(float64(l.width)/toPixels.X, -float64(l.height)/toPixels.Y, 0)
	width, height := w.ofBox(boxes.Size.X*shrink.X), w.ofBox(boxes.Size.Y*shrink.Y)
	var sum texel
	var columns, rows taps
	for i := range boxes.Count {
		at := boxes.Center(center, i).Mul(shrink)
		columns.place(at.X, width, l.width, s.WrapU)
		rows.place(at.Y, height, l.height, s.WrapV)
		sum = p.addBox(sum, index, &columns, &rows)
	}
	// Dividing leaves a picture that is white all over exactly so.
	color = geom.RGB{R: float64(sum.r / sum.weight), G: float64(sum.g / sum.weight), B: float64(sum.b / sum.weight)}
	if alpha = 1; p.bitmap.HasAlpha {
		alpha = geom.Clamp((float64(sum.weight)/float64(boxes.Count)-2*leastWeight)/(1-4*leastWeight), 0, 1)
	}
	return color, alpha, true
}

// addBox adds the texels of a level where some columns and rows cross.
func (p *Pyramid) addBox(sum texel, index int, columns, rows *taps) texel {
	var values []float32
	var texels []texel
	if index == 0 {
		values = p.values()
	} else {
		texels = p.texels(index)
	}
	width := p.levels[index].width
	for j, y := range rows.index[:rows.count] {
		for i, x := range columns.index[:columns.count] {
			var t texel
			switch {
			case x|y < 0:
				if t.weight = 1; min(x, y) == WhiteIndex {
					t = texel{1, 1, 1, 1}
				}
			case index == 0:
				t = p.pixel(values, x, y)
			default:
				t = texels[y*width+x]
			}
			sum = sum.plus(t, rows.share[j]*columns.share[i])
		}
	}
	return sum
}

// taps are the texels that a box overlaps along one axis.
type taps struct {
	count int
	index [finest + 1]int
	share [finest + 1]float32
}

func (t *taps) place(center, width float64, size int, wrap Wrap) {
	from, perWidth := center-float64(width/2), 1/width
	first := math.Floor(from)
	from -= first
	start := int(first)
	if wrap == Repeat && uint(start) >= uint(size) {
		start = modulo(start, size)
	}
	t.count = 0
	for to := from + width; from < to && t.count < len(t.index); t.count++ {
		end := float64(t.count + 1)
		if end > to {
			end = to
		}
		t.index[t.count], t.share[t.count], from = wrap.Index(start+t.count, size), float32((end-from)*perWidth), end
	}
}
