package trace

import (
	"math"
	"slices"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/material"
)

// A Flight is a stretch of a path's ray through physical media, which scatter light any number of times.
type Flight struct {
	Volume
	ray    geom.Ray
	length float64
	slices []slice // of the latest survey
}

// Enter begins a flight on the first length of a path's ray, and reports whether there are any media.
func (f *Flight) Enter(s *Scene, path *PathState, length float64) bool {
	f.ray, f.length = path.Ray, min(length, Horizon)
	return path.Inside.Hollow() && f.fillPhysical(s, path.Inside)
}

// Fly draws where a path is scattered. If that is before the flight's end, it fills at and reports true.
// Either way it weighs the path. It also returns the light that the media send to the path's start.
//
// Earlier is the throughput of the bounces before the path. The draw favours the channels that have kept most, which bounds the weights.
func (f *Flight) Fly(path *PathState, earlier geom.RGB, at *Interaction) (emitted geom.RGB, scattered bool) {
	emitted = path.Throughput
	shares := earlier.Mul(path.Throughput).Map(math.Abs).Add(geom.Grey(1e-12))
	shares = shares.Scale(1 / sumOf(shares))
	var light, weight geom.RGB
	var flown float64
	if f.Uniform {
		light = f.evenGlow()
		flown, weight = f.flyEvenly(shares, path.Seed.With(MediaStream).Vec2())
	} else {
		flown, weight, light = f.deltaTrack(f.ray, f.length, shares, path.Seed.With(MediaStream))
	}
	if scattered = flown < f.length; scattered {
		f.scatterAt(flown, weight, path, at)
	} else {
		path.Dim(weight)
	}
	return emitted.Mul(light), scattered
}

func sumOf(c geom.RGB) float64 { return math.Abs(c.R) + math.Abs(c.G) + math.Abs(c.B) }

// Channel returns red, green or blue, by a number in [0,1).
func Channel(c geom.RGB, u float64) float64 { return [...]float64{c.R, c.G, c.B}[int(3*u)] }

// evenGlow returns the light that even media emit along the whole flight, less what they take back.
func (f *Flight) evenGlow() geom.RGB {
	emission, _, extinction := f.At(f.ray.Origin)
	if emission.IsBlack() {
		return emission
	}
	return emission.Mul(extinction.Map(f.reach))
}

// reach returns the integral of the transmittance over the flight.
func (f *Flight) reach(extinction float64) float64 { return reachOver(f.length, extinction) }

func reachOver(length, extinction float64) float64 {
	if extinction == 0 {
		return length
	}
	return -geom.Expm1(-extinction*length) / extinction
}

// flyEvenly follows the extinction of one channel, chosen by their shares, and weighs that by the balance heuristic over all three.
func (f *Flight) flyEvenly(shares geom.RGB, u geom.Vec2) (flown float64, weight geom.RGB) {
	_, scattering, extinction := f.At(f.ray.Origin)
	if !f.Scatters {
		return f.length, Surviving(extinction.Scale(f.length))
	}
	own := extinction.B
	if u.Y < shares.R {
		own = extinction.R
	} else if u.Y < shares.R+shares.G {
		own = extinction.G
	}
	if flown = -geom.Log1p(-u.X) / own; !(flown < f.length) {
		through := Surviving(extinction.Scale(f.length))
		return f.length, through.Scale(1 / max(sumOf(shares.Mul(through)), math.SmallestNonzeroFloat32))
	}
	through := Surviving(extinction.Scale(flown))
	return flown, through.Mul(scattering).Scale(1 / sumOf(shares.Mul(through).Mul(extinction)))
}

// Split is [Flight.Fly] for even media that scatter, with less noise: the path gets to the flight's end,
// and a copy of it is scattered on the way. Half of the copies are drawn by the extinction, and half by equal
// angles as seen from one of some lights (Kulla and Fajardo, 2012). U chooses the place, and the way to draw it.
func (f *Flight) Split(path *PathState, lights []geom.Vec, u geom.Vec2, at *Interaction) (emitted geom.RGB, scattered PathState) {
	_, scattering, extinction := f.At(f.ray.Origin)
	angular := min(float64(len(lights)), 0.5)
	var flown float64
	if u.Y < angular {
		flown = f.seenFrom(lights[int(u.Y/angular*float64(len(lights)))]).sample(u.X)
	} else if own := Channel(extinction, (u.Y-angular)/(1-angular)); own != 0 {
		flown = -geom.Log1p(-u.X*own*f.reach(own)) / own
	} else {
		flown = u.X * f.length
	}
	through := Surviving(extinction.Scale(flown))
	density := float64((1 - angular) / 3 * sumOf(through.Over(extinction.Map(f.reach))))
	for _, light := range lights {
		density += float64(angular / float64(len(lights)) * f.seenFrom(light).density(flown))
	}
	emitted, scattered = path.Throughput.Mul(f.evenGlow()), *path
	scattered.Seed = path.Seed.With(MediaStream)
	f.scatterAt(flown, through.Mul(scattering).Scale(1/density), &scattered, at)
	path.Dim(Surviving(extinction.Scale(f.length)))
	return emitted, scattered
}

// Nears reports whether a flight through even media passes any of some lights closely, beside its own length and its free path.
func (f *Flight) Nears(lights []geom.Vec) bool {
	_, _, extinction := f.At(f.ray.Origin)
	free := 1 / extinction.Grey()
	return slices.ContainsFunc(lights, func(p geom.Vec) bool {
		nearest := geom.Clamp(p.Sub(f.ray.Origin).Dot(f.ray.Dir), 0, min(f.length, 4*free))
		return p.Sub(f.ray.At(nearest)).Len2() < geom.Square(min(free, f.length)/2)
	})
}

// An arc is a flight as a point sees it.
type arc struct {
	nearest, gap float64 // how far along the ray it passes the point, and by how much
	from, to     float64 // the angles of its ends
}

func (f *Flight) seenFrom(p geom.Vec) arc {
	nearest := p.Sub(f.ray.Origin).Dot(f.ray.Dir)
	gap := max(p.Sub(f.ray.At(nearest)).Len(), 1e-6*math.Abs(nearest), 1e-30)
	return arc{nearest, gap, geom.Atan2(-nearest, gap), geom.Atan2(f.length-nearest, gap)}
}

func (a arc) sample(u float64) float64 {
	return max(a.nearest+float64(a.gap*geom.Tan(geom.Lerp(a.from, a.to, u))), 0)
}

// density is per unit of length.
func (a arc) density(flown float64) float64 {
	return a.gap / ((a.to - a.from) * (geom.Square(a.gap) + geom.Square(flown-a.nearest)))
}

// scatterAt weighs a path that is scattered on the flight, and gives at a lobe for each medium.
func (f *Flight) scatterAt(flown float64, weight geom.RGB, path *PathState, at *Interaction) {
	path.Throughput = path.Throughput.Mul(weight).Mul(path.Inside.Absorbed(flown))
	at.Out, at.Direct, at.Subsurface = f.ray.Dir.Neg(), &at.BSDF, at.Subsurface[:0]
	at.Vertex, at.Emitted = Vertex{Point: f.ray.At(flown), Normal: at.Out, Geometric: at.Out}, geom.RGB{}
	at.BSDF.Reset(at.Out)
	if len(f.media) == 1 {
		at.BSDF.Add(bsdf.Phase, geom.Grey(1), at.Out).Asymmetry = asymmetry(f.media[0].Media)
		return
	}
	_, all, _ := f.At(at.Point)
	for _, m := range f.media {
		at.BSDF.Add(bsdf.Phase, m.densityAt(at.Point).Mul(m.Scattering).Over(all), at.Out).Asymmetry = asymmetry(m.Media)
	}
}

// asymmetry returns the mean cosine of a medium's phase function. Henyey and Greenstein's stands in for the others.
func asymmetry(m *material.Media) float64 {
	switch m.Phase {
	case material.MieHazy:
		return 0.4
	case material.MieMurky:
		return 0.567
	case material.HenyeyGreenstein:
		return m.Eccentricity
	}
	return 0
}

// Dim lets a share of the light through.
func (p *PathState) Dim(through geom.RGB) {
	p.Throughput, p.Clear = p.Throughput.Mul(through), p.Clear*through.Grey()
}
