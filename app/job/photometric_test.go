package job

import (
	"bytes"
	"image/png"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"irradia/internal/falsecolor"
	"irradia/internal/imageio"
)

// A lamp at the centre of a hollow sphere gives its wall 100 lux straight, and 1 / (1 - ρ) times that in all.
const integratingSphere = `#version 3.7; global_settings { assumed_gamma 1 radiosity { recursion_limit 20 } } #default { finish { diffuse 1 ambient 0 } }
	camera { location .9 * z angle 20 } sphere { 0, 1 inverse pigment { rgb .5 } } lamp { sphere 0, 0 lumens 400 * pi } `

func TestPhotometricPassesAgainstAFormula(t *testing.T) {
	const (
		blackSpot = "disc { .999 * z, z, .03 pigment { rgb 0 } }"
		pane      = "disc { .91 * z, z, .003 pigment { rgbt <0, 0, 0, .5> } no_shadow }"
	)
	for _, method := range []Method{Cache, Path} {
		for _, c := range []struct {
			extra         string
			lux, candelas float64
		}{{"", 200, 100 / math.Pi}, {blackSpot, 200, 0}, {pane, 200, 50 / math.Pi}} {
			l := Lighting{Method: method}
			if method == Path {
				l.Samples = 8
			}
			got := layersOf(t, integratingSphere+c.extra, l, "illuminance", "luminance")
			for pass, want := range map[string]float64{"illuminance": c.lux, "luminance": c.candelas} {
				if got := total(got[pass]) / float64(len(got[pass])); math.Abs(got-want) > 0.02*want {
					t.Errorf("%v with %q: got a mean %s of %.4g, want %.4g", method, c.extra, pass, got, want)
				}
			}
		}
	}
}

func TestMeteringLeavesThePictureAsItIs(t *testing.T) {
	for _, method := range []Method{Cache, Path} {
		plain, metered := layersOf(t, litStudio, Lighting{Method: method}), layersOf(t, litStudio, Lighting{Method: method}, "beauty", "illuminance")
		if !slices.Equal(plain["beauty"], metered["beauty"]) {
			t.Errorf("%v: the pass has changed the picture", method)
		}
	}
}

func TestADisplayedFileHasFalseColoursAndALegend(t *testing.T) {
	j := newJob(integratingSphere, 8, 8)
	j.Output = Output{Path: Standard, Image: imageio.Options{Format: imageio.PNG}, Passes: []string{"illuminance"}, Scale: falsecolor.Scale{100, 150, 300}}
	j.Lighting.Quality = Draft
	var file bytes.Buffer
	if _, err := Run(t.Context(), j, Console{Stdout: &file}); err != nil {
		t.Fatal(err)
	}
	page, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	for band, want := range j.Output.Scale.Colors() {
		count := 0
		for i := range page.Bounds().Dx() * page.Bounds().Dy() {
			if page.At(i%page.Bounds().Dx(), i/page.Bounds().Dx()) == want {
				count++
			}
		}
		if swatch := 20 * 20; count != swatch+map[int]int{2: 8 * 8}[band] {
			t.Errorf("got %d pixels of band %d, want a swatch, and the picture for 200 lux", count, band)
		}
	}
}

func TestAShotKeepsOneScale(t *testing.T) {
	dim, bright := pictureOfLux(20), pictureOfLux(3000)
	if still := (Output{}).Steadied(Frames{}); slices.Equal(still.Legend(dim, 0).Scale, still.Legend(bright, 0).Scale) {
		t.Error("two stills got one scale")
	}
	if shot := (Output{}).Steadied(Frames{Animated: true}); !slices.Equal(shot.Legend(dim, 0).Scale, shot.Legend(bright, 0).Scale) {
		t.Error("two frames got different scales")
	}
}

func pictureOfLux(lux float32) *Picture {
	return &Picture{Passes: []string{"illuminance"}, Images: []*imageio.Image{{Width: 1, Height: 1, Pix: []float32{lux, lux, lux, 1}}}}
}

// A luminaire that shines evenly all round is a point lamp, to every method.
func TestEveryMethodKnowsLuminaires(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("even.ies", []byte("TILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n1 1 0\n0 180\n0\n100 100\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	scene := strings.Replace(integratingSphere, "sphere 0, 0 lumens 400 * pi", `ies "even.ies", 0`, 1) + "camera { location z / 10 }"
	for _, name := range []string{"cache", "path", "bdpt", "vcm", "photon"} {
		l := Lighting{Method: Method(slices.Index(MethodNames, name))}
		if l.Method.Sampled() {
			l.Samples = 16
		}
		got := layersOf(t, scene, l, "luminance")["luminance"]
		if got := total(got) / float64(len(got)); math.Abs(got*math.Pi/100-1) > 0.04 {
			t.Errorf("%s: got %.4g cd/m², want 100/π", name, got)
		}
	}
}
