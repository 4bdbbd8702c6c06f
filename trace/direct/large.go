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
	if len(all) == 0 || !s.options.GatherLarge || s.Settings.Caustics != nil || s.Hazy(false) || s.HasWalks() || !s.gatherRaysMatchShadowRays() {
		return all
	}
	extent := extentOf(s.World)
	for len(all) > 0 {
		surface := all[0].emitter.surface
		n := slices.IndexFunc(all, func(l Light) bool { return l.emitter.surface != surface })
		if n < 0 {
			n = len(all)
		}
		if surface != nil && s.large(all[:n], &extent) {
			s.emitters[surface.Index].gathered, s.gatheredEmitters = true, append(s.gatheredEmitters, all[:n]...)
		} else {
			sampled = append(sampled, all[:n]...)
		}
		all = all[n:]
	}
	return sampled
}

// An extent is the size of a scene with and without its widest surface, which may be a ground far wider than the house on it.
type extent struct {
	widest        *world.Surface
	with, without float64 // squared diagonals
}

func extentOf(w *world.World) (e extent) {
	rest := geom.EmptyBox()
	for i := range w.Surfaces {
		s := &w.Surfaces[i]
		if !s.Bounds.Finite() || s.Bounds.Empty() {
			continue
		}
		if e.widest == nil || s.Bounds.Size().Len2() > e.widest.Bounds.Size().Len2() {
			e.widest, s = s, e.widest
		}
		if s != nil {
			rest = rest.Union(s.Bounds)
		}
	}
	e.with, e.without = w.Bounds().Size().Len2(), rest.Size().Len2()
	return e
}

// large reports whether the lights of one surface look wide from most of what they shine on. So does a bulb from its shade,
// or a panel from its closet, so they must also be large beside the scene, and shine across it.
// The widest surface counts for the scene's size only if they shine on it.
func (s *Scene) large(parts []Light, scene *extent) bool {
	const (
		rays          = 64
		wide          = 0.06       // steradians: a square of 14°
		blind, across = 0.05, 0.25 // of the scene's size: the depth of a window, and the way to the far side
		leastArea     = 0.002      // of the scene's squared size
	)
	area := 0.0
	for i := range parts {
		area += parts[i].Emitter.Bounds().Color.Max() / parts[i].emitter.color.Max()
	}
	size2 := scene.without
	if !(area > leastArea*size2) {
		return false
	}
	var distances []float64
	narrow := 0 // of the hits, those that see the lights as narrow
	for i := range uint32(rays) {
		l := &parts[int(i)*len(parts)/rays]
		ray := l.Emitter.Emit(lights.Ball{Radius: math.Inf(1)}, sampling.Shuffled(i, surveySeed.With(0)), sampling.Sobol(i, surveySeed)).Ray
		dist, lit := s.distanceToOpaque(ray, float64(0x1p-12*math.Sqrt(area)))
		if lit == nil {
			continue
		}
		distances = append(distances, dist)
		if lit == scene.widest {
			size2 = scene.with
		}
		if float64(area*l.Emitter.Falloff(ray.Dir, dist)) < wide {
			narrow++
		}
	}
	beyond := func(share float64) int {
		return len(slices.DeleteFunc(slices.Clone(distances), func(d float64) bool { return d*d <= share*share*size2 }))
	}
	return area > leastArea*size2 && narrow < len(distances)/4 && beyond(across) > beyond(blind)/6
}

// distanceToOpaque returns how far a ray goes, straight through panes and sheer curtains, and what it lands on, if anything.
// It skips a gap at its start and after each.
func (s *Scene) distanceToOpaque(ray geom.Ray, gap float64) (dist float64, lit *world.Surface) {
	const layers = 8
	var hit world.Hit
	for range layers {
		dist += gap
		if !s.World.Intersect(geom.Ray{Origin: ray.At(dist), Dir: ray.Dir}, math.Inf(1), scenes.NoRadiosity, &hit) {
			return 0, nil
		}
		if dist += hit.T; !s.Transparent(hit.Surface) {
			break
		}
	}
	return dist, hit.Surface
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
