package path

import (
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
)

// crossMedia takes a path along the first length of its ray, and reports whether it gets that far.
func (w *walker) crossMedia(path *trace.PathState, length float64, bounces int, sum *radiance) bool {
	s, lit := w.Scene, bounces <= w.Scene.Bounces()
	if !s.Hazy(path.Scattered) {
		return true
	}
	var haze geom.RGB
	if s.PhysicalMedia() {
		haze = w.marcher.CrossFog(path, length)
	} else {
		haze = w.marcher.Cross(path, length)
	}
	if !lit {
		haze = geom.RGB{}
	}
	sum.seen = sum.seen.Add(haze)
	if w.tally != nil {
		w.tally.Haze(path, haze)
	}
	if s.PhysicalMedia() && w.flight.Enter(s.Scene, path, length) {
		return w.fly(path, bounces, sum)
	}
	return true
}

// fly is [walker.crossMedia] for the media of w.flight.
func (w *walker) fly(path *trace.PathState, bounces int, sum *radiance) (arrived bool) {
	var emitted geom.RGB
	var scattered bool
	if !w.flight.Uniform {
		w.guideVeil(path)
	}
	if w.flight.Uniform && w.flight.Scatters && !path.Scattered {
		u, hit := sampling.Shuffled(w.index, w.pixel.With(flightStream)), w.hit
		var branch trace.PathState
		emitted, branch = w.flight.Split(path, w.Scene.SomePlaces(path.Seed.With(flightStream).Float()), u, &w.at)
		w.scatter(&branch, 1, true, bounces, sum)
		w.hit = hit
	} else {
		emitted, scattered = w.flight.Fly(path, w.vertices[bounces].throughput, &w.at)
		if scattered && bounces <= w.Scene.Bounces() {
			w.scatter(path, 1, true, bounces, sum)
		}
	}
	sum.seen = sum.seen.Add(emitted)
	if w.tally != nil {
		w.tally.MediaGlow(path, emitted)
	}
	return !scattered
}
