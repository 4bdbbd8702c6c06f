// Package convert carries out the conversion of a scene or a model to another format.
//
// A scene is tessellated to a model, a model is read as one, and either is
// written by package formats. Only from POV-Ray to POV-Ray is there no model.
package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"irradia/app/job"
	"irradia/scenes"
	"irradia/scenes/formats"
	"irradia/scenes/model"
	"irradia/scenes/tessellate"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/whitted"
)

// A Conversion says what to write of a job's scene.
type Conversion struct {
	Path string
	Bake bool               // store diffuse light with the colours
	Mesh tessellate.Options // of which Tolerance, Box and TextureSize count
}

// Validate reports a conversion that cannot be done. It reads no file.
func (c *Conversion) Validate(j *job.Job) error {
	format, err := formats.Of(c.Path)
	switch {
	case err != nil:
		return err
	case c.Bake && !format.Unlit:
		return errors.New("only glTF and PLY can hold baked light")
	case j.Input.Overrides != model.Overrides{} && !formats.IsModel(j.Input.Path) && strings.EqualFold(filepath.Ext(c.Path), ".pov"):
		return errors.New("a flat scene keeps its own camera, sky and sun")
	case j.Frames.Shutter > 0:
		return errors.New("a model has no motion blur")
	}
	return nil
}

type run struct {
	*Conversion
	job     *job.Job
	console job.Console
	format  formats.Format
	outputs *outputs
	said    map[string]bool
}

// Run writes a file for each frame. The console, whose Note must be set,
// hears once of each thing that is approximated or left out.
func (c *Conversion) Run(ctx context.Context, j *job.Job, console job.Console) error {
	if err := c.Validate(j); err != nil {
		return err
	}
	outputs := newOutputs(j, c.Path)
	if _, err := outputs.target(j.Frames.From); err != nil {
		return err
	}
	r := &run{Conversion: c, job: j, console: console.Filled(), outputs: outputs, said: map[string]bool{}}
	r.format, _ = formats.Of(c.Path)
	var err error
	switch {
	case c.Bake:
		j.Lighting.Radiosity = true
		err = job.Light(ctx, j, console, func(frame int, scene *direct.Scene, indirect final.Indirect) error {
			return r.writeScene(ctx, frame, scene.Scene.Scene, func() tessellate.Lighter { return &lighter{whitted.NewTracer(scene), indirect} })
		})
	case formats.IsModel(j.Input.Path):
		err = r.convertModel(ctx)
	case strings.EqualFold(filepath.Ext(c.Path), ".pov"):
		err = r.flatten(ctx)
	default:
		err = job.Read(ctx, j, console, func(frame int, scene *scenes.Scene) error { return r.writeScene(ctx, frame, scene, nil) })
	}
	if errors.Is(err, context.Canceled) {
		err = job.ErrInterrupted
	}
	return cmp.Or(err, outputs.close())
}

func (r *run) writeScene(ctx context.Context, frame int, scene *scenes.Scene, newLighter func() tessellate.Lighter) error {
	options := r.Mesh
	options.Tight, options.Closed = !r.format.View, r.format.Solids
	options.Textures, options.VertexColors, options.NewLighter = r.format.Textures, r.format.VertexColors, newLighter
	options.Aspect = float64(r.job.View.Width) / float64(r.job.View.Height)
	if show := r.console.Progress; show != nil {
		options.Progress = func(share float64) { show(job.Progress{Frame: frame, Count: 1, Stage: "meshing", Share: share}) }
	}
	m, err := tessellate.Model(ctx, scene, options)
	if err != nil {
		return err
	}
	if !scene.Film.IsPlain() {
		m.Notes.Add("left out: the film's exposure, white balance and tone map")
	}
	return r.write(frame, m)
}

func (r *run) convertModel(ctx context.Context) error {
	frames := r.job.Frames
	m, err := r.job.Input.WholeModel()
	if err != nil {
		return err
	}
	r.job.Protect(m.Files...)
	for _, frame := range frames.Chosen() {
		if err = errors.Join(err, ctx.Err()); err != nil {
			break
		}
		if frames.Animated || frames.Clock != nil {
			err = r.write(frame, m.Posed(r.job.Request(frame).Time.Clock))
		} else {
			err = r.write(frame, m)
		}
	}
	return err
}

func (r *run) write(frame int, m *model.Model) error {
	target, err := r.outputs.target(frame)
	if err != nil {
		return err
	}
	if err := formats.Write(m, target); err != nil {
		return err
	}
	for _, line := range m.Notes.Lines() {
		r.note(line)
	}
	r.console.Done(fmt.Sprintf("wrote %s, with %d triangles", target.Path, m.Triangles()))
	return nil
}

func (r *run) note(line string) {
	if !r.said[line] {
		r.said[line] = true
		r.console.Note(line)
	}
}
