package scout

import (
	"math"
	"slices"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
)

// A walker follows the rays of one source, for one goroutine.
type walker struct {
	*scout
	*source
	sampler  *direct.Sampler
	shader   *trace.Shader
	hit      world.Hit
	at       trace.Interaction
	branches []trace.PathState
	landings []Landing // of the latest ray
}

// follow traces one ray as a shadow ray would go, and returns the power that it set out with.
func (w *walker) follow(index uint32) (sent float64) {
	aim, gain := w.aim.Steer(sampling.Sobol(index, w.seed))
	photon := w.Emitter.Emit(w.ball, sampling.Shuffled(index, w.seed.With(0)), aim)
	ray, seed := photon.Ray, w.seed.With(uint64(index)+1)
	l := Landing{From: ray.Dir.Neg(), Power: float64(photon.Power.Luminance() * gain), aim: aim}
	if w.painted {
		l.Sky = w.scene.Sky(l.From).Luminance()
		l.Power *= l.Sky
	}
	// Distant light starts outside the world, and a glow just off its own surface.
	back := geom.Clamp(ray.Origin.Sub(w.world.Center).Dot(ray.Dir)+float64(1.001*w.world.Radius), 0, photon.Behind)
	ray.Origin = ray.At(float64(0x1p-20*w.ball.Radius) - back)
	sent, w.landings = l.Power, w.landings[:0]
	if !(sent > 0) || !w.land(ray) {
		return sent
	}
	l.Vertex, l.Length = trace.VertexAt(&w.hit, l.From), photon.Behind-back+w.hit.Point.Sub(ray.Origin).Len()
	if w.Source != nil && !math.IsInf(l.Length, 1) {
		l.Power *= w.Source.Gain(l.Length)
	}
	if w.gathered && !w.painted {
		radiance, _ := w.Emitter.(lights.Lamp).Radiance(geom.Ray{Origin: l.Point, Dir: l.From})
		l.Sky = radiance.Luminance()
	}
	l.Seen = w.sees(&l.Vertex, seed)
	l.passed = w.seenBeyond(ray, l, seed) && !l.Seen
	w.landings = append(w.landings, l)
	w.bounce(l, seed)
	return sent
}

// land finds the first opaque surface that casts a shadow on a ray.
func (w *walker) land(ray geom.Ray) bool {
	const mostPanes = 16
	if w.Window != nil {
		if !w.Window.Intersect(ray, math.Inf(1), 0, &w.hit) {
			return false
		}
		ray = w.hit.Spawn(ray.Dir)
	}
	for range mostPanes {
		if found := w.scene.World.Intersect(ray, math.Inf(1), scenes.NoShadow, &w.hit); !found || w.hit.Surface.Opaque {
			return found
		}
		ray = w.hit.Spawn(ray.Dir)
	}
	return false
}

// seenBeyond reports whether a ray that has landed on shades or glass is seen where it would land behind them.
// It goes straight on, which is true enough to tell a lamp in a globe from one that is shut away.
// Frosted glass and cloth shine themselves, so their far sides become landings.
func (w *walker) seenBeyond(ray geom.Ray, first Landing, seed sampling.Seed) bool {
	const mostFaces = 4
	for faces := 0; w.transmits(ray, seed); faces++ {
		if slices.ContainsFunc(w.at.BSDF.Lobes, func(l bsdf.Lobe) bool { return l.Flags&bsdf.Transmission != 0 }) && first.Sky == 0 {
			far := Landing{Vertex: trace.VertexAt(&w.hit, ray.Dir), From: ray.Dir, Power: first.Power, Length: math.Inf(1), aim: first.aim}
			far.Shown, far.Seen = w.sampler.Irradiance(&first.Vertex, seed, true).Luminance(), w.sees(&far.Vertex, seed)
			w.landings = append(w.landings, far)
		}
		if faces == mostFaces || !w.scene.World.Intersect(w.hit.Spawn(ray.Dir), math.Inf(1), scenes.NoShadow, &w.hit) {
			return false
		}
		if at := trace.VertexAt(&w.hit, ray.Dir.Neg()); w.sees(&at, seed) {
			return true
		}
	}
	return false
}

// transmits reports whether the surface that a ray has hit sends any light to its far side.
func (w *walker) transmits(ray geom.Ray, seed sampling.Seed) bool {
	if w.scene.MatteOf(w.hit.Surface) != nil {
		return false
	}
	path := trace.Scatter(ray, nil, seed)
	w.shader.Reset()
	w.branches = w.shader.Shade(&w.hit, &path, &w.at, w.branches[:0])
	return slices.ContainsFunc(w.at.BSDF.Lobes, func(l bsdf.Lobe) bool { return l.Flags&bsdf.Transmission != 0 }) ||
		slices.ContainsFunc(w.branches, func(b trace.PathState) bool { return b.Ray.Dir.Dot(w.at.Geometric) < 0 })
}

// bounce follows light for as long as it stays in a narrow place, where it stays bright.
func (w *walker) bounce(l Landing, seed sampling.Seed) {
	const (
		bounces = 3
		narrow  = 0.125 // of the ball's radius
		albedo  = 0.7   // a guess
		dimming = 0.25  // the share of a wall's luminance that the wall opposite shows; a guess too
	)
	for i := range min(bounces, w.scene.Bounces()-1) {
		seed = seed.With(1)
		ray := l.Spawn(sampling.About(l.Normal, sampling.CosineHemisphere(seed.Vec2())))
		if !w.scene.World.Intersect(ray, narrow*w.ball.Radius, scenes.NoRadiosity, &w.hit) {
			return
		}
		switch {
		case i > 0:
		case l.Sky > 0: // its first wall is bright too, and not only the opening
			l.Shown, l.Sky = l.Sky*dimming, 0
			w.landings = append(w.landings, l)
		default:
			l.Shown = albedo * w.sampler.Irradiance(&l.Vertex, seed, true).Luminance()
		}
		l.From, l.Power, l.Shown, l.Length = ray.Dir.Neg(), l.Power*albedo, l.Shown*dimming, math.Inf(1)
		l.Vertex = trace.VertexAt(&w.hit, l.From)
		l.Seen = w.sees(&l.Vertex, seed.With(0))
		w.landings = append(w.landings, l)
	}
}

// sees reports whether one viewer, chosen at random, sees a vertex.
func (s *scout) sees(at *trace.Vertex, seed sampling.Seed) bool {
	viewer := &s.viewers[int(seed.Float()*float64(len(s.viewers)))]
	from := at.Lifted(at.Geometric)
	way := viewer.Lifted(viewer.Geometric).Sub(from)
	return way.Dot(at.Geometric) > 0 && way.Dot(viewer.Geometric) < 0 &&
		s.scene.World.Sight(geom.Ray{Origin: from, Dir: way.Unit()}, way.Len(), scenes.NoRadiosity) != world.Blocked
}
