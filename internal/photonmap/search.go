package photonmap

import (
	"math"
	"slices"

	"irradia/internal/geom"
)

// A Neighbour is a photon near the point of a search.
type Neighbour struct {
	Index     int32
	Distance2 float32
}

// A Search holds the scratch space of one goroutine's lookups, so that they allocate nothing.
type Search struct {
	found         []Neighbour
	rim           []float32
	bundles       []Bundle
	point, normal [3]float32 // the normal is as long as a packed one
	limit         float32    // squared distance
	wanted        int
}

// On a surface, photons count if their normals are within 60° of the point's. Their height
// counts this many times more in the squared distance, which leaves a disc. It is measured
// along the mean of both normals, so that it is 0 on a ball too, which would else be too dark.
const heightPenalty = 8

// Nearest finds the k nearest photons within radius of a point, in the map's order, or all
// if there are fewer. It also returns the squared radius that it has searched: the
// distance of the farthest, if there were k. A zero normal stands for a medium.
// A photon at the very point is left out, so that its own light does not count.
//
// It collects all within a guessed radius and then drops the farthest. That takes fewer
// branches than narrowing the search photon by photon.
func (s *Search) Nearest(m *Map, point, normal geom.Vec, k int, radius float64) (found []Neighbour, radius2 float64) {
	s.aim(m, point, normal, radius)
	s.found, s.wanted = s.found[:0], k
	most := s.limit
	if len(m.photons) == 0 {
		return nil, float64(most)
	}
	for s.limit = min(s.guess(m), most); ; s.found = s.found[:0] {
		s.collect(m, 1)
		if len(s.found) >= k {
			s.trim()
			break
		}
		if s.limit == most {
			break
		}
		s.limit = min(s.limit*min(surplus*float32(k)/float32(len(s.found)), 4), most)
	}
	return s.found, float64(s.limit)
}

// surplus is how many photons a guessed radius should hold for each that is wanted.
const surplus = 1.3

func (s *Search) aim(m *Map, point, normal geom.Vec, radius float64) {
	s.point, s.normal = narrow(point.Sub(m.origin)), narrow(normal.Scale(unit))
	s.limit = float32(geom.Clamp(geom.Square(radius), 0x1p-120, math.MaxFloat32))
}

// guess returns a squared radius that may hold the wanted photons, from their density in a node near by.
func (s *Search) guess(m *Map) float32 {
	if s.wanted > len(m.photons) {
		return math.MaxFloat32
	}
	node, count, gap := 1, len(m.photons), float32(0)
	for ; count/2 >= s.wanted && !m.isLeaf(node); count /= 2 {
		first, second := s.gaps(m, node)
		if node, gap = 2*node+oneIf(second < first), min(first, second); gap >= s.limit {
			return gap
		}
	}
	b := &m.boxes[node]
	x, y, z := b.high[0]-b.low[0], b.high[1]-b.low[1], b.high[2]-b.low[2]
	area := float32(x*y) + float32(y*z) + float32(z*x)
	guess := gap + area*(surplus/math.Pi)*float32(s.wanted)/float32(count)
	if !(guess > 0x1p-120) { // they lie on a line
		return math.MaxFloat32
	}
	return guess
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// gaps returns the squared distances to the boxes of a node's children.
func (s *Search) gaps(m *Map, node int) (first, second float32) {
	children := (*[2]box)(m.boxes[2*node:])
	a, b, p := &children[0], &children[1], &s.point
	return outside2(a.low[0]-p[0], p[0]-a.high[0]) + outside2(a.low[1]-p[1], p[1]-a.high[1]) + outside2(a.low[2]-p[2], p[2]-a.high[2]),
		outside2(b.low[0]-p[0], p[0]-b.high[0]) + outside2(b.low[1]-p[1], p[1]-b.high[1]) + outside2(b.low[2]-p[2], p[2]-b.high[2])
}

// outside2 squares whichever of two numbers is positive. Their bits are compared, which needs no branch.
func outside2(below, above float32) float32 {
	x := math.Float32frombits(uint32(max(int32(math.Float32bits(below)), int32(math.Float32bits(above)), 0)))
	return float32(x * x)
}

// collect adds the photons of a node that are within the limit.
func (s *Search) collect(m *Map, node int) {
	if !m.isLeaf(node) {
		first, second := s.gaps(m, node)
		if first < s.limit {
			s.collect(m, 2*node)
		}
		if second < s.limit {
			s.collect(m, 2*node+1)
		}
		return
	}
	if s.scan(m, node); len(s.found)/4 >= s.wanted { // the guess was far too large
		s.trim()
	}
}

// scan is collect for a leaf. Writing every photon and keeping some needs no branch.
func (s *Search) scan(m *Map, leaf int) {
	start, end := m.span(leaf)
	photons, first := m.photons[start:end], len(s.found)
	found, n := slices.Grow(s.found, len(photons))[:first+len(photons)], first
	px, py, pz, limit := s.point[0], s.point[1], s.point[2], math.Float32bits(s.limit)
	for i := range photons {
		p := &photons[i].Point
		x, y, z := p[0]-px, p[1]-py, p[2]-pz
		d2 := float32(x*x) + float32(y*y) + float32(z*z)
		found[n] = Neighbour{int32(start + i), d2}
		n += oneIf(math.Float32bits(d2)-1 < limit-1) // 0 < d2 < limit
	}
	if s.normal != [3]float32{} {
		n = first + s.keepOnSurface(m, found[first:n])
	}
	s.found = found[:n]
}

// keepOnSurface moves those neighbours to the front that lie on the point's surface, and counts them.
func (s *Search) keepOnSurface(m *Map, found []Neighbour) (kept int) {
	ax, ay, az := s.normal[0], s.normal[1], s.normal[2]
	for _, n := range found {
		p := &m.photons[n.Index]
		bx, by, bz := float32(p.Normal[0]), float32(p.Normal[1]), float32(p.Normal[2])
		height := float32((p.Point[0]-s.point[0])*(ax+bx)) + float32((p.Point[1]-s.point[1])*(ay+by)) + float32((p.Point[2]-s.point[2])*(az+bz))
		n.Distance2 += float32(heightPenalty / (4.0 * unit * unit) * height * height)
		found[kept] = n
		kept += oneIf(n.Distance2 < s.limit) & oneIf(float32(ax*bx)+float32(ay*by)+float32(az*bz) > unit*unit/2)
	}
	return kept
}

// trim keeps the wanted number of neighbours, and narrows the search to them. Of those equally far, the first stay.
func (s *Search) trim() {
	// A histogram finds the few that are about as far as the last one wanted.
	const bins = 64
	var counts [bins]int32
	scale := (bins - 1) / float64(s.limit)
	bin := func(n Neighbour) int { return int(float64(n.Distance2)*scale) & (bins - 1) }
	for _, n := range s.found {
		counts[bin(n)]++
	}
	last, left := 0, s.wanted
	for ; int(counts[last]) < left; last++ {
		left -= int(counts[last])
	}
	s.rim = s.rim[:0]
	for _, n := range s.found {
		if bin(n) == last {
			s.rim = append(s.rim, n.Distance2)
		}
	}
	slices.Sort(s.rim)
	s.limit = s.rim[left-1]
	kept, ties := 0, left-slices.Index(s.rim, s.limit)
	for _, n := range s.found {
		s.found[kept] = n
		if kept += oneIf(n.Distance2 < s.limit); n.Distance2 == s.limit && ties > 0 {
			kept, ties = kept+1, ties-1
		}
	}
	s.found = s.found[:kept]
}

// Closest is [Search.Nearest] for a single photon.
func (s *Search) Closest(m *Map, point, normal geom.Vec, radius float64) (index int32, found bool) {
	if len(m.photons) == 0 {
		return 0, false
	}
	s.aim(m, point, normal, radius)
	index = s.closest(m, 1, -1)
	return index, index >= 0
}

func (s *Search) closest(m *Map, node int, best int32) int32 {
	for !m.isLeaf(node) {
		var gaps [2]float32
		gaps[0], gaps[1] = s.gaps(m, node)
		near := oneIf(gaps[1] < gaps[0])
		if gaps[near] >= s.limit {
			return best
		}
		if best = s.closest(m, 2*node+near, best); gaps[1-near] >= s.limit {
			return best
		}
		node = 2*node + 1 - near
	}
	s.found = s.found[:0]
	s.scan(m, node)
	for _, n := range s.found {
		if n.Distance2 < s.limit {
			best, s.limit = n.Index, n.Distance2
		}
	}
	return best
}
