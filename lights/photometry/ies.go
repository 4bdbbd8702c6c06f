package photometry

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"irradia/internal/geom"
	"irradia/lights"
)

// The photometric types, as a file numbers them.
const (
	typeC = 1 + iota
	typeB
	typeA
)

// ReadIES reads a file of LM-63, in any edition from 1986 to 2019.
func ReadIES(file []byte) (*lights.Distribution, error) {
	s := newScanner(file, func(line string) []string { return strings.Fields(strings.ReplaceAll(line, ",", " ")) })
	d := new(lights.Distribution)
	modern := s.header(d)
	s.number("a number of lamps", 0, 1e6)
	s.number("a lamp's lumens", -1, 1e12)
	factor := s.number("a multiplier", 0, 1e12)
	rows, columns := s.count("a number of vertical angles", 2, mostAngles), s.count("a number of horizontal angles", 1, mostAngles)
	kind, unit := s.count("a photometric type", typeC, typeA), 1.0
	if s.count("a unit of length", 1, 2) == 1 {
		unit = 0.3048
	}
	width, length := s.number("a width", -1e4, 1e4), s.number("a length", -1e4, 1e4)
	s.number("a height", -1e4, 1e4)
	// A negative size is a diameter, which a circle may state just once.
	if d.Round = width < 0 || length < 0; d.Round {
		width, length = cmp.Or(width, length), cmp.Or(length, width)
	}
	if width != 0 && length != 0 {
		d.Opening = geom.Vec2{X: math.Abs(length) * unit, Y: math.Abs(width) * unit}
	}
	factor *= s.number("a ballast factor", 0, 1e3)
	if old := s.number("a ballast-lamp factor", 0, 1e3); !modern { // later editions put other things here
		factor *= old
	}
	s.number("the input watts", -1, 1e9)

	least := -180.0
	if kind == typeC {
		least = 0
	}
	vertical, horizontal := s.angles(rows, "a vertical angle", least, 180), s.angles(columns, "a horizontal angle", -180, 360)
	var planes []plane
	for _, c := range horizontal {
		planes = append(planes, plane{c, s.numbers(rows, "a candela value", 0, 1e12)})
	}
	if kind != typeC && columns < 2 {
		s.fail("got one horizontal angle, want two or more for type A or B")
	}
	switch {
	case s.err != nil:
		return nil, s.err
	case kind == typeC:
		d.Gammas, planes = vertical, unfold(planes)
	default:
		d.Gammas, planes = resample(kind, vertical, horizontal, planes)
	}
	return fill(d, planes, factor)
}

// header reads the keywords and the tilt, and reports whether the edition is of 1995 or later.
func (s *scanner) header(d *lights.Distribution) (modern bool) {
	for s.err == nil {
		line := strings.ToUpper(strings.Join(strings.Fields(s.nextLine("a line that starts with TILT=")), ""))
		modern = modern || strings.HasPrefix(line, "IES") && strings.Contains(line, ":LM-63-") && !strings.HasSuffix(line, "1991") && !strings.HasSuffix(line, "1986")
		switch tilt, found := strings.CutPrefix(line, "TILT="); {
		case !found:
			continue
		case tilt == "INCLUDE":
			s.count("a lamp's geometry", 1, 3)
			d.Tilts = s.angles(s.count("a number of tilts", 1, mostAngles), "a tilt", 0, 180)
			d.TiltFactors = s.numbers(len(d.Tilts), "a tilt's factor", 0, 1e3)
		case tilt != "NONE":
			s.fail("the tilt is in another file; write TILT=INCLUDE, and paste that file's text below it")
		}
		break
	}
	return modern
}

// unfold adds the planes of type C that a file leaves to symmetry.
func unfold(planes []plane) []plane {
	switch [2]float64{planes[0].c, planes[len(planes)-1].c} {
	case [2]float64{0, 90}:
		return mirrored(mirrored(planes, 90), 0)
	case [2]float64{0, 180}:
		return mirrored(planes, 0)
	case [2]float64{90, 270}:
		return mirrored(planes, 90)
	}
	return planes
}

// resample turns a table of type A or B into one of type C. As LM-63-2002 has it, type A aims
// along the plane C = 0, level; type B aims at the nadir, with its top towards C = 0; and both count H clockwise.
func resample(kind int, vertical, horizontal []float64, columns []plane) (gammas []float64, planes []plane) {
	intensity := func(dir geom.Vec) float64 {
		v, h := geom.Atan2(dir.X, dir.Z), geom.Asin(-dir.Y)
		if kind == typeA {
			v, h = geom.Asin(-dir.Z), geom.Atan2(-dir.Y, dir.X)
		}
		if v, h = geom.Degrees(v), geom.Degrees(h); horizontal[0] == 0 {
			h = math.Abs(h)
		}
		if vertical[0] == 0 {
			v = math.Abs(v)
		}
		if v < vertical[0] || v > vertical[len(vertical)-1] || h < horizontal[0] || h > horizontal[len(horizontal)-1] {
			return 0
		}
		row, up := lights.Bracket(vertical, v)
		column, across := lights.Bracket(horizontal, h)
		left, right := columns[column].candelas[row:], columns[column+1].candelas[row:]
		return geom.Lerp(geom.Lerp(left[0], left[1], up), geom.Lerp(right[0], right[1], up), across)
	}
	for i := range 361 {
		gammas = append(gammas, float64(i)/2)
	}
	for c := 0.0; c < 360; c += 2 {
		p := plane{c, slices.Clone(gammas)}
		y, x := geom.Sincos(geom.Radians(c))
		for i, gamma := range gammas {
			sin, cos := geom.Sincos(geom.Radians(gamma))
			p.candelas[i] = intensity(geom.V(float64(x*sin), float64(y*sin), cos))
		}
		planes = append(planes, p)
	}
	return gammas, planes
}
