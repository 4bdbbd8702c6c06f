package direct

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes/world"
	"irradia/trace"
)

// Light crosses a translucent solid in three ways: it diffuses, it scatters once, or it goes straight
// through (Jensen et al., A Practical Model for Subsurface Light Transport, 2001). Where that
// paper leaves a choice, or POV-Ray departs from it, the terms follow POV-Ray's pictures of slabs.

// A translucent is a subsurface layer where a path meets it.
type translucent struct {
	*trace.Subsurface
	at       *trace.Interaction
	path     *trace.PathState
	channels [3]bsdf.Dipole
	inward   geom.Ray // the path, refracted
	enters   bool     // it is not totally reflected
}

func newTranslucent(at *trace.Interaction, layer *trace.Subsurface, path *trace.PathState) translucent {
	t := translucent{Subsurface: layer, at: at, path: path}
	mirrored, free := meanReflectance(layer.Eta), layer.FreePath
	dipole := func(albedo, free float64) bsdf.Dipole {
		return bsdf.NewDipole(albedo, max(free, 0x1p20*at.Margin), mirrored)
	}
	t.channels = [3]bsdf.Dipole{dipole(layer.Albedo.R, free.R), dipole(layer.Albedo.G, free.G), dipole(layer.Albedo.B, free.B)}
	t.inward.Origin = at.Lifted(at.Geometric.Neg())
	t.inward.Dir, t.enters = refracted(at.Out.Neg(), at.Normal, layer.Eta)
	return t
}

func (t *translucent) each(f func(*bsdf.Dipole) float64) geom.RGB {
	return geom.RGB{R: f(&t.channels[0]), G: f(&t.channels[1]), B: f(&t.channels[2])}
}

func (t *translucent) extinction() geom.RGB {
	return t.each(func(d *bsdf.Dipole) float64 { return d.Extinction })
}

// opaqueBeyond returns the length that lets under 0.1% of any channel through unscattered.
func (t *translucent) opaqueBeyond() float64 {
	e := t.extinction()
	return 7 / min(e.R, e.G, e.B)
}

func (t *translucent) bounds(surface *world.Surface) bool {
	return trace.SolidOf(surface) == trace.SolidOf(t.at.Surface)
}

// meanReflectance returns the share of diffuse light that a smooth dielectric mirrors.
func meanReflectance(eta float64) (mean float64) {
	const steps = 16
	for i := range steps {
		cos := float64((float64(i) + 0.5) / steps)
		mean += float64(bsdf.Reflectance(cos, eta) * cos * (2.0 / steps))
	}
	return min(mean, 0.99)
}

// refracted bends a unit direction that meets a normal into a relative index eta, unless it is totally reflected.
func refracted(dir, normal geom.Vec, eta float64) (bent geom.Vec, ok bool) {
	cos := -dir.Dot(normal)
	cos2 := 1 + (geom.Square(cos)-1)/geom.Square(eta)
	if !(cos2 > 0) {
		return dir, false
	}
	return dir.Scale(1/eta).AddScaled(normal, cos/eta-math.Copysign(math.Sqrt(cos2), cos)), true
}

// underSurface returns the direct light that scatters in a layer, and leaves it back along a path.
func (s *Sampler) underSurface(at *trace.Interaction, layer *trace.Subsurface, path *trace.PathState) geom.RGB {
	t := newTranslucent(at, layer, path)
	light := layer.Weight.Mul(s.diffused(&t)).Add(layer.Cover.Mul(s.scatteredOnce(&t)))
	return light.Scale(1 - bsdf.Reflectance(math.Abs(at.Out.Dot(at.Normal)), layer.Eta))
}

// entering lists the light of a set that gets into a solid at the sampler's hit. Each colour holds its cosine.
func (s *Sampler) entering(t *translucent, set *Set, seed sampling.Seed) []Incident {
	outward := s.hit.Normal
	if t.Behind {
		outward = outward.Neg()
	}
	s.askOn(new(trace.VertexAt(&s.hit, outward)), t.path)
	s.seed, s.once = seed, true
	incidents := s.list(set)
	for i := range incidents {
		light := &incidents[i]
		cos := max(light.Dir.Dot(s.Normal), 0)
		light.Color = light.Color.Scale(cos * (1 - bsdf.Reflectance(cos, t.Eta)))
	}
	return incidents
}

// scatteredOnce returns the light that one particle on the inward ray turns back along it. The way from
// the light is found as if the surface did not bend it, and its length is then corrected by Snell's law.
func (s *Sampler) scatteredOnce(t *translucent) (sum geom.RGB) {
	all, samples := &s.Scene.lights, s.Scene.Settings.Subsurface.SingleSamples
	count := len(all.each) + len(all.clustered)
	if !t.enters || count == 0 || samples == 0 {
		return sum
	}
	extinction, length := t.extinction(), t.opaqueBeyond()
	if s.Cast(t.inward, length, 0, &s.hit) {
		length = s.hit.T
	}
	seed := t.path.Seed.With(trace.SubsurfaceStream).With(1)
	for i := range samples {
		// Each channel draws a third of the depths, and each depth asks one light.
		u := sampling.Sobol(uint32(i), seed)
		depth := -geom.Log1p(-math.Mod(3*u.X, 1)) / t.channels[int(3*u.X)].Extinction
		if depth >= length {
			continue
		}
		density := extinction.Mul(trace.Surviving(extinction.Scale(depth)))
		weight := density.Scale(3 / (density.R + density.G + density.B))
		one := all.only(int(u.Y * float64(count)))
		sum = sum.Add(weight.Mul(s.litWithin(t, depth, &one, seed.With(uint64(i)))))
	}
	return sum.Mul(t.each(func(d *bsdf.Dipole) float64 { return d.Albedo })).Scale(float64(count) / float64(samples))
}

// litWithin returns what a white particle at some depth along the inward ray sends back of a set's one light.
func (s *Sampler) litWithin(t *translucent, depth float64, one *Set, seed sampling.Seed) (sum geom.RGB) {
	ray := geom.Ray{Origin: t.inward.At(depth)}
	if light := &one.each[0]; light.Source != nil {
		ray.Dir, _ = light.Source.Toward(ray.Origin)
	} else {
		s.receiver.Point, s.receiver.Normal, s.points[0] = ray.Origin, geom.Vec{}, seed.Vec2()
		ray.Dir = s.aim(light, 1)[0].Dir
	}
	if !(ray.Dir.Len2() > 0) || !s.Cast(ray, math.Inf(1), 0, &s.hit) || !t.bounds(s.hit.Surface) {
		return sum
	}
	normal, straight := s.hit.Shading, s.hit.T
	bent, ok := refracted(ray.Dir, normal, t.Eta)
	if !ok {
		return sum
	}
	cos := math.Abs(bent.Dot(normal))
	way, slant := straight*math.Abs(ray.Dir.Dot(normal))/cos, math.Abs(t.inward.Dir.Dot(normal))/cos
	for _, light := range s.entering(t, one, seed) {
		sum = sum.Add(light.Color)
	}
	return sum.Mul(trace.Surviving(t.extinction().Scale(depth + way))).Scale(0.25 / (1 + slant))
}

// SeenThrough appends to branches the paths that cross an interaction's subsurface layers without scattering.
func (s *Sampler) SeenThrough(at *trace.Interaction, path *trace.PathState, branches []trace.PathState) []trace.PathState {
	for i := 0; i < len(at.Subsurface) && path.Level < s.Scene.Settings.MaxTraceLevel; i++ {
		t := newTranslucent(at, &at.Subsurface[i], path)
		if !t.enters || !s.Cast(t.inward, t.opaqueBeyond(), path.Hidden, &s.hit) {
			continue
		}
		next, leaves, through := *path, true, t.Cover.Mul(trace.Surviving(t.extinction().Scale(s.hit.T)))
		next.Ray = t.inward
		if t.bounds(s.hit.Surface) { // else it ends on what reaches into the solid
			next.Ray.Dir, leaves = refracted(t.inward.Dir, s.hit.Shading, 1/t.Eta)
			next.Ray.Origin = s.hit.Lifted(t.inward.Dir)
		}
		next.Throughput, next.Weight, next.Clear = next.Throughput.Mul(through), next.Weight*through.MaxAbs(), 0
		next.Distance, next.Seed = next.Distance+next.Ray.Origin.Sub(path.Ray.Origin).Len(), next.Seed.With(trace.SubsurfaceStream).With(2)
		next.Level, next.Crossings, next.Bent, next.Eta, next.Exponent = next.Level+1, next.Crossings+1, true, 1, 0
		if leaves && next.Weight >= s.Scene.Settings.Bailout {
			branches = append(branches, next)
		}
	}
	return branches
}
