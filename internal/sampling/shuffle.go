package sampling

import (
	"math/bits"

	"irradia/internal/geom"
)

// Shuffled is [Sobol] in an order of the seed's own, which keeps aligned runs
// together. Sequences with different seeds can thus serve as the dimensions of
// one path, where those of Sobol would move in step (Burley 2020).
func Shuffled(index uint32, seed Seed) geom.Vec2 {
	key := uint32(seed * 0x9e3779b97f4a7c15 >> 32)
	return Sobol(uint32(scramble(bits.Reverse32(index), key)*0x1p32), seed)
}
