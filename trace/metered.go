package trace

import (
	"math"

	"irradia/scenes"
)

// Metered returns where a ray of the camera reads the illuminance, and how far off that is.
// It goes straight through clear surfaces, since a designer wants the light on the desk and not on the pane before it.
func (c *Caster) Metered(sample *CameraSample) (at Vertex, distance float64, ok bool) {
	const clearFrom = 0.25 // of the light passes
	hit, shader := &c.shadow.hit, &c.shadow.shader
	ray, reach, ok := c.CameraRay(sample)
	for i := 0; i < MaxCrossings && ok && c.Cast(ray, reach, scenes.NoImage, hit); i++ {
		if distance += hit.T; hit.Surface.Opaque || shader.passed(hit, ray.Dir, 0).Luminance() < clearFrom {
			return VertexAt(hit, ray.Dir.Neg()), distance, true
		}
		ray, reach = hit.Spawn(ray.Dir), math.Inf(1)
	}
	return at, 0, false
}
