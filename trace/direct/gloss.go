package direct

import (
	"math"
	"slices"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/trace"
)

// A gloss is the glossy part of the BSDF being lit, and what it reflects of the lamps that have a size.
type gloss struct {
	bsdf.BSDF
	out      geom.Vec
	alpha    float64  // of its sharpest lobe
	mirror   geom.Vec // where all its lobes are brightest; zero if they have no such direction
	matte    float64  // about the albedo of the other lobes
	sum      geom.RGB
	noisy    geom.RGB // the part of it that comes from random samples
	nearness float64
	drawn    []bsdf.Sample // all lamps share them; empty until one asks
}

// take picks the glossy lobes of b, and reports whether there are any.
func (g *gloss) take(b *bsdf.BSDF, out geom.Vec) bool {
	g.Reset(b.Geometric)
	g.out, g.alpha, g.matte, g.sum, g.noisy, g.drawn = out, 1, 0, geom.RGB{}, geom.RGB{}, g.drawn[:0]
	for i := range b.Lobes {
		l := &b.Lobes[i]
		if l.Flags&bsdf.Glossy == 0 {
			g.matte += float64(l.Weight.Grey() / 2)
			continue
		}
		if len(g.Lobes) == 0 {
			g.mirror = out.Neg().Reflect(l.Normal)
		}
		g.Lobes, g.alpha = append(g.Lobes, *l), min(g.alpha, l.Roughness())
		if round := l.Kind == bsdf.Highlight || l.Kind == bsdf.RoughReflection && l.AlphaU == l.AlphaV; !round || l.Normal != g.Lobes[0].Normal {
			g.mirror = geom.Vec{}
		}
	}
	return len(g.Lobes) > 0
}

// highlightSamples are the most that are taken from a wide lamp, and from the lobes. Pixels that pool them need fewer.
const highlightSamples, pooledSamples = 24, 4

// A Tile is a square of pixels that share one stratified sequence, and will pool what they draw from it.
type Tile struct {
	Sequence sampling.Seed
	Index    uint32 // of the pixel under way
}

// ReflectedInTile is [Sampler.Reflected] for a pixel of a tile. It also returns
// the part of that light which is a noisy highlight, and 1/distance to the nearest lamp that makes one.
func (s *Sampler) ReflectedInTile(at *trace.Interaction, path *trace.PathState, tile *Tile) (all, noisy geom.RGB, nearness float64) {
	s.tile, s.gloss.noisy, s.gloss.nearness = tile, geom.RGB{}, 0
	all, s.tile = s.Reflected(at, path), nil
	return all, s.gloss.noisy, s.gloss.nearness
}

// glossPoint returns the i-th point of the vertex's part of a sequence.
func (s *Sampler) glossPoint(i int, stream uint64) geom.Vec2 {
	if s.tile == nil {
		return sampling.Sobol(uint32(i), s.seed.With(stream))
	}
	return sampling.Sobol(s.tile.Index*pooledSamples+uint32(i), s.tile.Sequence.With(stream))
}

// glossStream is added to a light's stream, for its highlight.
const glossStream = 1 << 41

// skyShade stands for the shade of a sky that only gloss asks for.
var skyShade = shade{width: math.Pi}

// highlight adds what the gloss reflects of a lamp on the receiver's side.
//
// A lamp that is narrow beside the lobes is summed over a fixed grid, which has
// no noise. A wider one is sampled both ways, with the power heuristic.
func (s *Sampler) highlight(l *Light, found *shade) {
	const widestForGrid = 3 // alphas
	g, ratio, matters := &s.gloss, found.width/s.gloss.alpha, s.highlightShare(l, found)
	if matters == 0 {
		return
	}
	samples := max(int(float64(s.spend(highlightSamples))*matters), 1)
	if s.tile != nil {
		samples = pooledSamples // a part of them would cover a part of the lamp, all over the tile
	}
	// In a penumbra a highlight may come from the hidden part of the lamp. That shows only if the highlight does.
	hidden := !found.uniform && (found.unshadowed == 0 || float64(matters*ratio) > 0.125)
	if _, sky := l.lamp.(*lights.Sky); ratio < widestForGrid && !sky {
		n := s.spreadPoints(int(math.Ceil(2 * ratio * math.Sqrt(matters))))
		switch {
		case hidden && s.tile != nil:
			n = s.jitteredPoints(l, samples)
		case hidden:
			n = s.jitteredPoints(l, max(n, samples/2))
		}
		met := s.aim(l, n)
		for i := range met {
			met[i].Weight = met[i].Weight.Mul(g.Eval(g.out, met[i].Dir))
		}
		s.gloss.add(s.meanHighlight(l, met, n, found, hidden), hidden)
		return
	}
	met := s.aim(l, s.jitteredPoints(l, samples))
	for i := range met {
		f, density := g.EvalPDF(g.out, met[i].Dir)
		if met[i].Weight = met[i].Weight.Mul(f); !f.IsBlack() {
			met[i].Weight = met[i].Weight.Scale(powerHeuristic(l.lamp.Density(&s.receiver, met[i].Dir), density))
		}
	}
	for _, drawn := range s.drawGloss(samples) {
		if drawn.Weight.IsBlack() {
			continue
		}
		if radiance, dist := lights.SampledRadiance(l.lamp, geom.Ray{Origin: s.receiver.Point, Dir: drawn.Dir}); !radiance.IsBlack() {
			weight := radiance.Mul(drawn.Weight).Scale(powerHeuristic(drawn.PDF, l.lamp.Density(&s.receiver, drawn.Dir)))
			met = append(met, lights.Sample{Dir: drawn.Dir, Dist: dist, Weight: weight})
		}
	}
	s.gloss.add(s.meanHighlight(l, met, samples, found, hidden), true)
}

// highlightShare bounds a lamp's highlight, as a share of all that the surface shows. It
// goes by the direction of the lamp that is nearest to the mirror's, and is 1 where it cannot tell.
func (s *Sampler) highlightShare(l *Light, found *shade) float64 {
	const widest, darkest, unseen = 1, 0.005, 1e-4 // radians; an albedo; a share
	g := &s.gloss
	if found.unshadowed == 0 || found.width > widest || g.mirror == (geom.Vec{}) {
		return 1
	}
	s.points[0] = geom.Vec2{X: 0.5, Y: 0.5}
	centre := s.aim(l, 1)[0].Dir
	way := g.mirror.Sub(centre)
	nearest := centre.AddScaled(way, min(0.6*found.width/way.Len(), 1)).Unit()
	cos := min(s.receiver.Cosine(centre), s.receiver.Cosine(nearest))
	if !(cos > 0) {
		return 1
	}
	bright := float64(math.Pi * g.Eval(g.out, nearest).Max() / cos * found.unshadowed)
	rest := (g.matte + darkest) * (s.sum.MaxAbs() + float64(found.unshadowed*found.through.Max()))
	if share := bright / (bright + float64(rest)); share > unseen {
		return min(2*share, 1)
	}
	return 0
}

// drawGloss returns n samples of the lobes. All lamps share them.
func (s *Sampler) drawGloss(n int) []bsdf.Sample {
	g, seed := &s.gloss, s.seed.With(glossStream)
	for i := len(g.drawn); i < n; i++ {
		u := s.glossPoint(i, glossStream)
		drawn, _ := g.Sample(g.out, [3]float64{sampling.Shuffled(uint32(i), seed.With(0)).X, u.X, u.Y})
		g.drawn = append(g.drawn, drawn)
	}
	return g.drawn[:n]
}

// meanHighlight returns the mean of n tries, of which met holds what the gloss reflects. Each has its own shadow if some may be hidden.
func (s *Sampler) meanHighlight(l *Light, met []lights.Sample, n int, found *shade, hidden bool) geom.RGB {
	met = slices.DeleteFunc(met, func(m lights.Sample) bool { return m.Weight.IsBlack() || s.receiver.Cosine(m.Dir) == 0 })
	if len(met) > 0 {
		s.gloss.nearness = max(s.gloss.nearness, 1/met[0].Dist)
	}
	var sum geom.RGB
	if hidden {
		for i, through := range s.shadows(l, met) {
			sum = sum.Add(met[i].Weight.Mul(through))
		}
	} else {
		for i := range met {
			sum = sum.Add(met[i].Weight.Mul(found.through))
		}
	}
	return sum.Scale(1 / float64(n))
}

func (g *gloss) add(light geom.RGB, noisy bool) {
	if g.sum = g.sum.Add(light); noisy {
		g.noisy = g.noisy.Add(light)
	}
}

// spreadPoints sets the points to the middles of a square grid, and returns their number.
func (s *Sampler) spreadPoints(side int) int {
	side = max(side, 1)
	for i := range side * side {
		s.points[i] = geom.Vec2{X: (float64(i%side) + 0.5) / float64(side), Y: (float64(i/side) + 0.5) / float64(side)}
	}
	return side * side
}

func (s *Sampler) jitteredPoints(l *Light, n int) int {
	for i := range n {
		s.points[i] = s.glossPoint(i, l.stream+glossStream)
	}
	return n
}

// GlossOfGlow returns what the glossy lobes of b reflect of the sampled emitters, whose light counts as indirect.
func (s *Sampler) GlossOfGlow(b *bsdf.BSDF, at *trace.Interaction, path *trace.PathState) geom.RGB {
	if s.Scene.glowing.empty() {
		return geom.RGB{}
	}
	s.ask(&at.Vertex, path.Seed.With(glossStream), path.Scattered)
	s.behind = litFromBehind(b.Lobes, at.Normal)
	return s.answer(b, at.Out, &s.Scene.glowing)
}
