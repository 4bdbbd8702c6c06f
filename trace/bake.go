package trace

import (
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
)

// ReceiverNear finds the surface within slack of a point, on the side that the
// unit normal points to. It serves points that come from a mesh of the scene.
func (t *Tracer) ReceiverNear(point, normal geom.Vec, slack float64) (Receiver, bool) {
	hit, ray := &t.hit, geom.Ray{Origin: point.AddScaled(normal, slack), Dir: normal.Neg()}
	if !t.cast(ray, 2*slack, scenes.NoImage, hit) {
		return Receiver{}, false
	}
	r := Receiver{
		Point: hit.Point, Normal: hit.Shading, Geometric: hit.Normal, Dir: ray.Dir, Margin: hit.Margin, Surface: hit.Surface,
		Weight: geom.Grey(1), Distance: point.Sub(t.Stage.Scene.Camera.Location).Len(),
	}
	if hit.Normal.Dot(normal) < 0 {
		r.Normal, r.Geometric = r.Normal.Neg(), r.Geometric.Neg()
	}
	return r, true
}

// Direct returns what a white matte surface shows at r of the lights, and of the emitters that are sampled like lights.
func (t *Tracer) Direct(r *Receiver, seed sampling.Seed) geom.RGB {
	t.purpose, t.inside = viewing, nil
	t.spot = spot{Point: r.Point, Normal: r.Normal, Geometric: r.Geometric, Margin: r.Margin, Surface: r.Surface, Seed: seed}
	return t.irradiance(&t.spot).Add(t.Stage.Tone(t.Emitted(r, seed)))
}
