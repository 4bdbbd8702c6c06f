package shot

import (
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/whitted"
)

// A spot is a point that a camera sees.
type spot struct {
	point     geom.Vec
	footprint float64 // the size of a pixel there
}

// sampleSpots returns spots from all over the frame's picture.
func (f *frame) sampleSpots() []spot {
	const rays = 256
	if f.spots == nil {
		f.spots = make([]spot, 0, rays)
		tracer := whitted.NewTracer(f.Scene)
		for i := range rays {
			if seen := f.probe(tracer, i); seen.Surface != nil {
				f.spots = append(f.spots, spot{seen.Point, f.Scene.Footprint(seen.Distance)})
			}
		}
	}
	return f.spots
}

// probe traces the i-th of a row of camera rays that spread evenly over the picture.
func (f *frame) probe(t *whitted.Tracer, i int) *whitted.Sample {
	u := sampling.Sobol(uint32(i), 1)
	return t.Probe(float64(u.X*float64(f.Scene.Width)), float64(u.Y*float64(f.Scene.Height)))
}

// sees returns the size of a pixel at a point, and whether the camera sees it.
// One that bends straight lines is taken to look all around.
func (f *frame) sees(point geom.Vec) (footprint float64, ok bool) {
	const short = 0.99 // of the way, so that the point's own surface does not hide it
	scene, eye := f.Scene, f.Scene.Camera.Location
	if scene.Flat() {
		pixel, ahead := scene.Project(point)
		if !(ahead > 0 && pixel.X >= 0 && pixel.Y >= 0 && pixel.X <= float64(scene.Width) && pixel.Y <= float64(scene.Height)) {
			return 0, false
		}
		ray, _, _ := scene.CameraRay(&trace.CameraSample{Pixel: pixel})
		eye = ray.Origin
	}
	way := point.Sub(eye)
	return scene.Footprint(way.Len()), scene.World.Sight(geom.Ray{Origin: eye, Dir: way.Unit()}, short*way.Len(), scenes.NoImage) != world.Blocked
}

// novelty returns the share of a frame's picture that some others do not show. What they show from further away counts in part.
func novelty(f *frame, others []*frame) (share float64) {
	spots := f.sampleSpots()
	for _, s := range spots {
		shown := 0.0
		for i := len(others) - 1; i >= 0 && shown < 1; i-- {
			if footprint, ok := others[i].sees(s.point); ok {
				shown = max(shown, min(geom.Square(s.footprint/footprint), 1))
			}
		}
		share += (1 - shown) / float64(len(spots))
	}
	return share
}

// extent returns how much some frames show together, in pictures. Their records cost about that many stills'.
func extent(frames []*frame) float64 {
	sum := 1.0
	for i := 1; i < len(frames); i++ {
		if frames[i].view != frames[i-1].view {
			sum += novelty(frames[i], frames[:i])
		}
	}
	return sum
}

// cuts reports whether most of either frame's picture is not in the other's.
func cuts(a, b *frame) bool {
	return a.view != b.view && max(novelty(a, []*frame{b}), novelty(b, []*frame{a})) > 0.5
}
