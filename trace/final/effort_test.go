package final_test

import (
	"math"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/tone"
	"irradia/trace/final"
	"irradia/trace/path"
	"irradia/trace/tracetest"
)

// The lamp's edge leans, so that it covers from none to an eighth of the pixels of one column.
func TestASliverOfALampShows(t *testing.T) {
	picture := beauty(t, flatScene(t, "box { <-30,-30,0>, <0,30,1> matrix <1,0,0, -1/320,1,0, 0,0,1, 1/16,0,0> pigment { rgb 100 } }"), final.Options{})
	squares := 0.0
	for y := range side {
		color, _ := picture.At(side/2, y)
		squares += geom.Square(color.G/100 - (float64(y)+0.5)/320)
	}
	if off := math.Sqrt(squares / side); off > 0.5/64 {
		t.Errorf("the share that the lamp covers is off by %.4f, want under half of one of 64 rays", off)
	}
}

// The waves bend enough to pass for an edge, but four rays find a pixel's mean.
func TestASmoothRampTakesFewRays(t *testing.T) {
	const period = 9
	s := flatScene(t, "plane { -z, 0 pigment { function { .5 + .4*sin(2*pi*x/9) } color_map { [0 rgb 0] [1 rgb 1] } } }")
	pass := final.New(s, final.Options{})
	got, worst := tracetest.Render(t, pass, tracetest.NewFilm(s)), 0.0
	for x := range side {
		want := 0.5 + 0.4*math.Sin(2*math.Pi*(float64(x-side/2)+0.5)/period)*math.Sin(math.Pi/period)/(math.Pi/period)
		worst = max(worst, math.Abs(float64(got[4*x])-want))
	}
	if rays := float64(pass.Counts().Rays) / (side * side); worst > 0.01 || rays > 5 {
		t.Errorf("a pixel takes %.1f rays, and is off by %.3f at worst; want at most 5 and 0.01", rays, worst)
	}
}

func TestAFaintEdgeIsSmoothWhereItWouldShow(t *testing.T) {
	const lit = 5e-4
	s := flatScene(t, `light_source { -1e6*z 5e-4 } plane { -z, 0 pigment { rgb 1 } finish { diffuse 1 emission 0 } }
		box { <-30,-30,-60>, <.3,30,-59> }`)
	for name, test := range map[string]struct {
		antialias final.Antialias
		want      float64
	}{
		"as it is":          {final.Antialias{}, 1},
		"shown brighter":    {final.Antialias{Display: &tone.Film{Stops: 8}}, 0.7},
		"with more samples": {final.Antialias{Samples: 256}, 0.7},
	} {
		got, _ := beauty(t, s, final.Options{Antialias: test.antialias}).At(side/2, 9)
		tracetest.WantColor(t, name, got.Scale(1/lit), geom.Grey(test.want), 0.05)
	}
}

// A bar hides a part of a wide lamp from rough metal, so each sample of the highlight takes a shadow ray.
func TestNeighboursShareAHighlight(t *testing.T) {
	s := flatScene(t, `plane { -z, 0 pigment { rgb 1 } finish { principled { metallic 1 roughness .4 } } }
		lamp { rectangle -200*z, 200*x, 200*y power 1e5 } box { <-20,-999,-100>, <20,999,-99> pigment { rgb 0 } }`)
	pass := final.New(s, final.Options{})
	got := tracetest.Render(t, pass, tracetest.NewFilm(s))
	want := tracetest.Render(t, path.New(s, path.Options{Samples: 64}), tracetest.NewFilm(s))
	// Nothing changes along y, so the mean of a column of paths is exact enough.
	squares := 0.0
	for x := range side {
		mean := 0.0
		for y := range side {
			mean += float64(want[4*(y*side+x)]) / side
		}
		for y := range side {
			squares += geom.Square(float64(got[4*(y*side+x)])/mean - 1)
		}
	}
	if off, rays := math.Sqrt(squares)/side, float64(pass.Counts().ShadowRays)/(side*side); !(off < 0.05) || rays > 60 {
		t.Errorf("a pixel takes %.0f shadow rays, and is off by %.3f; want at most 60 and 0.05", rays, off)
	}
}
