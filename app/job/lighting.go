package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"irradia/pretrace"
	"irradia/pretrace/shot"
	"irradia/scenes"
	"irradia/trace"
)

// A Quality trades time for accuracy, for every method.
type Quality uint8

// The qualities, in the order of [QualityNames].
const (
	Good Quality = iota
	Draft
	Best
)

// QualityNames are the names of the qualities.
var QualityNames = []string{Good: "good", Draft: "draft", Best: "best"}

var presets = [...]struct {
	pretrace     pretrace.Quality
	paths        int // for each pixel
	lightSamples int
	surfels      int
	edgeSamples  int
	glossRays    int
	walks        int // for each pixel
}{Draft: {pretrace.Draft, 16, 32, 5000, 9, 6, 2}, Good: {pretrace.Good, 128, 256, 20000, 16, 16, 8}, Best: {pretrace.Best, 1024, 1024, 80000, 64, 96, 64}}

const (
	// MaxBounces is also the number used when nobody sets one.
	MaxBounces = trace.MaxBounces
	// MaxSamples is the most paths for a pixel.
	MaxSamples = 1 << 24
)

// Lighting says how indirect light is found. The zero value does as the scene asks, with the cache.
type Lighting struct {
	Method    Method
	Quality   Quality
	Radiosity bool // add indirect light to a scene that asks for none
	Bounces   *int // in place of the scene's

	Tuning  pretrace.Settings // what is not zero replaces the quality's and the scene's
	ByPower bool              // choose among many lights without the light tree

	LightSamples int // the most shadow rays from a point to one light; 0 for the quality's

	Photons  Photons
	Denoiser Denoiser

	PhysicalMedia bool   // POV-Ray's media and subsurface layers scatter as real ones do
	Seed          uint64 // jobs with different seeds have independent noise

	// The path method stops at the first of these that is not zero and is reached.
	Samples   int // for each pixel
	TimeLimit time.Duration
	Noise     float64 // relative RMS error
}

func (l Lighting) validate() error {
	switch {
	case l.Bounces != nil && (*l.Bounces < 0 || *l.Bounces > MaxBounces):
		return fmt.Errorf("got %d bounces, want 0 to %d", *l.Bounces, MaxBounces)
	case l.Samples < 0 || l.Samples > MaxSamples:
		return fmt.Errorf("got %d samples a pixel, want 1 to %d", l.Samples, MaxSamples)
	case l.TimeLimit < 0 || !(l.Noise >= 0):
		return errors.New("a time limit or a noise target must be above zero")
	case l.Tuning.MaxReach != 0 && l.Tuning.MaxReach < l.Tuning.MinReach:
		return errors.New("--max-reach must be at least --min-reach")
	case l.PhysicalMedia && l.Method != Path && l.Method != Cache:
		return errors.New("--physical-media needs --method cache or path")
	}
	return nil
}

// radiosity returns the indirect light in force for a scene, or nil for POV-Ray's ambient look.
func (j *Job) radiosity(scene *scenes.Scene) *scenes.Radiosity {
	asked, l := scene.Settings.Radiosity, j.Lighting
	if j.View.Omit != 0 { // as in POV-Ray, a preview has none
		return nil
	}
	if asked == nil && !l.Radiosity && l.Method == Cache && l.Bounces == nil {
		return nil
	}
	r := *cmp.Or(asked, &scenes.Radiosity{Bounces: MaxBounces})
	if l.Bounces != nil {
		r.Bounces = *l.Bounces
	}
	return &r
}

func bounces(r *scenes.Radiosity) bool { return r != nil && r.Bounces > 0 }

func (l Lighting) pretraceSettings(asked *scenes.Radiosity) pretrace.Settings {
	settings := pretrace.Preset(presets[l.Quality].pretrace)
	if l.Quality != Draft { // which asks for speed, whatever the scene says
		settings.Honour(asked)
	}
	t := l.Tuning
	settings.Rays, settings.DeepRays = cmp.Or(t.Rays, settings.Rays), cmp.Or(t.DeepRays, settings.DeepRays)
	settings.ErrorBound, settings.Coverage = cmp.Or(t.ErrorBound, settings.ErrorBound), cmp.Or(t.Coverage, settings.Coverage)
	settings.MinReach = cmp.Or(t.MinReach, min(settings.MinReach, cmp.Or(t.MaxReach, settings.MinReach)))
	settings.MaxReach = cmp.Or(t.MaxReach, max(settings.MaxReach, settings.MinReach))
	settings.NoAiming = t.NoAiming
	return settings
}

// pretraceRequest returns what the user asked of the pre-trace. Cache files are labelled with it.
func (l Lighting) pretraceRequest() shot.Request {
	t := l.Tuning
	return shot.Request{
		Quality: QualityNames[l.Quality], Rays: t.Rays, DeepRays: t.DeepRays, ErrorBound: t.ErrorBound,
		Coverage: t.Coverage, MinReach: t.MinReach, MaxReach: t.MaxReach, NoAiming: t.NoAiming, PhysicalMedia: l.PhysicalMedia,
	}
}

func (l Lighting) lightSamples() int { return cmp.Or(l.LightSamples, presets[l.Quality].lightSamples) }

// samples returns the most paths for a pixel, or 0 if time or noise alone ends the render.
func (l Lighting) samples() int {
	if l.Samples == 0 && l.TimeLimit == 0 && l.Noise == 0 {
		return presets[l.Quality].paths
	}
	return l.Samples
}

// Choose returns the place of a name in a list such as [MethodNames].
func Choose[T ~uint8](name string, names []string) (T, error) {
	i := slices.Index(names, name)
	if i < 0 {
		return 0, fmt.Errorf("got %q, want %s", name, list(names))
	}
	return T(i), nil
}
