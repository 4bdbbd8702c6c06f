package trace

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/pattern"
	"irradia/internal/sampling"
	"irradia/scenes"
)

// A coat is one layer of a POV-Ray texture at one point.
type coat struct {
	finish  *material.Finish
	color   geom.RGB
	normal  geom.Vec // bumped, and facing the ray
	cover   geom.RGB // the share of its light that gets through the layers above
	body    geom.RGB // cover × opacity × color, less what Fresnel's reflectance keeps in
	opacity float64
	gloss   float64 // the factor on highlights and reflections
	eta     float64 // the relative index of refraction; only set if the finish has Fresnel
}

// newCoat returns the coat of a layer, of whose light the layers above leave cover.
func (sh *Shader) newCoat(f *material.Finish, color geom.RGBFT, normal geom.Vec, cover geom.RGB) coat {
	opacity := sh.scene.opacity(color)
	c := coat{finish: f, color: color.RGB, normal: normal, cover: cover, body: cover.Mul(color.RGB).Scale(opacity), opacity: opacity, gloss: 1}
	if f.UseAlpha {
		c.gloss = opacity
	}
	if f.Fresnel != 0 {
		c.eta = sh.path.Inside.relativeIndex(SolidOf(sh.hit.Surface))
		c.body = c.body.Scale(1 - float64(f.Fresnel*bsdf.Reflectance(math.Abs(normal.Dot(sh.path.Ray.Dir)), c.eta)))
	}
	return c
}

// lambertian reports whether the diffuse light of f is Diffuse times the cosine, in front only.
func lambertian(f *material.Finish) bool {
	return f.Brilliance == 1 && f.BackDiffuse == 0 && f.Crand == 0 && f.Fresnel == 0 && f.Iridescence.Amount == 0
}

func hasHighlights(f *material.Finish) bool { return f.Phong != 0 || f.Specular != 0 }

// opacity returns the share of a layer of colour c that shows its own light.
func (s *Scene) opacity(c geom.RGBFT) float64 {
	if s.Settings.Legacy && c.Filter != 0 {
		return 1 - float64(c.Filter*c.Max()) - c.Transmit
	}
	return 1 - c.Filter - c.Transmit
}

// GlowOf returns the light that a white layer with one of POV-Ray's finishes shows in the dark.
func (s *Scene) GlowOf(f *material.Finish) geom.RGB { return f.Emission.Add(f.Ambient.Mul(s.ambient)) }

// addFinishes gives at the glow and the lobes of the coats. Indirect light sees them all as Lambert's.
func (sh *Shader) addFinishes(at *Interaction) {
	s := sh.scene
	at.Normal = sh.coats[0].normal
	if !s.Has(Lighting) {
		at.Emitted = sh.coats[0].color
		return
	}
	var front, back geom.RGB
	for i := range sh.coats {
		c := &sh.coats[i]
		at.Emitted = at.Emitted.Add(c.body.Mul(s.GlowOf(c.finish)))
		front, back = front.AddScaled(c.body, c.finish.Diffuse), back.AddScaled(c.body, c.finish.BackDiffuse)
	}
	at.Albedo = at.Albedo.Add(front)
	at.Direct, at.finishes.Geometric = &at.finishes, at.Geometric
	at.finishes.Lobes = append(at.finishes.Lobes[:0], at.BSDF.Lobes...)
	if sh.plain(at) {
		at.finishes.Add(bsdf.Lambert, front, at.Normal)
	} else {
		sh.addDirect(at)
	}
	normal := sh.textures.site.Normal
	if s.Habits.Values().Normal {
		normal = at.Normal
	}
	// Directions that a tilted normal sends below the true surface are mirrored back, not lost.
	at.BSDF.Face(normal)
	at.BSDF.Add(bsdf.Lambert, front, normal)
	at.BSDF.Add(bsdf.Translucent, back, normal)
}

// shines reports whether a coat shows highlights. A path that has scattered sees none.
func (sh *Shader) shines(c *coat) bool { return !sh.path.Scattered && hasHighlights(c.finish) }

// translucent reports whether light scatters under a coat, rather than straight back from it.
func (sh *Shader) translucent(c *coat) bool {
	return !sh.path.Scattered && !c.finish.Translucency.IsBlack() && sh.scene.Settings.Subsurface != nil && sh.scene.Has(Volumes)
}

// plain reports whether the coats together answer direct light as one Lambert lobe.
func (sh *Shader) plain(at *Interaction) bool {
	for i := range sh.coats {
		if c := &sh.coats[i]; sh.shines(c) || sh.translucent(c) || !c.body.IsBlack() && (!lambertian(c.finish) || c.normal != at.Normal) {
			return false
		}
	}
	return at.Surface.Flags&scenes.DoubleIlluminate == 0 && len(at.BSDF.Lobes) == 0
}

// addDirect adds each coat's own lobes for direct light.
func (sh *Shader) addDirect(at *Interaction) {
	if len(sh.finishes) < len(sh.coats) {
		sh.finishes = make([]bsdf.Finish, 2*len(sh.coats))
	}
	for i := range sh.coats {
		c, f, lobes := &sh.coats[i], sh.coats[i].finish, &sh.finishes[i]
		*lobes = bsdf.Finish{
			Color: c.color, TwoSided: at.Surface.Flags&scenes.DoubleIlluminate != 0,
			Diffuse: float64(f.Diffuse * f.DirectGain()), BackDiffuse: float64(f.BackDiffuse * f.DirectGain()), Brilliance: f.Brilliance,
			Phong: f.Phong, PhongSize: f.PhongSize, Specular: f.Specular, SpecularExponent: f.SpecularExponent, Metallic: f.Metallic,
			Fresnel: f.Fresnel, Eta: c.eta, Iridescence: sh.film(&f.Iridescence),
		}
		if f.Crand != 0 {
			lobes.Grain = float64(f.Crand * sh.grain())
		}
		if sh.translucent(c) {
			at.Subsurface = append(at.Subsurface, sh.subsurface(c))
		} else if f.Diffuse != 0 || f.BackDiffuse != 0 || f.Crand != 0 && sh.shines(c) {
			at.finishes.AddFinish(bsdf.FinishDiffuse, c.body, c.normal, lobes)
		}
		if sh.shines(c) {
			at.finishes.AddFinish(bsdf.Highlight, c.cover.Scale(c.gloss), c.normal, lobes)
		}
	}
}

func (sh *Shader) subsurface(c *coat) Subsurface {
	return Subsurface{
		Weight: c.body.Scale(c.finish.Diffuse), Cover: c.cover.Scale(c.opacity), Albedo: c.color.Scale(c.finish.Diffuse),
		FreePath: c.finish.Translucency.Scale(1 / sh.scene.Settings.Subsurface.MillimetresPerUnit),
		Eta:      sh.path.Inside.relativeIndex(SolidOf(sh.hit.Surface)), Behind: sh.hit.Normal.Dot(sh.path.Ray.Dir) > 0,
	}
}

// film returns an iridescent film as it is at the hit.
func (sh *Shader) film(f *material.Iridescence) bsdf.Iridescence {
	film := bsdf.Iridescence{Amount: f.Amount, Thickness: f.Thickness, Wavelengths: sh.scene.Settings.IridWavelength}
	if f.Amount != 0 && f.Turbulence != 0 {
		ripples := pattern.Turbulence{Octaves: 5, Lambda: 2, Omega: 0.5}
		film.Thickness *= 1 + float64(f.Turbulence*(2*ripples.Scalar(sh.hit.Point, sh.scene.Atmosphere.Noise)-1))
	}
	return film
}

// grain returns a random number in [0,1) that sticks to the surface at the hit.
// Grains are cells of the shape's own space, at most a pixel wide. Two sizes
// are mixed, so that they change smoothly as the camera draws near.
func (sh *Shader) grain() float64 {
	hit, toShape := sh.hit, &sh.hit.Surface.Transform.Inverse
	pixel := sh.scene.Footprint(sh.path.Distance+hit.T) * max(toShape.X.Len(), toShape.Y.Len(), toShape.Z.Len())
	fraction, level := math.Frexp(pixel)
	p := toShape.Point(hit.Point)
	at := func(level int) float64 {
		// The offset keeps flat faces off the cells' walls.
		q := p.Scale(math.Ldexp(1, -level)).Add(geom.Splat(0.382))
		seed := sampling.Seed(hit.Surface.ID).With(uint64(level))
		for axis := range 3 {
			seed = seed.With(math.Float64bits(math.Floor(q.Axis(axis))))
		}
		return seed.Float()
	}
	return geom.Lerp(at(level-2), at(level-1), 2*fraction-1)
}
