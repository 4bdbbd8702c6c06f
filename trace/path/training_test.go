package path

import (
	"image"
	"math"
	"slices"
	"testing"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/tracetest"
)

// A spot on the ceiling lights the room, as few rays find by chance.
const spotlitRoom = `global_settings { radiosity { recursion_limit 4 } } camera { location <0,1.5,-1.8> look_at <0,0,1> angle 60 }
	#default { pigment { rgb .6 } finish { diffuse 1 } } box { <-2,0,-2>, <2,2.5,2> hollow } sphere { <.8,.5,.7>, .5 }
	light_source { <0,1.5,0> 20 spotlight point_at <0,3,0> radius 20 falloff 25 }`

func TestGuideLessensNoiseWithoutBias(t *testing.T) {
	scene := tracetest.Scene(t, spotlitRoom, trace.Options{Width: 128, Height: 64})
	render := func(region image.Rectangle, o Options) []float32 {
		return tracetest.Render(t, New(scene, o), trace.NewFilm(region, trace.PassBeauty))
	}
	part := image.Rect(32, 24, 96, 48)
	want, plain, guided := render(part, Options{Samples: 128}), render(part, Options{Samples: 16}), render(part, Options{Samples: 16, Guided: true, Threads: 1})
	var plainSquares, guidedSquares, excess float64
	for i := 1; i < len(want); i += 4 {
		plainSquares += geom.Square(float64(plain[i] - want[i]))
		guidedSquares += geom.Square(float64(guided[i] - want[i]))
		excess += float64(guided[i] - want[i])
	}
	if guidedSquares > plainSquares/2 {
		t.Errorf("the guide leaves %.2f of the squared error, want under half", guidedSquares/plainSquares)
	}
	if z := excess / math.Sqrt(guidedSquares); math.Abs(z) > 4 {
		t.Errorf("the guided mean is off by %.1f standard errors", z)
	}
	if row := render(image.Rect(32, 24, 96, 25), Options{Samples: 16, Guided: true, Threads: 3}); !slices.Equal(row, guided[:len(row)]) {
		t.Error("a smaller region on more threads has other pixels")
	}
}
