package direct_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/tracetest"
	"irradia/trace/whitted"
)

// sharedAcrossFloor is acrossFloor in a picture of 16 rows whose pixels share their shadows. Its pixels are square.
func sharedAcrossFloor(t *testing.T, source string, n int) (xs, greens []float64, raysEach float64) {
	t.Helper()
	const rows = 16
	s := tracetest.Scene(t, strings.Replace(overFloor, "1e-3*z", fmt.Sprintf("4*%d/%d*z", rows, n), 1)+source, trace.Options{Width: n, Height: rows})
	tracer := whitted.NewTracer(s)
	tracer.Probes = s.NewProbes()
	for i := range n * rows {
		x := float64(i%n) + 0.5
		xs, greens = append(xs, 4*x/float64(n)-2), append(greens, tracetest.Look(tracer, x, float64(i/n)+0.5).Light.G)
	}
	return xs, greens, float64(tracer.ShadowRays) / float64(n*rows)
}

func TestPixelsShareAWidePenumbra(t *testing.T) {
	const light = "lamp { rectangle 2*y, 2*x, z power 2*pi }"
	// The box hides one side of a step from the probes, so a plain mean would be lopsided there.
	for name, more := range map[string]string{"an open floor": "", "a floor that ends": "box { <.2,0,-9>, <.4,.009,9> no_shadow }"} {
		xs, got, shared := sharedAcrossFloor(t, light+screen+more, 120)
		squares, worst, count := 0.0, 0.0, 0.0
		for i, x := range xs {
			if math.Abs(x) < 1 && (x < 0.2 || x > 0.4) {
				open := panelStrip(1-x) - panelStrip(-1-x)
				off := (got[i] - (panelStrip(1-x) - panelStrip(geom.Clamp(-x, -1, 1)-x))) / open
				squares, worst, count = squares+off*off, max(worst, math.Abs(off)), count+1
			}
		}
		if rms := math.Sqrt(squares / count); !(rms < 0.01 && worst < 0.04) {
			t.Errorf("%s: the penumbra is off by %.2f%%, and by %.1f%% at worst", name, 100*rms, 100*worst)
		}
		if _, _, alone := acrossFloor(t, light+screen, 120); shared > float64(alone.ShadowRays)/120/3 {
			t.Errorf("%s: a pixel takes %.0f shadow rays, against %d for 120 alone", name, shared, alone.ShadowRays)
		}
	}
}

// The wire's shadow covers one column of pixels, which has no probes. The step's penumbra is two pixels wide.
func TestSharingKeepsSharpShadows(t *testing.T) {
	const wire, step = 41, 80
	xs, got, _ := sharedAcrossFloor(t, `lamp { sun y angle 1 power pi }
		box { <-.63,.1,-9>, <-.603,.11,9> } box { <.7,4,-9>, <9,4.001,9> }`, 120)
	for i, x := range xs {
		// The share of a disk that lies to one side of a chord.
		chord := geom.Clamp((x-0.7)/(4*math.Tan(math.Pi/360)), -1, 1)
		want := (math.Acos(chord) - chord*math.Sqrt(1-chord*chord)) / math.Pi
		if i%120 == wire {
			want = 0
		}
		if math.Abs(got[i]-want) > 0.08 {
			t.Fatalf("column %d, of which %d is the wire's and %d the step's, is %.3f, want %.3f", i%120, wire, step, got[i], want)
		}
	}
}

// The lamp spans two slats and two gaps, so its rim's rays all meet slats, or all pass between them. Every point gets 0.7 of it.
func TestRaysOnTheRimDoNotAliasWithSlats(t *testing.T) {
	const lamp = "lamp { rectangle 4*y, .16*x, .16*z power 100 }"
	_, open, _ := sharedAcrossFloor(t, lamp, 480)
	_, got, _ := sharedAcrossFloor(t, lamp+"#for (X, -2, 2, .04) box { <X,2,-1>, <X+.012,2.0001,1> no_image } #end", 480)
	wrong := 0
	for i := range got {
		if math.Abs(got[i]/open[i]-0.7) > 0.2 {
			wrong++
		}
	}
	if wrong > len(got)/100 {
		t.Errorf("%d of %d pixels are far off", wrong, len(got))
	}
}
