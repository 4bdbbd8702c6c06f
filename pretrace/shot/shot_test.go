package shot_test

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"irradia/pretrace"
	. "irradia/pretrace/internal/testscene" //nolint:revive,staticcheck // scenes read best without a prefix
	"irradia/pretrace/shot"
	"irradia/trace/direct"
)

var draft = pretrace.Preset(pretrace.Draft)

// A rig renders the frames of a scene whose text may use frame_number.
type rig struct {
	t    *testing.T
	shot *shot.Shot
	shot.Options
}

func newRig(t *testing.T, source string, options shot.Options) *rig {
	options.Scene, options.Settings = Scenes(source), cmp.Or(options.Settings, pretrace.Preset(pretrace.Good))
	return &rig{t, shot.New(options), options}
}

func (r *rig) light(number int) (*direct.Scene, *pretrace.Light) {
	r.t.Helper()
	light, err := r.shot.Light(r.t.Context(), number)
	Check(r.t, err)
	scene, err := r.Scene(r.t.Context(), number)
	Check(r.t, err)
	return scene, light
}

// frame returns the green of each pixel's centre.
func (r *rig) frame(number int) ([]float64, pretrace.Stats) {
	r.t.Helper()
	scene, light := r.light(number)
	return Render(r.t, scene, light), light.Stats()
}

func TestEachPixelOfAMiddleFrameAgreesWithPaths(t *testing.T) {
	scene, light := newRig(t, LitRoom, shot.Options{Last: LitRoomLast}).light(LitRoomFrame)
	Check(t, errors.Join(CheckLitRoom(t, scene, light)))

	blotchy := pretrace.Preset(pretrace.Good)
	blotchy.Rays /= 10
	scene, light = newRig(t, LitRoom, shot.Options{Last: LitRoomLast, Settings: blotchy}).light(LitRoomFrame)
	if pixelErr, rmsErr := CheckLitRoom(t, scene, light); pixelErr == nil || rmsErr == nil {
		t.Error("a bound lets the blotches of a tenth of the rays pass")
	}
}

func TestAFrameAloneIsAsInItsShot(t *testing.T) {
	for name, source := range map[string]string{
		"camera": Lamp + "camera { location <frame_number/30,1.4,-1.8> look_at <0,.8,1> angle 80 }",
		"object": Lamp + Camera + "sphere { <.8-frame_number/30,.5,-.2>, .5 }",
		"light":  Camera + "light_source { <frame_number/30,2,0>, rgb 1 }",
	} {
		source = Bouncing(3) + Room + source
		options := shot.Options{Last: shot.SpanStep + 2, Settings: draft}
		inOrder := newRig(t, source, options)
		for frame := range options.Last + 1 {
			want, _ := inOrder.frame(frame)
			if frame != shot.SpanStep-2 && frame != options.Last {
				continue
			}
			if got, _ := newRig(t, source, options).frame(frame); !slices.Equal(got, want) {
				t.Errorf("moving %s: frame %d alone has other pixels", name, frame)
			}
		}
	}
}

// Light is linear in the lamp, so each frame is a known multiple of another. They lie
// in the shot's middle, since its ends have more rays and so other noise.
func TestChangingLightDoesNotLag(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		power func(frame float64) float64
	}{
		"ramp":            {"1+N/4", func(f float64) float64 { return 1 + f/4 }},
		"pulse":           {"1+sin(N)/5", func(f float64) float64 { return 1 + math.Sin(f)/5 }},
		"switch":          {"N<4 ? 1 : 3", func(f float64) float64 { return 1 + 2*math.Floor(f/4) }},
		"switch and ramp": {"N/50 + (N<4 ? 1 : 3)", func(f float64) float64 { return f/50 + 1 + 2*math.Floor(f/4) }},
	} {
		r := newRig(t, Bouncing(3)+Camera+Room+"#declare N = frame_number - 15; light_source { <.5,2,0>, rgb ("+c.text+") }", shot.Options{Last: 39, Settings: draft})
		first, _ := r.frame(15)
		for frame := 1; frame <= 6; frame++ {
			got, _ := r.frame(15 + frame)
			for i := range got {
				got[i] /= c.power(float64(frame))
			}
			if rms := Difference(got, first); rms > 1e-3 {
				t.Errorf("%s: frame %d is off by %.2f%%", name, frame, 100*rms)
			}
		}
	}
}

func TestAnObjectAppearsAtOnce(t *testing.T) {
	source := Bouncing(3) + Camera + Lamp + Room + "#if (frame_number >= 3) box { <0,0,0>, <1.5,1.5,1.5> pigment { rgb .05 } } #end"
	r := newRig(t, source, shot.Options{Last: 5})
	var frames [6][]float64
	for frame := range frames {
		frames[frame], _ = r.frame(frame)
	}
	if !slices.Equal(frames[0], frames[2]) || !slices.Equal(frames[3], frames[5]) {
		t.Error("the light changes before or after the object appears")
	}
	for _, frame := range []int{2, 3} {
		want, _ := newRig(t, source, shot.Options{First: frame, Last: frame}).frame(frame)
		if rms := Difference(frames[frame], want); rms > 0.05 {
			t.Errorf("frame %d differs from a still of it by %.1f%%", frame, 100*rms)
		}
	}
}

// flicker is the RMS, over the frames and their pixels, of how far a frame is from the mean of its neighbours.
func flicker(frames [][]float64) float64 {
	sum := 0.0
	for frame := 1; frame < len(frames)-1; frame++ {
		sum += math.Pow(offItsNeighbours(frames, frame), 2)
	}
	return math.Sqrt(sum / float64(len(frames)-2))
}

func offItsNeighbours(frames [][]float64, frame int) float64 {
	between := slices.Clone(frames[frame-1])
	for i := range between {
		between[i] = (between[i] + frames[frame+1][i]) / 2
	}
	return Difference(frames[frame], between)
}

// A dark ball drifts behind the camera. Each frame has its own records, and a draft's are noisy.
func TestTheFilterSteadiesTheLightOfAMovingObject(t *testing.T) {
	source := Bouncing(2) + Lamp + Room + `camera { location <.3,1.4,-.5> look_at <0,.8,1> angle 80 }
		sphere { <frame_number/40,.8,-1.3>, .6 pigment { rgb 0 } }`
	// The filter has its whole width from frame 3 on.
	var got, want [][]float64
	r := newRig(t, source, shot.Options{Last: 20, Settings: draft})
	for frame := 3; frame <= 7; frame++ {
		pixels, _ := r.frame(frame)
		still, _ := newRig(t, source, shot.Options{First: frame, Last: frame, Settings: draft}).frame(frame)
		got, want = append(got, pixels), append(want, still)
	}
	// The mean is taken of sizes and not of squares: a few pixels in a crevice, which a draft's records fail to follow, would decide those.
	jitter := func(frames [][]float64) (sum float64) {
		for frame := 1; frame < len(frames)-1; frame++ {
			for i, pixel := range frames[frame] {
				sum += math.Abs(pixel-(frames[frame-1][i]+frames[frame+1][i])/2) / (pixel + 0.01)
			}
		}
		return sum
	}
	if share := jitter(got) / jitter(want); share > 0.4 {
		t.Errorf("the shot jitters %.2f times as much as its stills", share)
	}
}

// The ball is behind the camera and casts no shadow into view, so only indirect light changes.
func TestSlowMotionIsSteadyAcrossSpans(t *testing.T) {
	last := shot.SpanStep + 3
	r := newRig(t, Bouncing(3)+Lamp+Room+`camera { location <.3,1.4,-.5> look_at <0,.8,1> angle 80 }
		sphere { <frame_number/40,.5,-1.3>, .5 pigment { rgb .1 } }`, shot.Options{Last: last})
	var frames [][]float64
	for frame := range last + 1 {
		pixels, _ := r.frame(frame)
		frames = append(frames, pixels)
	}
	for frame := 1; frame < last; frame++ {
		// This is a flicker of 0.1%: independent noise gives √1.5 times its own size.
		if rms := offItsNeighbours(frames, frame); rms > 0.0012 {
			t.Errorf("frame %d is %.3f%% off the mean of its neighbours", frame, 100*rms)
		}
	}
}

func TestStoredRecords(t *testing.T) {
	writer := newRig(t, Bouncing(3)+Camera+Lamp+Room, shot.Options{Keep: true})
	want, cold := writer.frame(0)
	var file bytes.Buffer
	Check(t, writer.shot.Save(&file))
	reader := func(source string) *rig {
		r := newRig(t, source, shot.Options{})
		Check(t, r.shot.Load(bytes.NewReader(file.Bytes())))
		return r
	}

	if got, warm := reader(Bouncing(3) + Camera + Lamp + Room).frame(0); !slices.Equal(got, want) || warm.Rays >= cold.Rays {
		t.Errorf("the same view took %d rays after %d; same pixels: %t", warm.Rays, cold.Rays, slices.Equal(got, want))
	}

	turned := Bouncing(3) + "camera { location <.2,1.4,-1.8> look_at <.3,.8,1> angle 80 }" + Lamp + Room
	got, warm := reader(turned).frame(0)
	want, cold = newRig(t, turned, shot.Options{}).frame(0)
	if rms := Difference(got, want); rms > 0.03 || warm.Rays >= cold.Rays {
		t.Errorf("a new view took %d rays in place of %d, and is off by %.1f%%", warm.Rays, cold.Rays, 100*rms)
	}

	for cause, source := range map[string]string{
		"lights":    Bouncing(3) + Camera + strings.Replace(Lamp, "5e3", "6e3", 1) + Room,
		"geometry":  Bouncing(3) + Camera + Lamp + strings.Replace(Room, "9*y", "10*y", 1),
		"materials": Bouncing(3) + Camera + Lamp + strings.Replace(Room, "hollow", "hollow pigment { rgb .6 }", 1),
		"settings":  Bouncing(4) + Camera + Lamp + Room,
	} {
		if _, err := reader(source).shot.Light(t.Context(), 0); !errors.Is(err, shot.ErrStale) || !strings.Contains(err.Error(), cause) {
			t.Errorf("other %s: got %v", cause, err)
		}
	}
}

// Each of these shows in frame 4 what the first and the last frame do not.
func TestAFrameIsAsGoodAsItsStill(t *testing.T) {
	const outdoors = "plane { y, 0 } background { rgb .5 } "
	for name, source := range map[string]string{
		"a fast ball": outdoors + Camera + "sphere { <frame_number-4,.3,.5>, .3 }",
		"a close-up": outdoors + `sphere { .15*y, .15 } sphere { <.4,.15,0>, .15 }
			camera { location <0,12,-20> look_at <.2,.1,0> angle (abs(frame_number-4) < 2 ? 3 : 60) }`,
		"a lamp comes on": Room + Camera + "light_source { <1.7,2.2,1.7>, rgb (frame_number > 2) }",
	} {
		source = Bouncing(3) + source
		got, _ := newRig(t, source, shot.Options{Last: 7}).frame(4)
		want, _ := newRig(t, source, shot.Options{First: 4, Last: 4}).frame(4)
		if rms := Difference(got, want); rms > 0.03 {
			t.Errorf("%s: frame 4 differs from a still of it by %.1f%%", name, 100*rms)
		}
	}
}

func TestARoomGoesDarkAsItsDoorShuts(t *testing.T) {
	r := newRig(t, Bouncing(3)+Camera+`box { <-2,0,-2>, <2,2.5,6> hollow } light_source { <-1,2,4>, rgb 3 }
		box { <-3,-1,2>, <min(frame_number-3, 3),3,2.02> }`, shot.Options{Last: 7, Settings: draft})
	if open, _ := r.frame(3); Total(open) == 0 {
		t.Fatal("the open room is dark")
	}
	if shut, _ := r.frame(6); Total(shut) > 0 {
		t.Errorf("the shut room has a mean of %g", Total(shut)/(Width*Height))
	}
}

func TestSamePixelsOnAnyThreads(t *testing.T) {
	source := Bouncing(4) + Camera + Lamp + Room + "sphere { <.8-frame_number/20,.5,.7>, .5 finish { diffuse .5 reflection .4 } }"
	var want []float64
	for _, threads := range []int{1, 2, 7} {
		got, _ := newRig(t, source, shot.Options{Last: 2, Threads: threads, Settings: pretrace.Preset(pretrace.Draft)}).frame(1)
		if want == nil {
			want = got
		} else if !slices.Equal(got, want) {
			t.Errorf("%d threads give other pixels than one", threads)
		}
	}
}
