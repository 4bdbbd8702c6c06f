package imageio

import (
	"irradia/internal/geom"
	"irradia/internal/plumbing/paging"
)

// A Bitmap is a picture as its file stores it, in rows from the top left.
type Bitmap struct {
	Format        Format `hash:"format"`
	Width, Height int    `hash:"width,height"`
	Bits          int    `hash:"bits"`     // of a sample: 8, 16, or 32 for floats
	Channels      int    `hash:"channels"` // samples in a pixel: 1 (grey, or an index), 3 or 4

	Grey          bool `hash:"grey"` // the file has one channel, besides alpha
	HasAlpha      bool `hash:"hasAlpha"`
	Premultiplied bool `hash:"premultiplied"`

	Curve  Curve `hash:"curve"`  // sRGB if the file does not say
	Tagged bool  `hash:"tagged"` // the file, or its format, says

	Palette [][4]uint8 `hash:"palette"` // red, green, blue and alpha of every index that occurs; nil if there are no indices

	// Bits says which of these holds the samples. They are nil until [Bitmap.Complete], if it comes from an [Album].
	Bytes  []uint8   `hash:"bytes"`
	Words  []uint16  `hash:"words"`
	Floats []float32 `hash:"floats"`

	File []byte `hash:"-"` // what it was decoded from, if whoever did that kept it

	deferral *deferral `hash:"-"`
}

func newBitmap(width, height, channels, bits int) *Bitmap {
	b := &Bitmap{Width: width, Height: height, Channels: channels, Bits: bits, Grey: channels == 1, HasAlpha: channels == 4}
	switch count := width * height * channels; bits {
	case 8:
		b.Bytes = make([]uint8, count)
	case 16:
		b.Words = make([]uint16, count)
	default:
		b.Floats, b.Curve, b.Tagged, b.Premultiplied = make([]float32, count), Linear, true, true
	}
	return b
}

// page puts b under the budget of [paging.Images]. It must not change after that, and its slices last only as long as it does.
func (b *Bitmap) page() {
	b.Bytes, b.Words = paging.Keep(paging.Images, b, b.Bytes), paging.Keep(paging.Images, b, b.Words)
	b.Floats = paging.Keep(paging.Images, b, b.Floats)
}

// Sample returns one stored integer of a bitmap of 8 or 16 bits.
func (b *Bitmap) Sample(x, y, channel int) int {
	b.Complete()
	i := (y*b.Width+x)*b.Channels + channel
	if b.Bits == 8 {
		return int(b.Bytes[i])
	}
	return int(b.Words[i])
}

// At returns a pixel's stored colour and alpha, with integers scaled to [0,1].
func (b *Bitmap) At(x, y int) (color geom.RGB, alpha float64) {
	if b.Complete(); b.Bits == 32 {
		p := b.Floats[(y*b.Width+x)*b.Channels:][:b.Channels]
		s := widen(p, 1)
		return geom.RGB{R: float64(s[0]), G: float64(s[1]), B: float64(s[2])}, float64(s[3])
	}
	s, top := b.integers(x, y), float64(int(1)<<b.Bits-1)
	return geom.RGB{R: float64(s[0]) / top, G: float64(s[1]) / top, B: float64(s[2]) / top}, float64(s[3]) / top
}

func (b *Bitmap) integers(x, y int) [4]uint16 {
	i := (y*b.Width + x) * b.Channels
	if b.Bits == 16 {
		return widen(b.Words[i:][:b.Channels], 0xffff)
	}
	s := widen(b.Bytes[i:][:b.Channels], 0xff)
	if b.Palette != nil {
		s = b.Palette[s[0]]
	}
	return [4]uint16{uint16(s[0]), uint16(s[1]), uint16(s[2]), uint16(s[3])}
}

func widen[T any](pixel []T, opaque T) [4]T {
	switch len(pixel) {
	case 1:
		return [4]T{pixel[0], pixel[0], pixel[0], opaque}
	case 3:
		return [4]T{pixel[0], pixel[1], pixel[2], opaque}
	}
	return [4]T(pixel)
}

// Levels returns the decoded value of each integer that b can store, or nil if it stores floats.
func (b *Bitmap) Levels(curve Curve) []float32 {
	if b.Bits == 32 {
		return nil
	}
	levels := make([]float32, 1<<b.Bits)
	for i := range levels {
		levels[i] = float32(curve.Decode(float64(i) / float64(len(levels)-1)))
	}
	return levels
}

// Linear decodes b with a curve, usually b.Curve.
func (b *Bitmap) Linear(curve Curve) *Image {
	m, levels := NewImage(b.Width, b.Height), b.Levels(curve)
	inParallel(b.Height, func(y int) {
		for x := range b.Width {
			color, alpha := b.At(x, y)
			if levels == nil {
				color = color.Map(curve.Decode)
			} else {
				s := b.integers(x, y)
				color = geom.RGB{R: float64(levels[s[0]]), G: float64(levels[s[1]]), B: float64(levels[s[2]])}
			}
			if !b.Premultiplied {
				color = color.Scale(alpha)
			}
			m.Set(x, y, color, alpha)
		}
	})
	return m
}
