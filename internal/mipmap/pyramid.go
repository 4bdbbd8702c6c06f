// Package mipmap finds the mean of a picture over a footprint, in a time that does not depend on its size.
//
// A [Pyramid] holds the picture in linear light at halving sizes (Williams, "Pyramidal parametrics", 1983).
// A long footprint is read as rows of boxes from a fine level, so that slanted surfaces stay sharp.
// Levels are made when first read, and share the budget of [paging.Images].
package mipmap

import (
	"math/bits"
	"runtime"
	"sync"
	"weak"

	"irradia/internal/imageio"
	"irradia/internal/plumbing/paging"
)

// A Decoding says what a bitmap's stored values mean.
type Decoding struct {
	Curve         imageio.Curve // leads to linear light,
	Gamma         float64       // which this leads on to the working space
	Premultiplied bool
}

func (d Decoding) decode(v float64) float32 {
	if v = d.Curve.Decode(v); d.Gamma != 1 {
		v = imageio.Curve(d.Gamma).Encode(v)
	}
	return float32(v)
}

// A Pyramid is a picture at all sizes. It is safe for concurrent use.
type Pyramid struct {
	bitmap   *imageio.Bitmap
	decoding Decoding
	values   func() []float32 // of each stored integer
	levels   []level          // the first has no texels, since it is the bitmap
}

type level struct {
	width, height int
	once          sync.Once
	texels        []texel
}

// A texel holds a colour times its weight, and then the weight, which is the alpha or
// nearly: the colour that a file stores under its holes must not tint what is around them.
type texel struct{ r, g, b, weight float32 }

const texelBytes = 16

// leastWeight keeps a colour for materials that ignore alpha.
const leastWeight = 0x1p-12

func (t texel) plus(other texel, share float32) texel {
	return texel{t.r + float32(other.r*share), t.g + float32(other.g*share), t.b + float32(other.b*share), t.weight + float32(other.weight*share)}
}

type pyramidKey struct {
	bitmap   weak.Pointer[imageio.Bitmap]
	decoding Decoding
}

// pyramids lets all maps of one picture share its levels.
var pyramids = struct {
	sync.Mutex
	of map[pyramidKey]weak.Pointer[Pyramid]
}{of: map[pyramidKey]weak.Pointer[Pyramid]{}}

// Of returns the pyramid of a bitmap. It reads no pixel.
func Of(bitmap *imageio.Bitmap, decoding Decoding) *Pyramid {
	key := pyramidKey{weak.Make(bitmap), decoding}
	pyramids.Lock()
	defer pyramids.Unlock()
	if p := pyramids.of[key].Value(); p != nil {
		return p
	}
	p := &Pyramid{bitmap: bitmap, decoding: decoding, levels: make([]level, 1+bits.Len(uint(max(bitmap.Width, bitmap.Height, 1)-1)))}
	p.values = sync.OnceValue(p.decodeIntegers)
	for i := range p.levels {
		p.levels[i].width, p.levels[i].height = (bitmap.Width-1)>>i+1, (bitmap.Height-1)>>i+1
	}
	pyramids.of[key] = weak.Make(p)
	runtime.AddCleanup(p, forget, key)
	return p
}

func forget(key pyramidKey) {
	pyramids.Lock()
	defer pyramids.Unlock()
	if pyramids.of[key].Value() == nil {
		delete(pyramids.of, key)
	}
}

func (p *Pyramid) decodeIntegers() []float32 {
	if p.bitmap.Bits == 32 {
		return nil
	}
	values := make([]float32, 1<<p.bitmap.Bits)
	for i := range values {
		values[i] = p.decoding.decode(float64(i) / float64(len(values)-1))
	}
	return values
}

// pixel returns a pixel of the bitmap, given what p.values returns.
func (p *Pyramid) pixel(values []float32, x, y int) texel {
	b := p.bitmap
	if b.Bits == 8 && b.Channels >= 3 && !b.HasAlpha { // nearly all pictures
		b.Complete()
		stored, values := b.Bytes[(y*b.Width+x)*b.Channels:][:3], (*[256]float32)(values)
		return texel{values[stored[0]], values[stored[1]], values[stored[2]], 1}
	}
	color, alpha := b.At(x, y)
	decode := p.decoding.decode
	if top := float64(len(values) - 1); values != nil {
		decode = func(v float64) float32 { return values[int(float64(v*top)+0.5)] }
	}
	t, weight := texel{decode(color.R), decode(color.G), decode(color.B), 1}, max(float32(alpha), leastWeight)
	if p.decoding.Premultiplied {
		t.weight = weight
		return t
	}
	return texel{}.plus(t, weight)
}

// texels returns those of a level above the first.
func (p *Pyramid) texels(index int) []texel {
	l := &p.levels[index]
	l.once.Do(func() {
		if p.bitmap.Complete(); index > 2 { // these take room of their own
			p.texels(index - 1)
		}
		defer paging.Images.Reserve(l.width * l.height * texelBytes)()
		l.texels = paging.Keep(paging.Images, p, p.shrink(index))
	})
	return l.texels
}

// shrink makes a level. The second is three quarters of the pyramid and often goes unread, so no other is made from it.
func (p *Pyramid) shrink(index int) []texel {
	from := &p.levels[0]
	values, decoded := p.values(), make([]texel, from.width)
	row := func(y int) []texel {
		for x := range decoded {
			decoded[x] = p.pixel(values, x, y)
		}
		return decoded
	}
	if index > 2 {
		from = &p.levels[index-1]
		texels := p.texels(index - 1)
		row = func(y int) []texel { return texels[y*from.width:][:from.width] }
	}
	to := &p.levels[index]
	texels, narrow := make([]texel, to.width*to.height), make([]texel, to.width)
	columns := overlaps(from.width, to.width)
	for y, rows := range overlaps(from.height, to.height) {
		clear(narrow)
		for x, t := range row(y) {
			c := &columns[x]
			if narrow[c.index] = narrow[c.index].plus(t, c.share); c.nextShare > 0 {
				narrow[c.index+1] = narrow[c.index+1].plus(t, c.nextShare)
			}
		}
		if addRow(texels[rows.index*to.width:], narrow, rows.share); rows.nextShare > 0 {
			addRow(texels[(rows.index+1)*to.width:], narrow, rows.nextShare)
		}
	}
	return texels
}

func addRow(sums, row []texel, share float32) {
	for x, t := range row {
		sums[x] = sums[x].plus(t, share)
	}
}

// An overlap is the share that a small texel has in a large one, and in the next.
type overlap struct {
	index            int
	share, nextShare float32
}

// overlaps lays so many small texels over fewer large ones.
func overlaps(small, large int) []overlap {
	all := make([]overlap, small)
	for i := range all {
		index := i * large / small
		within := min((index+1)*small-i*large, large)
		all[i] = overlap{index, float32(within) / float32(small), float32(large-within) / float32(small)}
	}
	return all
}
