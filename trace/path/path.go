// Package path is the reference method: an unbiased path tracer over the same
// surface shader as the irradiance cache.
//
// A pixel is the mean of its first n paths, summed in order, so its bits depend
// on n alone: not on threads, regions, or how often the render was resumed.
package path

import (
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
)

// A walker follows paths for one goroutine.
type walker struct {
	*trace.Tracer

	pixel sampling.Seed // scrambles the pixel's sequences, one for each bounce
	index uint32        // of the path within its pixel
	spin  float64       // the path lives while its chance to have survived is greater
}

// Streams of a seed.
const (
	turnStream = 1 << 34
	pathStream = 2 << 34
	pickStream = 3 << 34
	lampStream = pickStream + 1
	hitStream  = pickStream + 2
	spinStream = pickStream + 3
)

// bounced estimates the indirect light of a camera ray's sample: that of its
// first receiver, and of one among the others.
func (w *walker) bounced(sample *trace.Sample) (b trace.Bounced) {
	if len(sample.Receivers) == 0 || w.Stage.Radiosity.Bounces < 1 {
		return b
	}
	seed := w.pixel.With(pathStream + uint64(w.index))
	w.spin = sampling.Shuffled(w.index, w.pixel.With(spinStream)).X
	b.First = w.mean(&sample.Receivers[0], 0, geom.Grey(1), 1, seed)
	b.Light = sample.Receivers[0].Weight.Mul(b.First)
	if rest := sample.Receivers[1:]; len(rest) > 0 {
		seed = seed.With(0)
		r := pick(rest, seed.With(pickStream).Float())
		b.Light = b.Light.Add(r.Weight.Mul(w.mean(&r, 0, geom.Grey(1), 1, seed)))
	}
	return b
}

// rouletteBelow is the throughput under which paths are thinned. From 0.25 to 1, noise for the time is about the same.
const rouletteBelow = 0.7

// mean estimates the toned G at r, which the path reached after some bounces, with the given throughput and chance.
//
// One number plays roulette for the whole path. It is stratified over the pixel's paths, so about the right number end at each bounce.
func (w *walker) mean(r *trace.Receiver, bounces int, throughput geom.RGB, chance float64, seed sampling.Seed) geom.RGB {
	s := w.Stage
	emitted := w.EmittedOnce(r, seed.With(lampStream))
	u := sampling.Shuffled(w.index, w.pixel.With(turnStream+uint64(bounces)))
	seed = seed.With(hitStream)
	sample := w.Gather(r, sampling.About(r.Normal, sampling.CosineHemisphere(u)), seed)
	color := sample.Light
	if len(sample.Receivers) > 0 && bounces+1 < s.Radiosity.Bounces {
		next := pick(sample.Receivers, seed.With(pickStream).Float())
		throughput = throughput.Mul(next.Weight).Scale(s.Radiosity.Brightness)
		if onward := min(throughput.Max()/rouletteBelow, chance); w.spin < onward {
			further := w.mean(&next, bounces+1, throughput, onward, seed)
			color = color.AddScaled(next.Weight.Mul(further), chance/onward)
		}
	}
	return s.Tone(s.Limit(color).Add(emitted))
}

// pick chooses a receiver by its weight, and returns a copy that stands for them all.
func pick(receivers []trace.Receiver, u float64) trace.Receiver {
	if len(receivers) == 1 {
		return receivers[0]
	}
	total := 0.0
	for i := range receivers {
		total += receivers[i].Weight.Max()
	}
	i := 0
	for left := u * total; i < len(receivers)-1 && left >= receivers[i].Weight.Max(); i++ {
		left -= receivers[i].Weight.Max()
	}
	r := receivers[i]
	r.Weight = r.Weight.Scale(total / r.Weight.Max())
	return r
}
