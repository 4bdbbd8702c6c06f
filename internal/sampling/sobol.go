package sampling

import (
	"math/bits"

	"irradia/internal/geom"
)

// Sobol returns a point of the two-dimensional Sobol sequence, Owen-scrambled
// by seed. Every aligned run of 2ᵏ indices has one point in each cell of any
// grid of 2ᵏ equal cells.
func Sobol(index uint32, seed Seed) geom.Vec2 {
	// With its bits reversed, the first dimension is the index itself and the
	// second is the index times Pascal's triangle modulo 2.
	y := index
	y ^= y >> 16
	y ^= y >> 8 & 0x00ff00ff
	y ^= y >> 4 & 0x0f0f0f0f
	y ^= y >> 2 & 0x33333333
	y ^= y >> 1 & 0x55555555
	return geom.Vec2{X: scramble(index, uint32(seed)), Y: scramble(y, uint32(seed>>32))}
}

// scramble lets each bit of a reversed fraction be flipped by a hash of the
// bits below it (Burley, Practical Hash-based Owen Scrambling, 2020, with
// Vegdahl's constants), and returns the fraction.
func scramble(reversed, key uint32) float64 {
	reversed ^= reversed * 0x3d20adea
	reversed += key
	reversed *= key>>16 | 1
	reversed ^= reversed * 0x05526c56
	reversed ^= reversed * 0x53a22864
	return float64((float64(bits.Reverse32(reversed)) + 0.5) * 0x1p-32)
}

// Vec2 maps a seed that came from [Seed.With] to the open unit square.
func (s Seed) Vec2() geom.Vec2 {
	return geom.Vec2{
		X: float64((float64(uint32(s)) + 0.5) * 0x1p-32),
		Y: float64((float64(uint32(s>>32)) + 0.5) * 0x1p-32),
	}
}
