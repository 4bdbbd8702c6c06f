package final

import (
	"fmt"
	"slices"
	"testing"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/tracetest"
	"irradia/trace/whitted"
)

// byCount is indirect light that goes by the pixel's samples, as the size of a pixel's own fan does.
type byCount struct{}

func (byCount) Mean(t *whitted.Tracer, _ *whitted.Receiver, _ Pixel) geom.RGB {
	return geom.Grey(1 / float64(1+t.Count))
}

// Which worker gets a pixel, and after which other, is up to the threads.
func TestANewWorkerFinishesAPixelAsAUsedOneDoes(t *testing.T) {
	at := func(time float64) *direct.Scene {
		return tracetest.Scene(t, fmt.Sprintf(`#declare T = %g; global_settings { radiosity {} } camera { orthographic location -9*z right 24*x up 24*y }
			#default { pigment { rgb .7 } } lamp { sphere <-7.3,6.2,0>, .2 power 9 } sphere { 0, 3 translate <T,-4,0> }`, time), trace.Options{Width: 24, Height: 24})
	}
	moments := []*direct.Scene{at(-3), at(0), at(3)}
	for k, motion := range trace.Follow([]*trace.Scene{moments[0].Scene, moments[1].Scene, moments[2].Scene}) {
		moments[k] = moments[k].Moving(motion)
	}
	for name, moments := range map[string][]*direct.Scene{"an open shutter": moments, "a still": nil} {
		t.Run(name, func(t *testing.T) {
			s := at(0)
			r := New(s, Options{Indirect: byCount{}, Moments: moments, Threads: 1})
			want := tracetest.Render(t, r, tracetest.NewFilm(s))
			r.film = tracetest.NewFilm(s) // the grid still holds all of so small a picture
			for i := range s.Width * s.Height {
				newWorker(r).finish(i%s.Width, i/s.Width)
			}
			if !slices.Equal(r.film.Layers[0].Image.Pix, want) {
				t.Error("the pixels differ")
			}
		})
	}
}
