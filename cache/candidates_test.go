package cache

import (
	"math/rand/v2"
	"testing"

	"irradia/internal/plumbing/simd"
)

func TestAssemblyGivesThePortableAnswers(t *testing.T) {
	if !simd.AVX2 {
		t.Skip("the CPU has no AVX2")
	}
	defer func() { simd.AVX2 = true }()
	rng := rand.New(rand.NewPCG(7, 8))
	// Points on a coarse grid often tie.
	random := func() point {
		return point{float32(rng.IntN(4)) / 3, float32(rng.IntN(4)) / 3, float32(rng.IntN(4)) / 3}
	}
	for count := range 100 {
		c, p, aim := newCandidates(count), &place{random(), random()}, random()
		for i := range count {
			c.set(i, random(), random(), rng.Float32(), int32(i))
		}
		answers := func(assembly bool, passed uint64) (mask, rank uint64) {
			simd.AVX2 = assembly
			return c[:min(len(c), maskGroups)].reaching(p), c.least(p, aim, passed)
		}
		passed := uint64(0)
		for i := range len(c)*lanes + 1 {
			gotMask, got := answers(true, passed)
			wantMask, want := answers(false, passed)
			if got != want || gotMask != wantMask || i >= count && got != unranked {
				t.Fatalf("%d candidates, try %d: got rank %x and mask %x, want %x and %x", count, i, got, gotMask, want, wantMask)
			}
			passed = min(got+1, unranked)
		}
	}
}
