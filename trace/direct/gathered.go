package direct

import (
	"slices"

	"irradia/internal/geom"
	"irradia/lights"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
)

// A sky casts soft shadows, and indoors nearly all shadow rays to it are wasted. So where
// there are records, only its suns are sampled. The rest is gathered, as if it were indirect light.

// splitSkies returns the lights with each sky replaced by its suns, and notes the rest.
func (s *Scene) splitSkies(all []Light) (sampled []Light) {
	for _, l := range all {
		sky, ok := l.lamp.(*lights.Sky)
		if !ok || !s.gatherRaysMatchShadowRays() {
			sampled = append(sampled, l)
			continue
		}
		suns, rest := sky.Split()
		for _, sun := range suns {
			part := l.Light
			part.Emitter, part.NoImage, part.NoReflection = sun, true, true
			sampled = append(sampled, NewLight(part))
		}
		smooth := NewLight(scenes.Light{Emitter: rest})
		s.gatheredSkies, s.distant = append(s.gatheredSkies, smooth), append(s.distant, &l)
		l.eyeOnly = true
	}
	return sampled
}

// gatherRaysMatchShadowRays reports whether none of POV-Ray's rules would make the two see a sky differently.
func (s *Scene) gatherRaysMatchShadowRays() bool {
	habits := s.Habits.Values()
	veiled := s.Hazy(false) && (!s.TrackMedia || len(s.Atmosphere.Fogs)+len(s.Atmosphere.Rainbows) > 0)
	if s.Bounces() == 0 || veiled || habits.Brightness != 1 || habits.GrayThreshold != 0 || habits.MaxSample != 0 {
		return false
	}
	return !slices.ContainsFunc(s.Lights, func(l scenes.Light) bool { return l.Group != 0 }) &&
		!slices.ContainsFunc(s.World.Surfaces, func(surface world.Surface) bool {
			return surface.Group != 0 || (surface.Flags&scenes.NoShadow != 0) != (surface.Flags&scenes.NoRadiosity != 0)
		})
}

// GathersLights reports whether some direct light is left to gather rays.
func (s *Scene) GathersLights() bool { return len(s.gatheredSkies) > 0 || s.GathersLarge() }

// GatheredLights returns the lights that are left to gather rays.
func (s *Scene) GatheredLights() []Light { return slices.Concat(s.gatheredSkies, s.gatheredEmitters) }

// GatheredSky returns the radiance of the skies among them, for a path that meets nothing.
func (s *Scene) GatheredSky(path *trace.PathState) (sum geom.RGB) {
	for i := 0; i < len(s.gatheredSkies) && path.Scattered; i++ {
		radiance, _ := s.gatheredSkies[i].lamp.Radiance(path.Ray)
		sum = sum.Add(radiance)
	}
	return sum
}
