package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights"
)

// Stratify tells t that its next sample is one of a pixel's many, which can then share the lamps out evenly.
func (t *Tracer) Stratify(pixel sampling.Seed, index uint32) {
	t.direct.sequence, t.direct.index = pixel, index
}

// randomPoint returns the spot's point of the unit square for one purpose.
func (d *directScratch) randomPoint(stream uint64) geom.Vec2 {
	if d.sequence == 0 || d.at.Gather || d.at.Surface == nil {
		return d.at.Seed.With(stream).Vec2()
	}
	return sampling.Shuffled(d.index, d.sequence.With(stream))
}

// sampleOnce counts an unbiased sample of a lamp, times gain.
//
// A lamp that fills much of the view is also sampled by the cosine, and the two
// are weighed by the balance heuristic (Veach and Guibas, 1995).
func (t *Tracer) sampleOnce(f *fixture, u geom.Vec2, gain float64) {
	d := &t.direct
	d.standOff()
	d.points[0] = u
	s := d.aim(f, 1)[0]
	if !t.Stage.Exact || d.at.Surface == nil || !f.looms(d.at.Point) {
		t.countSample(f, &s, gain)
		return
	}
	byCosine := func(dir geom.Vec) float64 { return d.receiver.Cosine(dir) / math.Pi }
	if density := f.lamp.Density(&d.receiver, s.Dir); density > 0 {
		t.countSample(f, &s, gain*density/(density+byCosine(s.Dir)))
	}
	s.Dir = sampling.About(d.receiver.Normal, sampling.CosineHemisphere(u))
	if s.Weight, s.Dist = f.lamp.Radiance(geom.Ray{Origin: d.receiver.Point, Dir: s.Dir}); !s.Weight.IsBlack() {
		t.countSample(f, &s, gain/(f.lamp.Density(&d.receiver, s.Dir)+byCosine(s.Dir)))
	}
}

func (t *Tracer) countSample(f *fixture, s *lights.Sample, gain float64) {
	if d := &t.direct; !s.Weight.IsBlack() && d.receiver.Cosine(s.Dir) > 0 {
		d.add(s.Dir, s.Weight.Mul(t.shadow(f, s.Dir, s.Dist)).Scale(gain/math.Pi), false)
	}
}

// looms reports whether a lamp's own samples may fit the cosine at p badly.
func (f *fixture) looms(p geom.Vec) bool {
	switch lamp := f.lamp.(type) {
	case *lights.Sphere, *lights.Sun, *lights.Sky: // a sky mixes the cosine in by itself
		return false
	case *lights.Panel:
		if lamp.Spread < math.Pi/2 {
			return false
		}
	}
	return f.even() && p.Sub(f.body.Center).Len() < f.extent
}
