package trace

import (
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/sampling"
	"irradia/scenes"
)

// A view is what a scene knows of its camera.
type view struct {
	perWidth, perHeight float64
	pixelSize           float64 // where rays start
	pixelAngle          float64 // in radians
	aperture            *aperture
	fromWorld           *geom.Affine // to the camera's axes; nil unless the picture is flat
	origin              geom.Vec     // of the middle ray
	inside              MediumStack  // around the camera
	tinted              bool         // one of those solids fades or absorbs light
	wandering           bool         // rays start at many points, and may do so in different bodies
}

func (s *Scene) newView() view {
	camera := &s.Camera
	v := view{perWidth: 1 / float64(s.Width), perHeight: 1 / float64(s.Height), aperture: newAperture(&camera.Lens)}
	x, y := float64(s.Width/2)+0.5, float64(s.Height/2)+0.5
	middle, _ := s.steadyRay(&v, x, y)
	for _, step := range [...]geom.Vec2{{X: -1}, {Y: -1}} {
		if next, ok := s.steadyRay(&v, x+step.X, y+step.Y); ok {
			v.pixelSize = max(v.pixelSize, next.Origin.Sub(middle.Origin).Len())
			v.pixelAngle = max(v.pixelAngle, next.Dir.Sub(middle.Dir).Len())
		}
	}
	if v.pixelSize == 0 && v.pixelAngle == 0 {
		v.pixelAngle = v.perWidth
	}
	v.fromWorld, v.origin = flatView(camera), middle.Origin
	if bodies := s.hasBodies(); bodies || s.hazy {
		v.inside, v.wandering = s.solidsAt(middle.Origin), bodies && v.pixelSize > 0
		v.tinted = slices.ContainsFunc(v.inside, Solid.tints)
	}
	return v
}

// ClearView reports whether nothing between surfaces dims the light around the camera.
func (s *Scene) ClearView() bool { return !s.hazy && !s.view.tinted }

// steadyRay returns the ray through a place given in pixels, without the camera's bumps or lens.
func (s *Scene) steadyRay(v *view, x, y float64) (geom.Ray, bool) {
	camera := &s.Camera
	if camera.Mesh != nil {
		return camera.MeshRay(x, y, s.Width, s.Height, 0)
	}
	return camera.Ray(float64(x*v.perWidth)-0.5, 0.5-float64(y*v.perHeight))
}

// Footprint returns the width of one pixel, in scene units, at some distance along a camera path. It ignores slant.
func (s *Scene) Footprint(distance float64) float64 {
	return s.view.pixelSize + float64(s.view.pixelAngle*distance)
}

// RaysPerPixel is the most rays that the camera itself asks for.
func (s *Scene) RaysPerPixel() int {
	switch camera := &s.Camera; {
	case camera.Mesh != nil:
		return camera.Mesh.RaysPerPixel
	case camera.Lens.Radius != 0:
		return max(camera.Lens.MaxSamples, 2)
	}
	return 1
}

// Streams of a pixel's seed.
const (
	placeStream = 1<<32 + iota
	lensStream
	sampleStream
	timeStream = placeStream - 1
)

// A CameraSample chooses one ray of the camera.
type CameraSample struct {
	Pixel geom.Vec2 // from the picture's top left corner
	Lens  geom.Vec2 // in lens radii
	Time  float64   // from -½ to ½ while the shutter is open
	Seed  sampling.Seed

	// It is number Index within its pixel, and stands for one part in Count of it, or for all if that is 0.
	// Shading may spend that part of a pixel's rays on it, and stratify them by Index and [Scene.PixelSeed].
	Index, Count int
}

// SampleAt returns the sample through (x, y), and through a random place on the lens.
func (s *Scene) SampleAt(x, y float64, seed sampling.Seed) CameraSample {
	c := CameraSample{Pixel: geom.Vec2{X: x, Y: y}, Seed: seed}
	if s.Camera.Lens.Radius != 0 {
		c.Lens = s.OnLens(seed.With(lensStream).Vec2())
	}
	return c
}

// OnLens maps the unit square evenly to the lens's opening, in lens radii.
func (s *Scene) OnLens(u geom.Vec2) geom.Vec2 { return s.view.aperture.sample(u) }

// PixelSample returns sample number index of a pixel. Any prefix of a pixel's
// samples is well spread over its square and over the lens.
func (s *Scene) PixelSample(x, y, index int) CameraSample {
	seed := s.PixelSeed(x, y)
	place := sampling.Shuffled(uint32(index), seed.With(placeStream))
	c := CameraSample{Pixel: geom.Vec2{X: float64(x) + place.X, Y: float64(y) + place.Y}, Index: index, Seed: seed.With(sampleStream + uint64(index))}
	if s.Camera.Lens.Radius != 0 {
		c.Lens = s.OnLens(sampling.Shuffled(uint32(index), seed.With(lensStream)))
	}
	if s.Motion != nil {
		c.Time = sampling.Shuffled(uint32(index), seed.With(timeStream)).X - 0.5
	}
	return c
}

// BlurSample is like [Scene.PixelSample] with a time, but its samples are well spread over pixel, lens and shutter at once.
func (s *Scene) BlurSample(x, y, index int) CameraSample {
	seed := s.PixelSeed(x, y)
	u := sampling.Sobol5(uint32(index), seed.With(placeStream))
	c := CameraSample{Pixel: geom.Vec2{X: float64(x) + u[1], Y: float64(y) + u[2]}, Time: u[0] - 0.5, Index: index, Seed: seed.With(sampleStream + uint64(index))}
	if s.Camera.Lens.Radius != 0 {
		c.Lens, c.Time, c.Pixel.X = s.OnLens(geom.Vec2{X: u[0], Y: u[1]}), u[4]-0.5, float64(x)+u[3]
	}
	return c
}

// CameraRay returns the ray of a sample, and how far it reaches. It reports false where the picture is empty.
func (s *Scene) CameraRay(c *CameraSample) (ray geom.Ray, reach float64, ok bool) {
	camera := &s.Camera
	if m := camera.Mesh; m != nil {
		ray, ok = camera.MeshRay(c.Pixel.X, c.Pixel.Y, s.Width, s.Height, c.Index%m.RaysPerPixel)
		return ray, m.Reach, ok
	}
	if c.Time != 0 && s.Motion != nil {
		moved := *camera
		s.Motion.moveCamera(&moved, c.Time)
		camera = &moved
	}
	a, b := float64(c.Pixel.X*s.view.perWidth)-0.5, 0.5-float64(c.Pixel.Y*s.view.perHeight)
	ray, ok = camera.Ray(a, b)
	if c.Lens != (geom.Vec2{}) {
		ray = camera.ThroughLens(ray, c.Lens)
	}
	if camera.Normal != nil {
		ray.Dir = camera.Bend(ray.Dir, a, b)
	}
	return ray, math.Inf(1), ok && ray.Dir.Len2() > 0.5
}

// Empty returns the share of a pixel that stays clear where nothing covers it.
func (s *Scene) Empty() float64 {
	if s.Alpha {
		return 1
	}
	return 0
}

// CameraPath returns the path that starts with a ray of the camera. It ends all earlier paths of the shader.
func (sh *Shader) CameraPath(ray geom.Ray, seed sampling.Seed) PathState {
	sh.Reset()
	return PathState{
		Ray: ray, Throughput: geom.Grey(1), Inside: sh.aroundCamera(ray.Origin), Seed: seed,
		Clear: sh.scene.Empty(), Hidden: scenes.NoImage, Weight: 1, Level: 1,
	}
}

// An aperture is the shape of a lens's opening. A nil aperture is a disc.
type aperture struct{ cells *sampling.Table }

const apertureSide = 128

func newAperture(lens *scenes.Lens) *aperture {
	if lens.Bokeh == nil || lens.Radius == 0 {
		return nil
	}
	weights, total := make([]float64, apertureSide*apertureSide), 0.0
	for i := range weights {
		p := geom.V(float64(i%apertureSide)+0.5, float64(i/apertureSide)+0.5, 0).Scale(1.0 / apertureSide)
		weights[i] = max(lens.Bokeh.At(p, &material.Site{Point: p}).Grey(), 0)
		total += weights[i]
	}
	if !(total > 0) {
		return nil
	}
	return &aperture{sampling.NewTable(weights)}
}

// sample maps u to a place on the lens, in lens radii.
func (a *aperture) sample(u geom.Vec2) geom.Vec2 {
	if a == nil {
		return sampling.Disk(u)
	}
	cell, rest := a.cells.Pick(u.Y)
	return geom.Vec2{
		X: float64((float64(cell%apertureSide)+u.X)*(2.0/apertureSide)) - 1,
		Y: float64((float64(cell/apertureSide)+rest)*(2.0/apertureSide)) - 1,
	}
}
