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
	g.cones, g.chances = g.cones[:0], g.chances[:0]
	for i := range g.Targets {
		if g.Targets[i].Contrast <= 1 {
			continue
		}
		c := g.Targets[i].coneFrom(point)
		if c.depth >= 1 {
			continue
		}
		// The share of the lobe's own rays that go into the cone.
		share := peak / c.centralDensity()
		if c.density(mirror) == 0 {
			half := out.Add(c.toward)
			rise2 := geom.Square(half.Dot(normal))
			share *= geom.Clamp(8*(c.toward.Dot(normal)+c.Radius/c.distance), 0, 1) / geom.Square(1+(half.Len2()-rise2)/(rise2*alpha*alpha))
		}
		if !(share > 0) {
			continue
		}
		// Most rays into a cone that is much wider than the lobe are wasted.
		light, useful := float64(min(share, 1)*(c.Contrast-1)), min(16*c.centralDensity()/peak, 1)
		if gain += light; share < 1 {
			chance := float64(light * (1 - share) * useful)
			g.cones, g.chances, rare = append(g.cones, c), append(g.chances, chance), rare+chance
		}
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
