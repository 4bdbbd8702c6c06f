package cache

import (
	"math"

	"irradia/internal/plumbing/simd"
)

const lanes = 8

// A group holds what is needed to pass over eight records without reading them. Its unused lanes lie at infinity.
type group struct {
	x, y, z    [lanes]float32
	reach2     [lanes]float32 // a little more than the true square, for rounding
	nx, ny, nz [lanes]float32 // the normal of the true surface
	number     [lanes]int32
}

// The candidates of a cell are the records that may serve a point in it, by rising number.
type candidates []group

func newCandidates(count int) candidates {
	c := make(candidates, (count+lanes-1)/lanes)
	for i := count; i < len(c)*lanes; i++ {
		c[i/lanes].x[i%lanes] = float32(math.Inf(1))
	}
	return c
}

func (c candidates) set(i int, center, normal point, reach2 float32, number int32) {
	g, lane := &c[i/lanes], i%lanes
	g.x[lane], g.y[lane], g.z[lane], g.reach2[lane], g.number[lane] = center.x, center.y, center.z, reach2, number
	g.nx[lane], g.ny[lane], g.nz[lane] = normal.x, normal.y, normal.z
}

func (c candidates) number(i uint32) int { return int(c[i/lanes].number[i%lanes]) }

// A point is relative to a cell's centre, in units of the cell's side.
type point struct{ x, y, z float32 }

func (p point) distance2(q point) float32 {
	x, y, z := p.x-q.x, p.y-q.y, p.z-q.z
	return float32(x*x) + float32(y*y) + float32(z*z)
}

func (g *group) distance2(lane int, p point) float32 {
	return point{g.x[lane], g.y[lane], g.z[lane]}.distance2(p)
}

// A place is a point, and the normal of the true surface there.
type place struct{ point, normal point }

// These cover the rounding of the test of a record's plane.
const (
	slackBound    = 4 + 4*maxSlope*maxSlope + 0.01
	reachRounding = 0x1p-18
)

// mayServe reports false only for a candidate to which [Record.weight] would give none: it is too far, or on another plane.
func (g *group) mayServe(lane int, at *place) bool {
	x, y, z := at.point.x-g.x[lane], at.point.y-g.y[lane], at.point.z-g.z[lane]
	nx, ny, nz := at.normal.x+g.nx[lane], at.normal.y+g.ny[lane], at.normal.z+g.nz[lane]
	distance2, rise := float32(x*x)+float32(y*y)+float32(z*z), float32(x*nx)+float32(y*ny)+float32(z*nz)
	slack := slackBound - (float32(nx*nx) + float32(ny*ny) + float32(nz*nz))
	return distance2 <= g.reach2[lane] && float32(rise*rise) <= float32(slack*distance2)+float32(g.reach2[lane]*reachRounding)
}

// maskGroups is how many groups have a bit for each lane in one mask.
const maskGroups = 64 / lanes

// reaching returns a bit for each candidate that may serve a place. There may be at most maskGroups groups.
func (c candidates) reaching(at *place) (mask uint64) {
	if simd.AVX2 {
		return reachingAVX2(c, at)
	}
	for i := range c {
		for lane := range lanes {
			mask |= uint64(oneIf(c[i].mayServe(lane, at))) << (i*lanes + lane)
		}
	}
	return mask
}

// unranked is above the rank of every candidate.
const unranked = math.MaxInt32 << 32

// least returns the lowest rank from passed on among those that may serve a place, or unranked. A candidate's rank is the bits of its squared distance
// from aim, and below them its place. Positive floats order as their bits do, so the search needs no branch.
func (c candidates) least(at *place, aim point, passed uint64) uint64 {
	if simd.AVX2 {
		return leastAVX2(c, at, aim, passed)
	}
	best := unranked - passed
	for i := range c {
		for lane := range lanes {
			rank := uint64(math.Float32bits(c[i].distance2(lane, aim)))<<32 | uint64(i*lanes+lane)
			if c[i].mayServe(lane, at) {
				best = min(best, rank-passed) // those passed wrap round
			}
		}
	}
	return best + passed
}

func oneIf(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}
