// Package photonmap stores photons in a balanced kd-tree, and estimates their density.
//
// A photon takes 24 bytes, and its share of the tree at most 3 more. A [Map]
// never changes, and depends only on its photons and their order in the [List].
package photonmap

import (
	"math"
	"slices"

	"irradia/internal/geom"
)

// A Photon is a bit of light where it has landed.
type Photon struct {
	Point  geom.Vec
	From   geom.Vec // unit length, back along its way
	Normal geom.Vec // of the surface, on the side that it met; zero in a medium
	Power  geom.RGB
}

// BytesEach is the most memory that one photon of a map takes.
const BytesEach = 27

// unit is the length of a packed direction.
const unit = 127

type packed struct {
	Point        [3]float32 // from the list's origin
	Power        [3]uint16  // the upper halves of float32 numbers
	From, Normal [3]int8
}

// A List collects photons.
type List struct {
	Origin  geom.Vec // near the photons, which are stored in single precision from there
	photons []packed
}

// Add appends a photon, unless it is black or its numbers are out of range.
func (l *List) Add(p *Photon) {
	if !p.Power.IsBlack() {
		l.AddEvenIfBlack(p)
	}
}

// AddEvenIfBlack is [List.Add] for maps in which a black photon counts among the neighbours.
func (l *List) AddEvenIfBlack(p *Photon) {
	offset := p.Point.Sub(l.Origin)
	if size := math.Abs(p.Power.R) + math.Abs(p.Power.G) + math.Abs(p.Power.B); !(size < 1e37 && offset.MaxAbs() < 1e18) {
		return
	}
	q := packed{Point: narrow(offset), From: packUnit(p.From), Normal: packUnit(p.Normal)}
	// Many photons have one power, so plain rounding would not average out.
	dither := (math.Float32bits(q.Point[0]) + math.Float32bits(q.Point[1]) + math.Float32bits(q.Point[2])) * 0x9e3779b1 >> 16
	for i, channel := range [3]float64{p.Power.R, p.Power.G, p.Power.B} {
		q.Power[i] = uint16((math.Float32bits(float32(channel)) + dither) >> 16)
	}
	l.photons = append(l.photons, q)
}

// Len returns the number of photons.
func (l *List) Len() int { return len(l.photons) }

// Reserve makes room for n more photons.
func (l *List) Reserve(n int) { l.photons = slices.Grow(l.photons, n) }

// Drain moves the photons of another list, which has the same origin, to the end of l.
func (l *List) Drain(other *List) {
	l.photons, other.photons = append(l.photons, other.photons...), other.photons[:0]
}

func narrow(v geom.Vec) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

func packUnit(v geom.Vec) [3]int8 {
	if !v.Finite() {
		return [3]int8{}
	}
	round := func(x float64) int8 { return int8(math.Round(unit * geom.Clamp(x, -1, 1))) }
	return [3]int8{round(v.X), round(v.Y), round(v.Z)}
}

func unpackUnit(v [3]int8) geom.Vec {
	return geom.V(float64(v[0]), float64(v[1]), float64(v[2])).Unit()
}

func (p *packed) power() geom.RGB {
	widen := func(half uint16) float64 { return float64(math.Float32frombits(uint32(half) << 16)) }
	return geom.RGB{R: widen(p.Power[0]), G: widen(p.Power[1]), B: widen(p.Power[2])}
}
