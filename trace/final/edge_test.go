package final_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/tone"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/tracetest"
)

const side = 40

// flatScene has one unit for each pixel, with the origin in the middle of the picture.
func flatScene(tb testing.TB, source string) *direct.Scene {
	tb.Helper()
	return tracetest.Scene(tb, "camera { orthographic location -50*z right 40*x up 40*y }\n#default { finish { ambient 0 diffuse 0 emission 1 } }\n"+source,
		trace.Options{Width: side, Height: side})
}

func rowSum(m *imageio.Image, y int) (sum float64) {
	for x := range m.Width {
		color, _ := m.At(x, y)
		sum += color.G
	}
	return sum
}

func total(m *imageio.Image) (sum float64) {
	for y := range m.Height {
		sum += rowSum(m, y)
	}
	return sum
}

func TestCordsAreWhole(t *testing.T) {
	const width = 0.125
	cylinder := "cylinder { <-.7,-30,0>, <1.1,30,0>, 1/16 pigment { rgb .9 } }"
	for name, source := range map[string]string{
		"cylinder":     cylinder,
		"behind glass": cylinder + "box { <-30,-30,-9>, <30,30,-8> pigment { rgbt 1 } }",
		"sweep":        "sphere_sweep { linear_spline 3, <-2.5,-90,0>, 1/16, <1.1,30,0>, 1/16, <90,30,0>, 1/16 pigment { rgb .9 } }",
		"mesh": `mesh { triangle { <-.7,-30,0>, <-.575,-30,0>, <1.1,30,0> } triangle { <-.575,-30,0>, <1.225,30,0>, <1.1,30,0> }
			triangle { <90,0,0>, <91,0,0>, <90,1,0> } pigment { rgb .9 } }`,
	} {
		picture := beauty(t, flatScene(t, source), final.Options{})
		for y := 1; y < side-1; y++ {
			if rowSum(picture, y) == 0 {
				t.Errorf("%s: row %d has a gap", name, y)
			}
		}
		if got := total(picture) / (0.9 * side); math.Abs(got/width-1) > 0.1 {
			t.Errorf("%s: the cord is %.3f wide, want %v", name, got, width)
		}
	}
}

func TestACrackBetweenTwoBoxesShows(t *testing.T) {
	picture := beauty(t, flatScene(t, `background { rgb 1 } union { box { <-30,-30,0>, <.15,30,1> } box { <.4,-30,0>, <30,30,1> } pigment { rgb 0 } }`), final.Options{})
	if got := total(picture) / side; math.Abs(got-0.25) > 0.03 {
		t.Errorf("the crack is %.3f wide, want 0.25", got)
	}
}

func TestLightsSmallerThanAPixelKeepTheirLight(t *testing.T) {
	const radius, count = 0.15, 12
	for name, test := range map[string]struct {
		format   string
		radiance float64
	}{
		"surface": {"sphere { <%g,%g,0>, .15 pigment { rgb 20 } }", 20},
		"lamp":    {"lamp { sphere <%g,%g,0>, .15 power 1 }", 1 / (4 * math.Pi * math.Pi * radius * radius)},
	} {
		var source strings.Builder
		for i := range count {
			fmt.Fprintf(&source, test.format, 2.83*float64(i)-17, 1.37*float64(i)-9)
		}
		got, want := total(beauty(t, flatScene(t, source.String()), final.Options{})), count*math.Pi*radius*radius*test.radiance
		if math.Abs(got/want-1) > 0.05 {
			t.Errorf("%s: got light %.3f, want %.3f", name, got, want)
		}
	}
}

// With many threads, some begin their work at an edge, before they have traced any pixel.
func TestAThreadMayBeginAtALampsEdge(t *testing.T) {
	s := flatScene(t, "#for (I, -20, 20) lamp { sphere <-19.7,I+.3,0>, .15 power 1 } #end")
	want := beauty(t, s, final.Options{Threads: 1})
	for range 20 {
		if !slices.Equal(beauty(t, s, final.Options{Threads: side}).Pix, want.Pix) {
			t.Fatal("many threads give other pixels than one")
		}
	}
}

func TestBrightEdgesAreSmoothOnlyForADisplay(t *testing.T) {
	s := flatScene(t, "box { <-30,-30,0>, <.25,30,1> pigment { rgb 100 } }")
	at := func(display *tone.Film) float64 {
		color, _ := beauty(t, s, final.Options{Antialias: final.Antialias{Display: display}}).At(side/2, 9)
		return color.G
	}
	for name, test := range map[string]struct {
		display *tone.Film
		want    float64
	}{
		"float":       {nil, 25},
		"clipped":     {&tone.Film{}, 0.25},
		"exposed":     {&tone.Film{Stops: -2}, 1},
		"tone mapped": {&tone.Film{Map: tone.AgX}, 0.25},
	} {
		if got := at(test.display); math.Abs(got/test.want-1) > 0.07 {
			t.Errorf("%s: a quarter of a lamp gives %.3f, want %v", name, got, test.want)
		}
	}
}

func TestAnEdgeIsShadedOncePerFewRays(t *testing.T) {
	s := flatScene(t, `light_source { -1e4*z 1 } #default { finish { diffuse 1 emission 0 } }
		plane { -z, -9 pigment { rgb .2 } } box { <-30,-30,0>, <.3,30,1> pigment { rgb 1 } }`)
	pass := final.New(s, final.Options{})
	tracetest.Render(t, pass, tracetest.NewFilm(s))
	if extra := float64(pass.Counts().ShadowRays-side*side) / side; extra < 1 || extra > 4 {
		t.Errorf("an edge takes %.1f more shadow rays in each row, want 1 to 4", extra)
	}
}

func TestAShadowsEdgeGetsItsCoverage(t *testing.T) {
	s := flatScene(t, `light_source { -1e6*z 1 } plane { -z, 0 pigment { rgb 1 } finish { diffuse 1 emission 0 } }
		box { <-30,-30,-60>, <.3,30,-59> }`)
	for samples, limit := range map[int]float64{16: 0.05, 256: 0.004} {
		got, _ := beauty(t, s, final.Options{Antialias: final.Antialias{Samples: samples}}).At(side/2, 9)
		tracetest.WantColor(t, fmt.Sprint(samples, " samples"), got, geom.Grey(0.7), limit)
	}
}

// The light of a ball of radius r at distance d is spread evenly over a disc that the lens's size gives.
func TestASmallLightOutOfFocusIsAnEvenDisc(t *testing.T) {
	const radius, blur = 0.5, 8.0 // pixels
	s := tracetest.Scene(t, `camera { location 0 right .4*x up .4*y aperture 32 focal_point 50*z blur_samples 8 }
		sphere { 100*z, .5 pigment { rgb 1 } finish { emission 50 diffuse 0 } }`, trace.Options{Width: side, Height: side})
	picture, want := beauty(t, s, final.Options{}), 50*geom.Square(radius/blur)
	if got := total(picture) / (math.Pi * blur * blur); math.Abs(got/want-1) > 0.05 {
		t.Errorf("the disc holds %.4f on average, want %.4f", got, want)
	}
	squares := 0.0
	for i := range 64 {
		color, _ := picture.At(side/2-4+i%8, side/2-4+i/8)
		squares += geom.Square(color.G/want - 1)
	}
	if spread := math.Sqrt(squares / 64); spread > 0.45 { // independent rays would give 0.5
		t.Errorf("the disc is uneven by %.2f", spread)
	}
}

func TestWhatIsInFocusTakesOneProbeForFourPixels(t *testing.T) {
	s := tracetest.Scene(t, `camera { aperture 1 focal_point 3*z blur_samples 64 } light_source { <1,1,0> 1 } plane { -z, -3 pigment { rgb 1 } }`,
		trace.Options{Width: 64, Height: 48})
	pass := final.New(s, final.Options{})
	if tracetest.Render(t, pass, tracetest.NewFilm(s)); pass.Counts().Rays != 5*64*48/4 {
		t.Errorf("got %d rays, want %d", pass.Counts().Rays, 5*64*48/4)
	}
}

func TestNoiseIsNoEdge(t *testing.T) {
	s := flatScene(t, `global_settings { radiosity { } } plane { -z, 0 pigment { rgb 1 } finish { principled { metallic 1 roughness .5 } } }
		sky_sphere { pigment { checker rgb 0, rgb 1 scale .1 } }`)
	rays := func(samples int) int64 {
		pass := final.New(s, final.Options{Antialias: final.Antialias{Samples: samples}})
		tracetest.Render(t, pass, tracetest.NewFilm(s))
		return pass.Counts().Rays
	}
	if got, want := rays(64), rays(4); got != want || want < 4*side*side {
		t.Errorf("rough metal takes %d rays with 64 for an edge, and %d with 4; want as many, and several for each pixel", got, want)
	}
}
