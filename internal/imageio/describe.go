package imageio

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
)

// describe returns what [Decode] would, but without the samples. It returns nil if the
// format's header does not tell all that, or if the file shows a fault, which Decode then names.
func describe(data []byte) (b *Bitmap) {
	d, err := identify(data)
	if err != nil || d.whole != nil && !d.whole(data) {
		return nil
	}
	switch d.format {
	case PNG:
		b = describePNG(data)
	case JPEG:
		if config, err := jpeg.DecodeConfig(bytes.NewReader(data)); err == nil {
			b = describeImage(config, len(data), packedByDeflate)
		}
	case EXR:
		if part, _, _, err := findEXRPart(data); err == nil {
			b = part.bitmap(0, 0)
			b.Width, b.Height = part.display.Dx(), part.display.Dy()
		}
	}
	if b != nil {
		b.Format, b.Bytes, b.Words, b.Floats = d.format, nil, nil, nil
	}
	return b
}

func describePNG(data []byte) *Bitmap {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	for chunk := range pngChunks(data) {
		if end := len(chunk) - crc32.Size; crc32.ChecksumIEEE(chunk[4:end]) != binary.BigEndian.Uint32(chunk[end:]) {
			return nil
		}
		if _, indexed := config.ColorModel.(color.Palette); !indexed && string(chunk[4:8]) == "tRNS" {
			return nil // one colour is clear, which the configuration does not tell
		}
	}
	b := describeImage(config, len(data), packedAtMost)
	if b != nil {
		b.readPNGTags(data)
	}
	return b
}

// describeImage goes by an empty picture of the type that the library will decode to.
func describeImage(config image.Config, fileSize, packing int) *Bitmap {
	if checkSize(config.Width, config.Height, fileSize, packing) != nil {
		return nil
	}
	var empty image.Image = &image.RGBA{}
	switch config.ColorModel {
	case color.GrayModel:
		empty = &image.Gray{}
	case color.Gray16Model:
		empty = &image.Gray16{}
	case color.NRGBAModel:
		empty = &image.NRGBA{}
	case color.NRGBA64Model:
		empty = &image.NRGBA64{}
	case color.RGBA64Model:
		empty = &image.RGBA64{}
	}
	if palette, ok := config.ColorModel.(color.Palette); ok {
		empty = &image.Paletted{Palette: palette}
	}
	b := bitmapOf(empty)
	b.Width, b.Height = config.Width, config.Height
	return b
}
