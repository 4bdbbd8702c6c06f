package pattern

import (
	"math"
	"sync"

	"irradia/internal/geom"
)

// The numbers of Penrose's tilings; the last is that of rhombs.
const (
	pentagonTiling = 25 + iota
	kiteTiling
)

// The widths of the bevels, as measured from POV-Ray.
const (
	pentagonBevel = 0.29180
	kiteBevel     = 0.22427
	rhombBevel    = 0.29155
)

// pentagonSpacing lies between the centres of two pentagons that share a side: cot 36°.
const pentagonSpacing = 1.3763819204711736

// A halfTile is one of Robinson's triangles: half of a kite or a dart, or of a thin or a thick rhomb.
// Splitting the halves of one of these tilings gives those of the other
// (Grünbaum and Shephard, Tilings and Patterns, §10.3).
//
// A kite's or a dart's axis runs from a to b. A thin rhomb's short diagonal runs from b to c,
// and a thick one's long diagonal from a to b.
type halfTile struct {
	a, b, c geom.Vec2
	obtuse  bool // half a dart, or half a thick rhomb
}

// golden returns the point that lies 1/φ of the way from a to b.
func golden(a, b geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: geom.Lerp(a.X, b.X, 1/math.Phi), Y: geom.Lerp(a.Y, b.Y, 1/math.Phi)}
}

// twiceArea is positive if a, b and c run anticlockwise.
func twiceArea(a, b, c geom.Vec2) float64 {
	return float64((b.X-a.X)*(c.Y-a.Y)) - float64((b.Y-a.Y)*(c.X-a.X))
}

func sameSide(a, b, p, q geom.Vec2) bool { return (twiceArea(a, b, p) > 0) == (twiceArea(a, b, q) > 0) }

func distanceToLine(a, b, p geom.Vec2) float64 {
	return math.Abs(twiceArea(a, b, p)) / math.Sqrt(geom.Square(b.X-a.X)+geom.Square(b.Y-a.Y))
}

// rhombAt splits half a kite or dart, and returns the half rhomb that holds p. Its side is 1/φ of their long one.
func (t halfTile) rhombAt(p geom.Vec2) halfTile {
	if t.obtuse {
		return halfTile{t.a, t.c, t.b, true}
	}
	d := golden(t.a, t.b)
	if sameSide(t.c, d, p, t.a) {
		return halfTile{t.c, t.a, d, true}
	}
	return halfTile{t.c, d, t.b, false}
}

// kiteAt splits half a rhomb, and returns the half kite or dart that holds p. Their long side is the rhomb's.
func (t halfTile) kiteAt(p geom.Vec2) halfTile {
	if !t.obtuse {
		return t
	}
	d := golden(t.a, t.b)
	if sameSide(t.c, d, p, t.a) {
		return halfTile{t.a, t.c, d, false}
	}
	return halfTile{t.b, d, t.c, true}
}

// sunRhombAt returns the half rhomb that holds p, in the tiling with sides of the given length
// that has five thick rhombs about the origin and a side along +x.
func sunRhombAt(p geom.Vec2, side float64) halfTile {
	const (
		cycle  = math.Phi * math.Phi * math.Phi * math.Phi // a sun of kites holds a like one this much smaller
		sector = math.Pi / 5
	)
	size, steps := side*cycle, 4
	for size < 1.5*max(math.Abs(p.X), math.Abs(p.Y)) && steps < 64 {
		size, steps = size*cycle, steps+4
	}
	spoke := func(i float64) geom.Vec2 {
		sin, cos := geom.Sincos(i * sector)
		return geom.Vec2{X: size * cos, Y: size * sin}
	}
	i := math.Floor(geom.Atan2(p.Y, p.X) / sector)
	t := halfTile{b: spoke(i), c: spoke(i + 1)}
	if whole(i)&1 == 1 {
		t.b, t.c = t.c, t.b
	}
	for range steps - 1 {
		t = t.rhombAt(p).kiteAt(p)
	}
	return t.rhombAt(p)
}

func penroseValue(number int, p geom.Vec2) float64 {
	switch number {
	case pentagonTiling:
		return pentagonValue(geom.Vec2{X: -p.X, Y: -p.Y})
	case kiteTiling:
		t, kind := sunRhombAt(p, 1).kiteAt(p), 0
		if t.obtuse {
			kind = 1
		}
		return tileValue(kind, 2, min(distanceToLine(t.a, t.c, p), distanceToLine(t.b, t.c, p))/kiteBevel)
	}
	t := sunRhombAt(p, math.Phi).kiteAt(p).rhombAt(p)
	if t.obtuse {
		return tileValue(0, 2, min(distanceToLine(t.a, t.c, p), distanceToLine(t.b, t.c, p))/rhombBevel)
	}
	return tileValue(1, 2, min(distanceToLine(t.a, t.b, p), distanceToLine(t.a, t.c, p))/rhombBevel)
}

// The kinds of tile in the pentagon tiling. Its pentagons differ in how many others they touch.
const (
	touchesFive = iota
	touchesThree
	touchesTwo
	star
	boat
	diamond
	pentagonKinds
)

// rhombPentagons holds the pentagons on a thin and on a thick half rhomb, with a at the origin and b along +x.
var rhombPentagons = sync.OnceValue(func() [2][]tile {
	type link struct {
		kind  int
		angle float64 // in degrees, from the pentagon before
	}
	chain := func(links ...link) []tile {
		var at geom.Vec2
		tiles := []tile{regular(touchesFive, 5, 0, 0, links[0].angle)}
		for _, next := range links {
			sin, cos := geom.Sincos(geom.Radians(next.angle))
			at = geom.Vec2{X: at.X + float64(pentagonSpacing*cos), Y: at.Y + float64(pentagonSpacing*sin)}
			tiles = append(tiles, regular(next.kind, 5, at.X, at.Y, next.angle+180))
		}
		return tiles
	}
	return [2][]tile{
		chain(link{touchesTwo, 36}, link{touchesThree, 0}, link{touchesFive, -36}),
		chain(link{touchesTwo, 0}, link{touchesThree, 36}, link{touchesFive, 72}, link{touchesTwo, -36}, link{touchesThree, -72}),
	}
})

// pentagonValue draws the pentagon tiling on large rhombs, all of a kind alike.
func pentagonValue(p geom.Vec2) float64 {
	t := sunRhombAt(p, pentagonSpacing*math.Phi*math.Phi)
	along := geom.V(t.b.X-t.a.X, t.b.Y-t.a.Y, 0).Unit()
	p = geom.Vec2{X: float64(along.X*(p.X-t.a.X)) + float64(along.Y*(p.Y-t.a.Y)), Y: distanceToLine(t.a, t.b, p)}
	pentagons, gap := rhombPentagons()[0], diamond
	if t.obtuse {
		pentagons = rhombPentagons()[1]
	}
	switch {
	case t.obtuse && p.X > 4, !t.obtuse && p.Y > 0.5:
		gap = star
	case t.obtuse && p.X > math.Sqrt(5):
		gap = boat
	}
	outside := math.Inf(1)
	for i := range pentagons {
		depth := pentagons[i].depth(p)
		if depth > 0 {
			return tileValue(pentagons[i].kind, pentagonKinds, depth/pentagonBevel)
		}
		outside = min(outside, -depth)
	}
	return tileValue(gap, pentagonKinds, outside/pentagonBevel)
}
