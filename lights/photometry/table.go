// Package photometry reads the files in which makers describe luminaires: IES LM-63 and EULUMDAT.
package photometry

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"irradia/internal/plumbing/text"
	"irradia/lights"
)

// mostAngles limits each side of a table: one for every tenth of a degree.
const mostAngles = 3601

// A scanner hands out a file's lines and numbers. After its first error it gives zeros.
type scanner struct {
	lines  []string
	line   int      // how many have been taken
	fields []string // left on the last of them
	split  func(line string) []string
	err    error
}

func newScanner(file []byte, split func(line string) []string) *scanner {
	return &scanner{lines: text.Lines(file), split: split}
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("line %d: %s", s.line, fmt.Sprintf(format, args...))
	}
}

func (s *scanner) nextLine(want string) string {
	if s.line == len(s.lines) {
		s.fail("got the end of the file, want %s", want)
		return ""
	}
	s.line++
	return strings.TrimSpace(s.lines[s.line-1])
}

func (s *scanner) number(want string, least, most float64) float64 {
	for len(s.fields) == 0 && s.err == nil {
		s.fields = s.split(s.nextLine(want))
	}
	if s.err != nil {
		return 0
	}
	field := s.fields[0]
	s.fields = s.fields[1:]
	x, err := strconv.ParseFloat(field, 64)
	if err != nil || !(x >= least && x <= most) {
		s.fail("got %.20q, want %s from %g to %g", field, want, least, most)
		return 0
	}
	return x
}

func (s *scanner) count(want string, least, most int) int {
	x := s.number(want, float64(least), float64(most))
	if x != float64(int(x)) {
		s.fail("got %g, want a whole number as %s", x, want)
	}
	return int(x)
}

func (s *scanner) numbers(n int, want string, least, most float64) (all []float64) {
	for len(all) < n && s.err == nil {
		all = append(all, s.number(want, least, most))
	}
	return all
}

// angles reads n of them, which must rise.
func (s *scanner) angles(n int, want string, least, most float64) (all []float64) {
	const finest = 1e-3
	for len(all) < n && s.err == nil {
		all = append(all, s.number(want, least, most))
		least = all[len(all)-1] + finest
	}
	return all
}

// A plane holds the candelas at one angle C, for each γ.
type plane struct {
	c        float64
	candelas []float64
}

// mirrored adds the images of some planes in the plane at an angle.
func mirrored(planes []plane, mirror float64) []plane {
	for _, p := range planes {
		planes = append(planes, plane{2*mirror - p.c, p.candelas})
	}
	return planes
}

// fill gives d some planes, in any order and at angles from -360 to 720, and closes their circle.
func fill(d *lights.Distribution, planes []plane, factor float64) (*lights.Distribution, error) {
	const turn = 360_000 // thousandths of a degree, in which an angle and its mirror image compare equal
	byAngle := map[int][]float64{}
	var angles []int
	for _, p := range planes {
		if c := int(float64((p.c+360)*1000)+0.5) % turn; byAngle[c] == nil {
			byAngle[c], angles = p.candelas, append(angles, c)
		}
	}
	slices.Sort(angles)
	if first, last := angles[0], angles[len(angles)-1]; first > 0 {
		share := float64(turn-last) / float64(turn-last+first)
		for i, before := range byAngle[last] {
			byAngle[0] = append(byAngle[0], before+float64(share*(byAngle[first][i]-before)))
		}
		angles = slices.Insert(angles, 0, 0)
	}
	for _, c := range append(angles, turn) {
		d.Planes = append(d.Planes, float64(c)/1000)
		for _, candelas := range byAngle[c%turn] {
			d.Candelas = append(d.Candelas, candelas*factor)
		}
	}
	if !(d.Lumens() > 0) {
		return nil, errors.New("its table gives no light")
	}
	return d, nil
}
