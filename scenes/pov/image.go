package pov

import (
	"errors"
	"math"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/material"
	"irradia/internal/pattern"
	"irradia/internal/plumbing/files"
)

// imageExtensions holds the extension that each type of image implies. The content decides the format.
var imageExtensions = map[string]string{
	"png": ".png", "gif": ".gif", "jpeg": ".jpg", "tga": ".tga", "tiff": ".tif", "bmp": ".bmp", "sys": ".bmp",
	"ppm": ".ppm", "pgm": ".pgm", "hdr": ".hdr", "exr": ".exr", "pot": ".pot", "iff": ".iff",
}

// image reads a file name or a function as numbers, which are not decoded unless the scene gives a gamma.
func (p *parser) image() *pattern.Image { return p.imageOf(false) }

func (p *parser) imageOf(colors bool) *pattern.Image {
	m := pattern.Image{Curve: imageio.Linear, Gamma: 1}
	if p.accept("function") {
		m.Bitmap = p.functionBitmap()
	} else {
		p.imageFile(&m, colors)
	}
	return remember(p, imageKey{m.Bitmap, m.Curve, m.Gamma, m.Premultiplied}, func() *pattern.Image { return pattern.NewImage(m) })
}

type imageKey struct {
	bitmap        *imageio.Bitmap
	curve         imageio.Curve
	gamma         float64
	premultiplied bool
}

func (p *parser) imageFile(m *pattern.Image, colors bool) {
	extension, ok := choice(p, imageExtensions)
	if !ok {
		if extension = ".png"; !p.startsString() {
			p.unexpected("an image, such as png \"name\"")
		}
	}
	pos := p.pos()
	name, potential := p.withExtension(p.fileName(), extension), extension == ".pot"
	decode := func(data []byte) (*imageio.Bitmap, error) { return p.openImage(pos, name, data) }
	if potential {
		decode = decodePotential
	}
	m.Bitmap = loadFile(p, pos, name, files.Image, potential, decode)
	p.take(m.Bitmap.Width * m.Bitmap.Height)
	m.Premultiplied = m.Bitmap.Premultiplied
	decoded := colors && p.decodesColors(m.Bitmap)
	if decoded {
		m.Curve = m.Bitmap.Curve
	}
	p.modifiers(func(word string) bool {
		switch word {
		case "gamma":
			m.Curve, decoded = p.imageCurve(), colors
		case "premultiplied":
			m.Premultiplied = p.bool()
		default:
			return false
		}
		return true
	})
	if decoded && p.workingGamma() != 0 {
		m.Gamma = p.workingGamma()
	}
}

func (p *parser) openImage(pos position, name string, data []byte) (*imageio.Bitmap, error) {
	place := p.failure(pos, "cannot read %s", name)
	return p.options.Images.Open(data, false, func(err error) error {
		located := *place
		located.Msg, located.cause = place.Msg+": "+err.Error(), err
		return &located
	})
}

// decodePotential reads Fractint's 16-bit heights: a GIF with the high bytes in its left half and the low in its right.
func decodePotential(data []byte) (*imageio.Bitmap, error) {
	halves, err := imageio.Decode(data)
	if err != nil {
		return nil, err
	}
	if halves.Palette == nil || halves.Width < 2 {
		return nil, errors.New("not a pot file, which is a GIF at least 2 pixels wide")
	}
	b := &imageio.Bitmap{Width: halves.Width / 2, Height: halves.Height, Bits: 16, Channels: 1, Grey: true, Curve: imageio.Linear, Tagged: true}
	for y := range b.Height {
		for x := range b.Width {
			b.Words = append(b.Words, uint16(halves.Sample(x, y, 0)<<8|halves.Sample(b.Width+x, y, 0)))
		}
	}
	return b, nil
}

// decodesColors reports whether the colours of an image are decoded although the scene gives it no gamma.
func (p *parser) decodesColors(b *imageio.Bitmap) bool {
	if !p.legacy() {
		return b.Tagged || b.Format != imageio.PPM && b.Format != imageio.TIFF
	}
	return b.Tagged && p.workingGamma() != 0
}

var namedCurves = map[string]imageio.Curve{"srgb": imageio.SRGB, "bt709": imageio.BT709, "bt2020": imageio.BT2020}

func (p *parser) imageCurve() imageio.Curve {
	if curve, ok := choice(p, namedCurves); ok {
		return curve
	}
	pos := p.pos()
	gamma := p.floatFor("a gamma")
	if !(gamma > 0) {
		p.fail(pos, "got %g, want a gamma above 0", gamma)
	}
	return imageio.Curve(gamma)
}

// maxFunctionPixels limits the image that a function fills.
const maxFunctionPixels = 1 << 26

// functionBitmap reads "width, height { ... }", and samples the unit square with y = 0 in the top row.
func (p *parser) functionBitmap() *imageio.Bitmap {
	b := &imageio.Bitmap{Bits: 16, Channels: 1, Grey: true, Curve: imageio.Linear}
	b.Width = p.wholeNumber("a width", 1, maxFunctionPixels)
	p.optionalComma()
	b.Height = p.wholeNumber("a height", 1, maxFunctionPixels/b.Width)
	p.expect("{")
	channels := p.imageFunction(b)
	p.closeBlock()
	p.take(2 * b.Width * b.Height * b.Channels)
	b.Words = make([]uint16, 0, b.Width*b.Height*b.Channels)
	for y := range b.Height {
		p.poll()
		for x := range b.Width {
			values := channels(geom.V(float64(x)/float64(max(b.Width-1, 1)), float64(y)/float64(max(b.Height-1, 1)), 0))
			for _, v := range values[:b.Channels] {
				b.Words = append(b.Words, wrappedWord(v))
			}
		}
	}
	return b
}

// imageFunction reads the body of a function image, and gives b the channels that it needs.
func (p *parser) imageFunction(b *imageio.Bitmap) func(geom.Vec) [4]float64 {
	if p.accept("pigment") {
		g := p.pigment()
		if b.Grey, b.Channels = false, 3; !g.Opaque() {
			b.HasAlpha, b.Channels = true, 4
		}
		return func(at geom.Vec) [4]float64 {
			c := g.At(at, &material.Site{Point: at})
			return [4]float64{c.R, c.G, c.B, 1 - c.Transmit}
		}
	}
	var field interface{ At(geom.Vec) float64 }
	if p.accept("pattern") {
		field = p.barePattern()
	} else {
		field = p.requireEnding(p.pos(), p.functionBody(), unitCube)
	}
	return func(at geom.Vec) [4]float64 { return [4]float64{field.At(at)} }
}

// wrappedWord scales v to 16 bits, wrapping round outside [0,1]. NaN and the infinities give 0.
func wrappedWord(v float64) uint16 {
	if scaled := math.Mod(v*math.MaxUint16, 1<<16); !math.IsNaN(scaled) {
		return uint16(int(scaled))
	}
	return 0
}
