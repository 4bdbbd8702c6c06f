package bdpt_test

import (
	"context"
	"image"
	"math"
	"slices"
	"testing"

	"irradia/internal/film"
	"irradia/trace"
	"irradia/trace/bdpt"
	"irradia/trace/path"
	"irradia/trace/tracetest"
)

func TestSameBits(t *testing.T) {
	scene := metalAndGlass.scene(t)
	for _, method := range methods {
		start := renderer(t, method, scene)
		render := func(f *film.Film, threads int) []float32 {
			return tracetest.Render(t, start(path.Options{Samples: 5, Threads: threads}), f)
		}
		want := render(tracetest.NewFilm(scene), 1)
		if !slices.Equal(render(tracetest.NewFilm(scene), 3), want) {
			t.Errorf("%s: three threads give other pixels than one", method)
		}

		part := render(trace.NewFilm(image.Rect(2, 3, 9, 4), trace.PassBeauty), 2)
		if !slices.Equal(part, want[4*(3*scene.Width+2):][:len(part)]) {
			t.Errorf("%s: a region has other pixels than the whole", method)
		}

		stopped, resumed := tracetest.NewFilm(scene), tracetest.NewFilm(scene)
		ctx, stop := context.WithCancel(t.Context())
		err := trace.Render(ctx, start(path.Options{Samples: 5, Threads: 1}), stopped, trace.Hooks{Progress: func(share float64) {
			if share > 0.5 {
				stop()
			}
		}})
		if stop(); err == nil || resumed.Restore(stopped.Snapshot()) != nil || !slices.Equal(render(resumed, 2), want) {
			t.Errorf("%s: a render that was stopped (%v) goes on to other pixels", method, err)
		}
	}
}

// 100 W fall on one small spot, of albedo ½, and that alone lights the far side of a room 3 high.
func TestBeams(t *testing.T) {
	const room = `global_settings { radiosity { recursion_limit 1 } } #default { pigment { rgb 1 } finish { diffuse .5 } }
		difference { box { <-2.1,-.1,-2.1>, <2.1,3.1,2.1> } box { <-2,0,-2>, <2,3,2> } cylinder { <1.5,2.9,0>, <1.5,3.2,0>, .1 } }`
	for name, c := range map[string]struct {
		source string
		away   float64 // from the spot to the middle of the view, along the floor
	}{
		"a narrow beam":      {"camera { location 1.5*y direction -y right x/2 up z/2 } lamp { sphere 1.8*y, 0 power 200 / (1 - cos(radians(1))) spot y, 2 blend 0 }", 0},
		"a hole in the roof": {"camera { location 1.5*y direction y right x/2 up z/2 } lamp { sun y angle 0 power 100 / (pi * .01) }", 1.5},
	} {
		want := 0.0
		for i := range 100 {
			x, z := c.away+0.075*(float64(i%10)-4.5), 0.075*(float64(i/10)-4.5)
			want += 0.5 / math.Pi * 50 / math.Pi * 9 / ((9 + x*x + z*z) * (9 + x*x + z*z)) / 100
		}
		scene := stage{source: room + c.source}.scene(t)
		for _, method := range methods[:2] {
			got, _ := measure(t, method, scene, trace.PassBeauty, 4)
			wantClose(t, name+" by "+method, got, estimate{want, want / 2000}, 0.035)
		}
	}
}

// No path from the camera meets a point, and none from the light meets the lens, so only merging shows a floor under glass.
func TestMergingSeesCausticsThroughGlass(t *testing.T) {
	scene := stage{source: `global_settings { radiosity { recursion_limit 1 } } camera { location 2*y direction -y right .4*x up .4*z }
		box { <-.6,-.1,-.6>, <.6,0,.6> pigment { rgb 1 } finish { diffuse .5 } } box { <-.7,.2,-.7>, <.7,.3,.7> pigment { rgbf 1 } interior { ior 1.5 } }
		lamp { sun y angle 0 power pi }`}.scene(t)
	got, _ := measure(t, "vcm", scene, trace.PassBeauty, 4)
	wantClose(t, "the floor", got, estimate{mean: 0.5}, 0.05)
}

func TestUnsupported(t *testing.T) {
	for source, want := range map[string]string{
		"global_settings { radiosity {} }":                    "",
		"global_settings { radiosity {} } fog { distance 9 }": "fog or media",
		"global_settings { radiosity { brightness 2 } }":      "radiosity's brightness",
		"global_settings { radiosity { gray_threshold .5 } }": "radiosity's gray_threshold",
		"global_settings { radiosity { max_sample 2 } }":      "radiosity's max_sample",
	} {
		if got := bdpt.Unsupported(stage{source: source}.scene(t)); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
