// Package trace is what all ways of rendering share: the prepared scene, rays
// and their shadows, the shader, the state of a path, and the render loop.
//
// Materials give lobes, and integrators own the paths. A [Shader] turns a hit into
// an [Interaction] and knows no light; the packages below this one decide which rays to cast.
//
// A [Scene] never changes and is shared. Each goroutine has its own [Caster] and
// [Shader], which hold all scratch space, so that rays allocate nothing.
package trace

import (
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
	"irradia/scenes/world"
)

// Options say how a scene is to be seen.
type Options struct {
	Width, Height int
	Radiosity     *scenes.Radiosity // the settings in force; nil for no indirect light
	Alpha         bool              // the background may be clear
	ClearSky      bool              // with Alpha, the background and the sky are clear whatever the scene says
	TrackMedia    bool              // media and subsurface layers scatter as real ones do
	Omit          Features
	Unfiltered    bool   // textures are read at points, as POV-Ray does
	Seed          uint64 // renders with different seeds have independent noise
}

// A Scene is a scene's description, made ready for rays.
type Scene struct {
	*scenes.Scene
	Options
	World  *world.World
	Motion *Motion        // nil unless it is a moment of an open shutter
	Habits *scenes.Habits // of Radiosity; may be nil

	view     view
	looks    []look    // by surface
	ambient  geom.RGB  // the light that a finish's Ambient reflects
	filtered bool      // rays need cones
	hazy     bool      // there are fogs, rainbows or media
	fibres   bool      // some surface is of hair
	fillings *fillings // nil if there are none
}

// NewScene prepares a scene. The world of another frame, which may be nil, lends what has not changed.
func NewScene(description *scenes.Scene, options Options, previous *world.World) *Scene {
	s := &Scene{Scene: description, Options: options, World: world.New(description.Objects, previous)}
	if s.Radiosity != nil {
		s.Habits = s.Radiosity.Habits
	}
	if s.Radiosity == nil || s.Settings.Legacy {
		s.ambient = s.Settings.AmbientLight
	}
	s.looks, s.hazy = s.findLooks(), s.findHaze()
	s.fillings, s.fibres = s.findFillings(), slices.ContainsFunc(s.looks, look.isFibre)
	s.view, s.filtered = s.newView(), !s.Unfiltered && s.hasPatterns()
	return s
}

// PixelSeed returns the seed of all that is random in a pixel.
func (s *Scene) PixelSeed(x, y int) sampling.Seed {
	return sampling.Seed(s.Seed<<32 + uint64(x)).With(uint64(y))
}

// Sky returns the light that comes from beyond all objects.
func (s *Scene) Sky(dir geom.Vec) geom.RGB {
	light, _ := s.backdrop(dir, false)
	return light
}

// Miss returns the light that a path sees if it meets nothing, and the share of its pixel that stays clear.
func (s *Scene) Miss(path *PathState) (light geom.RGB, uncovered float64) {
	cutOut := s.Alpha && !path.Scattered && !path.Reflected
	if cutOut && (s.ClearSky || s.Settings.Legacy) {
		return geom.RGB{}, path.Clear
	}
	light, through := s.backdrop(path.Ray.Dir, cutOut)
	return light, float64(path.Clear * through.Grey())
}

// backdrop returns the light of the sky and the background, and the share of what is behind them that shows.
func (s *Scene) backdrop(dir geom.Vec, cutOut bool) (light, through geom.RGB) {
	background := s.Atmosphere.Background
	if !cutOut {
		background.Filter = 0
	}
	light, through = background.Scale(1-background.Filter-background.Transmit), passing(background)
	if sky := s.Atmosphere.Sky; sky != nil {
		own, open := sky.At(dir, s.Settings.Legacy)
		light, through = own.Add(open.Mul(light)), open.Mul(through)
	}
	return light, through
}

// Bounces returns how often light may scatter after the first time.
func (s *Scene) Bounces() int {
	if s.Radiosity == nil {
		return 0
	}
	return s.Radiosity.Bounces
}
