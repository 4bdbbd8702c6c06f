package whitted

import (
	"irradia/internal/geom"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
)

// Sightings are rays of the camera that have been cast together, which is quicker than one by one.
type Sightings struct {
	Segments []world.Segment // a sample that has no ray has an empty one
	Hits     []world.Hit     // a miss has no Surface
}

// SightCamera casts the rays of samples, all of time 0, and does not shade them.
func (t *Tracer) SightCamera(samples []trace.CameraSample, into *Sightings) {
	into.Segments, into.Hits = resized(into.Segments, len(samples)), resized(into.Hits, len(samples))
	for i := range samples {
		segment, ok := &into.Segments[i], false
		if segment.Ray, segment.TMax, ok = t.CameraRay(&samples[i]); !ok {
			*segment = world.Segment{Ray: geom.Ray{Dir: geom.Vec{Z: 1}}}
		}
	}
	t.CastAll(into.Segments, scenes.NoImage, into.Hits)
}

// CameraAfter is [Tracer.Camera] for the i-th of some sightings.
func (t *Tracer) CameraAfter(c *trace.CameraSample, seen *Sightings, i int) *Sample {
	return t.viewAfter(c, seen, i, true)
}

// ProbeAfter is [Tracer.Probe] for the i-th of some sightings. If allMatte is set, glossy lobes
// are receivers too: their rays will need light wherever they land.
func (t *Tracer) ProbeAfter(c *trace.CameraSample, seen *Sightings, i int, allMatte bool) *Sample {
	t.allMatte = allMatte
	sample := t.viewAfter(c, seen, i, false)
	t.allMatte = false
	return sample
}

func (t *Tracer) viewAfter(c *trace.CameraSample, seen *Sightings, i int, lit bool) *Sample {
	segment := &seen.Segments[i]
	t.hit = seen.Hits[i]
	return t.shadeView(c, segment.Ray, segment.TMax > 0, t.hit.Surface != nil, lit)
}

// Camera traces a ray of the camera. The sample is valid until the next one.
func (t *Tracer) Camera(c *trace.CameraSample) *Sample { return t.view(c, true) }

// Probe is like [Tracer.Camera] through (x, y) and the middle of the lens, but finds receivers only.
func (t *Tracer) Probe(x, y float64) *Sample {
	return t.view(&trace.CameraSample{Pixel: geom.Vec2{X: x, Y: y}}, false)
}

// ProbeAll is like [Tracer.Probe], with all lobes matte as in [Tracer.ProbeAfter].
func (t *Tracer) ProbeAll(x, y float64) *Sample {
	t.allMatte = true
	seen := t.Probe(x, y)
	t.allMatte = false
	return seen
}

func (t *Tracer) view(c *trace.CameraSample, lit bool) *Sample {
	ray, reach, ok := t.CameraRay(c)
	return t.shadeView(c, ray, ok, ok && t.Cast(ray, reach, scenes.NoImage, &t.hit), lit)
}

// shadeView fills the viewed sample, whose ray, if it has one, has been cast into t.hit.
func (t *Tracer) shadeView(c *trace.CameraSample, ray geom.Ray, hasRay, found, lit bool) *Sample {
	s, out := t.Scene, &t.viewed
	t.Count, t.Pixel = c.Count, c.Pixel
	out.reset()
	out.Indirect, out.Incident, out.Normal, out.Albedo, out.Gloss = geom.RGB{}, geom.RGB{}, geom.Vec{}, geom.RGB{}, Gloss{}
	if t.walker != nil {
		out.Walked = Estimates{}
	}
	if t.Tally != nil {
		t.Tally.Start()
	}
	if !hasRay {
		out.Clear = s.Empty()
		return out
	}
	out.Point, out.Geometric = t.hit.Point, t.hit.Normal
	if found && s.ClearView() && !s.HasLamps() && t.Tally == nil {
		if m := s.MatteOf(t.hit.Surface); m != nil {
			at := t.meetMatte(out, m, ray.Dir)
			out.Light, out.Normal, out.Albedo = m.Glow, at.Normal, m.Albedo
			if lit && !m.Albedo.IsBlack() {
				out.Light = out.Light.Add(m.Albedo.Mul(t.Irradiance(at, c.Seed, false)))
			}
			return out
		}
	}
	t.startPixel(c)
	path := t.shader.CameraPath(ray, c.Seed)
	path.Cone = s.PixelCone(c.Count)
	path.Dispersed = !lit // the middle of the spectrum stands for all of it
	tree{t, out, lit}.grow(&path, found)
	if t.walker != nil {
		t.traceWalks()
	}
	t.traceGloss(&out.Gloss)
	out.Indirect = out.Indirect.Add(out.Gloss.Light)
	return out
}
