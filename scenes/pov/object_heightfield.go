package pov

import (
	"math"

	"irradia/internal/film"
	"irradia/internal/geom"
	"irradia/internal/shape"
)

func init() { registerShapes(map[string]func(*parser) *object{"height_field": (*parser).heightField}) }

func (p *parser) heightField() *object {
	at := p.pos()
	source := terrainImage{halved: p.word() == "pot"}
	image := p.image()
	source.bitmap, source.curve = image.Bitmap, image.Curve
	if width, depth := source.size(); width < 2 || depth < 2 {
		p.fail(at, "got an image of %d by %d pixels, want at least 2 by 2", width, depth)
	}
	field := *remember(p, source, source.terrain)
	o := newUnplaced(&field)
	p.modifiers(func(word string) bool {
		switch word {
		case "smooth":
			field.Smooth = p.optionalBool()
		case "water_level":
			if field.WaterLevel = p.floatFor("a level"); p.version < 2 {
				field.WaterLevel /= 256
			}
		default:
			return p.objectModifier(o, word)
		}
		return true
	})
	m := &o.Transform.Forward
	field.Stretch, o.extent.box = geom.V(m.X.Len(), m.Y.Len(), m.Z.Len()), field.Bounds()
	return o
}

// A terrainImage is an image that is read as heights.
type terrainImage struct {
	bitmap *film.Bitmap
	curve  film.Curve
	halved bool // Fractint's pot format: high bytes in the left half and low bytes in the right
}

func (m terrainImage) size() (width, depth int) {
	if m.halved {
		return m.bitmap.Width / 2, m.bitmap.Height
	}
	return m.bitmap.Width, m.bitmap.Height
}

// terrain lays the image over the unit square, with its top row at z = 1.
func (m terrainImage) terrain() *shape.HeightField {
	width, depth := m.size()
	heights := make([]uint16, 0, width*depth)
	for y := depth - 1; y >= 0; y-- {
		for x := range width {
			height := m.height(x, y)
			if m.halved {
				height = height&0xff00 | m.height(x+width, y)>>8
			}
			heights = append(heights, height)
		}
	}
	return shape.NewHeightField(width, depth, heights)
}

func (m terrainImage) height(x, y int) uint16 {
	b := m.bitmap
	if b.Palette != nil && !b.Grey {
		return uint16(256 * b.Sample(x, y, 0))
	}
	color, _ := b.At(x, y)
	if m.curve != film.Linear {
		color = color.Map(m.curve.Decode)
	}
	level := color.R
	switch {
	case b.Grey:
	case b.Bits == 8: // red is the high byte and green the low
		level = (256*color.R + color.G) / 257
	default:
		level = color.Grey()
	}
	if !(level > 0) {
		return 0
	}
	return uint16(math.Round(min(level, 1) * math.MaxUint16))
}
