package job

import (
	"context"
	"errors"

	"irradia/pretrace/shot"
)

// Spans lists, in rising order, the pre-trace's spans that may light the chosen frames.
func (j *Job) Spans() (spans []int) {
	first, last := j.Frames.First, j.Frames.Last
	for _, frame := range j.Frames.Chosen() {
		from, to := shot.SpansOf(frame, first, last)
		if len(spans) > 0 {
			from = max(from, spans[len(spans)-1]+1)
		}
		for span := from; span <= to; span++ {
			spans = append(spans, span)
		}
	}
	return spans
}

// StoreSpans writes to the job's cache file those of some spans in which only
// the camera moves. It reports whether there were any, and so a file.
func StoreSpans(ctx context.Context, j *Job, spans []int, console Console) (stored bool, stats *Stats, err error) {
	r := newRun(j, console)
	stats, err = r.finish(ctx, func() error {
		for _, span := range spans {
			if err := r.prepareSpan(ctx, span); err != nil {
				return err
			}
		}
		err := r.saveCache()
		if errors.Is(err, shot.ErrNothingToStore) {
			return nil
		}
		stored = err == nil && r.shot != nil
		return err
	})
	return stored, stats, err
}

func (r *run) prepareSpan(ctx context.Context, span int) error {
	frame := r.job.Frames.First + span*shot.SpanStep
	// The frame's own task reports an error in it, and the other frames go on.
	if _, err := r.loader.advance(ctx, frame); err != nil {
		return ctx.Err()
	}
	scene, err := r.loader.prepare(ctx, frame)
	if err != nil || !bounces(scene.Radiosity) {
		return err
	}
	if err := r.startShot(scene); err != nil {
		return err
	}
	defer r.stats.enter("pre-trace")()
	return r.shot.Prepare(ctx, span)
}
