package pretrace

import (
	"context"
	"math"
	"math/bits"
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

// The passes over the picture. A pass's number seeds its jitter.
const (
	checkPass = -1 - iota
	hitsPass
	inViewPass
	finestPass
)

// pixelsPerDot grows with the picture, so that nine times the pixels take about twice the records.
func pixelsPerDot(scene *direct.Scene) float64 {
	const fewest = 0.6 // the queries of the finest pass are then a pixel apart
	return max(geom.Pow(float64(scene.Width*scene.Height)/(dotsAcross*dotsDown), 0.3), fewest)
}

// queryPicture casts camera rays, through mirrors and glass, on a jittered grid with the given step in
// dots. It returns their queries, and the number of rays. Only hitsPass samples clutter.
func (t *Tier) queryPicture(ctx context.Context, f *Frame, step float64, pass int) (queries []*query, all int, err error) {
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
		found := make([]query, 0, columns)
		for n := range w.samples {
			sample := w.Tracer.ProbeAfter(&w.samples[n], &w.seen, n, t == t.plan.Deep)
			column := int(w.samples[n].Pixel.X * float64(columns) / width)
			for i := range sample.Receivers {
				at := &sample.Receivers[i]
				if dot := float64(dotAt(f.Scene, at) * perDot); dot > 0 && dot < math.MaxFloat32 {
					found = append(found, query{at: at.Vertex, dot: dot, weight: 1, level: uint8(bits.TrailingZeros(uint(row | column)))})
				}
			}
		}
		for i := range found {
			byRow[row] = append(byRow[row], &found[i])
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

// finestQueries returns the queries from which the top sites of a frame are placed. They are cast once, and coarser passes take some of them.
func (t *Tier) finestQueries(ctx context.Context, f *Frame) (queries []*query, err error) {
	if f.queries == nil {
		f.queries, _, err = t.queryPicture(ctx, f, t.finestStep(), finestPass)
	}
	return f.queries, err
}

func (t *Tier) finestStep() float64 { return t.MinReach / queriesPerReach }

// cover runs passes over the picture, halving the spacing of sites from coarsest dots
// down to what leastReach needs, until the tier's records serve every query.
func (t *Tier) cover(ctx context.Context, f *Frame, coarsest, leastReach float64) error {
	const lastRounds = 3
	all, err := t.finestQueries(ctx, f)
	closest := leastReach * 0.5
	for spacing, last := coarsest, false; !last && err == nil; spacing /= 2 {
		level, rounds := uint8(max(math.Ilogb(spacing/t.finestStep()), 0)), 1
		if last = spacing < closest*1.5; last {
			spacing, level, rounds = closest, 0, lastRounds
		}
		uncovered := slices.DeleteFunc(slices.Clone(all), func(q *query) bool { return q.level < level })
		for round := 0; round < rounds && err == nil && len(uncovered) > 0; round++ {
			uncovered, err = t.wave(ctx, f, uncovered, spacing)
		}
	}
	return err
}
