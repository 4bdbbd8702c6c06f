package direct

import (
	"cmp"
	"math"
	"math/bits"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights"
)

// batch is the most samples of one light that are made at once.
const batch = 128

// aim turns the first n points into samples of a light.
func (s *Sampler) aim(l *Light, n int) []lights.Sample {
	if l.lamp != nil {
		l.lamp.Sample(&s.receiver, s.points[:n], s.samples[:n])
		return s.samples[:n]
	}
	dir, dist := l.Source.Toward(s.Point)
	area := l.Source.Area.Facing(dir)
	for i, u := range s.points[:n] {
		way := area.Sample(u).AddScaled(dir, dist)
		length := math.Copysign(way.Len(), dist)
		s.samples[i] = lights.Sample{Dir: way.Scale(1 / length), Dist: length, Weight: geom.Grey(1)}
	}
	return s.samples[:n]
}

// stratify sets the first n points to a run of a well-spread sequence.
func (s *Sampler) stratify(start, n int, seed sampling.Seed) {
	for i := range n {
		s.points[i] = sampling.Sobol(uint32(start+i), seed)
	}
}

// rim goes round the unit square: opposite corners first, then the middles of the sides.
var rim = [8]geom.Vec2{
	{X: 0.01, Y: 0.01}, {X: 0.99, Y: 0.99}, {X: 0.01, Y: 0.99}, {X: 0.99, Y: 0.01},
	{X: 0.5, Y: 0.01}, {X: 0.5, Y: 0.99}, {X: 0.01, Y: 0.5}, {X: 0.99, Y: 0.5},
}

// width returns about how many radians a light spans. It leaves the samples of its rim in s.samples.
func (s *Sampler) width(l *Light) float64 {
	copy(s.points[:], rim[:])
	ends := s.aim(l, len(rim))
	if _, sky := l.lamp.(*lights.Sky); sky {
		return math.Pi
	}
	widest := 0.0
	for i := 0; i < len(rim); i += 2 {
		widest = max(widest, ends[i].Dir.Sub(ends[i+1].Dir).Len2())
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

func (y *tally) through() geom.RGB { return y.arrived.Over(y.sent) }

// differs reports whether two shares of light can be told apart.
func differs(a, b geom.RGB) bool { return a != b && a.Sub(b).MaxAbs() > 1.0/256 }

// castAt adds samples of a light to a tally. It overwrites them.
func (s *Sampler) castAt(l *Light, samples []lights.Sample, y *tally) {
	kept := samples[:0]
	for _, sample := range samples {
		if l.lamp != nil {
			sample.Weight = sample.Weight.Scale(s.receiver.Cosine(sample.Dir))
		}
		if !sample.Weight.IsBlack() {
			kept = append(kept, sample)
		}
	}
	for i, through := range s.shadows(l, kept) {
		weight := kept[i].Weight
		if y.rays++; y.rays == 1 {
			y.first = through
		}
		y.arrived, y.sent = y.arrived.Add(weight.Mul(through)), y.sent.Add(weight)
		y.squares += float64(weight.Grey() * geom.Square(through.Grey()))
		y.mixed = y.mixed || differs(through, y.first)
	}
}

// A shade is how much of a wide light reaches a vertex.
type shade struct {
	through    geom.RGB
	uniform    bool    // that share is the same for all its parts
	dappled    bool    // a probe beside it lies in a penumbra
	noise      float64 // about its standard error
	width      float64 // as [Sampler.width]
	unshadowed float64 // what a white matte surface would show; 0 if that is not known
}

// With the usual limit on its rays, a penumbra may keep this error, as a share of its point's light.
const usualSamples, shadowNoise = 256, 0.01

// softShadow returns the shade of a light that has about the given share of all light at the vertex.
func (s *Sampler) softShadow(l *Light, share float64) shade {
	most := cmp.Or(s.Scene.options.Samples, usualSamples)
	noise := float64(shadowNoise * math.Sqrt(usualSamples/(float64(most)*share)))
	found, ok := s.sharedShadow(l, noise)
	if ok {
		return found
	}
	noise = max(noise, found.noise)
	if l.Source != nil {
		area := l.Source.Area
		if stepped(area) {
			return shade{through: s.gridShadow(l)}
		}
		wanted := min(4*area.Columns*area.Rows, 128)
		if l.hasty() {
			wanted = min(area.Columns*area.Rows, 64)
		}
		most = most * max(wanted, 32) / usualSamples
	}
	switch {
	case s.Surface == nil: // a ray through a medium takes many samples anyway
		share /= 32
	case s.Count > 1 && s.Probes != nil:
		return s.countedShadow(l, int(float64(most)*share/float64(2*s.Count)), found.width)
	case s.probing != nil:
		noise, most, share = noise*probeNoise, max(most/probeNoise, 1), share/probeNoise
	}
	return s.sampleShadow(l, share, noise, s.spend(most), found.dappled)
}

// countedShadow finds a shade by about n rays, for one of the many samples of a pixel, which average its noise.
func (s *Sampler) countedShadow(l *Light, n int, width float64) shade {
	n = 1 << bits.Len(uint(geom.Clamp(float64(n), 2, batch))/2)
	if width == 0 {
		width = s.width(l)
	}
	var y tally
	s.stratify(0, n, s.seed.With(l.stream))
	s.castAt(l, s.aim(l, n), &y)
	if y.rays == 0 { // only a sliver of it is above the horizon
		return s.sampleShadow(l, 1, 1, 4*n, false)
	}
	return shade{through: y.through(), width: width}
}

// hasty reports whether a scene asks for speed, by adaptive 0, and so for no look within the light's rim.
func (l *Light) hasty() bool { return l.Source != nil && l.Source.Area.Adaptive == 0 }

// sampleShadow finds a shade to within some noise, by at most so many rays.
//
// A few rays try the light, from the rim inwards. If they agree there is no
// noise at all. Else more are cast, and the result is the ratio of what arrives
// to what the same samples would bring unshadowed (Heitz, Hill and McGuire, 2018).
func (s *Sampler) sampleShadow(l *Light, share, noise float64, most int, dappled bool) shade {
	// All the rays on the rim may pass between slats, or meet them.
	const besidePenumbra, inProbe = 16, 4
	width := s.width(l)
	onRim, inside := tries(width, share)
	if dappled {
		inside = max(inside, besidePenumbra)
	} else if s.probing != nil && onRim == len(rim) {
		inside = max(inside, inProbe)
	}
	inside = min(inside, most)
	if l.hasty() && onRim > 0 {
		inside = 0
	}
	_, sky := l.lamp.(*lights.Sky)
	var tried, y tally
	s.castAt(l, s.samples[:onRim], &tried)
	seed, n := s.seed.With(l.stream), 0
	for next := inside; ; next = n + min(max(n, 4), batch) {
		before := y.through().Grey()
		s.stratify(n, next-n, seed)
		if next > n {
			s.castAt(l, s.aim(l, next-n), &y)
		}
		n = next
		if tried.rays == 0 {
			tried.first = y.first
		}
		agreed := !tried.mixed && !y.mixed && (y.rays == 0 || !differs(tried.first, y.first))
		switch enough := 2*(tried.rays+y.rays) >= onRim+inside && l.even(); {
		case sky && n < most: // it has no rim to try, and to stop on what the rays have seen would lose small windows
		case agreed && enough && !sky:
			return shade{through: tried.first, uniform: true, width: width}
		case y.rays == 0 && n >= most:
			return shade{width: width}
		case n >= most || y.rays > 0 && y.noise(n) < noise && (l.even() || n >= 32):
			// A light that many edges cut is noisier than one edge would make it. The last doubling shows that.
			return shade{through: y.through(), noise: math.Sqrt((geom.Square(y.noise(n)) + geom.Square(y.through().Grey()-before)) / 2), width: width}
		}
	}
}

// even reports whether rays to l that nothing blocks all bring the same.
func (l *Light) even() bool { return l.emitter == nil || l.emitter.even }

// tries returns how many rays must agree, on the rim and within it, for a light of some width and share.
func tries(width, share float64) (onRim, inside int) {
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
