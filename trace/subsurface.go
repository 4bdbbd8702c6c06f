package trace

import (
	"math"
	"slices"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes/world"
)

// A Subsurface is a layer under which light spreads before it leaves.
type Subsurface struct {
	Weight   geom.RGB // Cover × Albedo
	Cover    geom.RGB // its share of the surface's look
	Albedo   geom.RGB
	FreePath geom.RGB // the mean one, in scene units
	Eta      float64  // the index of refraction under the surface over that in front
	Behind   bool     // the path has met the back of the surface
}

// singleAlbedo returns the albedo of the particles in a deep, even medium of some albedo. It undoes [deepAlbedo].
func singleAlbedo(albedo float64) float64 {
	a := geom.Clamp(albedo, 0, 1)
	return max(1-geom.Square(4.09712+float64(4.20863*a)-math.Sqrt(9.59217+float64(41.6808*a)+float64(17.7126*a*a))), 0)
}

// deepAlbedo is van de Hulst's formula for the albedo of a deep medium whose particles have some albedo.
func deepAlbedo(single float64) float64 {
	s := math.Sqrt(1 - single)
	return (1 - s) * (1 - float64(0.139*s)) / (1 + float64(1.17*s))
}

// Near returns the part of the layer's Albedo that is left if each collision keeps only a share of a walk.
func (l *Subsurface) Near(share geom.RGB) geom.RGB {
	return l.Albedo.Map(singleAlbedo).Mul(share).Map(deepAlbedo)
}

// TakeFromMatte takes some weight from the matte lobe, in whose place walks bring light.
func (at *Interaction) TakeFromMatte(weight geom.RGB) {
	if i := slices.IndexFunc(at.BSDF.Lobes, func(l bsdf.Lobe) bool { return l.Kind == bsdf.Lambert }); i >= 0 {
		matte := &at.BSDF.Lobes[i]
		matte.Weight = matte.Weight.Sub(weight)
		if matte.Weight.Max() < 1e-9 {
			at.BSDF.Lobes = slices.Delete(at.BSDF.Lobes, i, i+1)
		}
	}
}

// Emerge makes at the matte surface by which a walk leaves its solid.
func (at *Interaction) Emerge(exit *Exit, albedo geom.RGB) {
	at.Vertex, at.Out, at.Direct, at.Subsurface = exit.Vertex, exit.Normal, &at.BSDF, at.Subsurface[:0]
	at.BSDF.Reset(at.Geometric)
	at.BSDF.Add(bsdf.Lambert, albedo, at.Normal)
}

// An Exit is where a random walk comes out of a solid.
type Exit struct {
	Vertex
	Weight     geom.RGB // black if it never does
	Collisions int
}

// mostCollisions ends a random walk under a surface. Up to an albedo of 0.9, longer ones hold under 0.1% of the light.
const mostCollisions = 2048

// WalkUnder takes a random walk from a vertex through its solid (Chiang, Kutz and Burley, Practical and Controllable Subsurface Scattering, 2016).
// The free paths are those of one channel, and the balance heuristic weighs the whole walk over all three. Hit is scratch space.
func (c *Caster) WalkUnder(entry *Vertex, layer *Subsurface, seed sampling.Seed, hit *world.Hit) Exit {
	albedo, solid := layer.Albedo.Map(singleAlbedo), SolidOf(entry.Surface)
	extinction := layer.FreePath.Map(func(free float64) float64 { return 1 / max(free, 64*entry.Margin) })
	inward := entry.Geometric.Neg()
	ray := geom.Ray{Origin: entry.Lifted(inward), Dir: sampling.About(inward, sampling.CosineHemisphere(seed.With(0).Vec2()))}
	own, lifetime := Channel(extinction, seed.With(1).Float()), seed.With(2).Float()
	density, kept, survival, collisions := geom.Grey(1), geom.Grey(1), 1.0, 0 // of the walk so far
	for range mostCollisions {
		seed = seed.With(3)
		length := -geom.Log1p(-seed.Float()) / own
		found := c.Cast(ray, length, 0, hit)
		if found {
			length = hit.T
		}
		density = density.Mul(Surviving(extinction.Scale(length)))
		if !found {
			density, kept, collisions = density.Mul(extinction), kept.Mul(albedo), collisions+1
		}
		density = density.Scale(3 / (density.R + density.G + density.B))
		switch weight := density.Mul(kept); {
		case found && SolidOf(hit.Surface) == solid:
			return Exit{VertexAt(hit, ray.Dir), weight.Scale(1 / survival), collisions}
		case found: // something else reaches into the solid
			ray = hit.Spawn(ray.Dir)
		default:
			survival = min(survival, 4*weight.Max())
			if !(lifetime < survival) {
				return Exit{}
			}
			ray = geom.Ray{Origin: ray.At(length), Dir: sampling.Sphere(seed.With(0).Vec2())}
		}
	}
	return Exit{}
}
