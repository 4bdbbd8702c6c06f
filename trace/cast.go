package trace

import (
	"irradia/internal/geom"
	"irradia/scenes"
	"irradia/scenes/world"
)

// Counts tell how many rays were cast.
type Counts struct{ Rays, ShadowRays int64 }

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	c.Rays += other.Rays
	c.ShadowRays += other.ShadowRays
}

// A Caster casts and counts the rays of one goroutine.
type Caster struct {
	Scene *Scene
	Counts

	time   float64 // of the rays; 0 unless surfaces move
	shadow shadowScratch
}

// NewCaster returns a caster of s.
func (s *Scene) NewCaster() *Caster {
	return &Caster{Scene: s, shadow: shadowScratch{shader: Shader{scene: s}}}
}

// CameraRay is [Scene.CameraRay], and gives the rays that follow the sample's time.
func (c *Caster) CameraRay(sample *CameraSample) (ray geom.Ray, reach float64, ok bool) {
	if m := c.Scene.Motion; m != nil && !m.Empty() {
		c.time = sample.Time
	}
	return c.Scene.CameraRay(sample)
}

// Cast finds the nearest surface that has none of the hidden flags.
func (c *Caster) Cast(ray geom.Ray, tMax float64, hidden scenes.Flags, hit *world.Hit) bool {
	c.Rays++
	if c.time != 0 {
		found, moves := c.Scene.Motion.Intersect(ray, c.time, tMax, hidden, hit)
		if moves { // the hit lies where its surface is at time 0
			c.time = 0
		}
		return found
	}
	return c.Scene.World.Intersect(ray, tMax, hidden, hit)
}

// Sight tells what casts a shadow on the start of ray.
func (c *Caster) Sight(ray geom.Ray, tMax float64) world.Sight {
	c.ShadowRays++
	if c.time != 0 {
		return c.Scene.Motion.Sight(ray, c.time, tMax, scenes.NoShadow)
	}
	return c.Scene.World.Sight(ray, tMax, scenes.NoShadow)
}

// CastAll is [Caster.Cast] for many rays, which is quicker. A ray that finds nothing gets a hit whose Surface is nil.
// The rays share their time, so they must belong to one camera sample if surfaces move.
func (c *Caster) CastAll(segments []world.Segment, hidden scenes.Flags, hits []world.Hit) {
	c.Rays += int64(len(segments))
	if c.time != 0 {
		for i, s := range segments {
			if found, _ := c.Scene.Motion.Intersect(s.Ray, c.time, s.TMax, hidden, &hits[i]); !found {
				hits[i].Surface = nil
			}
		}
		return
	}
	c.Scene.World.IntersectAll(segments, hidden, hits)
}

// SightAll is [Caster.Sight] for many rays, which is quicker.
func (c *Caster) SightAll(segments []world.Segment, sights []world.Sight) {
	if c.time != 0 {
		for i, s := range segments {
			sights[i] = c.Sight(s.Ray, s.TMax)
		}
		return
	}
	c.ShadowRays += int64(len(segments))
	c.Scene.World.SightAll(segments, scenes.NoShadow, sights)
}
