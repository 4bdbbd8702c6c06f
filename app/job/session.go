package job

import (
	"context"
	"errors"
	"image"
	"maps"

	"irradia/internal/plumbing/fingerprint"
	"irradia/scenes/source"
	"irradia/trace/direct"
)

// A Session renders one scene again and again while someone edits it, and keeps what an edit leaves valid: files that
// were parsed, the shapes' trees and the irradiance records. It writes no picture, and is not safe for concurrent use.
type Session struct {
	input   Input // the source points to it
	source  source.Source
	stale   bool // the files have changed since run read them
	written bool // the scene has written files, which its source remembers

	run    *run
	setup  uint64 // of run's job
	scene  uint64 // of run's scene, if it is a still
	hasher fingerprint.Hasher
	latest *direct.Scene

	light   recordedLight // the last that the cache found, from any view
	lightOf uint64        // the scene that it lights
}

// An Audience follows a session's render. All its functions but the console's must be set.
type Audience struct {
	Console
	Focus image.Rectangle           // the pixels that come first; may be empty
	Read  func(*source.Result)      // after each reading of the scene, even one that failed
	Ready func(Subject)             // once the frame's scene is known
	Show  func(p *Picture, g Grade) // p shows the whole view, perhaps with fewer pixels, and never changes
}

// Reload makes the next render read the scene's files again.
func (s *Session) Reload() {
	s.stale = true
	if s.written {
		s.source, s.written = nil, false
	} else if s.source != nil {
		s.source = s.input.Reopen(s.source)
	}
}

// Render shows ever better pictures of the first chosen frame. The last has the pixels that [Run] writes.
// A session's jobs may differ in all but how the scene's files are found and read.
func (s *Session) Render(ctx context.Context, j Job, a Audience) error {
	if s.source == nil {
		s.input = j.Input
		s.source = s.input.Reopen(nil)
	}
	s.input.Overrides, s.input.Strengths = j.Input.Overrides, j.Input.Strengths
	if j.View.Width == 0 && j.View.Height == 0 {
		s.input.Size() // reads a model once for both
		j.Input.Loaded = s.input.Loaded
		j.UseSceneSize()
	}
	if err := j.Validate(); err != nil {
		return err
	}
	if err := errors.Join(j.checkMemory(), j.findDenoiser()); err != nil {
		return err
	}
	t, err := s.read(ctx, &j, a)
	if err == nil {
		err = s.refine(ctx, t, a)
	}
	if s.run != nil { // a reading that was interrupted has not failed
		maps.DeleteFunc(s.run.loader.snapshots, func(_ int, t *snapshot) bool { return t.err != nil })
	}
	return err
}

// read leaves in s.run the earlier run, with its pre-trace, if that serves the job, and otherwise a new one.
func (s *Session) read(ctx context.Context, j *Job, a Audience) (*snapshot, error) {
	plain := *j
	plain.Output = Output{}
	setup, frame := fingerprint.Of(plain), j.Frames.From
	sameJob := s.run != nil && setup == s.setup
	if sameJob {
		*s.run.job, *s.run.console, s.run.loader.source = *j, *newReporter(a.Console), watchedSource{s.source, s, a.Read}
		if !s.stale {
			return s.run.loader.advance(ctx, frame)
		}
	}
	r := newRun(j, a.Console)
	r.toFile, r.loader.source = false, watchedSource{s.source, s, a.Read}
	if err := r.checkCache(); err != nil {
		return nil, err
	}
	t, err := r.loader.advance(ctx, frame)
	if err != nil {
		return nil, err
	}
	s.hasher.Age()
	unfilmed := *t.Scene
	unfilmed.Film = noFilm
	scene := s.hasher.Of(unfilmed)
	s.stale = false
	if sameJob && !j.Frames.Animated && scene == s.scene {
		if old := s.run.loader.snapshots[frame]; old != nil && old.prepared != nil {
			old.Result, old.prepared.Film = t.Result, t.Scene.Film
			return old, nil
		}
	}
	s.run, s.setup, s.scene = r, setup, scene
	return t, nil
}

// A watchedSource tells of each reading, and keeps what the scene writes off the disk.
type watchedSource struct {
	source.Source
	session *Session
	read    func(*source.Result)
}

func (w watchedSource) Read(ctx context.Context, r source.Request) (*source.Result, error) {
	result, err := w.Source.Read(ctx, r)
	result.Commit = func(bool) error { return nil }
	w.session.written = w.session.written || len(result.Written) > 0
	w.read(result)
	return result, err
}
