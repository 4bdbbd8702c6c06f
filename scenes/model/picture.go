package model

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"irradia/internal/imageio"
	"irradia/internal/material"
	"irradia/internal/plumbing/files"
)

// OpenPicture reads an image of any format, and keeps its File for the writers. An error that is found later starts with name.
func (s *Source) OpenPicture(data []byte, name string) (*imageio.Bitmap, error) {
	return s.Images.Open(data, true, func(err error) error { return fmt.Errorf("%s: %w", name, err) })
}

// ReadPicture is [Source.OpenPicture] for [Load].
func ReadPicture(s *Source) (*imageio.Bitmap, error) {
	data, err := s.all()
	if err != nil {
		return nil, err
	}
	return s.OpenPicture(data, s.Path)
}

func (s *Source) all() ([]byte, error) {
	data := make([]byte, s.Size)
	_, err := io.ReadFull(s, data)
	return data, err
}

// PreloadPictures announces images that [Source.Picture] will be asked for.
func (s *Source) PreloadPictures(names ...string) {
	for _, name := range names {
		if path, err := s.Find(name, files.Image); err == nil {
			Preload(s, path, ReadPicture)
		}
	}
}

// Picture reads an image that the model names, once. A missing one is noted, and nil.
func (s *Source) Picture(name string) (*imageio.Bitmap, error) {
	path, err := s.Find(name, files.Image)
	if errors.Is(err, fs.ErrNotExist) {
		s.Notes.Add("left out: the texture %q, which was not found", name)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	b, err := Load(s, path, ReadPicture)
	if err != nil {
		return nil, fmt.Errorf("the texture %q: %w", name, err)
	}
	return b, nil
}

// NewPicture stores linear colours as a PNG in 8-bit sRGB.
func NewPicture(m *imageio.Image, alpha bool) *imageio.Bitmap {
	return encoded(m, imageio.Options{Format: imageio.PNG, Alpha: alpha})
}

func encoded(m *imageio.Image, options imageio.Options) *imageio.Bitmap {
	var file bytes.Buffer
	_ = imageio.Encode(&file, m, options) // a buffer takes everything
	b, _ := new(Source).OpenPicture(file.Bytes(), "")
	return b
}

// ColorMap returns the map of a picture's colours, which repeats.
func ColorMap(picture *imageio.Bitmap) *material.ImageMap {
	return material.NewImageMap(material.ImageMap{Bitmap: picture, Curve: picture.Curve})
}

// IsPortable reports whether a picture has a File that every program takes.
func IsPortable(b *imageio.Bitmap) bool {
	return b.File != nil && (b.Format == imageio.JPEG || b.Format == imageio.PNG && b.Curve == imageio.SRGB && b.Palette == nil)
}

// HasHoles reports whether any pixel is less than opaque.
func HasHoles(b *imageio.Bitmap) bool {
	for i := 0; b.HasAlpha && i < b.Width*b.Height; i++ {
		if _, alpha := b.At(i%b.Width, i/b.Width); alpha < 1 {
			return true
		}
	}
	return false
}
