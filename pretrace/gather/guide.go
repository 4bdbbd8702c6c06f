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

// Prepare weighs targets by what a BSDF at a point reflects of them. It returns
// that light over what the BSDF would reflect of the scene's mean, roughly.
func (g *Guide) Prepare(point geom.Vec, b *bsdf.BSDF, out geom.Vec) (gain float64) {
	return g.prepare(point, func(c *cone) float64 { return b.PDF(out, c.toward) * math.Pi / c.density(c.toward) })
}

// prepareMatte is [Guide.Prepare] for Lambert's law.
func (g *Guide) prepareMatte(point, normal geom.Vec) (gain float64) {
	return g.prepare(point, func(c *cone) float64 { return c.share(normal) })
}

// prepare weighs targets by the share of a surface's own rays that would go into their cones.
func (g *Guide) prepare(point geom.Vec, shareOf func(*cone) float64) (gain float64) {
	const widest = 0.5 // those rays find by themselves what takes more
	g.cones, g.chances = g.cones[:0], g.chances[:0]
	for i := range g.Targets {
		if g.Targets[i].Contrast <= 1 {
			continue
		}
		g.cones = append(g.cones, g.Targets[i].coneFrom(point))
		c := &g.cones[len(g.cones)-1]
		if chance := float64(min(shareOf(c), widest) * (c.Contrast - 1)); chance > 0 && c.depth < 1 {
			g.chances, gain = append(g.chances, chance), gain+chance
		}
		g.cones = g.cones[:len(g.chances)]
	}
	for i := range g.chances {
		g.chances[i] /= gain
	}
	return gain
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
