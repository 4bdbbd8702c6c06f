package trace

import (
	"cmp"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/lights"
)

// A stretch is a part of a ray.
type stretch struct {
	from, to float64
	lit      bool // a light may reach it
}

// A shaft is the part of a ray that lies in one light's beam.
type shaft struct {
	from, to float64
	light    *fixture
}

// spotlights returns the lights that media scatter, if all of them have beams; otherwise nil.
func spotlights(all *rig) (beams []fixture) {
	for _, f := range slices.Concat(all.each, all.crowd) {
		switch s := f.source; {
		case s == nil || s.Kind == lights.Point && !s.IgnoresMedia:
			return nil
		case s.Kind != lights.Fill && !s.IgnoresMedia:
			beams = append(beams, f)
		}
	}
	return beams
}

// lightsOn returns the lights that may reach one of the intervals of t.volume, or nil if none does.
func (t *Tracer) lightsOn(s stretch) *rig {
	v, all := &t.volume, &t.Stage.lighting.lights
	switch {
	case !v.scatters:
		return nil
	case t.Stage.air.spotlights == nil:
		return all
	case !s.lit && all.photons == nil:
		return nil
	}
	t.few = rig{each: t.few.each[:0], photons: all.photons}
	for _, shaft := range v.shafts {
		if shaft.from < s.to && shaft.to > s.from {
			t.few.each = append(t.few.each, *shaft.light)
		}
	}
	return &t.few
}

// intervals cuts the first length of a ray into those that t.volume is sampled
// in: at the edges of the spotlights' beams, and then into as many as the scene asks for.
func (t *Tracer) intervals(ray geom.Ray, length float64) []stretch {
	v := &t.volume
	v.stretches = append(v.stretches[:0], stretch{0, length, true})
	if beams := t.Stage.air.spotlights; beams != nil && v.scatters {
		v.cutAtBeams(beams, ray, length)
	}
	whole, lit := len(v.stretches), 0
	spare := v.sampling.Intervals - whole
	if spare <= 0 {
		return v.stretches
	}
	for _, s := range v.stretches {
		if s.lit {
			lit++
		}
	}
	for _, s := range v.stretches[:whole] {
		share := 1 / float64(whole)
		if s.lit && lit < whole {
			share = v.sampling.Ratio / float64(lit)
		} else if lit > 0 && lit < whole {
			share = (1 - v.sampling.Ratio) / float64(whole-lit)
		}
		n := 1 + math.Floor(geom.Clamp(share, 0, 1)*float64(spare))
		for i := 0.0; i < n; i++ {
			v.stretches = append(v.stretches, stretch{geom.Lerp(s.from, s.to, i/n), geom.Lerp(s.from, s.to, (i+1)/n), s.lit})
		}
	}
	return v.stretches[whole:]
}

// cutAtBeams sets v.shafts, and v.stretches to the lit and dark parts of a ray.
func (v *volume) cutAtBeams(beams []fixture, ray geom.Ray, length float64) {
	v.shafts, v.stretches = v.shafts[:0], v.stretches[:0]
	for i := range beams {
		if from, to := inBeam(beams[i].source, ray, length); from < to {
			v.shafts = append(v.shafts, shaft{from, to, &beams[i]})
		}
	}
	slices.SortStableFunc(v.shafts, func(a, b shaft) int { return cmp.Compare(a.from, b.from) })
	reached := 0.0
	for i, s := range v.shafts {
		if s.from > reached {
			v.stretches = append(v.stretches, stretch{reached, s.from, false})
		}
		if s.from > reached || i == 0 {
			v.stretches = append(v.stretches, stretch{from: s.from, lit: true})
		}
		reached = max(reached, s.to)
		v.stretches[len(v.stretches)-1].to = reached
	}
	if reached < length {
		v.stretches = append(v.stretches, stretch{reached, length, false})
	}
}

// inBeam returns the part of a ray's first length that lies in a beam, which is convex. If there is none, from > to.
func inBeam(beam *lights.Source, ray geom.Ray, length float64) (from, to float64) {
	offset := ray.Origin.Sub(beam.Position)
	height, climb := offset.Dot(beam.Axis), ray.Dir.Dot(beam.Axis)
	// The beam is where p·axis > 0 and k·|p|² - (p·axis)² < radius².
	k, radius := 1.0, beam.Outer
	if beam.Kind == lights.Spot {
		k, radius = geom.Square(max(min(beam.Inner, beam.Outer), 0)), 0
	}
	a, b, c := k-float64(climb*climb), float64(k*offset.Dot(ray.Dir))-float64(height*climb), float64(k*offset.Len2())-float64(height*height)-float64(radius*radius)
	if a > 0 && b*b <= a*c {
		return length, 0
	}
	q := -b - math.Copysign(math.Sqrt(float64(b*b)-float64(a*c)), b)
	cuts := [...]float64{0, q / a, c / q, -height / climb, length}
	slices.Sort(cuts[:])
	from, to = length, 0
	for i, end := range cuts[1:] {
		start := cuts[i]
		middle := (start + end) / 2
		if start >= 0 && end <= length && height+float64(climb*middle) > 0 && float64((float64(a*middle)+2*b)*middle)+c < 0 {
			from, to = min(from, start), end
		}
	}
	return from, to
}
