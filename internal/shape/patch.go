package shape

import "irradia/internal/geom"

// A Patch is a bicubic Bézier surface.
type Patch struct {
	Controls [4][4]geom.Vec  // by rows
	UV       [2][2]geom.Vec2 // texture coordinates of the corners, by rows
}

// Mesh returns the patch as a grid of smooth triangles, with columns cells along a row.
func (p *Patch) Mesh(columns, rows int) *Mesh { return sheet(p.at).mesh(columns, rows, p.UV) }

func (p *Patch) at(u, v float64) geom.Vec {
	var column [4]geom.Vec
	for j := range column {
		column[j] = cubicPoint(&p.Controls[j], u)
	}
	return cubicPoint(&column, v)
}

func cubicPoint(c *[4]geom.Vec, t float64) geom.Vec {
	s := 1 - t
	return c[0].Scale(s*s*s).AddScaled(c[1], 3*s*s*t).AddScaled(c[2], 3*s*t*t).AddScaled(c[3], t*t*t)
}
