package geom

import "math"

// An Affine map sends p to p.X·X + p.Y·Y + p.Z·Z + Offset.
type Affine struct {
	X, Y, Z, Offset Vec `hash:"x,y,z,offset"`
}

// Dir maps a direction, which Offset does not move.
func (m *Affine) Dir(d Vec) Vec { return m.X.Scale(d.X).AddScaled(m.Y, d.Y).AddScaled(m.Z, d.Z) }

// Point maps a point.
func (m *Affine) Point(p Vec) Vec {
	return m.X.Scale(p.X).AddScaled(m.Y, p.Y).AddScaled(m.Z, p.Z).Add(m.Offset)
}

// Transposed maps d by the transpose of the linear part.
func (m *Affine) Transposed(d Vec) Vec { return Vec{m.X.Dot(d), m.Y.Dot(d), m.Z.Dot(d)} }

// Ray maps r without rescaling its direction, so that parameters along it keep their meaning.
func (m *Affine) Ray(r Ray) Ray { return Ray{m.Point(r.Origin), m.Dir(r.Dir)} }

// Determinant is the factor by which m changes volumes; it is negative if m mirrors.
func (m *Affine) Determinant() float64 { return m.X.Dot(m.Y.Cross(m.Z)) }

// Box returns the least box around the image of b, which may be infinite.
func (m *Affine) Box(b Box) Box {
	if b.Empty() {
		return b
	}
	image := Box{m.Offset, m.Offset}
	for axis, column := range [3]Vec{m.X, m.Y, m.Z} {
		low, high := stretch(column, b.Min.Axis(axis)), stretch(column, b.Max.Axis(axis))
		image = Box{image.Min.Add(low.Min(high)), image.Max.Add(low.Max(high))}
	}
	return image
}

// stretch is v.Scale(s), except that zero times infinity is zero.
func stretch(v Vec, s float64) Vec {
	times := func(c float64) float64 {
		if c == 0 {
			return c
		}
		return float64(c * s)
	}
	return Vec{times(v.X), times(v.Y), times(v.Z)}
}

func (m *Affine) then(next *Affine) Affine {
	return Affine{next.Dir(m.X), next.Dir(m.Y), next.Dir(m.Z), next.Point(m.Offset)}
}

// A Transform is an affine map together with its inverse. The zero value is
// not valid; start from [Identity].
type Transform struct {
	Forward Affine `hash:"forward"`
	Inverse Affine `hash:"-" v1:"Inverse"`
}

// Identity returns the transform that changes nothing.
func Identity() Transform { return Scaling(Splat(1)) }

// Translation returns the transform that moves by offset.
func Translation(offset Vec) Transform {
	t := Identity()
	t.Forward.Offset, t.Inverse.Offset = offset, Vec{}.Sub(offset)
	return t
}

// Scaling returns the transform that scales each axis. No factor may be zero.
func Scaling(s Vec) Transform {
	return Transform{
		Affine{X: Vec{X: s.X}, Y: Vec{Y: s.Y}, Z: Vec{Z: s.Z}},
		Affine{X: Vec{X: 1 / s.X}, Y: Vec{Y: 1 / s.Y}, Z: Vec{Z: 1 / s.Z}},
	}
}

// Rotation returns the turn by radians about the unit axis; about z it takes x towards y.
func Rotation(axis Vec, radians float64) Transform {
	m := rotation(axis, radians)
	x, y, z := &m.X, &m.Y, &m.Z
	return Transform{m, Affine{X: Vec{x.X, y.X, z.X}, Y: Vec{x.Y, y.Y, z.Y}, Z: Vec{x.Z, y.Z, z.Z}}}
}

func rotation(axis Vec, radians float64) Affine {
	sin, cos := Sincos(radians)
	turn := func(v Vec) Vec {
		along := axis.Scale(axis.Dot(v))
		return along.AddScaled(v.Sub(along), cos).AddScaled(axis.Cross(v), sin)
	}
	return Affine{X: turn(Vec{X: 1}), Y: turn(Vec{Y: 1}), Z: turn(Vec{Z: 1})}
}

// EulerRotated is v under [EulerRotation], without the work for an inverse.
func (v Vec) EulerRotated(degrees Vec) Vec {
	x, y, z := Vec{X: 1}, Vec{Y: 1}, Vec{Z: 1}
	for axis := range 3 {
		if angle := degrees.Axis(axis); angle != 0 {
			m := rotation(Vec{}.WithAxis(axis, 1), Radians(angle))
			x, y, z = m.Dir(x), m.Dir(y), m.Dir(z)
		}
	}
	return (&Affine{X: x, Y: y, Z: z}).Dir(v)
}

// EulerRotation turns about x, then y, then z, by angles in degrees.
func EulerRotation(degrees Vec) Transform {
	t := Identity()
	for axis := range 3 {
		if angle := degrees.Axis(axis); angle != 0 {
			t = t.Then(Rotation(Vec{}.WithAxis(axis, 1), Radians(angle)))
		}
	}
	return t
}

// NewTransform inverts m. It reports false if m is singular or not finite.
func NewTransform(m Affine) (Transform, bool) {
	k := 1 / m.Determinant()
	a, b, c := m.Y.Cross(m.Z).Scale(k), m.Z.Cross(m.X).Scale(k), m.X.Cross(m.Y).Scale(k)
	inverse := Affine{X: Vec{a.X, b.X, c.X}, Y: Vec{a.Y, b.Y, c.Y}, Z: Vec{a.Z, b.Z, c.Z}}
	inverse.Offset = inverse.Dir(m.Offset).Neg()
	return Transform{m, inverse}, a.Finite() && b.Finite() && c.Finite() && inverse.Offset.Finite()
}

// Then returns the transform that applies t first and next after it.
func (t Transform) Then(next Transform) Transform {
	return Transform{t.Forward.then(&next.Forward), next.Inverse.then(&t.Inverse)}
}

// Inverted returns the transform that undoes t.
func (t Transform) Inverted() Transform { return Transform{t.Inverse, t.Forward} }

// Normal maps a surface normal forwards, to unit length.
func (t *Transform) Normal(n Vec) Vec { return t.Inverse.Transposed(n).Unit() }

// Radians converts an angle from degrees.
func Radians(degrees float64) float64 { return float64(degrees * (math.Pi / 180)) }

// Degrees converts an angle from radians.
func Degrees(radians float64) float64 { return float64(radians * (180 / math.Pi)) }
