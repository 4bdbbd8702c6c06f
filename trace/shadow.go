package trace

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/scenes"
	"irradia/scenes/world"
)

// A ShadowQuery says what dims a shadow ray, apart from the surfaces on its way.
type ShadowQuery struct {
	Inside     MediumStack // in front of the vertex that it leaves
	Media      bool        // the media in objects
	Atmosphere bool        // with Media, also fog and the atmosphere's media

	// Focusing tells the see-through surfaces that stop it all the same, since photons carry their light. It may be nil.
	Focusing interface{ Focuses(*world.Surface) bool }
}

type shadowScratch struct {
	shader Shader
	hit    world.Hit
	volume Volume
}

// Transmittance returns the share of light that reaches a vertex from dist
// along the unit direction dir. Shadow rays go straight.
func (c *Caster) Transmittance(from *Vertex, dir geom.Vec, dist float64, q *ShadowQuery) geom.RGB {
	if !c.Scene.Has(Shadows) {
		return geom.Grey(1)
	}
	segment, inside, sight := from.ShadowSegment(dir, dist), c.insideToward(from, dir, q.Inside), world.Veiled
	// From within glass or a cloud the way out is most likely through its surface.
	if len(inside) <= len(c.Scene.view.inside) {
		sight = c.Sight(segment.Ray, segment.TMax)
	}
	switch {
	case sight == world.Blocked:
		return geom.RGB{}
	case sight == world.Clear && !q.Media:
		return inside.Absorbed(segment.TMax)
	}
	return c.filterAlong(segment.Ray, segment.TMax, inside, sight == world.Veiled, q)
}

// ShadowSegment returns the shadow ray to a light that lies dist along the unit direction dir.
func (v *Vertex) ShadowSegment(dir geom.Vec, dist float64) world.Segment {
	// A light may lie right on a surface.
	return world.Segment{Ray: geom.Ray{Origin: v.Lifted(dir), Dir: dir}, TMax: float64(dist*(1-0x1p-20)) - 2*v.Margin}
}

// insideToward returns the solids around a shadow ray that leaves a vertex along dir. One that
// goes through the vertex's own physical surface has entered what fills the solid behind that, or left it.
func (c *Caster) insideToward(from *Vertex, dir geom.Vec, inside MediumStack) MediumStack {
	shader, surface := &c.shadow.shader, from.Surface
	shader.Reset()
	if c.Scene.fillings == nil && !c.Scene.hazy || surface == nil || dir.Dot(from.Geometric) >= 0 {
		return inside
	}
	if in := SolidOf(surface).interior(); len(in.Media) == 0 && in.Absorption.IsBlack() || c.Scene.looks[surface.Index].traits == nil {
		return inside
	}
	return shader.stacks.cross(inside, SolidOf(surface))
}

// filterAlong follows a shadow ray through what dims it.
func (c *Caster) filterAlong(ray geom.Ray, dist float64, inside MediumStack, veiled bool, q *ShadowQuery) geom.RGB {
	through, hit, shader := geom.Grey(1), &c.shadow.hit, &c.shadow.shader
	for range MaxCrossings {
		length, found := dist, veiled && c.Cast(ray, dist, scenes.NoShadow, hit)
		if found {
			if hit.Surface.Opaque || q.Focusing != nil && q.Focusing.Focuses(hit.Surface) {
				break
			}
			length = hit.T
		}
		if q.Media && inside.Hollow() {
			through = through.Mul(c.Dimming(ray, length, inside, found, q.Atmosphere))
		}
		if !found {
			return through.Mul(inside.Absorbed(length))
		}
		crossed := SolidOf(hit.Surface)
		through = through.Mul(shader.passed(hit, ray.Dir, crossed.interior().Caustics))
		if crossed.interior().FadePower > 0 && inside.Holds(crossed) {
			through = through.Mul(fade(crossed.interior(), length))
		}
		through = through.Mul(inside.Absorbed(length))
		if through.MaxAbs() < 1e-6 {
			break
		}
		if c.Scene.changesSolid(inside, hit.Surface, hit.Normal.Dot(ray.Dir) < 0) {
			inside = shader.stacks.pass(inside, hit)
		}
		ray, dist = hit.Spawn(ray.Dir), dist-length
	}
	return geom.RGB{}
}

// Dimming returns the share of light that fog and media let along a stretch of a shadow ray.
func (c *Caster) Dimming(ray geom.Ray, length float64, inside MediumStack, endsAtSurface, withAtmosphere bool) geom.RGB {
	atmosphere, volume, through := &c.Scene.Atmosphere, &c.shadow.volume, geom.Grey(1)
	length = min(length, Horizon)
	if c.Scene.TrackMedia {
		if volume.fillPhysical(c.Scene, inside) {
			through = volume.ratioTrack(ray, length)
		}
		return through.Mul(fogs(atmosphere, ray, length).Through)
	}
	if (endsAtSurface || c.Scene.Settings.Physical) && volume.FillWithBodies(inside) {
		through = volume.dimming(ray, length)
	}
	if !withAtmosphere {
		return through
	}
	if volume.Fill(atmosphere.Media) {
		through = through.Mul(volume.dimming(ray, length))
	}
	return through.Mul(fogs(atmosphere, ray, length).Through)
}

// passed returns the share of light that passes a hit along dir. Faked
// caustics brighten it where it passes head-on.
func (sh *Shader) passed(hit *world.Hit, dir geom.Vec, caustics float64) (sum geom.RGB) {
	if texture := soleTexture(hit.Surface); texture != nil && texture.Uniform() && len(texture.Layers) == 1 && caustics == 0 &&
		texture.Layers[0].Finish.Physical == nil {
		return passing(texture.Layers[0].Color)
	}
	ts := &sh.textures
	ts.resolve(sh.scene.World, hit, dir, geom.Footprint{})
	for i := range ts.shares {
		share := &ts.shares[i]
		through := geom.Grey(share.Weight)
		for j := 0; j < len(share.Layers) && !through.IsBlack(); j++ {
			layer := &share.Layers[j]
			color := share.Color(layer, &ts.site, ts.site.Normal)
			passed := passing(color)
			if m := layer.Finish.Physical; m != nil {
				passed = passed.AddScaled(m.Passed(sh.interactionAt(hit, dir.Neg(), share, color.RGB, ts.site.Normal)), sh.scene.opacity(color))
			}
			through = through.Mul(passed)
			if caustics != 0 {
				through = through.Scale(1 + bsdf.CosinePower(math.Abs(share.Normal(layer, &ts.site).Dot(dir)), 45*caustics))
			}
		}
		sum = sum.Add(through)
	}
	return sum
}
