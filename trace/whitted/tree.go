package whitted

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/trace"
)

// A tree sums the reflected and refracted rays of one sample.
type tree struct {
	*Tracer
	out *Sample
	lit bool // light is wanted, and not only receivers
}

// tallies reports whether a path's light is shared among layers.
func (t tree) tallies(path *trace.PathState) bool { return t.Tally != nil && !path.Scattered }

// grow shades the first ray of a sample, whose cast is in t.hit, and all that descend from it.
func (t tree) grow(path *trace.PathState, found bool) {
	if found {
		t.out.Surface, t.out.Distance = t.hit.Surface, t.hit.T
	}
	t.arrive(path, found)
	t.followPending(0)
}

// followPending traces rays until only the given number is left.
func (t tree) followPending(leave int) {
	for last := len(t.pending) - 1; last >= leave; last = len(t.pending) - 1 {
		path := t.pending[last]
		t.pending = t.pending[:last]
		found := t.Cast(path.Ray, math.Inf(1), path.Hidden, &t.hit)
		switch {
		case path.Exponent != 0:
			t.arriveRaised(&path, found)
		case path.Walk.Steps > 0:
			t.arriveLate(&path, found)
		default:
			t.arrive(&path, found)
		}
	}
}

// arriveRaised is arrive for a reflection with an exponent. Deferred light cannot take part in that, and stays linear.
func (t tree) arriveRaised(path *trace.PathState, found bool) {
	out, leave := t.out, len(t.pending)
	light, throughput, receivers := out.Light, path.Throughput, len(out.Receivers)
	out.Light, path.Throughput = geom.RGB{}, geom.Grey(1)
	mark := t.Tally.Mark()
	t.arrive(path, found)
	t.followPending(leave)
	if t.tallies(path) {
		t.Tally.Rescale(mark, throughput.Mul(path.Raise(out.Light)))
	}
	out.Light = light.Add(throughput.Mul(path.Raise(out.Light)))
	for i := receivers; i < len(out.Receivers); i++ {
		out.Receivers[i].Weight = out.Receivers[i].Weight.Mul(throughput)
	}
}

// arrive adds what a ray sees on its way and at its end, t.hit if found, and queues the rays that go on from there.
func (t tree) arrive(path *trace.PathState, found bool) {
	s, length := t.Scene, math.Inf(1)
	if found {
		length = t.hit.T
	}
	if t.lit {
		haze := t.cross(path, length)
		t.add(haze)
		t.add(path.Throughput.Mul(s.LampsSeen(path, length)))
		if t.tallies(path) {
			t.Tally.Haze(path, haze)
			t.Tally.Lamps(path, length)
		}
	}
	switch {
	case found && !path.Throughput.IsBlack():
		t.shade(path)
	case !found && t.lit:
		light, uncovered := s.Miss(path)
		t.add(path.Throughput.Mul(light.Scale(1 - s.Sampled(path, nil))))
		if path.Walk.Left != trace.NoWalk {
			t.meetGlow(path, light, nil)
		}
		if t.tallies(path) {
			t.Tally.Glow(path, nil, path.Throughput.Mul(light))
		}
		t.out.Clear, t.out.Sky = t.out.Clear+uncovered, t.out.Sky.Add(path.Throughput.Mul(s.GatheredSky(path)))
	}
}

func (t tree) add(light geom.RGB) { t.out.Light = t.out.Light.Add(light) }

func (t tree) shade(path *trace.PathState) {
	s, at, first := t.Scene, &t.at, len(t.pending)
	t.pending = t.shader.Shade(&t.hit, path, at, t.pending)
	if len(at.Subsurface) > 0 && !s.TrackMedia {
		t.pending = t.SeenThrough(at, path, t.pending)
	}
	if path.Crossings == 0 {
		t.out.Normal, t.out.Albedo = at.Normal, at.Albedo
		if !path.Scattered {
			t.out.Paint = s.PaintAt(&t.hit, at)
		}
	}
	t.walkOn(path)
	t.sortLobes(path)
	if t.lit {
		reflected := t.reflected(path)
		t.add(path.Throughput.Mul(at.Emitted.Scale(1 - s.Sampled(path, at.Surface)).Add(reflected)))
		t.out.Sky = t.out.Sky.Add(path.Throughput.Mul(s.GatheredGlow(path, at.Surface, at.Emitted)))
		if t.tallies(path) {
			t.Tally.Glow(path, at.Surface, path.Throughput.Mul(at.Emitted))
			t.Tally.Reflected(path, at, path.Throughput.Mul(reflected))
			t.Tally.Branch(path, at, t.pending[first:])
		}
	}
	if t.lit && len(t.glossy.Lobes) > 0 {
		if path.Scattered {
			t.followGloss(path)
			for i := range t.glossy.Lobes {
				lobe := &t.glossy.Lobes[i]
				blur(lobe, path.Blur, lobe.Albedo(at.Out), at.Out)
			}
		}
		if glow := path.Throughput.Mul(t.GlossOfGlow(&t.glossy, at, path)); path.Scattered {
			t.add(glow)
		} else {
			t.out.Indirect = t.out.Indirect.Add(glow)
			if t.tallies(path) {
				t.Tally.Indirect(t.Tally.After(path, at, &t.glossy.Lobes[0]), glow)
			}
			t.spreadGloss(path)
		}
	}
	if at.Physical {
		t.thin(first)
	}
}

// thin plays roulette with the faint rays queued since first. POV-Ray's finishes drop theirs.
func (t tree) thin(first int) {
	kept := t.pending[:first]
	for i := first; i < len(t.pending); i++ {
		next, faint := &t.pending[i], 1.0/128
		if next.Scattered {
			faint = faintMirror
		}
		if chance := min(next.Weight/faint, 1); next.Seed.With(trace.BranchStream).Float() < chance {
			next.Throughput, next.Weight, next.Clear = next.Throughput.Scale(1/chance), next.Weight/chance, next.Clear/chance
			kept = append(kept, *next)
		}
	}
	t.pending = kept
}

// receive lists a lobe of t.at as a receiver.
func (t tree) receive(path *trace.PathState, lobe *bsdf.Lobe, albedo geom.RGB) {
	// Mirrors and glass list many faint receivers, each of which would cost a lookup.
	faint := 0.0
	if path.Crossings > 0 {
		faint = 1.0 / 1024
	}
	at, weight := &t.at, path.Throughput.Mul(albedo)
	if !(weight.Max() > faint) || t.Scene.Radiosity == nil {
		return
	}
	vertex := at.Vertex
	vertex.Normal = lobe.Normal
	if lobe.Flags&bsdf.Transmission != 0 {
		vertex.Normal, vertex.Geometric = vertex.Normal.Neg(), vertex.Geometric.Neg()
	}
	if last := len(t.out.Receivers) - 1; !at.Physical || last < 0 || t.out.Receivers[last].Vertex != vertex {
		*t.out.newReceiver() = Receiver{Vertex: vertex, Dir: path.Ray.Dir, Distance: path.Distance + t.hit.T, Steps: path.Walk.Steps}
	}
	t.out.Receivers[len(t.out.Receivers)-1].add(lobe, weight)
	if t.tallies(path) {
		t.Tally.Defer(path, at, lobe, len(t.out.Receivers)-1, weight)
	}
}

// add counts a lobe of some weight.
func (r *Receiver) add(lobe *bsdf.Lobe, weight geom.RGB) {
	if lobe.Kind == bsdf.RoughReflection {
		r.addGloss(weight, lobe.Alpha())
		return
	}
	before := r.Weight.Grey()
	if r.Weight = r.Weight.Add(weight); r.Gloss > 0 {
		r.Gloss *= float32(before / r.Weight.Grey())
	}
}

func (r *Receiver) addGloss(weight geom.RGB, alpha float64) {
	gloss := float64(float64(r.Gloss)*r.Weight.Grey()) + weight.Grey()
	if r.Weight = r.Weight.Add(weight); gloss > 0 {
		r.Gloss, r.Alpha = float32(gloss/r.Weight.Grey()), float32(alpha)
	}
}
