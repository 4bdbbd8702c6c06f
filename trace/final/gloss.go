package final

import (
	"image"
	"math"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/whitted"
)

// Neighbours share their glossy rays in two steps. Each first sample pools those within poolReach
// pixels, and a sample then takes the pools that lie a few strides around it.
const (
	poolReach, poolStride, poolStrides = 2, 3, 2

	glossReach = poolReach + poolStride*poolStrides
)

const defaultGlossRays = 16

// A glossPool is the glossy light of some samples whose lobes look at the same things, with each one's albedo divided out.
type glossPool struct {
	sum    geom.RGB
	rays   float64
	around spread // of the luminance of all near samples of the surface, alike or not
}

func (p *glossPool) add(sum geom.RGB, rays, weight float64) {
	p.sum, p.rays = p.sum.AddScaled(sum, weight), p.rays+float64(rays*weight)
}

// poolGloss fills the pools of a run of first samples.
func (w *worker) poolGloss(left, right, y int) {
	area := w.grid.area
	for x := left; x < right; x++ {
		s := w.grid.at(x, y)
		if s.pool = (glossPool{}); s.gloss.Surface == nil {
			continue
		}
		for row := max(y-poolReach, area.Min.Y); row <= min(y+poolReach, area.Max.Y-1); row++ {
			for column := max(x-poolReach, area.Min.X); column <= min(x+poolReach, area.Max.X-1); column++ {
				if other := &w.grid.row(row)[column-area.Min.X].gloss; other.Surface == s.gloss.Surface {
					s.pool.add(other.Mean.Scale(other.Rays), other.Rays, float64(tent(column-x, poolReach)*tent(row-y, poolReach)*likeness(&s.gloss, other)))
					s.pool.around.add(other.Mean.Luminance())
				}
			}
		}
	}
}

// tent falls from 1 to 0, one step beyond reach.
func tent(steps, reach int) float64 { return 1 - float64(max(steps, -steps))/float64(reach+1) }

// poolAround returns what the pools around a pixel hold for a sample of it, and whether
// the sample's lobe turns so fast that it shows other things from one side of the pixel to the other.
func (w *worker) poolAround(x, y int, s *sample) (all glossPool, glints bool) {
	const (
		crease    = 0.2  // the cosine between faces, whose edge is sampled anyway
		leastTurn = 0.03 // radians
	)
	own := &s.gloss
	take := func(other *sample, weight float64) {
		if other.gloss.Surface == own.Surface {
			all.add(other.pool.sum, other.pool.rays, float64(weight*likeness(own, &other.gloss)))
		}
	}
	for _, step := range [...]image.Point{{}, {X: -1}, {X: 1}, {Y: -1}, {Y: 1}} {
		other := w.grid.at(x+step.X, y+step.Y)
		take(other, 0.2)
		if other.gloss.Surface == own.Surface && !(s.patch.surface == own.Surface && s.patch.normal.Dot(other.patch.normal) < crease) {
			glints = glints || other.gloss.Dir.Sub(own.Dir).Len2() > geom.Square(float64(2*own.Alpha)+leastTurn)
		}
	}
	for j := -poolStrides; j <= poolStrides; j++ {
		for i := -poolStrides; i <= poolStrides; i++ {
			if place := image.Pt(x+i*poolStride, y+j*poolStride); (i != 0 || j != 0) && place.In(w.grid.area) {
				take(w.grid.at(place.X, place.Y), float64(tent(i, poolStrides)*tent(j, poolStrides)))
			}
		}
	}
	all.around = w.grid.at(x, y).pool.around
	return all, glints
}

// shareGloss replaces the glossy light of a sample of pixel (x, y) by the mean of the pools around it.
func (w *worker) shareGloss(x, y int, s *sample) {
	const (
		strong, visible = 0.4, 0.05 // shares of the albedo, and of the colour
		dark            = 0.01
		few             = 6 // samples
	)
	own := &s.gloss
	if own.Surface == nil || !w.sharesGloss {
		return
	}
	all, glints := w.poolAround(x, y, s)
	if w.extra { // it is not in the grid
		all.add(own.Mean.Scale(own.Rays), own.Rays, 1)
	}
	noise := all.around.deviation() * own.Albedo.Max() * math.Sqrt(own.Rays/all.rays)
	s.lonely = own.Share > strong && (glints || all.rays < few*own.Rays && (all.around.count < few || noise > visible*(s.color.Max()+dark)))
	shift := all.sum.Scale(1 / all.rays).Mul(own.Albedo).Sub(own.Light)
	s.color = s.color.Add(shift)
	for i := range s.passes {
		if w.passes[i] == trace.PassBeauty || w.passes[i] == trace.PassIndirect {
			s.passes[i] = s.passes[i].Add(shift)
		} else if w.passes[i] >= trace.PassLayers {
			s.passes[i] = s.passes[i].Add(shift.Mul(s.glossShares[w.passes[i]-trace.PassLayers]))
		}
	}
}

// A spread holds the moments of some values.
type spread struct{ count, sum, squares float64 }

func (s *spread) add(x float64) {
	s.count, s.sum, s.squares = s.count+1, s.sum+x, s.squares+float64(x*x)
}

func (s *spread) deviation() float64 {
	return math.Sqrt(max(s.squares/s.count-geom.Square(s.sum/s.count), 0))
}

// likeness falls from 1 to 0 as two lobes turn or move apart by a good part of their width.
func likeness(a, b *whitted.Gloss) float64 {
	offset := b.Point.Sub(a.Point)
	parallax := (offset.Len2() - geom.Square(offset.Dot(a.Dir))) * geom.Square(max(a.Nearness, b.Nearness))
	apart := a.Dir.Sub(b.Dir).Len2() + float64(parallax) + geom.Square(2*(a.Alpha-b.Alpha))
	return max(0, 1-apart/geom.Square(0.7*min(a.Alpha, b.Alpha)))
}

// withSharedGloss returns a first sample, or a copy of it, with its gloss shared.
func (w *worker) withSharedGloss(x, y int, first *sample) *sample {
	if first.gloss.Rays == 0 {
		return first
	}
	passes := append(w.centre.passes[:0], first.passes...)
	w.centre = *first
	w.centre.passes = passes
	w.shareGloss(x, y, &w.centre)
	return &w.centre
}
