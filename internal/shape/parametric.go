package shape

import "irradia/internal/geom"

// A Parametric surface gives each coordinate as a function of (u, v, 0). It faces along ∂/∂u × ∂/∂v.
type Parametric struct {
	X, Y, Z  Field
	From, To geom.Vec2 // the range of (u, v)
}

// Mesh returns the surface as a grid of smooth triangles. The grid grows until
// it is within a 5000th of the surface's size, or has half a million cells.
func (p *Parametric) Mesh() *Mesh {
	const tolerance, mostCells = 2e-4, 1 << 19
	// Columns run along v, which turns the sheet's normal into this surface's.
	s := sheet(func(v, u float64) geom.Vec {
		at := geom.V(geom.Lerp(p.From.X, p.To.X, u), geom.Lerp(p.From.Y, p.To.Y, v), 0)
		return geom.V(p.X.At(at), p.Y.At(at), p.Z.At(at))
	})
	columns, rows := 8, 8
	for columns*rows < mostCells {
		size, byColumns, byRows, byTwist := s.sag(columns, rows)
		if max(byColumns, byRows, byTwist) <= tolerance*size {
			break
		}
		if byColumns > byRows && byColumns > tolerance*size || max(byColumns, byRows) <= tolerance*size && columns < rows {
			columns *= 2
		} else {
			rows *= 2
		}
	}
	return s.mesh(columns, rows, [2][2]geom.Vec2{{p.From, {X: p.From.X, Y: p.To.Y}}, {{X: p.To.X, Y: p.From.Y}, p.To}})
}

// sag samples the sheet for its size, and for how far it strays from a cell of
// the grid: along each side, and where the cell is twisted.
func (s sheet) sag(columns, rows int) (size, byColumns, byRows, byTwist float64) {
	const samples = 23 // a prime, so that they keep no step with the surface's waves
	du, dv := 1/float64(columns), 1/float64(rows)
	bounds := geom.EmptyBox()
	for n := range samples * samples {
		u, v := float64(float64(n%samples)/(samples-1)*(1-du)), float64(float64(n/samples)/(samples-1)*(1-dv))
		corner, right, back, far := s(u, v), s(u+du, v), s(u, v+dv), s(u+du, v+dv)
		offU, offV := s(u+float64(du/2), v).Sub(corner.Lerp(right, 0.5)), s(u, v+float64(dv/2)).Sub(corner.Lerp(back, 0.5))
		twist := far.Sub(right).Sub(back).Add(corner).Dot(far.Sub(corner).Cross(right.Sub(back)).Unit()) / 4
		if sags := geom.V(offU.Len(), offV.Len(), twist).Abs(); sags.Finite() {
			bounds = bounds.Extend(corner).Extend(far)
			byColumns, byRows, byTwist = max(byColumns, sags.X), max(byRows, sags.Y), max(byTwist, sags.Z)
		}
	}
	return bounds.Size().MaxAbs(), byColumns, byRows, byTwist
}
