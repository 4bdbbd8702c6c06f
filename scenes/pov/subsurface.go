package pov

import (
	"cmp"

	"irradia/internal/geom"
	"irradia/scenes"
)

func init() {
	register(family{
		settings: map[string]func(*parser){"subsurface": (*parser).subsurface, "mm_per_unit": (*parser).millimetresPerUnit},
		finish:   (*parser).finishSubsurface,
	})
}

const maxSubsurfaceSamples = 1 << 16

func (p *parser) subsurface() {
	settings := stateOf[scenes.Subsurface](p)
	settings.Samples, settings.SingleSamples = 50, 50
	p.block(func(word string) bool {
		switch word {
		case "samples":
			settings.Samples = max(p.count("a number of samples", maxSubsurfaceSamples), 1)
			p.optionalComma()
			settings.SingleSamples = int(geom.Clamp(p.optionalFloat(50), 0, maxSubsurfaceSamples))
		case "radiosity":
			if at := p.last; p.optionalBool() {
				p.differs(at, "indirect light is reflected at a translucent surface, and does not spread under it")
			}
		default:
			return false
		}
		return true
	})
}

func (p *parser) millimetresPerUnit() {
	at, size := p.pos(), p.float()
	if !(size > 0) {
		p.fail(at, "got %v, want a positive mm_per_unit", size)
	}
	stateOf[scenes.Subsurface](p).MillimetresPerUnit = size
}

func (p *parser) finishSubsurface() {
	if settings := *stateOf[scenes.Subsurface](p); settings.Samples > 0 {
		settings.MillimetresPerUnit = cmp.Or(settings.MillimetresPerUnit, 10)
		p.scene.Settings.Subsurface = &settings
	}
}
