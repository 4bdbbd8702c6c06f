package imageio

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image/png"
	"io"
	"iter"
	"math"
	"sync"

	"github.com/klauspost/compress/flate"
)

const (
	pngMagic     = "\x89PNG\r\n\x1a\n"
	pngGammaUnit = 100000
	pngFilterUp  = 2
	zlibHeader   = "\x78\x01"
)

func decodePNG(data []byte) (*Bitmap, error) {
	b, err := decodeWith(data, packedAtMost, png.DecodeConfig, png.Decode)
	if err != nil {
		return nil, err
	}
	b.readPNGTags(data)
	return b, nil
}

// pngChunks yields each whole chunk of a file: its length, name, body and checksum.
func pngChunks(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := data[len(pngMagic):]; len(rest) >= 12; {
			size := 12 + int64(binary.BigEndian.Uint32(rest))
			if size > int64(len(rest)) || !yield(rest[:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// readPNGTags adds what the library does not read.
func (b *Bitmap) readPNGTags(data []byte) {
	for chunk := range pngChunks(data) {
		switch body := chunk[8 : len(chunk)-crc32.Size]; string(chunk[4:8]) {
		case "IHDR":
			b.Grey = len(body) == 13 && body[9]&2 == 0
		case "gAMA":
			if len(body) == 4 && binary.BigEndian.Uint32(body) > 0 {
				b.Curve, b.Tagged = pngGammaUnit/Curve(binary.BigEndian.Uint32(body)), true
			}
		case "sRGB": // overrides gAMA
			b.Curve, b.Tagged = SRGB, true
			return
		}
	}
}

func encodePNG(w io.Writer, m Rows, o Options) error {
	r := o.rasterize(m)
	header := binary.BigEndian.AppendUint32(nil, uint32(r.width))
	header = binary.BigEndian.AppendUint32(header, uint32(r.height))
	colorType := [...]byte{1: 0, 3: 2, 4: 6}[r.channels]
	header = append(header, byte(8*r.depth), colorType, 0, 0, 0)
	pieces := [][]byte{[]byte(pngMagic), pngChunk("IHDR", header)}
	if !o.Raw {
		gamma := float64(o.Curve)
		if o.Curve == SRGB {
			gamma, pieces = 2.2, append(pieces, pngChunk("sRGB", []byte{0}))
		}
		pieces = append(pieces, pngChunk("gAMA", binary.BigEndian.AppendUint32(nil, uint32(math.Round(pngGammaUnit/gamma)))))
	}
	if err := writeAll(w, pieces...); err != nil {
		return err
	}
	sum := adler32.New()
	return inBands(m, 1+bandBytes/(1+r.stride), r.compress, func(b *band) error {
		_, _ = sum.Write(b.raw) // hashes never fail
		if b.bottom < r.height {
			return writePNGChunk(w, "IDAT", b.out)
		}
		return cmp.Or(writePNGChunk(w, "IDAT", sum.Sum(b.out)), writePNGChunk(w, "IEND", nil))
	})
}

func pngChunk(kind string, body []byte) []byte {
	var chunk bytes.Buffer
	_ = writePNGChunk(&chunk, kind, body) // a buffer takes everything
	return chunk.Bytes()
}

func writePNGChunk(w io.Writer, kind string, body []byte) error {
	head := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), kind...)
	sum := crc32.Update(crc32.ChecksumIEEE(head[4:]), crc32.IEEETable, body)
	return writeAll(w, head, body, binary.BigEndian.AppendUint32(nil, sum))
}

// compress leaves a band's filtered rows in raw, and its piece of the one zlib stream in out.
func (r *raster) compress(b *band) {
	line := 1 + r.stride
	b.raw, b.spare = sized(b.raw, line*(b.bottom-b.top)), sized(b.spare, r.stride)
	above := b.spare
	if b.top > 0 {
		r.fill(above, b.top-1, b.scratch)
	} else {
		clear(above)
		b.out = append(b.out, zlibHeader...)
	}
	for y := b.top; y < b.bottom; y++ {
		b.raw[(y-b.top)*line] = pngFilterUp
		row := b.raw[(y-b.top)*line+1:][:len(above)]
		r.fill(row, y, b.scratch)
		for x, sample := range row {
			row[x], above[x] = sample-above[x], sample
		}
	}
	b.out = deflate(b.out, b.raw, b.bottom == r.height)
}

var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // fails only for an unknown level
	return w
}}

// deflate appends compressed data to out. Unless final, more may follow it in the same stream.
func deflate(out, data []byte, final bool) []byte {
	w, buffer := deflaters.Get().(*flate.Writer), bytes.NewBuffer(out)
	defer deflaters.Put(w)
	buffer.Grow(len(data) / 2)
	w.Reset(buffer)
	_, _ = w.Write(data) // a buffer takes everything
	if final {
		_ = w.Close()
	} else {
		_ = w.Flush()
	}
	return buffer.Bytes()
}
