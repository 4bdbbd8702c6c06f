package final

import (
	"cmp"

	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/whitted"
)

// A moment is one state of the scene while the shutter is open.
type moment struct {
	scene   *direct.Scene
	inFrame []*world.Surface // by index, the match of each surface in the frame's own scene
}

func (r *Integrator) findMoments() {
	scenes := r.Moments
	if len(scenes) == 0 && r.scene.Motion != nil {
		scenes = []*direct.Scene{r.scene}
	}
	for _, s := range scenes {
		r.moments = append(r.moments, moment{s, s.World.Match(r.scene.World)})
	}
}

// enter makes the worker trace the moment that holds a sample's time, and counts that time from the moment's middle.
func (w *worker) enter(c *trace.CameraSample) {
	w.tracer, w.moment = w.still, nil
	if c.Time == 0 || len(w.moments) == 0 {
		return
	}
	steps := float64((c.Time + 0.5) * float64(len(w.moments)))
	k := min(int(steps), len(w.moments)-1)
	if w.tracers[k] == nil {
		w.tracers[k] = w.newTracer(w.moments[k].scene)
	}
	w.tracer, w.moment, c.Time = w.tracers[k], &w.moments[k], steps-float64(k)-0.5
}

func (r *Integrator) newTracer(scene *direct.Scene) *whitted.Tracer {
	t := whitted.NewTracer(scene)
	t.GlossRays = cmp.Or(r.GlossRays, defaultGlossRays)
	if t.Pools = r.sharesGloss; !t.Pools {
		t.GlossRays *= 3
	}
	if t.Walks = cmp.Or(r.Walks, defaultWalks); !r.sharesWalks {
		t.Walks *= unsharedGain
	}
	if guided, ok := r.Indirect.(Guided); ok {
		t.Guide = guided.NewGuide()
	}
	t.Coarse, _ = r.Indirect.(whitted.Coarse)
	t.Tally = r.Layers.For(scene).NewTally(t.Sampler)
	return t
}

// inFrame returns what a surface of the moment in hand is in the frame's own scene, or else the surface itself.
func (w *worker) inFrame(s *world.Surface) *world.Surface {
	if w.moment == nil || s == nil || w.moment.inFrame[s.Index] == nil {
		return s
	}
	return w.moment.inFrame[s.Index]
}

// carry moves a receiver to the frame's own scene, for which indirect light is known. It returns the tracer of the scene that it then lies in.
func (w *worker) carry(r *whitted.Receiver) *whitted.Tracer {
	from := r.Surface
	if r.Surface = w.inFrame(from); r.Surface == from {
		return w.tracer
	}
	// A shape that changes has no such map that keeps its points on it.
	if from.Transform.Forward == r.Surface.Transform.Forward || from.Shape.Bounds() != r.Surface.Shape.Bounds() {
		return w.tracer
	}
	m, _ := from.Onto(r.Surface)
	r.Point, r.Normal, r.Geometric = m.Forward.Point(r.Point), m.Normal(r.Normal), m.Normal(r.Geometric)
	w.still.Count, w.still.Pixel = w.tracer.Count, w.tracer.Pixel // its own are those of some earlier pixel
	return w.still
}
