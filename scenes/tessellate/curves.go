package tessellate

import (
	"math"
	"slices"

	"irradia/internal/geom"
)

// A knot is a point of a plane curve, with the unit normal to its right.
type knot struct{ at, normal geom.Vec2 }

// A strand is a smooth run of knots.
type strand struct {
	knots  []knot
	hidden bool
}

func xy(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

func lift(p geom.Vec2) geom.Vec { return geom.V(p.X, p.Y, 0) }

func rightOf(from, to geom.Vec2) geom.Vec2 {
	d := lift(to).Sub(lift(from)).Unit()
	return xy(d.Y, -d.X)
}

func line(from, to geom.Vec2, hidden bool) strand {
	return strand{[]knot{{from, rightOf(from, to)}, {to, rightOf(from, to)}}, hidden}
}

// sides returns how many chords make a circle: a multiple of 4, so that it keeps its extent.
func sides(radius, tolerance float64) int {
	return 4 * int(math.Ceil(max(math.Pi/math.Acos(max(1-tolerance/radius, 0)), 8)/4))
}

// onCircle is exact on the axes, where skins must meet.
func onCircle(turns float64) geom.Vec2 {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	if 4*turns == math.Round(4*turns) {
		return xy(math.Round(cos)+0, math.Round(sin)+0)
	}
	return xy(cos, sin)
}

// arc runs anticlockwise. Its ends are given in turns.
func arc(center geom.Vec2, radius, from, to, tolerance float64) (s strand) {
	steps := max(1, int(math.Ceil(float64(sides(radius, tolerance))*(to-from))))
	for i := range steps + 1 {
		n := onCircle(from + (to-from)*float64(i)/float64(steps))
		s.knots = append(s.knots, knot{xy(center.X+radius*n.X, center.Y+radius*n.Y), n})
	}
	return s
}

func circle(tolerance float64) []strand { return []strand{arc(geom.Vec2{}, 1, 0, 1, tolerance)} }

// places halves the range from 0 to 1 until the error of each part, tried at three points, is small enough.
func places(tolerance float64, errorAt func(from, to, share float64) float64) []float64 {
	const finest = 1.0 / (1 << 14)
	found := []float64{0}
	var split func(from, to float64)
	split = func(from, to float64) {
		if to-from > finest && max(errorAt(from, to, 0.25), errorAt(from, to, 0.5), errorAt(from, to, 0.75)) > tolerance {
			split(from, (from+to)/2)
			split((from+to)/2, to)
		} else {
			found = append(found, to)
		}
	}
	split(0, 1)
	return found
}

func nearestOnChord(p, from, to geom.Vec) geom.Vec {
	chord := to.Sub(from)
	return from.AddScaled(chord, geom.Clamp(p.Sub(from).Dot(chord)/max(chord.Len2(), math.SmallestNonzeroFloat64), 0, 1))
}

func offChord(p, from, to geom.Vec) float64 { return p.Sub(nearestOnChord(p, from, to)).Len() }

// follow samples a curve whose parameter runs from 0 to 1.
func follow(curve func(t float64) geom.Vec2, tolerance float64) (s strand) {
	const step = 1e-6
	for _, t := range places(tolerance, func(from, to, share float64) float64 {
		return offChord(lift(curve(geom.Lerp(from, to, share))), lift(curve(from)), lift(curve(to)))
	}) {
		s.knots = append(s.knots, knot{curve(t), rightOf(curve(max(t-step, 0)), curve(min(t+step, 1)))})
	}
	return s
}

func (s strand) start() geom.Vec2 { return s.knots[0].at }

func (s strand) end() geom.Vec2 { return s.knots[len(s.knots)-1].at }

func (s strand) reversed() strand {
	s.knots = slices.Clone(s.knots)
	slices.Reverse(s.knots)
	for i, k := range s.knots {
		s.knots[i].normal = xy(-k.normal.X, -k.normal.Y)
	}
	return s
}

// linked moves the start of each strand onto the end of the one before.
func linked(strands ...strand) []strand {
	for i := 1; i < len(strands); i++ {
		strands[i].knots[0].at = strands[i-1].end()
	}
	return strands
}

// capped joins both ends of a rising profile to the axis.
func capped(profile []strand, hidden bool) []strand {
	bottom, top := profile[0].start(), profile[len(profile)-1].end()
	return slices.Concat([]strand{line(xy(0, bottom.Y), bottom, hidden)}, profile, []strand{line(top, xy(0, top.Y), hidden)})
}

// revolve leads a ring along a profile, whose X scales it and whose Y is its
// height. The ring lies in the plane of x and z. Both have the inside to their left.
func revolve(ring, profile []strand) *skin {
	s := &skin{}
	for _, side := range profile {
		for _, around := range ring {
			s.lattice(len(around.knots), len(side.knots), side.hidden, func(row, column int) vertex {
				r, p := around.knots[row], side.knots[column]
				normal := geom.V(r.normal.X*p.normal.X, (r.normal.X*r.at.X+r.normal.Y*r.at.Y)*p.normal.Y, r.normal.Y*p.normal.X)
				return vertex{at: geom.V(r.at.X*p.at.X, p.at.Y, r.at.Y*p.at.X), normal: normal.Unit()}
			})
		}
	}
	return s
}
