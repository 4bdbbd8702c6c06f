package geom

import "math"

// A Footprint is the patch of a surface that one ray stands for: a parallelogram
// with sides A and B, centred on the hit. The zero value is a point.
type Footprint struct {
	A, B   Vec
	Coarse bool // its shape is a guess, as for a bounce, so one cheap lookup will do
}

// IsPoint reports whether f has no extent.
func (f *Footprint) IsPoint() bool { return f.A == Vec{} && f.B == Vec{} }

// Through returns f in the space that m leads to.
func (f *Footprint) Through(m *Affine) Footprint {
	return Footprint{A: m.Dir(f.A), B: m.Dir(f.B), Coarse: f.Coarse}
}

// sides returns A and B, the longer first. If they are within 30° of each other, it returns
// two that spread as far in every direction, but are nearer to a right angle.
func (f *Footprint) sides() (major, minor Vec) {
	if major, minor = f.A, f.B; major.Len2() < minor.Len2() {
		major, minor = minor, major
	}
	if !(Square(major.Dot(minor)) > 0.75*major.Len2()*minor.Len2()) {
		return major, minor
	}
	tan := major.Dot(minor) / major.Len2()
	cos := 1 / math.Sqrt(1+Square(tan))
	return major.AddScaled(minor, tan).Scale(cos), minor.AddScaled(major, -tan).Scale(cos)
}

// Boxes are rows of equal boxes, aligned with the axes, that together cover a footprint.
type Boxes struct {
	Count int
	Size  Vec

	columns       int
	along, across Vec // from one to the next
	first         Vec // from the middle
}

// Boxes cuts f into pieces that are about square. They lie in two rows if they stay larger than least, since f seldom lies along the axes.
func (f *Footprint) Boxes(least float64) Boxes {
	const most = 48
	major, minor := f.sides()
	length, width, rows, columns := major.Len(), minor.Len(), 1, 1
	if !f.Coarse {
		if width > 2*least && length < most/4*width { // or else the pieces would be long
			rows = 2
		}
		if ratio := length / max(width/float64(rows), least); ratio > 1 {
			columns = int(min(ratio+0.5, float64(most/rows)))
		}
	}
	along, across := major.Scale(1/float64(columns)), minor.Scale(1/float64(rows))
	return Boxes{
		Count: rows * columns, Size: V(Hypot(along.X, across.X), Hypot(along.Y, across.Y), Hypot(along.Z, across.Z)),
		columns: columns, along: along, across: across, first: along.Sub(major).Add(across.Sub(minor)).Scale(0.5),
	}
}

// Center returns the middle of box i, if that of the footprint is p.
func (b *Boxes) Center(p Vec, i int) Vec {
	for ; i >= b.columns; i -= b.columns {
		p = p.Add(b.across)
	}
	return p.Add(b.first.AddScaled(b.along, float64(i)))
}

// Pulse returns the share of a stretch, centred on x, that lies in the first part of each unit, up to duty.
func Pulse(x, width, duty float64) float64 {
	const narrow = 1e-9
	if x -= math.Floor(x); !(width > narrow) {
		if x < duty {
			return 1
		}
		return 0
	}
	upTo := func(x float64) float64 { whole := math.Floor(x); return float64(whole*duty) + min(x-whole, duty) }
	from, to := x-float64(width/2), x+float64(width/2)
	return (upTo(to) - upTo(from)) / (to - from)
}
