package pretrace

import (
	"math"

	"irradia/internal/geom"
	"irradia/pretrace/gather"
	"irradia/scenes"
	"irradia/trace/direct"
)

// A Quality names a set of [Settings].
type Quality int

// Good is the default.
const (
	Good Quality = iota
	Draft
	Best
)

// Settings trade time for accuracy. None of them changes what the picture converges to.
//
// Lengths on the picture are in dots. A dot is a pixel at 640×360; larger
// pictures have more dots, but fewer than pixels, since indirect light is smooth.
type Settings struct {
	Rays        int     // gather rays of a typical record; noisy and wide ones get more
	ErrorBound  float64 // a record's reach over the harmonic mean of its distances
	Coverage    float64 // the weight of records wanted at every point
	MinReach    float64 // in dots; a sharp change of light may halve it
	MaxReach    float64 // in dots
	Tolerance   float64 // the relative error allowed at the rim of a typical record
	Refinements int     // rounds in which gathered light shortens reaches
	DeepRays    int     // gather rays of a record in the generations before the last
	Spread      float64 // the size of the detail that matters at a hit, over the length of its ray
	NoAiming    bool    // aim no rays at small bright sources
}

var presets = [...]Settings{
	Draft: {Rays: 56, ErrorBound: 2, Coverage: 0.7, MinReach: 11, MaxReach: 90, Tolerance: 0.15, Refinements: 1, DeepRays: 32, Spread: 0.3},
	Good:  {Rays: 200, ErrorBound: 0.65, Coverage: 1, MinReach: 5.8, MaxReach: 48, Tolerance: 0.024, Refinements: 2, DeepRays: 160, Spread: 0.15},
	Best:  {Rays: 768, ErrorBound: 0.6, Coverage: 1.5, MinReach: 3, MaxReach: 40, Tolerance: 0.012, Refinements: 3, DeepRays: 512, Spread: 0.1},
}

// Preset returns the settings of a quality.
func Preset(quality Quality) Settings { return presets[quality] }

// Honour raises s wherever a scene's radiosity block asks for more. r may be nil.
func (s *Settings) Honour(r *scenes.Radiosity) {
	if r == nil {
		return
	}
	tighten := func(setting *float64, asked, least float64) {
		if asked > 0 {
			*setting = min(*setting, max(asked, least))
		}
	}
	s.Rays = max(s.Rays, min(r.Count, gather.MaxRays))
	tighten(&s.ErrorBound, r.ErrorBound, 0.05)
	// POV-Ray's nearest_count asks for a quarter of that weight, of a kernel twice as full.
	s.Coverage = max(s.Coverage, float64(r.NearestCount)/8)
	// Its other lengths are shares of the distance to the eye, or of the picture's width.
	tighten(&s.MinReach, r.MinimumReuse*r.ErrorBound*(dotsAcross/sharpest), 3)
	tighten(&s.MinReach, r.PretraceEnd*dotsAcross*queriesPerReach, 3)
	tighten(&s.MaxReach, r.MaximumReuse*r.ErrorBound*dotsAcross, usualReach)
}

// deep returns the settings for the generations before the last. Their light is
// averaged over whole hemispheres before it is seen, so it may be coarse.
func (s *Settings) deep(scale float64) Settings {
	finest := 2.6 * scale * s.MinReach
	return Settings{
		Rays: int(float64(s.DeepRays) / scale), ErrorBound: 1.1, Coverage: 0.3,
		MinReach: finest, MaxReach: 2.5 * finest, Spread: s.Spread,
	}
}

// deepScale shrinks the deep records of a small picture, and gives them more rays.
// Their errors shift its mean, which must not depend on its size.
func deepScale(scene *direct.Scene) float64 {
	const fewestDots, least = 200, 0.4 // along the side of a square picture
	dots := math.Sqrt(float64(scene.Width*scene.Height)) / pixelsPerDot(scene)
	return geom.Clamp(dots/fewestDots, least, 1)
}

// resolution returns that of a fan from a place where a dot has the given size.
func (s *Settings) resolution(dot float64) gather.Resolution {
	return gather.Resolution{Finest: dot * s.MinReach, Spread: s.Spread}
}
