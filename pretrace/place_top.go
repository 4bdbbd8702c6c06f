package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/whitted"
)

const (
	// dotsAcross and dotsDown are the size at which a dot is a pixel.
	dotsAcross, dotsDown = 640, 360

	// queriesPerReach is how many queries of the finest pass span the least reach.
	queriesPerReach = 3
)

// The passes that [Tier.cover] does not number. A pass's number seeds its jitter.
const (
	checkPass = -1 - iota
	hitsPass
	inViewPass
	shownPass
)

// pixelsPerDot grows with the picture, so that nine times the pixels take about twice the records.
func pixelsPerDot(scene *direct.Scene) float64 {
	const fewest = 0.6 // the queries of the finest pass are then a pixel apart
	return max(geom.Pow(float64(scene.Width*scene.Height)/(dotsAcross*dotsDown), 0.3), fewest)
}

// queryPicture casts camera rays, through mirrors and glass, on a jittered grid with the given step in
// dots. It returns the queries that keep accepts, and the number of rays. Only hitsPass samples clutter.
func (t *Tier) queryPicture(ctx context.Context, f *Frame, step float64, pass int, keep func(*query) bool) (kept []*query, all int, err error) {
	clutter, err := f.findClutter(ctx, t.plan.Top.MinReach)
	if err != nil {
		return nil, 0, err
	}
	perDot := pixelsPerDot(f.Scene)
	width, height := float64(f.Scene.Width), float64(f.Scene.Height)
	columns, rows := int(math.Ceil(width/(step*perDot))), int(math.Ceil(height/(step*perDot)))
	byRow := make([][]*query, rows)
	err = f.Each(ctx, rows, func(w *Worker, row int) {
		w.samples = w.samples[:0]
		for column := range columns {
			jitter := sampling.Seed(pass).With(uint64(row)).With(uint64(column)).Vec2()
			pixel := geom.Vec2{X: (float64(column) + jitter.X) * width / float64(columns), Y: (float64(row) + jitter.Y) * height / float64(rows)}
			if pass == hitsPass || !clutter.hides(w, pixel) {
				w.samples = append(w.samples, trace.CameraSample{Pixel: pixel})
			}
		}
		w.Tracer.SightCamera(w.samples, &w.seen)
		for n := range w.samples {
			sample := w.Tracer.ProbeAfter(&w.samples[n], &w.seen, n, t == t.plan.Deep)
			for i := range sample.Receivers {
				at := &sample.Receivers[i]
				w.query = query{at: at.Vertex, dot: dotAt(f.Scene, at) * perDot, weight: 1}
				if w.query.dot > 0 && w.query.dot < math.MaxFloat32 && keep(&w.query) {
					byRow[row] = append(byRow[row], new(w.query))
				}
			}
		}
	})
	return slices.Concat(byRow...), rows * columns, err
}

// dotAt is the side of the square of surface that a pixel shows. A faint
// reflection counts as seen from further away.
func dotAt(scene *direct.Scene, at *whitted.Receiver) float64 {
	const grazing, dim = 0.05, 0.1
	facing := max(math.Abs(at.Geometric.Dot(at.Dir)), grazing)
	return scene.Footprint(at.Distance) / math.Sqrt(facing*geom.Clamp(at.Weight.Max()/dim, 1.0/16, 1))
}

// cover runs passes over the picture, halving the spacing of sites from coarsest dots
// down to what leastReach needs, until the tier's records serve every query.
func (t *Tier) cover(ctx context.Context, f *Frame, coarsest, leastReach float64) error {
	const lastRounds = 3
	closest, finestStep := leastReach*0.5, t.MinReach/queriesPerReach
	for pass, spacing := 0, coarsest; ; pass, spacing = pass+1, spacing/2 {
		step, rounds := max(spacing*0.7, finestStep), 1
		if spacing < closest*1.5 {
			spacing, step, rounds = closest, finestStep, lastRounds
		}
		uncovered, _, err := t.queryPicture(ctx, f, step, pass, func(q *query) bool { return !t.covers(q) })
		for round := 0; round < rounds && err == nil && len(uncovered) > 0; round++ {
			uncovered, err = t.wave(ctx, f, uncovered, spacing)
		}
		if err != nil || spacing == closest {
			return err
		}
	}
}
