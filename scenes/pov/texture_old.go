package pov

import "irradia/internal/material"

// Before version 3, the items of a pigment, a normal and a finish could stand directly in a texture.

// oldLayerValue reads a bare colour, or a bare number, which is crand.
func (p *parser) oldLayerValue(d *layerDraft) bool {
	if p.startsColor() {
		return p.solidColor(&d.pigment)
	}
	return p.startsNumeric() && p.oldLayerItem(d, "crand")
}

func (p *parser) oldLayerItem(d *layerDraft, word string) bool {
	top := &d.layers[0]
	if finish := p.reopenedFinish(top.Finish); finishItems.apply(p, &finish, word) {
		top.Finish = p.builtFinish(&finish)
		return true
	}
	switch word {
	case "bumps", "dents", "ripples", "waves", "wrinkles", "bump_map":
		normal := p.reopenedNormal(top.Normal)
		p.normalType(&normal, word)
		normal.normal.Amount = p.optionalFloat(normal.normal.Amount)
		top.Normal = p.builtNormal(&normal)
	case "frequency", "phase", "bump_size":
		top.Normal = p.oldNormalItem(top.Normal, word)
	default:
		return p.pigmentType(&d.pigment, word) || p.pigmentModifier(&d.pigment, word)
	}
	return true
}

func (p *parser) oldNormalItem(b *material.Normal, word string) *material.Normal {
	normal := p.reopenedNormal(b)
	if p.normalModifier(&normal, word); b == nil {
		p.warn(p.last, "%s has no effect before a normal", word)
		return nil
	}
	return p.builtNormal(&normal)
}
