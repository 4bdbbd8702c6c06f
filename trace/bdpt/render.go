package bdpt

import (
	"context"
	"image"

	"irradia/internal/film"
	"irradia/internal/plumbing/parallel"
	"irradia/internal/sampling"
	"irradia/trace"
	"irradia/trace/path"
)

// New returns a bidirectional path tracer, which merges vertices too if the radius of its first round is not 0.
func New(scene *Scene, radius float64, options path.Options) trace.Integrator {
	r := &renderer{scene: scene, firstRadius: radius, Walkers: scene.NewWalkers(options.Threads)}
	r.bands = (scene.Width*scene.Height + mostPaths - 1) / mostPaths
	r.rows = (scene.Height + r.bands - 1) / r.bands
	r.bands, r.bundles = (scene.Height+r.rows-1)/r.rows, make([]bundle, r.rows)
	options.Indirect = r
	return path.New(scene.Direct, options)
}

// mostPaths is about how many paths from the lights are kept at a time.
const mostPaths = 1 << 16

// A renderer gives each pixel one path from the camera and one from a light in each round. It goes by bands of
// rows, and a band merges its own paths only. A region needs the lights' paths of all bands, since they land anywhere.
type renderer struct {
	Walkers
	scene       *Scene
	bands, rows int
	bundles     []bundle // by row of the band
	firstRadius float64  // 0 if nothing is merged
	grid        grid
}

// A bundle holds the paths from the lights for one row of pixels.
type bundle struct {
	vertices []vertex
	starts   []int // by path, with one more for the end
	splats   []film.Splat
}

// Streams of the scene's seed and of a pixel's.
const (
	lightStream = 4<<34 + iota
	cameraStream
)

// Step implements [path.Indirect].
func (*renderer) Step(int) int { return 1 }

// Splat implements [path.Indirect].
func (r *renderer) Splat(ctx context.Context, sums *film.Splats, round, _ int) error {
	s := r.scene
	r.grid.radius, r.grid.paths = float64(r.firstRadius*shrunk(round)), r.rows*s.Width
	for _, w := range r.Walkers {
		w.lightPaths, w.merge = float64(r.bands*r.grid.paths), power(mergeWorth*r.grid.reach())
	}
	for band := range r.bands {
		top := band * r.rows
		if err := r.traceLights(ctx, sums, round, top); err != nil {
			return err
		}
		if err := r.traceCameras(ctx, sums, round, top); err != nil {
			return err
		}
	}
	return nil
}

// traceLights fills the bundles of the band that starts at some row.
func (r *renderer) traceLights(ctx context.Context, sums *film.Splats, round, top int) error {
	s := r.scene
	for _, w := range r.Walkers {
		w.Reset()
	}
	err := parallel.For(ctx, len(r.Walkers), r.rows, func(worker, row int) {
		w, b := r.Walkers[worker], &r.bundles[row]
		b.vertices, b.starts, b.splats = b.vertices[:0], append(b.starts[:0], 0), b.splats[:0]
		for x := range s.Width {
			// All rounds draw on one sequence, so that each fills the gaps of those before.
			n := (uint64(round)*uint64(r.bands*r.rows)+uint64(top+row))*uint64(s.Width) + uint64(x)
			w.lightNumbers = Sobol{uint32(n), sampling.Seed(s.Seed).With(lightStream).With(n >> 32)}
			b.vertices, b.splats = w.traceLight(&w.lightNumbers, b.vertices, b.splats)
			b.starts = append(b.starts, len(b.vertices))
		}
	})
	for _, b := range r.bundles {
		sums.Add(1, b.splats...)
	}
	return err
}

// traceCameras samples the pixels of the band that starts at some row.
func (r *renderer) traceCameras(ctx context.Context, sums *film.Splats, round, top int) error {
	s, area := r.scene, sums.Region.Intersect(image.Rect(0, top, r.scene.Width, top+r.rows))
	var near *grid
	if r.firstRadius > 0 && !area.Empty() {
		near = &r.grid
		near.fill(r.bundles)
	}
	return parallel.For(ctx, len(r.Walkers), area.Dy(), func(worker, row int) {
		w, y := r.Walkers[worker], area.Min.Y+row
		for b, x := &r.bundles[y-top], area.Min.X; x < area.Max.X; x++ {
			w.cameraNumbers = Sobol{uint32(round), s.PixelSeed(x, y).With(cameraStream)}
			light := w.traceCamera(s.PixelSample(x, y, round), &w.cameraNumbers, b.vertices[b.starts[x]:b.starts[x+1]], near)
			sums.Add(1, film.Splat{Pixel: image.Pt(x, y), Light: light})
		}
	})
}
