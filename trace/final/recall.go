package final

import (
	"image"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/plumbing/fingerprint"
	"irradia/trace"
	"irradia/trace/direct"
)

// A dull surface looks the same from all over a lens, and from a camera that moves a little. So a ray of
// a blur only finds its point, and takes the colour of the first sample that shows that point in the sharp
// picture (Ragan-Kelley et al., "Decoupled sampling for graphics pipelines", 2011).

// recallReach is how many pixels away that sample may lie.
const recallReach = 12

// dullAlpha is the roughness from which a reflection is wider than a few pixels.
const dullAlpha = 0.15

// mayRecall reports whether nothing but the camera changes while the shutter is open, and no haze lies before the surfaces.
func (r *Integrator) mayRecall() bool {
	if !r.scene.Flat() || !r.scene.ClearView() || r.scene.Motion != nil && len(r.Moments) == 0 {
		return false
	}
	if len(r.Moments) == 0 {
		return true
	}
	var h fingerprint.Hasher
	stage := func(s *direct.Scene) uint64 { return h.Of(s.Objects, s.Lights, s.Atmosphere) }
	own := stage(r.scene)
	return !slices.ContainsFunc(r.Moments, func(s *direct.Scene) bool { return !s.Motion.Empty() || stage(s) != own })
}

// isDull reports whether other rays may take the colour of a first sample.
func (w *worker) isDull(first *sample, c trace.CameraSample) bool {
	p := &first.patch
	if p.surface == nil || !w.scene.Dull(p.surface) || first.gloss.Rays > 0 && first.gloss.Alpha < dullAlpha {
		return false
	}
	return !w.lampBefore(c, p)
}

func (w *worker) lampBefore(c trace.CameraSample, p *patch) bool {
	if !w.scene.HasLamps() {
		return false
	}
	w.enter(&c)
	ray, _, _ := w.tracer.CameraRay(&c)
	return seesLamp(w.tracer.Scene, ray, p.distance)
}

// recall returns the first sample that shows what a ray of pixel (x, y) has found, or nil. If
// the pixel's light is uneven, a sample that near stands for too little of it, and does not count.
func (w *worker) recall(x, y int, c trace.CameraSample, found *patch, uneven bool) *sample {
	if !w.recalls || found.surface == nil || w.details.rare[found.surface] || w.lampBefore(c, found) {
		return nil
	}
	at, ahead := w.scene.Project(found.point)
	// A first sample is a mean over its pixel already, so only the blur's own shift is added to that.
	shift := geom.Vec2{X: at.X - c.Pixel.X, Y: at.Y - c.Pixel.Y}
	if far := max(math.Abs(shift.X), math.Abs(shift.Y)); !(ahead > 0 && far < recallReach) || uneven && far < 1 {
		return nil
	}
	place := image.Pt(x+int(math.Floor(shift.X+0.5)), y+int(math.Floor(shift.Y+0.5)))
	if first := w.grid.at(place.X, place.Y); place.In(w.grid.area) && first.dull && !first.mixed && first.patch.joins(found) {
		return first
	}
	return nil
}
