package direct

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
)

// Glows are sampled in part from the first of these radiances, and wholly from the second. The
// noise that a glow leaves in gather rays grows with its radiance, whatever its size.
const faintGlow, brightGlow = 1.5, 2.5

// findEmitters chooses the glowing surfaces, and the parts of the sky, to sample.
func (s *Scene) findEmitters() (all []Light) {
	finder := s.newEmitterFinder()
	for i := range s.World.Surfaces {
		found, share := finder.consider(&s.World.Surfaces[i])
		if len(found) == 0 {
			continue
		}
		if s.emitters == nil {
			s.emitters = make([]emitted, len(s.World.Surfaces))
		}
		s.emitters[i].share, all = share, append(all, found...)
	}
	if s.sky = s.newSkyShares(); s.sky != nil {
		all = append(all, emitterLight(lights.NewSky(&s.sky.sampled, geom.Grey(1)), emitter{even: true}))
	}
	s.crowdPeak = finder.crowdPeak(all)
	return all
}

func emitterLight(lamp lights.Lamp, e emitter) Light {
	l := NewLight(scenes.Light{Emitter: lamp})
	l.emitter = &e
	return l
}

// Glowing lists the surfaces that may glow for gather rays.
func (s *Scene) Glowing() (glowing []*world.Surface) {
	finder := s.newEmitterFinder()
	for i := range s.World.Surfaces {
		if surface := &s.World.Surfaces[i]; finder.surfacePeak(surface) > 0 {
			glowing = append(glowing, surface)
		}
	}
	return glowing
}

// An emitterFinder decides which surfaces to sample.
type emitterFinder struct {
	*Scene
	shader *trace.Shader
	hit    world.Hit
	peaks  map[*material.Texture]float64
	size   float64 // of all finite surfaces together
}

func (s *Scene) newEmitterFinder() *emitterFinder {
	return &emitterFinder{Scene: s, shader: s.NewShader(), peaks: map[*material.Texture]float64{}, size: s.World.Bounds().Size().Len()}
}

// consider returns the lights that stand for a surface, and the share of its
// glow that they give. The share varies smoothly, so nothing jumps between frames.
func (f *emitterFinder) consider(surface *world.Surface) (found []Light, share float64) {
	peak := f.surfacePeak(surface)
	if peak == 0 || !surface.Bounds.Finite() {
		return nil, 0
	}
	boost := f.Habits.Values().Brightness
	if len(f.Lights) == 0 && surface.Bounds.Size().Len() < f.size/8 {
		boost *= 2.5 // in the dark, fainter things show
	}
	if f.Settings.Physical && !f.EmissionOf(surface).Unlit {
		boost = math.Inf(1)
	}
	shareOf := func(glow float64) float64 {
		return geom.Smoothstep((float64(glow*boost) - faintGlow) / (brightGlow - faintGlow))
	}
	if shareOf(peak) == 0 || f.surrounds(surface) {
		return nil, 0
	}
	seen := f.survey(surface)
	if share = shareOf(seen.brightest); share == 0 {
		return nil, 0
	}
	return seen.proxies(surface, share), share
}

// surfacePeak returns about the greatest glow that a gather ray can see on a surface.
func (f *emitterFinder) surfacePeak(surface *world.Surface) float64 {
	if surface.Flags&scenes.NoRadiosity != 0 || surface.Bounds.Empty() {
		return 0
	}
	peak := max(f.peak(surface.Texture), f.peak(surface.InteriorTexture))
	for _, part := range trace.PartTextures(surface) {
		peak = max(peak, f.peak(part))
	}
	return peak
}

// peak returns the greatest glow of a texture's layers, taking patterns as white.
func (f *emitterFinder) peak(texture *material.Texture) (peak float64) {
	if texture == nil {
		return 0
	}
	if peak, known := f.peaks[texture]; known {
		return peak
	}
	for i := range texture.Layers {
		layer := &texture.Layers[i]
		glow := f.GlowOf(layer.Finish)
		if m := layer.Finish.Physical; m != nil {
			glow = m.Traits().Emission.Peak
		} else if layer.Pigment == nil {
			glow = glow.Mul(layer.Color.RGB)
		}
		peak += glow.Max()
	}
	for _, entry := range texture.Textures {
		peak = max(peak, f.peak(entry.Value))
	}
	if len(texture.Layers) != 1 || texture.IsPhysical() { // the rest are many, and quick to judge
		f.peaks[texture] = peak
	}
	return peak
}

// surrounds reports whether a surface is a room or a dome, which gather rays find well enough.
func (f *emitterFinder) surrounds(surface *world.Surface) bool {
	if surface.Bounds.Size().Len() < f.size/2 {
		return false
	}
	inner := surface.Bounds.Pad(-surface.Bounds.Size().MaxAbs() / 1024)
	for i := range f.World.Surfaces {
		if box := f.World.Surfaces[i].Bounds; inner.Contains(box.Min) && inner.Contains(box.Max) {
			return !f.sparse(surface)
		}
	}
	return false
}

// sparse reports whether most rays from the middle of a surface's bounds miss it.
func (f *emitterFinder) sparse(surface *world.Surface) bool {
	const rays = 64
	hits := 0
	for i := range uint32(rays) {
		ray := geom.Ray{Origin: surface.Bounds.Center(), Dir: sampling.Sphere(sampling.Sobol(i, surveySeed))}
		if surface.Intersect(ray, 0, math.Inf(1), &f.hit) {
			hits++
		}
	}
	return hits < rays/3
}
