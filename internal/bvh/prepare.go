package bvh

import (
	"math"

	"irradia/internal/geom"
)

// A view is a ray as the nodes and triangles of one tree see it. The fourth
// entries are there for vector stores.
type view struct {
	nearOrigin, farOrigin, scale [4]float32 // t = (origin - side) · scale
	nearSide                     [4]uint32  // 0 if an axis's low side is the near one, else width
	orderShift                   uint32     // to the bits of node.order that apply

	axes          [4]uint32 // the ray's main axis comes third
	origin, shear [4]float64
}

// prepare fits the ray, as it lies in the space of t, to t. It reports false if the ray is empty or not finite.
func (q *Query) prepare(t *Tree, origin, d geom.Vec) bool {
	o := origin.Sub(t.center)
	if !(max(o.MaxAbs(), d.MaxAbs()) < farthest && q.tMin < q.Limit) {
		return false
	}
	v := &q.view
	v.orderShift = 3*v.prepareSlab(0, o.X, d.X) + 6*v.prepareSlab(1, o.Y, d.Y) + 12*v.prepareSlab(2, o.Z, d.Z)
	if q.Any {
		v.orderShift = blockerShift
	}
	if len(t.packets)+len(t.wides) > 0 {
		v.prepareShear(origin, d)
	}
	return true
}

// prepareSlab returns 1 if the ray runs down the axis.
func (v *view) prepareSlab(axis int, origin, dir float64) uint32 {
	const leastBits = (1023 - 120) << 52 // 2⁻¹²⁰ keeps the inverse of dir finite
	sign := math.Float64bits(dir) & (1 << 63)
	pad := math.Float64frombits(math.Float64bits(origin*padding)&^(1<<63) | sign)
	v.nearOrigin[axis], v.farOrigin[axis] = float32(origin+pad), float32(origin-pad)
	v.scale[axis] = -1 / float32(dir+math.Float64frombits(leastBits|sign))
	v.nearSide[axis] = uint32(sign>>63) * width
	return uint32(sign >> 63)
}

// prepareShear finds the shear that lays the ray on its main axis (Woop,
// Benthin and Wald, Watertight Ray/Triangle Intersection, 2013).
func (v *view) prepareShear(o, d geom.Vec) {
	// Sizes are ordered as their bits are, and the last two make room for the axis.
	const size = 1<<63 - 4
	k := max(math.Float64bits(d.X)&size, math.Float64bits(d.Y)&size|1, math.Float64bits(d.Z)&size|2) & 3
	i := 0b001001 >> (2 * k) & uint64(3) // the axis after k
	j := (3 - i - k) & 3
	origin, dir := [4]float64{o.X, o.Y, o.Z}, [4]float64{d.X, d.Y, d.Z}
	inverse := 1 / dir[k]
	v.axes[0], v.axes[1], v.axes[2] = uint32(i), uint32(j), uint32(k)
	v.origin[0], v.origin[1], v.origin[2] = origin[i], origin[j], origin[k]
	v.shear[0], v.shear[1], v.shear[2] = dir[i]*inverse, dir[j]*inverse, inverse
}
