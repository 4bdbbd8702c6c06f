package path

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"irradia/internal/film"
	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/layers"
	"irradia/trace/path/guiding"
)

// Options say when a render is done: at the first of its limits. A zero limit does not count.
type Options struct {
	Samples   int // paths per pixel
	TimeLimit time.Duration
	Noise     float64 // as [film.Film.Noise] measures it
	Threads   int     // all cores if not positive

	Adaptive bool         // noisy pixels get more of the paths, if there are enough and no time limit
	Guided   bool         // paths are sent where light comes from, if there are enough
	Layers   *layers.Plan // nil for none
	Indirect Indirect     // if not nil, it replaces the indirect light of the paths
}

// An Indirect finds indirect light by other means than paths from each pixel.
type Indirect interface {
	// Step returns how many samples a pixel the round adds that follows so many.
	Step(samples int) int

	// Splat adds to sums the mean light of the samples in [from, to).
	Splat(ctx context.Context, sums *film.Splats, from, to int) error

	// Counts tells how many rays it has cast.
	Counts() trace.Counts
}

const (
	// Rounds double the paths, by at most this many. More at a time keep a pixel's rays in the CPU's caches.
	longestRound = 16
	// With fewer paths than this the estimate of noise misses rare bright ones.
	trustNoiseFrom = 16
)

// An Integrator adds paths to every pixel in each round. The rounds are always the
// same, so a pixel's bits depend on its number of paths alone: not on threads, regions or resuming.
type Integrator struct {
	Options
	scene    *direct.Scene
	walkers  []*walker // by worker
	started  time.Time
	metered  bool           // the film wants the illuminance
	denoised bool           // the film wants the denoiser's guides
	guide    *guiding.Guide // nil for none
	efforts  *effortMap     // nil if all pixels get the same
	needed   float64        // the paths per pixel that the noise target seems to need
	splats   *film.Splats   // of the round under way; nil without Indirect
}

// New returns a path tracer of a scene, which must have indirect light.
func New(scene *direct.Scene, options Options) *Integrator {
	if options.Samples <= 0 {
		options.Samples = math.MaxInt32
	}
	walkers := make([]*walker, parallel.Workers(options.Threads))
	return &Integrator{Options: options, scene: scene, walkers: walkers, started: time.Now(), needed: math.Inf(1)}
}

// Round implements [trace.Integrator].
func (r *Integrator) Round(ctx context.Context, f *film.Film, progress func(float64)) (done bool, err error) {
	f.MeasureNoise()
	from, passes := f.Least(), trace.PassesOf(f)
	if r.done(f, from) {
		return true, nil
	}
	r.denoised, r.metered = slices.Contains(passes, trace.PassGuideAlbedo), slices.Contains(passes, trace.PassIlluminance)
	if err := r.train(ctx); err != nil {
		return false, err
	}
	if r.efforts == nil && r.Adaptive && r.Samples >= adaptFrom && r.TimeLimit == 0 {
		if r.efforts, err = r.pilot(ctx, f.Region); err != nil {
			return false, err
		}
	}
	to := from + min(max(from, 1), longestRound, r.Samples-from)
	if r.efforts != nil {
		to = max(to, 1/leastEffort)
	}
	if r.Indirect != nil {
		to, r.splats = from+min(r.Indirect.Step(from), r.Samples-from), cmp.Or(r.splats, new(film.Splats))
		r.splats.Reset(f.Region)
		if err := r.Indirect.Splat(ctx, r.splats, from, to); err != nil {
			return false, err
		}
	}
	return false, parallel.For(ctx, r.Threads, len(f.Samples), func(worker, row int) {
		if r.splats == nil && r.late(from) {
			return
		}
		r.walker(worker).advance(f, passes, r.efforts, r.splats, row, to)
		if worker == 0 {
			progress(r.share(geom.Lerp(float64(from), float64(to), float64(row+1)/float64(len(f.Samples)))))
		}
	})
}

func (r *Integrator) walker(worker int) *walker {
	if r.walkers[worker] == nil {
		w := newWalker(r.scene)
		w.tally, w.Witnessing = r.Layers.NewTally(w.Sampler), r.Layers != nil
		if r.denoised {
			w.guides = new(trace.Guides)
		}
		if r.metered {
			w.meter = NewMeter(r.scene)
		}
		r.walkers[worker] = w
	}
	r.walkers[worker].guide = r.guide
	return r.walkers[worker]
}

// Counts implements [trace.Integrator].
func (r *Integrator) Counts() (counts trace.Counts) {
	if r.Indirect != nil {
		counts = r.Indirect.Counts()
	}
	for _, w := range r.walkers {
		if w != nil {
			counts.Add(w.Counts)
		}
	}
	return counts
}

func (r *Integrator) done(f *film.Film, samples int) bool {
	if r.Noise > 0 && samples >= trustNoiseFrom {
		r.needed = float64(samples) * geom.Square(f.Noise()/r.Noise)
	}
	return samples >= r.Samples || float64(samples) >= r.needed || r.late(samples)
}

// late reports whether time is up, which it never is before each pixel has a path.
func (r *Integrator) late(samples int) bool {
	return r.TimeLimit > 0 && samples > 0 && time.Since(r.started) >= r.TimeLimit
}

// share returns how much of the render is done at so many paths a pixel.
func (r *Integrator) share(samples float64) float64 {
	share := samples / min(float64(r.Samples), r.needed)
	if r.TimeLimit > 0 {
		share = max(share, time.Since(r.started).Seconds()/r.TimeLimit.Seconds())
	}
	return min(share, 1)
}

// advance brings one row of the film up to the given number of paths, times each pixel's effort.
func (w *walker) advance(f *film.Film, passes []trace.Pass, efforts *effortMap, splats *film.Splats, row, samples int) {
	from, y, sums := f.Samples[row], f.Region.Min.Y+row, make([]geom.RGB, len(passes))
	if from >= samples {
		return
	}
	for x := f.Region.Min.X; x < f.Region.Max.X; x++ {
		var alpha float64
		var halves [2]float64
		clear(sums)
		effort := efforts.at(x, y)
		first, end := int(math.Ceil(float64(from)*effort)), int(math.Ceil(float64(samples)*effort))
		each, worth := 1/float64(end-first), float64(samples-from)/float64(end-first)
		for n := first; n < end; n++ {
			sample := w.trace(x, y, n)
			if splats != nil {
				sample.Indirect = splats.At(x, y)
			}
			for i, pass := range passes {
				sums[i] = sums[i].AddScaled(pass.Of(sample), each)
			}
			alpha += float64(sample.Alpha() * each)
			halves[film.HalfOf(n)] += float64(trace.PassBeauty.Of(sample).Luminance() * worth)
		}
		for i, mean := range sums {
			f.Add(i, x, y, mean, alpha, samples-from)
		}
		f.AddHalves(x, y, halves)
	}
	f.Samples[row] = samples
}
