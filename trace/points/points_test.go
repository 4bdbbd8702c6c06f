package points

import (
	"math"
	"slices"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/path"
	"irradia/trace/tracetest"
)

func render(t *testing.T, scene *direct.Scene, threads int) []float32 {
	t.Helper()
	cloud, err := New(t.Context(), scene, Options{Surfels: 1500, Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	return tracetest.Render(t, final.New(scene, final.Options{Indirect: cloud, Antialias: final.Antialias{Method: final.AntialiasOff}}), tracetest.NewFilm(scene))
}

func meanOf(pix []float32) (mean float64) {
	for pixel := range slices.Chunk(pix, 4) {
		mean += 4 * float64(pixel[1]) / float64(len(pix))
	}
	return mean
}

var small = trace.Options{Width: 16, Height: 12}

func TestKnownLight(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		want   float64
	}{
		"a furnace of two bounces": {"global_settings { radiosity { recursion_limit 2 } } sphere { 0, 2 pigment { rgb 1 } finish { diffuse .5 emission 1 } }", 1.75},
		"the end of a long furnace": {`global_settings { radiosity { recursion_limit 3 } } camera { angle 40 }
			box { <-2,-2,-5>, 2 pigment { rgb 1 } finish { diffuse .75 emission 1 } }`, 1 + 0.75 + 0.5625 + 0.421875},
		"a floor under the sky": {"global_settings { radiosity {} } background { rgb 1 } plane { -z, -1 pigment { rgb 1 } finish { diffuse .5 } }", 0.5},
		"nothing":               {"global_settings { radiosity {} } background { rgb .25 }", 0.25},
	} {
		if got := meanOf(render(t, tracetest.Scene(t, c.source, small), 0)); math.Abs(got/c.want-1) > 0.02 {
			t.Errorf("%s: got %.4f, want %g within 2%%", name, got, c.want)
		}
	}
}

func TestRoomAgreesWithPaths(t *testing.T) {
	scene := tracetest.Scene(t, tracetest.Room("diffuse 1"), small)
	pix := render(t, scene, 1)
	got, want := meanOf(pix), meanOf(tracetest.Render(t, path.New(scene, path.Options{Samples: 32}), tracetest.NewFilm(scene)))
	if math.Abs(got/want-1) > 0.04 {
		t.Errorf("got a mean of %.4f, want %.4f within 4%%", got, want)
	}
	if !slices.Equal(pix, render(t, scene, 3)) {
		t.Error("three threads give other pixels than one")
	}
}

func TestCosineLobe(t *testing.T) {
	for i := range uint32(64) {
		normal, dir := sampling.Sphere(sampling.Shuffled(i, 1)), sampling.Sphere(sampling.Shuffled(i, 2))
		lobe, toward, cos := cosineLobe(normal), basis(dir), normal.Dot(dir)
		if got, want := lobe.dot(&toward), 0.25+cos/2+5*(3*geom.Square(cos)-1)/32; math.Abs(got-want) > 1e-9 {
			t.Fatalf("got %g at a cosine of %g, want %g", got, cos, want)
		}
	}
}
