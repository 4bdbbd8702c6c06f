package photon

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/photonmap"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
)

// A flight is a photon between two surfaces. It carries power × Throughput.
type flight struct {
	trace.PathState
	power    geom.RGB
	bounces  int
	straight bool    // it has only crossed what a shadow ray crosses
	sampled  float64 // the share of it that is counted by sampled emitters, if it lands at once
}

func newFlight(ray geom.Ray, power geom.RGB, inside trace.MediumStack, seed sampling.Seed) flight {
	return flight{PathState: trace.PathState{Ray: ray, Throughput: geom.Grey(1), Weight: 1, Level: 1, Inside: inside, Seed: seed}, power: power}
}

// mostFlights ends a photon that mirrors and glass would multiply without end.
const mostFlights = 1 << 12

func (z *shooter) fly(first flight) {
	z.shader.Reset()
	z.flights = append(z.flights[:0], first)
	var hidden scenes.Flags
	if z.target != 0 {
		hidden = scenes.NoShadow
	}
	for n := 0; n < mostFlights && len(z.flights) > 0 && !first.power.IsBlack(); n++ {
		f := z.flights[len(z.flights)-1]
		z.flights = z.flights[:len(z.flights)-1]
		if !z.Cast(f.Ray, math.Inf(1), hidden, &z.hit) {
			continue
		}
		if z.scene.Hazy(false) && f.bounces == 0 && f.Inside.Hollow() {
			z.crossMedia(&f)
		}
		z.arrive(&f)
	}
}

// carried returns the power of a flight after length of it.
func (z *shooter) carried(f *flight, length float64) geom.RGB {
	power := f.power.Mul(f.Throughput)
	if f.bounces == 0 && z.light.Source != nil {
		return power.Scale(z.light.Source.Gain(f.Distance + length))
	}
	return power
}

// crossMedia leaves photons along a flight, and dims it.
func (z *shooter) crossMedia(f *flight) {
	length, s := z.hit.T, z.light.Source
	attenuated := s == nil || s.Attenuated
	scatters := z.volume.FillWithBodies(f.Inside) && !z.volume.IgnoresPhotons() ||
		z.volume.Fill(z.scene.Atmosphere.Media) && !z.volume.IgnoresPhotons()
	if scatters && z.keep[inMedia] && !f.straight && z.light.Group == 0 && (s == nil || !s.IgnoresMedia) {
		step := max(z.mediaSpacing, length/float64(z.mediaSteps))
		through, last := geom.Grey(step), 0.0
		for at := float64(step * f.Seed.With(trace.MediaStream).Float()); at < length; last, at = at, at+step {
			through = through.Mul(z.Dimming(geom.Ray{Origin: f.Ray.At(last), Dir: f.Ray.Dir}, at-last, f.Inside, true, attenuated))
			photon := photonmap.Photon{Point: f.Ray.At(at), From: f.Ray.Dir.Neg(), Power: z.carried(f, at).Mul(through)}
			if !photon.Power.IsBlack() || z.followsBlack(f) {
				z.landed[inMedia].AddEvenIfBlack(&photon)
			}
		}
	}
	f.Throughput = f.Throughput.Mul(z.Dimming(f.Ray, length, f.Inside, true, attenuated))
}

// arrive stores a flight at the shooter's hit, and adds the flights that go on from there.
func (z *shooter) arrive(f *flight) {
	surface, at := z.hit.Surface, &z.at
	optics := &z.rules.Optics[surface.Index]
	if z.target != 0 && f.straight && optics.Target != z.target && (!optics.PassThrough || z.rules.Focuses(surface, &z.light.Light.Light)) {
		return
	}
	z.branches = z.shader.Shade(&z.hit, &f.PathState, at, z.branches[:0])
	lit := f.bounces > 0 || z.scene.Reaches(z.light.Group, surface.Group)
	if lit && (len(at.BSDF.Lobes) > 0 || f.bounces == 0 && len(at.Direct.Lobes) > 0) {
		z.land(f, optics)
	}
	f.Seed = f.Seed.With(0)
	if z.passesUnseen(f, surface) {
		on := *f
		on.Ray, on.Distance, on.Seed = z.hit.Spawn(f.Ray.Dir), f.Distance+z.hit.T, f.Seed.With(0)
		z.flights, z.branches = append(z.flights, on), z.branches[:0]
	}
	// One number plays roulette for all branches, so a photon splits only if they add up to more than it.
	spin := roulette{left: f.Seed.Float(), stake: 1}
	if z.target != 0 {
		spin.stake = 0.125 // caustics are sharper if all but faint branches are followed
	}
	for i := range z.branches {
		if next, ok := z.turned(f, &z.branches[i], optics); ok && (z.followsBlack(&next) || spin.survives(&next.Throughput)) {
			next.Seed = f.Seed.With(uint64(i) + 3)
			z.flights = append(z.flights, next)
		}
	}
	if z.target == 0 && lit && f.bounces < z.bounces && surface.Flags&scenes.NoRadiosity == 0 {
		for i := range at.BSDF.Lobes {
			z.scatter(f, &at.BSDF.Lobes[i], f.Seed.With(uint64(2-i)), &spin)
		}
	}
}

// followsBlack reports whether a flight is black, and goes on all the same. In POV-Ray it does, until it has met max_trace_level
// surfaces. In media it counts among the neighbours of an estimate, and so keeps the beams between coloured mirrors sharp.
func (z *shooter) followsBlack(f *flight) bool {
	settings := &z.scene.Settings
	return z.keep[inMedia] && z.target != 0 && !settings.Physical && f.Throughput.IsBlack() && f.Crossings < settings.MaxTraceLevel
}

// passesUnseen reports whether a surface is lit by a flight without stopping it.
func (z *shooter) passesUnseen(f *flight, surface *world.Surface) bool {
	if f.bounces > 0 {
		return surface.Flags&scenes.NoRadiosity != 0
	}
	return surface.Flags&scenes.NoShadow != 0 || z.light.Source != nil && z.light.Source.Kind == lights.Fill
}

func (z *shooter) land(f *flight, optics *direct.Optics) {
	kind := focused
	switch {
	case f.bounces > 0:
		kind = scattered
	case f.straight:
		kind = straight
	}
	if !z.keep[kind] || optics.NoCollect || f.bounces > z.bounces {
		return
	}
	power := z.carried(f, z.hit.T)
	if f.Crossings == 0 || z.scene.Settings.Physical && !f.Bent {
		power = power.Scale(1 - f.sampled)
	}
	z.landed[kind].Add(&photonmap.Photon{Point: z.hit.Point, From: f.Ray.Dir.Neg(), Normal: z.at.Geometric, Power: power})
}

// turned returns the flight along a reflected or transmitted branch, if photons may take it.
func (z *shooter) turned(f *flight, branch *trace.PathState, optics *direct.Optics) (next flight, ok bool) {
	next = *f
	next.PathState = *branch
	// Refraction scales radiance, but not power.
	next.Throughput = next.Throughput.Scale(geom.Square(branch.Eta))
	if f.bounces > 0 {
		return next, true
	}
	surface, light := z.hit.Surface, &z.light.Light.Light
	mirrored := branch.Ray.Dir.Dot(z.at.Geometric) > 0
	reflects, refracts := z.rules.Grants(optics.Reflects, light.Reflects), z.rules.Grants(optics.Refracts, light.Refracts)
	switch {
	case f.straight && !mirrored && !z.rules.Focuses(surface, light):
		next.Ray, next.Level = z.hit.Spawn(f.Ray.Dir), f.Level
		return next, optics.PassThrough && !surface.Opaque
	case f.straight && z.target != 0 && optics.Target != z.target:
		return next, false
	}
	next.straight = false
	if mirrored {
		return next, reflects || refracts && f.Inside.Holds(trace.SolidOf(surface))
	}
	return next, refracts
}

// scatter adds the flight that a lobe of the shooter's interaction sends on.
func (z *shooter) scatter(f *flight, lobe *bsdf.Lobe, seed sampling.Seed, spin *roulette) {
	size, power := f.Throughput.MaxAbs(), z.carried(f, z.hit.T)
	if f.bounces > 0 {
		power = z.scene.Habits.Tone(power)
	}
	drawn, ok := lobe.Sample(z.at.Out, seed.Vec2())
	if !ok || power.IsBlack() {
		return
	}
	// Roulette goes by what is left of the photon's own colour.
	throughput := drawn.Weight.Mul(power).Scale(size * geom.Square(drawn.Eta) / power.MaxAbs())
	if !spin.survives(&throughput) {
		return
	}
	onward := z.shader.Scatter(&z.at, &f.PathState, &drawn, seed)
	next := newFlight(onward.Ray, geom.Grey(power.MaxAbs()/size), onward.Inside, seed)
	next.Throughput, next.bounces, next.Level = throughput, f.bounces+1, onward.Level
	z.flights = append(z.flights, next)
}

// A roulette ends faint branches at random, and makes up for them in those that survive.
type roulette struct {
	left  float64 // of the spin, in [0,1)
	stake float64 // the throughput below which a branch is at risk
}

func (r *roulette) survives(throughput *geom.RGB) bool {
	chance := throughput.MaxAbs() / r.stake
	if chance >= 1 {
		return true
	}
	if r.left -= chance; !(r.left < 0) {
		return false
	}
	r.left++
	*throughput = throughput.Scale(1 / chance)
	return true
}
