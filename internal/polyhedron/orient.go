package polyhedron

import (
	"math"
	"math/big"

	"irradia/internal/geom"
)

// above reports whether p is on the side that the face (a, b, c) looks to. It is
// exact (Shewchuk, Adaptive Precision Floating-Point Arithmetic, 1997, gives the bound).
func above(a, b, c, p geom.Vec) bool {
	u, v, w := b.Sub(a), c.Sub(a), p.Sub(a)
	volume := u.Cross(v).Dot(w)
	u, v = u.Abs(), v.Abs()
	if math.Abs(volume) > 1e-15*w.Abs().Dot(geom.V(float64(u.Y*v.Z)+float64(u.Z*v.Y), float64(u.Z*v.X)+float64(u.X*v.Z), float64(u.X*v.Y)+float64(u.Y*v.X))) {
		return volume > 0
	}
	number := func() *big.Float { return new(big.Float).SetPrec(1024) }
	from := func(q geom.Vec, axis int) *big.Float {
		return number().Sub(big.NewFloat(q.Axis(axis%3)), big.NewFloat(a.Axis(axis%3)))
	}
	sum := number()
	for i := range 3 {
		area := number().Sub(number().Mul(from(b, i+1), from(c, i+2)), number().Mul(from(b, i+2), from(c, i+1)))
		sum.Add(sum, area.Mul(area, from(p, i)))
	}
	return sum.Sign() > 0
}

// pierce returns 1 if the segment from p to q enters through the face (a, b, c), -1 if it leaves, else 0.
func pierce(p, q, a, b, c geom.Vec) int {
	outside := above(a, b, c, p)
	if outside == above(a, b, c, q) {
		return 0
	}
	if side := above(p, q, a, b); side != above(p, q, b, c) || side != above(p, q, c, a) {
		return 0
	}
	if outside {
		return 1
	}
	return -1
}

// planeCrossing returns the share of the way from p to q at which the plane of a face lies.
func planeCrossing(p, q geom.Vec, points []geom.Vec, f Face) float64 {
	n := normal(points, f)
	share := points[f.Corners[0]].Sub(p).Dot(n) / q.Sub(p).Dot(n)
	if math.IsNaN(share) {
		return 0.5
	}
	return geom.Clamp(share, 0, 1)
}
