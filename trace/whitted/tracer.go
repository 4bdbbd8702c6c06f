// Package whitted follows a ray through mirrors and glass, as POV-Ray does, and defers diffuse indirect light.
//
// A ray's [Sample] holds all other light, and lists the [Receiver] points whose
// indirect light would reach the ray's start. Its colour is
//
//	Light + Σ Weight × Tone(G + Emitted)
//
// where G is the cosine-weighted mean of the radiance that arrives at a receiver.
// The irradiance cache and the photon methods differ only in where they get G.
// A sample depends on its ray and its seed alone.
package whitted

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/layers"
	"irradia/trace/media"
)

// A Receiver is a point whose diffuse indirect light reaches the start of a ray.
type Receiver struct {
	trace.Vertex
	Dir      geom.Vec // of the ray that arrived
	Weight   geom.RGB // the share of G that arrives: throughput × albedo
	Distance float64  // along the whole path from the ray's start
	Steps    uint8    // the bounces that a walk has taken on the way

	// Gloss is the share of Weight that is a reflection, of roughness Alpha, and is only taken for matte.
	Gloss, Alpha float32
}

// A Sample is what a ray sees. Its indirect light is left for the caller to fill in.
type Sample struct {
	trace.Sample
	Receivers []Receiver
	Sky       geom.RGB    // of a gather ray: the direct light of skies and glowing windows that is left to it; not part of Light
	Gloss     Gloss       // of a camera ray
	Later     []Late      // of a gather ray: parts of Light
	Walked    Estimates   // of a camera ray
	Paint     trace.Paint // at a camera ray's first hit
}

func (s *Sample) reset() {
	s.Light, s.Receivers, s.Clear, s.Surface, s.Distance = geom.RGB{}, s.Receivers[:0], 0, nil, math.Inf(1)
	s.Sky, s.Paint, s.Later = geom.RGB{}, trace.Paint{}, s.Later[:0]
}

// newReceiver adds a receiver that may hold stale values.
func (s *Sample) newReceiver() *Receiver {
	n := len(s.Receivers)
	if n == cap(s.Receivers) {
		s.Receivers = append(s.Receivers, Receiver{})
	}
	s.Receivers = s.Receivers[:n+1]
	return &s.Receivers[n]
}

// A Tracer follows rays for one goroutine.
type Tracer struct {
	*direct.Sampler
	Coarse     Coarse        // may be nil
	Guide      Guide         // may be nil
	Tally      *layers.Tally // of the camera's sample; may be nil
	GlossRays  int           // for a pixel that shows only rough metal
	Pools      bool          // neighbouring pixels will share their gloss
	Walks      int           // for a pixel, through media
	Neighbours Neighbours    // may be nil

	walker  *walker // nil until it is needed
	locator trace.Locator
	shader  *trace.Shader
	marcher *media.Marcher

	viewed, gathered Sample
	batch            gatherBatch
	pending          []trace.PathState
	hit              world.Hit
	at               trace.Interaction

	glossy   bsdf.BSDF // the lobes of at that need rays
	gloss    []glossRay
	allMatte bool
	tile     direct.Tile // of the pixel under way
}

// NewTracer returns a tracer of a scene.
func NewTracer(scene *direct.Scene) *Tracer {
	sampler := scene.NewSampler()
	return &Tracer{Sampler: sampler, shader: scene.NewShader(), marcher: media.NewMarcher(sampler), GlossRays: 32, Walks: 32}
}

// Gather traces one ray of indirect light from a vertex along the unit direction dir. The
// sample has no normal or albedo. It is valid until the next call, and leaves that of [Tracer.Camera] alone.
func (t *Tracer) Gather(from *trace.Vertex, dir geom.Vec, seed sampling.Seed) *Sample {
	ray := from.Spawn(dir)
	found := t.Cast(ray, math.Inf(1), scenes.NoRadiosity, &t.hit)
	if found && t.gatherMatte(&ray, seed) {
		return &t.gathered
	}
	return t.shadeGathered(&ray, found, seed)
}

// shadeGathered fills the gathered sample for a ray that has been cast into t.hit.
func (t *Tracer) shadeGathered(ray *geom.Ray, found bool, seed sampling.Seed) *Sample {
	path := t.gatherPath(ray, seed)
	t.gathered.reset()
	tree{t, &t.gathered, true}.grow(&path, found)
	return &t.gathered
}

// gatherPath starts the path of a gather ray.
func (t *Tracer) gatherPath(ray *geom.Ray, seed sampling.Seed) trace.PathState {
	if len(t.gloss) == 0 { // else their medium stacks are still in use
		t.shader.Reset()
	}
	path := trace.Scatter(*ray, t.locator.Around(t.Scene.Scene, ray.Origin), seed)
	path.Blur, path.Cone = gatherBlur, t.Scene.BounceCone()
	return path
}

// gather is [Tracer.Gather] for a path that has just scattered.
func (t *Tracer) gather(path *trace.PathState) *Sample {
	if found := t.Cast(path.Ray, math.Inf(1), path.Hidden, &t.hit); !found || len(path.Inside) > 0 || path.Walk.Left != trace.NoWalk || !t.gatherMatte(&path.Ray, path.Seed) {
		t.gathered.reset()
		tree{t, &t.gathered, true}.grow(path, found)
	}
	return &t.gathered
}

// clearAir reports whether nothing dims a gather ray from a point.
func (t *Tracer) clearAir(p geom.Vec) bool {
	return !t.Scene.Hazy(true) && t.locator.Around(t.Scene.Scene, p) == nil
}

// glowOf returns what a gather ray sees of a matte's glow: the part that is not sampled as a light.
func (t *Tracer) glowOf(m *trace.Matte, surface *world.Surface) geom.RGB {
	if m.Glow.IsBlack() {
		return m.Glow
	}
	return m.Glow.Scale(1 - t.Scene.SampledShare(surface))
}

// gatherMatte fills the gathered sample and reports true, if t.hit is on a matte in clear air.
func (t *Tracer) gatherMatte(ray *geom.Ray, seed sampling.Seed) bool {
	m, out := t.Scene.MatteOf(t.hit.Surface), &t.gathered
	if m == nil || !t.clearAir(ray.Origin) {
		return false
	}
	out.reset()
	at := t.meetMatte(out, m, ray.Dir)
	out.Light = t.glowOf(m, at.Surface)
	if !m.Albedo.IsBlack() {
		out.Light = out.Light.Add(m.Albedo.Mul(t.Irradiance(at, seed, true)))
	}
	return true
}

// meetMatte notes that a sample's first hit is a matte, with nothing on the way there. Most rays end so.
func (t *Tracer) meetMatte(out *Sample, m *trace.Matte, dir geom.Vec) *trace.Vertex {
	r := out.newReceiver()
	out.Surface, out.Distance = t.hit.Surface, t.hit.T
	r.setMatte(&t.hit, dir, m)
	if t.Scene.Radiosity == nil || m.Albedo.IsBlack() {
		out.Receivers = out.Receivers[:0]
	}
	return &r.Vertex
}

// setMatte makes r the first hit of a ray along dir. It sets every field, since r may be stale.
func (r *Receiver) setMatte(hit *world.Hit, dir geom.Vec, m *trace.Matte) {
	r.Point, r.Normal, r.Geometric, r.Margin, r.Surface = hit.Point, hit.Shading, hit.Normal, hit.Margin, hit.Surface
	if hit.Normal.Dot(dir) > 0 {
		r.Normal, r.Geometric = hit.Shading.Neg(), hit.Normal.Neg()
	}
	r.Dir, r.Weight, r.Distance = dir, m.Albedo, hit.T
	r.Steps, r.Gloss, r.Alpha = 0, 0, 0
}

// ReceiverNear finds the surface within slack of a point, on the side that the
// unit normal points to. It serves points that come from a mesh of the scene.
func (t *Tracer) ReceiverNear(point, normal geom.Vec, slack float64) (Receiver, bool) {
	ray := geom.Ray{Origin: point.AddScaled(normal, slack), Dir: normal.Neg()}
	if !t.Cast(ray, 2*slack, scenes.NoImage, &t.hit) {
		return Receiver{}, false
	}
	distance := point.Sub(t.Scene.Camera.Location).Len()
	return Receiver{Vertex: trace.VertexAt(&t.hit, normal), Dir: ray.Dir, Weight: geom.Grey(1), Distance: distance}, true
}
