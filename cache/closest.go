package cache

import (
	"math"
	"unsafe"

	"irradia/internal/geom"
	"irradia/internal/plumbing/simd"
)

// A Search asks for the record that is closest to Near, among those that serve a point from within a
// distance. That is a stochastic stand-in for interpolation, when Near is jittered around the point.
type Search struct {
	At     SurfacePoint
	Near   geom.Vec
	Within float64
	Found  int // the record's number, or -1

	descent
	passed uint64 // the rank after that of the last candidate tried
}

// Closest answers one [Search].
func (g *Generation) Closest(at *SurfacePoint, near geom.Vec, within float64) int {
	one := [1]Search{{At: *at, Near: near, Within: within}}
	g.SearchAll(one[:])
	return one[0].Found
}

// SearchAll answers searches. Each step of one waits for memory, so all take a step
// in turn, and ask ahead for what their next will read.
//
// It looks at a few records only, so near ties may fall another way after [Generation.Refreeze].
func (g *Generation) SearchAll(searches []Search) {
	const tries = 6
	for i := range searches {
		s := &searches[i]
		g.index.enter(&s.descent, &s.At)
		simd.Prefetch(unsafe.Pointer(s.cell), cellHead)
	}
	for more := true; more; {
		more = false
		for i := range searches {
			switch s := &searches[i]; {
			case s.arrived:
			case g.index.step(&s.descent):
				simd.Prefetch(unsafe.Pointer(s.cell), cellHead)
				more = true
			default:
				c := s.cell.candidates
				simd.Prefetch(unsafe.Pointer(unsafe.SliceData(c)), uintptr(len(c))*unsafe.Sizeof(group{}))
			}
		}
	}
	for i := range searches {
		s := &searches[i]
		if s.passed = 0; s.next() {
			simd.Prefetch(unsafe.Pointer(&g.Records[s.Found]), unsafe.Offsetof(Record{}.Light)+unsafe.Offsetof(Light{}.Translational))
		}
	}
	for i := range searches {
		s := &searches[i]
		for try := 1; s.Found >= 0 && !g.Records[s.Found].Serves(&s.At); try++ {
			if try == tries || !s.next() {
				s.Found = -1
			}
		}
	}
}

// next puts the next closest candidate that is near enough into Found, and reports whether there is one.
func (s *Search) next() bool {
	c := s.cell
	at, aim := c.place(&s.At), c.local(s.Near)
	within := float64(s.Within * c.scale)
	limit2 := float32(min(geom.Square(within), math.MaxFloat32))
	furthest := math.Float32bits(float32(min(geom.Square(within+math.Sqrt(float64(at.point.distance2(aim)))), math.MaxFloat32)))
	for s.Found = -1; s.Found < 0; {
		rank := c.candidates.least(&at, aim, s.passed)
		if rank == unranked || uint32(rank>>32) > furthest { // furthest may be NaN where no cell lies
			return false
		}
		if chosen, lane := &c.candidates[uint32(rank)/lanes], int(rank%lanes); chosen.distance2(lane, at.point) < limit2 {
			s.Found = int(chosen.number[lane])
		}
		s.passed = rank + 1
	}
	return true
}
