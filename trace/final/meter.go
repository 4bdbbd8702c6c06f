package final

import (
	"math"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/whitted"
)

// meter completes what a ray of the camera has seen, if a pass wants the illuminance.
func (w *worker) meter(seen *whitted.Sample, c *trace.CameraSample) *whitted.Sample {
	if w.metered {
		seen.Irradiance = w.irradiance(c)
	}
	return seen
}

// irradiance returns all light on the surface that a ray of the camera meters, whatever that is made of.
func (w *worker) irradiance(c *trace.CameraSample) geom.RGB {
	at, distance, ok := w.tracer.Metered(c)
	if !ok {
		return geom.RGB{}
	}
	mean := w.tracer.Irradiance(&at, c.Seed, false)
	if w.Indirect != nil {
		r := whitted.Receiver{Vertex: at, Dir: at.Normal.Neg(), Weight: geom.Grey(1), Distance: distance}
		t := w.carry(&r)
		indirect := w.Indirect.Mean(t, &r, Pixel{At: w.place, Extra: w.extra}).Add(t.Emitted(&r.Vertex, c.Seed, false))
		mean = mean.Add(w.scene.Habits.Tone(indirect))
	}
	return mean.Scale(math.Pi)
}
