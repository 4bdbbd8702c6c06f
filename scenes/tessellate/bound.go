package tessellate

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/shape"
	"irradia/scenes"
	"irradia/scenes/model"
)

// boundOf returns what an infinite object with a bounded_by is cut to, in world space.
//
// A polynomial shows wherever it is seen against its bound, in front of it and
// behind it too. So, for a format with a camera, a ball gives way to the cone in which it is seen.
func (c *converter) boundOf(o *scenes.Object, parent geom.Transform) *scenes.Object {
	const nearest, depth = 1.5, 2.5 // in radii: of the camera from the ball's centre, and of the cone either way from there
	box := boxObject(boundsOf(o.Extra().Bounds, parent))
	s, ok := o.Shape.(*shape.Bounded)
	if !ok || s.Bound != (shape.Sphere{}) || c.Tight || c.scene.Camera.Projection != scenes.Perspective {
		return box
	}
	ofShape, _ := geom.NewTransform(s.ToBound)
	toWorld := ofShape.Inverted().Then(o.Transform).Then(parent)
	eye := toWorld.Inverse.Point(c.scene.Camera.Location)
	if eye.Len() < nearest {
		return box
	}
	near, far := max(eye.Len()-depth, 0.1), eye.Len()+depth
	radius, aim := far/math.Sqrt(eye.Len2()-1), model.Aim(eye.AddScaled(eye.Unit(), -(near+far)/2), eye, geom.Vec{})
	place, _ := geom.NewTransform(geom.Affine{X: aim.X.Scale(radius), Y: aim.Z.Scale((near - far) / 2), Z: aim.Y.Scale(radius), Offset: aim.Offset})
	return &scenes.Object{Shape: shape.Cone{Top: near / far}, Transform: place.Then(toWorld)}
}
