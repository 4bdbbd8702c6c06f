package imageio

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"irradia/internal/plumbing/fingerprint"
)

func named(err error) error { return fmt.Errorf("the floor: %w", err) }

// deferrable returns a file of each kind of pixel that an album may put off.
func deferrable(t *testing.T) map[string][]byte {
	area, files, rng := image.Rect(0, 0, 40, 24), map[string][]byte{}, rand.New(rand.NewPCG(1, 2))
	add := func(name string, encode func(file *bytes.Buffer) error) {
		var file bytes.Buffer
		if err := encode(&file); err != nil {
			t.Fatal(err)
		}
		files[name] = file.Bytes()
	}
	for _, alpha := range []uint16{0xffff, 0x8000} {
		palette := color.Palette{color.White, color.NRGBA64{R: 0xffff, A: alpha}}
		for _, m := range []draw.Image{image.NewGray(area), image.NewGray16(area), image.NewNRGBA(area), image.NewNRGBA64(area), image.NewPaletted(area, palette)} {
			for i := range area.Dx() * area.Dy() {
				m.Set(i%area.Dx(), i/area.Dx(), color.NRGBA64{R: uint16(rng.Uint32()), G: uint16(i * 60), A: alpha})
			}
			add(fmt.Sprintf("png of %T, alpha %d", m, alpha), func(file *bytes.Buffer) error { return png.Encode(file, m) })
			add(fmt.Sprintf("jpeg of %T", m), func(file *bytes.Buffer) error { return jpeg.Encode(file, m, nil) })
		}
	}
	for name, options := range map[string]Options{"exr": {Format: EXR}, "exr with alpha": {Format: EXR, Alpha: true}, "png with gamma": {Format: PNG, Curve: 1.8}} {
		add(name, func(file *bytes.Buffer) error { return Encode(file, NewImage(5, 3), options) })
	}
	return files
}

func TestAnAlbumDecodesWhenAPixelIsRead(t *testing.T) {
	for name, data := range deferrable(t) {
		var album Album
		want, _ := Decode(data)
		b, err := album.Open(data, false, named)
		before := fingerprint.Of(b)
		if err != nil || len(album.Waiting()) != 1 || b.Bytes != nil || b.Words != nil || b.Floats != nil {
			t.Fatalf("%s: got %v, or it is decoded already", name, err)
		}
		got, _ := b.At(3, 2)
		if color, _ := want.At(3, 2); got != color || len(album.Waiting()) != 0 || album.Err() != nil {
			t.Errorf("%s: got %v and %v, want %v", name, got, album.Err(), color)
		}
		if fingerprint.Of(b) != before {
			t.Errorf("%s: decoding has changed its fingerprint", name)
		}
	}
}

// Stored files were labelled when every image was decoded at once.
func TestStoredFingerprintsSeeThePixels(t *testing.T) {
	for name, data := range deferrable(t) {
		want, _ := Decode(data)
		unread := func() *Bitmap {
			b, _ := new(Album).Open(data, true, named)
			return b
		}
		if (&fingerprint.Hasher{Stored: true}).Of(unread()) != fingerprint.Of(want) || new(fingerprint.V1).Of("b", unread()) != new(fingerprint.V1).Of("b", want) {
			t.Errorf("%s: its fingerprint is not that of the decoded image", name)
		}
	}
}

func TestAnAlbumNamesDamageAsSoonAsItCan(t *testing.T) {
	files := deferrable(t)
	picture, photo := files["png of *image.Gray, alpha 65535"], files["jpeg of *image.NRGBA"]
	flipped := bytes.Clone(picture)
	flipped[len(flipped)/2] ^= 1
	for _, data := range [][]byte{picture[:len(picture)/2], photo[:len(photo)-40], flipped} {
		if _, err := new(Album).Open(data, false, named); err == nil {
			t.Errorf("%.4q: a file that is cut short, or fails its checksum, is taken", data)
		}
	}
	var album Album
	b, err := album.Open(append(bytes.Clone(photo[:len(photo)-200]), "\xff\xd9"...), false, named)
	if err = errors.Join(err, album.Err()); err != nil {
		t.Fatal(err)
	}
	if err := album.Check(); err == nil || !strings.HasPrefix(err.Error(), "the floor: unreadable JPEG") {
		t.Errorf("got %v, want the damage and its place", err)
	}
	if got, _ := b.At(39, 23); !got.IsBlack() {
		t.Errorf("a damaged image shows %v", got)
	}
}
