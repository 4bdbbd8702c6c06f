package shape

import (
	"math"
	"slices"
	"sync"

	"irradia/internal/geom"
)

// Curves are many thin strands, such as hairs. Each is a chain of round segments, which may taper.
//
// They have no inside, and a ray meets them only where it goes in. So one that is sent
// through a strand leaves it unhindered, as the scattering of a fibre assumes.
type Curves struct {
	Points [][4]float32 `hash:"points"` // x, y, z and radius
	Ends   []int32      `hash:"ends"`   // of each strand, one past its last point

	measured sync.Once   `hash:"-"`
	bounds   geom.Box    `hash:"-"`
	indexed  sync.Once   `hash:"-"`
	index    *curveIndex `hash:"-"`
}

// A Bead is a point of a strand.
type Bead struct {
	Center geom.Vec
	Radius float64
}

// Bead returns one of the points.
func (c *Curves) Bead(i int) Bead {
	p := &c.Points[i]
	return Bead{widen([3]float32(p[:])), float64(p[3])}
}

// Strand returns the range of a strand's points.
func (c *Curves) Strand(i int) (start, end int) {
	if i > 0 {
		start = int(c.Ends[i-1])
	}
	return start, int(c.Ends[i])
}

// Extend adds a point to the strand under way, unless it lies on the one before. The curves must not be in use yet.
func (c *Curves) Extend(b Bead) {
	p := [4]float32{float32(b.Center.X), float32(b.Center.Y), float32(b.Center.Z), float32(math.Abs(b.Radius))}
	if last := len(c.Points) - 1; c.open() == 0 || [3]float32(p[:]) != [3]float32(c.Points[last][:]) {
		c.Points = append(c.Points, p)
	}
}

// open returns the number of points of the strand under way.
func (c *Curves) open() int {
	if len(c.Ends) == 0 {
		return len(c.Points)
	}
	return len(c.Points) - int(c.Ends[len(c.Ends)-1])
}

// End ends the strand under way. It drops one that has no length or is not finite, and then reports false.
func (c *Curves) End() bool {
	start := len(c.Points) - c.open()
	infinite := func(p [4]float32) bool { return !(max(p[0], p[1], p[2], p[3], -p[0], -p[1], -p[2]) <= math.MaxFloat32) }
	if c.open() < 2 || slices.ContainsFunc(c.Points[start:], infinite) {
		c.Points = c.Points[:start]
		return false
	}
	c.Ends = append(c.Ends, int32(len(c.Points)))
	return true
}

// mostBend returns how far a smooth strand may turn from one segment to the next, in radians. The corners of a stout one show sooner.
func mostBend(pieces []Sweep) float64 {
	length, radius := 0.0, math.SmallestNonzeroFloat32
	for i := range pieces {
		w := &pieces[i]
		thin, thick := w.Radius.hull()
		length, radius = length+w.center(1).Sub(w.center(0)).Len(), max(radius, thick, -thin)
	}
	return geom.Clamp(0.015*math.Sqrt(length/radius), 0.1, 0.3)
}

// AddSweeps adds a strand along some pieces, which follow one another. It reports what [Curves.End] does.
func (c *Curves) AddSweeps(pieces []Sweep) bool {
	const mostSegments = 64                      // of a piece
	limit, bent := mostBend(pieces), math.Inf(1) // since the last point but one
	for i := range pieces {
		w := &pieces[i]
		c.Extend(Bead{w.center(0), w.Radius.At(0)})
		bend := w.bend()
		bent += bend
		if w.X.Degree > 1 && bent < limit && c.open() > 1 && c.tapersTo(Bead{w.center(1), w.Radius.At(1)}, limit) {
			c.Points = c.Points[:len(c.Points)-1]
		} else {
			bent = bend
		}
		n := int(geom.Clamp(math.Ceil(bend/limit), 1, mostSegments))
		for j := 1; j <= n; j++ {
			u := float64(j) / float64(n)
			c.Extend(Bead{w.center(u), w.Radius.At(u)})
		}
	}
	return c.End()
}

// tapersTo reports whether the last point lies on the way from the one before to another, and has the radius that it would have there.
func (c *Curves) tapersTo(next Bead, limit float64) bool {
	before, last := c.Bead(len(c.Points)-2), c.Bead(len(c.Points)-1)
	from, to := last.Center.Sub(before.Center), next.Center.Sub(last.Center)
	between := geom.Lerp(before.Radius, next.Radius, from.Len()/(from.Len()+to.Len()))
	return from.Unit().Sub(to.Unit()).Len() < limit && math.Abs(between-last.Radius) <= 0.02*last.Radius
}

// bend returns about how far a piece turns, in radians. A radius that swells counts too.
func (w *Sweep) bend() (sum float64) {
	control := func(i int) geom.Vec { return geom.V(w.X.Controls[i], w.Y.Controls[i], w.Z.Controls[i]) }
	thin, thick := w.Radius.hull()
	before := control(1).Sub(control(0)).Unit()
	for i := 1; i < w.X.Degree; i++ {
		if way := control(i + 1).Sub(control(i)).Unit(); way != (geom.Vec{}) {
			sum, before = sum+way.Sub(before).Len(), way
		}
		r := &w.Radius.Controls
		sum += math.Abs(r[i-1]-2*r[i]+r[i+1]) / max(thick, -thin, math.SmallestNonzeroFloat32)
	}
	if !(sum >= 0) {
		return 0
	}
	return sum
}

// Bounds implements [Shape].
func (c *Curves) Bounds() geom.Box {
	c.measured.Do(func() {
		c.bounds = geom.EmptyBox()
		for i := range c.Points {
			b := c.Bead(i)
			c.bounds = c.bounds.Union(geom.BoxAround(b.Center, b.Radius))
		}
	})
	return c.bounds
}

// Inside implements [Shape].
func (*Curves) Inside(geom.Vec) bool { return false }

// heading returns the unit direction from a point to the next.
func (c *Curves) heading(i int) geom.Vec { return c.Bead(i + 1).Center.Sub(c.Bead(i).Center).Unit() }

// strandOf returns the range of the points of the strand that holds one.
func (c *Curves) strandOf(point int) (start, end int) {
	i, _ := slices.BinarySearch(c.Ends, int32(point+1))
	return c.Strand(i)
}

// Chart implements [Charted]: u runs along each strand from 0 to 1, and v is ½.
func (c *Curves) Chart(_ geom.Vec, hit Hit, _ int) geom.Vec2 {
	start, end := c.strandOf(hit.Part)
	passed, all := 0.0, 0.0
	for i := start; i < end-1; i++ {
		length := c.Bead(i + 1).Center.Sub(c.Bead(i).Center).Len()
		passed, all = passed+float64(length*geom.Clamp(float64(hit.Part-i)+hit.At.X, 0, 1)), all+length
	}
	return geom.Vec2{X: passed / all, Y: 0.5}
}

// UV implements [Mapped].
func (c *Curves) UV(p geom.Vec, hit Hit) geom.Vec2 { return c.Chart(p, hit, 0) }

// Derivatives implements [Charted]. The first is as long as the segment, and turns smoothly from one to the next, as
// highlights must. The second is as long as the strand is wide.
func (c *Curves) Derivatives(_ geom.Vec, hit Hit, _ int) (dpdu, dpdv geom.Vec) {
	i := hit.Part
	along, beside, atEnd := c.heading(i), i-1, int(hit.At.Y)&firstSegment != 0
	if hit.At.X > 0.5 {
		beside, atEnd = i+1, int(hit.At.Y)&lastSegment != 0
	}
	if !atEnd {
		if other := c.heading(beside); other.Dot(along) > 0.7 { // else it is a corner
			along = along.Lerp(other, math.Abs(hit.At.X-0.5))
		}
	}
	a, b := c.Bead(i), c.Bead(i+1)
	return along.Scale(b.Center.Sub(a.Center).Len()), hit.Normal.Unit().Cross(along).Scale(a.Radius + b.Radius)
}
