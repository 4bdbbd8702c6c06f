package trace

import (
	"cmp"
	"math"

	"irradia/internal/geom"
	"irradia/scenes"
)

// An AntialiasMethod decides where a pixel gets more than one ray. All use a box filter.
type AntialiasMethod uint8

// The methods.
const (
	AntialiasEdges     AntialiasMethod = iota // up to 16 fixed rays where shape or colour breaks
	AntialiasOff                              // one ray through each pixel's centre
	AntialiasGrid                             // POV-Ray's method 1: Depth² more rays where neighbours differ
	AntialiasRecursive                        // POV-Ray's method 2: squares are quartered while their corners differ
)

// Antialias says how pixels are sampled. Its zero value is the default.
type Antialias struct {
	Method AntialiasMethod

	// These serve POV-Ray's methods only.
	Threshold float64 // of the summed differences of the channels
	Depth     int     // 1 to 9; 0 for 3
	Jitter    float64 // 1 moves a ray by up to half a cell
	Gamma     float64 // colours are encoded with it to be compared; 0 for 2.5
}

func (a Antialias) withDefaults() Antialias {
	a.Depth, a.Gamma = min(max(cmp.Or(a.Depth, 3), 1), 9), cmp.Or(a.Gamma, 2.5)
	return a
}

// tone encodes a colour so that equal steps look about equally large.
func (p *painter) tone(c geom.RGB) geom.RGB {
	c = geom.RGB{R: max(c.R, 0), G: max(c.G, 0), B: max(c.B, 0)}
	working := p.stage.Scene.Settings.Gamma
	if working == scenes.GammaSRGB {
		working = 2.2
	}
	switch {
	case working == 0 || p.Antialias.Method == AntialiasEdges && working > 1.5:
		return c
	case p.Antialias.Method == AntialiasEdges:
		return geom.RGB{R: math.Sqrt(c.R), G: math.Sqrt(c.G), B: math.Sqrt(c.B)}
	}
	power := working / p.Antialias.Gamma
	return geom.RGB{R: roughPow(c.R, power), G: roughPow(c.G, power), B: roughPow(c.B, power)}
}

// roughPow is within 0.5% of x^y for y up to 1, and several times faster than
// the real thing. It reads a float's bits as its logarithm, bent by a parabola.
func roughPow(x, y float64) float64 {
	const one, bend = 1 << 52, 0.3440
	if x < 1e-30 {
		return 0
	}
	log := float64(float64(int64(math.Float64bits(x)))/one) - 1023
	part := log - math.Floor(log)
	log = float64((log + float64(bend*part*(1-part))) * min(y, 8))
	part = log - math.Floor(log)
	return math.Float64frombits(uint64(int64((log - float64(bend*part*(1-part)) + 1023) * one)))
}

// Steps in tone that are worth more rays. A step that is left alone is an error
// of up to half its size, which comes and goes as the picture moves.
const (
	stepAtEdge    = 0.012 // between two objects or faces
	stepInSurface = 0.04  // within one surface
	stepInPixel   = 0.05  // among a pixel's first five rays
)

func largestChannel(c geom.RGB) float64 { return max(math.Abs(c.R), math.Abs(c.G), math.Abs(c.B)) }

// onEdge reports whether the picture breaks at or beside a pixel.
func (p *painter) onEdge(x, y int) bool {
	l := p.lattice
	centre := l.at(x, y)
	return breaks(l.at(x-1, y), centre, l.at(x+1, y)) || breaks(l.at(x, y-1), centre, l.at(x, y+1))
}

// breaks judges three shots in a line by their second difference, since a box
// filter gives the centre's value on a ramp, however steep.
func breaks(before, centre, after *shot) bool {
	bend := before.tone.Add(after.tone).AddScaled(centre.tone, -2)
	if math.Abs(bend.R)+math.Abs(bend.G)+math.Abs(bend.B)+math.Abs(before.alpha+after.alpha-2*centre.alpha) < stepAtEdge {
		return len(centre.passes) > 0 && (before.apart(centre) || after.apart(centre))
	}
	return before.apart(centre) || after.apart(centre) || before.alpha != after.alpha || largestChannel(bend) > stepInSurface
}

// apart reports whether two shots show different objects or faces.
func (s *shot) apart(other *shot) bool {
	return s.surface != other.surface || s.surface != nil && s.normal.Dot(other.normal) < 0.9
}

// edgePattern is a turned 4×4 grid with one ray in each sixteenth of a pixel's
// width and height. Its first four enclose the rest, so a straight edge that
// misses them misses all.
var edgePattern = [16][2]uint8{
	{0, 3}, {12, 0}, {3, 15}, {15, 12},
	{4, 2}, {8, 1}, {13, 4}, {9, 5}, {5, 6}, {1, 7}, {2, 11}, {6, 10}, {10, 9}, {14, 8}, {11, 13}, {7, 14},
}

func (p *painter) sampleEdge(x, y int) {
	const hull = 4
	centre := p.resume(x, y)
	step := 0.0
	for i, at := range edgePattern {
		if i == hull && step < stepInPixel {
			return
		}
		s := p.spare
		p.shoot(s, float64(x)+float64((float64(at[0])+0.5)/16), float64(y)+float64((float64(at[1])+0.5)/16), p.seed.With(uint64(i)))
		p.add(s, 1)
		step = max(step, largestChannel(s.tone.Sub(centre.tone)), math.Abs(s.alpha-centre.alpha))
	}
}

// resume starts a pixel's mean from its first shot, which it returns.
func (p *painter) resume(x, y int) *shot {
	first := p.lattice.at(x, y)
	p.add(first, 1)
	p.lookups = append(p.lookups, first.lookup)
	return first
}

// differ is POV-Ray's test for more rays.
func (p *painter) differ(a, b *shot) bool {
	d := a.tone.Sub(b.tone)
	return math.Abs(d.R)+math.Abs(d.G)+math.Abs(d.B)+math.Abs(a.alpha-b.alpha) >= p.Antialias.Threshold
}

// shootJittered shoots near (x, y), the middle of a cell of the given size. number names the ray within its pixel.
func (p *painter) shootJittered(into *shot, x, y, cell float64, number int) {
	seed := p.seed.With(uint64(number))
	u, reach := seed.Vec2(), cell*p.Antialias.Jitter
	p.shoot(into, x+float64((u.X-0.5)*reach), y+float64((u.Y-0.5)*reach), seed)
}

func (p *painter) sampleGrid(x, y int) {
	l, centre := p.lattice, p.resume(x, y)
	if !p.differ(centre, l.at(x-1, y)) && !p.differ(centre, l.at(x+1, y)) &&
		!p.differ(centre, l.at(x, y-1)) && !p.differ(centre, l.at(x, y+1)) {
		return
	}
	n := p.Antialias.Depth
	cell := 1 / float64(n)
	for i := range n * n {
		p.shootJittered(p.spare, float64(x)+float64((float64(i%n)+0.5)*cell), float64(y)+float64((float64(i/n)+0.5)*cell), cell, i)
		p.add(p.spare, 1)
	}
}

// A cornerGrid holds the corners of one pixel's squares, shot as they are needed.
type cornerGrid struct {
	x, y  int     // the pixel
	cells int     // along each side
	shots []*shot // by row; nil if not shot yet
	pool  []*shot
	used  int // of pool
}

func (p *painter) sampleCorners(x, y int) {
	g, l := &p.corners, p.lattice
	n := 1 << (p.Antialias.Depth - 1)
	if g.shots == nil {
		g.cells, g.shots = n, make([]*shot, (n+1)*(n+1))
	}
	if g.used > 0 {
		clear(g.shots)
	}
	g.x, g.y, g.used = x, y, 0
	g.shots[0], g.shots[n], g.shots[n*(n+1)], g.shots[n*(n+2)] = l.at(x, y), l.at(x+1, y), l.at(x, y+1), l.at(x+1, y+1)
	p.lookups = append(p.lookups, l.at(x, y).lookup, l.at(x+1, y+1).lookup)
	p.sampleSquare(0, 0, n)
}

// sampleSquare adds the square of size cells whose top left corner is (i, j).
func (p *painter) sampleSquare(i, j, size int) {
	a, b, c, d := p.corner(i, j), p.corner(i+size, j), p.corner(i, j+size), p.corner(i+size, j+size)
	if half := size / 2; half > 0 &&
		(p.differ(a, b) || p.differ(a, c) || p.differ(a, d) || p.differ(b, c) || p.differ(b, d) || p.differ(c, d)) {
		for quarter := range 4 {
			p.sampleSquare(i+quarter%2*half, j+quarter/2*half, half)
		}
		return
	}
	for _, s := range [...]*shot{a, b, c, d} {
		p.add(s, float64(size*size))
	}
}

func (p *painter) corner(i, j int) *shot {
	g := &p.corners
	number := j*(g.cells+1) + i
	if g.shots[number] == nil {
		if g.used == len(g.pool) {
			g.pool = append(g.pool, &newShots(1, p.extraPasses())[0])
		}
		g.shots[number] = g.pool[g.used]
		g.used++
		cell := 1 / float64(g.cells)
		p.shootJittered(g.shots[number], float64(g.x)+float64(float64(i)*cell), float64(g.y)+float64(float64(j)*cell), cell, number)
	}
	return g.shots[number]
}
