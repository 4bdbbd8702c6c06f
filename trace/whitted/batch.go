package whitted

import (
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
)

// A GatherRay leaves a vertex along a unit direction.
type GatherRay struct {
	From *trace.Vertex
	Dir  geom.Vec
	Seed sampling.Seed
}

// Gathered is what a gather ray's [Sample] holds.
type Gathered struct {
	Light, Sky geom.RGB
	Distance   float64
	Receivers  []Receiver
}

// BatchSize is about how many rays [Tracer.GatherAll] should get: enough to hide the wait for memory, and few enough to stay in the CPU's cache.
const BatchSize = 128

type gatherBatch struct {
	segments  []world.Segment
	hits      []world.Hit
	results   []Gathered
	receivers []Receiver
}

// GatherAll is [Tracer.Gather] in stages: all hits, then their shading, then the shadow rays of the mattes among them.
// The results are valid until the next call.
func (t *Tracer) GatherAll(rays []GatherRay) []Gathered {
	b, n := &t.batch, len(rays)
	b.segments, b.hits, b.results = resized(b.segments, n), resized(b.hits, n), resized(b.results, n)
	b.receivers = b.receivers[:0]
	for i := range rays {
		segment := &b.segments[i]
		segment.Origin, segment.Dir = rays[i].From.Leave(rays[i].Dir)
		segment.TMax = math.Inf(1)
	}
	t.CastAll(b.segments, scenes.NoRadiosity, b.hits)
	for i := range rays {
		hit, ray, out, first := &b.hits[i], &b.segments[i].Ray, &b.results[i], len(b.receivers)
		if m := t.matteAt(hit, ray.Origin); m == nil {
			t.hit = *hit
			seen := t.shadeGathered(ray, hit.Surface != nil, rays[i].Seed)
			out.Light, out.Sky, out.Distance, b.receivers = seen.Light, seen.Sky, seen.Distance, append(b.receivers, seen.Receivers...)
		} else {
			out.Light, out.Sky, out.Distance = t.glowOf(m, hit.Surface), geom.RGB{}, hit.T
			if !m.Albedo.IsBlack() {
				b.receivers = resized(b.receivers, first+1)
				b.receivers[first].setMatte(hit, ray.Dir, m)
				t.QueueIrradiance(&b.receivers[first].Vertex, rays[i].Seed, m.Albedo, &out.Light)
			}
		}
		// If the list grows into new memory, the old stays as it is.
		out.Receivers = b.receivers[first:len(b.receivers):len(b.receivers)]
	}
	t.Flush()
	return b.results
}

// resized returns a list of length n that begins as s does. The rest may hold stale values.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:min(len(s), n)], max(n-len(s), 0))[:n] }
