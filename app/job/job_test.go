package job

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"irradia/app/ledger"
	"irradia/internal/imageio"
	"irradia/pretrace/shot"
)

const (
	header = "#version 3.7; global_settings { assumed_gamma 1 radiosity {} } #default { pigment { rgb 0.8 } }\n"
	room   = header + "camera { location <clock, 1, -4> } light_source { <2, 4, -3>, 1 } plane { y, 0 } sphere { y, 1 }"
)

func newJob(scene string, width, height int) *Job {
	return &Job{Input: Input{Path: "test.pov", Source: []byte(scene)}, View: View{Width: width, Height: height}, Threads: 1}
}

func (j *Job) writing(path string) *Job {
	j.Output = Output{Path: path, Image: imageio.Options{Format: imageio.EXR}}
	return j
}

func TestClock(t *testing.T) {
	loop, blurred := Shot(1, 3), Shot(0, 4)
	loop.Cyclic, loop.FirstClock, loop.LastClock = true, 1, 2
	for _, c := range []struct {
		frames               Frames
		frame                int
		offset, clock, delta float64
	}{
		{Shot(1, 5), 2, 0, 0.25, 0.25},
		{Shot(7, 7), 7, 0, 0, 0},
		{loop, 2, 0, float64(float32(4.0 / 3)), 0.333333},
		{blurred, 0, -0.125, 0, 0.25}, // the clock stays within the shot
		{blurred, 2, -0.125, 1.875 / 4, 0.25},
		{blurred, 2, 0.125, 2.125 / 4, 0.25},
	} {
		if got := c.frames.at(c.frame, c.offset); got.Clock != c.clock || got.ClockDelta != c.delta {
			t.Errorf("frame %d of %+v: clock %v by %v, want %v by %v", c.frame, c.frames, got.Clock, got.ClockDelta, c.clock, c.delta)
		}
	}
}

func TestOddScenesGiveFinitePixels(t *testing.T) {
	// The ball lights the floor. With no such light the scout would search long for some.
	const lit = "camera { location -3*z } light_source { <1, 2, -3>, 1 } plane { y, -1 } sphere { <2, 0, 2>, 1 } "
	for name, scene := range map[string]string{
		"empty":                "",
		"zero-area triangles":  lit + "triangle { 0, x, 2*x } mesh { triangle { 0, 0, 0 } smooth_triangle { 0, 0, x, 0, y, 0 } }",
		"zero scale":           lit + "sphere { 0, 1 scale <1, 0, 1> }",
		"singular matrix":      lit + "box { 0, 1 matrix <1,0,0, 1,0,0, 0,0,1, 0,0,0> }",
		"zero radius":          lit + "sphere { 0, 0 }",
		"camera inside a wall": lit + "box { -3*z - 0.1, -3*z + 0.1 }",
		"camera on a surface":  lit + "plane { y, 0 }",
		"light on a surface":   "light_source { 3*z, 1 fade_distance 1 fade_power 2 } plane { -z, -3 }",
		"lamp on a surface":    "lamp { sphere 3*z, 0 power 9 } plane { -z, -3 }",
		"NaN pigment":          lit + "sphere { 0, 1 pigment { function { sqrt(x) } } normal { function { ln(y) } } }",
		"NaN shape":            lit + "isosurface { function { sqrt(x) + y } }",
		"huge light":           lit + "light_source { y, rgb 1e300 }",
	} {
		for method := range Method(len(MethodNames)) {
			j := newJob(header+scene, 9, 7)
			j.Lighting = Lighting{Method: method, Quality: Draft, Photons: Photons{Count: 1000, GatherRays: 4}}
			_, err := Render(t.Context(), j, Console{}, func(p *Picture) error {
				if slices.ContainsFunc(p.Linear().Pix, func(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) }) {
					t.Errorf("%s, by %v: a pixel is not finite", name, method)
				}
				return nil
			})
			if err != nil && (name != "singular matrix" || !strings.HasPrefix(err.Error(), "test.pov:2:")) {
				t.Errorf("%s, by %v: %v", name, method, err)
			}
		}
	}
}

// interrupt runs a job until half of its final pass is done.
func interrupt(t *testing.T, j *Job) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Run(ctx, j, Console{Progress: func(p Progress) {
		if p.Stage == "rendering" && p.Share > 0.5 {
			cancel()
		}
	}})
	if !errors.Is(err, ErrInterrupted) || !strings.Contains(err.Error(), "--resume") {
		t.Fatalf("an interrupted job gives %v", err)
	}
}

func mustRun(t *testing.T, j *Job) (picture []byte, stats *Stats, notes string) {
	stats, err := Run(t.Context(), j, Console{Note: func(text string) { notes += text }})
	if err == nil {
		picture, err = os.ReadFile(j.files(j.Frames.From)[0])
	}
	if err != nil {
		t.Fatal(err)
	}
	return picture, stats, notes
}

func TestCheckpointBelongsToOneJob(t *testing.T) {
	for cause, change := range map[string]func(j *Job, checkpoint string){
		"":               func(j *Job, _ string) { j.Threads = 3 },
		"other settings": func(j *Job, _ string) { j.Lighting.Quality = Draft },
		"is damaged":     func(_ *Job, checkpoint string) { _ = os.Truncate(checkpoint, 100) },
		"the scene has changed": func(j *Job, _ string) {
			_ = os.WriteFile(j.Input.Path, []byte(room+" background { rgb 1 }"), 0o666)
		},
	} {
		t.Chdir(t.TempDir())
		j := newJob("", 200, 130).writing("a.exr")
		j.Input.Source, j.Resume = nil, true
		if err := os.WriteFile(j.Input.Path, []byte(room), 0o666); err != nil {
			t.Fatal(err)
		}
		interrupt(t, j)
		change(j, filepath.Join(".a.exr.resume", "0.0.partial"))
		resumed, rest, notes := mustRun(t, j)
		unbroken, whole, _ := mustRun(t, j)
		if !bytes.Equal(resumed, unbroken) {
			t.Errorf("%q: the picture differs from an unbroken run's", cause)
		}
		if !strings.Contains(notes, cause) || (rest.Rays < whole.Rays && rest.PretraceRays < whole.PretraceRays) != (cause == "") {
			t.Errorf("%q: resuming cast %d of %d rays, and noted %q", cause, rest.Rays, whole.Rays, notes)
		}
		if left, _ := filepath.Glob(".*"); left != nil {
			t.Errorf("%q: a finished still leaves %v", cause, left)
		}
	}
}

func TestShotInterruptedBetweenFramesOffersToResume(t *testing.T) {
	j := newJob(room, 8, 6).writing(filepath.Join(t.TempDir(), "a.exr"))
	j.Frames = Shot(1, 3)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Run(ctx, j, Console{Done: func(string) { cancel() }}); !errors.Is(err, errResumable) {
		t.Errorf("got %v, want %v", err, errResumable)
	}
	if got := Missing(t.Context(), j); !slices.Equal(got, []int{2, 3}) {
		t.Errorf("frames %v are missing, want 2 and 3", got)
	}
}

func TestShortRenderSavesNoCheckpoint(t *testing.T) {
	j := newJob(room, 16, 12).writing(filepath.Join(t.TempDir(), "a.exr"))
	j.CheckpointEvery = time.Hour
	_, stats, _ := mustRun(t, j)
	if strings.Contains(stats.String(), "checkpoints") {
		t.Errorf("time went on checkpoints:\n%v", stats)
	}
}

func TestVanishedFolderIsAnError(t *testing.T) {
	folder := t.TempDir()
	j := newJob(room, 8, 6).writing(filepath.Join(folder, "a.exr"))
	j.Frames = Shot(1, 3)
	_, err := Run(t.Context(), j, Console{Done: func(string) { _ = os.RemoveAll(folder) }})
	if err == nil || !strings.Contains(err.Error(), "frame 2: cannot write") {
		t.Errorf("got %v, want frame 2 to fail", err)
	}
	if _, err := os.Stat(folder); err == nil {
		t.Error("the folder was made again")
	}
}

func TestLongShotReadsEachFrameOnceAndKeepsFew(t *testing.T) {
	const frames = 4 * shot.Window
	j := newJob(room, 4, 3)
	j.Frames, j.Lighting.Quality = Shot(1, frames), Draft
	r := newRun(j, Console{})
	seen := map[*snapshot]bool{}
	err := r.eachFrame(t.Context(), func(ctx context.Context, frame int) error {
		return r.renderFrame(ctx, frame, func(*Picture, ledger.Receipt) error {
			for _, kept := range r.loader.snapshots {
				seen[kept] = true
			}
			if len(r.loader.snapshots) > 2*shot.Window+1 {
				t.Errorf("%d frames are kept at frame %d", len(r.loader.snapshots), frame)
			}
			return nil
		})
	})
	if err != nil || len(seen) != frames {
		t.Errorf("%d frames were read (%v), want %d", len(seen), err, frames)
	}
}

func BenchmarkSmallScene(b *testing.B) {
	j := newJob("camera { location -3*z } light_source { <2, 4, -3>, 1 } sphere { 0, 1 pigment { rgb 1 } }", 160, 120)
	j.writing(filepath.Join(b.TempDir(), "a.exr"))
	for b.Loop() {
		if _, err := Run(b.Context(), j, Console{}); err != nil {
			b.Fatal(err)
		}
	}
}
