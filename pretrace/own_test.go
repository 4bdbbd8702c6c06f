package pretrace_test

import (
	"math"
	"testing"

	. "irradia/pretrace/internal/testscene" //nolint:revive,staticcheck // scenes read best without a prefix
)

// A black board hangs just above a floor, under an even sky. At its edge the light changes
// within the records' least reach, and they alone would be off by 0.2.
func TestAPixelInACreviceGathersByItself(t *testing.T) {
	const pixel, gap = 4.0 / Width, 0.01
	got := still(t, Bouncing(1)+`background { rgb 1 } plane { y, 0 } camera { orthographic location 9*y direction -y up 3*z right 4*x }
		box { <-1e3,.01,-1e3>, <0,.0101,1e3> pigment { rgb 0 } no_image }`)
	squares := 0.0
	for row := range Height {
		for _, column := range []int{Width/2 - 1, Width / 2} {
			x := (float64(column-Width/2) + 0.5) * pixel
			off := got[row*Width+column] - 0.7*(1+x/math.Hypot(x, gap))/2
			squares += off * off
		}
	}
	if rms := math.Sqrt(squares / (2 * Height)); !(rms < 0.05) {
		t.Errorf("the pixels beside the edge are off by %.3f", rms)
	}
}
