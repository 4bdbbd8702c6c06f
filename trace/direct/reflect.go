package direct

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/trace"
)

// Reflected returns the light of the scene's lights that an interaction sends back along its path.
func (s *Sampler) Reflected(at *trace.Interaction, path *trace.PathState) geom.RGB {
	return s.reflected(at, path, nil)
}

func (s *Sampler) reflected(at *trace.Interaction, path *trace.PathState, rival *Rival) (sum geom.RGB) {
	for i := range at.Subsurface {
		sum = sum.Add(s.underSurface(at, &at.Subsurface[i], path))
	}
	lobes := at.Direct.Lobes
	if len(lobes) == 0 {
		return sum
	}
	s.askOn(&at.Vertex, path)
	s.rival, s.behind = rival, litFromBehind(lobes, at.Normal)
	if albedo, ok := lambertian(lobes); ok && !s.behind {
		return sum.Add(albedo.Mul(s.irradiance(&s.Scene.lights)))
	}
	sum = sum.Add(s.answer(at.Direct, at.Out, s.relevant(lobes, at.Out)))
	if !at.Physical && s.glossy { // no ray goes on from POV-Ray's highlights to find a sky
		s.gloss.sum = geom.RGB{}
		s.receiver.Normal = s.Normal
		s.standOff()
		for i := range s.Scene.gatheredSkies {
			s.highlight(&s.Scene.gatheredSkies[i], &skyShade)
		}
		sum = sum.Add(s.gloss.sum)
	}
	return sum
}

// answer returns what a BSDF at the query's vertex sends towards out of a set.
func (s *Sampler) answer(b *bsdf.BSDF, out geom.Vec, set *Set) geom.RGB {
	s.glossy = !s.once && s.rival == nil && (!set.noLamps || len(s.Scene.gatheredSkies) > 0) && s.gloss.take(b, out)
	s.matte = !s.glossy || len(s.gloss.Lobes) < len(b.Lobes)
	sum := reflect(b, out, s.list(set))
	if s.glossy {
		sum = sum.Add(s.gloss.sum)
	}
	return sum
}

// lambertian returns the albedo of lobes, if all are Lambert's.
func lambertian(lobes []bsdf.Lobe) (albedo geom.RGB, ok bool) {
	for i := range lobes {
		if !lobes[i].Plain() {
			return albedo, false
		}
		albedo = albedo.Add(lobes[i].Weight)
	}
	return albedo, true
}

// litFromBehind reports whether any lobe answers light from behind a normal.
func litFromBehind(lobes []bsdf.Lobe, normal geom.Vec) bool {
	for i := range lobes {
		if l := &lobes[i]; l.Flags&bsdf.Transmission != 0 || l.Normal != normal {
			return true
		}
	}
	return false
}

// reflect returns what a BSDF sends towards out of some light.
func reflect(b *bsdf.BSDF, out geom.Vec, incidents []Incident) (sum geom.RGB) {
	for j := range incidents {
		light := &incidents[j]
		side := b.Side(out, light.Dir)
		for i := range b.Lobes {
			if lobe := &b.Lobes[i]; (lobe.Flags&side != 0 || lobe.Finish != nil) && (!light.NoHighlight || lobe.Flags&bsdf.Glossy == 0) {
				sum = sum.Add(lobe.Eval(out, light.Dir).Mul(light.Color))
			}
		}
	}
	return sum.Scale(math.Pi)
}

// relevant returns the lights that some lobes may answer. On clear glass and
// metal few make a highlight, and the rest need no shadow rays.
func (s *Sampler) relevant(lobes []bsdf.Lobe, out geom.Vec) *Set {
	all, few := &s.Scene.lights, s.few.each[:0]
	for i := range lobes {
		if lobes[i].Flags&bsdf.Diffuse != 0 {
			return all
		}
	}
	for i := range all.each {
		source := all.each[i].Source
		shines := source == nil || source.Area != nil && source.Area.Illumination
		for j := 0; j < len(lobes) && !shines; j++ {
			toLight, _ := source.Toward(s.Point)
			shines = !lobes[j].Eval(out, toLight).IsBlack()
		}
		if shines {
			few = append(few, all.each[i])
		}
	}
	s.few = *all
	s.few.each = few
	return &s.few
}
