package pov

import (
	"irradia/internal/material"
	"irradia/internal/pattern"
	"irradia/scenes"
)

func init() {
	register(family{
		statements: map[string]func(*parser){"default": (*parser).defaults},
		values: map[string]func(*parser) any{
			"texture":     func(p *parser) any { return p.stackedTextures() },
			"pigment":     func(p *parser) any { return p.pigmentBlock(p.defaultPigment()) },
			"density":     func(p *parser) any { return p.pigmentBlock(p.newDensity()) },
			"normal":      func(p *parser) any { return p.normalBlock(p.defaultNormal()) },
			"finish":      func(p *parser) any { return p.finishBlock(p.defaultTexture().Layers[0].Finish) },
			"interior":    func(p *parser) any { return p.interiorBlock(nil) },
			"media":       func(p *parser) any { return p.media() },
			"material":    func(p *parser) any { return p.materialBlock(surface{}) },
			"color_map":   func(p *parser) any { return p.colorMap() },
			"colour_map":  func(p *parser) any { return p.colorMap() },
			"pigment_map": func(p *parser) any { return p.pigmentMap(p.defaultPigment()) },
			"density_map": func(p *parser) any { return p.pigmentMap(p.newDensity()) },
			"normal_map":  func(p *parser) any { return p.normalMap() },
			"slope_map":   func(p *parser) any { return p.slopeMap() },
			"texture_map": func(p *parser) any { return p.textureMap() },
		},
	})
}

// textureState is what the texture statements of one parse share.
type textureState struct {
	texture        *material.Texture // the default
	untypedNormal  *normalDraft      // a default that names no pattern, so that no texture can hold it
	defaultsChosen bool              // by #default, so that #version leaves them alone
	modernDefaults bool
	finishes       map[finishDraft]*material.Finish
	principled     map[material.Principled]*material.Principled
	hairs          map[material.Hair]*material.Hair
	dyes           map[*material.Hair]dye
	oldInteriors   map[*material.Finish]oldInterior

	// Patterns point at these, which count as they stand at the end of the parse.
	noise       *pattern.Generator
	waveSources *[]pattern.WaveSource
}

func (p *parser) textures() *textureState {
	state := stateOf[textureState](p)
	if state.texture == nil {
		*state = textureState{
			texture:      startingTexture(false),
			finishes:     map[finishDraft]*material.Finish{},
			principled:   map[material.Principled]*material.Principled{},
			hairs:        map[material.Hair]*material.Hair{},
			dyes:         map[*material.Hair]dye{},
			oldInteriors: map[*material.Finish]oldInterior{},
			noise:        new(pattern.RangeCorrected),
			waveSources:  new([]pattern.WaveSource),
		}
	}
	return state
}

// defaultTexture returns the #default in force.
func (p *parser) defaultTexture() *material.Texture { return p.textures().texture }

// defaults reads the braces of #default.
func (p *parser) defaults() {
	state := p.textures()
	state.defaultsChosen = true
	p.block(func(word string) bool {
		switch word {
		case "texture":
			pos := p.last
			t := p.texture()
			if t.Pattern != nil {
				p.fail(pos, "the default texture cannot be a patterned one")
			}
			state.texture = t
		case "normal":
			p.setDefaultNormal(p.normalBlock(p.defaultNormal()))
		case "pigment", "finish":
			state.texture = p.editedTexture(nil, word)
		case "radiosity":
			p.objectRadiosity(new(scenes.Extras))
		default:
			return false
		}
		return true
	})
}

func (p *parser) setDefaultNormal(normal *normalDraft) {
	state := p.textures()
	if !normal.typed() {
		state.untypedNormal = normal
		return
	}
	d := p.reopenedLayers(state.texture)
	d.layers[0].Normal = p.builtNormal(normal)
	state.texture = p.builtLayers(&d)
}

// editedTexture reads the pigment, normal or finish that word names into the top layer of t, or of the default.
func (p *parser) editedTexture(t *material.Texture, word string) *material.Texture {
	if t == nil {
		t = p.defaultTexture()
	}
	d := p.reopenedLayers(t)
	p.layerPart(&d, word)
	return p.builtLayers(&d)
}

// A surface is what an object is made of, and the value of a declared material. Any part may be nil.
type surface struct {
	texture, interiorTexture *material.Texture
	interior                 *material.Interior
}

// surfaceModifier reads the object modifier that word names, if it is one of those that edit s.
func (p *parser) surfaceModifier(word string, s *surface) bool {
	switch word {
	case "pigment", "normal", "finish", "halo":
		s.texture = p.editedTexture(s.texture, word)
	case "material":
		*s = *p.materialBlock(*s)
	default:
		if !p.materialItem(word, s) {
			return false
		}
	}
	if s.texture != nil && s.texture.Pattern == nil {
		if inner, ok := p.textures().oldInteriors[s.texture.Layers[0].Finish]; ok {
			s.interior = inner.applied(s.interior)
		}
	}
	return true
}

func (p *parser) materialItem(word string, s *surface) bool {
	switch word {
	case "texture":
		s.texture = p.layerOver(s.texture)
	case "interior_texture":
		s.interiorTexture = p.layerOver(s.interiorTexture)
	case "interior":
		s.interior = p.interiorBlock(s.interior)
	default:
		return false
	}
	return true
}

// materialBlock reads braces that edit s.
func (p *parser) materialBlock(s surface) *surface {
	p.expect("{")
	if named, ok := declared[*surface](p); ok {
		s = *named
	}
	p.modifiers(func(word string) bool {
		t, ok := p.transformation(word)
		if !ok {
			return p.materialItem(word, &s)
		}
		s = surface{s.texture.Transformed(t), s.interiorTexture.Transformed(t), s.interior.Transformed(t)}
		return true
	})
	p.closeBlock()
	return &s
}
