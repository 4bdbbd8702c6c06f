package direct

import (
	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes/world"
	"irradia/trace"
)

// A queue holds shadow rays of many vertices, to be cast together.
type queue struct {
	segments []world.Segment
	waiting  []waiting
	vertices []Queued
	sights   []world.Sight
	open     bool // the query under way may add to it
}

// Queued is a vertex that waits for its direct light. What it points to must stay as it is until [Sampler.Flush].
type Queued struct {
	At     *trace.Vertex
	Albedo geom.RGB
	Lobes  *bsdf.BSDF // with about that albedo; nil for Lambert's law
	Out    geom.Vec   // for which they were made
	Into   *geom.RGB  // gets the light that it reflects
}

// waiting is the light of a queued shadow ray.
type waiting struct {
	color  geom.RGB // as in [Incident]
	shown  float64  // what a white matte would show of it
	vertex int
	light  *Light
	dist   float64
}

// Queue lights a vertex by one sample of each light.
func (s *Sampler) Queue(v *Queued, seed sampling.Seed) {
	if !s.Scene.HasSampledLights() {
		return
	}
	q := &s.queue
	first := len(q.waiting)
	q.open = true
	*v.Into = v.Into.Add(v.Albedo.Mul(s.Irradiance(v.At, seed, true)))
	q.open = false
	if len(q.waiting) > first+1 {
		q.thin(first, seed.With(lightStreams-1).Float())
	}
	if len(q.waiting) > first {
		q.vertices = append(q.vertices, *v)
	}
}

// queued takes on the shadow ray for light of some colour from dist along dir, if it can.
func (s *Sampler) queued(l *Light, dir geom.Vec, dist float64, color geom.RGB) bool {
	q := &s.queue
	if !q.open || !s.plain(l) || dist <= 0 || dir.Dot(s.Geometric) < 0 {
		return false
	}
	q.segments = append(q.segments, s.segmentTo(l, dir, dist))
	q.waiting = append(q.waiting, waiting{color, float64(color.MaxAbs() * s.receiver.Cosine(dir)), len(q.vertices), l, dist})
	return true
}

// thin plays roulette with the rays from first on that bring little beside the others. One random number stratifies them all.
func (q *queue) thin(first int, random float64) {
	const faint = 1.0 / 2
	total := 0.0
	for i := first; i < len(q.waiting); i++ {
		total += q.waiting[i].shown
	}
	kept := first
	for i := first; i < len(q.waiting); i++ {
		chance := min(q.waiting[i].shown/(faint*total), 1)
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
		if sight == world.Blocked {
			continue
		}
		w, dir := &q.waiting[i], q.segments[i].Dir
		v := &q.vertices[w.vertex]
		if sight == world.Veiled {
			s.ask(v.At, 0, true)
			w.color = w.color.Mul(s.shadow(w.light, dir, w.dist))
		}
		if v.Lobes == nil {
			*v.Into = v.Into.AddScaled(w.color.Mul(v.Albedo), dir.Dot(v.At.Normal))
		} else {
			*v.Into = v.Into.Add(reflect(v.Lobes, v.Out, []Incident{{Dir: dir, Color: w.color}}))
		}
	}
	q.segments, q.waiting, q.vertices = q.segments[:0], q.waiting[:0], q.vertices[:0]
}
