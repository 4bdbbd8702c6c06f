package trace

import (
	"slices"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes"
	"irradia/scenes/world"
)

// A Matte is a texture of one opaque colour that only glows and reflects by
// Lambert's law, on both sides. Most rays end on one, so it has a short way.
type Matte struct{ Albedo, Glow geom.RGB }

// A look is what is worked out ahead for a surface.
type look struct {
	matte  *Matte                   // nil unless the surface is so plain
	traits *material.PhysicalTraits // nil unless it is all of one physical material
}

func (s *Scene) findLooks() []look {
	looks, physical := make([]look, len(s.World.Surfaces)), map[material.Physical]*material.PhysicalTraits{}
	var latest *material.Texture
	var one look
	for i := range looks {
		surface := &s.World.Surfaces[i]
		texture := soleTexture(surface)
		if texture == nil {
			continue
		}
		if texture != latest {
			latest, one = texture, look{}
			if len(texture.Layers) == 1 && texture.Layers[0].Finish.Physical != nil {
				m := texture.Layers[0].Finish.Physical
				if physical[m] == nil {
					physical[m] = new(m.Traits())
				}
				one.traits = physical[m]
			}
			one.matte = s.newMatte(texture, one.traits)
		}
		looks[i] = one
		if surface.Flags&scenes.DoubleIlluminate != 0 {
			looks[i].matte = nil
		}
	}
	return looks
}

func (s *Scene) newMatte(texture *material.Texture, traits *material.PhysicalTraits) *Matte {
	if !texture.Uniform() || !texture.Opaque() || len(texture.Layers) != 1 || !s.Has(Lighting|Patterns) {
		return nil
	}
	color, f := texture.Layers[0].Color.RGB, texture.Layers[0].Finish
	if traits != nil {
		if !traits.Matte || traits.OneSided || traits.Culled || !traits.Emission.Peak.IsBlack() {
			return nil
		}
		return &Matte{Albedo: color.Mul(traits.MatteColor)}
	}
	if !lambertian(f) || hasHighlights(f) || f.Reflects() || !f.Translucency.IsBlack() {
		return nil
	}
	return &Matte{Albedo: color.Scale(f.Diffuse), Glow: color.Mul(s.GlowOf(f))}
}

// MatteOf returns what a surface is made of, or nil if that is no matte.
func (s *Scene) MatteOf(surface *world.Surface) *Matte { return s.looks[surface.Index].matte }

func (s *Scene) culled(surface *world.Surface) bool {
	traits := s.looks[surface.Index].traits
	return traits != nil && traits.Culled
}

// Emits reports whether a surface is of a physical material that glows somewhere.
func (s *Scene) Emits(surface *world.Surface) bool {
	traits := s.looks[surface.Index].traits
	return traits != nil && !traits.Emission.Peak.IsBlack()
}

// Transparent reports whether rays may go on through a surface, straight or bent.
func (s *Scene) Transparent(surface *world.Surface) bool {
	traits := s.looks[surface.Index].traits
	return !surface.Opaque || traits != nil && traits.Refracts
}

// EmissionOf sums up a surface's glow, if it is of one physical material or of plain colours. Else it is zero.
func (s *Scene) EmissionOf(surface *world.Surface) material.Emission {
	if traits := s.looks[surface.Index].traits; traits != nil {
		emission := traits.Emission
		emission.Even = emission.Even && surface.Texture.IsPhysical() && surface.Texture.Opaque()
		return emission
	}
	texture := soleTexture(surface)
	if texture == nil || !texture.Uniform() {
		return material.Emission{}
	}
	glow, cover := geom.RGB{}, geom.Grey(1)
	for _, layer := range texture.Layers {
		if layer.Finish.Physical != nil {
			return material.Emission{}
		}
		glow = glow.AddScaled(cover.Mul(layer.Color.RGB).Mul(s.GlowOf(layer.Finish)), s.opacity(layer.Color))
		cover = cover.Mul(passing(layer.Color))
	}
	return material.Emission{Mean: glow, Peak: glow, TwoSided: true, Even: true}
}

func (sh *Shader) shadeMatte(m *Matte, at *Interaction) {
	at.Emitted, at.Albedo = m.Glow, m.Albedo
	if !sh.scene.Settings.Physical {
		at.BSDF.Face(at.Normal) // as for any of POV-Ray's finishes
	}
	at.BSDF.Add(bsdf.Lambert, m.Albedo, at.Normal)
}

// HasPhysical reports whether any surface is of a physical material.
func (s *Scene) HasPhysical() bool {
	return slices.ContainsFunc(s.looks, func(l look) bool { return l.traits != nil })
}

// Dull reports whether a surface is opaque, and has no mirror and none of POV-Ray's highlights. It may have rough physical gloss.
func (s *Scene) Dull(surface *world.Surface) bool {
	if look := &s.looks[surface.Index]; look.traits != nil {
		return surface.Opaque && !look.traits.Specular && !look.traits.Refracts && !look.traits.Fibres
	}
	texture := soleTexture(surface)
	return surface.Opaque && texture != nil && len(texture.Layers) > 0 && !slices.ContainsFunc(texture.Layers, func(l material.Layer) bool {
		return l.Finish.Physical != nil || hasHighlights(l.Finish) || l.Finish.Reflects()
	})
}

func (l look) isFibre() bool { return l.traits != nil && l.traits.Fibres }

// IsFibre reports whether a surface is of hair.
func (s *Scene) IsFibre(surface *world.Surface) bool { return s.looks[surface.Index].isFibre() }

// HasFibres reports whether any surface is.
func (s *Scene) HasFibres() bool { return s.fibres }
