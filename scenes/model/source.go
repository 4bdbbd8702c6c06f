package model

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"irradia/internal/imageio"
	"irradia/internal/plumbing/files"
)

// A Source is a model's file, and the way to the files that it names.
type Source struct {
	io.Reader
	Path    string // as messages show it
	Name    string // of the file, without folder and extension
	Size    int64
	Notes   *Notes
	Declare map[string]string // the user's values for the scene's parameters

	Finder *files.Finder // nil if no other file may be read
	Opened []string
	Images *imageio.Album

	loads map[loadKey]*load
	queue []*load
}

// ScanLines is like [bufio.ScanLines], but a carriage return alone ends a line too.
func ScanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	if end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// Find returns the real path of a file that the model names, within the limits that a scene has. It also
// looks in some folders, given from the model's. Since models travel without their folders, it then tries the bare name.
func (s *Source) Find(name string, kind files.Kind, folders ...string) (string, error) {
	if s.Finder == nil {
		return "", fmt.Errorf("%q: %w", name, fs.ErrNotExist)
	}
	found, err := s.Finder.Find(name, kind, "")
	for i := 0; i < len(folders) && errors.Is(err, fs.ErrNotExist); i++ {
		found, err = s.Finder.Find(name, kind, folders[i])
	}
	if errors.Is(err, fs.ErrNotExist) {
		if beside, again := s.Finder.Find(path.Base(strings.ReplaceAll(name, `\`, "/")), kind, ""); again == nil {
			found, err = beside, nil
		}
	}
	if err == nil {
		s.Opened = append(s.Opened, filepath.Clean(found))
	}
	return found, err
}

// Open reads a file that the model names.
func (s *Source) Open(name string, kind files.Kind) ([]byte, error) {
	found, err := s.Find(name, kind)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(found)
}
