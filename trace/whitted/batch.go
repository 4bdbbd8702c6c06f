package whitted

import (
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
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
	Later      []Late
}

// BatchSize is about how many rays [Tracer.GatherAll] should get: enough to hide the wait for memory, and few enough to stay in the CPU's cache.
const BatchSize = 128

type gatherBatch struct {
	segments  []world.Segment
	hits      []world.Hit
	results   []Gathered
	receivers []Receiver
	later     []Late
	shadings  shadings
}

// GatherAll is [Tracer.Gather] in stages: all hits, then their shading, then the shadow rays of the simple ones.
// The results are valid until the next call.
func (t *Tracer) GatherAll(rays []GatherRay) []Gathered {
	b, n := &t.batch, len(rays)
	b.segments, b.hits, b.results = resized(b.segments, n), resized(b.hits, n), resized(b.results, n)
	b.receivers, b.later = b.receivers[:0], b.later[:0]
	b.shadings.reset(n)
	for i := range rays {
		segment := &b.segments[i]
		segment.Origin, segment.Dir = rays[i].From.Leave(rays[i].Dir)
		segment.TMax = math.Inf(1)
	}
	t.CastAll(b.segments, scenes.NoRadiosity, b.hits)
	for i := range rays {
		first := len(b.receivers)
		t.shadeHit(&b.results[i], &b.hits[i], &b.segments[i].Ray, &rays[i])
		// If the list grows into new memory, the old stays as it is.
		b.results[i].Receivers = b.receivers[first:len(b.receivers):len(b.receivers)]
	}
	t.Flush()
	return b.results
}

// shadeHit fills out, but for the light of the shadow rays that it queues, and adds its receivers to the batch's.
func (t *Tracer) shadeHit(out *Gathered, hit *world.Hit, ray *geom.Ray, from *GatherRay) {
	var m *trace.Matte
	var sh *shading
	if hit.Surface != nil && t.clearAir(ray.Origin) {
		if m = t.Scene.MatteOf(hit.Surface); m == nil {
			if sh = t.shadingAt(hit, ray, from); sh != nil {
				m = &sh.matte
			}
		}
	}
	b := &t.batch
	if m == nil {
		t.hit = *hit
		seen := t.shadeGathered(ray, hit.Surface != nil, from.Seed)
		out.Light, out.Sky, out.Distance, b.receivers = seen.Light, seen.Sky, seen.Distance, append(b.receivers, seen.Receivers...)
		b.later = append(b.later, seen.Later...)
		out.Later = b.later[len(b.later)-len(seen.Later):]
		return
	}
	out.Light, out.Sky, out.Distance, out.Later = t.glowOf(m, hit.Surface), geom.RGB{}, hit.T, nil
	if m.Albedo.IsBlack() {
		return
	}
	b.receivers = resized(b.receivers, len(b.receivers)+1)
	r := &b.receivers[len(b.receivers)-1]
	r.setMatte(hit, ray.Dir, m)
	lit := direct.Queued{At: &r.Vertex, Albedo: m.Albedo, Into: &out.Light}
	if sh != nil {
		if r.Gloss, r.Alpha = sh.gloss, sh.alpha; !sh.lambert {
			lit.Lobes, lit.Out = &sh.lobes, sh.dir.Neg()
		}
	}
	t.Queue(&lit, from.Seed)
}

// resized returns a list of length n that begins as s does. The rest may hold stale values.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:min(len(s), n)], max(n-len(s), 0))[:n] }
