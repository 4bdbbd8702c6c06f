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
	albedo := c.color.Scale(c.finish.Diffuse)
	red, green, blue := newProfile(albedo.R, path.R), newProfile(albedo.G, path.G), newProfile(albedo.B, path.B)
	wanted := (red.depth + green.depth + blue.depth) / 3
	source, depth := t.buriedSource(wanted)
	for _, p := range [...]*profile{&red, &green, &blue} {
		p.depth *= depth / wanted
	}
	var sum, total geom.RGB
	for i := range settings.Samples {
		dir := sampling.Sphere(sampling.Sobol(uint32(i), b.seed.With(subsurfaceStream)))
		exit := &t.shadowHit
		if !t.cast(geom.Ray{Origin: source, Dir: dir}, math.Inf(1), 0, exit) || solidOf(exit.Surface) != solidOf(t.hit.Surface) {
			continue
		}
		weight := geom.RGB{R: red.weight(exit.T, depth), G: green.weight(exit.T, depth), B: blue.weight(exit.T, depth)}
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
	return ratio(sum, total)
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

// A profile is the diffusion of one channel: the depth of its source, and its σ.
type profile struct{ depth, decay float64 }

// newProfile takes a diffuse albedo and a mean free path. It is fitted to how far
// light creeps into a shadow in POV-Ray's pictures, at an index of refraction of 1.4.
func newProfile(albedo, path float64) profile {
	albedo, path = geom.Clamp(albedo, 1e-3, 0.99), max(path, 1e-30)
	return profile{path * (0.55 + float64(0.7*albedo)), 0.55 * geom.Pow(-geom.Log(albedo), 1.25) / path}
}

// weight is that of a ray of some length from a source at another depth.
func (p profile) weight(length, depth float64) float64 {
	own := math.Sqrt(max(geom.Square(length)-geom.Square(depth), 0) + geom.Square(p.depth))
	nearer, x := max(length, depth)/own, float64(p.decay*(own-p.depth))
	return p.depth / depth * nearer * nearer * nearer * (1 + x) * geom.Exp(-x)
}
