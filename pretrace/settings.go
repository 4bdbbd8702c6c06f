package pretrace

import "irradia/scenes"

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
// Lengths on the picture are in dots. A dot is a pixel up to 640×360; larger
// pictures have more dots, but fewer than pixels, since indirect light is smooth.
type Settings struct {
	Rays       int     // gather rays of a typical record; noisy and wide ones get more
	ErrorBound float64 // a record's reach over the distance at which its light changes
	Coverage   float64 // the weight of records wanted at every point
	MinReach   float64 // in dots
	MaxReach   float64 // in dots
	DeepRays   int     // gather rays of a record in the generations before the last
	NoAiming   bool    // aim no rays at small bright sources
}

// Preset returns the settings of a quality.
func Preset(quality Quality) Settings {
	switch quality {
	case Draft:
		return Settings{Rays: 96, ErrorBound: 1.4, Coverage: 0.6, MinReach: 12, MaxReach: 80, DeepRays: 32}
	case Best:
		return Settings{Rays: 1024, ErrorBound: 0.5, Coverage: 1.5, MinReach: 4, MaxReach: 32, DeepRays: 512}
	}
	return Settings{Rays: int(tune("rays",256)), ErrorBound: tune("a",1), Coverage: tune("cov",1.1), MinReach: tune("min",5), MaxReach: tune("max",48), DeepRays: int(tune("dr",160))}
}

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
	s.Rays = max(s.Rays, min(r.Count, maxRays))
	tighten(&s.ErrorBound, r.ErrorBound, 0.05)
	// POV-Ray's nearest_count asks for a quarter of that weight, of a kernel twice as full.
	s.Coverage = max(s.Coverage, float64(r.NearestCount)/8)
	// Its other lengths are shares of the distance to the eye, or of the picture's width.
	tighten(&s.MinReach, r.MinimumReuse*r.ErrorBound*dotsAcross, 3)
	tighten(&s.MinReach, r.PretraceEnd*dotsAcross*probesPerReach, 3)
	tighten(&s.MaxReach, r.MaximumReuse*r.ErrorBound*dotsAcross, 2*s.MinReach)
}

// deep returns the settings for the generations before the last. Their light is
// averaged over whole hemispheres before it is seen, so it may be coarse.
func (s *Settings) deep() Settings {
	return Settings{
		Rays:       s.DeepRays,
		ErrorBound: tune("db", 1.1),
		Coverage:   tune("dc", 0.3),
		MinReach:   s.MinReach * tune("dm", 3),
		MaxReach:   s.MinReach * tune("dm", 3)*tune("dmax", 3),
	}
}
