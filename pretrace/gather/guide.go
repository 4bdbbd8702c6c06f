package gather

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
)

// A Guide aims the rays of a rough reflection at the targets that show in it.
type Guide struct {
	Targets []Target

	cones   []cone
	chances []float64 // they add up to 1
}

// Prepare weighs targets by what a BSDF at a point reflects of them. It returns that light over what the
// BSDF would reflect of the scene's mean, roughly, and the part of it that the BSDF's own rays would seldom find.
func (g *Guide) Prepare(point geom.Vec, b *bsdf.BSDF, out geom.Vec) (gain, rare float64) {
	normal, alpha := b.Lobes[0].Normal, b.Lobes[0].Roughness()
	mirror := out.Neg().Reflect(normal)
	peak := 1 / (4 * alpha * alpha * max(out.Dot(normal), alpha)) // of GGX's density, times π as a cone's is
	return g.prepare(point, func(c *cone) (share, useful float64) {
		density := c.centralDensity()
		if share = peak / density; c.density(mirror) == 0 {
			half := out.Add(c.toward)
			rise2 := geom.Square(half.Dot(normal))
			share *= min(max(c.toward.Dot(normal)+c.Radius/c.distance, 0)*8, 1) / geom.Square(1+(half.Len2()-rise2)/(rise2*alpha*alpha))
		}
		return share, min(16*density/peak, 1) // most rays into a cone that is wider than the lobe are wasted
	})
}

// prepareMatte is [Guide.Prepare] for Lambert's law.
func (g *Guide) prepareMatte(point, normal geom.Vec) (gain, rare float64) {
	return g.prepare(point, func(c *cone) (share, useful float64) { return c.share(normal), 1 })
}

// prepare weighs targets by the share of a surface's own rays that would go into their cones, and the share of aimed rays that it would reflect.
func (g *Guide) prepare(point geom.Vec, shareOf func(*cone) (share, useful float64)) (gain, rare float64) {
	g.cones, g.chances = g.cones[:0], g.chances[:0]
	for i := range g.Targets {
		if g.Targets[i].Contrast <= 1 {
			continue
		}
		g.cones = append(g.cones, g.Targets[i].coneFrom(point))
		if c := &g.cones[len(g.cones)-1]; c.depth < 1 {
			share, useful := shareOf(c)
			share = min(share, 1)
			light := float64(share * (c.Contrast - 1))
			if chance := float64(light * (1 - share) * useful); chance > 0 {
				g.chances, rare = append(g.chances, chance), rare+chance
			}
			gain += light
		}
		g.cones = g.cones[:len(g.chances)]
	}
	for i := range g.chances {
		g.chances[i] /= rare
	}
	return gain, rare
}

// Sample maps a point of the unit square to a direction towards a target.
func (g *Guide) Sample(u geom.Vec2) geom.Vec {
	i := 0
	for ; i < len(g.cones)-1 && u.X >= g.chances[i]; i++ {
		u.X -= g.chances[i]
	}
	c := &g.cones[i]
	drop := float64(min(u.X/g.chances[i], 1) * c.depth)
	radius := math.Sqrt(drop * (2 - drop))
	sin, cos := geom.Sincos(2 * math.Pi * u.Y)
	a, b := c.axis.Tangents()
	return c.Shape.Forward.Dir(c.axis.Scale(1-drop).AddScaled(a, cos*radius).AddScaled(b, sin*radius)).Unit()
}

// Density returns the probability per steradian that Sample gives a unit direction.
func (g *Guide) Density(dir geom.Vec) (sum float64) {
	for i := range g.cones {
		sum += float64(g.chances[i] * g.cones[i].density(dir))
	}
	return sum / math.Pi
}
