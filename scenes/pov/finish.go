package pov

import (
	"irradia/internal/geom"
	"irradia/internal/material"
)

// A finishDraft is a finish while it is read.
type finishDraft struct {
	material.Finish
	inner                       oldInterior
	phongAlbedo, specularAlbedo bool
}

// An oldInterior holds the items that old scenes put in a finish, though they belong to the solid.
type oldInterior struct {
	ior, caustics, refraction          float64
	hasIOR, hasCaustics, hasRefraction bool
}

// applied returns in, which may be nil, with the items that o has.
func (o oldInterior) applied(in *material.Interior) *material.Interior {
	edited := editableInterior(in)
	if o.hasIOR {
		edited.IOR = o.ior
	}
	if o.hasCaustics {
		edited.Caustics = o.caustics
	}
	if o.hasRefraction {
		edited.Loss = 1 - o.refraction
	}
	return edited
}

var finishItems = table[finishDraft]{
	"ambient":    func(p *parser, f *finishDraft) { f.Ambient = p.color().RGB },
	"emission":   func(p *parser, f *finishDraft) { f.Emission = p.color().RGB },
	"brilliance": func(p *parser, f *finishDraft) { f.Brilliance = p.float() },
	"crand":      func(p *parser, f *finishDraft) { f.Crand = p.float() },
	"phong_size": func(p *parser, f *finishDraft) { f.PhongSize = p.float() },
	"metallic":   func(p *parser, f *finishDraft) { f.Metallic = p.optionalFloat(1) },
	"phong":      func(p *parser, f *finishDraft) { f.phongAlbedo, f.Phong = p.accept("albedo"), p.float() },
	"specular":   func(p *parser, f *finishDraft) { f.specularAlbedo, f.Specular = p.accept("albedo"), p.float() },
	"diffuse": func(p *parser, f *finishDraft) {
		f.Albedo, f.Diffuse = p.accept("albedo"), p.float()
		p.optionalComma()
		f.BackDiffuse = p.optionalFloat(0)
	},
	"roughness": func(p *parser, f *finishDraft) {
		if f.SpecularExponent = p.float(); f.SpecularExponent != 0 {
			f.SpecularExponent = 1 / f.SpecularExponent
		}
	},
	"reflection":          func(p *parser, f *finishDraft) { p.reflection(&f.Reflection) },
	"reflection_exponent": func(p *parser, f *finishDraft) { f.Reflection.Exponent = p.float() },
	"conserve_energy":     func(p *parser, f *finishDraft) { f.ConserveEnergy = p.optionalBool() },
	"use_alpha":           func(p *parser, f *finishDraft) { f.UseAlpha = p.optionalBool() },
	"fresnel": func(p *parser, f *finishDraft) {
		f.Fresnel = p.optionalFloat(1)
		f.Reflection.Fresnel = f.Fresnel != 0
	},
	"irid": func(p *parser, f *finishDraft) { p.iridescence(&f.Iridescence) },
	"subsurface": func(p *parser, f *finishDraft) {
		p.expect("{")
		p.expect("translucency")
		f.Translucency = p.color().RGB
		p.closeBlock()
	},
	"ior":        func(p *parser, f *finishDraft) { f.inner.ior, f.inner.hasIOR = p.float(), true },
	"caustics":   func(p *parser, f *finishDraft) { f.inner.caustics, f.inner.hasCaustics = p.float(), true },
	"refraction": func(p *parser, f *finishDraft) { f.inner.refraction, f.inner.hasRefraction = p.float(), true },
}

var reflectionItems = table[material.Reflection]{
	"fresnel":  func(p *parser, r *material.Reflection) { r.Fresnel = p.optionalBool() },
	"falloff":  func(p *parser, r *material.Reflection) { r.Falloff = p.float() },
	"exponent": func(p *parser, r *material.Reflection) { r.Exponent = p.float() },
	"metallic": func(p *parser, r *material.Reflection) { r.Metallic = p.optionalFloat(1) },
}

func (p *parser) reflection(r *material.Reflection) {
	braced := p.accept("{")
	r.Min = p.color().RGB
	r.Max = r.Min
	if !braced {
		r.Falloff = 1
		return
	}
	p.optionalComma()
	ranged := p.startsColor() || p.startsNumeric()
	if ranged {
		r.Max = p.color().RGB
	}
	p.modifiers(func(word string) bool {
		if !reflectionItems.apply(p, r, word) {
			return false
		}
		if word == "fresnel" && r.Fresnel && !ranged {
			r.Min = geom.RGB{}
		}
		return true
	})
	p.closeBlock()
}

var iridescenceItems = table[material.Iridescence]{
	"thickness":  func(p *parser, film *material.Iridescence) { film.Thickness = p.float() },
	"turbulence": func(p *parser, film *material.Iridescence) { film.Turbulence = p.vector().X },
}

func (p *parser) iridescence(film *material.Iridescence) {
	p.expect("{")
	film.Amount = p.floatFor("an amount")
	p.modifiers(func(word string) bool { return iridescenceItems.apply(p, film, word) })
	p.closeBlock()
}

// reopenedFinish returns the draft that edits f. Its albedo factor becomes part of its diffuse.
func (p *parser) reopenedFinish(f *material.Finish) finishDraft {
	d := finishDraft{Finish: *f, inner: p.textures().oldInteriors[f]}
	d.Diffuse, d.BackDiffuse, d.Albedo = f.Diffuse*f.DirectGain(), f.BackDiffuse*f.DirectGain(), false
	return d
}

// builtFinish returns the same pointer for equal finishes, since scenes repeat a few on countless objects.
func (p *parser) builtFinish(d *finishDraft) *material.Finish {
	// POV-Ray takes a negative amount for none, and PyMOL relies on it.
	for _, amount := range [...]*float64{&d.Diffuse, &d.BackDiffuse, &d.Crand, &d.Phong, &d.Specular, &d.Metallic, &d.Iridescence.Amount} {
		*amount = max(*amount, 0)
	}
	if r := &d.Reflection; d.Fresnel != 0 && r.Fresnel && r.Min == r.Max { // one colour is that at grazing angles
		r.Min = geom.RGB{}
	}
	if d.phongAlbedo {
		d.Phong *= (d.PhongSize + 1) / 2
	}
	if e := d.SpecularExponent; d.specularAlbedo {
		d.Specular *= (e + 2) / (4 * (2 - geom.Pow(2, -e/2)))
	}
	state := p.textures()
	f, ok := state.finishes[*d]
	if !ok {
		f = new(d.Finish)
		state.finishes[*d] = f
		if d.inner != (oldInterior{}) {
			state.oldInteriors[f] = d.inner
		}
	}
	return f
}

// finishBlock reads braces that edit a copy of f.
func (p *parser) finishBlock(f *material.Finish) *material.Finish {
	p.expect("{")
	if named, ok := declared[*material.Finish](p); ok {
		f = named
	}
	d := p.reopenedFinish(f)
	var classic string // the last item that a principled surface would replace
	var classicPos position
	p.modifiers(func(word string) bool {
		if word == "principled" {
			p.principled(&d)
			return true
		}
		if word == "hair" {
			p.hair(&d)
			return true
		}
		pos := p.last
		known := finishItems.apply(p, &d, word)
		if known && word != "ior" {
			classic, classicPos = word, pos
		}
		return known
	})
	p.closeBlock()
	if d.Physical != nil {
		if d.Finish = (material.Finish{Physical: d.Physical}); classic != "" {
			p.warn(classicPos, "%s is ignored, since principled and hair replace the rest of a finish", classic)
		}
	}
	return p.builtFinish(&d)
}

// radiosityBrilliance records that indirect light is to follow brilliance.
type radiosityBrilliance bool

// applyBrilliance leaves direct light as it is, and gives indirect light the same total.
func (p *parser) applyBrilliance() {
	if !*stateOf[radiosityBrilliance](p) {
		return
	}
	for _, f := range p.textures().finishes {
		if !f.Albedo && f.Brilliance > -1 {
			f.Albedo = true
			f.Diffuse, f.BackDiffuse = f.Diffuse/f.DirectGain(), f.BackDiffuse/f.DirectGain()
		}
	}
}
