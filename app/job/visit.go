package job

import (
	"cmp"
	"context"

	"irradia/scenes"
	"irradia/trace/direct"
	"irradia/trace/final"
)

// Read hands over each frame's scene.
func Read(ctx context.Context, j *Job, console Console, receive func(frame int, scene *scenes.Scene) error) error {
	r := newRun(j, console)
	return r.visit(ctx, func(ctx context.Context, frame int) error {
		t, err := r.loader.advance(ctx, frame)
		if err != nil {
			return err
		}
		if err := t.Scene.Images.Check(); err != nil {
			return err
		}
		if err := r.commit(t.Effects, false); err != nil {
			return err
		}
		return receive(frame, t.Scene)
	})
}

// Light hands over each frame ready for rays, with its indirect light, which is nil if there is none.
func Light(ctx context.Context, j *Job, console Console, receive func(frame int, scene *direct.Scene, indirect final.Indirect) error) error {
	r := newRun(j, console)
	return r.visit(ctx, func(ctx context.Context, frame int) error {
		return r.withFrame(ctx, frame, func(t *snapshot) error {
			if !bounces(t.prepared.Radiosity) {
				return receive(frame, t.prepared, nil)
			}
			if err := r.startShot(t.prepared); err != nil {
				return err
			}
			light, err := r.light(ctx, frame)
			if err != nil {
				return err
			}
			return cmp.Or(receive(frame, t.prepared, light), t.Scene.Images.Err())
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
