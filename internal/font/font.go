// Package font turns text into outlines, with TrueType and OpenType fonts.
//
// Lengths are in ems, with y up from the baseline. Text is set as POV-Ray sets
// it: unhinted, from left to right, with the kerning of the kern table alone.
package font

import (
	"fmt"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"irradia/internal/geom"
	"irradia/internal/shape"
)

// A Font is not safe for concurrent use, though its outlines are.
type Font struct {
	file   *sfnt.Font
	tables tables
	buffer sfnt.Buffer
	forms  map[sfnt.GlyphIndex]*form
}

// A Glyph is one character of a line of text.
type Glyph struct {
	Outline  *shape.Outline // anticlockwise, if the font is TrueType; without segments for a blank
	Min, Max geom.Vec2      // the box of the outline's control points
	X        float64        // by how much all of these move along the line
}

// A form is a glyph at the pen's place.
type form struct {
	Glyph
	bearing, advance float64
}

// Parse reads a font, or the first font of a collection.
func Parse(data []byte) (*Font, error) {
	tables, err := readTables(data)
	if err != nil {
		return nil, err
	}
	file, err := sfnt.Parse(tables.pack())
	if err != nil {
		return nil, err
	}
	return &Font{file: file, tables: tables, forms: map[sfnt.GlyphIndex]*form{}}, nil
}

// Layout sets a line of text whose ink starts at x = 0.
func (f *Font) Layout(text string) ([]Glyph, error) {
	var glyphs []Glyph
	var pen float64
	var previous sfnt.GlyphIndex
	for _, r := range text {
		index := f.index(r)
		form, err := f.form(index)
		if err != nil {
			return nil, fmt.Errorf("the glyph for %q: %w", r, err)
		}
		if len(glyphs) == 0 {
			pen = -form.bearing
		} else if kerning, err := f.file.Kern(&f.buffer, previous, index, f.em(), 0); err == nil {
			pen += f.ems(kerning)
		}
		glyph := form.Glyph
		glyph.X = pen + form.bearing - form.Min.X
		glyphs, pen, previous = append(glyphs, glyph), pen+form.advance, index
	}
	return glyphs, nil
}

// em is the size at which sfnt returns the font's own units.
func (f *Font) em() fixed.Int26_6 { return fixed.Int26_6(f.file.UnitsPerEm()) }

func (f *Font) ems(units fixed.Int26_6) float64 { return float64(units) / float64(f.em()) }

// index returns the glyph for r, or the font's glyph for what it lacks.
func (f *Font) index(r rune) sfnt.GlyphIndex {
	const symbols = 0xF000 // where symbol fonts keep their characters
	for _, code := range [2]rune{r, symbols + r} {
		if index, err := f.file.GlyphIndex(&f.buffer, code); err == nil && index != 0 {
			return index
		}
	}
	return 0
}

func (f *Font) form(index sfnt.GlyphIndex) (*form, error) {
	if known, ok := f.forms[index]; ok {
		return known, nil
	}
	advance, err := f.file.GlyphAdvance(&f.buffer, index, f.em(), 0)
	if err != nil {
		return nil, err
	}
	path, err := f.file.LoadGlyph(&f.buffer, index, f.em(), nil)
	if err != nil {
		return nil, err
	}
	box := path.Bounds()
	f.forms[index] = &form{
		Glyph: Glyph{
			Outline: shape.NewOutline(f.segments(path)),
			Min:     geom.Vec2{X: f.ems(box.Min.X), Y: f.ems(-box.Max.Y)},
			Max:     geom.Vec2{X: f.ems(box.Max.X), Y: f.ems(-box.Min.Y)},
		},
		bearing: f.bearing(int(index)),
		advance: f.ems(advance),
	}
	return f.forms[index], nil
}

// segments turns each segment of path around, and its y up.
func (f *Font) segments(path sfnt.Segments) (segments []shape.Segment) {
	var pen fixed.Point26_6
	for _, step := range path {
		degree := int(step.Op-sfnt.SegmentOpLineTo) + 1
		if step.Op == sfnt.SegmentOpMoveTo {
			pen = step.Args[0]
			continue
		}
		s := shape.Segment{X: shape.Bezier{Degree: degree}, Y: shape.Bezier{Degree: degree}}
		for i, p := range append([]fixed.Point26_6{pen}, step.Args[:degree]...) {
			s.X.Controls[degree-i], s.Y.Controls[degree-i], pen = f.ems(p.X), f.ems(-p.Y), p
		}
		segments = append(segments, s)
	}
	return segments
}

// bearing returns a glyph's left side bearing, which sfnt does not offer.
func (f *Font) bearing(index int) float64 {
	advances := min(index+1, f.tables.fullMetrics()) // that come before it in the table
	return f.ems(fixed.Int26_6(int16(f.tables.number("hmtx", 2*(advances+index)))))
}
