// Package scenes is the scene model: what every reader builds, and what the
// renderer and the converters read. Nothing in it changes once it is built.
package scenes

import (
	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/tone"
)

// A Scene is one frame's camera, objects and lights.
type Scene struct {
	Camera     Camera       `hash:"camera"`
	Objects    []*Object    `hash:"objects"`
	Lights     []Light      `hash:"lights"` // in world space
	Groups     []LightGroup `hash:"groups"`
	Atmosphere Atmosphere   `hash:"atmosphere"`
	Settings   Settings     `hash:"settings"`
	Film       tone.Film    `hash:"film"` // not among the Settings, since no light depends on it

	Images *imageio.Album `hash:"-"` // knows whether a texture has turned out to be damaged; may be nil
}

// GammaSRGB is the Gamma of a working space that has the sRGB curve.
const GammaSRGB = -1

// Settings hold for a whole scene.
type Settings struct {
	// Physical scenes count light as Mitsuba and pbrt do: that of emitters and skies is direct, and glass blocks shadow rays.
	Physical bool `hash:"physical"`
	// Scatters is set if a medium of a physical scene scatters light.
	Scatters bool `hash:"-"`

	Legacy        bool        `hash:"legacy"` // shade as POV-Ray does for scenes older than 3.7
	Gamma         float64     `hash:"gamma"`  // of the working space; 0 if colours go to the file as they are
	AmbientLight  geom.RGB    `hash:"ambientLight"`
	MaxTraceLevel int         `hash:"maxTraceLevel"`
	Bailout       float64     `hash:"bailout"`    // rays that weigh less are not traced
	Radiosity     *Radiosity  `hash:"radiosity"`  // nil if the scene asks for no indirect light
	Caustics      *Caustics   `hash:"caustics"`   // nil if the scene asks for no photons
	Subsurface    *Subsurface `hash:"subsurface"` // nil if light does not scatter under surfaces

	IridWavelength geom.RGB `hash:"iridWavelength"` // of the three channels, in micrometres
	Waves          int      `hash:"waves"`          // sources of the ripples and waves patterns
}

// Radiosity is what a scene asks of indirect light.
type Radiosity struct {
	Bounces int     `hash:"bounces"`
	Habits  *Habits `hash:"habits"` // nil for none

	// These may ask for more quality than the default, never for less. Zero asks for nothing.
	Count        int     `hash:"count"`
	ErrorBound   float64 `hash:"errorBound"`
	NearestCount int     `hash:"nearestCount"`
	PretraceEnd  float64 `hash:"pretraceEnd"`
	MinimumReuse float64 `hash:"minimumReuse"`
	MaximumReuse float64 `hash:"maximumReuse"`
	Bailout      float64 `hash:"bailout"`
}
