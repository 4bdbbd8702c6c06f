package photonmap

import (
	"cmp"
	"math"
	"slices"

	"irradia/internal/geom"
)

// An Estimator turns a map into light.
type Estimator struct {
	Map        *Map
	Neighbours int     // that set the radius of an estimate; 0 to keep it fixed
	Radius     float64 // the most that it may be
	Shrink     float64 // then scales the area of the estimate; at most 1
	Flat       bool    // photons count alike; else less and less towards the rim (Epanechnikov's kernel)
}

// A kernel weighs a photon by its distance.
type kernel struct{ slope, radius2 float32 }

// weight is 0 for the farthest photon, which only marks the rim. Counting it would add 1/k too much.
func (k kernel) weight(n Neighbour) float32 {
	if n.Distance2 >= k.radius2 {
		return 0
	}
	return 1 - float32(k.slope*n.Distance2)
}

// around returns the photons of an estimate, their weights, and the factor on those.
func (e *Estimator) around(s *Search, point, normal geom.Vec) ([]Neighbour, kernel, float64) {
	found, radius2 := s.Nearest(e.Map, point, normal, cmp.Or(e.Neighbours, math.MaxInt), e.Radius)
	if len(found) == 0 {
		return nil, kernel{}, 0
	}
	radius2 = float64(radius2 * e.Shrink)
	size, peak := float64(math.Pi*radius2), 2.0
	if normal == (geom.Vec{}) {
		size, peak = float64(size*math.Sqrt(radius2)*(4.0/3)), 2.5
	}
	if e.Flat {
		return found, kernel{0, float32(radius2)}, 1 / size
	}
	return found, kernel{float32(1 / radius2), float32(radius2)}, peak / size
}

// Density returns the power per unit of area around a point, or per unit of volume if normal is zero.
func (e *Estimator) Density(s *Search, point, normal geom.Vec) (sum geom.RGB) {
	found, kernel, factor := e.around(s, point, normal)
	for _, n := range found {
		sum = sum.AddScaled(e.Map.photons[n.Index].power(), float64(kernel.weight(n)))
	}
	return sum.Scale(factor)
}

// A Bundle is the photons of an estimate that came about the same way.
type Bundle struct {
	From    geom.Vec // their mean, at unit length
	Density geom.RGB
}

// Directions fall into cells, this many along each axis, so a bundle is about 25° wide.
const cellsAcross = 5

// Bundles divides [Estimator.Density] by direction. The list is valid until s is used again.
func (e *Estimator) Bundles(s *Search, point, normal geom.Vec) []Bundle {
	found, kernel, factor := e.around(s, point, normal)
	var places [cellsAcross * cellsAcross * cellsAcross]uint8 // 1 more than the index of each cell's bundle
	cell := func(x int8) int { return (int(x) + 128) * cellsAcross >> 8 }
	bundles := s.bundles[:0]
	for _, n := range found {
		p := &e.Map.photons[n.Index]
		place := &places[(cell(p.From[0])*cellsAcross+cell(p.From[1]))*cellsAcross+cell(p.From[2])]
		if *place == 0 {
			bundles = append(bundles, Bundle{})
			*place = uint8(len(bundles))
		}
		b, part := &bundles[*place-1], p.power().Scale(float64(kernel.weight(n)))
		from := geom.V(float64(p.From[0]), float64(p.From[1]), float64(p.From[2]))
		b.From, b.Density = b.From.AddScaled(from, math.Abs(part.R+part.G+part.B)), b.Density.Add(part)
	}
	for i, b := range bundles {
		bundles[i] = Bundle{b.From.Unit(), b.Density.Scale(factor)}
	}
	s.bundles = bundles
	return bundles
}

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
