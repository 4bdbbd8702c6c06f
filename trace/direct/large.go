package direct

import (
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
)

// A glowing window is like a sky: its shadows are soft, and its frame puts every pixel in a penumbra. Gather rays
// find its light for a third of the cost of shadow rays and photons, so it is left to them.

// gatherLarge returns the lights of emitters, but for those that it notes as gathered.
func (s *Scene) gatherLarge(all []Light) (sampled []Light) {
	if !s.options.GatherLarge || s.Settings.Caustics != nil || s.Hazy(false) || s.HasWalks() || !s.gatherRaysMatchShadowRays() {
		return all
	}
	size2 := s.World.Bounds().Size().Len2()
	for len(all) > 0 {
		surface := all[0].emitter.surface
		n := slices.IndexFunc(all, func(l Light) bool { return l.emitter.surface != surface })
		if n < 0 {
			n = len(all)
		}
		if surface != nil && s.large(all[:n], size2) {
			s.emitters[surface.Index].gathered, s.gatheredEmitters = true, append(s.gatheredEmitters, all[:n]...)
		} else {
			sampled = append(sampled, all[:n]...)
		}
		all = all[n:]
	}
	return sampled
}

// large reports whether the lights of one surface look wide from most of what they shine on. So does a bulb from its shade,
// or a panel from its closet, so they must also be large beside the scene, whose squared size is given, and shine across it.
func (s *Scene) large(parts []Light, size2 float64) bool {
	const (
		rays          = 64
		wide          = 0.06       // steradians: a square of 14°
		blind, across = 0.05, 0.25 // of the scene's size: the depth of a window, and the way to the far side
		leastArea     = 0.002      // of size2
	)
	area := 0.0
	for i := range parts {
		area += parts[i].Emitter.Bounds().Color.Max() / parts[i].emitter.color.Max()
	}
	if !(area > leastArea*size2) {
		return false
	}
	hits, narrow, past, far := 0, 0, 0, 0 // of the hits, those that see the lights as narrow, lie past a blind, or lie across the scene
	for i := range uint32(rays) {
		l := &parts[int(i)*len(parts)/rays]
		ray := l.Emitter.Emit(lights.Ball{Radius: math.Inf(1)}, sampling.Shuffled(i, surveySeed.With(0)), sampling.Sobol(i, surveySeed)).Ray
		dist, lands := s.distanceToOpaque(ray, float64(0x1p-12*math.Sqrt(area)))
		if !lands {
			continue
		}
		hits++
		if float64(area*l.Emitter.Falloff(ray.Dir, dist)) < wide {
			narrow++
		}
		if dist*dist > blind*blind*size2 {
			past++
		}
		if dist*dist > across*across*size2 {
			far++
		}
	}
	return narrow < hits/4 && far > past/6
}

// distanceToOpaque returns how far a ray goes, straight through panes and sheer curtains. It skips a gap at its start and after each.
func (s *Scene) distanceToOpaque(ray geom.Ray, gap float64) (dist float64, lands bool) {
	const layers = 8
	var hit world.Hit
	for range layers {
		dist += gap
		if !s.World.Intersect(geom.Ray{Origin: ray.At(dist), Dir: ray.Dir}, math.Inf(1), scenes.NoRadiosity, &hit) {
			return 0, false
		}
		if dist += hit.T; !s.Transparent(hit.Surface) {
			break
		}
	}
	return dist, true
}

// GathersLarge reports whether any glowing surface is left to gather rays.
func (s *Scene) GathersLarge() bool { return len(s.gatheredEmitters) > 0 }

// GatheredGlow returns the part of a surface's glow that is direct light for a path, and is not sampled.
func (s *Scene) GatheredGlow(path *trace.PathState, surface *world.Surface, glow geom.RGB) geom.RGB {
	if !path.Scattered || !s.gathers(surface) {
		return geom.RGB{}
	}
	return glow.Scale(s.SampledShare(surface))
}

func (s *Scene) gathers(surface *world.Surface) bool {
	return s.emitters != nil && surface != nil && s.emitters[surface.Index].gathered
}
