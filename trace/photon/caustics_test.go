package photon_test

import (
	"fmt"
	"image"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/path"
	"irradia/trace/photon"
	"irradia/trace/tracetest"
)

func sceneOf(tb testing.TB, source string, options trace.Options) *direct.Scene {
	tb.Helper()
	return tracetest.Scene(tb, "#default { pigment { rgb 1 } finish { ambient 0 diffuse 1 } }\n"+source, options)
}

// focus returns a scene with its caustics, and the notes that came with them.
func focus(tb testing.TB, s *direct.Scene, o photon.Options) (lit *direct.Scene, notes string) {
	tb.Helper()
	o.Note = func(note string) { notes += note }
	lit, err := photon.Focus(tb.Context(), s, nil, o)
	if err != nil {
		tb.Fatal(err)
	}
	return lit, notes
}

// directLight returns the pixels of a scene without indirect light.
func directLight(tb testing.TB, s *direct.Scene) []float32 {
	tb.Helper()
	return tracetest.Render(tb, final.New(s, final.Options{}), tracetest.NewFilm(s))
}

func mean(pix []float32) (sum geom.RGB) {
	for p := range slices.Chunk(pix, 4) {
		sum = sum.Add(geom.RGB{R: float64(p[0]), G: float64(p[1]), B: float64(p[2])})
	}
	return sum.Scale(4 / float64(len(pix)))
}

// difference returns the RMS of that between the greens of two pictures, as a share of the second one's mean.
func difference(got, want []float32) float64 {
	squares := 0.0
	for i := 1; i < len(got); i += 4 {
		squares += geom.Square(float64(got[i] - want[i]))
	}
	return math.Sqrt(4*squares/float64(len(got))) / mean(want).G
}

// floor is white, and a square of it about the origin is seen from just above.
func floor(side float64) string {
	return fmt.Sprintf("camera { orthographic location .01*y direction -y right %g*x up %[1]g*z } plane { y, 0 }\n", side)
}

const (
	shoot    = "global_settings { photons { spacing .02 } }"
	overhead = "light_source { 50*y 1 parallel point_at 0 }"
	glass    = "pigment { rgbf 1 } interior { ior 1.5 }"
	target   = "photons { target reflection on refraction on collect off }"
	pane     = "box { <-1,1,-1>, <1,1.01,1> "
	mirror   = "box { <-1,-1e-3,-1>, <1,0,1> rotate -45*z translate 2*y finish { diffuse 0 reflection .8 } "
)

func TestCausticsFollowTheFormulas(t *testing.T) {
	// A ball of radius 1 and index 1.5 has its focus 1.5 from its centre.
	lens := func(height float64) string {
		return fmt.Sprintf("sphere { %g*y, 1 %s %s }", height, glass, target)
	}
	for name, c := range map[string]struct {
		scene      string
		side, want float64
	}{
		"a pane passes a light that does not fade": {"light_source { 3*y 1 }" + pane + glass + target + "}", 0.2, 1},
		"a pane passes a fading light":             {"light_source { 3*y 1 fade_distance 1 fade_power 1 }" + pane + glass + target + "}", 0.2, 0.5},
		"a pane passes a lamp":                     {"lamp { sphere 3*y, .1 power 36*pi*pi }" + pane + glass + target + "}", 0.2, 1},
		"a mirror turns a beam":                    {"light_source { <-50,2,0> 1 parallel point_at 2*y }" + mirror + target + "}", 0.5, 0.8},
		"a mirror turns the sun":                   {"lamp { sun -x angle 0 power pi }" + mirror + target + "}", 0.5, 0.8},
		"a mirror shows a lamp's image":            {"lamp { sphere <-2,2,0>, 0 power 64*pi*pi spot x, 40 }" + mirror + target + "}", 0.3, 0.8},
		"a lens keeps the power":                   {overhead + lens(1.2), 4, 1},
		"a lens spreads light beyond its focus":    {overhead + lens(4.5), 0.2, geom.Square(1.5 / 3)},
		"collect off keeps the filtered shadow":    {overhead + lens(4.5) + "disc { .005*y, y, 1 photons { collect off } }", 0.2, 1},
		"a light may switch its photons off":       {"light_source { 50*y 1 parallel point_at 0 photons { refraction off } }" + lens(4.5), 0.2, 1},
		"other glass stops photons":                {overhead + lens(4.5) + pane + "translate 9*y pigment { rgbf <.5,.5,.5,1> } }" + "box { <9,1,0>, <9.1,1.01,.1> " + glass + target + "}", 0.2, 0},
		"pass_through filters them":                {overhead + lens(4.5) + pane + "translate 9*y pigment { rgbf <.5,.5,.5,1> } photons { pass_through } }", 0.2, 0.25 * 0.25},
	} {
		lit, _ := focus(t, sceneOf(t, shoot+floor(c.side)+c.scene, trace.Options{Width: 40, Height: 40}), photon.Options{})
		if got := mean(directLight(t, lit)).G; !(math.Abs(got-c.want) <= 0.04*c.want) {
			t.Errorf("%s: got %.4f, want %.4f", name, got, c.want)
		}
	}
}

func TestLakeLeavesAPaneItsPhotons(t *testing.T) {
	const lake = "box { <-500,-2,-500>, <500,-1,500> finish { diffuse 0 reflection .1 } }"
	// The pane fills a hole in a roof, and the view ends just short of the patch of light under it.
	const roof = "difference { box { <-9,.9,-9>, <9,.95,9> } box { <-1,0,-1>, <1,2,1> } }"
	lit, _ := focus(t, sceneOf(t, floor(1.7)+overhead+roof+pane+glass+"}"+lake, trace.Options{Width: 16, Height: 16}), photon.Options{Caustics: true, Photons: 40_000})
	got := directLight(t, lit)
	if off := difference(got, slices.Repeat([]float32{1}, len(got))); !(off < 0.1) {
		t.Errorf("the patch is off by %.0f%%, want at most 10%%", 100*off)
	}
}

func TestDispersionPartsColoursAndKeepsTheirPower(t *testing.T) {
	const wedge = "prism { -.5, .5, 4, <-.5,0>, <.5,0>, <.5,.4>, <-.5,0> rotate -90*x translate 6*y pigment { rgbf 1 } interior { ior 1.5 dispersion 1.1 }"
	lit, _ := focus(t, sceneOf(t, shoot+floor(6)+overhead+wedge+target+"}", trace.Options{Width: 60, Height: 60}), photon.Options{})
	picture, err := photon.DrawCaustics(t.Context(), lit, image.Rect(0, 0, 60, 60), photon.Options{})
	if err != nil {
		t.Fatal(err)
	}
	power, moment := mean(picture.Pix).Scale(36), geom.RGB{}
	for i := range 3600 {
		moment = moment.AddScaled(mean(picture.Pix[4*i:][:4]), (float64(i%60)-29.5)/1000)
	}
	red, blue := moment.R/power.R, moment.B/power.B
	if power.Sub(geom.Grey(1)).Map(math.Abs).Max() > 0.06 || !(red > 1 && blue > red+0.1) {
		t.Errorf("the power is %.3f, with red at %.2f and blue at %.2f; want 1, and blue bent further", power, red, blue)
	}
}

func TestPhotonsLightMediaAsShadowRaysDo(t *testing.T) {
	const haze = `camera { orthographic location -5*z direction z right .5*x up .5*y }
		box { -1, 1 hollow pigment { rgbf 1 } interior { media { scattering { 1, .2 } samples 30 } } photons { pass_through refraction on } }` + overhead
	options := trace.Options{Width: 6, Height: 6}
	want := mean(directLight(t, sceneOf(t, haze, options))).G
	lit, _ := focus(t, sceneOf(t, haze+"global_settings { photons { spacing .08 media 100 } } box { <-2,3,-2>, <2,3.1,2>"+glass+target+"} plane { y, -2 }", options), photon.Options{})
	if got := mean(directLight(t, lit)).G; lit.Photons().Media == nil || math.Abs(got/want-1) > 0.05 {
		t.Errorf("got %.4f, want %.4f from photons in the medium", got, want)
	}
}

// Beyond a red pane, a blue one passes black photons. POV-Ray stores them, and they narrow its estimates in media.
func TestBlackPhotonsAreKeptInMedia(t *testing.T) {
	count := func(lower string) int {
		lit, _ := focus(t, sceneOf(t, `global_settings { photons { spacing .2 media 100 max_trace_level 9 } }
			box { -1, 1 hollow pigment { rgbf 1 } interior { media { scattering { 1, .2 } } } photons { pass_through refraction on } }
			box { <-2,3,-2>, <2,3.1,2> pigment { rgbf <1,0,0,1> } `+target+` } plane { y, -2 }
			box { <-2,2,-2>, <2,2.1,2> pigment { rgbf `+lower+` } photons { refraction on } }`+overhead, trace.Options{}), photon.Options{})
		if lit.Photons() == nil || lit.Photons().Media == nil {
			return 0
		}
		return lit.Photons().Media.Map.Len()
	}
	if black, red := count("<0,0,1,1>"), count("1"); black != red || red == 0 {
		t.Errorf("got %d black photons, and %d red ones", black, red)
	}
}

// ballUnderLamp has no photons block.
func ballUnderLamp(x float64) string {
	return floor(1.6) + fmt.Sprintf("lamp { rectangle 4*y, 1.5*x, 1.5*z power 100 } sphere { <%g,1,0>, .5 %s }", x, glass)
}

func TestAreaLampsCausticAgreesWithPaths(t *testing.T) {
	options, found := trace.Options{Width: 8, Height: 8}, photon.Options{Caustics: true, Photons: 200_000}
	exact, _ := focus(t, sceneOf(t, ballUnderLamp(0)+"global_settings { radiosity { recursion_limit 1 } }", options), photon.Options{Caustics: true, ByPaths: true})
	byPaths := tracetest.Render(t, path.New(exact, path.Options{Samples: 8192}), tracetest.NewFilm(exact))
	if n := exact.Photons().Surfaces[0].Map.Len(); n != 0 {
		t.Fatalf("the reference has %d photons", n)
	}
	lit, _ := focus(t, sceneOf(t, ballUnderLamp(0), options), found)
	byPhotons := tracetest.Render(t, path.New(lit, path.Options{Samples: 256}), tracetest.NewFilm(lit))
	got, want := byPhotons, byPaths
	if off, bias := difference(got, want), mean(got).G/mean(want).G-1; !(off < 0.05 && math.Abs(bias) < 0.01) {
		t.Errorf("off by %.1f%% with a bias of %.1f%%, want at most 5%% and 1%%", 100*off, 100*bias)
	}
}

func caustic(tb testing.TB, source string, threads int) []float32 {
	tb.Helper()
	lit, _ := focus(tb, sceneOf(tb, source, trace.Options{Width: 24, Height: 24}), photon.Options{Caustics: true, Photons: 70_000, Threads: threads})
	picture, err := photon.DrawCaustics(tb.Context(), lit, image.Rect(0, 0, 24, 24), photon.Options{Threads: threads})
	if err != nil {
		tb.Fatal(err)
	}
	return picture.Pix
}

func TestCausticsDependOnNeitherThreadsNorCamera(t *testing.T) {
	want := caustic(t, ballUnderLamp(0), 1)
	if !slices.Equal(caustic(t, ballUnderLamp(0), 5), want) {
		t.Error("the threads matter")
	}
	if off := difference(caustic(t, strings.Replace(ballUnderLamp(0), ".01*y", ".2*y", 1), 1), want); !(off < 1e-6) {
		t.Errorf("the camera changes them by %g", off)
	}
}

func TestCausticsMoveSmoothlyWithTheirGlass(t *testing.T) {
	// An estimate's own noise is about 10%.
	if step := difference(caustic(t, ballUnderLamp(1e-4), 0), caustic(t, ballUnderLamp(0), 0)); !(step < 0.01) {
		t.Errorf("a tiny move changes them by %.1f%%", 100*step)
	}
}

func TestSavedPhotonsAreUsedOnlyWhereTheyFit(t *testing.T) {
	t.Chdir(t.TempDir())
	render := func(settings string, height float64) ([]float32, string) {
		scene := fmt.Sprintf("global_settings { photons { %s } } sphere { %g*y, .5 %s %s }", settings, height, glass, target)
		lit, notes := focus(t, sceneOf(t, scene+floor(1)+overhead, trace.Options{Width: 8, Height: 8}), photon.Options{})
		return directLight(t, lit), notes
	}
	const load = `load_file "a.ph"`
	moved, _ := render("spacing .05", 3)
	saved, _ := render(`spacing .05 save_file "a.ph"`, 2)
	if got, notes := render(load, 2); !slices.Equal(got, saved) || notes != "" {
		t.Errorf("loaded photons give another picture, with the note %q", notes)
	}
	if got, notes := render(load, 3); !slices.Equal(got, moved) || !strings.Contains(notes, "other objects") {
		t.Errorf("stale photons give a wrong picture, or the note %q", notes)
	}
	if err := os.Truncate("a.ph", 100); err != nil {
		t.Fatal(err)
	}
	if _, notes := render("spacing .05 "+load, 2); !strings.Contains(notes, "damaged") {
		t.Errorf("a damaged file gives the note %q", notes)
	}
}

func TestSceneScalesTheSearch(t *testing.T) {
	radius := func(setting string) float64 {
		scene := "global_settings { photons { spacing .05 " + setting + " } } sphere { 2*y, .5 " + glass + target + "}"
		lit, _ := focus(t, sceneOf(t, scene+floor(1)+overhead, trace.Options{}), photon.Options{})
		return lit.Photons().Surfaces[0].Radius
	}
	if derived, halved, given := radius(""), radius("radius , .5"), radius("radius .5, 2"); halved != derived/2 || given != 3 {
		t.Errorf("got %g and %g, want %g and 3", halved, given, derived/2)
	}
}

func TestCausticsThatCannotBe(t *testing.T) {
	ball := overhead + "sphere { y, 1 " + glass + target + "}"
	if _, notes := focus(t, sceneOf(t, shoot+ball, trace.Options{}), photon.Options{}); !strings.Contains(notes, "no photon lands") {
		t.Errorf("with nowhere to land, the note is %q", notes)
	}
	for _, settings := range []string{"count 1e12", "spacing 1e-9", "spacing 1e-300"} {
		_, err := photon.Focus(t.Context(), sceneOf(t, "global_settings { photons { "+settings+" } }"+ball, trace.Options{}), nil, photon.Options{})
		if err == nil || !strings.Contains(err.Error(), "memory") {
			t.Errorf("%s: got %v, want a refusal", settings, err)
		}
	}
}
