package trace

import (
	"context"
	"image"
	"math"

	"irradia/internal/plumbing/parallel"
	"irradia/internal/sampling"
	"irradia/scenes/world"
)

// ReadTexturesAhead follows a few paths from a part of the picture, so that the images which they meet are decoded side by side.
// A render's threads work on neighbouring pixels, and would all wait for one image after another.
func (s *Scene) ReadTexturesAhead(ctx context.Context, region image.Rectangle) {
	const (
		paths = 512
		lanes = 64 // so many that some go on while most wait
	)
	if len(s.Images.Waiting()) == 0 {
		return
	}
	_ = parallel.For(ctx, lanes, paths, func(_, i int) { // the render will meet the context's error too
		u := sampling.Sobol(uint32(i), 0)
		x, y := float64(region.Min.X)+float64(u.X*float64(region.Dx())), float64(region.Min.Y)+float64(u.Y*float64(region.Dy()))
		s.shadeAlong(s.SampleAt(x, y, sampling.Seed(i)))
	})
}

// shadeAlong shades the first few hits of one path, for what that decodes.
func (s *Scene) shadeAlong(c CameraSample) {
	const hits = 3
	ray, _, ok := s.CameraRay(&c)
	if !ok {
		return
	}
	var hit world.Hit
	var at Interaction
	sh := s.NewShader()
	path := sh.CameraPath(ray, c.Seed)
	path.Cone = s.PixelCone(1)
	for n := 0; n < hits && s.World.Intersect(path.Ray, math.Inf(1), path.Hidden, &hit); n++ {
		if branches := sh.Shade(&hit, &path, &at, nil); len(branches) > 0 {
			path = branches[0]
			continue
		}
		seed := c.Seed.With(uint64(n))
		drawn, ok := at.BSDF.Sample(at.Out, [3]float64{seed.With(0).Float(), seed.With(1).Float(), seed.With(2).Float()})
		if !ok || s.Radiosity == nil {
			return
		}
		path = sh.Scatter(&at, &path, &drawn, seed)
	}
}
