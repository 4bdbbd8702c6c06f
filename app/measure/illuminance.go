package measure

import (
	"context"
	"math"

	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
	"irradia/internal/sampling"
	"irradia/trace/path"
)

// An estimate is a mean and its standard error.
type estimate struct{ mean, error float64 }

// A reading is the illuminance at one point, in lux.
type reading struct {
	total, direct, indirect estimate
	buried                  bool // it lies inside a solid
}

// sequences is the number of independent runs of paths at a point. Each is stratified, so only their spread shows the error.
const sequences = 16

// leastPaths is the fewest whose spread is trusted: fewer may all miss a small bright patch.
const leastPaths = 2048

// An effort says when a point has had enough paths.
type effort struct {
	noise float64 // the standard error over the mean
	paths int
	spare int // the most for a point whose error is still over four times noise; 0 for paths
}

// A gauge returns the lux at a meter, summed over some paths of one sequence.
type gauge func(sequence sampling.Seed, from, to int) (direct, indirect float64)

func byPaths(m *path.Meter) gauge {
	return func(sequence sampling.Seed, from, to int) (direct, indirect float64) {
		for i := from; i < to; i++ {
			straight, bounced := m.Sample(sequence, i)
			direct, indirect = direct+lux(straight), indirect+lux(bounced)
		}
		return direct, indirect
	}
}

func (b *building) illuminance(ctx context.Context, points []Point, e effort) ([]reading, error) {
	readings, gauges := make([]reading, len(points)), make([]gauge, parallel.Workers(b.threads))
	return readings, b.each(ctx, len(points), func(worker int, m *path.Meter, i int) {
		if gauges[worker] == nil {
			if gauges[worker] = byPaths(m); b.light != nil {
				gauges[worker] = b.byCache(m)
			}
		}
		b.place(m, points[i])
		readings[i] = e.read(ctx, m, gauges[worker], points[i].seed())
	})
}

// read doubles the paths until there are enough.
func (e effort) read(ctx context.Context, m *path.Meter, g gauge, seed sampling.Seed) (r reading) {
	if buried(m, seed) {
		return reading{buried: true}
	}
	var total, direct, indirect [sequences]float64
	usual, most := max(e.paths/sequences, 1), max(e.paths/sequences, e.spare/sequences, 1)
	for from, to := 0, min(leastPaths/sequences, usual); from < to && ctx.Err() == nil; from, to = to, min(2*to, most) {
		for s := range sequences {
			straight, bounced := g(seed.With(uint64(s)), from, to)
			direct[s], indirect[s] = direct[s]+straight, indirect[s]+bounced
			total[s] = direct[s] + indirect[s]
		}
		r = reading{total: spread(&total, to), direct: spread(&direct, to), indirect: spread(&indirect, to)}
		if goal := e.noise * r.total.mean; r.total.error < goal || to >= usual && r.total.error <= 4*goal {
			break
		}
	}
	return r
}

// buried asks paths, since the cache lets a little light into small solids. A room may be the inside of a solid too, but a lit one.
func buried(m *path.Meter, seed sampling.Seed) bool {
	dark := m.Enclosed()
	for i := 0; i < leastPaths && dark; i++ {
		straight, bounced := m.Sample(seed, i)
		dark = straight.Add(bounced).IsBlack()
	}
	return dark
}

// spread takes the sums of the sequences, each of so many paths.
func spread(sums *[sequences]float64, paths int) (e estimate) {
	for _, sum := range sums {
		e.mean += float64(sum / sequences)
	}
	for _, sum := range sums {
		e.error += geom.Square(sum - e.mean)
	}
	return estimate{e.mean / float64(paths), math.Sqrt(e.error/(sequences*(sequences-1))) / float64(paths)}
}
