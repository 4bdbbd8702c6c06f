package model

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"irradia/internal/plumbing/parallel"
)

// A load is a file that is read once, side by side with others.
type load struct {
	run   func()
	size  int64
	value any
	err   error
	notes Notes
}

type loadKey struct {
	path   string
	result reflect.Type
}

// Preload announces a file that [Load] will be asked for. Path comes from [Source.Find].
// The source that decode gets can open no further file.
func Preload[T any](s *Source, path string, decode func(*Source) (T, error)) {
	key := loadKey{path, reflect.TypeFor[T]()}
	if s.loads[key] != nil {
		return
	}
	l := &load{}
	if info, err := os.Stat(path); err == nil {
		l.size = info.Size()
	}
	l.run = func() { l.value, l.err = ReadFile(&Source{Path: path, Notes: &l.notes, Images: s.Images}, decode) }
	if s.loads == nil {
		s.loads = map[loadKey]*load{}
	}
	s.loads[key], s.queue = l, append(s.queue, l)
}

// Load returns what decode makes of a file. It first reads all that were announced, on all cores.
// All who ask for one file share the result, and must not change it.
func Load[T any](s *Source, path string, decode func(*Source) (T, error)) (T, error) {
	Preload(s, path, decode)
	if len(s.queue) > 0 {
		slices.SortStableFunc(s.queue, func(a, b *load) int { return cmp.Compare(b.size, a.size) })  // so that no core is left with a large one
		_ = parallel.For(context.Background(), 0, len(s.queue), func(_, i int) { s.queue[i].run() }) // nothing cancels it
		s.queue = nil
	}
	l := s.loads[loadKey{path, reflect.TypeFor[T]()}]
	s.Notes.Join(&l.notes)
	return l.value.(T), l.err
}

// ReadFile opens the file at the source's Path, fills in its Reader, Name and Size, and decodes it.
func ReadFile[T any](s *Source, decode func(*Source) (T, error)) (none T, err error) {
	file, err := os.Open(s.Path)
	if err != nil {
		return none, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	info, err := file.Stat()
	if err != nil {
		return none, err
	}
	s.Reader, s.Name, s.Size = file, strings.TrimSuffix(filepath.Base(s.Path), filepath.Ext(s.Path)), info.Size()
	return decode(s)
}
