package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
)

// A beam is a ray with its history.
type beam struct {
	ray      geom.Ray
	gain     geom.RGB // the share of what it sees that reaches the sample
	weight   float64  // POV-Ray's cruder measure of that, by which faint rays are dropped
	clear    float64  // the share of a clear background that would reach the sample
	distance float64  // from the sample's start to the ray's
	exponent float64  // what it sees is raised to one over this; 0 to leave it alone
	inside   []solid  // oldest first
	seed     sampling.Seed

	level     int // 1, and one more for each bend
	crossings int // surfaces met so far
	hidden    scenes.Flags
	reflected bool    // somewhere in its history
	band      float64 // its place in the spectrum, from ½ at violet to -½ at red
	dispersed bool    // band counts
}

// maxCrossings ends a ray in an endless stack of clear surfaces.
const maxCrossings = 4096

// followFirst shades the first beam of a sample, whose cast is in t.hit, and all that descend from it.
func (t *Tracer) followFirst(b *beam, found bool) {
	if found {
		t.noteFirstHit(b.ray.Dir)
	}
	t.arrive(b, found)
	t.followPending(0)
}

func (t *Tracer) noteFirstHit(dir geom.Vec) {
	hit := &t.hit
	t.out.Surface, t.out.Distance = hit.Surface, hit.T
	t.out.Backface = hit.Normal.Dot(dir) > 0 && !t.Stage.looks[hit.Surface.Index].sheet
}

// followPending traces beams until only the given number is left.
func (t *Tracer) followPending(leave int) {
	for last := len(t.pending) - 1; last >= leave; last = len(t.pending) - 1 {
		b := t.pending[last]
		t.pending = t.pending[:last]
		found := t.cast(b.ray, math.Inf(1), b.hidden, &t.hit)
		if b.exponent != 0 {
			t.arriveRaised(&b, found)
		} else {
			t.arrive(&b, found)
		}
	}
}

// arriveRaised is arrive for a reflection with an exponent. Deferred light cannot take part in that, and stays linear.
func (t *Tracer) arriveRaised(b *beam, found bool) {
	out, leave := t.out, len(t.pending)
	light, gain, receivers := out.Light, b.gain, len(out.Receivers)
	out.Light, b.gain = geom.RGB{}, geom.Grey(1)
	t.arrive(b, found)
	t.followPending(leave)
	raise := func(x float64) float64 { return geom.Pow(max(x, 0), 1/b.exponent) }
	out.Light = light.Add(gain.Mul(out.Light.Map(raise)))
	for i := receivers; i < len(out.Receivers); i++ {
		out.Receivers[i].Weight = out.Receivers[i].Weight.Mul(gain)
	}
}

// arrive adds what b sees on its way and at its end, t.hit if found, and queues the beams that go on from there.
func (t *Tracer) arrive(b *beam, found bool) {
	s, length := t.Stage, math.Inf(1)
	if found {
		length = t.hit.T
	}
	if t.hazy() && hollow(b.inside) {
		h := t.hazeAlong(b, length)
		t.emit(b, h.light)
		b.gain, b.clear = b.gain.Mul(h.through), b.clear*h.through.Grey()
	}
	if s.hasLamps() && t.seesLamps(b) {
		t.emit(b, t.lampsSeen(b.ray, length, b.reflected))
	}
	switch {
	case found && !b.gain.IsBlack():
		t.shadeSurface(b)
	case !found && t.purpose != probing:
		t.miss(b)
	}
}

// emit adds light that b sees.
func (t *Tracer) emit(b *beam, light geom.RGB) { t.out.Light = t.out.Light.Add(b.gain.Mul(light)) }

func (t *Tracer) miss(b *beam) {
	s := t.Stage
	cutOut := s.Alpha && t.purpose == viewing && !b.reflected
	if cutOut && (s.ClearSky || s.Scene.Settings.Legacy) {
		t.out.Clear += b.clear
		return
	}
	light, through := s.backdrop(b.ray.Dir, cutOut)
	if t.purpose == gathering && b.crossings == 0 {
		light = s.unsampledSky(b.ray.Dir, light)
	}
	t.emit(b, light)
	t.out.Clear += float64(b.clear * through.Grey())
}

// sky returns the light that comes from beyond all objects.
func (s *Stage) sky(dir geom.Vec) geom.RGB {
	light, _ := s.backdrop(dir, false)
	return light
}

// backdrop returns the light of the sky and the background, and the share of what is behind them that shows.
func (s *Stage) backdrop(dir geom.Vec, cutOut bool) (light, through geom.RGB) {
	atmosphere := &s.Scene.Atmosphere
	background := atmosphere.Background
	if !cutOut {
		background.Filter = 0
	}
	light, through = background.Scale(1-background.Filter-background.Transmit), passing(background)
	if atmosphere.Sky != nil {
		own, open := atmosphere.Sky.At(dir, s.Scene.Settings.Legacy)
		light, through = own.Add(open.Mul(light)), open.Mul(through)
	}
	return light, through
}

// branch returns the start of a beam that leaves b's hit along dir.
func (t *Tracer) branch(b *beam, dir geom.Vec, gain geom.RGB, weight float64) beam {
	next := *b
	next.ray, next.gain, next.weight = geom.Ray{Dir: dir}, b.gain.Mul(gain), weight
	next.distance += t.hit.T
	next.crossings++
	next.exponent, next.seed = 0, b.seed.With(uint64(len(t.pending)))
	return next
}

// queue adds a beam to those pending. Layers and blended textures often send
// several the same way, and then one stands for all that were queued since first.
func (t *Tracer) queue(next *beam, first int) {
	for i := first; i < len(t.pending); i++ {
		if other := &t.pending[i]; other.ray == next.ray && other.exponent == next.exponent && other.band == next.band {
			other.gain, other.weight, other.clear = other.gain.Add(next.gain), max(other.weight, next.weight), other.clear+next.clear
			return
		}
	}
	t.pending = append(t.pending, *next)
}
