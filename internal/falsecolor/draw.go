package falsecolor

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// Paint returns a map of some size in pixels, row by row. Where value gives NaN it is grey.
func (s Scale) Paint(width, height int, value func(x, y int) float64) *image.RGBA {
	m, colors := image.NewRGBA(image.Rect(0, 0, width, height)), s.Colors()
	for y := range height {
		for x := range width {
			c := color.RGBA{200, 200, 200, 255}
			if v := value(x, y); !math.IsNaN(v) {
				c = colors[s.band(v)]
			}
			m.SetRGBA(x, y, c)
		}
	}
	return m
}

// Outline draws contours between the bands of a map.
func Outline(m *image.RGBA) {
	for y := m.Rect.Dy() - 1; y >= 0; y-- { // backwards, so that a pixel's neighbours are still as they were
		for x := m.Rect.Dx() - 1; x >= 0; x-- {
			if c := m.RGBAAt(x, y); c != m.RGBAAt(max(x-1, 0), y) || c != m.RGBAAt(x, max(y-1, 0)) {
				m.Set(x, y, color.Black)
			}
		}
	}
}

const margin, lineHeight, legendWidth = 16, 20, 110 // pixels

// Frame returns a map on a white page, with a title above it, the legend beside it and perhaps a caption below.
func (s Scale) Frame(m *image.RGBA, title, caption string) *image.RGBA {
	face := basicfont.Face7x13
	area := m.Rect.Add(image.Pt(margin, margin+lineHeight))
	bottom := area.Min.Y + max(area.Dy(), (len(s)+1)*lineHeight)
	if caption != "" {
		bottom += lineHeight
	}
	page := image.NewRGBA(image.Rect(0, 0, max(area.Dx()+legendWidth, face.Advance*max(len(title), len(caption)))+2*margin, bottom+margin))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(page, area, m, image.Point{}, draw.Src)
	write := func(x, y int, text string) {
		(&font.Drawer{Dst: page, Src: image.Black, Face: face, Dot: fixed.P(x, y)}).DrawString(text)
	}
	write(margin, margin+face.Ascent, strings.ReplaceAll(title, "²", "2")) // the font has only ASCII
	write(margin, bottom, caption)

	labels := s.Labels()
	for band, c := range s.Colors() {
		swatch := image.Rect(0, 0, lineHeight, lineHeight).Add(image.Pt(area.Max.X+margin, area.Min.Y+(len(s)-band)*lineHeight))
		draw.Draw(page, swatch, image.NewUniform(c), image.Point{}, draw.Src)
		if band < len(s) {
			write(swatch.Max.X+6, swatch.Min.Y+face.Ascent/2-1, labels[band])
		}
	}
	return page
}
