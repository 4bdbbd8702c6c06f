package measure

import (
	"math"

	"irradia/internal/geom"
)

// The sky is cut into patches of 10° by 10°, and the ground is one more.
const (
	patchRows, patchColumns = 9, 36
	patchAngle              = math.Pi / 2 / patchRows
	groundPatch             = patchRows * patchColumns
)

// patches holds a number for each patch.
type patches [groundPatch + 1]float64

// patchOf takes a direction with x east, y up and z north.
func patchOf(dir geom.Vec) int {
	if !(dir.Y > 0) {
		return groundPatch
	}
	row, column := int(geom.Asin(min(dir.Y, 1))/patchAngle), int((geom.Atan2(dir.X, dir.Z)+math.Pi)/patchAngle)
	return min(row, patchRows-1)*patchColumns + column%patchColumns
}

// patchShape returns the middle of a patch of the sky, and its solid angle.
func patchShape(i int) (dir geom.Vec, solidAngle float64) {
	low, high := geom.Sin(float64(i/patchColumns)*patchAngle), geom.Sin(float64(i/patchColumns+1)*patchAngle)
	sin, cos := geom.Sincos(float64((float64(i%patchColumns)+0.5)*patchAngle) - math.Pi)
	y := float64((low + high) / 2)
	across := math.Sqrt(1 - geom.Square(y))
	return geom.V(float64(across*sin), y, float64(across*cos)), float64((high - low) * patchAngle)
}

// dot returns the sum of the patches' products. Four sums at once keep the CPU busy.
func (p *patches) dot(q *patches) float64 {
	var a, b, c, d float64
	for i := 0; i < groundPatch; i += 4 {
		a, b, c, d = a+float64(p[i]*q[i]), b+float64(p[i+1]*q[i+1]), c+float64(p[i+2]*q[i+2]), d+float64(p[i+3]*q[i+3])
	}
	return a + b + c + d + float64(p[groundPatch]*q[groundPatch])
}
