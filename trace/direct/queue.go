package direct

import (
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes/world"
	"irradia/trace"
)

// A queue holds shadow rays of many vertices, to be cast together.
type queue struct {
	segments []world.Segment
	waiting  []waiting
	sights   []world.Sight
	open     bool // the query under way may add to it
}

// waiting is the light of a queued shadow ray.
type waiting struct {
	color geom.RGB
	into  *geom.RGB
	at    *trace.Vertex
	light *Light
	dist  float64
}

// QueueIrradiance adds to into what a matte of some albedo shows by one sample of each light.
// That is complete after [Sampler.Flush], and until then the vertex must stay as it is.
func (s *Sampler) QueueIrradiance(at *trace.Vertex, seed sampling.Seed, albedo geom.RGB, into *geom.RGB) {
	q := &s.queue
	first := len(q.waiting)
	q.open = true
	*into = into.Add(albedo.Mul(s.Irradiance(at, seed, true)))
	q.open = false
	if len(q.waiting) > first+1 {
		q.thin(first, seed.With(lightStreams-1).Float())
	}
	for i := first; i < len(q.waiting); i++ {
		w := &q.waiting[i]
		w.color, w.into, w.at = w.color.Mul(albedo), into, at
	}
}

// queued takes on the shadow ray for light of some colour from dist along dir, if it can.
func (s *Sampler) queued(l *Light, dir geom.Vec, dist float64, color geom.RGB) bool {
	q := &s.queue
	if !q.open || !s.plain(l) || dist <= 0 || dir.Dot(s.Geometric) < 0 {
		return false
	}
	q.segments = append(q.segments, s.segmentTo(l, dir, dist))
	q.waiting = append(q.waiting, waiting{color: color.Scale(s.receiver.Cosine(dir)), light: l, dist: dist})
	return true
}

// thin plays roulette with the rays from first on that bring little beside the others. One random number stratifies them all.
func (q *queue) thin(first int, random float64) {
	const faint = 1.0 / 8
	total := 0.0
	for i := first; i < len(q.waiting); i++ {
		total += q.waiting[i].color.MaxAbs()
	}
	kept := first
	for i := first; i < len(q.waiting); i++ {
		chance := min(q.waiting[i].color.MaxAbs()/(faint*total), 1)
		if random += chance; random >= 1 {
			q.segments[kept], q.waiting[kept] = q.segments[i], q.waiting[i]
			q.waiting[kept].color = q.waiting[kept].color.Scale(1 / chance)
			kept, random = kept+1, random-1
		}
	}
	q.segments, q.waiting = q.segments[:kept], q.waiting[:kept]
}

// Flush casts the queued shadow rays, and adds the light that arrives.
func (s *Sampler) Flush() {
	q := &s.queue
	q.sights = append(q.sights[:0], make([]world.Sight, len(q.segments))...)
	s.SightAll(q.segments, q.sights)
	for i, sight := range q.sights {
		switch w := &q.waiting[i]; sight {
		case world.Clear:
			*w.into = w.into.Add(w.color)
		case world.Veiled:
			s.ask(w.at, 0, true)
			*w.into = w.into.Add(w.color.Mul(s.shadow(w.light, q.segments[i].Dir, w.dist)))
		case world.Blocked:
		}
	}
	q.segments, q.waiting = q.segments[:0], q.waiting[:0]
}
