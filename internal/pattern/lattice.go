package pattern

import (
	"sync"

	"irradia/internal/geom"
)

const (
	shuffleSize  = 4096
	perlinSize   = 2048
	latticeShift = 10000 // added to a cell's coordinates before hashing them for noise
)

// shuffle is a permutation of its indices. It takes microseconds to make, which is less than asking would cost.
var shuffle = func() (table [shuffleSize]uint16) {
	for i := range table {
		table[i] = uint16(i)
	}
	var random stream
	for i := shuffleSize - 1; i >= 0; i-- {
		j := random.draw() % shuffleSize
		table[i], table[j] = table[j], table[i]
	}
	return table
}()

// mix folds one more coordinate of a cell into its hash.
func mix(hash, coordinate int) int { return int(shuffle[(hash^coordinate)&(shuffleSize-1)]) }

func hashCell(x, y, z int) int { return mix(mix(mix(0, x), y), z) }

// uniforms holds a number in [0,1) for each hash.
type uniforms [shuffleSize + 2]float64

var sharedUniforms = sync.OnceValue(func() *uniforms {
	u := new(uniforms)
	fillWithTwister(u[:])
	return u
})

// point returns the point of the unit cube that belongs to a hash.
func (u *uniforms) point(hash int) geom.Vec {
	hash &= shuffleSize - 1
	return geom.V(u[hash], u[hash+1], u[hash+2])
}

// A stream is a linear congruential generator of 15-bit numbers.
type stream uint32

func (s *stream) draw() int {
	*s = *s*1812433253 + 12345
	return int(*s >> 16 & 0x7fff)
}

// fillWithTwister writes the first outputs of MT19937 with its standard seed, scaled to [0,1)
// (Matsumoto and Nishimura, Mersenne Twister, 1998).
func fillWithTwister(out []float64) {
	const size, reach = 624, 397
	state := [size]uint32{5489}
	for i := 1; i < size; i++ {
		state[i] = 1812433253*(state[i-1]^state[i-1]>>30) + uint32(i)
	}
	for k := range out {
		i := k % size
		y := state[i]&0x80000000 | state[(i+1)%size]&0x7fffffff
		y = state[(i+reach)%size] ^ y>>1 ^ (y&1)*0x9908b0df
		state[i] = y
		y ^= y >> 11
		y ^= y << 7 & 0x9d2c5680
		y ^= y << 15 & 0xefc60000
		out[k] = float64(y^y>>18) / (1 << 32)
	}
}

// A perlinLattice holds the gradients of the [Perlin] generator.
type perlinLattice struct {
	corners [perlinSize]corner
	shuffle [perlinSize + 1]uint16
}

var sharedPerlinLattice = sync.OnceValue(func() *perlinLattice {
	l, random := new(perlinLattice), stream(1)
	component := func() float64 { return float64(random.draw()%(2*perlinSize)-perlinSize) / perlinSize }
	for i := 0; i < perlinSize; {
		if g := geom.V(component(), component(), component()); g.Len2() >= 1e-5 && g.Len2() <= 1 {
			g = g.Unit()
			l.corners[i] = corner{0, g.X, g.Y, g.Z}
			l.shuffle[i] = uint16(i)
			i++
		}
	}
	for i := perlinSize; i > 0; i -= 2 {
		j := random.draw() % perlinSize
		l.shuffle[i], l.shuffle[j] = l.shuffle[j], l.shuffle[i]
	}
	return l
})

func (l *perlinLattice) mix(hash, coordinate int) int {
	return int(l.shuffle[(hash+coordinate)&(perlinSize-1)])
}
