package measure

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"irradia/internal/geom"
	"irradia/internal/plumbing/text"
)

// MaxPoints is the most that one study measures.
const MaxPoints = 1_000_000

// A Point is a place, and the way that a meter there faces, in the coordinates of the scene's file.
type Point struct {
	Name   string
	At     geom.Vec
	Normal geom.Vec // unit length; zero for up
}

var columnNames = [...]string{"x", "y", "z", "nx", "ny", "nz", "name"}

// A layout says how a file's rows are written.
type layout struct {
	separator rune
	fields    [len(columnNames)]int // of each column, or -1
	headings  int                   // how many there are; 0 if the file has none
}

// ReadPoints reads a table of x, y, z and perhaps nx, ny, nz and name, or a Radiance .pts file.
// The first row that names x, y and z, or starts with three numbers, shows the separator. Rows before it are titles.
func ReadPoints(file []byte) (points []Point, err error) {
	var l *layout
	for i, line := range text.Lines(file) {
		nameFirst := l != nil && l.fields[6] == 0
		if strings.Trim(line, " \t,;\"") == "" || strings.HasPrefix(strings.TrimSpace(line), "#") && !nameFirst {
			continue
		}
		if l == nil {
			if l = findLayout(line); l == nil && startsWithNumbers(line) {
				return nil, fmt.Errorf("line %d: got %.40q, want x, y and z, and perhaps nx, ny and nz", i+1, line)
			}
			if l == nil || l.headings > 0 {
				continue
			}
		}
		p, err := l.point(split(line, l.separator))
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		if points = append(points, p); len(points) > MaxPoints {
			return nil, fmt.Errorf("it holds more than %d points", MaxPoints)
		}
	}
	if points == nil {
		return nil, errors.New("it holds no point; want rows of x, y and z, or a heading that names those columns")
	}
	return points, nil
}

// startsWithNumbers tells a broken row from a title.
func startsWithNumbers(line string) bool {
	fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t,;\"", r) })
	return len(fields) > 1 && isNumber(fields[0]) && (isNumber(fields[1]) || len(fields) > 2 && isNumber(fields[2]))
}

// split returns a row's fields, without the empty ones at its end.
func split(line string, separator rune) (fields []string) {
	if separator == ' ' {
		return strings.Fields(line)
	}
	r := csv.NewReader(strings.NewReader(line))
	r.Comma, r.LazyQuotes = separator, true
	fields, _ = r.Read() // lazy quotes leave it nothing to refuse
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// findLayout returns nil if the line is neither a heading nor a point.
func findLayout(line string) *layout {
	for _, separator := range ";\t ," { // commas last, since they may be decimal ones
		fields := split(strings.ToLower(line), separator)
		l := &layout{separator: separator, headings: len(fields)}
		for i, name := range columnNames {
			l.fields[i] = slices.IndexFunc(fields, func(field string) bool {
				word, _, _ := strings.Cut(strings.ReplaceAll(field, "[", "("), "(") // a unit may follow
				return strings.TrimSpace(word) == name
			})
		}
		switch {
		case slices.Min(l.fields[:3]) >= 0:
			return l
		case len(fields) >= 3 && isNumber(fields[0]) && isNumber(fields[1]) && isNumber(fields[2]):
			return &layout{separator: separator, fields: [...]int{0, 1, 2, 3, 4, 5, -1}}
		}
	}
	return nil
}

func parseNumber(field string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
	return x, err == nil && math.Abs(x) < 1e30 && !strings.HasSuffix(field, ",")
}

func isNumber(field string) bool {
	_, ok := parseNumber(field)
	return ok
}

func (l *layout) point(fields []string) (p Point, err error) {
	field := func(column int) string {
		if i := l.fields[column]; i >= 0 && i < len(fields) {
			return fields[i]
		}
		return ""
	}
	switch n := len(fields); {
	case l.headings == 0 && n != 3 && n != 6:
		return p, fmt.Errorf("got %d fields, want 3 or 6; decimal commas need semicolons between the fields", n)
	case l.headings > 0 && n > l.headings:
		return p, fmt.Errorf("got %d fields under %d headings; decimal commas need semicolons between the fields", n, l.headings)
	}
	var n [6]float64
	faces := field(3)+field(4)+field(5) != ""
	for i := 0; i < 3 || i < 6 && faces; i++ {
		var ok bool
		if n[i], ok = parseNumber(field(i)); !ok {
			return p, fmt.Errorf("got %.20q, want a number as %s", field(i), columnNames[i])
		}
	}
	if p = (Point{field(6), geom.V(n[0], n[1], n[2]), geom.V(n[3], n[4], n[5])}); faces {
		if p.Normal.Len2() == 0 {
			return p, errors.New("got a normal of length 0, want the way that the point faces")
		}
		p.Normal = p.Normal.Unit()
	}
	return p, nil
}
