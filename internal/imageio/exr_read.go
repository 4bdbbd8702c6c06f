package imageio

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"io"
	"math"

	"github.com/klauspost/compress/zlib"
)

const exrZIP = 3

// An exrBlock is a run of scan lines, or a tile. Unpacked, it holds row after
// row, and in each row channel after channel.
type exrBlock struct {
	channels []exrChannel
	area     image.Rectangle
}

func (b exrBlock) size() (size int) {
	for _, channel := range b.channels {
		size += channel.kind.size() * b.area.Dx() * b.area.Dy()
	}
	return size
}

var exrCompressions = []struct {
	name   string
	rows   int
	unpack func(packed []byte, block exrBlock) ([]byte, error)
}{
	{"none", 1, func([]byte, exrBlock) ([]byte, error) { return nil, errDamaged }},
	{"RLE", 1, unpackRLE},
	{"ZIPS", 1, unpackZIP},
	{"ZIP", 16, unpackZIP},
	{"PIZ", 32, unpackPIZ},
	{"PXR24", 16, unpackPXR24},
	{name: "B44"}, {name: "B44A"}, {name: "DWAA"}, {name: "DWAB"}, {name: "HTJ2K"}, {name: "HTJ2K"},
}

// findEXRPart returns the file's main picture, and the table of its blocks' offsets.
func findEXRPart(data []byte) (part *exrPart, offsets []byte, multipart bool, err error) {
	c := &cursor{rest: data[len(exrMagic):]}
	flags := c.unsigned(4)
	if flags&exrDeep != 0 {
		return nil, nil, false, unsupportedf("deep data")
	}
	multipart = flags&exrMultipart != 0
	if part, err = chooseEXRPart(c, multipart); err == nil {
		err = part.check(len(data))
	}
	if err != nil {
		return nil, nil, false, err
	}
	step := part.blockSize()
	if offsets = c.take(8 * ((part.data.Dx()-1)/step.X + 1) * ((part.data.Dy()-1)/step.Y + 1)); c.short {
		err = errShort
	}
	return part, offsets, multipart, err
}

// bitmap returns a black picture with the part's channels.
func (p *exrPart) bitmap(width, height int) *Bitmap {
	color := p.color()
	b := newBitmap(width, height, len(color.channels), 32)
	b.Grey = color.isGrey()
	return b
}

// decodeEXR reads the display window of the file's main picture, at full resolution.
func decodeEXR(data []byte) (*Bitmap, error) {
	part, offsets, multipart, err := findEXRPart(data)
	if err != nil {
		return nil, err
	}
	b, color, count := part.bitmap(part.display.Dx(), part.display.Dy()), part.color(), len(offsets)/8
	errs := make([]error, count)
	inParallel(count, func(i int) {
		offset := little.Uint64(offsets[8*i:])
		if offset > uint64(len(data)) {
			errs[i] = errPastEnd
			return
		}
		chunk := &cursor{rest: data[offset:]}
		if multipart {
			chunk.take(4)
		}
		errs[i] = part.readBlock(chunk, i, color.channels, b)
	})
	if err := cmp.Or(errs...); err != nil || b.Grey {
		return b, err
	}
	return b, part.toRec709(b, color.chroma)
}

// chooseEXRPart leaves c at the chosen part's table of offsets.
func chooseEXRPart(c *cursor, multipart bool) (*exrPart, error) {
	var best *exrPart
	var bestRank, chunks, chunksBefore int
	for more := true; more; more = multipart {
		part, err := readEXRPart(c)
		if err != nil {
			return nil, err
		}
		if part == nil {
			break
		}
		if rank := part.color().rank; rank > bestRank {
			best, bestRank, chunksBefore = part, rank, chunks
		}
		chunks += part.chunks
	}
	if best == nil {
		return nil, errors.New("it has no channels")
	}
	c.take(8 * chunksBefore)
	return best, nil
}

func (p *exrPart) check(fileSize int) error {
	if p.compression >= len(exrCompressions) {
		return unsupportedf("compression number %d", p.compression)
	}
	if method := exrCompressions[p.compression]; method.unpack == nil {
		return unsupportedf("%s compression, unlike ZIP or PIZ,", method.name)
	}
	return cmp.Or(p.fault, checkSize(p.data.Dx(), p.data.Dy(), fileSize, packedByDeflate), checkSize(p.display.Dx(), p.display.Dy(), fileSize, packedAtMost))
}

func (p *exrPart) blockSize() image.Point {
	return cmp.Or(p.tile, image.Pt(p.data.Dx(), exrCompressions[p.compression].rows))
}

func (p *exrPart) readBlock(chunk *cursor, number int, chosen []int, b *Bitmap) error {
	step := p.blockSize()
	across := (p.data.Dx()-1)/step.X + 1
	place := image.Pt(number%across, number/across)
	corner := p.data.Min.Add(image.Pt(place.X*step.X, place.Y*step.Y))
	var inPlace bool
	if p.tile == (image.Point{}) {
		inPlace = chunk.int32() == corner.Y
	} else {
		inPlace = image.Pt(chunk.int32(), chunk.int32()) == place && chunk.unsigned(8) == 0
	}
	size := chunk.int32()
	raw := chunk.take(size)
	block := exrBlock{p.channels, image.Rectangle{Min: corner, Max: corner.Add(step)}.Intersect(p.data)}
	switch {
	case size < 0, size > block.size() && chunk.short: // a block that packing would enlarge is stored as it is
		return errDamaged
	case chunk.short:
		return errShort
	case !inPlace, block.size()/packedByDeflate > len(raw):
		return errDamaged
	case len(raw) < block.size():
		var err error
		if raw, err = exrCompressions[p.compression].unpack(raw, block); err != nil {
			return err
		}
	}
	for target, source := range chosen {
		p.copyChannel(raw, block, source, b, target)
	}
	return nil
}

func (p *exrPart) copyChannel(raw []byte, block exrBlock, source int, b *Bitmap, target int) {
	height, kind := block.area.Dy(), p.channels[source].kind
	stride, start := block.size()/height, exrBlock{p.channels[:source], block.area}.size()/height
	shown := block.area.Intersect(p.display)
	for y := shown.Min.Y; y < shown.Max.Y; y++ {
		in := raw[(y-block.area.Min.Y)*stride+start+(shown.Min.X-block.area.Min.X)*kind.size():]
		out := b.Floats[((y-p.display.Min.Y)*b.Width+shown.Min.X-p.display.Min.X)*b.Channels+target:]
		for x := range shown.Dx() {
			switch kind {
			case exrHalf:
				out[x*b.Channels] = halfValue(little.Uint16(in[2*x:]))
			case exrFloat:
				out[x*b.Channels] = math.Float32frombits(little.Uint32(in[4*x:]))
			case exrUint:
				out[x*b.Channels] = float32(little.Uint32(in[4*x:]))
			}
		}
	}
}

func inflate(packed []byte, size int) ([]byte, error) {
	r, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, errDamaged
	}
	out := make([]byte, size+1) // asking for more makes the reader reach its checksum
	if n, err := io.ReadFull(r, out); n != size || !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errDamaged
	}
	return out[:size], nil
}

// unpredict undoes [predict].
func unpredict(steps []byte) []byte {
	raw, half, value := make([]byte, len(steps)), len(steps)/2, byte(128)
	for parity := range 2 {
		for i, step := range steps[parity*half:][:half] {
			value += step - 128
			raw[2*i+parity] = value
		}
	}
	return raw
}

func unpackZIP(packed []byte, block exrBlock) ([]byte, error) {
	steps, err := inflate(packed, block.size())
	return unpredict(steps), err
}

func unpackRLE(packed []byte, block exrBlock) ([]byte, error) {
	steps, c := make([]byte, 0, block.size()), cursor{rest: packed}
	for len(c.rest) > 0 {
		if count := int(int8(c.unsigned(1))); count < 0 {
			steps = append(steps, c.take(-count)...)
		} else {
			steps = append(steps, bytes.Repeat(c.take(1), count+1)...)
		}
	}
	if len(steps) != block.size() {
		return nil, errDamaged
	}
	return unpredict(steps), nil
}

// unpackPXR24 reads rows of differences, stored byte plane by byte plane from
// the most significant. Floats have lost their last byte.
func unpackPXR24(packed []byte, block exrBlock) ([]byte, error) {
	planesOf, width, size := [...]int{exrUint: 4, exrHalf: 2, exrFloat: 3}, block.area.Dx(), 0
	for _, channel := range block.channels {
		size += planesOf[channel.kind] * width * block.area.Dy()
	}
	in, err := inflate(packed, size)
	if err != nil {
		return nil, err
	}
	raw := make([]byte, 0, block.size())
	for range block.area.Dy() {
		for _, channel := range block.channels {
			planes, value := planesOf[channel.kind], uint32(0)
			for x := range width {
				for plane := range planes {
					value += uint32(in[plane*width+x]) << (24 - 8*plane)
				}
				if channel.kind == exrHalf {
					raw = little.AppendUint16(raw, uint16(value>>16))
				} else {
					raw = little.AppendUint32(raw, value)
				}
			}
			in = in[planes*width:]
		}
	}
	return raw, nil
}
