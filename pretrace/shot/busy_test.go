package shot_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"irradia/internal/geom"
	. "irradia/pretrace/internal/testscene" //nolint:revive,staticcheck // scenes read best without a prefix
	"irradia/pretrace/shot"
)

// sweeping is lit by one patch on the ceiling, behind the camera, which moves by its own width in each frame.
func sweeping(power string) string {
	return Bouncing(2) + Room + `camera { location <.3,1.4,-.5> look_at <0,.8,1> angle 80 }
		light_source { <0,1.5,-1.3>, rgb 300*(` + power + `) spotlight point_at <frame_number/14-.3,2.5,-1.3> radius 2 falloff 2.1 }`
}

// swarm has balls all over the room, of which one more comes in each frame.
const swarm = `#declare R = seed(1); #for (I, 1, 30 + frame_number)
	sphere { <3*rand(R)-1.5 + frame_number/30, 2*rand(R), 3*rand(R)-1>, .08 } #end`

// asStills returns the frames of a shot, each rendered as a still, and their rays.
func asStills(t *testing.T, source string, last int) (frames [][]float64, rays uint64) {
	for frame := range last + 1 {
		pixels, stats := newRig(t, source, shot.Options{First: frame, Last: frame, Settings: draft}).frame(frame)
		frames, rays = append(frames, pixels), rays+stats.Rays
	}
	return frames, rays
}

func asShot(t *testing.T, source string, last int) (frames [][]float64, rays uint64) {
	r := newRig(t, source, shot.Options{Last: last, Settings: draft})
	for frame := range last + 1 {
		pixels, stats := r.frame(frame)
		frames, rays = append(frames, pixels), rays+stats.Rays
	}
	return frames, rays
}

func TestABusyShotCastsFewerRaysThanItsStills(t *testing.T) {
	source := Bouncing(3) + Room + Camera + Lamp + swarm
	_, got := asShot(t, source, 5)
	if _, want := asStills(t, source, 5); got > want {
		t.Errorf("the shot took %d rays, and its stills %d", got, want)
	}
}

// A beam of 100 W sweeps a ceiling, whose spot alone lights the floor. Flicker is taken of each pixel over its true value.
func TestASweepingBeamIsSteadierThanItsStills(t *testing.T) {
	source := Bouncing(1) + `camera { orthographic location 1.5*y direction -y right 3.2*x up 2.4*z } box { <-2,0,-2>, <2,3,2> inverse }
		lamp { sphere 1.8*y, 0 power 200/(1 - cos(radians(2))) spot <frame_number/8 - .4, 1, 0>, 4 blend 0 }`
	overTruth := func(frames [][]float64, _ uint64) [][]float64 {
		for frame, pixels := range frames {
			for i := range pixels {
				x, z := (float64(i%Width)+0.5-Width/2)/20-1.2*(float64(frame)/8-0.4), (float64(i/Width)+0.5-Height/2)/20
				pixels[i] /= 0.7 / math.Pi * 70 / math.Pi * 9 / geom.Square(9+x*x+z*z)
			}
		}
		return frames
	}
	got, stills := overTruth(asShot(t, source, 6)), overTruth(asStills(t, source, 6))
	if flicker(got) > flicker(stills)/2 {
		t.Errorf("the shot flickers by %.2f%%, and its stills by %.2f%%", 100*flicker(got), 100*flicker(stills))
	}
	for frame := range got {
		if rms := Difference(got[frame], slices.Repeat([]float64{1}, Width*Height)); rms > 0.02 {
			t.Errorf("frame %d is off by %.1f%%", frame, 100*rms)
		}
	}
}

// Light is linear in the lamp, so the flash is a known multiple of the steady frame.
func TestAFaintFlashInABusyShotKeepsItsStrength(t *testing.T) {
	options := shot.Options{Last: 4, Settings: draft}
	steady, _ := newRig(t, sweeping("1"), options).frame(2)
	flash, _ := newRig(t, sweeping("frame_number = 2 ? 1.08 : 1"), options).frame(2)
	if got := Total(flash) / Total(steady); got < 1.07 || got > 1.09 {
		t.Errorf("a flash of 8%% makes the frame %.3f times as bright", got)
	}
}

// A screen darkens a part of the room for one frame, by far more than noise could.
func TestABusyShotDoesNotBlurASuddenShade(t *testing.T) {
	source := sweeping("1") + "#if (frame_number = 2) box { <.4,0,-1>, <2,2.5,-.9> pigment { rgb 0 } } #end"
	strict := draft
	strict.Tolerance = 0.04
	got, _ := newRig(t, source, shot.Options{First: 1, Last: 3, Settings: strict}).frame(2)
	want, _ := newRig(t, source, shot.Options{First: 2, Last: 2, Settings: strict}).frame(2)
	if rms := Difference(got, want); rms > 0.04 {
		t.Errorf("the shaded frame differs from a still of it by %.1f%%", 100*rms)
	}
}

// The beam stands still from frame 6 on, so frame 7 has both keys of single frames and a shared one.
func TestABusyFrameAloneIsAsInItsShot(t *testing.T) {
	source := "#declare Moves = min(frame_number, 6);" + strings.Replace(sweeping("1"), "frame_number", "Moves", 1)
	options := shot.Options{Last: shot.SpanStep, Settings: draft}
	inOrder := newRig(t, source, options)
	for frame := 5; frame <= 6; frame++ {
		inOrder.light(frame)
	}
	want, _ := inOrder.frame(7)
	options.Threads = 3
	if got, _ := newRig(t, source, options).frame(7); !slices.Equal(got, want) {
		t.Error("frame 7 alone has other pixels")
	}
}

func TestABusyFrameGoesOnAfterAStop(t *testing.T) {
	options := shot.Options{Last: 2, Settings: draft}
	want, unbroken := newRig(t, sweeping("1"), options).frame(0)
	options.Journal, _ = stopAfter(t, sweeping("1"), options, 3)
	if got, resumed := newRig(t, sweeping("1"), options).frame(0); !slices.Equal(got, want) || resumed.Rays >= unbroken.Rays {
		t.Errorf("it took %d rays of %d; same pixels: %t", resumed.Rays, unbroken.Rays, slices.Equal(got, want))
	}
}
