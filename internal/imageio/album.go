package imageio

import (
	"cmp"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/cespare/xxhash/v2"

	"irradia/internal/plumbing/paging"
)

// An Album holds the textures of a scene, and decodes each when a pixel of it is first read. By then nobody can
// be told of damage, so the picture stays black and the album keeps the error. It is safe for concurrent use.
// A nil album decodes at once.
type Album struct {
	mutex   sync.Mutex
	waiting map[weak.Pointer[Bitmap]]bool
	err     error
}

// A deferral is the file of a bitmap that came from an album.
type deferral struct {
	album  *Album
	file   *storedFile // nil once it is decoded
	sum    uint64      // of the file
	locate func(error) error
	done   atomic.Bool
	once   sync.Once
}

// A storedFile owns paged bytes.
type storedFile struct{ data []byte }

// Open reads an image as [Decode] does, under the budget of [paging.Images], and keeps its File if asked to.
// Locate adds to an error where the scene names the image.
func (a *Album) Open(data []byte, keepFile bool, locate func(error) error) (b *Bitmap, err error) {
	if a != nil {
		b = describe(data)
	}
	if b == nil {
		if b, err = Decode(data); err != nil {
			return nil, err
		}
		if b.page(); keepFile {
			b.File = paging.Keep(paging.Images, b, data)
		}
		return b, nil
	}
	d := &deferral{album: a, file: new(storedFile), sum: xxhash.Sum64(data), locate: locate}
	if b.deferral = d; keepFile {
		b.File = paging.Keep(paging.Images, b, data)
		d.file.data = b.File
	} else {
		d.file.data = paging.Keep(paging.Images, d.file, data)
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.waiting == nil {
		a.waiting = map[weak.Pointer[Bitmap]]bool{}
	}
	a.waiting[weak.Make(b)] = true
	return b, nil
}

// Err returns the fault of an image that was needed, and has turned out to be damaged.
func (a *Album) Err() error {
	if a == nil {
		return nil
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.err
}

// Waiting lists the images that are in use, and not yet decoded.
func (a *Album) Waiting() (bitmaps []*Bitmap) {
	if a == nil {
		return nil
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	maps.DeleteFunc(a.waiting, func(p weak.Pointer[Bitmap], _ bool) bool {
		b := p.Value()
		if b != nil {
			bitmaps = append(bitmaps, b)
		}
		return b == nil
	})
	return bitmaps
}

// Check decodes every image, and returns [Album.Err].
func (a *Album) Check() error {
	waiting := a.Waiting()
	inParallel(len(waiting), func(i int) { waiting[i].Complete() })
	return a.Err()
}

// Complete fills the samples of a bitmap from an album. Its methods do so themselves.
func (b *Bitmap) Complete() {
	if d := b.deferral; d != nil && !d.done.Load() {
		b.decodeOnce()
	}
}

// Origin implements [fingerprint.Deferred].
func (b *Bitmap) Origin() (sum uint64, deferred bool) {
	if b.deferral == nil {
		return 0, false
	}
	return b.deferral.sum, true
}

func (b *Bitmap) decodeOnce() {
	d := b.deferral
	d.once.Do(func() {
		defer paging.Images.Reserve(b.Width * b.Height * b.Channels * b.Bits / 8)()
		whole, err := Decode(d.file.data)
		if err == nil && (whole.Width != b.Width || whole.Height != b.Height || whole.Channels != b.Channels || whole.Bits != b.Bits) {
			err = errors.New("its pixels are not those that its header announces")
		}
		if err != nil {
			whole, err = newBitmap(b.Width, b.Height, b.Channels, b.Bits), d.locate(err)
		}
		b.Bytes, b.Words, b.Floats = whole.Bytes, whole.Words, whole.Floats
		b.page()
		d.file = nil
		d.done.Store(true)
		d.album.mutex.Lock()
		defer d.album.mutex.Unlock()
		delete(d.album.waiting, weak.Make(b))
		d.album.err = cmp.Or(d.album.err, err)
	})
}
