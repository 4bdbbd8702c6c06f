// Package direct finds the light that comes straight from a scene's lights.
//
// A [Sampler] has two ways. For a picture that must be quiet with one sample a
// pixel, it sums each light's unshadowed part exactly, and casts rays only to find the
// share that arrives. For gather rays and paths it takes one unbiased sample of each light.
package direct

import (
	"math"
	"slices"

	"irradia/internal/bvh"
	"irradia/internal/geom"
	"irradia/lights"
	"irradia/scenes"
	"irradia/trace"
)

// Options say how lights are sampled.
type Options struct {
	ByPower bool // many lights are chosen by their power alone, not through the light tree
	Samples int  // the most shadow rays to one light from one point; 0 for the default

	ByPaths     bool // a path tracer finds the caustics of a physical scene
	GatherSky   bool // the smooth part of a sky may be left to gather rays
	GatherLarge bool // so may the large emitters of a physical scene
}

// A Scene is a prepared scene whose lights are ready for rays too. It never changes.
type Scene struct {
	*trace.Scene
	options Options

	lights      Set
	shining     []scenes.Light
	glowing     Set       // sampled emitters, whose light counts as indirect
	emitters    []emitted // by surface; nil if none is sampled
	crowdPeak   float64   // 0 unless the emitters are a crowd
	samplesGlow bool      // of any surface
	sky         *skyShares

	// These are left to gather rays, and not sampled.
	gatheredSkies    []Light // their smooth parts
	gatheredEmitters []Light // large ones

	// The lamps that rays can meet.
	near, distant []*Light
	nearIndex     *bvh.Tree

	spotlights []Light
	soft       []*Light   // those whose shadows pixels share
	places     []geom.Vec // of the lights, if there are physical media
}

// NewScene prepares the lights of a scene.
func NewScene(scene *trace.Scene, options Options) *Scene {
	s := &Scene{Scene: scene, options: options}
	var all []Light
	for _, light := range scene.Lights {
		if !light.Emitter.Bounds().Color.IsBlack() {
			all = append(all, NewLight(light))
		}
	}
	if options.GatherSky {
		all = s.splitSkies(all)
	}
	switch {
	case !s.Has(trace.Lighting):
	case s.Settings.Physical:
		all = append(all, s.gatherLarge(s.findEmitters())...)
	case (s.Radiosity != nil || s.HasPhysical()) && !s.Hazy(true): // their shadow rays would not see the haze that gather rays do
		s.glowing = newSet(s.findEmitters())
	}
	s.lights, s.shining = newSet(all), scene.Lights
	if s.Settings.Physical || s.GathersLights() {
		s.shining = nil
		for i := range all {
			s.shining = append(s.shining, all[i].Light)
		}
	}
	s.indexLights()
	s.noteSoft(&s.lights)
	s.noteSoft(&s.glowing)
	if s.Hazy(false) {
		s.spotlights = onlySpotlights(&s.lights)
	}
	if s.Hazy(false) && s.PhysicalMedia() {
		s.places = s.findPlaces()
	}
	return s
}

// Moving returns s as a moment of an open shutter.
func (s *Scene) Moving(motion *trace.Motion) *Scene {
	moving, scene := *s, *s.Scene
	moving.Scene, scene.Motion = &scene, motion
	return &moving
}

// indexLights lets rays find the lights that they meet.
func (s *Scene) indexLights() {
	var boxes []geom.Box
	for _, l := range s.SampledLights() {
		switch box := l.Emitter.Bounds().Box; {
		case l.emitter != nil:
			s.noteEmitter(l)
		case l.lamp == nil:
		case !box.Finite():
			s.distant = append(s.distant, l)
		case box.Min != box.Max:
			s.near, boxes = append(s.near, l), append(boxes, box)
		}
	}
	if len(boxes) > 0 {
		s.nearIndex = bvh.New(boxes)
	}
}

// AllLights returns the set of the scene's lights.
func (s *Scene) AllLights() *Set { return &s.lights }

// SampledLights lists all that shadow rays are sent to.
func (s *Scene) SampledLights() []*Light { return slices.Concat(s.lights.all(), s.glowing.all()) }

// Shining lists the lights whose light is direct: the scene's own, with a physical scene's emitters and a split sky's suns.
func (s *Scene) Shining() []scenes.Light { return s.shining }

// Spotlights returns the lights that media scatter, if all of them have beams; otherwise nil.
func (s *Scene) Spotlights() []Light { return s.spotlights }

func onlySpotlights(set *Set) (beams []Light) {
	for _, l := range set.all() {
		switch s := l.Source; {
		case s == nil || s.Kind == lights.Point && !s.IgnoresMedia:
			return nil
		case s.Kind != lights.Fill && !s.IgnoresMedia:
			beams = append(beams, *l)
		}
	}
	return beams
}

// HasSampledLights reports whether any direct light is sampled, and not left to gather rays.
func (s *Scene) HasSampledLights() bool { return !s.lights.empty() }

// HasLamps reports whether any ray can meet a lamp.
func (s *Scene) HasLamps() bool { return len(s.near)+len(s.distant) > 0 }

// PathsFindCaustics reports whether a path that has scattered sees lamps in mirrors and through lenses.
func (s *Scene) PathsFindCaustics() bool {
	if p := s.Photons(); p != nil {
		return p.Paths
	}
	return s.Settings.Physical && s.options.ByPaths
}

// LampsSeen returns the light of the lamps on the first length of a path's ray. Lamps hide nothing.
//
// A path that has scattered must not see the lamps that were sampled where it did.
// A mirror or a lens puts a lamp beyond that, but photons may carry that light.
func (s *Scene) LampsSeen(path *trace.PathState, length float64) (sum geom.RGB) {
	if s.HasLamps() {
		s.EachLampSeen(path, length, func(_ *Light, radiance geom.RGB) { sum = sum.Add(radiance) })
	}
	return sum
}

// EachLampSeen visits the lamps that [Scene.LampsSeen] sums.
func (s *Scene) EachLampSeen(path *trace.PathState, length float64, visit func(l *Light, radiance geom.RGB)) {
	unfocused := s.Settings.Physical && path.Walk.Left == trace.LeftMedium // media hold no photons
	if path.Scattered && (!path.Bent || !s.PathsFindCaustics() && !unfocused) {
		return
	}
	s.LampsAlong(path.Ray, length, func(l *Light, radiance geom.RGB, dist float64) {
		if l.eyeOnly && path.Scattered {
			return
		}
		if path.Reflected && !l.NoReflection || !path.Reflected && (!l.NoImage || path.Scattered) {
			visit(l, radiance.Mul(path.Inside.Absorbed(dist)))
		}
	})
}

// LampsAlong visits the lamps, proxies aside, that shine along the first length of a ray.
func (s *Scene) LampsAlong(ray geom.Ray, length float64, visit func(l *Light, radiance geom.RGB, dist float64)) {
	reach := float64(length * (1 + 0x1p-20))
	meet := func(l *Light) {
		if radiance, dist := l.lamp.Radiance(ray); dist <= reach && !radiance.IsBlack() {
			visit(l, radiance, dist)
		}
	}
	for i := 0; i < len(s.distant) && math.IsInf(length, 1); i++ {
		meet(s.distant[i])
	}
	if s.nearIndex != nil {
		s.nearIndex.Along(ray, 0, reach, func(i int) float64 { meet(s.near[i]); return reach })
	}
}
