package trace

import (
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/lights"
	"irradia/scenes"
)

// A stretch is a part of a ray.
type stretch struct {
	from, to float64
	lit      bool // a light may reach it
}

// spotlights returns the lights that media scatter, if all of them have beams; otherwise nil.
func spotlights(scene *scenes.Scene) (beams []*lights.Source) {
	for _, light := range scene.Lights {
		source, ok := light.Emitter.(*lights.Source)
		switch {
		case !ok || source.Kind == lights.Point && !source.IgnoresMedia:
			return nil
		case source.Kind != lights.Fill && !source.IgnoresMedia:
			beams = append(beams, source)
		}
	}
	return beams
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

// cutAtBeams sets v.stretches to the lit and dark parts of a ray.
func (v *volume) cutAtBeams(beams []*lights.Source, ray geom.Ray, length float64) {
	v.cuts, v.stretches = append(v.cuts[:0], length), v.stretches[:0]
	for _, beam := range beams {
		for _, cut := range beamEdges(beam, ray) {
			if cut > 0 && cut < length {
				v.cuts = append(v.cuts, cut)
			}
		}
	}
	slices.Sort(v.cuts)
	from := 0.0
	for _, to := range v.cuts {
		middle := ray.At((from + to) / 2)
		lit := slices.ContainsFunc(beams, func(beam *lights.Source) bool { return beam.Strength(middle, 0) > 0 })
		if last := len(v.stretches) - 1; last >= 0 && v.stretches[last].lit == lit {
			v.stretches[last].to = to
		} else {
			v.stretches = append(v.stretches, stretch{from, to, lit})
		}
		from = to
	}
}

// beamEdges returns where a ray crosses the cone or cylinder of a beam, and the
// plane that the beam starts in. Crossings that do not exist are not finite.
func beamEdges(beam *lights.Source, ray geom.Ray) [3]float64 {
	offset := ray.Origin.Sub(beam.Position)
	height, climb := offset.Dot(beam.Axis), ray.Dir.Dot(beam.Axis)
	// The edge is where k·|p|² - (p·axis)² = radius².
	k, radius := 1.0, beam.Outer
	if beam.Kind == lights.Spot {
		k, radius = geom.Square(min(beam.Inner, beam.Outer)), 0
	}
	a, b, c := k-climb*climb, k*offset.Dot(ray.Dir)-height*climb, k*offset.Len2()-height*height-radius*radius
	q := -b - math.Copysign(math.Sqrt(b*b-a*c), b)
	return [3]float64{q / a, c / q, -height / climb}
}
