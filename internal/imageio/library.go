package imageio

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"io"
	"slices"

	"golang.org/x/image/tiff"
)

// This file holds the formats that Go's image libraries serve.

func decodeJPEG(data []byte) (*Bitmap, error) {
	return decodeWith(data, packedByDeflate, jpeg.DecodeConfig, jpeg.Decode)
}

func decodeGIF(data []byte) (*Bitmap, error) {
	return decodeWith(data, packedAtMost, gif.DecodeConfig, gif.Decode)
}

func decodeTIFF(data []byte) (*Bitmap, error) {
	return decodeWith(data, packedAtMost, tiff.DecodeConfig, tiff.Decode)
}

func decodeWith(data []byte, packing int, measure func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error)) (*Bitmap, error) {
	config, err := measure(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if err := checkSize(config.Width, config.Height, len(data), packing); err != nil {
		return nil, err
	}
	m, err := decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if err := checkSize(m.Bounds().Dx(), m.Bounds().Dy(), len(data), packing); err != nil {
		return nil, err
	}
	return bitmapOf(m), nil
}

func bitmapOf(source image.Image) *Bitmap {
	switch m := source.(type) {
	case *image.Paletted:
		return palettedBitmap(m)
	case *image.Gray:
		return repack(m.Rect, m.Pix, m.Stride, 1, 8)
	case *image.Gray16:
		return repack(m.Rect, m.Pix, m.Stride, 1, 16)
	case *image.NRGBA:
		return repack(m.Rect, m.Pix, m.Stride, 4, 8)
	case *image.NRGBA64:
		return repack(m.Rect, m.Pix, m.Stride, 4, 16)
	case *image.RGBA:
		b := repack(m.Rect, m.Pix, m.Stride, 4, 8)
		b.HasAlpha, b.Premultiplied = !m.Opaque(), true
		return b
	case *image.RGBA64:
		b := repack(m.Rect, m.Pix, m.Stride, 4, 16)
		b.HasAlpha, b.Premultiplied = !m.Opaque(), true
		return b
	}
	rgba := image.NewRGBA(source.Bounds())
	draw.Draw(rgba, rgba.Rect, source, rgba.Rect.Min, draw.Src)
	return bitmapOf(rgba)
}

func repack(bounds image.Rectangle, pix []byte, stride, channels, bits int) *Bitmap {
	count := bounds.Dx() * channels
	if bits == 8 && stride == count { // it needs no copy
		b := newBitmap(0, 0, channels, bits)
		b.Width, b.Height, b.Bytes = bounds.Dx(), bounds.Dy(), pix[:count*bounds.Dy()]
		return b
	}
	b := newBitmap(bounds.Dx(), bounds.Dy(), channels, bits)
	for y := range b.Height {
		row := pix[y*stride:]
		if bits == 8 {
			copy(b.Bytes[y*count:][:count], row)
			continue
		}
		for i := range count {
			b.Words[y*count+i] = uint16(row[2*i])<<8 | uint16(row[2*i+1])
		}
	}
	return b
}

func palettedBitmap(m *image.Paletted) *Bitmap {
	b := repack(m.Rect, m.Pix, m.Stride, 1, 8)
	b.Grey, b.Palette = false, blackPalette()
	for i, entry := range m.Palette[:min(len(m.Palette), len(b.Palette))] {
		c := color.NRGBAModel.Convert(entry).(color.NRGBA)
		b.Palette[i] = [4]uint8{c.R, c.G, c.B, c.A}
		b.HasAlpha = b.HasAlpha || c.A < 0xff
	}
	return b
}

func blackPalette() [][4]uint8 {
	palette := make([][4]uint8, 256)
	for i := range palette {
		palette[i][3] = 0xff
	}
	return palette
}

func encodeJPEG(w io.Writer, m Rows, o Options) error {
	r := o.rasterize(m)
	var picture image.Image = &jpegRows{raster: r, scratch: make([]float32, 4*r.width)}
	if _, whole := m.(*Image); whole { // the library is several times as fast on its own type
		picture = r.rgba()
	}
	return jpeg.Encode(w, picture, &jpeg.Options{Quality: cmp.Or(o.Quality, 95)})
}

// rgba returns all of an opaque 8-bit raster.
func (r *raster) rgba() *image.RGBA {
	rgba := image.NewRGBA(image.Rect(0, 0, r.width, r.height))
	rest := rgba.Pix
	_ = r.stream(func(samples []byte) error {
		for p := range slices.Chunk(samples, r.channels) {
			pixel := widen(p, 0xff)
			rest = rest[copy(rest, pixel[:]):]
		}
		return nil
	})
	return rgba
}

// jpegRows holds only the 16 rows that the encoder is working on.
type jpegRows struct {
	*raster
	scratch []float32
	rows    [16]struct {
		y       int
		samples []byte
	}
	pixel color.RGBA
}

func (j *jpegRows) ColorModel() color.Model { return color.RGBAModel }
func (j *jpegRows) Bounds() image.Rectangle { return image.Rect(0, 0, j.width, j.height) }

func (j *jpegRows) At(x, y int) color.Color {
	row := &j.rows[y%len(j.rows)]
	if row.samples == nil || row.y != y {
		row.y, row.samples = y, sized(row.samples, j.stride)
		j.fill(row.samples, y, j.scratch)
	}
	j.pixel = color.RGBA{R: row.samples[3*x], G: row.samples[3*x+1], B: row.samples[3*x+2], A: 0xff}
	return &j.pixel // a value would be allocated
}
