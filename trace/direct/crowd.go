package direct

import (
	"cmp"
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
	"irradia/trace"
)

// A crowd is hundreds of glowing objects whose lamps only surround them, such as letters and CSG. Each of their
// samples takes two rays, and most miss. Where they fill some of a vertex's view, plain rays find their
// light with less work. Both ways give the sampled share, so stored records serve either.

const (
	// crowdPilots are the rays that decide how many are cast. They are then dropped, so that adds no bias.
	crowdPilots = 128
	// crowdContrast is the most by which the brightest emitter may outshine the mean. The rays needed grow with it.
	crowdContrast = 64
)

// crowdPeak returns the greatest sampled glow of some emitters, or 0 if they are no crowd.
func (f *emitterFinder) crowdPeak(all []Light) (peak float64) {
	outlines := 0
	for _, l := range all {
		if l.emitter.surface == nil {
			return 0 // a sun in the sky
		}
		if l.emitter.outline {
			outlines++
		}
		peak = max(peak, f.SampledShare(l.emitter.surface)*f.surfacePeak(l.emitter.surface))
	}
	if outlines <= max(smallTree, len(all)/2) {
		return 0
	}
	return peak
}

// fromCrowd is [Sampler.Emitted] by plain rays, if the vertex sees enough of a crowd.
func (s *Sampler) fromCrowd(at *trace.Vertex, seed sampling.Seed) (light geom.RGB, ok bool) {
	if s.Scene.crowdPeak == 0 || at.Surface == nil {
		return light, false
	}
	contrast := s.Scene.crowdPeak / s.meanGlow(at, crowdPilots, seed.With(0)).Max()
	if !(contrast > 0 && contrast <= crowdContrast) {
		return light, false
	}
	// As in a cut through the tree, no ray stands for more than a small share of the light.
	hits := s.spend(max(cmp.Or(s.Scene.options.Samples, usualSamples)/2, 32))
	return s.meanGlow(at, int(float64(hits)*max(contrast, 1)), seed.With(1)), true
}

// meanGlow returns the mean of the sampled glow that some gather rays from a vertex meet first.
func (s *Sampler) meanGlow(at *trace.Vertex, rays int, seed sampling.Seed) (sum geom.RGB) {
	for i := range uint32(rays) {
		ray := at.Spawn(sampling.About(at.Normal, sampling.CosineHemisphere(sampling.Sobol(i, seed))))
		if !s.Cast(ray, math.Inf(1), scenes.NoRadiosity, &s.hit) {
			continue
		}
		if share := s.Scene.SampledShare(s.hit.Surface); share > 0 {
			sum = sum.AddScaled(s.Scene.Habits.Limit(s.shader.Glow(&s.hit, ray.Dir)), share)
		}
	}
	return sum.Scale(1 / float64(rays))
}
