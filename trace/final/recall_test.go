package final_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/final"
	"irradia/trace/path"
	"irradia/trace/tracetest"
)

// A ball in focus, with its shadow on a checkered wall that is not.
const outOfFocus = `camera { location -4*z right x up y aperture 1.2 focal_point 0 blur_samples 16 } light_source { <2,2,-6> 1 } #default { finish { ambient 0 diffuse 1 } }
	sphere { 0, .5 pigment { rgb .7 } } plane { -z, -3 pigment { checker rgb .2, rgb .9 translate .5*z } `

func TestABlurShadesADullSurfaceOnce(t *testing.T) {
	for finish, dull := range map[string]bool{"}": true, "finish { reflection .2 } }": false} {
		s := tracetest.Scene(t, outOfFocus+finish, trace.Options{Width: side, Height: side})
		pass := final.New(s, final.Options{})
		got := tracetest.Render(t, pass, tracetest.NewFilm(s))
		want := tracetest.Render(t, path.New(s, path.Options{Samples: 256}), tracetest.NewFilm(s))
		squares := 0.0
		for i := 0; i < len(want); i += 4 {
			squares += geom.Square(float64(got[i] - want[i]))
		}
		if off := math.Sqrt(squares) / side; off > 0.03 {
			t.Errorf("%s: off by %.4f", finish, off)
		}
		if share := float64(pass.Counts().ShadowRays) / float64(pass.Counts().Rays); (share < 0.3) != dull {
			t.Errorf("%s: %.2f of the rays are shaded", finish, share)
		}
	}
}

func TestARegionRecallsWhatTheWholeDoes(t *testing.T) {
	s := tracetest.Scene(t, outOfFocus+"}", trace.Options{Width: side, Height: side})
	whole, row := beauty(t, s, final.Options{}), render(t, s, image.Rect(15, 20, 30, 21), final.Options{}, trace.PassBeauty)[0]
	if !slices.Equal(row.Pix, whole.Pix[4*(20*side+15):][:len(row.Pix)]) {
		t.Error("the region differs")
	}
}
