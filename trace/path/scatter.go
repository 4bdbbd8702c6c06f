package path

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/path/guiding"
)

const (
	// rouletteBelow is the throughput under which paths are thinned. From 0.25 to 1, noise for the time is about the same.
	rouletteBelow = 0.7

	// With a guide, they are thinned under this share of their pixel's light (Vorba and Křivánek, Adjoint-Driven Russian Roulette and Splitting, 2016).
	guidedRouletteBelow = 0.35

	// The light that a guide expects counts for at least this share of the pixel's, so no path is sure to end.
	leastExpected = 1.0 / 16
)

// scatter adds the light that w.at reflects. Its BSDF is sampled if chosen, which had some chance.
func (w *walker) scatter(path *trace.PathState, chance float64, chosen bool, bounces int, sum *radiance) {
	at, from, v := &w.at, &w.vertices[bounces], &w.vertices[bounces+1]
	if len(at.BSDF.Lobes) == 0 || !(chance > 0) {
		chance, chosen = 0, false
	}
	v.rival.Chance, v.rival.Sequence, v.rival.Index = chance, 0, w.index
	if bounces == 0 {
		v.rival.Sequence = w.pixel
	}
	w.addLit(&sum.seen, path, at.Direct, path.Throughput.Mul(w.Estimate(at, path, &v.rival)))
	habits, onward := w.Scene.Habits, bounces < w.Scene.Bounces()
	first := !w.diffused && chosen
	w.diffused = w.diffused || first
	if onward {
		w.sampleGlow(path, &v.rival, first, sum)
	}
	var drawn bsdf.Sample
	turn := &v.turn
	if !chosen || !w.draw(bounces, &drawn, turn) {
		return
	}

	// One number plays roulette for the whole path. It is stratified over the pixel's paths, so about the right number end at each bounce.
	weight := path.Throughput.Mul(drawn.Weight).Scale(1 / chance)
	v.dir, v.density, v.throughput = drawn.Dir, drawn.PDF, from.throughput.Mul(weight).Scale(habits.Values().Brightness)
	v.gain, turn.albedo = from.gain/turn.density, float64(turn.albedo*path.Throughput.Max())/chance
	v.survival = min(w.worth(bounces, sum), from.survival)
	if first {
		v.survival = 1
	}
	if !(w.spin < v.survival) {
		return
	}
	makeUp := from.survival / (v.survival * turn.density)
	next := w.shader.Scatter(at, path, &drawn, path.Seed.With(pathStream))
	// The last ray still looks for direct light: for lamps in mirrors and glass, and in a physical scene for what glows.
	physical := w.Scene.Settings.Physical
	follows := onward || physical || w.Scene.PathsFindCaustics() && w.Scene.HasLamps()
	found := follows && w.Cast(next.Ray, math.Inf(1), next.Hidden, &w.hit)
	var blocker *world.Hit
	if found && next.Ray.Dir == drawn.Dir {
		blocker = &w.hit
	}
	met := w.Met(path, &v.rival, drawn.Dir, drawn.PDF, blocker)
	w.addLit(&sum.seen, path, at.Direct, path.Throughput.Mul(met).Scale(makeUp/chance))
	if !follows {
		return
	}
	if w.tally != nil {
		next.History = w.tally.Scatter(path, at, &at.BSDF, drawn.Dir)
		mark, before := w.tally.Mark(), sum.total()
		defer func() { w.tally.Rescale(mark, sum.total().Sub(before)) }()
	}
	var in radiance
	perCosine := max(drawn.Dir.Dot(at.Normal), 0) / (math.Pi * drawn.PDF * turn.density)
	after := &w.vertices[bounces+2].turn
	after.albedo = 0
	w.arrive(&next, found, bounces+1, &in)
	if w.records != nil && turn.albedo > 0 {
		w.learn(turn, after, met.MaxAbs()/drawn.Weight.MaxAbs(), &in)
	}
	if physical {
		sum.seen, in.glow = sum.seen.AddScaled(weight.Mul(in.glow), makeUp), geom.RGB{}
	}
	indirect := habits.Tone(habits.Limit(in.seen.Add(in.bounced)).Add(in.glow))
	sum.bounced = sum.bounced.AddScaled(weight.Mul(indirect), makeUp)
	if first {
		w.sample.Incident = w.sample.Incident.AddScaled(indirect, perCosine)
	}
}

// worth returns the chance with which a path should get beyond the vertex that has just drawn its direction, before
// that is held to 1. The sum is of the light that it has found there.
func (w *walker) worth(bounces int, sum *radiance) float64 {
	v := &w.vertices[bounces+1]
	throughput, leaf := v.throughput.Max(), v.turn.leaf
	if bounces == 0 {
		w.expected = 0
		if leaf != nil {
			w.expected = sum.seen.MaxAbs() + float64(throughput*leaf.Light)
		}
	}
	if leaf == nil || !(w.expected > 0) {
		return throughput / rouletteBelow
	}
	return throughput * w.vertices[bounces].gain * max(leaf.Light/w.expected, leastExpected) / guidedRouletteBelow
}

// addLit adds to a sum what some lobes of w.at reflect of the lights that were just sampled.
func (w *walker) addLit(sum *geom.RGB, path *trace.PathState, lobes *bsdf.BSDF, light geom.RGB) {
	*sum = sum.Add(light)
	if w.tally != nil {
		w.tally.Lit(path, &w.at, lobes, light)
	}
}

// sampleGlow adds what w.at reflects of the emitters whose light counts as indirect. First says that it is the sample's first diffuse surface.
func (w *walker) sampleGlow(path *trace.PathState, rival *direct.Rival, first bool, sum *radiance) {
	at := &w.at
	var reflected geom.RGB
	for _, light := range w.EstimateGlow(path, rival) {
		color := w.Scene.Habits.Tone(light.Color)
		reflected = reflected.AddScaled(at.BSDF.Eval(at.Out, light.Dir).Mul(color), math.Pi)
		if first {
			w.sample.Incident = w.sample.Incident.AddScaled(color, max(light.Dir.Dot(at.Normal), 0))
		}
	}
	w.addLit(&sum.bounced, path, &at.BSDF, path.Throughput.Mul(reflected))
}

// draw samples the BSDF of w.at. The sample's weight and density are as if there were no guide.
func (w *walker) draw(bounces int, drawn *bsdf.Sample, t *turn) (ok bool) {
	at := &w.at
	t.density, t.u = 1, sampling.Shuffled(w.index, w.pixel.With(turnStream+uint64(bounces)))
	lobe := 0.0
	if len(w.at.BSDF.Lobes) > 1 {
		lobe = sampling.Shuffled(w.index, w.pixel.With(lobeStream+uint64(bounces))).X
	}
	t.albedo, t.leaf = 0, nil
	if lobes := at.BSDF.Lobes; len(lobes) == 1 && lobes[0].Kind == bsdf.Lambert && (w.guide != nil || w.records != nil) {
		t.key, t.albedo = guiding.KeyOf(at.Point, at.Normal), lobes[0].Weight.Max()
		if w.guide != nil {
			t.leaf = w.guide.At(&t.key)
			t.u, t.density = t.leaf.Apply(t.u)
		}
	}
	*drawn, ok = at.BSDF.Sample(at.Out, [3]float64{lobe, t.u.X, t.u.Y})
	return ok
}
