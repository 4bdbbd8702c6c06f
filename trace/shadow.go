package trace

import (
	"cmp"
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights"
)

// shadow returns the share of a fixture's light that reaches the spot from dist along dir.
func (t *Tracer) shadow(f *fixture, dir geom.Vec, dist float64) geom.RGB {
	at := t.direct.at
	if f.emitter != nil {
		return t.glowSeen(f.emitter, dir, dist)
	}
	if f.window != nil {
		if !f.window.Intersect(geom.Ray{Origin: at.lifted(dir), Dir: dir}, dist, 0, &t.shadowHit) {
			return geom.RGB{}
		}
		dist = t.shadowHit.T
	}
	if dist <= 0 || f.source != nil && f.source.Kind == lights.Fill {
		return geom.Grey(1)
	}
	t.direct.shining = &f.Light
	return t.transmittance(at, dir, dist, f.source == nil || f.source.Attenuated)
}

// batch is the most samples of one light that are made at once.
const batch = 128

// aim turns the first n points into samples of a fixture.
func (d *directScratch) aim(f *fixture, n int) []lights.Sample {
	if f.lamp != nil {
		f.lamp.Sample(&d.receiver, d.points[:n], d.samples[:n])
		return d.samples[:n]
	}
	dir, dist := f.source.Toward(d.at.Point)
	area := f.source.Area.Facing(dir)
	for i, u := range d.points[:n] {
		way := area.Sample(u).AddScaled(dir, dist)
		length := math.Copysign(way.Len(), dist)
		d.samples[i] = lights.Sample{Dir: way.Scale(1 / length), Dist: length, Weight: geom.Grey(1)}
	}
	return d.samples[:n]
}

// stratify sets the first n points to a run of a well-spread sequence.
func (d *directScratch) stratify(start, n int, seed sampling.Seed) {
	for i := range n {
		d.points[i] = sampling.Sobol(uint32(start+i), seed)
	}
}

// rim goes round the unit square: opposite corners first, then the middles of the sides.
var rim = [8]geom.Vec2{
	{X: 0.01, Y: 0.01}, {X: 0.99, Y: 0.99}, {X: 0.01, Y: 0.99}, {X: 0.99, Y: 0.01},
	{X: 0.5, Y: 0.01}, {X: 0.5, Y: 0.99}, {X: 0.01, Y: 0.5}, {X: 0.99, Y: 0.5},
}

// width returns about how many radians a fixture spans. It leaves the samples of its rim in d.samples.
func (d *directScratch) width(f *fixture) float64 {
	copy(d.points[:], rim[:])
	s := d.aim(f, len(rim))
	if _, sky := f.lamp.(*lights.Sky); sky {
		return math.Pi
	}
	widest := 0.0
	for i := 0; i < len(rim); i += 2 {
		widest = max(widest, s[i].Dir.Sub(s[i+1].Dir).Len2())
	}
	return math.Sqrt(widest)
}

// A tally sums the shadow rays to one light, each weighted by what it would bring.
type tally struct {
	arrived, sent geom.RGB
	squares       float64 // of the shares that got through
	first         geom.RGB
	rays          int
	mixed         bool // some share differed from the first
}

func (y *tally) through() geom.RGB { return ratio(y.arrived, y.sent) }

// differs reports whether two shares of light can be told apart.
func differs(a, b geom.RGB) bool { return a != b && largestChannel(a.Sub(b)) > 1.0/256 }

// castAt adds samples of a fixture to a tally.
func (t *Tracer) castAt(f *fixture, samples []lights.Sample, y *tally) {
	for i := range samples {
		s := &samples[i]
		weight := s.Weight
		if f.lamp != nil {
			weight = weight.Scale(t.direct.receiver.Cosine(s.Dir))
		}
		if weight.IsBlack() {
			continue
		}
		through := t.shadow(f, s.Dir, s.Dist)
		if y.rays++; y.rays == 1 {
			y.first = through
		}
		y.arrived, y.sent = y.arrived.Add(weight.Mul(through)), y.sent.Add(weight)
		y.squares += float64(weight.Grey() * geom.Square(through.Grey()))
		y.mixed = y.mixed || differs(through, y.first)
	}
}

// With the usual limit on its rays, a penumbra may keep this error, as a share of its point's light.
const usualSamples, shadowNoise = 256, 0.01

// softShadow returns the share of a wide fixture's light that reaches the spot.
// That fixture has about the given share of all light there.
//
// A few rays probe the light, from the rim inwards. If they agree there is no
// noise at all. Else more are cast, and the result is the ratio of what arrives
// to what the same samples would bring unshadowed (Heitz, Hill and McGuire, 2018).
func (t *Tracer) softShadow(f *fixture, share float64) geom.RGB {
	d, most := &t.direct, cmp.Or(t.Stage.LightSamples, usualSamples)
	noise := shadowNoise * math.Sqrt(usualSamples/(float64(most)*share))
	hasty := false // with adaptive 0 a scene asks for speed, and for no look within the light's rim
	if f.source != nil {
		area := f.source.Area
		if !area.Jitter && area.Columns*area.Rows <= len(d.grid.known) && min(area.Columns, area.Rows) <= 9 {
			return t.gridShadow(f)
		}
		wanted := min(4*area.Columns*area.Rows, 128)
		if hasty = area.Adaptive == 0; hasty {
			wanted = min(area.Columns*area.Rows, 64)
		}
		most = most * max(wanted, 32) / usualSamples
	}
	if d.at.Surface == nil { // a ray through a medium takes many samples anyway
		share /= 32
	}
	onRim, inside := probes(d.width(f), share)
	if hasty && onRim > 0 {
		inside = 0
	}
	var probed, y tally
	t.castAt(f, d.samples[:onRim], &probed)
	seed, n := d.at.Seed.With(f.stream), 0
	for next := inside; ; next = n + min(max(n, 4), batch) {
		d.stratify(n, next-n, seed)
		if next > n {
			t.castAt(f, d.aim(f, next-n), &y)
		}
		n = next
		if probed.rays == 0 {
			probed.first = y.first
		}
		agreed := !probed.mixed && !y.mixed && (y.rays == 0 || !differs(probed.first, y.first))
		switch enough := 2*(probed.rays+y.rays) >= onRim+inside && f.even(); {
		case agreed && enough:
			return probed.first
		case n >= most || y.rays > 0 && y.noise(n) < noise && (f.even() || n >= 32):
			return y.through()
		}
	}
}

// even reports whether rays to f that nothing blocks all bring the same.
func (f *fixture) even() bool { return f.emitter == nil || f.emitter.even }

// probes returns how many rays must agree, on the rim and within it, for a light of some width and share.
func probes(width, share float64) (onRim, inside int) {
	switch size := width * share; {
	case width < 1e-4:
		return 1, 0
	case share < 1.0/32:
		return 2, 0
	case share < 1.0/6 && size < 0.05:
		return 4, 0
	case size < 0.05:
		return 8, 0
	case size < 0.3:
		return 8, 4
	case size < 1:
		return 8, 8
	case size < 2:
		return 8, 16
	}
	return 0, 64
}

// noise guesses the error of the ratio after n stratified samples. Along an edge it falls as n^-¾.
func (y *tally) noise(n int) float64 {
	mean, root := y.arrived.Grey()/y.sent.Grey(), math.Sqrt(float64(n))
	variance := max(0, y.squares/y.sent.Grey()-geom.Square(mean)) + 1/float64(n)
	return 0.7 * math.Sqrt(variance/root) / root
}
