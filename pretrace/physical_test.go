package pretrace_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"irradia/pretrace"
	. "irradia/pretrace/internal/testscene" //nolint:revive,staticcheck // scenes read best without a prefix
	"irradia/trace"
	"irradia/trace/bdpt"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/path"
	"irradia/trace/photon"
)

// daylit has a window in the far wall, which the camera does not quite see, and a floor of some finish.
func daylit(bounces int, floor, light string) string {
	return Bouncing(bounces) + `camera { location <0,1.2,-1.8> look_at <0,-.2,0> angle 60 }
		difference { box { <-2.1,-.1,-2.1>, <2.1,2.6,2.1> } box { <-2,-.01,-2>, <2,2.5,2> } box { <-.6,1.2,1>, <.6,2,3> } }
		box { <-2,-.02,-2>, <2,0,2> ` + floor + ` }` + light
}

// These give the same light, but paths find the second far sooner.
const (
	sky  = "lamp { sky power 10 }"
	pane = "lamp { rectangle <0,1.6,2.101>, .8*y, 1.2*x power 10*pi*.96 }"
)

func pass(t *testing.T, scene *direct.Scene, light *pretrace.Light, p trace.Pass) []float64 {
	t.Helper()
	return Greens(t, final.New(scene, final.Options{Indirect: light}), p)
}

func byPaths(t *testing.T, source string, samples int, p trace.Pass) []float64 {
	t.Helper()
	scene, err := Scenes(source)(t.Context(), 0)
	Check(t, err)
	return Greens(t, path.New(scene, path.Options{Samples: samples}), p)
}

func wantTotal(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if off := Total(got)/Total(want) - 1; !(math.Abs(off) < tolerance) {
		t.Errorf("%s is off by %.1f%%, want at most %g%%", what, 100*off, 100*tolerance)
	}
}

func TestAGatheredSkyIsStillDirectLight(t *testing.T) {
	for _, bounces := range []int{1, 2} {
		scene, light := preTrace(t, daylit(bounces, "", sky), 0, good)
		if !scene.GathersLights() {
			t.Fatal("the sky is sampled")
		}
		for _, p := range []trace.Pass{trace.PassDirect, trace.PassIndirect} {
			wantTotal(t, fmt.Sprintf("with %d bounces, the %v pass", bounces, p), pass(t, scene, light, p), byPaths(t, daylit(bounces, "", pane), 16, p), 0.04)
		}
	}
}

// Without its aim, or without its neighbours' rays, a pixel finds the window too seldom.
func TestARoughFloorMirrorsAWindowQuietly(t *testing.T) {
	const floor = "pigment { rgb .9 } finish { principled { metallic 1 roughness .45 } }"
	scene, light := preTrace(t, daylit(1, floor, sky), 0, good)
	got, want := pass(t, scene, light, trace.PassBeauty), byPaths(t, daylit(1, floor, pane), 128, trace.PassBeauty)
	wantTotal(t, "the mean", got, want, 0.03)
	got, want = got[Width*Height/4:], want[Width*Height/4:] // the floor alone
	if off := Difference(got, want); off > 0.15 {
		t.Errorf("the pixels are off by %.1f%%", 100*off)
	}
}

func TestGlossAndGlassPassOnALampsLight(t *testing.T) {
	const room = `camera { location <0,1.5,0> direction y up z } box { <-2,-.1,-2>, <2,2.5,2> hollow pigment { rgb .5 } }
		lamp { rectangle <0,1.2,0>, .6*x, .6*z power 50 } `
	for name, thing := range map[string]string{
		"a glossy floor":  "box { <-2,-1,-2>, <2,0,2> pigment { rgb .9 } finish { principled { metallic 1 roughness .3 } } }",
		"a mirror":        "box { <-1,-1,-1>, <1,0,1> pigment { rgb .9 } finish { principled { metallic 1 roughness 0 } } }",
		"a frosted block": "box { <-1,.4,-1>, <1,.6,1> pigment { rgb 1 } finish { principled { transmission 1 roughness .6 } } interior { ior 1.5 } }",
	} {
		plain, err := Scenes(Bouncing(20)+room+thing)(t.Context(), 0)
		Check(t, err)
		scene, err := photon.Focus(t.Context(), plain, nil, photon.Options{Photons: 40_000})
		Check(t, err)
		light, err := pretrace.Still(t.Context(), pretrace.NewFrame(scene, 0), pretrace.Options{Settings: good})
		Check(t, err)
		exact, err := photon.Focus(t.Context(), plain, nil, photon.Options{ByPaths: true})
		Check(t, err)
		wantTotal(t, "the ceiling over "+name, Render(t, scene, light), Greens(t, path.New(exact, path.Options{Samples: 32}), trace.PassBeauty), 0.1)
	}
}

// Gather rays seldom find so small a globe, unless they are aimed at it.
func TestAFrostedGlobePassesOnItsBulb(t *testing.T) {
	scene, light := preTrace(t, Bouncing(20)+Room+`camera { location y direction -y up z } lamp { sphere 2*y, .02 power 50 }
		sphere { 2*y, .06 pigment { rgb 1 } finish { principled { transmission 1 roughness .7 } } interior { ior 1.5 } }`, 0, good)
	joined, err := bdpt.NewScene(t.Context(), direct.NewScene(scene.Scene, direct.Options{ByPaths: true}), 0)
	Check(t, err)
	wantTotal(t, "the floor", Render(t, scene, light), Greens(t, bdpt.New(joined, 0, path.Options{Samples: 8}), trace.PassBeauty), 0.2)
}

// mitsuba prepares a room with a glowing window in its left wall, for the cache or for paths. The camera sees the right wall and the floor.
func mitsuba(t *testing.T, bounces int, floor, extra string, options direct.Options) *direct.Scene {
	t.Helper()
	const grey = `<bsdf type="twosided"><bsdf type="diffuse"><rgb name="reflectance" value="0.1"/></bsdf></bsdf>`
	return Mitsuba(t, fmt.Sprintf(`<integrator type="path"><integer name="max_depth" value="%d"/></integrator>
		<sensor type="perspective"><float name="fov" value="70"/><transform name="to_world"><lookat origin="-1,1.3,0" target="2,1,0" up="0,1,0"/></transform></sensor>
		<shape type="cube"><transform name="to_world"><scale x="2" y="1.3" z="2"/><translate y="1.2"/></transform>%s</shape>
		<shape type="rectangle"><transform name="to_world"><scale value="2"/><rotate x="1" angle="-90"/></transform>%s</shape>
		<shape type="rectangle"><transform name="to_world"><scale x="0.9" y="0.6"/><rotate y="1" angle="90"/><translate x="-1.99" y="1"/></transform>
			<emitter type="area"><rgb name="radiance" value="20"/></emitter></shape>%s`, bounces+2, grey, cmp.Or(floor, grey), extra), options)
}

func windowByBothMethods(t *testing.T, bounces int, floor, extra string, p trace.Pass) (got, want []float64) {
	t.Helper()
	scene := mitsuba(t, bounces, floor, extra, direct.Options{GatherLarge: true})
	if !scene.GathersLarge() || scene.HasSampledLights() {
		t.Fatal("the window is sampled")
	}
	light, err := pretrace.Still(t.Context(), pretrace.NewFrame(scene, 0), pretrace.Options{Settings: good})
	Check(t, err)
	return pass(t, scene, light, p), Greens(t, path.New(mitsuba(t, bounces, floor, extra, direct.Options{ByPaths: true}), path.Options{Samples: 32}), p)
}

func TestAGlowingWindowIsStillDirectLight(t *testing.T) {
	for _, p := range []trace.Pass{trace.PassDirect, trace.PassIndirect} {
		got, want := windowByBothMethods(t, 1, "", "", p)
		wantTotal(t, fmt.Sprintf("the %v pass", p), got, want, 0.03)
	}
}

// Photons would bring all of its light, and mottle the room.
func TestAGlowingWindowIsGatheredThroughItsPane(t *testing.T) {
	const pane = `<shape type="cube"><transform name="to_world"><scale x="0.005" y="1" z="1.5"/><translate x="-1.95" y="1.1"/></transform>%s</shape>`
	for _, glass := range []string{`<bsdf type="dielectric"/>`, `<bsdf type="thindielectric"/>`} {
		got, want := windowByBothMethods(t, 6, "", fmt.Sprintf(pane, glass), trace.PassBeauty)
		wantTotal(t, "behind "+glass, got, want, 0.05)
	}
}

// Taken for matte, the floor would send a third as much to the wall opposite.
func TestAPolishedFloorThrowsAWindowsLightOnwards(t *testing.T) {
	got, want := windowByBothMethods(t, 1, `<bsdf type="roughconductor"><float name="alpha" value="0.15"/></bsdf>`, "", trace.PassIndirect)
	const wall = Width * Height / 2
	wantTotal(t, "the wall", got[:wall], want[:wall], 0.2)
}

// Without antialiasing no pixel shares its neighbours' rays.
func TestEachPixelOfARoughMetalPassesTheFurnace(t *testing.T) {
	pixels := still(t, Bouncing(2)+`background { rgb 1 } camera { orthographic location -3*z }
		box { <-9,-9,0>, <9,9,1> pigment { rgb 1 } finish { principled { metallic 1 roughness .6 } } }`)
	if off := Difference(pixels, slices.Repeat([]float64{1}, len(pixels))); off > 0.03 {
		t.Errorf("the pixels are off by %.1f%%", 100*off)
	}
}
