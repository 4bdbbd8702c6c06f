package path

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
	"irradia/internal/sampling"
	"irradia/trace/path/guiding"
)

// A guide is learned from about one path a pixel of the whole picture, whatever
// the region. Those paths are no part of the picture, so it adds no bias.
const (
	fewestLessons, mostLessons = 1 << 15, 1 << 18

	// With fewer paths a pixel, or fewer pixels, learning would cost more than it saves.
	guideFrom, guidedPixels = 16, 1 << 13

	lessonIndex = 1 << 30 // of such a path within its pixel
)

// train gives the integrator its guide, if it wants one and has none yet.
func (r *Integrator) train(ctx context.Context) error {
	pixels := r.scene.Width * r.scene.Height
	if r.guide != nil || !r.Guided || r.Samples < guideFrom || pixels < guidedPixels {
		return nil
	}
	// The first quarter finds the light, and guides the rest to it.
	lessons := min(max(pixels, fewestLessons), mostLessons)
	first, err := r.record(ctx, nil, 0, lessons/4)
	if err != nil {
		return err
	}
	rest, err := r.record(ctx, guiding.New(first), lessons/4, lessons)
	if err == nil {
		r.guide = guiding.New(append(rest, first...))
	}
	return err
}

// record returns the records of the lessons in [from, to), which follow a guide unless that is nil.
func (r *Integrator) record(ctx context.Context, guide *guiding.Guide, from, to int) ([]guiding.Record, error) {
	const chunk = 512
	s, found := r.scene, make([][]guiding.Record, (to-from)/chunk)
	err := parallel.For(ctx, r.Threads, len(found), func(worker, c int) {
		w := r.walker(worker)
		w.guide, w.records = guide, make([]guiding.Record, 0, 4*chunk)
		for i := from + c*chunk; i < from+(c+1)*chunk; i++ {
			u := sampling.Sobol(uint32(i), sampling.Seed(s.Seed).With(lessonIndex))
			w.trace(int(u.X*float64(s.Width)), int(u.Y*float64(s.Height)), lessonIndex+i)
		}
		found[c], w.records = w.records, nil
	})
	return slices.Concat(found...), err
}

// A turn is how a vertex has drawn its direction.
type turn struct {
	u       geom.Vec2
	density float64 // of u; 1 unless it was guided

	// Only matte surfaces are guided, and have the rest.
	albedo float64 // times the throughput from the vertex before; 0 for any other
	key    guiding.Key
	leaf   *guiding.Leaf // nil without a guide
}

// learn records what the ray of a turn has met: some lamps, and the light from the next turn's vertex.
func (w *walker) learn(t, next *turn, lamps float64, in *radiance) {
	light := in.seen.Add(in.glow)
	if next.albedo == 0 {
		light = in.total()
	}
	if seen := float32(lamps + light.MaxAbs()); seen < math.MaxFloat32 {
		w.records = append(w.records, guiding.Record{
			From: t.key, To: next.key, Light: seen, Albedo: float32(min(next.albedo, 1)), Density: float32(t.density), Bin: guiding.BinOf(t.u),
		})
	}
}
