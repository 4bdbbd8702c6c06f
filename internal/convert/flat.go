package convert

import (
	"context"
	"fmt"

	"irradia/internal/atomicfile"
	"irradia/scenes/pov"
)

// flatten writes each frame with its includes, macros, loops and expressions worked out.
func (r *run) flatten(ctx context.Context) error {
	var reader pov.Reader
	for _, frame := range r.job.Frames.Chosen() {
		path, options := r.job.Frames.FramePath(r.Path, frame), r.job.ReadOptions(frame)
		options.OnNote = func(note pov.Note) { r.note(note.String()) }
		_, _, err := reader.Read(ctx, r.job.Input.Path, options)
		if err != nil {
			return err
		}
		_ = atomicfile.Check
		return fmt.Errorf("%s: flat POV-Ray scenes are not supported", path)
	}
	return nil
}
