// Package scenes is the scene model: what every reader builds, and what the
// renderer and the converters read. Nothing in it changes once it is built.
package scenes

import (
	"irradia/internal/geom"
)

// A Scene is one frame's camera, objects and lights.
type Scene struct {
	Camera     Camera
	Objects    []*Object
	Lights     []Light // in world space
	Groups     []LightGroup
	Atmosphere Atmosphere
	Settings   Settings
}

// GammaSRGB is the Gamma of a working space that has the sRGB curve.
const GammaSRGB = -1

// Settings hold for a whole scene.
type Settings struct {
	Legacy        bool    // shade as POV-Ray does for scenes older than 3.7
	Gamma         float64 // of the working space; 0 if colours go to the file as they are
	AmbientLight  geom.RGB
	MaxTraceLevel int
	Bailout       float64     // rays that weigh less are not traced
	Radiosity     *Radiosity  // nil if the scene asks for no indirect light
	Caustics      *Caustics   // nil if the scene asks for no photons
	Subsurface    *Subsurface // nil if light does not scatter under surfaces

	IridWavelength geom.RGB // of the three channels, in micrometres
	Waves          int      // sources of the ripples and waves patterns
}

// Radiosity is what a scene asks of indirect light.
type Radiosity struct {
	// These change the look, and are always honoured.
	Bounces       int
	Brightness    float64
	GrayThreshold float64
	MaxSample     float64 // 0 for no limit
	Normal        bool    // indirect light follows bumps
	Media         bool    // gather rays see fog and media

	// These may ask for more quality than the default, never for less. Zero asks for nothing.
	Count        int
	ErrorBound   float64
	NearestCount int
	PretraceEnd  float64
	MinimumReuse float64
	MaximumReuse float64
	Bailout      float64
}
