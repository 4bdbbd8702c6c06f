package trace

import "irradia/internal/geom"

// A stretch is a part of a ray.
type stretch struct {
	from, to float64
	lit      bool
}

// intervals cuts the first length of a ray into the intervals that t.volume is sampled in.
func (t *Tracer) intervals(_ geom.Ray, length float64) []stretch {
	v := &t.volume
	v.stretches = v.stretches[:0]
	n := max(v.sampling.Intervals, 1)
	for i := range n {
		v.stretches = append(v.stretches, stretch{length * float64(i) / float64(n), length * float64(i+1) / float64(n), true})
	}
	return v.stretches
}
