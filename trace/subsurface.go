package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// translucent reports whether light scatters under a coat, rather than straight back from it.
func (t *Tracer) translucent(c *coat) bool {
	return t.purpose == viewing && !c.finish.Translucency.IsBlack() &&
		t.Stage.Scene.Settings.Subsurface != nil && t.Stage.has(Volumes)
}

// scatteredIrradiance returns the direct light on the surface of the solid at
// t.hit, averaged by the diffusion profile about that point.
//
// In the dipole model (Jensen et al., A Practical Model for Subsurface Light
// Transport, 2001) the profile is z(1+σd)·exp(-σd)/d³ at distance d from a
// source z under the surface. Even rays from that source meet the surface with a
// density of z/d³, so only the rest is left as their weight. Dividing by the sum
// of the weights keeps the pigment's colour under even light.
func (t *Tracer) scatteredIrradiance(b *beam, c *coat) geom.RGB {
	settings := t.Stage.Scene.Settings.Subsurface
	path := c.finish.Translucency.Scale(1 / settings.MillimetresPerUnit)
	decay := geom.RGB{R: decayRate(c.color.R, path.R), G: decayRate(c.color.G, path.G), B: decayRate(c.color.B, path.B)}
	source, depth := t.buriedSource((path.R + path.G + path.B) / 3)
	var sum, total geom.RGB
	for i := range settings.Samples {
		dir := sampling.Sphere(sampling.Sobol(uint32(i), b.seed.With(subsurfaceStream)))
		exit := &t.shadowHit
		if !t.cast(geom.Ray{Origin: source, Dir: dir}, math.Inf(1), 0, exit) || solidOf(exit.Surface) != solidOf(t.hit.Surface) {
			continue
		}
		weight := decay.Scale(max(exit.T-depth, 0)).Map(func(x float64) float64 { return (1 + x) * geom.Exp(-x) })
		if weight.Max() < 1e-3 {
			continue
		}
		outwards := math.Copysign(1, exit.Normal.Dot(dir))
		at := spot{
			Point: exit.Point, Normal: exit.Shading.Scale(outwards), Geometric: exit.Normal.Scale(outwards),
			Margin: exit.Margin, Surface: exit.Surface, Gather: true, Seed: b.seed.With(uint64(i)),
		}
		sum, total = sum.Add(weight.Mul(t.irradiance(&at))), total.Add(weight)
	}
	return sum.Mul(total.Map(func(x float64) float64 { return 1 / max(x, 1e-9) }))
}

// buriedSource returns the point that far under t.hit, or halfway through a solid that is too thin for that.
func (t *Tracer) buriedSource(wanted float64) (source geom.Vec, depth float64) {
	down := t.hit.Spawn(t.spot.Geometric.Neg())
	depth = wanted
	if t.cast(down, 2*wanted, 0, &t.shadowHit) {
		depth = t.shadowHit.T / 2
	}
	return down.At(depth), depth
}

// decayRate returns σ for a material's diffuse albedo and mean free path. A
// thick slab's albedo is about exp(-k·σ·path), with k near 4 for common indices of refraction.
func decayRate(albedo, path float64) float64 {
	return -geom.Log(geom.Clamp(albedo, 1e-3, 0.99)) / (4 * max(path, 1e-30))
}
