package photometry

import (
	"cmp"
	"strings"

	"irradia/internal/geom"
	"irradia/lights"
)

// The symmetries, as a EULUMDAT file numbers them.
const (
	noSymmetry = iota
	aboutAxis
	aboutC0
	aboutC90
	aboutBoth
)

// ReadEULUMDAT reads an .ldt file, which has one value on each line. Of several sets of lamps it takes the first.
func ReadEULUMDAT(file []byte) (*lights.Distribution, error) {
	s := newScanner(file, func(line string) []string { return strings.Fields(strings.ReplaceAll(line, ",", ".")) })
	skip := func(lines int, want string) {
		for range lines {
			s.nextLine(want)
		}
	}
	skip(2, "a maker and a type")
	symmetry, columns := s.count("a symmetry", noSymmetry, aboutBoth), s.count("a number of C-planes", 1, mostAngles)
	skip(1, "the step between C-planes")
	rows := s.count("a number of angles in a plane", 2, mostAngles)
	skip(9, "names and sizes")
	d := new(lights.Distribution)
	length, width := s.number("a luminous length", 0, 1e7)/1000, s.number("a luminous width", 0, 1e7)/1000
	// The plane C = 0 cuts across the length, unlike that of IES. A circle has no width.
	d.Opening, d.Round = geom.Vec2{X: cmp.Or(width, length), Y: length}, width == 0
	skip(6, "heights and shares of flux")
	factor := s.number("a conversion factor", 0, 1e12)
	skip(1, "a tilt")
	sets := s.count("a number of sets of lamps", 1, 100)
	skip(2, "a number and a type of lamps")
	factor *= s.number("the lamps' lumens", 0, 1e12) / 1000 // the table is for 1,000 lumens
	skip(3+6*(sets-1)+10, "lamps and direct ratios")

	angles := s.angles(columns, "a C-angle", 0, 360)
	d.Gammas = s.angles(rows, "a gamma angle", 0, 180)
	stored := [...]int{columns, 1, columns/2 + 1, columns/2 + 1, columns/4 + 1}[symmetry]
	var planes []plane
	for i := 0; i < stored && s.err == nil; i++ {
		column := i
		if symmetry == aboutC90 { // from C = 270 through 0 to 90
			column = (i + 3*columns/4) % columns
		}
		planes = append(planes, plane{angles[column], s.numbers(rows, "an intensity", 0, 1e12)})
	}
	if s.err != nil {
		return nil, s.err
	}
	if symmetry == aboutC90 || symmetry == aboutBoth {
		planes = mirrored(planes, 90)
	}
	if symmetry == aboutC0 || symmetry == aboutBoth {
		planes = mirrored(planes, 0)
	}
	return fill(d, planes, factor)
}
