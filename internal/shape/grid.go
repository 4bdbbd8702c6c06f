package shape

import "irradia/internal/geom"

// A sheet maps the unit square to a surface, which faces along ∂/∂v × ∂/∂u.
type sheet func(u, v float64) geom.Vec

// normal returns the unit normal. It is taken a little towards the middle of
// the square, since an edge may have shrunk to a point.
func (s sheet) normal(u, v float64) geom.Vec {
	const inset, step = 1e-4, 1e-5
	u, v = geom.Clamp(u, inset, 1-inset), geom.Clamp(v, inset, 1-inset)
	return s(u, v+step).Sub(s(u, v-step)).Unit().Cross(s(u+step, v).Sub(s(u-step, v)).Unit()).Unit()
}

// mesh cuts the sheet into a grid of smooth triangles, less those that have no
// area or are not finite. The corners of the square, by rows, get the coordinates uv.
func (s sheet) mesh(columns, rows int, uv [2][2]geom.Vec2) *Mesh {
	m := &Mesh{}
	for j := range rows + 1 {
		for i := range columns + 1 {
			u, v := float64(i)/float64(columns), float64(j)/float64(rows)
			blend := func(a, b, c, d float64) float32 { return float32(geom.Lerp(geom.Lerp(a, b, u), geom.Lerp(c, d, u), v)) }
			m.Vertices, m.Normals = append(m.Vertices, Narrow(s(u, v))), append(m.Normals, Narrow(s.normal(u, v)))
			m.UVs = append(m.UVs, [2]float32{
				blend(uv[0][0].X, uv[0][1].X, uv[1][0].X, uv[1][1].X), blend(uv[0][0].Y, uv[0][1].Y, uv[1][0].Y, uv[1][1].Y),
			})
		}
	}
	for j := range rows {
		for i := range columns {
			first, next := int32(j*(columns+1)+i), int32((j+1)*(columns+1)+i)
			for _, face := range [2][3]int32{{first, first + 1, next + 1}, {first, next + 1, next}} {
				a, b, c := widen(m.Vertices[face[0]]), widen(m.Vertices[face[1]]), widen(m.Vertices[face[2]])
				if area := b.Sub(a).Cross(c.Sub(a)); area.Finite() && area != (geom.Vec{}) {
					m.Faces = append(m.Faces, face)
				}
			}
		}
	}
	return m
}

// Narrow rounds v to the single precision of a [Mesh].
func Narrow(v geom.Vec) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }
