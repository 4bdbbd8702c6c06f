package whitted_test

import (
	"fmt"
	"math"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
	"irradia/trace/tracetest"
	"irradia/trace/whitted"
)

func TestColorsMeasuredFromPOVRay(t *testing.T) {
	for _, file := range []string{"testdata/colors.txt", "testdata/colors38.txt"} {
		tracetest.ForMeasured(t, file, func(t *testing.T, source string, want geom.RGB) {
			tracetest.WantColor(t, "light", tracetest.Middle(tracetest.Scene(t, tracetest.Needle+source, trace.Options{})).Light, want, 0.002)
		})
	}
}

func TestCamerasMeasuredFromPOVRay(t *testing.T) {
	const dome = " global_settings { radiosity {} } sphere { 0, 10 pigment { rgb 1 } }"
	tracetest.ForMeasured(t, "testdata/cameras.txt", func(t *testing.T, source string, want geom.RGB) {
		seen := whitted.NewTracer(tracetest.Scene(t, source+dome, trace.Options{Width: 6, Height: 5})).Probe(1.5, 1.5).Receivers
		if len(seen) != 1 {
			t.Fatalf("got %d receivers, want 1", len(seen))
		}
		tracetest.WantColor(t, "point", geom.RGB{R: seen[0].Point.X, G: seen[0].Point.Y, B: seen[0].Point.Z}, want, 0.003)
	})
}

func TestQualityLevelsMeasuredFromPOVRay(t *testing.T) {
	const source = tracetest.Needle + `light_source { <0,5,-5> 1 } background { rgb <0,0,.5> } fog { distance 5 rgb x }
		plane { -z, 0 pigment { rgbt <.8,.6,.4,.25> quick_color rgb <.1,.2,.3> } normal { bumps 1 translate .3 }
			finish { ambient .1 emission .05 diffuse .5 reflection .2 specular .3 roughness .5 } }`
	for level, want := range map[int]geom.RGB{
		0: {R: 0.1, G: 0.2, B: 0.3},
		3: {R: 0.3064, G: 0.3568, B: 0.4071},
		6: {R: 0.5582, G: 0.4827, B: 0.5321},
		8: {R: 0.5453, G: 0.4703, B: 0.6202},
		9: {R: 0.9063, G: 0.1730, B: 0.1914},
	} {
		got := tracetest.Middle(tracetest.Scene(t, source, trace.Options{Omit: trace.OmittedAt(level)})).Light
		tracetest.WantColor(t, fmt.Sprint("level ", level), got, want, 0.002)
	}
}

func TestAlpha(t *testing.T) {
	const pane = "plane { z, 0 hollow pigment { rgbft <1,0,0,.2,.3> } finish { reflection .5 } }"
	for _, c := range []struct {
		source string
		alpha  bool
		want   float64
	}{
		{"", true, 0},
		{"", false, 1},
		{"background { rgb 1 }", true, 1},
		{"background { rgbt <1,1,1,.25> }", true, 0.75},
		{pane, true, 1 - 0.3 - 0.2*0.297},
		{pane, false, 1},
		{"fog { distance 1 rgbt <1,1,1,.4> }", true, 0.6},
	} {
		if got := tracetest.Middle(tracetest.Scene(t, tracetest.Needle+c.source, trace.Options{Alpha: c.alpha})).Alpha(); math.Abs(got-c.want) > 1e-6 {
			t.Errorf("%q with alpha %v: got %v, want %v", c.source, c.alpha, got, c.want)
		}
	}
}

func TestReceiversCarryTheWholePath(t *testing.T) {
	// Through a tinted pane, off a mirror at 45°, and up to a wall 2 away.
	s := tracetest.Scene(t, tracetest.Needle+`global_settings { radiosity {} }
		disc { -z, z, 1 pigment { rgbf <1,.5,.25,1> } }
		plane { <0,1,-1>, 0 finish { diffuse 0 reflection .8 } }
		plane { -y, -2 pigment { rgb .5 } finish { diffuse .6, .2 } }`, trace.Options{})
	for name, sample := range map[string]*whitted.Sample{"camera": tracetest.Middle(s), "probe": whitted.NewTracer(s).Probe(0.5, 0.5)} {
		if len(sample.Receivers) != 2 {
			t.Fatalf("%s: got %d receivers, want the wall's front and back", name, len(sample.Receivers))
		}
		for side, r := range sample.Receivers {
			tint := geom.RGB{R: 1, G: 0.5, B: 0.25}
			tracetest.WantColor(t, name+" weight", r.Weight, tint.Scale(0.8*0.5*[]float64{0.6, 0.2}[side]), 1e-6)
			if r.Point.Sub(geom.V(0, 2, 0)).Len() > 1e-6 || math.Abs(r.Distance-7) > 1e-6 || r.Normal.Y != float64(2*side-1) {
				t.Errorf("%s: side %d is %+v", name, side, r)
			}
		}
	}
}

func TestNormalOnGathersAboutTheBumps(t *testing.T) {
	// The value rises by 0.01 for each unit of x, and a normal tilts by 0.4/3 of amount × gradient.
	const wall = " plane { -z, 0 pigment { rgb 1 } normal { function { .5 + x/100 } 300 } }"
	for setting, want := range map[string]geom.Vec{"off": {Z: -1}, "on": geom.V(-0.4, 0, -1).Unit()} {
		r := tracetest.Middle(tracetest.Scene(t, tracetest.Needle+"global_settings { radiosity { normal "+setting+" } }"+wall, trace.Options{})).Receivers[0]
		if r.Normal.Sub(want).Len() > 1e-6 || r.Geometric != (geom.Vec{Z: -1}) {
			t.Errorf("normal %s: got %v on %v, want %v on the wall's own", setting, r.Normal, r.Geometric, want)
		}
	}
}

func TestGatherRules(t *testing.T) {
	const floor = tracetest.Needle + `global_settings { radiosity {} } background { rgb <0,0,1> } plane { -z, 0 pigment { rgb 1 } } `
	const ball = "sphere { -8*z, 1 pigment { rgb <1,.5,0> } "
	for _, c := range []struct {
		name, source string
		want         geom.RGB
	}{
		{"sky", "", geom.RGB{B: 1}},
		{"no highlights, no ambient", "light_source { -6*z 1 }" + ball + "finish { phong 1 } }", geom.RGB{R: 0.6, G: 0.3}},
		{"no_image is seen", "light_source { -6*z 1 }" + ball + "no_image }", geom.RGB{R: 0.6, G: 0.3}},
		{"no_radiosity is not", ball + "no_radiosity }", geom.RGB{B: 1}},
		{"no fog", "fog { distance 1 rgb 1 }", geom.RGB{B: 1}},
		{"fog on request", "fog { distance 100 rgb 1 } global_settings { radiosity { media on } }", geom.Grey(1)},
	} {
		tracer := whitted.NewTracer(tracetest.Scene(t, floor+c.source, trace.Options{}))
		seen := tracetest.Look(tracer, 0.5, 0.5)
		before := seen.Receivers[0]
		tracetest.WantColor(t, c.name, tracer.Gather(&before.Vertex, geom.V(0, 0, -1), 2).Light, c.want, 1e-6)
		if seen.Receivers[0] != before {
			t.Errorf("%s: the gather changed the camera's sample", c.name)
		}
	}
}

func TestCrandSticksToTheSurface(t *testing.T) {
	const source = "light_source { -1e6*z 1 } camera { orthographic location <%d,0,-5> right 32*x up y } plane { -z, 0 pigment { rgb 1 } finish { ambient 0 diffuse 1 crand .4 } }"
	options := trace.Options{Width: 32, Height: 1}
	still, panned := whitted.NewTracer(tracetest.Scene(t, fmt.Sprintf(source, 0), options)), whitted.NewTracer(tracetest.Scene(t, fmt.Sprintf(source, 3), options))
	sum := 0.0
	for x := range 32 {
		here := tracetest.Look(still, float64(x)+0.5, 0.5).Light
		tracetest.WantColor(t, "after a pan", tracetest.Look(panned, float64(x)-2.5, 0.5).Light, here, 1e-6)
		sum += here.R
	}
	// The mean of 32 even draws from 0.6 to 1 has a standard error of 0.02.
	if mean := sum / 32; math.Abs(mean-0.8) > 0.08 {
		t.Errorf("mean = %.3f, want 0.8", mean)
	}
}

func TestRaysAllocateNothing(t *testing.T) {
	s := tracetest.Scene(t, tracetest.Room("phong 1 reflection .3")+`fog { distance 9 } sphere { y, .6 hollow pigment { granite color_map { [0 rgbf 1] [1 rgbf .8] } }
		interior { ior 1.4 dispersion 1.1 media { scattering { 1, .2 } } } }`, trace.Options{})
	tracer := whitted.NewTracer(s)
	allocations := testing.AllocsPerRun(5, func() {
		r := &tracetest.Look(tracer, 0.5, 0.5).Receivers[0]
		tracer.Gather(&r.Vertex, r.Normal, 2)
	})
	if allocations > 0 {
		t.Errorf("got %v allocations for a ray, want none", allocations)
	}
}

func BenchmarkGather(b *testing.B) {
	tracer := whitted.NewTracer(tracetest.Scene(b, tracetest.Room(""), trace.Options{}))
	r := &tracetest.Look(tracer, 0.5, 0.9).Receivers[0]
	var dirs [1024]geom.Vec
	for i := range dirs {
		dirs[i] = sampling.About(r.Normal, sampling.CosineHemisphere(sampling.Sobol(uint32(i), 1)))
	}
	for i := 0; b.Loop(); i++ {
		tracer.Gather(&r.Vertex, dirs[i%len(dirs)], sampling.Seed(i))
	}
}
