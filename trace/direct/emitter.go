package direct

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/shape"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
)

// An emitter is a glowing surface, or the bright part of the sky, that is
// sampled like a lamp. Gather rays would find it too seldom, and leave blotches.
type emitter struct {
	surface  *world.Surface // nil for the sky
	even     bool           // its lamp has its very shape and colour
	oneSided bool           // only its front glows
	outline  bool           // its lamp only surrounds it
	color    geom.RGB       // the glow that its lamp stands for
	faces    []int32        // of a mesh that has several lamps, those that this one stands for
}

// emitted tells how one surface's glow is sampled.
type emitted struct {
	share    float64
	gathered bool // that share is left to gather rays, as direct light
	light    *Light
	byFace   []*Light // in place of light, for a mesh that has several
}

func (s *Scene) noteEmitter(l *Light) {
	surface := l.emitter.surface
	if surface == nil {
		s.sky.light = l
		return
	}
	e := &s.emitters[surface.Index]
	e.light, s.samplesGlow = l, true
	if l.emitter.faces != nil && e.byFace == nil {
		e.byFace = make([]*Light, len(surface.Shape.(*shape.Mesh).Faces))
	}
	for _, face := range l.emitter.faces {
		e.byFace[face] = l
	}
}

// emitterAt returns the light that stands for the glow at a hit, or for the sky if that is nil.
func (s *Scene) emitterAt(hit *world.Hit) *Light {
	if hit == nil {
		return s.sky.light
	}
	e := &s.emitters[hit.Surface.Index]
	if e.byFace != nil && e.byFace[hit.Local.Part] != nil {
		return e.byFace[hit.Local.Part]
	}
	return e.light
}

// SampledShare returns the share of a surface's glow that is sampled as a light.
func (s *Scene) SampledShare(surface *world.Surface) float64 {
	if s.emitters == nil {
		return 0
	}
	return s.emitters[surface.Index].share
}

// Sampled returns the share of the glow at the end of a path's ray that was
// sampled where the path scattered, or is counted apart. It ends on a surface, or in the sky if that is nil.
func (s *Scene) Sampled(path *trace.PathState, surface *world.Surface) float64 {
	switch {
	case path.Scattered && s.gathers(surface):
	case !path.Scattered || path.Bent && !s.focused() || path.Crossings > 0 && !s.Settings.Physical:
		return 0
	case surface == nil:
		return s.sampledSky(path.Ray.Dir)
	}
	return s.SampledShare(surface)
}

// focused reports whether photons bring the glow of emitters by way of mirrors and glass.
func (s *Scene) focused() bool {
	p := s.Photons()
	return s.Settings.Physical && p != nil && !p.Always && !p.Paths
}

// MirrorsHideLights reports whether a gather ray sees no sampled light in a mirror, but only what a record there holds.
func (s *Scene) MirrorsHideLights() bool {
	return s.Settings.Physical && !s.PathsFindCaustics() && (!s.samplesGlow || s.focused())
}

// MayShine reports whether a surface may glow so brightly, and so unevenly, that one point cannot stand for another.
func (s *Scene) MayShine(surface *world.Surface) bool {
	return s.SampledShare(surface) > 0 || s.Emits(surface)
}

// towardEmitter returns the ray from the vertex along dir. Under POV-Ray's rules it is a gather ray, which starts in front.
func (s *Sampler) towardEmitter(dir geom.Vec) geom.Ray {
	if s.Scene.Settings.Physical {
		return geom.Ray{Origin: s.Lifted(dir), Dir: dir}
	}
	return geom.Ray{Origin: s.Lifted(s.Geometric), Dir: dir}
}

// shortOfEmitter ends a shadow ray before the glowing surface itself.
const shortOfEmitter = 1 - 0x1p-16

// unhidden returns the share of an emitter's light that arrives from dist along dir. Under POV-Ray's
// rules that is all or nothing: gather rays find what comes through other surfaces.
func (s *Sampler) unhidden(l *Light, dir geom.Vec, dist float64) geom.RGB {
	if s.Scene.Settings.Physical {
		return s.transmittance(l, dir, float64(dist*shortOfEmitter))
	}
	if s.Cast(s.towardEmitter(dir), dist, scenes.NoRadiosity, &s.hit) && s.hit.Surface != l.emitter.surface {
		return geom.RGB{}
	}
	return geom.Grey(1)
}

// glowSeen returns what a gather ray sees of a light's emitter, beside what its lamp at dist promises.
func (s *Sampler) glowSeen(l *Light, dir geom.Vec, dist float64) geom.RGB {
	e := l.emitter
	if e.even {
		return s.unhidden(l, dir, dist*(1+0x1p-20))
	}
	ray, hit := s.towardEmitter(dir), &s.hit
	if !e.surface.Intersect(ray, 0, math.Inf(1), hit) || !e.outline && math.Abs(hit.T-dist) > dist*0x1p-12 {
		return geom.RGB{}
	}
	glow := s.Scene.Habits.Limit(s.shader.Glow(hit, dir))
	if glow.IsBlack() {
		return glow
	}
	return glow.Over(e.color).Mul(s.unhidden(l, dir, hit.T*(1+0x1p-20)))
}
