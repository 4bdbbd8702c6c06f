// Package source gives the scene that a file holds at any time, whatever the file's format.
//
// With each scene come its notes, and every file that was read or looked for.
// That is all that a job needs to spare its inputs, and to know when it is stale.
package source

import (
	"context"
	"errors"
	"io"
	"sync"

	"irradia/internal/imageio"
	"irradia/internal/plumbing/files"
	"irradia/scenes"
	"irradia/scenes/formats"
	"irradia/scenes/model"
	"irradia/scenes/pov"
)

type (
	// A Declaration gives a name a value before the scene is read.
	Declaration = pov.Declaration
	// A Time is the clock and the frame numbers. A model takes only the clock.
	Time = pov.Animation
	// A Note is a remark that does not stop the scene from rendering.
	Note = pov.Note
	// Progress says where a long read has got to.
	Progress = pov.Progress
)

// An Input names a scene, and what it may read and write.
type Input struct {
	Path         string
	Source       []byte // if not nil, the text of the scene at Path
	LibraryPaths []string
	Declare      []Declaration
	Header       string       // a file to include first
	Version      float64      // of the language, until the scene says; 0 for POV-Ray's default
	FlushFaces   bool         // as in [pov.Options]
	Access       files.Access `hash:"-"`
	Borrowed     []string     `hash:"-"` // as in [files.Policy]

	Overrides model.Overrides
	Strengths []Strength

	Loaded *ModelFile `hash:"-" json:"-"` // if not nil, the file at Path, which is not read again
}

// A Source reads one input at the times of a shot. Scenes share what did not
// change between them. It is not safe for concurrent use.
type Source interface {
	// Read never returns a nil Result: the files of a read that failed count too.
	Read(ctx context.Context, r Request) (*Result, error)

	// Assume makes reads find data in a file that the scene writes, or no file
	// if data is nil, whatever the disk holds.
	Assume(path string, data []byte)
}

// A Request asks for the scene at one time. Its functions and its writer may be nil.
type Request struct {
	Time          Time
	Width, Height int    // of the picture
	OutputDir     string // a further folder in which the scene may write

	Debug    io.Writer      // receives what the scene prints
	OnNote   func(Note)     // may hear of a note before the read ends
	Progress func(Progress) // is called a few times a second during a long read
}

// A Result is a scene, and all that reading it found or did. Its paths are real ones.
type Result struct {
	Scene *scenes.Scene
	Notes []Note

	Files   []string       // read and not written
	Lookups []files.Lookup // every place where a file was looked for

	Effects
}

// Effects are the files that a scene writes as it is read.
type Effects struct {
	Written []string // on disk only after Commit
	State   []string // those of Written whose earlier content the scene reads
	Carried string   // names a file by which one time hands state to the next, if any

	// Commit puts Written on disk. If an earlier run did so for the same time, say again: logs then get no second entry.
	Commit func(again bool) error
}

// Open returns a source that has read no scene yet.
func (in *Input) Open() Source {
	if formats.IsModel(in.Path) {
		return modelSource{in}
	}
	return &povSource{Reader: new(pov.Reader), images: new(imageio.Album), input: in, sky: sync.OnceValues(in.readSky)}
}

// Reopen returns a source for someone who edits the scene. It keeps the last scene, so that new
// overrides and strengths cost no reading. It finds the files as they are now, and takes what
// has not changed from an earlier source of the input, which may be nil.
func (in *Input) Reopen(earlier Source) Source {
	in.Loaded = nil
	source := in.Open()
	if s, ok := source.(*povSource); ok {
		s.keeps = true
		if old, ok := earlier.(*povSource); ok && old.images.Err() == nil {
			s.Reader, s.images = old.Reader, old.images
		}
	}
	return source
}

// Size returns the picture size that the file states, or zeros. Only models state
// one, so only they are read for it; [Source.Read] reports a failure.
func (in *Input) Size() (width, height int) {
	if !formats.IsModel(in.Path) {
		return 0, 0
	}
	m, err := in.Model()
	if err != nil {
		return 0, 0
	}
	return m.Width, m.Height
}

// IsLocated reports whether an error names the place in a scene that was being read.
func IsLocated(err error) bool {
	return errors.As(err, new(*pov.Error)) || errors.As(err, new(*model.Error))
}
