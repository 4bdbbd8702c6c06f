package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/sampling"
	"irradia/scenes"
)

// A view is what a stage knows of its camera.
type view struct {
	perWidth, perHeight float64
	pixelSize           float64 // where rays start
	pixelAngle          float64 // in radians
	aperture            *aperture
	inside              []solid // around the camera
	wandering           bool    // rays start at many points, and may do so in different bodies
}

func (s *Stage) newView() view {
	camera := &s.Scene.Camera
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
	if bodies := s.hasBodies(); bodies || s.air.viewed {
		v.inside, v.wandering = s.solidsAt(middle.Origin), bodies && v.pixelSize > 0
	}
	return v
}

// steadyRay returns the ray through a place given in pixels, without the camera's bumps or lens.
func (s *Stage) steadyRay(v *view, x, y float64) (geom.Ray, bool) {
	camera := &s.Scene.Camera
	if camera.Mesh != nil {
		return camera.MeshRay(x, y, s.Width, s.Height, 0)
	}
	return camera.Ray(float64(x*v.perWidth)-0.5, 0.5-float64(y*v.perHeight))
}

// Footprint returns the width of one pixel, in scene units, at a receiver of a camera path. It ignores slant.
func (s *Stage) Footprint(r *Receiver) float64 { return s.view.footprint(r.Distance) }

func (v *view) footprint(distance float64) float64 {
	return v.pixelSize + float64(v.pixelAngle*distance)
}

// raysPerPixel is the most rays that the camera itself asks for.
func (s *Stage) raysPerPixel() int {
	switch camera := &s.Scene.Camera; {
	case camera.Mesh != nil:
		return camera.Mesh.RaysPerPixel
	case camera.Lens.Radius != 0:
		return max(camera.Lens.MaxSamples, 2)
	}
	return 1
}

// Camera traces the ray through (x, y), in pixels from the picture's top left
// corner. The sample is valid until the next camera ray.
func (t *Tracer) Camera(x, y float64, seed sampling.Seed) *Sample {
	var lens geom.Vec2
	if t.Stage.Scene.Camera.Lens.Radius != 0 {
		lens = t.Stage.view.aperture.sample(seed.With(lensStream).Vec2())
	}
	return t.look(viewing, x, y, lens, 0, seed)
}

// Probe is like [Tracer.Camera] through the middle of the lens, but finds receivers only.
func (t *Tracer) Probe(x, y float64) *Sample { return t.look(probing, x, y, geom.Vec2{}, 0, 0) }

// Streams of a pixel's seed.
const (
	placeStream = 1<<32 + iota
	lensStream
	sampleStream
)

// PixelSample is [Tracer.Camera] for ray number index of a pixel. Any prefix of
// a pixel's rays is well spread over its square and over the lens.
func (t *Tracer) PixelSample(x, y, index int) *Sample {
	seed := t.Stage.PixelSeed(x, y)
	place := sampling.Shuffled(uint32(index), seed.With(placeStream))
	var lens geom.Vec2
	if t.Stage.Scene.Camera.Lens.Radius != 0 {
		lens = t.Stage.view.aperture.sample(sampling.Shuffled(uint32(index), seed.With(lensStream)))
	}
	return t.look(viewing, float64(x)+place.X, float64(y)+place.Y, lens, index, seed.With(sampleStream+uint64(index)))
}

func (t *Tracer) look(why purpose, x, y float64, lens geom.Vec2, index int, seed sampling.Seed) *Sample {
	s, out := t.Stage, &t.viewed
	t.purpose, t.out, t.solids, t.Pixel = why, out, t.solids[:0], geom.Vec2{X: x, Y: y}
	out.reset()
	out.Normal, out.Albedo = geom.Vec{}, geom.RGB{}
	ray, reach, ok := s.cameraRay(x, y, lens, index)
	if !ok {
		out.Clear = s.clearIfAlpha(1)
		return out
	}
	found := t.cast(ray, reach, scenes.NoImage, &t.hit)
	if found && !s.air.viewed && !s.hasLamps() {
		if m := s.looks[t.hit.Surface.Index].matte; m != nil {
			t.shadeFirstMatte(m, ray.Dir, seed)
			return out
		}
	}
	t.followFirst(&beam{
		ray: ray, gain: geom.Grey(1), weight: 1, clear: s.clearIfAlpha(1),
		level: 1, hidden: scenes.NoImage, inside: t.aroundCamera(ray.Origin), seed: seed,
	}, found)
	return out
}

func (s *Stage) clearIfAlpha(share float64) float64 {
	if s.Alpha {
		return share
	}
	return 0
}

func (s *Stage) cameraRay(x, y float64, lens geom.Vec2, index int) (ray geom.Ray, reach float64, ok bool) {
	camera := &s.Scene.Camera
	if m := camera.Mesh; m != nil {
		ray, ok = camera.MeshRay(x, y, s.Width, s.Height, index%m.RaysPerPixel)
		return ray, m.Reach, ok
	}
	a, b := float64(x*s.view.perWidth)-0.5, 0.5-float64(y*s.view.perHeight)
	ray, ok = camera.Ray(a, b)
	if lens != (geom.Vec2{}) {
		ray = camera.ThroughLens(ray, lens)
	}
	if camera.Normal != nil {
		ray.Dir = camera.Bend(ray.Dir, a, b)
	}
	return ray, math.Inf(1), ok && ray.Dir.Len2() > 0.5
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
