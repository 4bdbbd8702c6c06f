// Package testscene reads and renders the small scenes with which the pre-trace is tested.
package testscene

import (
	"context"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"irradia/scenes/pov"
	"irradia/scenes/source"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/tracetest"
)

// The size of every picture.
const (
	Width  = 64
	Height = 48
)

// Parts of scenes. Room is closed, and has no light.
const (
	Room   = `box { <-2,0,-2>, <2,2.5,2> hollow } box { <-1.2,-.1,.4>, <-.4,1.1,1.2> rotate 9*y } `
	Camera = `camera { location <.3,1.4,-1.8> look_at <0,.8,1> angle 80 } `
	Lamp   = `light_source { <.5,2,0>, rgb 5e3 fade_distance .01 fade_power 2 } `
)

// Bouncing asks for indirect light.
func Bouncing(times int) string {
	return fmt.Sprintf("global_settings { radiosity { recursion_limit %d } }\n", times)
}

// Check ends the test if there is an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Scenes returns the frames of a scene whose text may use frame_number. Each is built once.
func Scenes(text string) func(ctx context.Context, frame int) (*direct.Scene, error) {
	var reader pov.Reader
	scenes := map[int]*direct.Scene{}
	return func(ctx context.Context, frame int) (*direct.Scene, error) {
		if scene, ok := scenes[frame]; ok {
			return scene, nil
		}
		scene, _, err := reader.Read(ctx, "test.pov", pov.Options{
			Source: []byte("#version 3.7; global_settings { assumed_gamma 1 } #default { pigment { rgb 0.7 } finish { diffuse 1 } }\n" + text),
			Width:  Width, Height: Height, Animation: pov.Animation{On: true, Frame: frame},
		})
		if err != nil {
			return nil, err
		}
		scenes[frame] = direct.NewScene(trace.NewScene(scene, trace.Options{Width: Width, Height: Height, Radiosity: scene.Settings.Radiosity}, nil), direct.Options{GatherSky: true})
		return scenes[frame], nil
	}
}

// Render returns the green of each pixel's centre.
func Render(tb testing.TB, scene *direct.Scene, light final.Indirect) []float64 {
	tb.Helper()
	return render(tb, scene, light, trace.PassBeauty, final.Antialias{Method: final.AntialiasOff})
}

func render(tb testing.TB, scene *direct.Scene, light final.Indirect, pass trace.Pass, antialias final.Antialias) []float64 {
	tb.Helper()
	return Greens(tb, final.New(scene, final.Options{Indirect: light, Antialias: antialias}), pass)
}

// Greens renders a pass, and returns one channel of it.
func Greens(tb testing.TB, integrator trace.Integrator, pass trace.Pass) (values []float64) {
	tb.Helper()
	for pixel := range slices.Chunk(tracetest.Render(tb, integrator, trace.NewFilm(image.Rect(0, 0, Width, Height), pass)), 4) {
		values = append(values, float64(pixel[1]))
	}
	return values
}

// Total returns the sum of a picture's pixels.
func Total(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}

// Difference returns the RMS of the relative differences.
func Difference(got, want []float64) float64 {
	sum := 0.0
	for i := range got {
		off := (got[i] - want[i]) / (want[i] + 0.01)
		sum += float64(off * off)
	}
	return math.Sqrt(sum / float64(len(got)))
}

// Mitsuba prepares the elements of a scene in Mitsuba's XML.
func Mitsuba(tb testing.TB, elements string, options direct.Options) *direct.Scene {
	tb.Helper()
	input := source.Input{Path: filepath.Join(tb.TempDir(), "test.xml")}
	Check(tb, os.WriteFile(input.Path, []byte(`<scene version="3.0.0">`+elements+"</scene>"), 0o600))
	read, err := input.Open().Read(tb.Context(), source.Request{Width: Width, Height: Height})
	Check(tb, err)
	return direct.NewScene(trace.NewScene(read.Scene, trace.Options{Width: Width, Height: Height, Radiosity: read.Scene.Settings.Radiosity}, nil), options)
}
