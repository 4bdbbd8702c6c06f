package job

import (
	"math"
	"slices"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/imageio"
)

// blurred renders the middle of three frames, over which T runs from -½ to ½ while the shutter is open. A pixel is one unit.
func blurred(t *testing.T, method Method, source string) *imageio.Image {
	t.Helper()
	j := newJob(`#version 3.7; global_settings { assumed_gamma 1 } #declare T = 2*clock - 1;
		#default { pigment { rgb 1 } finish { ambient 0 diffuse 0 emission 1 } }
		#declare View = camera { orthographic location -50*z right 48*x up 16*y } camera { View }
		`+source, 48, 16)
	j.Frames = Shot(1, 3)
	j.Frames.From, j.Frames.To, j.Frames.Shutter = 2, 2, 1
	if j.Lighting.Method = method; method == Path {
		j.Lighting.Samples = 16
	}
	var picture *imageio.Image
	if _, err := Render(t.Context(), j, Console{}, func(p *Picture) error { picture = p.Images[0]; return nil }); err != nil {
		t.Fatal(err)
	}
	return picture
}

func columnMean(m *imageio.Image, x int) (mean float64) {
	for y := range m.Height {
		color, _ := m.At(x, y)
		mean += color.G / float64(m.Height)
	}
	return mean
}

// An edge that crosses 40 pixels leaves an even ramp, where 5 still moments would leave steps of 0.2.
func TestAMovingEdgeLeavesARamp(t *testing.T) {
	const wall = "box { <-99,-99,0>, <0,99,1> "
	for name, source := range map[string]string{
		"object":   wall + "translate 40*T*x }",
		"camera":   wall + "} camera { View translate -40*T*x }",
		"growth":   "prism { 0, 1, 4, <-99,-99>, <40*T,-99>, <40*T,99>, <-99,99> rotate 90*x }",
		"mesh":     "mesh { triangle { <40*T,-99,0>, <40*T,99,0>, <-999,0,0> } triangle { <200,0,0>, <201,0,0>, <200,1,0> } }",
		"mirrored": "plane { -z, 0 pigment { rgb 0 } finish { reflection 1 } } " + wall + "translate <40*T,0,-60> }",
		"shadow": `light_source { -1e6*z 1 } plane { -z, 0 finish { emission 0 diffuse 1 } }
			box { <0,-99,-61>, <99,99,-60> translate 40*T*x }`,
	} {
		for _, method := range []Method{Cache, Path} {
			if method == Path && name != "object" && name != "camera" {
				continue
			}
			picture := blurred(t, method, source)
			for x := range 48 {
				if got, want := columnMean(picture, x), min(max((43.5-float64(x))/40, 0), 1); math.Abs(got-want) > 0.035 {
					t.Errorf("%s by %v: column %d is %.3f, want %.3f", name, method, x, got, want)
				}
			}
		}
	}
}

func TestASparkLeavesAnEvenStreak(t *testing.T) {
	picture := blurred(t, Cache, "sphere { 40*T*x, .5 finish { emission 10 } }")
	for x := 6; x < 42; x++ {
		if got, want := 16*columnMean(picture, x), 10*math.Pi/4/40; math.Abs(got/want-1) > 0.25 {
			t.Errorf("column %d holds %.3f, want %.3f", x, got, want)
		}
	}
}

func TestAJumpLeavesNoStreak(t *testing.T) {
	for name, source := range map[string]string{
		"object": "box { <-2,-9,0>, <2,9,1> translate (T > .1 ? 15 : -15)*x }",
		"camera": "box { <-2,-9,0>, <2,9,1> } camera { View translate (T > .1 ? -15 : 15)*x }",
	} {
		picture := blurred(t, Cache, source)
		if before, between, after := columnMean(picture, 9), columnMean(picture, 15), columnMean(picture, 39); math.Abs(before-0.6) > 0.05 ||
			between != 0 || math.Abs(after-0.4) > 0.05 {
			t.Errorf("%s: got %.2f before the jump, %.2f on its way and %.2f after; want 0.6, 0 and 0.4", name, before, between, after)
		}
	}
}

func TestASpinningBallKeepsItsSize(t *testing.T) {
	picture, area := blurred(t, Cache, "sphere { 0, 6 rotate 400*T*z }"), 0.0
	for x := range 48 {
		area += 16 * columnMean(picture, x)
	}
	if want := 36 * math.Pi; math.Abs(area/want-1) > 0.02 {
		t.Errorf("it covers %.1f pixels, want %.1f", area, want)
	}
}

func TestChangingLightTakesMoreMoments(t *testing.T) {
	if got := columnMean(blurred(t, Cache, "background { rgb (T > .5 - 2/15) }"), 9); math.Abs(got-2.0/15) > 0.02 {
		t.Errorf("a light that is on for 2/15 of the time gives %.3f", got)
	}
}

// Under a white sky, a convex grey ball shows its albedo wherever it is.
func TestAMovingSurfaceTakesItsIndirectLightAlong(t *testing.T) {
	picture := blurred(t, Cache, `global_settings { radiosity { recursion_limit 1 } } background { rgb 1 }
		sphere { 10*T*x, 20 pigment { rgb .5 } finish { emission 0 diffuse 1 } }`)
	if got := columnMean(picture, 24); math.Abs(got-0.5) > 0.01 {
		t.Errorf("the ball shows %.3f, want 0.5", got)
	}
}

func TestMotionVectorsLeadToTheNextFrame(t *testing.T) {
	// At a distance of 10, a unit is a pixel. The camera goes left by 1 in each frame.
	j := newJob(`camera { location <-2*clock,0,-10> right 4.8*x up 1.6*y } plane { -z, -10 }
		box { <-20,-4,0>, <-10,4,1e-3> translate <6,4,0>*clock }
		triangle { <5,-90,0>, <5,90,0>, <25 + 8*(frame_number - 1),0,0> }`, 48, 16)
	j.Frames, j.Output.Passes = Shot(1, 3), []string{motionPass}
	for _, j.Frames.From = range []int{1, 3} {
		j.Frames.To = j.Frames.From
		if _, err := Render(t.Context(), j, Console{}, func(p *Picture) error {
			points := map[[2]int]geom.RGB{{12, 6}: {R: 4, G: -2}, {26, 15}: {R: 0.5}}
			if points[[2]int{38, 8}] = (geom.RGB{R: 1 + 8*9.5/20}); p.Frame == 3 {
				points = map[[2]int]geom.RGB{{18, 3}: {R: 4, G: -2}, {26, 15}: {R: 0.5}, {38, 8}: {R: 1 + 8*7.5/36}}
			}
			for at, want := range points {
				if got, _ := p.Images[0].At(at[0], at[1]); got.Sub(want).MaxAbs() > 1e-3 {
					t.Errorf("frame %d, pixel %v: got %.3f, want %.3f", p.Frame, at, got, want)
				}
			}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAStillPenumbraIsNoMotion(t *testing.T) {
	const scene = `#version 3.7; global_settings { assumed_gamma 1 } camera { location 5*y look_at 0 } #default { pigment { rgb 1 } }
		light_source { <4, 4, 0>, 1 area_light 2*y, 2*z, 9, 9 jitter } plane { y, 0 } box { <1, 0, -1>, <1.2, 2, 1> } sphere { <clock, -9, 0>, 1 }`
	render := func(shutter float64) []float32 {
		j := newJob(scene, 32, 24)
		j.Frames = Shot(1, 3)
		j.Frames.From, j.Frames.To, j.Frames.Shutter = 2, 2, shutter
		return pictureOf(t, j).Images[0].Pix
	}
	if !slices.Equal(render(0.5), render(0)) {
		t.Error("a ball under the floor has changed the picture")
	}
}
