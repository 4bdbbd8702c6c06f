package final

import (
	"math"

	"irradia/internal/geom"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
)

// A patch is what a ray of the camera meets first.
type patch struct {
	surface       *world.Surface // nil if it meets nothing
	point, normal geom.Vec
	distance      float64
	lamp          bool // a lamp lies before it; known only where a small one may
}

// joins reports whether two patches are one smooth piece of a surface, with no fold or step between them.
func (p *patch) joins(q *patch) bool {
	if p.surface != q.surface || p.lamp != q.lamp {
		return false
	}
	offset := q.point.Sub(p.point)
	return p.surface == nil || p.normal.Dot(q.normal) > 0.9 && geom.Square(offset.Dot(p.normal)) <= offset.Len2()/16
}

// peek finds what a ray of the camera meets, and does not shade it.
func (w *worker) peek(c trace.CameraSample) patch {
	w.enter(&c)
	p := patch{distance: math.Inf(1)}
	ray, reach, ok := w.tracer.CameraRay(&c)
	if ok && w.tracer.Cast(ray, reach, scenes.NoImage, &w.hit) {
		p = patch{surface: w.inFrame(w.hit.Surface), point: w.hit.Point, normal: w.hit.Normal, distance: w.hit.T}
	}
	p.lamp = w.bright && seesLamp(w.tracer.Scene, ray, p.distance)
	return p
}

// sighted is [worker.peek] for the i-th of the rays that were last cast together.
func (w *worker) sighted(i int) patch {
	p, hit := patch{distance: math.Inf(1)}, &w.seen.Hits[i]
	if hit.Surface != nil {
		p = patch{surface: hit.Surface, point: hit.Point, normal: hit.Normal, distance: hit.T}
	}
	p.lamp = w.bright && seesLamp(w.still.Scene, w.seen.Segments[i].Ray, p.distance)
	return p
}

func seesLamp(s *direct.Scene, ray geom.Ray, length float64) bool {
	return s.HasLamps() && !s.LampsSeen(&trace.PathState{Ray: ray}, length).IsBlack()
}

// step returns how much two samples differ to the eye. Within one patch, noise does not count.
func step(a, b *sample) float64 {
	tones := apart(a.tone, b.tone)
	if a.patch.joins(&b.patch) {
		tones = apart(a.steady, b.steady)
	}
	return max(tones, math.Abs(a.alpha-b.alpha))
}

// apart returns the step between two tones. Above white it is relative, or the faint detail of a sky would take more rays than any edge.
func apart(a, b geom.RGB) float64 { return a.Sub(b).MaxAbs() / max(min(a.Max(), b.Max()), 1) }

// darkestPaint is added to a paint, so that it can be divided out.
const darkestPaint = 1e-4

// sharesPaint reports whether two samples of one patch show one filtered texture.
func (s *sample) sharesPaint(other *sample) bool {
	return s.paint.Face == other.paint.Face && !s.paint.Color.IsBlack() && !other.paint.Color.IsBlack()
}

// repainted returns the steady tone that s would have with the paint of another sample of its patch.
// A filtered texture is already its pixel's mean, and more rays would only blur it. So only changes in its light count.
func (s *sample) repainted(as *sample) geom.RGB {
	if !s.sharesPaint(as) {
		return s.steady
	}
	return s.steady.Mul(as.paint.Color.Over(s.paint.Color))
}
