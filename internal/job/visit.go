package job

import (
	"context"
	"path/filepath"
	"strings"

	"irradia/scenes"
	"irradia/trace"
)

// FramePath returns the name that a frame's file gets, as in POV-Ray.
func (f Frames) FramePath(path string, frame int) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + f.Suffix(frame) + extension
}

// Watch is like [Render], but also tells what each picture shows. Paths traced with different seeds have independent noise.
func Watch(ctx context.Context, j *Job, console Console, seed uint64, receive func(*Picture, *scenes.Scene) error) error {
	r := newRun(j, console)
	return r.visit(ctx, func(ctx context.Context, frame int) error {
		for moment := frame * j.Frames.perFrame(); moment < (frame+1)*j.Frames.perFrame() && seed != 0; moment++ {
			if stage, err := r.reel.stage(ctx, moment); err == nil { // an error waits for its turn
				stage.Seed = seed
			}
		}
		return r.renderFrame(ctx, frame, func(p *Picture, t *take) error { return receive(p, t.scene) })
	})
}

// Read hands over each frame's scene.
func Read(ctx context.Context, j *Job, console Console, receive func(frame int, scene *scenes.Scene) error) error {
	r := newRun(j, console)
	return r.visit(ctx, func(ctx context.Context, frame int) error {
		t, err := r.reel.turn(ctx, frame*j.Frames.perFrame())
		if err != nil {
			return err
		}
		if err := t.report.Commit(); err != nil {
			return err
		}
		return receive(frame, t.scene)
	})
}

// Light hands over each moment ready for rays, with its indirect light, which is nil if there is none.
func Light(ctx context.Context, j *Job, console Console, receive func(frame int, stage *trace.Stage, indirect trace.Indirect) error) error {
	r := newRun(j, console)
	return r.visit(ctx, func(ctx context.Context, frame int) error {
		return r.eachMoment(ctx, frame, func(moment int, t *take) error {
			if !bounces(t.stage.Radiosity) {
				return receive(frame, t.stage, nil)
			}
			if err := r.startShot(t.stage); err != nil {
				return err
			}
			light, err := r.light(ctx, moment)
			if err != nil {
				return err
			}
			return receive(frame, t.stage, light)
		})
	})
}

func (r *run) visit(ctx context.Context, do func(ctx context.Context, frame int) error) error {
	_, err := r.finish(ctx, func() error {
		if err := r.checkCache(); err != nil {
			return err
		}
		return r.eachFrame(ctx, do)
	})
	return err
}
