package whitted

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
)

// Media and fibres hold no records. A path that meets them takes a walk: it scatters from one to the next, and
// samples the lights at each as a path tracer would, until it comes to a surface. There it ends in receivers.

// A rival is a vertex of a walk, and the ray by which the walk has left it. That ray may meet the emitters that were sampled there.
type rival struct {
	direct.Rival
	dir     geom.Vec
	density float64
}

// walker is a tracer's scratch space for walks.
type walker struct {
	flight trace.Flight
	at     trace.Interaction // the vertex under way, unless that is a hit
	hit    world.Hit
	vertex rival

	// The latest rivals, in a ring. A path waits only for those that descend from the same vertex, so these are enough.
	rivals [1 << 8]rival
	newest uint8

	queued []queuedWalk
	solids trace.MediumStack // holds their stacks
}

// walkRoulette is the throughput under which walks are thinned.
const walkRoulette = 0.5

// fibreBlur returns how many times rougher a fibre shows the lights to a walk, which would find a sharp lobe's light in rare, bright rays.
// It grows as the walk's own turns blur them anyway. Sooner, it would carry light from the cone around parallel hairs to where they show none.
func fibreBlur(walk trace.Walk) float64 {
	const most = 2
	if walk.Left == trace.NoWalk { // it is a gather ray's
		return most
	}
	return geom.Clamp(0.8+float64(0.15*float64(walk.Steps)), 1, most)
}

// walking returns the tracer's walker, which most scenes never need.
func (t *Tracer) walking() *walker {
	if t.walker == nil {
		t.walker = new(walker)
	}
	return t.walker
}

// spent reports whether a walk has taken all the bounces that the scene allows. It may then still see what shines.
func (t *Tracer) spent(path *trace.PathState) bool { return int(path.Walk.Steps) >= t.Scene.Bounces() }

// goesOn reports whether a ray must leave the vertex that light reaches by so many bounces.
func (t *Tracer) goesOn(bounces int) bool {
	return bounces < t.Scene.Bounces() || t.Scene.Settings.Physical || t.Scene.GathersLights()
}

// lightVertex returns the light of the lights that a vertex sends to the path's start. Rays leave it with the chance in its rival.
func (t *Tracer) lightVertex(at *trace.Interaction, path *trace.PathState) geom.RGB {
	r := &t.walker.vertex.Rival
	light := t.Estimate(at, path, r)
	for _, glow := range t.EstimateGlow(path, r) {
		light = light.AddScaled(at.BSDF.Eval(at.Out, glow.Dir).Mul(t.Scene.Habits.Tone(glow.Color)), math.Pi)
	}
	return path.Throughput.Mul(light)
}

// leave draws the ray that leaves a vertex. Its throughput is black if there is none.
func (t *Tracer) leave(at *trace.Interaction, path *trace.PathState, u geom.Vec2) (next trace.PathState) {
	r, seed := &t.walker.vertex, path.Seed.With(trace.WalkStream)
	drawn, ok := at.BSDF.Sample(at.Out, [3]float64{seed.Float(), u.X, u.Y})
	if !ok {
		return next
	}
	r.dir, r.density = drawn.Dir, drawn.PDF
	next = t.shader.Scatter(at, path, &drawn, seed.With(0))
	next.Throughput, next.Distance = path.Throughput.Mul(drawn.Weight), path.Distance+at.Point.Sub(path.Ray.Origin).Len()
	next.Blur, next.Cone, next.Walk.Left = gatherBlur, t.Scene.BounceCone(), trace.LeftSurface
	if at.Surface == nil {
		next.Walk.Left = trace.LeftMedium
	}
	return next
}

// meetLamps returns the share of the lamps' light that is left to the ray which leaves the vertex under way, once that has been lit.
func (t *Tracer) meetLamps(path *trace.PathState) geom.RGB {
	r := &t.walker.vertex
	if r.Chance == 0 {
		return geom.RGB{}
	}
	return path.Throughput.Mul(t.Met(path, &r.Rival, r.dir, r.density, nil))
}

// remember keeps the rival of a path that is about to be traced.
func (w *walker) remember(r *rival, path *trace.PathState) {
	w.newest++
	w.rivals[w.newest], path.Walk.Rival = *r, w.newest
}

// step adds the light that a path which has scattered finds at a vertex, and queues the ray that goes on from there.
func (t tree) step(at *trace.Interaction, path *trace.PathState) {
	w, seed, steps := t.walking(), path.Seed.With(trace.WalkStream).With(1), path.Walk.Steps+1
	chance := 0.0
	if t.goesOn(int(steps)) {
		chance = min(path.Throughput.Mul(at.BSDF.Albedo(at.Out)).MaxAbs()/walkRoulette, 1)
	}
	var next trace.PathState
	if seed.Float() < chance {
		next = t.leave(at, path, seed.With(0).Vec2())
	}
	w.vertex.Rival = direct.Rival{Chance: chance}
	if blur := fibreBlur(path.Walk); blur > 1 && at.BSDF.HasFibres() {
		at.BSDF.BlurFibres(blur)
		w.vertex.Chance = 0
	}
	t.add(t.lightVertex(at, path))
	if !next.Throughput.IsBlack() {
		t.add(t.meetLamps(path).Scale(1 / chance))
		next.Throughput, next.Walk.Steps = next.Throughput.Scale(1/chance), steps
		w.remember(&w.vertex, &next)
		t.pending = append(t.pending, next)
	}
}

// Late is light that has taken more bounces than that of a gather ray's first hit.
type Late struct {
	Light geom.RGB
	Steps int
}

// arriveLate is arrive for a path that has taken steps, and notes how many. What shines on it has taken one less.
func (t tree) arriveLate(path *trace.PathState, found bool) {
	out, steps := t.out, int(path.Walk.Steps)
	light, sky := out.Light, out.Sky
	out.Light, out.Sky = geom.RGB{}, geom.RGB{}
	t.arrive(path, found)
	if !found || t.spent(path) {
		steps--
	}
	own := out.Light.Add(out.Sky) // a sky is no longer direct light
	out.Light, out.Sky = light.Add(own), sky
	if steps > 0 && !own.IsBlack() {
		out.Later = append(out.Later, Late{own, steps})
	}
}

// meetGlow adds the share of a sampled emitter's light, or of the sky's if hit is nil, that is left to a walk's ray.
func (t tree) meetGlow(path *trace.PathState, light geom.RGB, hit *world.Hit) {
	var surface *world.Surface
	if hit != nil {
		surface = hit.Surface
	}
	share := t.Scene.Sampled(path, surface)
	switch {
	case share == 0 || light.IsBlack():
		return
	case !path.Bent:
		r := &t.walker.rivals[path.Walk.Rival]
		share *= t.GlowMet(&r.Rival, r.dir, r.density, hit)
	case path.Walk.Left != trace.LeftMedium: // photons have brought that light, but media hold none
		return
	}
	t.add(path.Throughput.Mul(light).Scale(share))
}

// walkOn deals with the part of t.at that walks take, and leaves the rest.
func (t tree) walkOn(path *trace.PathState) {
	at := &t.at
	if path.Walk.Left != trace.NoWalk {
		t.meetGlow(path, at.Emitted, &t.hit)
	}
	switch {
	case path.Walk.Left != trace.NoWalk && t.spent(path):
	case len(at.Subsurface) > 0 && t.Scene.TrackMedia && t.lit:
		t.seeSubsurface(path)
		return
	case at.BSDF.HasFibres() && path.Scattered:
		if !t.spent(path) {
			t.step(at, path)
		}
	case at.BSDF.HasFibres():
		if t.lit {
			t.seeFibre(path)
		}
	default:
		return
	}
	at.BSDF.Reset(at.Geometric)
	at.Direct = &at.BSDF
}

// cross takes a path along the first length of its ray. It returns the light that fog and media send to the path's start, and dims the path by them.
func (t tree) cross(path *trace.PathState, length float64) geom.RGB {
	s := t.Scene
	if !s.TrackMedia || !s.Hazy(true) {
		return t.marcher.Cross(path, length)
	}
	fog := t.marcher.CrossFog(path, length)
	switch {
	case !t.walking().flight.Enter(s.Scene, path, length):
		return fog
	case path.Scattered:
		return fog.Add(t.fly(path))
	}
	return fog.Add(t.seeMedia(path))
}

// fly takes a path that has scattered through the walker's flight, and returns what the media emit. If they scatter it, nothing is left of it.
func (t tree) fly(path *trace.PathState) (emitted geom.RGB) {
	w, seed := t.walker, path.Seed.With(trace.MediaStream).With(trace.WalkStream)
	lights := t.Scene.SomePlaces(seed.Float())
	// By free paths alone, the glow around a lamp would be found by rare, bright rays.
	if w.flight.Uniform && w.flight.Scatters && !t.spent(path) && (path.Walk.Steps == 0 || w.flight.Nears(lights)) {
		emitted, scattered := w.flight.Split(path, lights, seed.With(0).Vec2(), &w.at)
		t.step(&w.at, &scattered)
		thinOut(path, seed.With(1))
		return emitted
	}
	emitted, scattered := w.flight.Fly(path, geom.Grey(1), &w.at)
	if scattered {
		if !t.spent(path) {
			t.step(&w.at, path)
		}
		path.Throughput = geom.RGB{}
	}
	return emitted
}

// thinOut plays roulette with a path that has got through thick media.
func thinOut(path *trace.PathState, seed sampling.Seed) {
	if chance := min(path.Throughput.MaxAbs()/(walkRoulette/4), 1); seed.Float() < chance {
		path.Throughput = path.Throughput.Scale(1 / chance)
	} else {
		path.Throughput = geom.RGB{}
	}
}
