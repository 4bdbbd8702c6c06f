package pretrace_test

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"irradia/pretrace"
	"irradia/scenes/pov"
	"irradia/trace"
	"irradia/trace/path"
)

const width, height = 64, 48

// A rig renders the frames of a scene whose text may use frame_number.
type rig struct {
	tb   testing.TB
	shot *pretrace.Shot
	pretrace.Options
}

func newRig(tb testing.TB, source string, options pretrace.Options) *rig {
	var reader pov.Reader
	stages := map[int]*trace.Stage{}
	options.Stage = func(ctx context.Context, frame int) (*trace.Stage, error) {
		if stage, ok := stages[frame]; ok {
			return stage, nil
		}
		scene, _, err := reader.Read(ctx, "test.pov", pov.Options{
			Source: []byte("#version 3.7; global_settings { assumed_gamma 1 } #default { pigment { rgb 0.7 } finish { diffuse 1 } }\n" + source),
			Width:  width, Height: height, Animation: pov.Animation{On: true, Frame: frame},
		})
		if err != nil {
			return nil, err
		}
		stages[frame] = trace.NewStage(scene, trace.Options{Width: width, Height: height, Radiosity: scene.Settings.Radiosity})
		return stages[frame], nil
	}
	if options.Settings == (pretrace.Settings{}) {
		options.Settings = pretrace.Preset(pretrace.Good)
	}
	return &rig{tb, pretrace.NewShot(options), options}
}

func (r *rig) check(err error) {
	r.tb.Helper()
	if err != nil {
		r.tb.Fatal(err)
	}
}

// frame returns the green of each pixel's centre.
func (r *rig) frame(number int) ([]float64, pretrace.Stats) {
	r.tb.Helper()
	light, err := r.shot.Light(r.tb.Context(), number)
	r.check(err)
	stage, err := r.Stage(r.tb.Context(), number)
	r.check(err)
	canvas := newCanvas()
	_, err = stage.Render(r.tb.Context(), canvas, trace.FinalPass{Indirect: light, Antialias: trace.Antialias{Method: trace.AntialiasOff}, Threads: r.Threads})
	r.check(err)
	return greens(canvas), light.Stats()
}

func still(tb testing.TB, source string) []float64 {
	tb.Helper()
	pixels, _ := newRig(tb, source, pretrace.Options{}).frame(0)
	return pixels
}

func pathTraced(tb testing.TB, source string, samples int) []float64 {
	tb.Helper()
	r := newRig(tb, source, pretrace.Options{})
	stage, err := r.Stage(tb.Context(), 0)
	r.check(err)
	canvas := newCanvas()
	_, err = path.Render(tb.Context(), stage, canvas, path.NewState(canvas), path.Options{Samples: samples})
	r.check(err)
	return greens(canvas)
}

func newCanvas() *trace.Canvas {
	return trace.NewCanvas(image.Rect(0, 0, width, height), trace.PassBeauty)
}

func greens(canvas *trace.Canvas) (values []float64) {
	for pixel := range slices.Chunk(canvas.Images[0].Pix, 4) {
		values = append(values, float64(pixel[1]))
	}
	return values
}

func total(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}

// difference returns the RMS of the relative differences.
func difference(got, want []float64) float64 {
	sum := 0.0
	for i := range got {
		off := (got[i] - want[i]) / (want[i] + 0.01)
		sum += off * off
	}
	return math.Sqrt(sum / float64(len(got)))
}

func bouncing(times int) string {
	return fmt.Sprintf("global_settings { radiosity { recursion_limit %d } }\n", times)
}

// room is closed, and has no light.
const room = `box { <-2,0,-2>, <2,2.5,2> hollow } box { <-1.2,-.1,.4>, <-.4,1.1,1.2> rotate 9*y } `

const (
	camera = `camera { location <.3,1.4,-1.8> look_at <0,.8,1> angle 80 } `
	lamp   = `light_source { <.5,2,0>, rgb 5e3 fade_distance .01 fade_power 2 } `
)
