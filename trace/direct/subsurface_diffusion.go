package direct

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
)

// mostCrossings limits the surfaces that one ray follows.
const mostCrossings = 6

// diffused returns the light that enters a solid around an interaction, weighed by the dipole's
// profile. It is 1 for a white light that falls straight on all of a flat surface of index 1.
//
// Even rays from a pole at distance z from a plane meet it with a density of z/d³, which is much
// like the profile. Each channel has a pole under the surface and one over it, so that a face that
// passes close to one is found well by the other. The same rays meet the tangent plane, whose true
// sum is known, and dividing by their sum there leaves no noise on a flat and evenly lit surface.
func (s *Sampler) diffused(t *translucent) geom.RGB {
	var poles poles
	for i := range poles {
		poles[i] = t.at.Geometric.Scale(float64(1-2*(i%2)) / t.channels[i/2].Extinction)
	}
	weight := func(offset, normal geom.Vec) geom.RGB {
		return t.each(func(d *bsdf.Dipole) float64 { return d.Profile(offset.Len2()) }).Scale(1 / poles.density(offset, normal))
	}
	var lit, flat geom.RGB
	seed, reach := t.path.Seed.With(trace.SubsurfaceStream), t.each((*bsdf.Dipole).Reach).Max()
	// Two rays from each pole are the fewest of which one is sure to meet the plane.
	for i := range len(poles) * max(s.Scene.Settings.Subsurface.Samples/len(poles), 2) {
		pole := poles[i%len(poles)]
		u := sampling.Sobol(uint32(i/len(poles)), seed.With(uint64(i%len(poles))).With(0))
		dir := sampling.About(t.at.Geometric, sampling.Sphere(u))
		if toPlane := -pole.Dot(t.at.Geometric) / dir.Dot(t.at.Geometric); toPlane > 0 && toPlane < reach {
			flat = flat.Add(weight(pole.AddScaled(dir, toPlane), t.at.Geometric))
		}
		for range s.crossings(t, geom.Ray{Origin: t.at.Point.Add(pole), Dir: dir}, reach) {
			share := weight(s.hit.Point.Sub(t.at.Point), s.hit.Normal)
			for _, light := range s.entering(t, &s.Scene.lights, seed.With(uint64(i)+3)) {
				lit = lit.Add(share.Mul(light.Color))
			}
		}
	}
	return lit.Over(flat).Scale(1 / s.enclosed(t))
}

// crossings makes s.hit each place in turn where a ray's first length crosses the solid's surface.
func (s *Sampler) crossings(t *translucent, ray geom.Ray, length float64) func(yield func() bool) {
	return func(yield func() bool) {
		for i := 0; i < mostCrossings && s.Cast(ray, length, 0, &s.hit); i++ {
			ray, length = s.hit.Spawn(ray.Dir), length-s.hit.T
			if t.bounds(s.hit.Surface) && !yield() {
				return
			}
		}
	}
}

// enclosed returns the share of the directions from just under the surface that meet it. POV-Ray averages over
// those alone, so a plane or an open sheet is twice as bright as a closed solid, and scenes are lit for that.
func (s *Sampler) enclosed(t *translucent) float64 {
	const inward = 8 // as many go outward, and all meet it
	met := inward
	for i := range uint32(inward) {
		dir := sampling.About(t.at.Geometric.Neg(), sampling.Cone(1, sampling.Sobol(i, t.path.Seed.With(trace.SubsurfaceStream))))
		for range s.crossings(t, geom.Ray{Origin: t.inward.Origin, Dir: dir}, math.Inf(1)) {
			met++
			break
		}
	}
	return float64(met) / (2 * inward)
}

// poles are the places that rays start from, relative to the point that is shaded.
type poles [6]geom.Vec

// density returns how often their rays cross a unit of area at some offset, up to a constant factor.
func (p *poles) density(offset, normal geom.Vec) (sum float64) {
	for _, pole := range p {
		way := offset.Sub(pole)
		sum += math.Abs(way.Dot(normal)) / (way.Len2() * way.Len())
	}
	return sum
}
