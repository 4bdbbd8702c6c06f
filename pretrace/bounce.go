package pretrace

import (
	"context"

	"irradia/internal/geom"
	"irradia/internal/parallel"
)

// bounced holds the light that each deep record passes on, by generation.
// Generation 0 has seen direct light only. The list ends early if further
// generations would not differ.
type bounced [][]geom.RGB

// radiance evaluates a term of a record in the given generation.
func (b bounced) radiance(t *term, generation int) geom.RGB {
	before := generation - int(t.delay) - 1
	switch {
	case before < -1:
		return geom.RGB{}
	case before < 0 || t.source < 0:
		return t.light.wide()
	}
	return t.light.wide().Add(t.albedo.wide().Mul(b[min(before, len(b)-1)][t.source]))
}

// A row is the rays of a deep record: a row of the sparse matrix that takes one generation to the next.
type row struct {
	terms  []term
	shares []float32 // by ray
}

// settled is the relative change below which generations no longer matter.
const settled = 2e-4

// bounce computes up to the given number of generations from rows, with no rays.
func (m *moment) bounce(ctx context.Context, rows []row, generations int) (bounced, error) {
	var all bounced
	for generation := range generations {
		next := make([]geom.RGB, len(rows))
		err := parallel.Chunks(ctx, len(m.gatherers), len(rows), 64, func(_, low, high int) {
			for i := low; i < high; i++ {
				var mean geom.RGB
				for j := range rows[i].terms {
					t := &rows[i].terms[j]
					mean = mean.AddScaled(m.stage.Limit(all.radiance(t, generation)), float64(rows[i].shares[t.ray]))
				}
				next[i] = m.stage.Tone(mean)
			}
		})
		if err != nil {
			return nil, err
		}
		if all = append(all, next); generation > 1 && change(all[generation-1], next) < settled {
			break
		}
	}
	return all, nil
}

// change is the mean growth of the records' light, each relative to itself, so
// that dark corners count as much as bright ones.
func change(before, after []geom.RGB) float64 {
	sum := 0.0
	for i := range after {
		if now := after[i].Max(); now > 0 {
			sum += after[i].Sub(before[i]).Max() / now
		}
	}
	return sum / float64(max(len(after), 1))
}
