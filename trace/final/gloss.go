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
	sum, highlight geom.RGB
	samples        float64
	around         spread // of the luminance of all near samples of the surface, alike or not
}

func (p *glossPool) add(other *glossPool, weight float64) {
	p.sum, p.highlight, p.samples = p.sum.AddScaled(other.sum, weight), p.highlight.AddScaled(other.highlight, weight), p.samples+float64(other.samples*weight)
}

// addSample takes no account of rays: pixels that reflect something bright have more, and would spread their light.
func (p *glossPool) addSample(g *whitted.Gloss, weight float64) {
	p.sum, p.highlight, p.samples = p.sum.AddScaled(g.Mean, weight), p.highlight.AddScaled(g.MeanHighlight, weight), p.samples+weight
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
					s.pool.addSample(other, float64(tent(column-x, poolReach)*tent(row-y, poolReach)*likeness(&s.gloss, other)))
					s.pool.around.add(other.Mean.Add(other.MeanHighlight).Luminance())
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
		adjacent  = 0.2  // the weight of each of the five nearest pools, which overlap and so count as one
		leastTurn = 0.03 // radians
	)
	own := &s.gloss
	take := func(other *sample, weight float64) {
		if other.gloss.Surface == own.Surface {
			all.add(&other.pool, float64(weight*likeness(own, &other.gloss)))
		}
	}
	for _, step := range [...]image.Point{{}, {X: -1}, {X: 1}, {Y: -1}, {Y: 1}} {
		other := w.grid.at(x+step.X, y+step.Y)
		take(other, adjacent)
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
		all.addSample(own, 1)
	}
	noise := all.around.deviation() * own.Albedo.Max() * math.Sqrt(1/all.samples)
	scale := own.Albedo.Scale(1 / all.samples)
	highlight := all.highlight.Mul(scale)
	s.lonely = (own.Share > strong || highlight.Max() > strong*s.color.Max()) &&
		(glints || all.samples < few && (all.around.count < few || noise > visible*(s.color.Max()+dark)))
	w.shift(s, highlight.Sub(own.Highlight), all.sum.Mul(scale).Sub(own.Light))
}

// shift changes a sample's direct and indirect light, in its passes too.
func (w *worker) shift(s *sample, direct, indirect geom.RGB) {
	gain := direct.Over(s.color)
	s.color = s.color.Add(direct).Add(indirect)
	for i, pass := range w.passes[:len(s.passes)] {
		switch value := &s.passes[i]; {
		case pass == trace.PassBeauty:
			*value = s.color
		case pass == trace.PassDirect:
			*value = value.Add(direct)
		case pass == trace.PassIndirect:
			*value = value.Add(indirect)
		case pass >= trace.PassLayers:
			*value = value.Add(value.Mul(gain)).Add(indirect.Mul(s.glossShares[pass-trace.PassLayers]))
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
	offset, turn, nearness := b.Point.Sub(a.Point), a.Dir.Sub(b.Dir), max(a.Nearness, b.Nearness)
	parallax := offset.Len2() - geom.Square(offset.Dot(a.Dir))
	angle2 := turn.Len2() + float64(parallax*nearness*nearness) + geom.Square(2*(a.Alpha-b.Alpha))
	return max(0, 1-angle2/geom.Square(0.5*min(a.Alpha, b.Alpha)))
}

// withSharedGloss returns a first sample, or a copy of it, with its gloss shared.
func (w *worker) withSharedGloss(x, y int, first *sample) *sample {
	if first.gloss.Rays == 0 {
		return first
	}
	s := w.asCentre(first)
	w.shareGloss(x, y, s)
	return s
}

// asCentre returns a copy of a first sample that may be changed. Neighbours still read the original.
func (w *worker) asCentre(first *sample) *sample {
	passes := append(w.centre.passes[:0], first.passes...)
	w.centre = *first
	w.centre.passes = passes
	return &w.centre
}
