// Package sampling turns identities into well-spread numbers, and those into
// points and directions. It holds no state: a sample depends on its seed and
// its index alone, never on a clock, a thread or a frame number.
package sampling

// A Seed names one stream of samples.
type Seed uint64

// With derives the seed of a part of s, using SplitMix64's finaliser.
func (s Seed) With(part uint64) Seed {
	h := uint64(s)*0x9e3779b97f4a7c15 + part + 0x632be59bd9b4e019
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return Seed(h ^ h>>31)
}

// Float maps a seed that came from [Seed.With] to [0,1).
func (s Seed) Float() float64 { return float64(float64(s>>11) * 0x1p-53) }
