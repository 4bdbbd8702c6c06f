package direct_test

import (
	"fmt"
	"math"
	"os"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/pretrace"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/path"
	"irradia/trace/tracetest"
	"irradia/trace/whitted"
)

// overFloor looks straight down, from just above a white floor, at x from -2 to 2.
const overFloor = `camera { orthographic location .01*y direction -y right 4*x up 1e-3*z }
	#default { pigment { rgb 1 } finish { ambient 0 diffuse 1 } } plane { y, 0 }
`

// acrossFloor returns the green of each of n pixels of overFloor, and their places.
func acrossFloor(tb testing.TB, source string, n int) (xs, greens []float64, counts trace.Counts) {
	tb.Helper()
	s := tracetest.Scene(tb, overFloor+source, trace.Options{Width: n})
	tracer := whitted.NewTracer(s)
	for i := range n {
		xs = append(xs, 4*(float64(i)+0.5)/float64(n)-2)
		greens = append(greens, tracetest.Look(tracer, float64(i)+0.5, 0.5).Light.G)
	}
	return xs, greens, tracer.Counts
}

func TestLightsMeasuredFromPOVRay(t *testing.T) {
	tracetest.ForMeasured(t, "testdata/lights.txt", func(t *testing.T, source string, want geom.RGB) {
		tracetest.WantColor(t, "light", tracetest.Middle(tracetest.Scene(t, tracetest.Needle+source, trace.Options{})).Light, want, 0.002)
	})
}

// screen hides x < 0 at half the height of a light, so a point x sees what of it lies beyond -x.
const screen = "box { <-50,1,-50>, <0,1.00001,50> }"

// panelStrip is the form factor of the rectangle from (0, -½) to (a, ½), two units up.
func panelStrip(a float64) float64 {
	x, y := a/2, 0.25
	return (x/math.Hypot(1, x)*math.Atan(y/math.Hypot(1, x)) + y/math.Hypot(1, y)*math.Atan(x/math.Hypot(1, y))) / math.Pi
}

func TestPenumbraOfAPanel(t *testing.T) {
	xs, got, _ := acrossFloor(t, "lamp { rectangle 2*y, 2*x, z power 2*pi }"+screen, 400)
	squares, count := 0.0, 0.0
	for i, x := range xs {
		open := panelStrip(1-x) - panelStrip(-1-x)
		want := panelStrip(1-x) - panelStrip(geom.Clamp(-x, -1, 1)-x)
		if math.Abs(x) < 1 {
			squares, count = squares+geom.Square((got[i]-want)/open), count+1
		} else if math.Abs(got[i]-want) > 1e-5*open {
			t.Fatalf("outside the penumbra, at %v: %v, want %v with no noise", x, got[i], want)
		}
	}
	if rms := math.Sqrt(squares / count); !(rms < 0.01) {
		t.Errorf("the penumbra is off by %.2f%% of the open light, want at most 1%%", 100*rms)
	}
}

func TestHugeAreaLightIsCheap(t *testing.T) {
	for _, jitter := range []string{"", "jitter"} {
		xs, got, counts := acrossFloor(t, "light_source { 2*y 1 area_light 2*x, z, 64, 64 "+jitter+" }"+screen, 400)
		for i, x := range xs {
			if want := geom.Clamp((x+1)/2, 0, 1) * 2 / math.Hypot(x, 2); math.Abs(got[i]-want) > 0.04 {
				t.Fatalf("at %v: %.3f, want %.3f", x, got[i], want)
			}
		}
		if each := counts.ShadowRays / 400; each > 100 {
			t.Errorf("%d shadow rays for each pixel, want at most 100", each)
		}
	}
}

func TestCopiesOfALightGroupStayApart(t *testing.T) {
	s := tracetest.Scene(t, tracetest.Needle+`#declare G = light_group { light_source { -2*z 1 } sphere { 0, .5 pigment { rgb 1 } finish { ambient 0 diffuse 1 } } }
		object { G } object { G translate 2*x }`, trace.Options{})
	tracetest.WantColor(t, "light", tracetest.Middle(s).Light, geom.Grey(1), 1e-9)
}

func TestWhoSeesLamps(t *testing.T) {
	const mirror = "plane { -z, 0 finish { ambient 0 diffuse 0 reflection .5 } }"
	for source, want := range map[string]float64{
		"lamp { sphere -z, 1/(2*pi) power 1 }":                                     1,
		"lamp { sphere -z, 1/(2*pi) power 1 }" + mirror:                            1.5,
		"lamp { sphere -z, 1/(2*pi) power 1 no_image }" + mirror:                   0.5,
		"lamp { sphere -z, 1/(2*pi) power 1 no_reflection }" + mirror:              1,
		"lamp { sphere z, 1/(2*pi) power 1 }" + mirror:                             0,
		"lamp { rectangle 0, y, x power pi } lamp { rectangle z, x, y }":           1,
		"lamp { sun z angle 60 power pi } lamp { sky power 2 }":                    6,
		"lamp { rectangle 0, y, x power pi rotate 180*y translate -2*z }":          0,
		"lamp { rectangle 0, y, x power pi scale <-2,1,1> color rgb .5 }":          0.25,
		"lamp { rectangle 0, y, x power pi } plane { -z, 0 finish { ambient 0 } }": 1,
	} {
		tracetest.WantColor(t, source, tracetest.Middle(tracetest.Scene(t, tracetest.Needle+source, trace.Options{})).Light, geom.Grey(want), 1e-9)
	}
}

var floorPoints = []geom.Vec{{X: 0.2}, {X: -1.1, Z: 0.7}}

// floorMean returns G at a point of the floor: what is sampled, and what gather rays add.
func floorMean(s *direct.Scene, p geom.Vec, rays uint32, once bool) (sampled, gathered float64) {
	const repeats = 64
	tracer, up := whitted.NewTracer(s), geom.V(0, 1, 0)
	at := trace.Vertex{Point: p, Normal: up, Geometric: up, Margin: 1e-9, Surface: &s.World.Surfaces[0]}
	for i := range uint64(repeats) {
		if !once {
			sampled += tracer.Emitted(&at, sampling.Seed(1).With(i), false).G / repeats
		}
		for j := uint64(0); j < 1024 && once; j++ {
			sampled += tracer.Emitted(&at, sampling.Seed(j).With(i), true).G / (1024 * repeats)
		}
	}
	for i := range rays {
		dir := sampling.About(up, sampling.CosineHemisphere(sampling.Sobol(i, sampling.Seed(2).With(0))))
		gathered += tracer.Gather(&at, dir, 0).Light.G / float64(rays)
	}
	return sampled, gathered
}

// A faint glow is left to the gather rays, which gives the answer for a bright one.
func TestEmittersAreCountedOnce(t *testing.T) {
	const grid = "mesh { #for (I, 0, 99) #local P = <mod(I,10)/3 - 1.5, mod(I,3)/9, div(I,10)/3 - 1.5>; triangle { P, P+x/7, P+z/7 } #end }"
	for _, shape := range []string{
		"sphere { 0, .4 }", "sphere { 0, .4 scale <1,.5,2> }", "box { -.3, .3 rotate 30 }", "box { <-.4,0,-.3>, <.4,0,.3> }",
		"cylinder { -.5*x, .5*x, .15 }", "disc { 0, <.2,1,0>, .5 }", "torus { .4, .12 }", "triangle { -x/2, x/2, z }",
		"difference { sphere { 0, .5 } box { -1, <0,1,1> } }", "sphere { 0, .5 pigment { checker rgb 1 rgb .2 scale .2 } }",
		"mesh { triangle { -x/2, x/2, z/2 } triangle { <-.5,.2,0>, <.5,.2,0>, <0,.3,.6> } }", grid,
		"union { #for (I, 0, 59) sphere { <mod(I,8)/3 - 1, 0, div(I,8)/3 - 1>, .1 } #end }",
	} {
		scene := func(glow float64) *direct.Scene {
			return tracetest.Scene(t, overFloor+fmt.Sprintf(`global_settings { radiosity {} } light_source { -y 1 }
				object { %s translate 1.2*y finish { emission %g diffuse 0 } } sphere { <.3,.5,0>, .1 no_shadow }
				sphere { <0,.5,0>, .2 no_radiosity }`, shape, glow), trace.Options{})
		}
		faint, partly, bright := scene(1), scene(2), scene(20)
		for i, p := range floorPoints {
			none, want := floorMean(faint, p, 1<<15, false)
			sampled, gathered := floorMean(bright, p, 1<<10, i == 0)
			some, rest := floorMean(partly, p, 1<<13, false)
			if none != 0 || gathered != 0 || some == 0 || rest == 0 || math.Abs(sampled/(20*want)-1) > 0.035 || math.Abs((some+rest)/(2*want)-1) > 0.035 {
				t.Errorf("%s at %v: for each unit of glow, bright %.5f + %.5f, less so %.5f + %.5f, faint %.5f + %.5f",
					shape, p, sampled/20, gathered/20, some/2, rest/2, none, want)
			}
		}
	}
}

func TestSunInAPaintedSkyIsSampled(t *testing.T) {
	s := tracetest.Scene(t, overFloor+`global_settings { radiosity {} }
		sky_sphere { pigment { function { y > cos(radians(2)) } color_map { [0 rgb .2] [1 rgb 1000] } rotate 60*x } }`, trace.Options{})
	sampled, gathered := floorMean(s, geom.Vec{}, 1<<12, false)
	if want := 1000 * geom.Square(math.Sin(geom.Radians(2))) / 2; math.Abs(sampled/want-1) > 0.01 || math.Abs(gathered/0.2-1) > 0.01 {
		t.Errorf("sampled %.4f and gathered %.4f, want %.4f and 0.2", sampled, gathered, want)
	}
}

func TestSkyFromAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	// Radiance's flat format: 4 by 2 pixels, of which the upper left has the value 8 and the rest are black.
	picture := "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n\x80\x80\x80\x84" + string(make([]byte, 7*4))
	if err := os.WriteFile("sky.hdr", []byte(picture), 0o666); err != nil {
		t.Fatal(err)
	}
	// That pixel is the quarter of the upper sky towards -x and -z.
	for wall, want := range map[string]float64{"": 1, "plane { x, -3 }": 0, "plane { z, -3 }": 0, "plane { -x, -3 } plane { -z, -3 }": 1} {
		if _, got, _ := acrossFloor(t, `lamp { sky "sky.hdr" power .5 }`+wall, 1); math.Abs(got[0]-want) > 0.02 {
			t.Errorf("%s: got %.3f, want %v", wall, got[0], want)
		}
	}
}

// stillLife is a small room, to which lights are added.
const stillLife = `global_settings { radiosity { recursion_limit 2 } } #default { pigment { rgb .8 } finish { ambient 0 diffuse .8 } }
	camera { location <0,.9,-3> look_at <0,.2,0> angle 35 } plane { y, 0 } box { <-3,0,1>, <3,1.5,1.1> } sphere { <-.3,.3,0>, .3 }
`

func byCache(tb testing.TB, s *direct.Scene) []float32 {
	tb.Helper()
	light, err := pretrace.Still(tb.Context(), pretrace.NewFrame(s, 0), pretrace.Options{Settings: pretrace.Preset(pretrace.Good)})
	if err != nil {
		tb.Fatal(err)
	}
	return tracetest.Render(tb, final.New(s, final.Options{Indirect: light}), tracetest.NewFilm(s))
}

func byPaths(tb testing.TB, s *direct.Scene, samples int) []float32 {
	tb.Helper()
	return tracetest.Render(tb, path.New(s, path.Options{Samples: samples}), tracetest.NewFilm(s))
}

// wantAlike compares the green of two pictures, in each quarter of their rows.
func wantAlike(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	var a, b [4]float64
	for i := 1; i < len(got); i += 4 {
		a[4*i/len(got)] += float64(got[i])
		b[4*i/len(got)] += float64(want[i])
	}
	for i, mean := 0, (b[0]+b[1]+b[2]+b[3])/4; i < 4; i++ {
		if !(math.Abs(a[i]-b[i]) < tolerance*max(mean, b[i])) {
			t.Errorf("%s: the quarters sum to %.4g, want %.4g", what, a, b)
			return
		}
	}
}

func TestCacheAndPathsAgreeOnEveryLight(t *testing.T) {
	for _, light := range []string{
		"lamp { sphere <.5,1.6,-.5>, .2 }", "lamp { sphere <.5,1.6,-.5>, .1 spot <-.5,-1,.6>, 80 }",
		"lamp { rectangle 1.6*y, x, z }", "lamp { ellipse 1.6*y, 2*x, z spread 60 }", "lamp { sun <1,2,-1> angle 10 }", "lamp { sky }",
		"light_source { <1,2,-1> 1 area_light x, z, 4, 4 jitter }", "box { <0,1.6,-1>, <.5,1.7,0> finish { emission 20 } }",
		"#for (I, 0, 199) lamp { sphere <mod(I,20)/5 - 2, 1.8, div(I,20)/4 - 2>, .02 } #end",
	} {
		options := trace.Options{Width: 32, Height: 24}
		cached := byCache(t, tracetest.Scene(t, stillLife+light, options))
		wantAlike(t, light, cached, byPaths(t, tracetest.Scene(t, stillLife+light, options), 32), 0.025)
	}
}

// Just under a wide disk, samples spread over its area mostly graze the floor, and a few are very bright.
func TestPathsAreQuietCloseToALamp(t *testing.T) {
	const height, rim = 0.05, 4.0
	s := tracetest.Scene(t, overFloor+fmt.Sprintf("global_settings { radiosity { recursion_limit 1 } } lamp { ellipse %g*y, %g*x, %[2]g*z power pow(pi*%[2]g/2, 2) }", height, 2*rim),
		trace.Options{Width: 64})
	pix, squares := byPaths(t, s, 256), 0.0
	for i := 1; i < len(pix); i += 4 {
		squares += geom.Square(float64(pix[i])-1) / 64
	}
	if rms := math.Sqrt(squares); !(rms < 0.02) {
		t.Errorf("off by %.1f%%, want at most 2%%", 100*rms)
	}
}

func TestSphereLampIsAGlowingSphere(t *testing.T) {
	options := trace.Options{Width: 32, Height: 24}
	// The glow's light counts as a bounce.
	lamp := byCache(t, tracetest.Scene(t, stillLife+"global_settings { radiosity { recursion_limit 1 } } lamp { sphere <.5,1.6,-.5>, .2 power 60 }", options))
	glow := byCache(t, tracetest.Scene(t, stillLife+"sphere { <.5,1.6,-.5>, .2 pigment { rgb 1 } finish { diffuse 0 emission 60/pow(2*pi*.2, 2) } }", options))
	wantAlike(t, "glowing sphere", glow, lamp, 0.01)
}

// hall has pillars, and a given number of lamps that share one power.
func hall(lamps int, cameraX float64) string {
	return fmt.Sprintf(`#default { pigment { rgb .8 } finish { ambient 0 diffuse .7 } }
		camera { location <%g,1.7,-11> look_at <%[1]g,-2,0> angle 70 } box { <-10,0,-12>, <10,4,12> hollow }
		#for (I, 0, 14) cylinder { 0, 4*y, .3 translate <5*mod(I,3) - 4, 0, 4*div(I,3) - 6> } #end
		#declare N = %d; #for (I, 0, N-1)
		lamp { sphere <19*mod(I*.618034+.2, 1) - 9.5, 3.7, 23*(I+.5)/N - 11.5>, .03 power 3000/N no_image } #end
		`, cameraX, lamps)
}

// directError returns the RMS of the relative error of the direct light in a hall, beside the sum over every lamp.
func directError(tb testing.TB, lamps int, options direct.Options) float64 {
	tb.Helper()
	s := direct.NewScene(tracetest.Scene(tb, hall(lamps, 0)+"global_settings { radiosity {} }", trace.Options{Width: 24, Height: 16}).Scene, options)
	tracer, squares := whitted.NewTracer(s), 0.0
	for i := range s.Width * s.Height {
		x, y := i%s.Width, i/s.Width
		sample := tracetest.Look(tracer, float64(x)+0.5, float64(y)+0.5)
		r, want := sample.Receivers[0], 0.0
		for _, light := range s.Lights {
			way := light.Emitter.Bounds().Box.Center().Sub(r.Point)
			if cos := way.Unit().Dot(r.Normal); cos > 0 && s.World.Sight(r.Spawn(way.Unit()), way.Len(), 0) == 0 {
				want += r.Weight.G * 3000 / float64(lamps) * cos / (4 * math.Pi * math.Pi * way.Len2())
			}
		}
		squares += geom.Square(sample.Light.G/want - 1)
	}
	return math.Sqrt(squares / float64(s.Width*s.Height))
}

func TestTreeLightsAHallBetterThanPowerAlone(t *testing.T) {
	tree := directError(t, 2000, direct.Options{})
	if power := directError(t, 2000, direct.Options{ByPower: true}); !(tree < 0.03 && power > 2*tree && power < 0.5) {
		t.Errorf("off by %.1f%% with the tree and %.1f%% by power, want at most 3%% and more than twice that", 100*tree, 100*power)
	}
}

func TestLightingAllocatesNothing(t *testing.T) {
	s := tracetest.Scene(t, hall(200, 0)+`global_settings { radiosity {} } lamp { ellipse 3*y, x, z spread 90 } lamp { sky }
		light_source { 3*y 1 area_light x, z, 3, 3 } box { 2, 2.2 finish { emission 9 } } plane { y, .01 finish { specular 1 } }`, trace.Options{})
	tracer := whitted.NewTracer(s)
	if n := testing.AllocsPerRun(10, func() {
		r := &tracetest.Look(tracer, 0.5, 0.5).Receivers[0]
		tracer.Emitted(&r.Vertex, 2, false)
		tracer.Gather(&r.Vertex, r.Normal, 3)
	}); n > 0 {
		t.Errorf("%v allocations for each sample", n)
	}
}

// Under a ceiling of glowing tiles the floor sees the share that they cover, and each ray that meets one is 1/128 of its light.
func TestCrowdOfGlowsIsFoundByPlainRays(t *testing.T) {
	s := tracetest.Scene(t, overFloor+`global_settings { radiosity {} } #for (I, -20, 20) #for (J, -20, 20)
		box { 0, <.9, .001, .7> clipped_by { plane { x, .7 } } translate <I, 1, J> finish { emission 3 diffuse 0 } } #end #end`, trace.Options{})
	sampler, mean := s.NewSampler(), 0.0
	const points, crowdPilots, want = 64, 128, 3 * 0.7 * 0.7
	for i := range uint32(points) {
		u, up := sampling.Sobol(i, 1), geom.Vec{Y: 1}
		at := trace.Vertex{Point: geom.V(u.X, 0, u.Y), Normal: up, Geometric: up, Margin: 1e-9, Surface: &s.World.Surfaces[0]}
		mean += sampler.Emitted(&at, sampling.Seed(i), false).G / points
	}
	if rays := (sampler.Rays + sampler.ShadowRays) / points; math.Abs(mean/want-1) > 0.015 || math.Abs(float64(rays-crowdPilots)*0.7*0.7/128-1) > 0.1 {
		t.Errorf("got %.4f from %d rays a point, want %.4f from about 390", mean, rays, want)
	}
}
