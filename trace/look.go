package trace

import (
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/sampling"
	"irradia/internal/shape"
	"irradia/scenes"
)

// A look is what is worked out ahead for a surface.
type look struct {
	matte *matte // nil unless the surface is so plain
	sheet bool   // it has no inside
}

// A matte is a texture of one opaque colour that only glows and reflects
// diffusely. Most rays end on one, so it has a shader of its own.
type matte struct{ albedo, glow geom.RGB }

func (s *Stage) newLooks() []look {
	looks := make([]look, len(s.World.Surfaces))
	var texture *material.Texture
	var plain *matte
	for i := range looks {
		surface := &s.World.Surfaces[i]
		looks[i].sheet = isSheet(surface.Shape)
		if soleTexture(surface) == nil || surface.Flags&scenes.DoubleIlluminate != 0 {
			continue
		}
		if surface.Texture != texture {
			texture, plain = surface.Texture, s.newMatte(surface.Texture)
		}
		looks[i].matte = plain
	}
	return looks
}

func isSheet(s shape.Shape) bool {
	switch s := s.(type) {
	case *shape.Mesh:
		return s.InsideVector == geom.Vec{}
	case *shape.Triangle, *shape.SmoothTriangle, shape.Disc, shape.Square:
		return true
	}
	return false
}

func (s *Stage) newMatte(texture *material.Texture) *matte {
	if !texture.Uniform() || !texture.Opaque() || len(texture.Layers) != 1 || !s.has(Lighting|Patterns) {
		return nil
	}
	color, f := texture.Layers[0].Color.RGB, texture.Layers[0].Finish
	if !lambertian(f) || hasHighlights(f) || f.Reflects() || !f.Translucency.IsBlack() {
		return nil
	}
	return &matte{albedo: color.Scale(f.Diffuse), glow: color.Mul(s.glowOf(f))}
}

// shadeFirstMatte finishes a sample whose first hit is a matte, with nothing on the way there.
func (t *Tracer) shadeFirstMatte(m *matte, dir geom.Vec, seed sampling.Seed) {
	s, hit, out, at := t.Stage, &t.hit, t.out, &t.spot
	out.Surface, out.Distance = hit.Surface, hit.T
	at.Geometric, at.Normal = hit.Normal, hit.Shading
	if hit.Normal.Dot(dir) > 0 {
		at.Geometric, at.Normal = hit.Normal.Neg(), hit.Shading.Neg()
		out.Backface = !s.looks[hit.Surface.Index].sheet
	}
	out.Light = m.glow
	if t.purpose != gathering {
		out.Normal, out.Albedo = at.Normal, m.albedo
	} else if !m.glow.IsBlack() {
		out.Light = m.glow.Scale(s.unsampled(hit.Surface))
	}
	if m.albedo.IsBlack() {
		return
	}
	if s.Radiosity != nil {
		r := out.newReceiver()
		r.Point, r.Normal, r.Geometric, r.Margin = hit.Point, at.Normal, at.Geometric, hit.Margin
		r.Dir, r.Surface, r.Weight, r.Distance = dir, hit.Surface, m.albedo, hit.T
	}
	if t.purpose != probing {
		at.Point, at.Margin, at.Surface, at.Seed = hit.Point, hit.Margin, hit.Surface, seed
		at.Behind, at.Gather = false, t.purpose == gathering
		out.Light = out.Light.Add(m.albedo.Mul(t.irradiance(at)))
	}
}

// newReceiver adds a receiver that may hold stale values.
func (s *Sample) newReceiver() *Receiver {
	n := len(s.Receivers)
	if n == cap(s.Receivers) {
		s.Receivers = append(s.Receivers, Receiver{})
	}
	s.Receivers = s.Receivers[:n+1]
	return &s.Receivers[n]
}
