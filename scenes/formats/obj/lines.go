// Package obj reads and writes Wavefront's OBJ files, with their MTL materials.
// They have y up. Materials mean what they mean to Blender.
package obj

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"irradia/internal/plumbing/parallel"
	"irradia/internal/plumbing/text"
	"irradia/scenes/model"
)

const maxLine = 64 << 20 // bytes

// A statement is a keyword and the rest of its line. Its bytes last only while it is dealt with.
type statement struct {
	keyword []byte // in lower case
	rest    []byte
	words   [][]byte // of the rest, up to a comment
	unended bool     // the file ends in its line
	line    int      // its number

	// What parse has made of the words:
	values  [6]float64
	indices [][3]int // of a face's corners, as the file has them; 0 where one has none
	err     error
}

// A round is the statements that are parsed side by side, and then taken in order.
type round struct {
	text       []byte
	statements []statement // rest is the whole line, until that is split
}

const roundLines, roundBytes = 1 << 12, 1 << 20

func (r *round) add(line []byte, number int, unended bool) {
	r.text, r.statements = append(r.text, line...), slices.Grow(r.statements, 1)[:len(r.statements)+1]
	s := &r.statements[len(r.statements)-1] // it keeps the slices that it had in the round before
	s.rest, s.line, s.unended, s.err = r.text[len(r.text)-len(line):], number, unended, nil
}

func (r *round) finish(parse, do func(*statement) error) error {
	// Only a cancelled context makes an error.
	_ = parallel.Chunks(context.Background(), 0, len(r.statements), 128, func(_, low, high int) {
		for i := low; i < high; i++ {
			s := &r.statements[i]
			if s.split(s.rest); parse != nil {
				s.err = parse(s)
			}
		}
	})
	for i := range r.statements {
		s := &r.statements[i]
		if s.err == nil {
			s.err = do(s)
		}
		if s.err != nil {
			return fmt.Errorf("line %d: %w", s.line, s.err)
		}
	}
	r.text, r.statements = r.text[:0], r.statements[:0]
	return nil
}

// eachStatement calls parse, unless it is nil, on all cores, and then do in the order of the file.
// It joins the lines that end in a backslash, and adds the line's number to errors.
func eachStatement(r io.Reader, parse, do func(*statement) error) error {
	var next round
	var unended bool
	lines := bufio.NewScanner(text.Reader(r))
	lines.Split(func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		advance, line, err = model.ScanLines(data, atEOF)
		unended = advance == len(line)
		return advance, line, err
	})
	lines.Buffer(make([]byte, 1<<16), maxLine)
	var joined []byte
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) > 0 && line[0] == '#' {
			continue
		}
		if start, goesOn := bytes.CutSuffix(line, []byte{'\\'}); goesOn {
			joined = append(append(joined, start...), ' ')
			continue
		}
		if joined != nil {
			line, joined = bytes.TrimSpace(append(joined, line...)), nil
		}
		if len(line) == 0 {
			continue
		}
		if next.add(line, number, unended); len(next.statements) < roundLines && len(next.text) < roundBytes {
			continue
		}
		if err := next.finish(parse, do); err != nil {
			return err
		}
	}
	if err := next.finish(parse, do); err != nil {
		return err
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a line is longer than %d bytes", maxLine)
	}
	return lines.Err()
}

// split takes a line that has been trimmed.
func (s *statement) split(line []byte) {
	at := 0
	for ; at < len(line) && line[at] > ' '; at++ {
		if 'A' <= line[at] && line[at] <= 'Z' {
			line[at] += 'a' - 'A'
		}
	}
	s.keyword, s.rest, s.words = line[:at], bytes.TrimSpace(line[at:]), s.words[:0]
	for ; at < len(line) && line[at] != '#'; at++ {
		start := at
		for at < len(line) && line[at] > ' ' {
			at++
		}
		if at > start {
			s.words = append(s.words, line[start:at])
		}
	}
}

// short returns the error of a statement that lacks something.
func (s *statement) short(format string, args ...any) error {
	if s.unended {
		format += "; the file is cut short"
	}
	return fmt.Errorf(format, args...)
}

// numbers parses the first words into out, of which at least some are needed.
func (s *statement) numbers(out []float64, least int) error {
	if len(s.words) < least {
		return s.short("got %d numbers after %q, want %d", len(s.words), s.keyword, least)
	}
	for i, word := range s.words[:min(len(out), len(s.words))] {
		var err error
		if out[i], err = strconv.ParseFloat(string(word), 64); err != nil {
			return fmt.Errorf("got %.40q, want a number", word)
		}
	}
	return nil
}
