package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/pattern"
	"irradia/internal/sampling"
)

// lambertian reports whether the diffuse light of f is Diffuse times the cosine, in front only.
func lambertian(f *material.Finish) bool {
	return f.Brilliance == 1 && f.BackDiffuse == 0 && f.Crand == 0 && f.Iridescence.Amount == 0
}

func hasHighlights(f *material.Finish) bool { return f.Phong != 0 || f.Specular != 0 }

// lightCoat returns what one coat sends along b, of the lights that reach it.
func (t *Tracer) lightCoat(b *beam, c *coat, lights []incident, twoSided bool) (sum geom.RGB) {
	f, dir := c.finish, b.ray.Dir
	shiny := t.purpose == viewing && hasHighlights(f)
	if len(lights) == 0 || c.body.IsBlack() && !shiny {
		return sum
	}
	var grain, film float64
	if f.Crand != 0 {
		grain = float64(f.Crand * t.grain(b))
	}
	if f.Iridescence.Amount != 0 {
		film = t.filmThickness(&f.Iridescence)
	}
	gain := f.DirectGain()
	for i := range lights {
		light := &lights[i]
		cos, diffuse := c.normal.Dot(light.Dir), f.Diffuse
		front := cos > 0 || twoSided
		if !front {
			if diffuse = f.BackDiffuse; diffuse == 0 {
				continue
			}
		}
		shade := math.Abs(cos)
		if f.Brilliance != 1 {
			shade = geom.Pow(shade, f.Brilliance)
		}
		sent := c.body.Scale(float64(diffuse*gain*shade) - grain)
		if shiny && front && !light.NoHighlight {
			if shine := highlight(f, c.normal, dir, light.Dir); shine != 0 {
				sent = sent.AddScaled(c.cover.Mul(metalTint(f.Metallic, cos, c.color)), shine)
			}
		}
		if f.Iridescence.Amount != 0 {
			sent = sent.Mul(t.Stage.interference(f.Iridescence.Amount, film, math.Abs(cos)+math.Abs(c.normal.Dot(dir))))
		}
		sum = sum.Add(sent.Mul(light.Color))
	}
	return sum
}

// highlight returns the sum of Phong's and Blinn's lobes for a ray along dir.
func highlight(f *material.Finish, normal, dir, toLight geom.Vec) (shine float64) {
	if f.Phong != 0 {
		shine = float64(f.Phong * lobe(dir.Reflect(normal).Dot(toLight), f.PhongSize))
	}
	if f.Specular != 0 {
		shine += float64(f.Specular * lobe(toLight.Sub(dir).Unit().Dot(normal), f.SpecularExponent))
	}
	return shine
}

// lobe returns cos^power for a positive cosine. As that is below exp(-power·(1-cos)),
// most of the sphere needs no power at all.
func lobe(cos, power float64) float64 {
	if cos <= 0 || power*(1-cos) > 18 {
		return 0
	}
	return geom.Pow(cos, power)
}

// metalTint returns the colour of a metal's shine: its own head-on, and white when grazed.
func metalTint(metallic, cos float64, color geom.RGB) geom.RGB {
	if metallic == 0 {
		return geom.Grey(1)
	}
	angle := float64(geom.Acos(min(math.Abs(cos), 1)) * (2 / math.Pi))
	white := geom.Clamp(0.014567225/geom.Square(angle-1.12)-0.011612903, 0, 1)
	return geom.Grey(1).Lerp(color, metallic*(1-white))
}

// reflectance returns the share of light that a coat mirrors along b.
func (t *Tracer) reflectance(b *beam, c *coat) geom.RGB {
	r := &c.finish.Reflection
	cos := -c.normal.Dot(b.ray.Dir)
	share := r.Max
	switch {
	case r.Fresnel:
		share = r.Min.Lerp(r.Max, fresnel(math.Abs(cos), fresnelIndex(b.inside, solidOf(t.hit.Surface))))
	case r.Min != r.Max:
		share = r.Min.Lerp(r.Max, geom.Pow(max(1-cos, 0), r.Falloff))
	}
	if r.Metallic != 0 {
		share = share.Mul(metalTint(r.Metallic, cos, c.color))
	}
	return share
}

// fresnel returns a dielectric's reflectance for unpolarised light, where
// index is that beyond the surface over that in front of it.
func fresnel(cos, index float64) float64 {
	g2 := geom.Square(index) + geom.Square(cos) - 1
	if g2 <= 0 {
		return 1
	}
	g := math.Sqrt(g2)
	across := geom.Square((g - cos) / (g + cos))
	return min(across*(1+geom.Square((float64(cos*(g+cos))-1)/(float64(cos*(g-cos))+1)))/2, 1)
}

// reflectCoat queues the reflection in a coat whose texture has the given share of the surface.
func (t *Tracer) reflectCoat(b *beam, c *coat, share float64, first int) {
	f := c.finish
	gain := t.reflectance(b, c)
	strength := max(f.Reflection.Min.Max(), f.Reflection.Max.Max())
	if f.Reflection.Fresnel {
		strength = gain.Max()
	}
	weight := b.weight * strength * c.cover.Grey() / share
	if !(weight >= t.Stage.Scene.Settings.Bailout) || gain.IsBlack() {
		return
	}
	next := t.mirrored(b, c, gain.Scale(share), weight)
	if exponent := f.Reflection.Exponent; exponent != 1 {
		next.exponent = exponent
	}
	t.queue(&next, first)
}

// filmThickness returns the thickness of an iridescent film at t.hit.
func (t *Tracer) filmThickness(film *material.Iridescence) float64 {
	if film.Turbulence == 0 {
		return film.Thickness
	}
	ripples := pattern.Turbulence{Octaves: 5, Lambda: 2, Omega: 0.5}
	return film.Thickness * (1 + float64(film.Turbulence*(2*ripples.Scalar(t.hit.Point, t.Stage.Scene.Atmosphere.Noise)-1)))
}

// interference returns the tint of a film, given the sum of the cosines in and out.
func (s *Stage) interference(amount, thickness, cosines float64) geom.RGB {
	return s.Scene.Settings.IridWavelength.Map(func(wavelength float64) float64 {
		return 1 + float64(amount*geom.Cos(2*math.Pi*thickness*cosines/wavelength))
	})
}

// grain returns a random number in [0,1) that sticks to the surface at t.hit.
// Grains are cells of the shape's own space, at most a pixel wide. Two sizes
// are mixed, so that they change smoothly as the camera draws near.
func (t *Tracer) grain(b *beam) float64 {
	toShape := &t.hit.Surface.Transform.Inverse
	pixel := t.Stage.view.footprint(b.distance+t.hit.T) * max(toShape.X.Len(), toShape.Y.Len(), toShape.Z.Len())
	fraction, level := math.Frexp(pixel)
	p := toShape.Point(t.hit.Point)
	at := func(level int) float64 {
		// The offset keeps flat faces off the cells' walls.
		q := p.Scale(math.Ldexp(1, -level)).Add(geom.Splat(0.382))
		seed := sampling.Seed(t.hit.Surface.ID).With(uint64(level))
		for axis := range 3 {
			seed = seed.With(math.Float64bits(math.Floor(q.Axis(axis))))
		}
		return seed.Float()
	}
	return geom.Lerp(at(level-2), at(level-1), 2*fraction-1)
}
