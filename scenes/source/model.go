package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"irradia/internal/imageio"
	"irradia/lights"
	"irradia/scenes/formats"
	"irradia/scenes/model"
)

// A ModelFile is the outcome of reading a file of package formats.
type ModelFile struct {
	model  *model.Model
	images *imageio.Album
	sky    *lights.Panorama
	err    error

	overrides model.Overrides
	with      *model.Model // those overrides; nil until it is asked for
}

// Model reads the input as a model, unless it or the one that it is a copy of has done so.
func (in *Input) Model() (*model.Model, error) {
	if in.Loaded == nil {
		in.Loaded = in.readModel()
	}
	f := in.Loaded
	if f.err == nil && (f.with == nil || f.overrides != in.Overrides) {
		with, err := f.model.With(in.Overrides, f.sky)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", in.Path, err)
		}
		f.with, f.overrides = with, in.Overrides
	}
	return f.with, f.err
}

// WholeModel is [Input.Model] with every texture decoded, and so known to be sound.
func (in *Input) WholeModel() (*model.Model, error) {
	m, err := in.Model()
	if err != nil {
		return nil, err
	}
	return m, in.Loaded.images.Check()
}

// Mirrored reports whether the input is a model that has been read, and whose z is that of its file negated.
func (in *Input) Mirrored() bool {
	return in.Loaded != nil && in.Loaded.err == nil && in.Loaded.model.Mirrored
}

func (in *Input) readModel() *ModelFile {
	declared := map[string]string{}
	for _, d := range slices.Backward(in.Declare) { // the first of a name counts
		declared[d.Name] = strings.TrimSuffix(strings.TrimPrefix(d.Value, `"`), `"`)
	}
	sky, err := in.readSky()
	if err != nil {
		return &ModelFile{err: err}
	}
	images := new(imageio.Album)
	m, err := formats.Read(in.Path, formats.Options{Access: in.Access, Libraries: in.LibraryPaths, Declare: declared, Images: images})
	if err != nil {
		return &ModelFile{err: err}
	}
	m.Files, m.Lookups = append(m.Files, sky.files...), append(m.Lookups, sky.lookups...)
	return &ModelFile{model: m, images: images, sky: sky.picture}
}

// A modelSource runs a model's own animation by the clock.
type modelSource struct {
	input *Input
}

func (s modelSource) Read(_ context.Context, r Request) (*Result, error) {
	result := &Result{Effects: Effects{Commit: func(bool) error { return nil }}}
	m, err := s.input.Model()
	if err != nil {
		return result, err
	}
	result.Files, result.Lookups = m.Files, m.Lookups
	for _, line := range m.Notes.Lines() {
		result.Notes = append(result.Notes, Note{Msg: line})
	}
	scene := m.Scene(r.Time.Clock, float64(r.Width)/float64(r.Height))
	scene.Images = s.input.Loaded.images
	result.Scene, err = s.input.strengthened(scene)
	return result, err
}

func (modelSource) Assume(string, []byte) {} // a model writes no file
