package shot_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"irradia/internal/plumbing/journal"
	. "irradia/pretrace/internal/testscene" //nolint:revive,staticcheck // scenes read best without a prefix
	"irradia/pretrace/shot"
)

const rolling = "sphere { <.8-frame_number/30,.5,-.2>, .5 }"

// stopAfter lights frames in order until the journal has stored so many steps, and
// returns the journal as a file would hold it, and the frame that was in hand.
func stopAfter(t *testing.T, source string, options shot.Options, steps int) (saved *journal.Journal, frame int) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Journal = &journal.Journal{Stored: func() {
		if steps--; steps == 0 {
			cancel()
		}
	}}
	r := newRig(t, source, options)
	for ; frame <= options.Last; frame++ {
		if _, err := r.shot.Light(ctx, frame); ctx.Err() != nil {
			data, err := options.Journal.GobEncode()
			Check(t, err)
			saved = &journal.Journal{}
			Check(t, saved.GobDecode(data))
			return saved, frame
		} else if err != nil {
			t.Fatal(err)
		}
	}
	return nil, frame
}

func TestAShotStoppedAtAnyStepGoesOnWithTheSameBits(t *testing.T) {
	for name, source := range map[string]string{
		"camera": Lamp + "camera { location <frame_number/30,1.4,-1.8> look_at <0,.8,1> angle 80 }",
		"object": Lamp + Camera + rolling,
		"light":  Camera + "light_source { <1.9-frame_number/30,2,0>, rgb 1e4 fade_distance .01 fade_power 2 }",
	} {
		source, options := Bouncing(3)+Room+source, shot.Options{Last: 5, Settings: draft}
		unbroken := newRig(t, source, options)
		want, _ := unbroken.frame(options.Last)
		for steps := 1; ; steps += 1 + steps/3 {
			saved, frame := stopAfter(t, source, options, steps)
			if saved == nil {
				if steps < 4 {
					t.Errorf("moving %s: the journal took under %d steps", name, steps)
				}
				break
			}
			resumed := options
			resumed.Journal, resumed.Threads = saved, 3
			r := newRig(t, source, resumed)
			r.light(frame)
			if got, _ := r.frame(options.Last); !slices.Equal(got, want) {
				t.Errorf("moving %s: stopped after %d steps, in frame %d, the last frame has other pixels", name, steps, frame)
			}
		}
	}
}

func TestNoStepIsReplayedAfterANeighbouringFrameHasChanged(t *testing.T) {
	source, options := Bouncing(3)+Room+Lamp+Camera+rolling, shot.Options{Last: 3, Settings: draft}
	saved, _ := stopAfter(t, source, options, 6)
	faster := strings.Replace(source, "frame_number/30", "frame_number/10", 1) // the same in frame 0
	want, _ := newRig(t, faster, options).frame(0)
	options.Journal = saved
	if got, _ := newRig(t, faster, options).frame(0); !slices.Equal(got, want) {
		t.Error("frame 0 has light from the scene as it was")
	}
}

func TestTheJournalDoesNotGrowWithTheShot(t *testing.T) {
	steps := &journal.Journal{}
	r := newRig(t, Bouncing(2)+Room+Lamp+"camera { location <frame_number/99,1.4,-1.8> look_at <0,.8,1> }",
		shot.Options{Last: 4 * shot.SpanStep, Settings: draft, Journal: steps})
	var sizes []int
	for frame := shot.SpanStep; frame <= 3*shot.SpanStep; frame += shot.SpanStep {
		r.light(frame)
		sizes = append(sizes, steps.Size())
	}
	if sizes[0] == 0 || sizes[2] > sizes[0]*3/2 {
		t.Errorf("the journal holds %v bytes in successive spans", sizes)
	}
}

func TestAGatherGoesOnFromItsLastBatchOnOtherThreads(t *testing.T) {
	dense := draft
	dense.Rays, dense.MinReach, dense.MaxReach, dense.Refinements = 8, 3, 3, 0
	source, options := Bouncing(1)+Room+Lamp+Camera, shot.Options{Settings: dense, Threads: 1}
	want, _ := newRig(t, source, options).frame(0)
	const firstBatch = 4 // after the targets, a pilot and the deep light
	options.Journal, _ = stopAfter(t, source, options, firstBatch)
	first := -1
	options.Threads, options.Progress = 2, func(stage string, done, total int) {
		if stage == "gathering" && first < 0 && done < total {
			first = done
		}
	}
	if got, _ := newRig(t, source, options).frame(0); first <= 0 || !slices.Equal(got, want) {
		t.Errorf("gathering went on from site %d; same pixels: %t", first, slices.Equal(got, want))
	}
}
