package final

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/whitted"
)

// A sample is what one camera ray brings back, or a weighted sum of such.
type sample struct {
	color  geom.RGB
	alpha  float64
	passes []geom.RGB // as in the film; empty if that holds the colour alone

	// Antialiasing compares these.
	tone   geom.RGB // color, on a scale that is even to the eye
	steady geom.RGB // tone, without the light that is noisy
	patch  patch
	paint  trace.Paint // its colour is a tone too

	lookup      lookup // at its first receiver
	gloss       whitted.Gloss
	glossShares []geom.RGB         // by layer; nil without layers
	walked      *whitted.Estimates // nil unless the scene has walks

	pool   glossPool // of a first sample
	lonely bool      // its gloss is strong, and changes too fast for neighbours to share it

	// What more rays have found out about the pixel of a first sample.
	mixed bool    // it holds something that this sample missed
	dull  bool    // rays of a blur may take its colour
	blur  float64 // the step in tone to another place on the lens, or another time
}

func newSamples(n, passes int) []sample {
	samples := make([]sample, n)
	if passes > 0 {
		colors := make([]geom.RGB, n*passes)
		for i := range samples {
			samples[i].passes = colors[i*passes:][:passes]
		}
	}
	return samples
}

// A lookup remembers the indirect light at a point.
type lookup struct {
	surface       *world.Surface
	point, normal geom.Vec
	mean          geom.RGB
}

// serves reports whether r lies on the same smooth patch, within a few pixels.
func (l *lookup) serves(r *whitted.Receiver, footprint float64) bool {
	offset := r.Point.Sub(l.point)
	return l.surface == r.Surface && l.normal.Dot(r.Normal) > 0.995 &&
		offset.Len2() < geom.Square(4*footprint) && math.Abs(offset.Dot(r.Geometric)) < footprint/4
}

// A worker samples pixels for one goroutine.
type worker struct {
	*Integrator
	still   *whitted.Tracer   // of the frame's own scene
	tracers []*whitted.Tracer // by moment; nil until it is needed
	tracer  *whitted.Tracer   // the one in hand
	moment  *moment           // likewise; nil for the frame's own scene

	// The pixel under way.
	seed    sampling.Seed
	place   geom.Vec2 // of its latest ray
	sum     *sample
	weight  float64
	extra   bool     // it has had its first ray
	lookups []lookup // its samples share these
	bright  bool     // a small light may show in it

	anchors   anchors
	walkPools walkPools
	spare     *sample
	centre    sample // a copy of the first sample, with its gloss and its walks shared
	corners   cornerGrid
	contrasts [runLength]bool // of the run under way, by column modulo its length
	edge      edgeScratch
	hit       world.Hit
	samples   []trace.CameraSample
	seen      whitted.Sightings // of those
}

func newWorker(r *Integrator) *worker {
	samples := newSamples(2+hull, r.extraPasses())
	w := &worker{Integrator: r, still: r.newTracer(r.scene), tracers: make([]*whitted.Tracer, len(r.moments)), sum: &samples[0], spare: &samples[1]}
	w.tracer, w.edge.pilots, w.still.Probes = w.still, samples[2:], r.probes
	w.walkPools = walkPools{grid: r.grid, scene: r.scene.Scene}
	if smooth, ok := r.Indirect.(Smooth); ok {
		w.anchors.stride = smooth.Stride()
	}
	return w
}

func (w *worker) startPixel(x, y int) {
	w.seed, w.lookups, w.weight = w.scene.PixelSeed(x, y), w.lookups[:0], 0
	w.anchors.inUse, w.extra, w.still.Neighbours = false, false, nil
	w.bright = w.details != nil && w.details.fine.at(x, y).bright > 0
}

// firstSamples fills a run of places of the grid.
func (w *worker) firstSamples(left, right, y int) {
	offset := 0.5
	if w.Antialias.Method == AntialiasRecursive {
		offset = 0
	}
	w.samples = w.samples[:0]
	for x := left; x < right; x++ {
		w.samples = append(w.samples, trace.CameraSample{Pixel: geom.Vec2{X: float64(x) + offset, Y: float64(y) + offset}, Seed: w.scene.PixelSeed(x, y)})
	}
	w.still.SightCamera(w.samples, &w.seen)
	for i := range w.samples {
		x, c := left+i, &w.samples[i]
		w.startPixel(x, y)
		w.placeAnchors(x, y, offset)
		first := w.grid.at(x, y)
		w.place = c.Pixel
		w.enter(c)
		w.keep(first, w.meter(w.still.CameraAfter(c, &w.seen, i), c), c)
		w.extra, first.mixed = true, false
		if w.blurs {
			first.dull = w.recalls && w.isDull(first, *c)
			first.blur = w.probeBlur(x, y, first)
		}
	}
	if w.details != nil {
		w.scout(left, right, y)
	}
}

func (w *worker) finishRun(left, right, y int) {
	if w.grid != nil && w.details == nil && w.Antialias.Method != AntialiasRecursive {
		w.findContrasts(left, right, y)
	}
	for x := left; x < right; x++ {
		w.finish(x, y)
	}
}

// finish completes one pixel.
func (w *worker) finish(x, y int) {
	w.startPixel(x, y)
	switch {
	case w.details != nil:
		if !w.blurs || !w.sampleBlur(x, y) {
			w.store(x, y, w.sampleEdge(x, y))
			return
		}
	case w.scene.RaysPerPixel() > 1:
		w.sampleLens(x, y)
	case w.grid == nil:
		w.placeAnchors(x, y, 0.5)
		w.develop(w.spare, w.look(w.scene.SampleAt(float64(x)+0.5, float64(y)+0.5, w.seed)), w.seed)
		w.store(x, y, w.spare)
		return
	case w.Antialias.Method == AntialiasRecursive:
		w.sampleCorners(x, y)
	default:
		w.sampleGrid(x, y)
	}
	w.store(x, y, w.mean())
}

// look traces one ray of the camera.
func (w *worker) look(c trace.CameraSample) *whitted.Sample {
	w.place = c.Pixel
	w.enter(&c)
	return w.meter(w.tracer.Camera(&c), &c)
}

// trace follows a ray of the camera, ready to be compared with others.
func (w *worker) trace(into *sample, c trace.CameraSample) { w.keep(into, w.look(c), &c) }

// keep makes a sample of what a ray of the camera has seen.
func (w *worker) keep(into *sample, seen *whitted.Sample, c *trace.CameraSample) {
	w.develop(into, seen, c.Seed)
	into.tone, into.patch = w.tone(into.color), patch{surface: w.inFrame(seen.Surface), point: seen.Point, normal: seen.Geometric, distance: seen.Distance}
	into.steady, into.paint = into.tone, trace.Paint{}
	if !seen.Paint.Color.IsBlack() {
		into.paint = trace.Paint{Color: w.tone(seen.Paint.Color.Sub(seen.Gloss.Albedo).Add(geom.Grey(darkestPaint))), Face: seen.Paint.Face}
	}
	noisy := seen.Gloss.Light.Add(seen.Gloss.Highlight)
	if w.sharesWalks {
		noisy = noisy.Add(into.keepWalks(&seen.Walked))
	}
	if !noisy.IsBlack() {
		into.steady = w.tone(into.color.Sub(noisy))
	}
	if w.bright && c.Time == 0 {
		ray, _, _ := w.scene.CameraRay(c)
		into.patch.lamp = seesLamp(w.tracer.Scene, ray, seen.Distance)
	}
}

// develop adds the indirect light to a sample.
func (w *worker) develop(into *sample, seen *whitted.Sample, seed sampling.Seed) {
	into.lookup.surface, into.gloss.Rays, into.gloss.Surface, into.lonely = nil, 0, nil, false
	if seen.Gloss.Rays > 0 {
		into.gloss = seen.Gloss
	}
	if w.Indirect != nil {
		for i := range seen.Receivers {
			r := &seen.Receivers[i]
			l := w.lookUp(r, seed.With(uint64(i)))
			mean := l.mean
			if w.Layers != nil {
				w.tracer.Tally.Resolve(i, r.Weight.Mul(mean))
			}
			if w.sky != nil {
				direct := mean.Mul(w.sky.SkyShare(r))
				seen.Light, mean = seen.Light.Add(r.Weight.Mul(direct)), mean.Sub(direct)
			}
			seen.Indirect = seen.Indirect.Add(r.Weight.Mul(mean))
			if i == 0 {
				seen.Incident, into.lookup = mean, *l
			}
		}
	}
	if w.Layers != nil {
		if seen.Gloss.Rays > 0 {
			into.glossShares = append(into.glossShares[:0], w.tracer.Tally.IndirectShares()...)
		}
		seen.Layers = w.tracer.Tally.Layers()
	}
	into.color, into.alpha = trace.PassBeauty.Of(&seen.Sample), seen.Alpha()
	for i := range into.passes {
		into.passes[i] = w.passes[i].Of(&seen.Sample)
	}
}

// lookUp returns the indirect light at r, from an earlier sample of this pixel if one is near.
func (w *worker) lookUp(r *whitted.Receiver, seed sampling.Seed) *lookup {
	const remembered = 16
	tracer := w.carry(r)
	for i := range min(len(w.lookups), remembered) {
		if w.lookups[i].serves(r, w.scene.Footprint(r.Distance)) {
			return &w.lookups[i]
		}
	}
	mean, ok := w.anchors.between(r, w.scene.Footprint(r.Distance))
	if !ok {
		mean = w.Indirect.Mean(tracer, r, Pixel{At: w.place, Extra: w.extra})
	}
	mean = w.scene.Habits.Tone(mean.Add(tracer.Emitted(&r.Vertex, seed, false)))
	w.lookups = append(w.lookups, lookup{surface: r.Surface, point: r.Point, normal: r.Normal, mean: mean})
	return &w.lookups[len(w.lookups)-1]
}

// continueFrom takes up the pixel of a first sample.
func (w *worker) continueFrom(first *sample) {
	w.extra, w.lookups = true, append(w.lookups, first.lookup)
}

// add puts s into the pixel's mean. Passes that do not blend keep the first sample.
func (w *worker) add(s *sample, weight float64) {
	sum := w.sum
	if w.weight == 0 {
		sum.color, sum.alpha = geom.RGB{}, 0
		clear(sum.passes)
	}
	sum.color, sum.alpha = sum.color.AddScaled(s.color, weight), sum.alpha+float64(s.alpha*weight)
	for i, color := range s.passes {
		if w.passes[i].Blends() {
			sum.passes[i] = sum.passes[i].AddScaled(color, weight)
		} else if w.weight == 0 {
			sum.passes[i] = color
		}
	}
	w.weight, w.extra = w.weight+weight, true
}

// keepUnblended gives the passes that do not blend the value at the pixel's centre.
func (w *worker) keepUnblended(centre *sample) {
	for i, color := range centre.passes {
		if !w.passes[i].Blends() {
			w.sum.passes[i] = color
		}
	}
}

// mean turns the sum of the added samples into their mean.
func (w *worker) mean() *sample {
	sum := w.sum
	sum.color, sum.alpha = sum.color.Scale(1/w.weight), sum.alpha/w.weight
	for i, color := range sum.passes {
		if w.passes[i].Blends() {
			sum.passes[i] = color.Scale(1 / w.weight)
		}
	}
	return sum
}

func (w *worker) store(x, y int, s *sample) {
	for i := range w.passes {
		color := s.color
		if len(s.passes) > 0 {
			color = s.passes[i]
		}
		w.film.Add(i, x, y, color, s.alpha, 1)
	}
}
