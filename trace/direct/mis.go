package direct

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
)

// A Rival is the ray that a path tracer draws from a vertex's BSDF. It may meet the lights that
// were sampled there, so the two are weighed by the power heuristic (Veach and Guibas, 1995).
type Rival struct {
	Chance float64 // that it is drawn

	// If Sequence is not 0, the vertex is number Index of many that share the lamps out evenly.
	Sequence sampling.Seed
	Index    uint32

	at            *trace.Interaction // valid until the next is shaded
	vertex        trace.Vertex
	side          lights.Receiver // of the vertex, kept here to stay off the heap
	picks         int             // from a light tree
	behind, glows bool            // the lights were sampled from behind too; the emitters were
}

// powerHeuristic returns the weight of a sample of one density, beside a strategy with another.
func powerHeuristic(own, other float64) float64 {
	if !(own > 0) {
		return 0
	}
	return 1 / (1 + geom.Square(other/own))
}

// Estimate is [Sampler.Reflected] by one unbiased sample of each lamp, which leaves a share of their light to the rival.
func (s *Sampler) Estimate(at *trace.Interaction, path *trace.PathState, rival *Rival) geom.RGB {
	rival.at, rival.vertex, rival.picks = at, at.Vertex, 8
	rival.behind, rival.glows = litFromBehind(at.Direct.Lobes, at.Normal), s.Scene.Settings.Physical
	if path.Scattered {
		rival.picks = 1
	}
	return s.reflected(at, path, rival)
}

// EstimateGlow follows [Sampler.Estimate], and lists the light of the sampled emitters in the same way.
func (s *Sampler) EstimateGlow(path *trace.PathState, rival *Rival) []Incident {
	if s.Scene.glowing.empty() {
		return nil
	}
	s.ask(&rival.vertex, path.Seed.With(lightStreams), true)
	s.rival, s.behind, rival.glows = rival, litFromBehind(rival.at.BSDF.Lobes, s.Normal), true
	rival.behind = s.behind
	return s.list(&s.Scene.glowing)
}

// randomPoint returns the vertex's point of the unit square for one purpose.
func (s *Sampler) randomPoint(stream uint64) geom.Vec2 {
	if s.rival == nil || s.rival.Sequence == 0 {
		return s.seed.With(stream).Vec2()
	}
	return sampling.Shuffled(s.rival.Index, s.rival.Sequence.With(stream))
}

// weightOfSample returns the share of a lamp's light from dir that its own samples count.
func (s *Sampler) weightOfSample(l *Light, dir geom.Vec, expected float64) float64 {
	r := s.rival
	if r == nil || r.Chance == 0 || !l.hittable {
		return 1
	}
	return 1 - powerHeuristic(float64(r.Chance*r.at.BSDF.PDF(r.at.Out, dir)), float64(expected*l.lamp.Density(&s.receiver, dir)))
}

// weightOfRival returns the share of a lamp's light from dir that is left to the rival, which has that density.
func (s *Sampler) weightOfRival(l *Light, r *Rival, dir geom.Vec, density float64, behind bool) float64 {
	side := &r.side
	*side = lights.Receiver{Normal: r.vertex.Normal}
	if dir.Dot(side.Normal) <= 0 {
		side.Normal = side.Normal.Neg()
		if !behind {
			return 1
		}
	}
	side.Point = r.vertex.Lifted(side.Normal)
	expected := 1.0
	switch {
	case l.tree == nil:
	case s.Scene.options.ByPower:
		expected = float64(float64(r.picks) * l.tree.PowerShare(l.leaf))
	default:
		expected = float64(float64(r.picks) * l.tree.Probability(side, l.leaf))
	}
	own, gain := l.lamp.Density(side, dir), 1.0
	// Facets that stand for a round shape are brighter than it, and so already hold the light of its rim.
	if e := l.emitter; e != nil && e.surface != nil && !e.outline {
		if gain = facetGain(e.surface.Shape); gain != 1 && own == 0 {
			return 0
		}
	}
	return gain * powerHeuristic(float64(r.Chance*density), float64(expected*own))
}

// Met returns what the rival's interaction reflects of the lamps along dir, which its
// BSDF drew with some density. That ray first hits blocker, which may be nil.
//
// Lamps are dimmed as their own samples would be, since a ray of the path may bend where a shadow ray does not.
func (s *Sampler) Met(path *trace.PathState, r *Rival, dir geom.Vec, density float64, blocker *world.Hit) (sum geom.RGB) {
	at := r.at
	if !s.Scene.HasLamps() || len(at.Direct.Lobes) == 0 {
		return sum
	}
	length := math.Inf(1)
	if blocker != nil && blocker.Surface.Opaque && blocker.Surface.Flags&scenes.NoShadow == 0 {
		length = blocker.T
	}
	s.listing = true
	ray := geom.Ray{Origin: at.Lifted(dir), Dir: dir}
	s.Scene.LampsAlong(ray, length, func(l *Light, _ geom.RGB, dist float64) {
		s.askOn(&at.Vertex, path)
		if l.hittable && !l.eyeOnly && s.reaches(l) {
			radiance, _ := lights.SampledRadiance(l.lamp, ray)
			weight := s.weightOfRival(l, r, dir, density, litFromBehind(at.Direct.Lobes, at.Normal))
			radiance, s.shining = radiance.Mul(s.shadow(l, dir, dist)), l
			sum = sum.AddScaled(radiance, weight)
			s.witness(dir, radiance.Scale(weight), false)
		}
	})
	if sum.IsBlack() {
		return sum
	}
	return reflect(at.Direct, at.Out, []Incident{{Dir: dir, Color: sum.Scale(1 / (math.Pi * density))}})
}

// GlowMet returns the share of the sampled glow that is left to a rival, which was drawn
// with some density. Its path has met an emitter at hit, or the sky if that is nil.
func (s *Sampler) GlowMet(r *Rival, dir geom.Vec, density float64, hit *world.Hit) float64 {
	if !r.glows {
		return 1
	}
	return s.weightOfRival(s.Scene.emitterAt(hit), r, dir, density, r.behind)
}
