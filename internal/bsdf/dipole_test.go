package bsdf

import (
	"math"
	"testing"
)

// Summed over rings, the profile gives back the reflectance that it was made from, nearly all within its reach.
func TestDipoleReflectsWhatItWasAsked(t *testing.T) {
	for _, want := range []float64{0.01, 0.2, 0.7, 0.99} {
		for _, mirrored := range []float64{0, 0.1, 0.6} {
			d := NewDipole(want, 3, mirrored)
			all, near := 0.0, 0.0
			for r := 1e-4 / d.Extinction; r < 1e6; r *= 1.01 {
				if all += d.Profile(r*r) * 2 * math.Pi * r * r * math.Log(1.01); r < d.Reach() {
					near = all
				}
			}
			if math.Abs(all/want-1) > 1e-3 || near < 0.99*all {
				t.Errorf("with %v mirrored: got %.5f, of which %.5f within reach; want %v", mirrored, all, near, want)
			}
		}
	}
}
