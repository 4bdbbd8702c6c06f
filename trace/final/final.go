// Package final turns a scene and its indirect light into pixels, with as few rays as keep the edges smooth.
//
// Every pixel first gets one shaded ray through its centre, and most need no more. Three things ask for more:
// a break between neighbours (survey.go, edge.go), a thing whose bounds say that it may slip between those rays
// (detail.go), and a lens or a shutter that changes what the ray sees (blur.go). Where it can, a
// further ray only finds what it meets, and takes the colour of another that met the same patch.
package final

import (
	"context"
	"image"
	"math/bits"
	"slices"

	"irradia/internal/film"
	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/layers"
	"irradia/trace/whitted"
)

// Indirect is a source of diffuse indirect light.
type Indirect interface {
	// Mean returns the cosine-weighted mean of the radiance that arrives at r.
	// It may cast gather rays with t, and is called from many goroutines.
	Mean(t *whitted.Tracer, r *whitted.Receiver, pixel Pixel) geom.RGB
}

// A SkyGatherer is an [Indirect] whose means also hold the direct light of a sky.
type SkyGatherer interface {
	SkyShare(r *whitted.Receiver) geom.RGB
}

// A Guided is an [Indirect] that knows where the scene is bright.
type Guided interface {
	NewGuide() whitted.Guide
}

// A Pixel tells for which ray of the camera light is wanted.
type Pixel struct {
	At    geom.Vec2 // from the picture's top left corner
	Extra bool      // it is one of many rays for its pixel, so its light may be noisier
}

// Options say how the final pass is made.
type Options struct {
	Indirect  Indirect // nil for none
	Antialias Antialias
	Layers    *layers.Plan // nil for none
	GlossRays int          // for a pixel that shows only rough metal; 0 for the default
	Walks     int          // for a pixel, through media; 0 for the default

	// Moments divide the time that the shutter is open evenly, and each has its [trace.Motion].
	// The scene itself is then the middle of that time, for which Indirect holds.
	Moments []*direct.Scene

	Threads int // all cores if not positive
}

// An Integrator renders a band of rows in each round. A pixel depends on nothing
// but its place, so regions, threads and resuming do not change a bit of it.
type Integrator struct {
	Options
	scene   *direct.Scene
	workers []*worker

	film    *film.Film
	passes  []trace.Pass
	sky     SkyGatherer    // nil unless a pass tells its light from indirect light
	probes  *direct.Probes // may be nil
	metered bool           // a pass wants the illuminance
	height  int            // of a band
	grid    *grid          // nil if pixels do not look at their neighbours

	// These serve [AntialiasEdges], and an open shutter.
	details     *detailMap
	patterns    patterns
	highlights  highlightFilter
	keenness    float64
	moments     []moment
	blurs       bool
	recalls     bool
	sharesGloss bool
	sharesWalks bool
}

// New returns the final pass of a scene.
func New(scene *direct.Scene, options Options) *Integrator {
	options.Antialias = options.Antialias.withDefaults()
	return &Integrator{Options: options, scene: scene, workers: make([]*worker, parallel.Workers(options.Threads))}
}

// A band is rendered in two sweeps: one ray for each pixel, and then more
// where neighbours disagree. Workers take runs of pixels within a row.
const (
	runLength           = 64
	bandPixelsPerWorker = 8192
)

func (r *Integrator) start(f *film.Film) {
	r.film, r.passes = f, trace.PassesOf(f)
	r.metered = slices.Contains(r.passes, trace.PassIlluminance)
	if r.scene.GathersLights() && r.extraPasses() > 0 {
		r.sky, _ = r.Indirect.(SkyGatherer)
	}
	r.findMoments()
	r.probes = r.scene.NewProbes()
	if len(r.moments) > 0 || r.Antialias.Method == AntialiasEdges && (r.scene.Camera.Mesh == nil || r.scene.RaysPerPixel() == 1) {
		r.blurs = len(r.moments) > 0 || r.scene.RaysPerPixel() > 1
		r.recalls = r.blurs && r.mayRecall()
		r.patterns, r.highlights = newPatterns(r.Antialias.Samples), newHighlightFilter(r.Antialias.Display)
		r.keenness = r.Antialias.keenness()
		r.sharesGloss = r.scene.HasPhysical() && !r.blurs
		r.sharesWalks = r.scene.HasWalks() && !r.blurs && r.Layers == nil
		r.details = newDetailMap(r.scene, r.moments, r.gridAround(f.Region))
	}
	// With its neighbouring rows, a band fills a power of two.
	margins := 2 * r.margin()
	rows := min(bandPixelsPerWorker*len(r.workers)/f.Region.Dx(), f.Region.Dy()+margins-1)
	r.height = 1<<bits.Len(uint(max(rows, margins))) - margins
	if r.details != nil || r.Antialias.Method != AntialiasOff && r.scene.RaysPerPixel() == 1 {
		r.grid = newGrid(r.gridAround(f.Region), r.height+margins, r.extraPasses())
	}
}

// margin is how far a pixel looks for its neighbours.
func (r *Integrator) margin() int {
	if r.recalls {
		return recallReach
	}
	if r.blurs {
		return blurReach
	}
	if r.sharesWalks {
		return max(walksMargin(r.scene.Scene), glossReach)
	}
	if r.sharesGloss {
		return glossReach
	}
	return 1
}

// Round implements [trace.Integrator].
func (r *Integrator) Round(ctx context.Context, f *film.Film, progress func(float64)) (done bool, err error) {
	if r.film == nil {
		r.start(f)
	}
	region, rows := f.Region, f.Rows()
	band := image.Rect(region.Min.X, region.Min.Y+rows, region.Max.X, min(region.Min.Y+rows+r.height, region.Max.Y))
	sweep := func(area image.Rectangle, from float64, visit func(w *worker, left, right, y int)) error {
		return r.sweep(ctx, area, visit, func(share float64) {
			progress((float64(rows) + float64((from+float64(share/2))*float64(band.Dy()))) / float64(region.Dy()))
		})
	}
	if r.grid != nil && !band.Empty() {
		fresh := r.gridAround(band)
		fresh.Min.Y = max(fresh.Min.Y, r.grid.bottom)
		if err := sweep(fresh, 0, (*worker).firstSamples); err != nil {
			return false, err
		}
		r.grid.bottom = fresh.Max.Y
	}
	if r.sharesGloss && !band.Empty() {
		fresh := band.Inset(poolReach - glossReach).Intersect(r.grid.area)
		fresh.Min.Y = max(fresh.Min.Y, r.grid.pooled)
		if err := r.sweep(ctx, fresh, (*worker).poolGloss, func(float64) {}); err != nil {
			return false, err
		}
		r.grid.pooled = fresh.Max.Y
	}
	if err := sweep(band, 0.5, (*worker).finishRun); err != nil {
		return false, err
	}
	if r.probes != nil {
		r.probes.Forget(band.Max.Y)
	}
	for row := range band.Dy() {
		f.Samples[rows+row] = 1
	}
	progress(float64(rows+band.Dy()) / float64(region.Dy()))
	return band.Max.Y == region.Max.Y, nil
}

// Counts implements [trace.Integrator].
func (r *Integrator) Counts() (counts trace.Counts) {
	for _, w := range r.workers {
		if w == nil {
			continue
		}
		counts.Add(w.still.Counts)
		for _, t := range w.tracers {
			if t != nil {
				counts.Add(t.Counts)
			}
		}
	}
	return counts
}

// extraPasses counts the colours that a sample holds beside its own.
func (r *Integrator) extraPasses() int {
	if slices.Equal(r.passes, []trace.Pass{trace.PassBeauty}) {
		return 0
	}
	return len(r.passes)
}

// gridAround returns the places of the first rays that the given pixels look at.
func (r *Integrator) gridAround(pixels image.Rectangle) image.Rectangle {
	if r.Antialias.Method == AntialiasRecursive {
		return image.Rectangle{Min: pixels.Min, Max: pixels.Max.Add(image.Pt(1, 1))}
	}
	return pixels.Inset(-r.margin()).Intersect(image.Rect(0, 0, r.scene.Width, r.scene.Height))
}

// sweep visits the places of area, a run at a time.
func (r *Integrator) sweep(ctx context.Context, area image.Rectangle, visit func(w *worker, left, right, y int), progress func(float64)) error {
	across := (area.Dx() + runLength - 1) / runLength
	runs := across * area.Dy()
	return parallel.For(ctx, r.Threads, runs, func(worker, run int) {
		if r.workers[worker] == nil {
			r.workers[worker] = newWorker(r)
		}
		left, y := area.Min.X+run%across*runLength, area.Min.Y+run/across
		visit(r.workers[worker], left, min(left+runLength, area.Max.X), y)
		if worker == 0 && run%across == 0 {
			progress(float64(run) / float64(runs))
		}
	})
}

// A grid keeps the latest rows of first samples, one for each pixel's centre or corner.
type grid struct {
	area   image.Rectangle
	bottom int        // the first row that is not traced yet
	pooled int        // and the first whose gloss is not pooled
	rows   [][]sample // a ring, whose length is a power of two
}

func newGrid(area image.Rectangle, height, passes int) *grid {
	rows := slices.Collect(slices.Chunk(newSamples(area.Dx()*height, passes), area.Dx()))
	return &grid{area: area, rows: rows}
}

// at returns the sample at a place, or the nearest one if the place is off the picture.
func (g *grid) at(x, y int) *sample {
	x, y = min(max(x, g.area.Min.X), g.area.Max.X-1), min(max(y, g.area.Min.Y), g.area.Max.Y-1)
	return &g.row(y)[x-g.area.Min.X]
}

func (g *grid) row(y int) []sample { return g.rows[y&(len(g.rows)-1)] }
