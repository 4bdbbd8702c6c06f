package mlt

import (
	"image"
	"math"

	"irradia/internal/film"
	"irradia/internal/geom"
)

// An importance tells how much light counts in each part of the picture. Chains that went by light alone would
// crowd where it is bright. Over a rough picture's light, they leave about the same relative error everywhere (Veach, 1997, 11.4.3).
type importance struct {
	cell    int // the side of a cell, in pixels
	columns int
	factors []float64 // by cell
}

const (
	cells     = 256      // about how many a picture has
	leastCell = 4        // in pixels, for the pilot to put some samples in it
	blur      = 0.15     // how far a cell takes the light around it for its own, so one that the chains have missed is not black
	darkest   = 1.0 / 32 // of the mean light; no cell counts for more than one so dark
)

// newImportance returns the one that evens out a rough picture, or nil if that is black.
func newImportance(rough *film.Splats) *importance {
	size := rough.Region.Size()
	m := &importance{cell: max(int(math.Ceil(math.Sqrt(float64(size.X*size.Y)/cells))), leastCell)}
	m.columns = (size.X + m.cell - 1) / m.cell
	m.factors = make([]float64, m.columns*((size.Y+m.cell-1)/m.cell))
	mean := meanIn(rough, rough.Region)
	if mean == 0 {
		return nil
	}
	for i := range m.factors {
		area := image.Rect(0, 0, m.cell, m.cell).Add(image.Pt(i%m.columns, i/m.columns).Mul(m.cell))
		m.factors[i] = 1 / (geom.Lerp(meanIn(rough, area), meanIn(rough, area.Inset(-m.cell)), blur) + float64(darkest*mean))
	}
	return m
}

// meanIn returns the mean light of the part of a picture within an area.
func meanIn(picture *film.Splats, area image.Rectangle) (mean float64) {
	area = area.Intersect(picture.Region)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			mean += picture.At(x, y).MaxAbs()
		}
	}
	return mean / float64(area.Dx()*area.Dy())
}

// weigh returns how much a splat counts. Without an importance, that is its light.
func (m *importance) weigh(splat *film.Splat) float64 {
	weight := splat.Light.MaxAbs()
	switch {
	case !(weight > 0 && weight < math.Inf(1)):
		return 0
	case m == nil:
		return weight
	}
	return float64(weight * m.factors[splat.Pixel.Y/m.cell*m.columns+splat.Pixel.X/m.cell])
}
