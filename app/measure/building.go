package measure

import (
	"context"
	"math"
	"sync/atomic"

	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/lights/daylight"
	"irradia/pretrace"
	"irradia/scenes"
	"irradia/scenes/model"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/path"
)

// A building is a scene, made ready for meters.
type building struct {
	*direct.Scene
	fromFile geom.Vec    // factors that turn the file's coordinates into the scene's, and back
	compass  [3]geom.Vec // east, up and north in the scene
	size     float64

	// These are nil unless the cache serves the meters.
	cached *direct.Scene
	light  *pretrace.Light

	threads  int
	progress func(share float64)
}

// newBuilding prepares a scene with all its bounces, and none of the habits by which POV-Ray bends indirect light.
func (s *Study) newBuilding(scene scenes.Scene, bounces int, rightHanded bool) *building {
	b := &building{fromFile: geom.Splat(1), progress: func(float64) {}}
	if rightHanded {
		b.fromFile.Z = -1
	}
	up, east := model.UpOf(scene.Camera.Right.Unit(), scene.Camera.Up.Unit()), geom.Vec{X: 1}
	if s.Up != (geom.Vec{}) {
		up = s.Up.Mul(b.fromFile)
	}
	if up.X != 0 {
		east = geom.Vec{Y: 1}
	}
	b.compass = [3]geom.Vec{east, up, east.Cross(up)}
	if s.Overcast || s.Year != nil {
		scene.Lights, scene.Atmosphere.Sky, scene.Atmosphere.Background = nil, nil, geom.RGBFT{}
	}
	if s.Overcast {
		sky, _ := daylight.Overcast().Lamps(daylight.GroundReflectance, geom.Grey(1))
		sky.Axes, scene.Lights = b.compass, []scenes.Light{{Emitter: sky}}
	}
	if s.Year != nil && !scene.Settings.Physical { // in POV-Ray's scenes the ray that finds the sky counts as a bounce
		bounces = min(bounces+1, trace.MaxBounces)
	}
	options := trace.Options{Width: 1, Height: 1, Radiosity: &scenes.Radiosity{Bounces: bounces}, TrackMedia: scene.Settings.Physical, Unfiltered: true}
	b.Scene = direct.NewScene(trace.NewScene(&scene, options, nil), direct.Options{ByPaths: true})
	if bounds := b.World.Bounds(); !bounds.Empty() {
		b.size = bounds.Size().Len()
	}
	return b
}

// bounds returns those of all finite objects, in the file's coordinates.
func (b *building) bounds() geom.Box {
	box := b.World.Bounds()
	return geom.EmptyBox().Extend(box.Min.Mul(b.fromFile)).Extend(box.Max.Mul(b.fromFile))
}

// up returns the way up, in the file's coordinates.
func (b *building) up() geom.Vec { return b.compass[1].Mul(b.fromFile) }

// outdoors returns the lux on open ground if an overcast sky is the only light, and otherwise 0.
func (b *building) outdoors() float64 {
	if up := b.compass[1]; len(b.Lights) == 1 && b.Sky(up).IsBlack() {
		if sky, ok := b.Lights[0].Emitter.(*lights.Sky); ok && daylight.IsOvercast(sky, up) {
			return lux(sky.Irradiance(&lights.Receiver{Normal: up}))
		}
	}
	return 0
}

func lux(irradiance geom.RGB) float64 { return float64(irradiance.Luminance() * lights.LumensPerWatt) }

// place leaves a margin: meshes round their corners to float32, and a point on one must still be in front of it.
func (b *building) place(m *path.Meter, p Point) {
	m.Place(p.At.Mul(b.fromFile), p.Normal.Mul(b.fromFile), 0x1p-22*max(b.size, 0x1p-20*p.At.Len()))
}

// seed comes from the place, so that the order of the points does not matter.
func (p Point) seed() sampling.Seed {
	seed := sampling.Seed(1)
	for axis := range 3 {
		seed = seed.With(math.Float64bits(p.At.Axis(axis)))
	}
	return seed
}

// each does so many tasks, with a meter for each worker.
func (b *building) each(ctx context.Context, tasks int, do func(worker int, m *path.Meter, task int)) error {
	var done atomic.Int64
	meters := make([]*path.Meter, parallel.Workers(b.threads))
	return parallel.For(ctx, len(meters), tasks, func(worker, task int) {
		if meters[worker] == nil {
			meters[worker] = path.NewMeter(b.Scene)
		}
		do(worker, meters[worker], task)
		b.progress(float64(done.Add(1)) / float64(tasks))
	})
}
