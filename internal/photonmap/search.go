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
	point, normal [3]float32
	limit         float32 // squared distance
	wanted        int
}

// Photons count if their normals are within 60° of the point's. Height over its
// surface counts this many times in the squared distance, which leaves a disc.
const (
	leastAgreement = 127 / 2
	heightPenalty  = 8
)

// Nearest finds the k nearest photons within radius of a point, in no order, or all
// if there are fewer. It also returns the squared radius that it has searched: the
// distance of the farthest, if there were k. A zero normal stands for a medium.
// A photon at the very point is left out, so that its own light does not count.
func (s *Search) Nearest(m *Map, point, normal geom.Vec, k int, radius float64) (found []Neighbour, radius2 float64) {
	s.found, s.wanted, s.limit = s.found[:0], k, float32(min(geom.Square(radius), math.MaxFloat32))
	s.point, s.normal = narrow(point.Sub(m.origin)), narrow(normal)
	if len(m.photons) > 0 && s.gap(&m.boxes[1]) < s.limit {
		s.visit(m, 1)
	}
	if len(s.found) >= k {
		s.trim()
	}
	return s.found, float64(s.limit)
}

// gap returns the squared distance to a box.
func (s *Search) gap(b *box) (sum float32) {
	for axis, x := range &s.point {
		if below := b.low[axis] - x; below > 0 {
			sum += float32(below * below)
		} else if above := x - b.high[axis]; above > 0 {
			sum += float32(above * above)
		}
	}
	return sum
}

func (s *Search) visit(m *Map, node int) {
	for !m.isLeaf(node) {
		near, far := 2*node, 2*node+1
		nearGap, farGap := s.gap(&m.boxes[near]), s.gap(&m.boxes[far])
		if farGap < nearGap {
			near, far, nearGap, farGap = far, near, farGap, nearGap
		}
		if nearGap >= s.limit {
			return
		}
		if s.visit(m, near); farGap >= s.limit {
			return
		}
		node = far
	}
	start, end := m.span(node)
	n, inMedium := s.normal, s.normal == [3]float32{}
	for i := start; i < end; i++ {
		p := &m.photons[i]
		x, y, z := p.Point[0]-s.point[0], p.Point[1]-s.point[1], p.Point[2]-s.point[2]
		height := float32(x*n[0]) + float32(y*n[1]) + float32(z*n[2])
		d2 := float32(x*x) + float32(y*y) + float32(z*z) + float32(heightPenalty*height*height)
		if d2 >= s.limit || d2 == 0 {
			continue
		}
		if inMedium || float32(float32(p.Normal[0])*n[0])+float32(float32(p.Normal[1])*n[1])+float32(float32(p.Normal[2])*n[2]) > leastAgreement {
			s.found = append(s.found, Neighbour{int32(i), d2})
		}
	}
	// Trimming now and then is cheaper than keeping a heap.
	if len(s.found)/2 >= s.wanted {
		s.trim()
	}
}

// trim keeps the wanted number of neighbours, with the farthest last, and narrows the search to them.
func (s *Search) trim() {
	found, k := s.found, s.wanted-1
	for low, high := 0, len(found)-1; low < high; {
		pivot := found[k].Distance2
		i, j := low, high
		for i <= j {
			for found[i].Distance2 < pivot {
				i++
			}
			for found[j].Distance2 > pivot {
				j--
			}
			if i <= j {
				found[i], found[j] = found[j], found[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
	s.found, s.limit = found[:s.wanted], found[k].Distance2
}

// An Estimator turns a map into light.
type Estimator struct {
	Map        *Map
	Neighbours int     // that set the radius of an estimate; 0 to keep it fixed
	Radius     float64 // the most that it may be
	Shrink     float64 // then scales the area of the estimate; at most 1
	Flat       bool    // photons count alike; else less and less towards the rim (Epanechnikov's kernel)
}

// Each calls add for the photons around a point, with their shares of the power
// per unit of area there, or per unit of volume if normal is zero.
func (e *Estimator) Each(s *Search, point, normal geom.Vec, add func(index int32, density geom.RGB)) {
	k := e.Neighbours
	if k == 0 {
		k = math.MaxInt
	}
	found, radius2 := s.Nearest(e.Map, point, normal, k, e.Radius)
	if len(found) == 0 {
		return
	}
	radius2 = float64(radius2 * e.Shrink)
	size, peak := float64(math.Pi*radius2), 2.0
	if normal == (geom.Vec{}) {
		size, peak = float64(size*math.Sqrt(radius2)*(4.0/3)), 2.5
	}
	base, slope := peak/size, peak/(size*radius2)
	if e.Flat {
		base, slope = 1/size, 0
	}
	for _, n := range found {
		// The farthest only marks the rim. Counting it would add 1/k too much.
		if d2 := float64(n.Distance2); d2 < radius2 {
			add(n.Index, e.Map.photons[n.Index].power().Scale(base-float64(slope*d2)))
		}
	}
}

// Density returns the power per unit of area around a point.
func (e *Estimator) Density(s *Search, point, normal geom.Vec) (sum geom.RGB) {
	e.Each(s, point, normal, func(_ int32, density geom.RGB) { sum = sum.Add(density) })
	return sum
}

// From returns the unit direction that a photon came from.
func (m *Map) From(index int32) geom.Vec { return unpackUnit(m.photons[index].From) }

// Power returns that of a photon.
func (m *Map) Power(index int32) geom.RGB { return m.photons[index].power() }

// TypicalRadius returns a radius within which most photons have k neighbours. It is a geometric
// mean over the sparser half of a sample, and so moves smoothly with the photons.
func (m *Map) TypicalRadius(k int) float64 {
	const samples = 512
	var search Search
	var logs []float64
	count := min(samples, m.Len())
	for i := range count {
		p := m.At(int(int64(2*i+1) * int64(m.Len()) / int64(2*count)))
		// Normals are left out, or one odd photon would search the whole map.
		if found, radius2 := search.Nearest(m, p.Point, geom.Vec{}, min(k, max(1, m.Len()/2)), math.Inf(1)); len(found) > 0 && radius2 < math.MaxFloat32 {
			logs = append(logs, geom.Log(radius2))
		}
	}
	if len(logs) == 0 {
		return 0
	}
	slices.Sort(logs)
	sum, sparser := 0.0, logs[len(logs)/2:]
	for _, x := range sparser {
		sum += x
	}
	return geom.Exp(sum / float64(2*len(sparser)))
}
