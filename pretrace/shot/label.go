package shot

import (
	"cmp"

	"irradia/cache"
	"irradia/internal/plumbing/fingerprint"
	"irradia/scenes"
)

// Users' cache files hold the fingerprints that this file makes. Package fingerprint says what may change.

// A Request is what the user asked of the pre-trace. Stored records serve the same request, however
// the [pretrace.Settings] that it leads to are tuned. Zero leaves a number to the quality.
type Request struct {
	Quality    string  `hash:"quality"` // "draft", "good" or "best"
	Rays       int     `hash:"rays"`
	DeepRays   int     `hash:"deepRays"`
	ErrorBound float64 `hash:"errorBound"`
	Coverage   float64 `hash:"coverage"`
	MinReach   float64 `hash:"minReach"`
	MaxReach   float64 `hash:"maxReach"`
	NoAiming   bool    `hash:"noAiming"`

	PhysicalMedia bool `hash:"physicalMedia"`
}

// label returns a section without records, with the fingerprints of all that a key's records depend on.
func (k *key) label(r Request) cache.Section {
	h, f := &fingerprint.Hasher{Stored: true}, k.frames[0]
	views := make([]uint64, len(k.frames))
	for i, f := range k.frames {
		views[i] = h.Of(f.Scene.Camera, f.Scene.Width, f.Scene.Height)
	}
	return cache.Section{Origin: f.storedOrigin(h), View: h.Of(views), Quality: h.Of(r, r.grade(f.Scene.Radiosity))}
}

// storedOrigin follows from the scene alone, and not from how it is laid out for rays.
func (f *frame) storedOrigin(h *fingerprint.Hasher) cache.Origin {
	geometry, materials := scenes.Fingerprints(h, f.Scene.Objects)
	return cache.Origin{Lights: f.lightsPrint(h), Geometry: geometry, Materials: materials, Settings: h.Of(f.lightSettings()...)}
}

func (f *frame) lightsPrint(h *fingerprint.Hasher) uint64 {
	scene := f.Scene
	parts := []any{scene.Lights, scene.Groups, scene.Atmosphere, f.causticsPrint(h.Stored)} // caustics may change wherever a ray goes
	if scene.GathersLarge() {
		parts = append(parts, "large emitters")
	}
	return h.Of(parts...)
}

func (f *frame) causticsPrint(stored bool) uint64 {
	switch photons := f.Scene.Photons(); {
	case photons == nil:
		return 0
	case stored:
		return photons.StoredPrint()
	default:
		return photons.Print
	}
}

// lightSettings lists the settings that change the indirect light. The list is fixed: a new setting goes into [scenes.Settings].
func (f *frame) lightSettings() []any {
	settings, r := f.Scene.Settings, f.Scene.Radiosity
	settings.Radiosity = nil
	h := r.Habits.Values()
	return []any{settings, f.Scene.Omit, r.Bounces, h.Brightness, h.GrayThreshold, h.MaxSample, h.Normal, h.Media}
}

// labelV1 is label for a file of version 1.
func (k *key) labelV1(r Request) cache.Section {
	var h fingerprint.V1
	f := k.frames[0]
	scene, surfaces := f.Scene, f.Scene.World.Surfaces
	geometry, materials := make([]uint64, len(surfaces)), make([]uint64, len(surfaces))
	for i := range surfaces {
		geometry[i], materials[i] = surfaces[i].FingerprintsV1(&h)
	}
	var caustics uint64
	if photons := f.Scene.Photons(); photons != nil {
		caustics = photons.PrintV1()
	}
	views := make([]uint64, len(k.frames))
	for i, f := range k.frames {
		views[i] = h.Of("scenes.Camera int int", f.Scene.Camera, f.Scene.Width, f.Scene.Height)
	}
	return cache.Section{
		Origin: cache.Origin{
			Lights:    h.Of("[]scenes.Light []scenes.LightGroup scenes.Atmosphere uint64", scene.Lights, scene.Groups, scene.Atmosphere, caustics),
			Geometry:  h.Of("[]uint64", geometry),
			Materials: h.Of("[]uint64", materials),
			Settings:  h.Of("scenes.Settings trace.Features int float64 float64 float64 bool bool", f.lightSettings()...),
		},
		View:    h.Of("[]uint64", views),
		Quality: h.Of("pretrace.Settings", r.grade(f.Scene.Radiosity)),
	}
}

// A grade puts a request and a scene's radiosity block on one scale, on which a block that asks for no
// more than the quality does not count. It places no records, and is never tuned: version 1 stored it as its settings.
type grade struct {
	Rays        int     `hash:"rays"`
	ErrorBound  float64 `hash:"errorBound"`
	Coverage    float64 `hash:"coverage"`
	MinReach    float64 `hash:"minReach"`
	MaxReach    float64 `hash:"maxReach"`
	Tolerance   float64 `hash:"tolerance"`
	Refinements int     `hash:"refinements"`
	DeepRays    int     `hash:"deepRays"`
	Spread      float64 `hash:"spread"`
	NoAiming    bool    `hash:"noAiming"`
}

var grades = map[string]grade{
	"draft": {56, 2, 0.7, 11, 90, 0.15, 1, 32, 0.3, false},
	"good":  {280, 1, 1, 5.8, 48, 0.04, 2, 160, 0.15, false},
	"best":  {768, 0.8, 1.5, 3, 40, 0.015, 3, 512, 0.1, false},
}

func (r Request) grade(block *scenes.Radiosity) grade {
	g := grades[r.Quality]
	tighten := func(setting *float64, asked, least float64) {
		if asked > 0 {
			*setting = min(*setting, max(asked, least))
		}
	}
	if r.Quality != "draft" {
		g.Rays, g.Coverage = max(g.Rays, min(block.Count, 16384)), max(g.Coverage, float64(block.NearestCount)/8)
		tighten(&g.ErrorBound, block.ErrorBound, 0.05)
		tighten(&g.MinReach, block.MinimumReuse*block.ErrorBound*1280, 3)
		tighten(&g.MinReach, block.PretraceEnd*640*3, 3)
		tighten(&g.MaxReach, block.MaximumReuse*block.ErrorBound*640, 12)
	}
	g.Rays, g.DeepRays = cmp.Or(r.Rays, g.Rays), cmp.Or(r.DeepRays, g.DeepRays)
	g.ErrorBound, g.Coverage = cmp.Or(r.ErrorBound, g.ErrorBound), cmp.Or(r.Coverage, g.Coverage)
	g.MinReach = cmp.Or(r.MinReach, min(g.MinReach, cmp.Or(r.MaxReach, g.MinReach)))
	g.MaxReach = cmp.Or(r.MaxReach, max(g.MaxReach, g.MinReach))
	g.NoAiming = r.NoAiming
	return g
}
