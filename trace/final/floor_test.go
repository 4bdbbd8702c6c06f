package final_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/path"
	"irradia/trace/tracetest"
)

// speckles writes a picture with contrast at all scales, and returns the pigment that lays it on a floor.
func speckles(tb testing.TB) string {
	const size = 200
	rng, picture := rand.New(rand.NewPCG(1, 2)), imageio.NewImage(size, size)
	for i := range size * size {
		x, y := i%size, i/size
		picture.Set(x, y, geom.Grey((0.1+0.25*float64((x/50+y/50)%2+(x/10+y/7)%2))*(0.5+rng.Float64())), 1)
	}
	file := filepath.Join(tb.TempDir(), "speckles.png")
	if err := imageio.WriteFile(file, picture, imageio.Options{Format: imageio.PNG}); err != nil {
		tb.Fatal(err)
	}
	return fmt.Sprintf("image_map { png %q interpolate 2 } rotate 90*x", filepath.ToSlash(file))
}

// floorScene has the horizon at its top edge. Step moves the camera.
func floorScene(tb testing.TB, pigment string, step float64) *direct.Scene {
	return tracetest.Scene(tb, fmt.Sprintf(`camera { location 0 right x*.8 up y*.6 rotate <16.7,20,0> translate <.3,2,%g> }
		plane { y, 0 pigment { %s } finish { emission 1 ambient 0 diffuse 0 } }`, step, pigment), trace.Options{Width: 32, Height: 24})
}

// What crawls is the error's change from one frame to the next.
func TestFloorsToTheHorizonMatchPathsAndDoNotCrawl(t *testing.T) {
	for name, pigment := range map[string]string{
		"checker": "checker rgb .1, rgb .9", "image": speckles(t) + " scale 4", "image, near": speckles(t) + " scale 30",
	} {
		var errors [2][]float64
		mean := 0.0
		for frame := range errors {
			s := floorScene(t, pigment, 0.1*float64(frame))
			got := beauty(t, s, final.Options{}).Pix
			want := tracetest.Render(t, path.New(s, path.Options{Samples: 1024}), tracetest.NewFilm(s))
			for i := 0; i < len(want); i += 4 {
				errors[frame], mean = append(errors[frame], float64(got[i]-want[i])), mean+float64(want[i])*2/float64(len(want))
			}
		}
		var off, crawl float64
		for i, e := range errors[0] {
			off, crawl = off+e*e/float64(len(errors[0])), crawl+geom.Square(e-errors[1][i])/float64(len(errors[0]))
		}
		if off, crawl = math.Sqrt(off)/mean, math.Sqrt(crawl)/mean; !(off < 0.03 && crawl < 0.025) {
			t.Errorf("%s: off by %.3f, and crawls by %.3f; want under 0.03 and 0.025", name, off, crawl)
		}
	}
}

func TestOnlyAnUnfilteredTextureTakesMoreRays(t *testing.T) {
	for pigment, filtered := range map[string]bool{
		"checker rgb .1, rgb .9": true, speckles(t) + " scale 4": true, "hexagon rgb .1, rgb .5, rgb .9": false, "checker rgb .1, rgb .9 warp { turbulence .2 }": false,
	} {
		s := floorScene(t, pigment, 0)
		pass := final.New(s, final.Options{})
		tracetest.Render(t, pass, tracetest.NewFilm(s))
		if each := float64(pass.Counts().Rays) / float64(s.Width*s.Height); (each < 1.1) != filtered {
			t.Errorf("%s: %.1f rays a pixel", pigment, each)
		}
	}
}

func TestAShadowOnAFilteredTextureIsSmooth(t *testing.T) {
	s := flatScene(t, `light_source { -1e6*z 1 } box { <-30,-30,-60>, <.3,30,-59> }
		plane { -z, 0 pigment { checker rgb .7, rgb 1 translate .5*z } finish { diffuse 1 emission 0 } }`)
	picture := beauty(t, s, final.Options{})
	for y := range 2 {
		got, _ := picture.At(side/2, y)
		lit, _ := picture.At(side/2+2, y)
		tracetest.WantColor(t, "the share that is lit", got.Over(lit), geom.Grey(0.7), 0.06)
	}
}

// A model of few colours often takes each face's from one pixel of a small picture.
func TestAnEdgeBetweenTwoPartsOfAPictureIsSmooth(t *testing.T) {
	s := flatScene(t, `mesh2 { vertex_vectors { 4, <.3,-90,0>, <.3,90,0>, <-90,0,0>, <90,0,0> } uv_vectors { 2, <.5,.5>, <1.5,.5> }
		face_indices { 2, <0,1,2>, <1,0,3> } uv_indices { 2, <0,0,0>, <1,1,1> } uv_mapping pigment { checker rgb .2, rgb 1 } }`)
	got, _ := beauty(t, s, final.Options{}).At(side/2, 9)
	tracetest.WantColor(t, "the pixel on the edge", got, geom.Grey(0.3*0.2+0.7), 0.05)
}
