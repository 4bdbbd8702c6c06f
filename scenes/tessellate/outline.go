package tessellate

import (
	"cmp"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/polyhedron"
	"irradia/internal/shape"
	"irradia/scenes/model"
)

// A chord is a straight piece of an outline.
type chord [2]knot

// borderOf returns chords that do not cross, each with the filled part to its left.
func borderOf(o *shape.Outline, tolerance float64) []strand {
	var chords []chord
	snap := snapper(1e-9 * tolerance / defaultTolerance)
	for _, segment := range o.Segments {
		knots := followSegment(segment, tolerance).knots
		knots[0].at, knots[len(knots)-1].at = snap(knots[0].at), snap(knots[len(knots)-1].at)
		for i := 1; i < len(knots); i++ {
			chords = append(chords, chord{knots[i-1], knots[i]})
		}
	}
	chords = withoutDoubles(untangled(withoutDoubles(chords), snap))
	var border []strand
	for i, c := range chords {
		s := strand{knots: c[:]}
		if !fillsLeftOf(chords, i) {
			s = s.reversed()
		}
		border = append(border, s)
	}
	return border
}

// snapper returns a function that gives one point for all that are nearer than gap to the first of them.
func snapper(gap float64) func(geom.Vec2) geom.Vec2 {
	known := map[geom.Vec2]geom.Vec2{}
	return func(p geom.Vec2) geom.Vec2 {
		x, y := math.Round(p.X/gap), math.Round(p.Y/gap)
		for i := range 9 {
			if q, ok := known[xy(x+float64(i%3-1), y+float64(i/3-1))]; ok {
				return q
			}
		}
		known[xy(x, y)] = p
		return p
	}
}

// withoutDoubles drops the chords that are drawn twice, which cancel, and those of no length.
func withoutDoubles(chords []chord) []chord {
	keyOf := func(c chord) [2]geom.Vec2 {
		if a, b := c[0].at, c[1].at; cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) < 0 {
			return [2]geom.Vec2{a, b}
		}
		return [2]geom.Vec2{c[1].at, c[0].at}
	}
	odd := map[[2]geom.Vec2]bool{}
	for _, c := range chords {
		odd[keyOf(c)] = !odd[keyOf(c)]
	}
	return slices.DeleteFunc(chords, func(c chord) bool {
		keep := odd[keyOf(c)] && c[0].at != c[1].at
		odd[keyOf(c)] = false
		return !keep
	})
}

func (c chord) side(p geom.Vec2) float64 {
	return (c[1].at.X-c[0].at.X)*(p.Y-c[0].at.Y) - (c[1].at.Y-c[0].at.Y)*(p.X-c[0].at.X)
}

// share returns how far along c a point of its line lies.
func (c chord) share(p geom.Vec2) float64 {
	along := lift(c[1].at).Sub(lift(c[0].at))
	return lift(p).Sub(lift(c[0].at)).Dot(along) / along.Len2()
}

// untangled splits chords where others cross them or end on them.
func untangled(chords []chord, snap func(geom.Vec2) geom.Vec2) (pieces []chord) {
	left := func(c chord) float64 { return min(c[0].at.X, c[1].at.X) }
	slices.SortStableFunc(chords, func(a, b chord) int { return cmp.Compare(left(a), left(b)) })
	cuts := make([][]geom.Vec2, len(chords))
	touch := func(i int, other chord) {
		for _, k := range other {
			if share := chords[i].share(k.at); chords[i].side(k.at) == 0 && share > 0 && share < 1 {
				cuts[i] = append(cuts[i], k.at)
			}
		}
	}
	for i, a := range chords {
		for j := i + 1; j < len(chords) && left(chords[j]) <= max(a[0].at.X, a[1].at.X); j++ {
			b := chords[j]
			touch(i, b)
			touch(j, a)
			if from, to := b.side(a[0].at), b.side(a[1].at); from*to < 0 && a.side(b[0].at)*a.side(b[1].at) < 0 {
				p := lift(a[0].at).Lerp(lift(a[1].at), from/(from-to))
				cuts[i], cuts[j] = append(cuts[i], snap(xy(p.X, p.Y))), append(cuts[j], snap(xy(p.X, p.Y)))
			}
		}
	}
	for i, c := range chords {
		slices.SortFunc(cuts[i], func(p, q geom.Vec2) int { return cmp.Compare(c.share(p), c.share(q)) })
		from := c[0]
		for _, p := range cuts[i] {
			normal := lift(c[0].normal).Lerp(lift(c[1].normal), c.share(p)).Unit()
			to := knot{p, xy(normal.X, normal.Y)}
			pieces, from = append(pieces, chord{from, to}), to
		}
		pieces = append(pieces, chord{from, c[1]})
	}
	return pieces
}

// fillsLeftOf counts the chords that a ray from the middle of one crosses, straight to its left.
func fillsLeftOf(chords []chord, index int) (filled bool) {
	from, to := lift(chords[index][0].at), lift(chords[index][1].at)
	middle, along := from.Lerp(to, 0.5), to.Sub(from)
	for i, c := range chords {
		a, b := lift(c[0].at).Sub(middle), lift(c[1].at).Sub(middle)
		if before := a.Dot(along) > 0; i != index && before != (b.Dot(along) > 0) && (a.Cross(b).Z > 0) == before {
			filled = !filled
		}
	}
	return filled
}

// fill adds the inside of a border, scaled, at a height.
func (s *skin) fill(border []strand, y, scale float64, up, hidden bool) {
	var points model.Numbering[geom.Vec2]
	edges := make([]polyhedron.Edge, len(border))
	for i, side := range border {
		edges[i][0], _ = points.Of(side.start())
		edges[i][1], _ = points.Of(side.end())
	}
	start, normal := int32(len(s.vertices)), geom.Vec{Y: -1}
	if up {
		normal.Y = 1
	}
	for _, p := range points.Values {
		s.add(vertex{at: geom.V(p.X*scale, y, p.Y*scale), normal: normal})
	}
	for _, t := range polyhedron.Triangulate(edges, func(i int32) geom.Vec2 { return points.Values[i] }) {
		if up {
			t[1], t[2] = t[2], t[1]
		}
		s.join(start+t[0], start+t[1], start+t[2], hidden)
	}
}

func prism(p *shape.Prism, tolerance float64) *skin {
	bottom, top := xy(1, p.Bottom), xy(1, p.Top)
	if p.Conic {
		bottom.X, top.X = p.Bottom, p.Top
	}
	// An outline's detail does not grow with the prism's height.
	across := shape.Polygon{Outline: p.Outline}.Bounds().Size().MaxAbs()
	border := borderOf(p.Outline, min(tolerance/max(math.Abs(bottom.X), math.Abs(top.X)), defaultTolerance*across))
	profile := []strand{line(bottom, top, false)}
	if bottom.X*top.X < 0 {
		profile = []strand{line(bottom, geom.Vec2{}, false), line(geom.Vec2{}, top, false)}
	}
	for _, side := range profile {
		for i, k := range side.knots {
			if side.start().X+side.end().X < 0 { // the outline is turned half round
				side.knots[i].normal = xy(-k.normal.X, -k.normal.Y)
			}
		}
	}
	s := revolve(border, profile)
	s.fill(border, bottom.Y, bottom.X, false, p.Open)
	s.fill(border, top.Y, top.X, true, p.Open)
	return s
}
