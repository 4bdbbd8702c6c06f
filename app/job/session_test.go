package job

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/scenes/source"
)

func mustWrite(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// A sitting is what one render of a session showed and did.
type sitting struct {
	pictures []*Picture
	grades   []Grade
	steps    int // of the exact pre-trace
}

// sit stops the render when stop, which may be nil, says so.
func sit(t *testing.T, s *Session, j *Job, focus image.Rectangle, stop func(sitting) bool) (got sitting) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := s.Render(ctx, *j, Audience{
		Console: Console{Progress: func(p Progress) {
			if p.Stage == "pre-trace" && p.Place != "" {
				got.steps++
			}
			if stop != nil && stop(got) {
				cancel()
			}
		}},
		Focus: focus, Read: func(*source.Result) {}, Ready: func(Subject) {},
		Show: func(p *Picture, g Grade) { got.pictures, got.grades = append(got.pictures, p), append(got.grades, g) },
	})
	if (err != nil) != (stop != nil) {
		t.Fatalf("the render ended with %v", err)
	}
	return got
}

func (s sitting) last() []float32 { return s.pictures[len(s.pictures)-1].Images[0].Pix }

func pixelsOf(t *testing.T, j Job) (pixels []float32) {
	t.Helper()
	if _, err := Render(t.Context(), &j, Console{}, func(p *Picture) error { pixels = p.Images[0].Pix; return nil }); err != nil {
		t.Fatal(err)
	}
	return pixels
}

// distance is the RMS difference of two pictures.
func distance(a, b []float32) (sum float64) {
	for i := range a {
		sum += geom.Square(float64(a[i] - b[i]))
	}
	return math.Sqrt(sum / float64(len(a)))
}

func TestASessionKeepsWhatAnEditLeaves(t *testing.T) {
	t.Chdir(t.TempDir())
	j := newJob("", 120, 80)
	j.Input.Source, j.Lighting.Quality = nil, Draft
	mustWrite(t, j.Input.Path, room)
	var s Session
	none, focus := image.Rectangle{}, image.Rect(40, 30, 70, 50)

	sit(t, &s, j, none, func(so sitting) bool { return so.steps == 3 })
	first, want := sit(t, &s, j, focus, nil), pixelsOf(t, *j)
	if !slices.IsSorted(first.grades) || first.pictures[0].Region.Dx() != 60 || !slices.Equal(first.last(), want) {
		t.Errorf("after a stop, the pictures of grades %v do not lead from a small one to a render's", first.grades)
	}
	focused := first.pictures[slices.Index(first.grades, Partial)]
	if a, b := focused.Reframe(focus), first.pictures[len(first.pictures)-1].Reframe(focus); !slices.Equal(a.Images[0].Pix, b.Images[0].Pix) {
		t.Error("the focus did not come first")
	}

	mustWrite(t, j.Input.Path, "// a comment\n"+room)
	s.Reload()
	if again := sit(t, &s, j, none, nil); again.steps >= first.steps/2 || !slices.Equal(again.last(), want) {
		t.Errorf("a comment took %d steps of %d, or changed the picture", again.steps, first.steps)
	}

	// With the records, a moved camera's first picture is cleaner than one of a few paths.
	j.Input.Overrides.From, j.Input.Overrides.To = geom.V(0.3, 1, -4), geom.V(0, 1, 0)
	j.Output.Passes = []string{"indirect"}
	moved, fresh := sit(t, &s, j, none, nil), sit(t, new(Session), j, none, nil)
	if !slices.Equal(moved.last(), fresh.last()) {
		t.Error("the earlier view's records have changed the finished picture")
	}
	errorOf := func(of sitting) float64 {
		return distance(of.pictures[0].enlarged(image.Pt(120, 80), j.View.whole()).Images[0].Pix, of.last())
	}
	if errorOf(moved) > 0.8*errorOf(fresh) {
		t.Errorf("the first picture's error is %.4f with records, and %.4f without", errorOf(moved), errorOf(fresh))
	}

	mustWrite(t, j.Input.Path, strings.Replace(room, "rgb 0.8", "rgb 0.4", 1))
	s.Reload()
	edited, fresh := sit(t, &s, j, none, nil), sit(t, new(Session), j, none, nil)
	if !slices.Equal(edited.last(), pixelsOf(t, *j)) || !slices.Equal(edited.pictures[0].Images[0].Pix, fresh.pictures[0].Images[0].Pix) {
		t.Error("old light shows after an edit")
	}
}

// A setting that no stored light depends on still changes the picture.
func TestASessionNoticesSingleScattering(t *testing.T) {
	t.Chdir(t.TempDir())
	const wax = `#version 3.7; global_settings { subsurface { samples 12, %d } } camera { location -3*z } light_source { -9*z 1 }
		sphere { 0, 1 pigment { rgb .5 } finish { subsurface { translucency 1 } } }`
	j := newJob("", 8, 6)
	j.Input.Source = nil
	var s Session
	for _, samples := range []int{0, 12} {
		mustWrite(t, j.Input.Path, fmt.Sprintf(wax, samples))
		s.Reload()
		if !slices.Equal(sit(t, &s, j, image.Rectangle{}, nil).last(), pixelsOf(t, *j)) {
			t.Errorf("with %d samples, the session's picture is not a render's", samples)
		}
	}
}

// Half of what this metal reflects is indirect light.
func TestGlossKeepsItsIndirectLightWhileTheCameraMoves(t *testing.T) {
	j := newJob(integratingSphere+"disc { -.8 * y, y, .4 pigment { rgb 1 } finish { principled { metallic 1 roughness .3 } } }", 12, 8)
	j.Lighting.Quality, j.Lighting.Photons.Count = Draft, 500
	var s Session
	j.Input.Overrides.From, j.Input.Overrides.To = geom.V(0, -0.5, -0.5), geom.V(0, -0.8, 0)
	sit(t, &s, j, image.Rectangle{}, nil)
	j.Input.Overrides.From = geom.V(0.1, -0.7, -0.15)
	moved := sit(t, &s, j, image.Rectangle{}, nil)
	first, last := moved.pictures[0].LinearAt(6, 4).G, moved.pictures[len(moved.pictures)-1].LinearAt(6, 4).G
	if math.Abs(first/last-1) > 0.2 {
		t.Errorf("the metal shows %.3g at first, and %.3g in the end", first, last)
	}
}

func TestStrengthsScaleEachKindOfLight(t *testing.T) {
	for _, light := range []string{
		"light_source { -z, 1 }", "lamp { sphere -z, 0.1 }", "lamp { sun -z }", "lamp { sky rgb 1 }", "lamp { rectangle -z, x, y }",
	} {
		j := newJob("#version 3.7; global_settings { assumed_gamma 1 } plane { z, 2 pigment { rgb 1 } finish { ambient 0 } }"+light, 2, 2)
		whole := pixelsOf(t, *j)[0]
		j.Input.Strengths = []source.Strength{{Light: 1, Factor: 0.25}}
		if got := pixelsOf(t, *j)[0]; !(math.Abs(float64(got/whole)-0.25) < 1e-3) {
			t.Errorf("%s: a quarter of %v is %v", light, whole, got)
		}
	}
}

func TestAStoppedRenderLeavesAPicture(t *testing.T) {
	t.Chdir(t.TempDir())
	j := newJob(room, 256, 128).writing("a.exr")
	j.Lighting.Quality = Draft
	defer func(usual time.Duration) { sketchWait = usual }(sketchWait)
	sketchWait = time.Minute // however slow the machine
	stopAt := func(stage string, share float64) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if _, err := Run(ctx, j, Console{Progress: func(p Progress) {
			if p.Stage == stage && p.Share >= share {
				cancel()
			}
		}}); !errors.Is(err, ErrInterrupted) {
			t.Fatal(err)
		}
	}
	read := func(path string) []float32 {
		b, err := imageio.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return b.Linear(b.Curve).Pix
	}
	stopAt("pre-trace", 0)
	sketch := read("a.partial.exr")
	stopAt("rendering", 0.6)
	partial := read("a.partial.exr")
	if _, err := Run(t.Context(), j, Console{}); err != nil {
		t.Fatal(err)
	}
	want := read("a.exr")
	if black := distance(make([]float32, len(want)), want); distance(sketch, want) > black/8 {
		t.Errorf("the sketch is %.3f off, and nothing at all would be %.3f", distance(sketch, want), black)
	}
	if top := len(want) * 3 / 8; !slices.Equal(partial[:top], want[:top]) || slices.Equal(partial, want) || distance(partial, want) > distance(sketch, want) {
		t.Error("the picture is not the finished rows over the sketch")
	}
	if left, _ := os.ReadDir("."); len(left) != 1 {
		t.Errorf("a finished render leaves %v", left)
	}

	mustWrite(t, "a.partial.exr", "someone else's")
	stopAt("pre-trace", 0)
	_, err := Run(t.Context(), j, Console{})
	if text, _ := os.ReadFile("a.partial.exr"); err != nil || string(text) != "someone else's" {
		t.Errorf("another file of that name was not spared (%v)", err)
	}
}

// The first picture of the demo scene at 960×540, which should take a small part of a whole render.
func BenchmarkFirstPicture(b *testing.B) {
	j := Job{Input: Input{Path: "../../scenes/examples/loft.pov"}, View: View{Width: 960, Height: 540}}
	renderTo := func(s *Session, wanted Grade) {
		ctx, cancel := context.WithCancel(b.Context())
		defer cancel()
		err := s.Render(ctx, j, Audience{Read: func(*source.Result) {}, Ready: func(Subject) {}, Show: func(_ *Picture, g Grade) {
			if g == wanted {
				cancel()
			}
		}})
		if ctx.Err() == nil {
			b.Fatal(err)
		}
	}
	var lit *Session
	timed := func(name string, render func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				render()
			}
		})
	}
	timed("first", func() { renderTo(new(Session), Coarse) })
	timed("whole", func() { lit = new(Session); renderTo(lit, Finished) })
	j.Input.Overrides.From, j.Input.Overrides.To = geom.V(-1.5, 1.5, -3.3), geom.V(0.75, 1.2, 1.6)
	if lit != nil {
		timed("moved", func() { renderTo(lit, Coarse) })
	}
}
