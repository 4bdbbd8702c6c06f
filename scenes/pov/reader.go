// Package pov reads the scene language of POV-Ray 3.7.
//
// There is no syntax tree. Text is read once from left to right, and statements
// are evaluated as they are read. Directives and macro calls run underneath the
// grammar, whenever it asks for its next token, so the grammar sees only the
// tokens that survive. Files are lexed as they are read; only the bodies of
// macros and loops are kept as tokens.
//
// Each family of statements registers its keywords from a file of its own. A
// mistake in the scene panics with an [*Error], which [Reader.Read] recovers.
package pov

import (
	"context"
	"io"
	"slices"

	"irradia/internal/imageio"
	"irradia/internal/plumbing/files"
	"irradia/internal/plumbing/memory"
	"irradia/scenes"
)

// Options are what the command line tells a scene. The zero value is usable.
type Options struct {
	Dir          string // the working folder; empty for that of the process
	LibraryPaths []string
	OutputDir    string
	Borrowed     []string // as in [files.Policy]
	Access       files.Access
	Source       []byte // if not nil, the scene's text, and its path is only a name

	Header        string // a file to include first
	Declare       []Declaration
	Camera        string  // if not empty, the name of a declared camera to use
	Version       float64 // the language version to start with; 0 for none
	FlushFaces    bool    // sets [scenes.Object.Flush]
	Width, Height int
	Animation     Animation

	Debug    io.Writer      // receives what #debug prints
	OnNote   func(Note)     // hears of each note at once
	Progress func(Progress) // is called a few times a second during a long read

	Transcript *Transcript    // if not nil, it takes down the scene
	Images     *imageio.Album // takes the textures; the same for all reads of a [Reader]
}

// A Declaration gives a global name its value. If a name comes twice, the first counts.
type Declaration struct {
	Name  string
	Value string // a number, or a string in double quotes
	Exact bool   // keep all digits of a number; POV-Ray keeps six
}

// Animation holds the variables of one frame of a shot.
type Animation struct {
	On                              bool
	Clock, ClockDelta               float64
	InitialClock, FinalClock        float64
	Frame, InitialFrame, FinalFrame int
}

// Progress says where a long read has got to.
type Progress struct {
	File     string
	Line     int
	Fraction float64 // of the innermost open file
}

// A Report is what a read found besides the scene.
type Report struct {
	Notes []Note

	// Real paths. Files are those read and not written, the scene first unless it came as text.
	Files, Written []string
	State          []string       // those of Written whose earlier contents the scene reads
	Lookups        []files.Lookup // every place where a file was looked for

	// Carried names a file that a frame reads before writing it, and that some frame
	// writes. Such a shot hands state from frame to frame, so their order matters.
	Carried string

	written []*writtenFile
	store   *writtenFiles
}

// Commit puts the files that the frame wrote on disk. Until then only later
// reads by the same [Reader] see them. It may run during such a read.
func (r *Report) Commit() error { return r.store.commit(r.written, false) }

// CommitAgain is Commit for a frame that an earlier run committed: it adds nothing to logs.
func (r *Report) CommitAgain() error { return r.store.commit(r.written, true) }

// A Reader reads the frames of a shot, one at a time. Files, meshes and images
// that one frame shares with the next are the very same values in both.
// The zero value is ready for use.
type Reader struct {
	reused  frameCache
	written writtenFiles
	budget  *memory.Budget
}

// Assume makes reads find data at a real path, or no file if data is nil, until a frame writes there.
func (r *Reader) Assume(path string, data []byte) {
	r.written.publish([]*writtenFile{{path: path, data: data, absent: data == nil}})
	put(&r.written.everReplaced, path, true)
}

// Read reads the scene at path. The report is never nil. A mistake in the
// scene, or the end of ctx, gives an [*Error].
func (r *Reader) Read(ctx context.Context, path string, options Options) (*scenes.Scene, *Report, error) {
	if r.budget == nil {
		r.budget = memory.NewBudget(memory.Limit())
	}
	r.reused.nextFrame()
	p := newParser(ctx, r, path, options)
	err := p.guard(func() { p.readScene(path) })
	if p.report.Lookups = p.finder.Lookups(); err != nil {
		p.report.written = nil
		return nil, p.report, err
	}
	r.written.publish(p.report.written)
	for _, file := range p.report.written {
		p.report.Written = append(p.report.Written, file.path)
		if r.written.everInherited[file.path] {
			p.report.State = append(p.report.State, file.path)
		} else {
			file.log = !r.written.everReplaced[file.path]
		}
	}
	p.scene.Images = options.Images
	own := *stateOf[frameFiles](p)
	p.report.Files = slices.DeleteFunc(p.report.Files, func(path string) bool { return own[path] != nil })
	return p.scene, p.report, nil
}
