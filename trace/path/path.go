// Package path is the reference method: an unbiased path tracer.
//
// At each vertex it samples every light once and draws one ray from the BSDF, and weighs
// the two by their densities. Until a path first scatters it takes every
// way through mirrors and glass; after that it takes one. In all but small renders, a guide
// that was learned beforehand steers the rays of matte surfaces, and their roulette.
package path

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/layers"
	"irradia/trace/media"
	"irradia/trace/path/guiding"
)

// A walker follows paths for one goroutine.
type walker struct {
	*direct.Sampler
	shader  *trace.Shader
	marcher *media.Marcher
	flight  trace.Flight
	layers  []trace.Subsurface

	pixel sampling.Seed // scrambles the pixel's sequences, one for each bounce
	index uint32        // of the path within its pixel
	spin  float64       // the path lives while its chance to have survived is greater

	guide    *guiding.Guide   // nil for none
	expected float64          // the light that the guide expects of the path; 0 if it does not know
	records  []guiding.Record // nil unless it is learning

	sample   trace.Sample
	guides   *trace.Guides // nil unless the film wants them
	tally    *layers.Tally // likewise
	veiled   bool          // its guides have ended
	escaped  *Escape       // nil unless a meter asks where the path leaves
	meter    *Meter        // nil unless the film wants the illuminance
	diffused bool          // the sample has met a diffuse surface
	ignored  radiance      // takes the light of media beyond the last bounce
	hit      world.Hit
	at       trace.Interaction
	branches []trace.PathState
	vertices [trace.MaxBounces + 3]vertex // by the number of bounces
}

func newWalker(scene *direct.Scene) *walker {
	sampler := scene.NewSampler()
	return &walker{Sampler: sampler, shader: scene.NewShader(), marcher: media.NewMarcher(sampler)}
}

// A vertex is where the path under way has scattered. The camera is the first.
type vertex struct {
	rival      direct.Rival
	turn       turn
	dir        geom.Vec // in which it left
	density    float64  // of dir, per steradian
	throughput geom.RGB // from the camera up to and with this bounce
	gain       float64  // the factor on that by which guided turns make up for their densities
	survival   float64  // the chance that roulette has let the path come so far
}

// A radiance is the light that arrives at a vertex, by how it got there.
type radiance struct {
	seen    geom.RGB // without scattering: what glows, and what the lights' samples lit
	bounced geom.RGB // by scattering again
	glow    geom.RGB // from emitters that the vertex has sampled too, weighted against that; in a physical scene, from all
}

func (r *radiance) total() geom.RGB { return r.seen.Add(r.bounced).Add(r.glow) }

// Streams of a seed.
const (
	turnStream = 1 << 34
	lobeStream = 2 << 34
	pathStream = 3<<34 + iota
	spinStream
	flightStream
)

// trace returns one sample of a pixel. It is valid until the next.
func (w *walker) trace(x, y, index int) *trace.Sample {
	s, c := w.Scene, w.Scene.PixelSample(x, y, index)
	w.pixel, w.index, w.diffused = s.PixelSeed(x, y), uint32(index), false
	w.sample = trace.Sample{Distance: math.Inf(1), Guides: w.guides}
	if w.guides != nil {
		*w.guides, w.veiled = trace.Guides{}, false
	}
	if w.tally != nil {
		w.tally.Start()
		defer func() { w.sample.Layers = w.tally.Layers() }()
	}
	ray, reach, ok := w.CameraRay(&c)
	if !ok {
		w.sample.Clear = s.Empty()
		return &w.sample
	}
	w.spin = sampling.Shuffled(w.index, w.pixel.With(spinStream)).X
	w.vertices[0].throughput, w.vertices[0].gain, w.vertices[0].survival = geom.Grey(1), 1, 1
	path := w.shader.CameraPath(ray, c.Seed)
	found := w.Cast(ray, reach, path.Hidden, &w.hit)
	if found {
		w.sample.Surface, w.sample.Distance = w.hit.Surface, w.hit.T
	}
	var sum radiance
	w.arrive(&path, found, 0, &sum)
	w.sample.Light, w.sample.Indirect = sum.seen, sum.bounced
	if w.meter != nil {
		w.sample.Irradiance = w.meter.seenBy(&c, path.Inside, w.pixel, index)
	}
	return &w.sample
}

// follow casts a ray that has come through a mirror or glass, and adds what it brings.
func (w *walker) follow(path *trace.PathState, bounces int, sum *radiance) {
	found := w.Cast(path.Ray, math.Inf(1), path.Hidden, &w.hit)
	if path.Exponent == 0 {
		w.arrive(path, found, bounces, sum)
		return
	}
	var own radiance
	throughput, mark, before := path.Throughput, w.tally.Mark(), sum.total()
	path.Throughput = geom.Grey(1)
	w.arrive(path, found, bounces, &own)
	sum.seen, sum.bounced = sum.seen.Add(throughput.Mul(path.Raise(own.seen))), sum.bounced.Add(throughput.Mul(own.bounced))
	if w.tally != nil {
		w.tally.Rescale(mark, sum.total().Sub(before))
	}
}

// arrive adds what a path sees on its ray and at its end, w.hit if found, and beyond.
func (w *walker) arrive(path *trace.PathState, found bool, bounces int, sum *radiance) {
	s, length := w.Scene, math.Inf(1)
	if found {
		length = w.hit.T
	}
	// By POV-Ray's rules a glow is one more bounce, so beyond the last only lamps count.
	glows, haze := bounces <= s.Bounces() || s.Settings.Physical, sum
	if !glows {
		haze = &w.ignored
	}
	if !w.crossMedia(path, length, bounces, haze) {
		return
	}
	if lamps := s.LampsSeen(path, length); !lamps.IsBlack() {
		sum.seen = sum.seen.Add(path.Throughput.Mul(lamps))
		w.guideGlow(path, lamps)
		if w.tally != nil {
			w.tally.Lamps(path, length)
		}
	}
	if !found && !glows {
		return
	}
	if !found {
		if w.escaped != nil {
			w.escape(path, bounces)
		}
		light, open := s.Miss(path)
		w.sample.Clear += open
		w.glow(path, light, nil, bounces, sum)
		return
	}
	first := len(w.branches)
	w.branches = w.shader.Shade(&w.hit, path, &w.at, w.branches)
	if !path.Scattered && path.Crossings == 0 {
		w.sample.Normal, w.sample.Albedo = w.at.Normal, w.at.Albedo
	}
	w.guideBy(path)
	if w.tally != nil {
		w.tally.Branch(path, &w.at, w.branches[first:])
	}
	if glows {
		w.glow(path, w.at.Emitted, &w.hit, bounces, sum)
	}
	if bounces > s.Bounces() {
		w.at.BSDF.Reset(w.at.Geometric)
		w.at.Direct = &w.at.BSDF
	}
	if path.Scattered {
		w.goOneWay(path, first, bounces, sum)
	} else {
		w.goAllWays(path, first, sum)
	}
	w.branches = w.branches[:first]
}

// glow adds the light of a surface, or of the sky if hit is nil.
func (w *walker) glow(path *trace.PathState, light geom.RGB, hit *world.Hit, bounces int, sum *radiance) {
	if light.IsBlack() {
		return
	}
	w.guideGlow(path, light)
	var surface *world.Surface
	if hit != nil {
		surface = hit.Surface
	}
	sampled, before := w.Scene.Sampled(path, surface), sum.total()
	if rest := path.Throughput.Mul(light).Scale(1 - sampled); w.Scene.Settings.Physical && path.Scattered && !path.Bent {
		sum.glow = sum.glow.Add(rest)
	} else {
		sum.seen = sum.seen.Add(rest)
	}
	if from := &w.vertices[bounces]; sampled > 0 {
		weight := float64(sampled * w.GlowMet(&from.rival, from.dir, from.density, hit))
		sum.glow = sum.glow.AddScaled(path.Throughput.Mul(w.Scene.Habits.Limit(light)), weight)
	}
	if w.tally != nil {
		w.tally.Glow(path, surface, sum.total().Sub(before))
	}
}

// goAllWays goes on from w.at by its BSDF, and by each of the branches since first.
func (w *walker) goAllWays(path *trace.PathState, first int, sum *radiance) {
	const faint = 1.0 / 32 // branches below this play roulette
	if len(w.at.Subsurface) > 0 && w.Scene.PhysicalMedia() {
		w.scatterUnder(path, sum)
	} else {
		w.branches = w.SeenThrough(&w.at, path, w.branches)
		w.scatter(path, 1, true, 0, sum)
	}
	var next trace.PathState // out here it stays off the heap
	for i, end := first, len(w.branches); i < end; i++ {
		next = w.branches[i]
		if chance := min(next.Throughput.MaxAbs()/faint, 1); next.Seed.With(trace.BranchStream).Float() < chance {
			next.Throughput, next.Clear = next.Throughput.Scale(1/chance), next.Clear/chance
			w.follow(&next, 0, sum)
		}
	}
}

// goOneWay goes on from w.at by its BSDF, or by one of the branches since first.
func (w *walker) goOneWay(path *trace.PathState, first, bounces int, sum *radiance) {
	branches := w.branches[first:]
	if len(branches) == 0 {
		w.scatter(path, 1, true, bounces, sum)
		return
	}
	own := path.Throughput.Mul(w.at.BSDF.Albedo(w.at.Out)).MaxAbs()
	total := own
	for i := range branches {
		total += branches[i].Throughput.MaxAbs()
	}
	left := float64(path.Seed.With(trace.BranchStream).Float()*total) - own
	w.scatter(path, own/total, left < 0, bounces, sum)
	if left < 0 {
		return
	}
	var next trace.PathState
	for _, next = range branches {
		weight := next.Throughput.MaxAbs()
		if left -= weight; left < 0 {
			next.Throughput = next.Throughput.Scale(total / weight)
			w.follow(&next, bounces, sum)
			return
		}
	}
}
