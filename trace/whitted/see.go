package whitted

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/lpe"
	"irradia/internal/sampling"
	"irradia/trace"
)

// These start the walks of a camera's path, one for each kind of [Estimate].

// seeMedia takes a camera's path through the walker's flight, and returns what the media emit.
func (t tree) seeMedia(path *trace.PathState) (emitted geom.RGB) {
	w, lights := t.walker, t.Scene.SomePlaces(path.Seed.With(trace.WalkStream).Float())
	survey := w.flight.Survey(lights)
	part := Estimate{Albedo: path.Throughput.Mul(survey.Scattered), Distance: path.Distance + survey.Depth, Spread: survey.Spread}
	if part.Albedo.Max() > 0 && t.begin(InMedia, &part) {
		walks := t.walksFor(path, 1)
		n := walks * pointsPerWalk
		sequence, first := t.sequence(path, InMedia, n)
		for i := range n {
			index := first + uint32(i)
			scattered := w.flight.Draw(*path, lights, sampling.Sobol(index, sequence), &w.at)
			scattered.Throughput, scattered.Seed = scattered.Throughput.Scale(1/float64(n)), scattered.Seed.With(uint64(i))
			light := t.lightPoint(&w.at, &scattered, sequence, index, 1.0/pointsPerWalk)
			t.found(InMedia, light, geom.RGB{})
			if t.Tally != nil {
				t.Tally.Scattered(path, lpe.Volume, light)
			}
			if t.walksOn(i, walks) {
				t.startWalk(InMedia, &w.at, &scattered)
			}
		}
	}
	emitted = path.Throughput.Mul(survey.Emitted)
	path.Dim(survey.Through)
	return emitted
}

// seeFibre lights t.at, which is a hair, and starts the walks that find what the others scatter onto it.
func (t tree) seeFibre(path *trace.PathState) {
	const (
		offsets = 4       // across a hair that is thinner than a pixel
		walked  = 1.0 / 8 // about the share of a pixel's samples that take a walk
	)
	at, distance, walks := &t.at, path.Distance+t.hit.T, 0
	if _, across := t.hit.Derivatives(0); across.Len() < t.Scene.Footprint(distance) {
		at.BSDF.SpreadFibres(offsets)
	}
	part := Estimate{Albedo: path.Throughput.Mul(at.BSDF.Albedo(at.Out)), Distance: distance}
	if t.begin(InHair, &part) {
		walks = t.walksFor(path, fibreWalks)
	}
	n := max(walks, 1)
	sequence, first := t.sequence(path, InHair, n)
	for i := range n {
		one := *path
		one.Throughput, one.Seed = path.Throughput.Scale(1/float64(n)), path.Seed.With(uint64(i))
		light := t.lightPoint(at, &one, sequence, first+uint32(i), walked)
		t.add(light)
		if t.Tally != nil {
			t.Tally.Scattered(path, lpe.GlossyReflection, light)
		}
		if i < walks {
			one.Throughput = one.Throughput.Scale(walked) // since it stands for no other point
			t.startWalk(InHair, at, &one)
		}
	}
}

// seeSubsurface lets walks bring the light that spreads far under t.at, and leaves the rest to a matte lobe, which has no noise.
// The lobe takes a share of a walk that falls with each collision, and the sum of those shares is an albedo with a formula.
func (t tree) seeSubsurface(path *trace.PathState) {
	const (
		near  = 2         // pixels
		faint = 1.0 / 512 // of the albedo
	)
	at, distance := &t.at, path.Distance+t.hit.T
	reach := float64(near * t.Scene.Footprint(distance))
	for i := range at.Subsurface {
		layer := &at.Subsurface[i]
		stays := layer.FreePath.Map(func(free float64) float64 { return 1 / (1 + geom.Square(free/reach)) })
		matte := layer.Weight.Mul(layer.Near(stays).Over(layer.Albedo))
		far := layer.Weight.Sub(matte).Map(func(x float64) float64 { return max(x, 0) })
		share := far.Max() / layer.Weight.Max()
		if !(share > faint) {
			at.Direct.Add(bsdf.Lambert, layer.Weight, at.Normal)
			continue
		}
		at.Direct.Add(bsdf.Lambert, matte, at.Normal)
		at.TakeFromMatte(far)
		if t.begin(UnderSurfaces, &Estimate{Albedo: path.Throughput.Mul(far), Distance: distance, Axis: at.Normal}) {
			t.walkUnder(*path, layer, stays, t.walksFor(path, min(4*math.Sqrt(share), 2)), path.Seed.With(trace.SubsurfaceStream).With(uint64(i)))
		}
	}
	at.Subsurface = at.Subsurface[:0]
}

// walkUnder finds the far light of a layer of t.at. Stays is the share of a walk that each collision leaves to the matte lobe.
func (t tree) walkUnder(path trace.PathState, layer *trace.Subsurface, stays geom.RGB, walks int, seed sampling.Seed) {
	w, n := t.walker, walks*pointsPerWalk
	sequence, first := t.sequence(&path, UnderSurfaces, n)
	path.Throughput = path.Throughput.Mul(layer.Weight.Over(layer.Albedo)).Scale(1 / float64(n))
	for i := range n {
		path.Seed = seed.With(uint64(i))
		exit := t.WalkUnder(&t.at.Vertex, layer, path.Seed.With(0), &w.hit)
		far := exit.Weight.Mul(stays.Map(func(share float64) float64 { return 1 - geom.Pow(share, float64(exit.Collisions)) }))
		if exit.Collisions == 0 { // it has gone straight through, which it never does in a deep solid
			far = exit.Weight
		}
		if far.IsBlack() {
			continue
		}
		w.at.Emerge(&exit, far)
		light := t.lightPoint(&w.at, &path, sequence, first+uint32(i), 1.0/pointsPerWalk)
		t.found(UnderSurfaces, light, geom.RGB{})
		if t.Tally != nil {
			t.Tally.Scattered(&path, lpe.DiffuseReflection, light)
		}
		if t.walksOn(i, walks) {
			t.startWalk(UnderSurfaces, &w.at, &path)
		}
	}
}
