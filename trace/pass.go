package trace

import (
	"fmt"
	"image"
	"math"

	"irradia/internal/film"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes/world"
)

// A Pass is one thing that a picture can show.
type Pass int

// PassBeauty is the sum of PassDirect and PassIndirect. PassAlbedo to PassObject describe the first surface seen.
const (
	PassBeauty      Pass = iota
	PassDirect           // all but diffuse indirect light
	PassIndirect         // diffuse indirect light
	PassIrradiance       // indirect irradiance, π·G, at the first diffuse surface
	PassAlbedo           // pigment × diffuse
	PassNormal           // the bumped normal in world space, facing the camera
	PassDepth            // distance from the camera; 0 where nothing is hit
	PassObject           // a colour for each object
	PassIlluminance      // lux, at the surface that [Caster.Metered] finds
	PassLuminance        // of PassBeauty, in cd/m²

	// These show a sample's [Guides]. Users cannot ask for them.
	PassGuideAlbedo
	PassGuideNormal
	PassGuideGlow

	PassLayers // and those after it show a sample's Layers
)

// PassNames lists the passes' names by number.
var PassNames = [...]string{"beauty", "direct", "indirect", "irradiance", "albedo", "normal", "depth", "object", "illuminance", "luminance"}

var allPassNames = append(PassNames[:], "guide albedo", "guide normal", "guide glow")

func (p Pass) String() string {
	if p >= PassLayers {
		return fmt.Sprint("layer ", int(p-PassLayers))
	}
	return allPassNames[p]
}

// Blends reports whether a pixel of p is a mean over its samples. A mean of
// depths or of objects would name something that is not there.
func (p Pass) Blends() bool { return p != PassDepth && p != PassObject }

// IsPart reports whether p holds some of the light of [PassBeauty].
func (p Pass) IsPart() bool { return p == PassDirect || p == PassIndirect || p >= PassLayers }

// A Sample is what one ray of the camera sees.
type Sample struct {
	Light      geom.RGB // everything but indirect light
	Indirect   geom.RGB
	Incident   geom.RGB // the cosine-weighted mean of the indirect radiance at its first diffuse surface
	Irradiance geom.RGB // all light on the surface that it meters; only for PassIlluminance
	Clear      float64  // the share of a clear background that shows

	// These describe the first hit.
	Surface  *world.Surface // nil on a miss
	Distance float64        // +Inf on a miss
	Normal   geom.Vec       // bumped, and facing the ray
	Albedo   geom.RGB

	Point, Geometric geom.Vec // as in [world.Hit]; for rays of the camera only

	Layers []geom.RGB // its light by light path expression, if any are asked for
	Guides *Guides    // nil if the first hit must do
}

// Guides describe to a denoiser what a sample shows, through mirrors and glass too.
type Guides struct {
	Albedo geom.RGB
	Normal geom.Vec // of any length
	Glow   geom.RGB // the light that has not scattered, and so has no noise
}

func (s *Sample) guides() Guides {
	if s.Guides == nil {
		return Guides{Albedo: s.Albedo, Normal: s.Normal}
	}
	return *s.Guides
}

// Alpha returns how much of its pixel the sample covers.
func (s *Sample) Alpha() float64 {
	if s.Clear > 0 {
		return max(1-s.Clear, 0)
	}
	return 1
}

// Of returns what p shows of a sample. The result is always finite.
func (p Pass) Of(s *Sample) geom.RGB {
	var c geom.RGB
	switch p {
	case PassBeauty:
		c = s.Light.Add(s.Indirect)
	case PassDirect:
		c = s.Light
	case PassIndirect:
		c = s.Indirect
	case PassIrradiance:
		c = s.Incident.Scale(math.Pi)
	case PassIlluminance:
		c = geom.Grey(s.Irradiance.Luminance() * lights.LumensPerWatt)
	case PassLuminance:
		c = geom.Grey(s.Light.Add(s.Indirect).Luminance() * lights.LumensPerWatt)
	case PassAlbedo:
		c = s.Albedo
	case PassNormal:
		c = geom.RGB{R: s.Normal.X, G: s.Normal.Y, B: s.Normal.Z}
	case PassGuideAlbedo:
		c = s.guides().Albedo
	case PassGuideNormal:
		if n := s.guides().Normal; n.Len2() > 0 {
			c = geom.RGB{R: n.X, G: n.Y, B: n.Z}.Scale(1 / n.Len())
		}
	case PassGuideGlow:
		c = s.guides().Glow
	case PassDepth:
		if s.Surface != nil {
			c = geom.Grey(s.Distance)
		}
	case PassObject:
		if s.Surface != nil {
			seed := sampling.Seed(s.Surface.ID)
			c = geom.RGB{R: seed.With(0).Float(), G: seed.With(1).Float(), B: seed.With(2).Float()}
		}
	default:
		c = s.Layers[p-PassLayers]
	}
	if !(math.Abs(c.R)+math.Abs(c.G)+math.Abs(c.B) < brightest) {
		c = c.Map(finite)
	}
	return c
}

// brightest is the greatest value of a sample; sums of them still fit a float32.
const brightest = 1e30

func finite(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return geom.Clamp(x, -brightest, brightest)
}

// NewFilm returns an empty film with a layer for each pass.
func NewFilm(region image.Rectangle, passes ...Pass) *film.Film {
	layers := make([]film.Layer, len(passes))
	for i, p := range passes {
		layers[i] = film.Layer{Name: p.String(), Content: int(p), Blends: p.Blends()}
	}
	return film.New(region, layers...)
}

// PassesOf undoes [NewFilm].
func PassesOf(f *film.Film) (passes []Pass) {
	for _, layer := range f.Layers {
		passes = append(passes, Pass(layer.Content))
	}
	return passes
}
