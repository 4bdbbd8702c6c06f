package bdpt

import (
	"math"
	"math/bits"
	"slices"

	"irradia/internal/geom"
)

// A grid finds the vertices of the lights' paths within a radius of a point. Its cells are as wide as that ball, and are hashed.
type grid struct {
	radius  float64
	paths   int     // that its vertices come from
	ends    []int32 // by slot, where its entries end
	entries []entry
}

type entry struct {
	point geom.Vec
	*vertex
}

// cell returns the one that holds p, were p moved back by some share of a cell.
func (g *grid) cell(p geom.Vec, back float64) (cell [3]int64) {
	for axis := range cell {
		cell[axis] = int64(math.Floor(geom.Clamp(p.Axis(axis)/(2*g.radius)-back, -0x1p60, 0x1p60)))
	}
	return cell
}

// slot keeps the cells of any 2×2×2 block apart, by their lowest bits.
func (g *grid) slot(c [3]int64) int {
	block := (c[0]>>1)*73856093 ^ (c[1]>>1)*19349663 ^ (c[2]>>1)*83492791
	return int(block<<3|c[0]&1|c[1]&1<<1|c[2]&1<<2) & (len(g.ends) - 1)
}

// fill sorts vertices into their slots, and keeps their order within each.
func (g *grid) fill(bundles []bundle) {
	each := func(visit func(v *vertex, slot int)) {
		for _, b := range bundles {
			for i := range b.vertices {
				visit(&b.vertices[i], g.slot(g.cell(b.vertices[i].point, 0)))
			}
		}
	}
	count := 0
	for _, b := range bundles {
		count += len(b.vertices)
	}
	g.ends = append(g.ends[:0], make([]int32, 8<<bits.Len(uint(count/4)))...)
	g.entries = slices.Grow(g.entries[:0], count)[:count]
	each(func(_ *vertex, slot int) { g.ends[slot]++ })
	start := int32(0)
	for slot, size := range g.ends {
		g.ends[slot], start = start, start+size
	}
	each(func(v *vertex, slot int) {
		g.entries[g.ends[slot]] = entry{v.point, v}
		g.ends[slot]++
	})
}

// reach is the area within the radius, times the number of paths: how many of them merge, for each unit of their density.
func (g *grid) reach() float64 { return float64(math.Pi * geom.Square(g.radius) * float64(g.paths)) }

// mergeWorth is what a merge counts for beside a join. All merges at a vertex share the camera's path to it, and so do nothing
// against its noise (Grittmann et al., Correlation-Aware Multiple Importance Sampling, 2021). At their full count they
// would take over the light of a small bright spot, which that path seldom finds.
const mergeWorth = 1.0 / 16

// mergeNear returns what the latest vertex of the camera's path reflects of the lights' paths that have landed near it.
func (w *Walker) mergeNear(p *subpath, g *grid) (sum geom.RGB) {
	v, first := &p.at, g.cell(p.at.point, 0.5)
	for corner := range int64(8) {
		slot, start := g.slot([3]int64{first[0] + corner&1, first[1] + corner>>1&1, first[2] + corner>>2}), int32(0)
		if slot > 0 {
			start = g.ends[slot-1]
		}
		for _, other := range g.entries[start:g.ends[slot]] {
			if other.point.Sub(v.point).Len2() > geom.Square(g.radius) || v.scatters-1 > other.spare || other.direct && v.scatters == 1 {
				continue
			}
			if t := w.towardLight(p, other.out, other.lit); !t.value.IsBlack() {
				// Each side counts the merge itself.
				weight := v.merge / (other.others(t.forward) + v.others(t.back) - v.merge)
				sum = sum.AddScaled(t.value.Mul(other.throughput), weight/max(v.cosine(other.out), 0x1p-10))
			}
		}
	}
	return sum.Scale(1 / g.reach())
}

// MergeRadius returns one for the first round: about a pixel on what the camera sees, but small beside the scene.
func (s *Scene) MergeRadius() float64 {
	const side, pixels, shareOfScene = 16, 1.5, 0.01
	w := s.NewWalker()
	var footprints []float64
	for i := range side * side {
		sample := s.LensSample(geom.Vec2{X: (float64(i%side) + 0.5) * float64(s.Width) / side, Y: (float64(i/side) + 0.5) * float64(s.Height) / side}, geom.Vec2{X: 0.5, Y: 0.5})
		if ray, reach, ok := s.CameraRay(&sample); ok && w.sampler.Cast(ray, reach, 0, &w.probeHit) {
			footprints = append(footprints, s.Footprint(w.probeHit.T))
		}
	}
	most := float64(shareOfScene * s.lights.ball.Radius)
	slices.Sort(footprints)
	if len(footprints) == 0 {
		return most
	}
	return min(float64(pixels*footprints[len(footprints)/2]), most)
}

// shrunk returns the factor on the first radius in some round. The error then falls fastest (Knaus and Zwicker, 2011).
func shrunk(round int) float64 { return geom.Pow(float64(round+1), -1.0/6) }
