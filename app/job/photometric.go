package job

import (
	"image"
	"slices"

	"irradia/internal/falsecolor"
	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/trace"
)

// photometricUnit returns the unit of a pass that is shown in false colour, and "" for any other.
func photometricUnit(pass string) string {
	return photometricUnits[tracedPass(pass)]
}

var photometricUnits = map[trace.Pass]string{trace.PassIlluminance: "lux", trace.PassLuminance: "cd/m²"}

// A Legend says what the false colours of a pass mean.
type Legend struct {
	Pass, Unit string
	Scale      falsecolor.Scale
}

// Steadied returns the output with one scale for all frames of a shot.
func (o Output) Steadied(f Frames) Output {
	if f.Animated && o.Scale == nil {
		o.Scale = falsecolor.Steps(10, 20000)
	}
	return o
}

// Legend returns that of a picture's pass, or nil if it has no false colours.
func (o Output) Legend(p *Picture, pass int) *Legend {
	name := p.Passes[pass]
	unit := photometricUnit(name)
	if unit == "" {
		return nil
	}
	l := &Legend{name, unit, o.Scale}
	if l.Scale == nil {
		l.Scale = falsecolor.Fit(usualRange(p.Images[pass]))
	}
	return l
}

// usualRange leaves out black, and the darkest and brightest hundredth of the rest: a lamp would take up the whole scale.
func usualRange(m *imageio.Image) (least, greatest float64) {
	var values []float32
	for i := 0; i < len(m.Pix); i += 4 {
		if m.Pix[i] > 0 {
			values = append(values, m.Pix[i])
		}
	}
	if values == nil {
		return 0, 0
	}
	slices.Sort(values)
	return float64(values[len(values)/100]), float64(values[len(values)-1-len(values)/100])
}

// Paint returns a pass in false colour.
func (l *Legend) Paint(m imageio.Rows) *image.RGBA {
	width, height := m.Size()
	buffer, row := make([]float32, 4*width), []float32(nil)
	return l.Scale.Paint(width, height, func(x, y int) float64 {
		if x == 0 {
			row = m.Row(y, buffer)
		}
		return float64(row[4*x])
	})
}

// drawBeside returns a pass in false colour with the legend, as a file is to hold it.
func (l *Legend) drawBeside(m imageio.Rows) *imageio.Image {
	page := l.Scale.Frame(l.Paint(m), l.Pass+", "+l.Unit, "")
	drawn := imageio.NewImage(page.Rect.Dx(), page.Rect.Dy())
	for y := range drawn.Height {
		for x := range drawn.Width {
			c := page.RGBAAt(x, y)
			drawn.Set(x, y, geom.RGB{R: float64(c.R), G: float64(c.G), B: float64(c.B)}.Scale(1.0/255), 1)
		}
	}
	return drawn
}
