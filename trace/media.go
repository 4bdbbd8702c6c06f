package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/sampling"
)

// A volume is the media that fill one stretch of a ray.
type volume struct {
	media    []placedMedia
	sampling *material.MediaSampling // of the media with the most intervals
	uniform  bool                    // in density
	scatters bool

	stretches []stretch
	shafts    []shaft
}

type placedMedia struct {
	*material.Media
	space *geom.Transform // to the world; nil if it lies there
}

// fill sets v to media in world space, and reports whether there are any.
func (v *volume) fill(media []*material.Media) bool {
	v.media = v.media[:0]
	v.add(media, nil)
	return len(v.media) > 0
}

// fillWithBodies sets v to the media in some solids, and reports whether there are any.
func (v *volume) fillWithBodies(inside []solid) bool {
	v.media = v.media[:0]
	for _, s := range inside {
		if s.body != nil {
			v.add(s.body.Interior.Media, s.body.Space)
		}
	}
	return len(v.media) > 0
}

func (v *volume) add(media []*material.Media, space *geom.Transform) {
	for _, m := range media {
		if len(v.media) == 0 {
			v.sampling, v.uniform, v.scatters = &m.Sampling, true, false
		} else if m.Sampling.Intervals > v.sampling.Intervals {
			v.sampling = &m.Sampling
		}
		v.media = append(v.media, placedMedia{m, space})
		v.uniform, v.scatters = v.uniform && m.Uniform(), v.scatters || !m.Scattering.IsBlack()
	}
}

// at returns the coefficients at p, per unit of length.
func (v *volume) at(p geom.Vec) (emission, scattering, extinction geom.RGB) {
	for _, m := range v.media {
		local := p
		if m.space != nil {
			local = m.space.Inverse.Point(p)
		}
		density := m.Density(local)
		emission, scattering = emission.Add(density.Mul(m.Emission)), scattering.Add(density.Mul(m.Scattering))
		extinction = extinction.Add(density.Mul(m.Absorption.AddScaled(m.Scattering, m.Extinction)))
	}
	return emission, scattering, extinction
}

// phase returns the mean of the media's phase functions; cos is between the ray and the way to the light.
func (v *volume) phase(cos float64) (sum float64) {
	for _, m := range v.media {
		forward8 := geom.Square(geom.Square(geom.Square((1 + cos) / 2)))
		switch g := m.Eccentricity; m.Phase {
		case material.MieHazy:
			sum += float64(0.576655375 * (1 + float64(9*forward8)))
		case material.MieMurky:
			sum += float64(0.495714547 * (1 + float64(50*geom.Square(geom.Square(forward8)))))
		case material.Rayleigh:
			sum += float64(0.799372013 * (1 + geom.Square(cos)))
		case material.HenyeyGreenstein:
			d := 1 + float64(g*g) - float64(2*g*cos)
			sum += (1 - float64(g*g)) / (d * math.Sqrt(d))
		default:
			sum++
		}
	}
	return sum / float64(len(v.media))
}

// surviving returns the share of light that gets through an optical depth.
func surviving(depth geom.RGB) geom.RGB {
	if depth.R == depth.G && depth.G == depth.B {
		return geom.Grey(geom.Exp(-depth.R))
	}
	return depth.Scale(-1).Map(geom.Exp)
}

// dimming returns the share of light that gets along a shadow ray. It looks where [march] would.
func (v *volume) dimming(ray geom.Ray, length float64) geom.RGB {
	at := func(distance float64) geom.RGB {
		_, _, extinction := v.at(ray.At(distance))
		return extinction
	}
	if v.uniform {
		return surviving(at(0).Scale(length))
	}
	var sum geom.RGB
	intervals, samples := max(v.sampling.Intervals, 1), max(v.sampling.MinSamples, 1)
	if v.sampling.Method != 3 {
		step := length / float64(intervals*samples)
		for i := range intervals * samples {
			sum = sum.Add(at((float64(i) + 0.5) * step))
		}
		return surviving(sum.Scale(step))
	}
	pieces := piecesOf(v.sampling)
	step := length / float64(intervals*(pieces+1))
	for i := range intervals {
		start := float64(i * (pieces + 1))
		near := at(start * step)
		for j := range pieces {
			middle, far := at((start+float64(j)+0.5)*step), at((start+float64(j)+1)*step)
			sum, near = sum.Add(near).Add(middle).Add(far), far
		}
	}
	return surviving(sum.Scale(length / float64(3*intervals*pieces)))
}

// piecesOf returns into how many pieces method 3 cuts an interval. They stop one piece short of its end.
func piecesOf(settings *material.MediaSampling) int { return max(2, settings.MinSamples/2+1) }

// A mote is the light that media send along a ray, and the share that they take from it, per unit of length.
type mote struct{ source, extinction geom.RGB }

func (m mote) plus(other mote, weight float64) mote {
	return mote{m.source.AddScaled(other.source, weight), m.extinction.AddScaled(other.extinction, weight)}
}

// A march samples t.volume along one interval of a beam. Its estimators are
// POV-Ray's, bias and all, since scenes were tuned by their look.
type march struct {
	*Tracer
	ray           geom.Ray
	start, length float64
	lights        *rig // that may reach the interval; nil if none does
	seed          sampling.Seed
}

// scatter returns the haze of t.volume on the first length of b.
func (t *Tracer) scatter(b *beam, length float64) haze {
	v, total := &t.volume, noHaze
	m := march{Tracer: t, ray: b.ray, seed: b.seed.With(mediaStream)}
	t.inside = b.inside
	for _, s := range t.intervals(b.ray, length) {
		m.start, m.length, m.lights = s.from, s.to-s.from, t.lightsOn(s)
		if v.sampling.Method == 3 {
			total = total.over(m.adaptive())
		} else {
			total = total.over(m.statistical())
		}
	}
	t.inside = nil
	return total
}

func (m *march) random() float64 {
	m.seed = m.seed.With(0)
	return m.seed.Float()
}

// sample returns the mote at a share of the interval.
func (m *march) sample(share float64) mote {
	p := m.ray.At(m.start + float64(share*m.length))
	source, scattering, extinction := m.volume.at(p)
	if m.lights != nil && !scattering.IsBlack() {
		m.seed = m.seed.With(1)
		m.spot = spot{Point: p, Gather: m.purpose == gathering, Seed: m.seed}
		for _, light := range m.incidentsOf(m.lights, &m.spot) {
			source = source.AddScaled(scattering.Mul(light.Color), m.volume.phase(m.ray.Dir.Dot(light.Dir)))
		}
	}
	return mote{source, extinction}
}

// jittered is sample, moved at random by up to half of a step.
func (m *march) jittered(share, step float64) mote {
	if jitter := m.volume.sampling.Jitter; jitter != 0 {
		share += float64((m.random() - 0.5) * jitter * step)
	}
	return m.sample(share)
}

// adaptive is POV-Ray's method 3: even pieces, halved where their ends differ.
func (m *march) adaptive() haze {
	settings := m.volume.sampling
	pieces := piecesOf(settings)
	step, length := 1/float64(pieces+1), m.length/float64(pieces)
	steady := m.volume.uniform && m.lights == nil
	h, near := noHaze, m.jittered(0, step)
	for i := range pieces {
		mean := near
		if !steady {
			far := m.jittered(float64(i+1)*step, step)
			mean, near = m.refine(float64(i)*step, step, near, far, settings.Levels-1), far
		}
		h = h.over(haze{mean.source.Scale(length), surviving(mean.extinction.Scale(length))})
	}
	return h
}

// refine returns the mean mote of the piece that starts at a share of the interval, given its ends.
func (m *march) refine(start, width float64, near, far mote, levels int) mote {
	middle := m.jittered(start+float64(width/2), width/2)
	half := func(start float64, end, near, far mote) mote {
		d := end.source.Sub(middle.source).Scale(m.length)
		if levels > 0 && math.Abs(d.R)+math.Abs(d.G)+math.Abs(d.B) > m.volume.sampling.Threshold {
			return m.refine(start, width/2, near, far, levels-1)
		}
		return mote{}.plus(end, 2.0/3).plus(middle, 1.0/3)
	}
	return mote{}.plus(half(start, near, near, middle), 0.5).plus(half(float64(start)+float64(width/2), far, middle, far), 0.5)
}

// statistical is POV-Ray's methods 1 and 2: random or even samples, and more
// while they vary. Each is dimmed as if its own extinction held all the way.
func (m *march) statistical() haze {
	settings := m.volume.sampling
	least := max(settings.MinSamples, 1)
	var sum mote
	var squares geom.RGB
	n := 0.0
	for i := range max(least, settings.MaxSamples) {
		spread := squares.AddScaled(sum.source.Mul(sum.source), -1/max(n, 1)).Max() * geom.Square(m.length)
		if i >= least && i > 1 && spread < settings.Variance*n*n {
			break
		}
		share := m.random()
		if settings.Method == 2 && i < least {
			share = (float64(i) + 0.5 + float64((share-0.5)*settings.Jitter)) / float64(least)
		}
		one := m.sample(share)
		one.source = one.source.Mul(surviving(one.extinction.Scale(share * m.length)))
		sum, squares, n = sum.plus(one, 1), squares.Add(one.source.Mul(one.source)), n+1
	}
	return haze{sum.source.Scale(m.length / n), surviving(sum.extinction.Scale(m.length / n))}
}
