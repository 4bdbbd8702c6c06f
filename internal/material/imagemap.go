package material

import (
	"math"
	"sync"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/mipmap"
)

// An ImageMap is a picture that fills the unit square, with its top row at v = 1.
type ImageMap struct {
	Coordinates  `hash:"coordinates"`
	Bitmap       *imageio.Bitmap `hash:"bitmap"`
	Curve        imageio.Curve   `hash:"curve"` // of its colours: imageio.SRGB, or imageio.Linear for raw values. Alpha is always raw.
	Channel      Channel         `hash:"channel"`
	WrapU, WrapV Wrap            `hash:"wrapU,wrapV"`
	Nearest      bool            `hash:"nearest"` // else pixels are blended bilinearly

	levels  []float32                    `hash:"-"` // the value of each stored integer
	pyramid *mipmap.Pyramid              `hash:"-"`
	measure func() (mean, peak geom.RGB) `hash:"-"`
}

// A Channel is the part of a pixel that a map takes. A single one is given as a grey.
type Channel uint8

// The channels.
const (
	AllChannels Channel = iota // red, green and blue
	Red
	Green
	Blue
	Alpha
	Average // of red, green and blue
)

// A Wrap says what lies beyond the edge of a picture.
type Wrap = mipmap.Wrap

// The ways to wrap.
const (
	Repeat      = mipmap.Repeat
	Clamp       = mipmap.Clamp
	Mirror      = mipmap.Mirror
	BlackBorder = mipmap.BlackBorder
	WhiteBorder = mipmap.WhiteBorder
)

// NewImageMap completes an image map.
func NewImageMap(m ImageMap) *ImageMap {
	if m.Channel == Alpha {
		m.Curve = imageio.Linear
	}
	m.levels, m.measure = m.Bitmap.Levels(m.Curve), sync.OnceValues(m.scan)
	m.pyramid = mipmap.Of(m.Bitmap, mipmap.Decoding{Curve: m.Curve, Gamma: 1})
	return &m
}

// At implements [Map].
func (m *ImageMap) At(at *Interaction) geom.RGB {
	uv := m.at(at)
	if at.Footprint != nil {
		sampler, f := mipmap.Sampler{WrapU: m.WrapU, WrapV: m.WrapV, Nearest: m.Nearest}, m.footprint(at)
		if color, alpha, ok := m.pyramid.Mean(sampler, geom.V(uv.X, uv.Y, 0), &f); ok {
			return m.Channel.of(color, alpha)
		}
	}
	return m.Lookup(uv)
}

// Lookup returns the value at a point of the map's own coordinates.
func (m *ImageMap) Lookup(uv geom.Vec2) geom.RGB {
	const farthest = 1 << 52 // past which a pixel has no number
	width, height := m.Bitmap.Width, m.Bitmap.Height
	x, y := float64(uv.X*float64(width)), float64((1-uv.Y)*float64(height))
	if !(math.Abs(x)+math.Abs(y) < farthest) {
		x, y = 0, 0
	}
	if m.Nearest {
		return m.pixel(m.WrapU.Index(int(math.Floor(x)), width), m.WrapV.Index(int(math.Floor(y)), height))
	}
	x, y = x-0.5, y-0.5
	left, top := math.Floor(x), math.Floor(y)
	x0, x1 := m.WrapU.Index(int(left), width), m.WrapU.Index(int(left)+1, width)
	y0, y1 := m.WrapV.Index(int(top), height), m.WrapV.Index(int(top)+1, height)
	upper := between(m.pixel(x0, y0), m.pixel(x1, y0), x-left)
	return between(upper, between(m.pixel(x0, y1), m.pixel(x1, y1), x-left), y-top)
}

// between is a Lerp that is exact where a and b are equal, so that an opaque picture passes nothing at all.
func between(a, b geom.RGB, t float64) geom.RGB { return a.AddScaled(b.Sub(a), t) }

func (m *ImageMap) pixel(x, y int) geom.RGB {
	if x|y < 0 {
		if min(x, y) == mipmap.WhiteIndex {
			return white
		}
		return black
	}
	var color geom.RGB
	alpha := 1.0
	if b := m.Bitmap; b.Bits == 8 && b.Channels >= 3 { // nearly all pictures
		b.Complete()
		stored, levels := b.Bytes[(y*b.Width+x)*b.Channels:][:b.Channels], (*[256]float32)(m.levels)
		color = geom.RGB{R: float64(levels[stored[0]]), G: float64(levels[stored[1]]), B: float64(levels[stored[2]])}
		if len(stored) > 3 {
			alpha = float64(levels[stored[3]])
		}
	} else {
		color, alpha = m.anyPixel(x, y)
	}
	return m.Channel.of(color, alpha)
}

func (c Channel) of(color geom.RGB, alpha float64) geom.RGB {
	switch c {
	case Red:
		return geom.Grey(color.R)
	case Green:
		return geom.Grey(color.G)
	case Blue:
		return geom.Grey(color.B)
	case Alpha:
		return geom.Grey(alpha)
	case Average:
		return geom.Grey((color.R + color.G + color.B) / 3)
	default:
		return color
	}
}

func (m *ImageMap) anyPixel(x, y int) (color geom.RGB, alpha float64) {
	color, alpha = m.Bitmap.At(x, y)
	if m.levels == nil {
		return color.Map(m.Curve.Decode), alpha
	}
	top := float64(len(m.levels) - 1)
	return color.Map(func(v float64) float64 { return float64(m.levels[int(float64(v*top)+0.5)]) }), alpha
}

// Range implements [Map]. The first call reads every pixel.
func (m *ImageMap) Range() (mean, peak geom.RGB) { return m.measure() }

func (m *ImageMap) scan() (mean, peak geom.RGB) {
	for y := range m.Bitmap.Height {
		for x := range m.Bitmap.Width {
			pixel := m.pixel(x, y)
			mean, peak = mean.Add(pixel), greatest(peak, pixel)
		}
	}
	if m.WrapU == WhiteBorder || m.WrapV == WhiteBorder {
		peak = greatest(peak, white)
	}
	return mean.Scale(1 / float64(m.Bitmap.Width*m.Bitmap.Height)), peak
}
