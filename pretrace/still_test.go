package pretrace_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"irradia/pretrace"
	. "irradia/pretrace/internal/testscene" //nolint:revive,staticcheck // scenes read best without a prefix
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/path"
)

var good = pretrace.Preset(pretrace.Good)

func preTrace(t *testing.T, source string, frame int, settings pretrace.Settings) (*direct.Scene, *pretrace.Light) {
	t.Helper()
	scene, err := Scenes(source)(t.Context(), frame)
	Check(t, err)
	light, err := pretrace.Still(t.Context(), pretrace.NewFrame(scene, 0), pretrace.Options{Settings: settings})
	Check(t, err)
	return scene, light
}

func still(t *testing.T, source string) []float64 {
	t.Helper()
	scene, light := preTrace(t, source, 0, good)
	return Render(t, scene, light)
}

func pathTraced(t *testing.T, source string, samples int) []float64 {
	t.Helper()
	scene, err := Scenes(source)(t.Context(), 0)
	Check(t, err)
	return Greens(t, path.New(scene, path.Options{Samples: samples}), trace.PassBeauty)
}

func TestEachPixelOfALitRoomAgreesWithPaths(t *testing.T) {
	scene, light := preTrace(t, LitRoom, LitRoomFrame, good)
	Check(t, errors.Join(CheckLitRoom(t, scene, light)))

	blotchy := good
	blotchy.Rays /= 20
	scene, light = preTrace(t, LitRoom, LitRoomFrame, blotchy)
	if pixelErr, rmsErr := CheckLitRoom(t, scene, light); pixelErr == nil || rmsErr == nil {
		t.Error("a bound lets the blotches of a twentieth of the rays pass")
	}
}

// Where everything glows e and reflects ρ, k bounces give e·(1 + ρ + … + ρᵏ).
func TestFurnace(t *testing.T) {
	for _, bounces := range []int{1, 2, 5, 20} {
		want := 0.7 * 0.1 * (1 - math.Pow(0.7, float64(bounces+1))) / (1 - 0.7)
		pixels := still(t, Bouncing(bounces)+Camera+"#default { finish { emission 0.1 } }"+Room+"sphere { <.8,.45,.7>, .5 }")
		if low, high := slices.Min(pixels), slices.Max(pixels); low < 0.99*want || high > 1.01*want {
			t.Errorf("%d bounces: got %.4f to %.4f, want %.4f", bounces, low, high, want)
		}
	}
}

func TestNoLightPassesAThinWall(t *testing.T) {
	for _, turn := range []float64{0, 0.3, 1.1} {
		pixels := still(t, Bouncing(3)+fmt.Sprintf(`background { rgb 1 } plane { y, 0 }
			camera { orthographic location 30*y direction -y up 3*z right 4*x rotate degrees(%[1]g)*y }
			difference { box { <-1e-4,-.1,-50>, <3,1,50> } box { <1e-4,-.2,-49>, <2.9,.9,49> } no_image rotate degrees(%[1]g)*y }`, turn))
		for i, green := range pixels {
			if inside := i%Width >= Width/2; inside != (green == 0) {
				t.Fatalf("turned by %g: pixel (%d, %d) is %g", turn, i%Width, i/Width, green)
			}
		}
	}
}

func TestNoLightPassesAConvexCorner(t *testing.T) {
	pixels := still(t, Bouncing(3)+`box { <-3,0,-3>, <3,3,3> hollow } light_source { <1.5,1.5,-1.5>, rgb 10 }
		box { <-1,-1,0>, <1,4,2> hollow rotate 20*y } camera { location <.3,1,1.6> look_at <.9,0,-.3> angle 100 }`)
	if brightest := slices.Max(pixels); brightest > 0 {
		t.Errorf("the closet holds light of %g", brightest)
	}
}

func TestNoLightReachesUnderARamp(t *testing.T) {
	for _, slope := range []int{12, 30, 60} {
		pixels := still(t, Bouncing(3)+fmt.Sprintf(`box { <-3,0,-3>, <3,3,3> hollow } box { <-9,0,-4>, <9,.001,4> rotate -%d*z }
			light_source { <1,1.5,0>, rgb 10 } camera { location <-2.5,.2,-2.5> look_at <0,0,1> angle 90 }`, slope))
		if brightest := slices.Max(pixels); brightest > 0 {
			t.Errorf("under a slope of %d° there is light of %g", slope, brightest)
		}
	}
}

// The records near the horizon are kilometres wide, and overlap those at the ball's foot.
func TestABallOnAnEndlessPlane(t *testing.T) {
	pixels := still(t, Bouncing(1)+`background { rgb 1 } plane { y, 0 } sphere { <0,2,10>, 2 pigment { rgb 0 } no_image }
		camera { location 3*y direction z up y*3/4 right x }`)
	for i, got := range pixels {
		x, y := (float64(i%Width)+0.5)/Width-0.5, (Height/2-float64(i/Width)-0.5)/Width
		if y > 0 {
			continue
		}
		// A ball of radius r that rests on a floor hides (r/d)³ of the sky.
		d2 := (3*x/y)*(3*x/y) + (3/y+10)*(3/y+10) + 4
		if want := 0.7 * (1 - math.Pow(d2/4, -1.5)); math.Abs(got-want) > 0.04 {
			t.Fatalf("pixel (%d, %d) is %.3f, want %.3f", i%Width, i/Width, got, want)
		}
	}
}

// The camera sees one wall, so that the path tracer's wide pixels agree with pixel centres.
func TestHardLightAgreesWithThePathTracer(t *testing.T) {
	const facingWall = `camera { location <1,1.25,0> look_at <1,1.25,2> angle 45 } `
	for name, source := range map[string]string{
		"a lamp in a sconce": Room + `light_source { <-1.85,1.8,-1>, rgb 2e4 fade_distance .01 fade_power 2 }
			box { <-1.72,1.6,-1.3>, <-1.7,2,-.7> } box { <-2,1.58,-1.3>, <-1.7,1.6,-.7> }`,
		"sun through two skylights": `background { rgb 1 } light_source { <200,900,100>, rgb 20 parallel point_at 0 }
			difference { box { <-2.1,-.1,-2.1>, <2.1,2.6,2.1> } box { <-2,0,-2>, <2,2.5,2> }
				box { <-1,2,-1>, <-.5,3,-.5> } box { <1,2,-1.4>, <1.4,3,-1> } }`,
	} {
		source = Bouncing(12) + facingWall + source
		got, want := still(t, source), pathTraced(t, source, 192)
		// The path tracer's noise over the whole picture is about 1%.
		if ratio := Total(got) / Total(want); math.Abs(ratio-1) > 0.04 {
			t.Errorf("%s: got %.3f times the path tracer's light", name, ratio)
		}
	}
}

func TestUnitAndPlaceDoNotMatter(t *testing.T) {
	placed := func(scale, shift float64) []float64 {
		return still(t, Bouncing(8)+fmt.Sprintf(`#declare S = %g; #declare T = transform { scale S translate %g };
			camera { location <.3,1.4,-1.8> look_at <0,.8,1> angle 80 transform T }
			light_source { <.5,2,0>, rgb 5e3 fade_distance .01*S fade_power 2 transform T }
			union { %s sphere { <.8,.45,.7>, .5 } transform T }`, scale, shift, Room))
	}
	want := placed(1, 0)
	for _, place := range [][2]float64{{1e-6, 0}, {1e7, 0}, {1, 1e5}} {
		if rms := Difference(placed(place[0], place[1]), want); !(rms < 0.01) {
			t.Errorf("scaled by %g and moved by %g, the picture differs by %.2f%%", place[0], place[1], 100*rms)
		}
	}
}

func TestLeavesGetFewRecords(t *testing.T) {
	_, light := preTrace(t, Bouncing(3)+Camera+`background { rgb 1 } plane { y, 0 } #declare R = seed(1);
		#for (I, 1, 30000) disc { 0, y, .02 rotate 360*<rand(R),rand(R),rand(R)> translate <4*rand(R)-2,2*rand(R),2*rand(R)> } #end`,
		0, good)
	stats := light.Stats()
	if records := stats.Records[len(stats.Records)-1]; records > Width*Height/2 {
		t.Errorf("got %d records for %d pixels", records, Width*Height)
	}
}
