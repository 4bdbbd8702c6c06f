package pretrace

import (
	"cmp"
	"context"
	"math"
	"slices"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/pretrace/gather"
)

// A deepLight holds all generations but the last.
type deepLight struct {
	records *cache.Generation // where the records are; their light is in the solution
	deepSolution
}

type deepSolution struct {
	Bounces gather.Bounces
	// By record, in the last generation, as in [gather.Estimate].
	Luminance, Noise []float64
	Flux             []float64 // as from fluxShares
}

// solveDeep traces the deep sites' fans and bounces light among them. A rough
// first solution gives the records' gradients, and the rays that max_sample dims.
func (p *Plan) solveDeep(ctx context.Context, f *Frame, records *cache.Generation) (deepSolution, error) {
	const rough, fine = 0.03, 2e-4 // the growth of the light at which each solution ends
	sites := p.Deep.Sites
	n := len(sites)
	terms, rows, gradients := make([][]gather.Term, n), make([]gather.Row, n), make([]geom.Vec2, n)
	out := deepSolution{Bounces: gather.Bounces{Gradients: make([]geom.Vec2, n)}, Luminance: make([]float64, n), Noise: make([]float64, n)}
	light, directions := &out.Bounces, make([]gather.Directions, n)
	eachFan := func(body func(w *Worker, i int)) error {
		return f.Each(ctx, n, func(w *Worker, i int) {
			if s := sites[i]; len(terms[i]) > 0 {
				w.Fan.Spread(&records.Records[i], s.seed, s.table, s.aims)
				body(w, i)
			}
		})
	}
	trace := func(w *Worker, i int) {
		p.traceFan(w, f, sites[i], records)
		terms[i] = slices.Clone(w.Terms)
	}
	firstRows := func(w *Worker, i int) { rows[i] = w.Row(terms[i], light, nil) }
	estimate := func(w *Worker, i int) {
		samples := w.Evaluate(light, f.bounces(), terms[i])
		directions[i] = w.Fan.Directions(&records.Records[i], samples)
		found := w.Fan.Integrate(&records.Records[i], samples, sites[i].minReach, p.blackLevel)
		luminance, gradient := found.Light.Mean.Luminance(), &found.Light.Translational
		if luminance > 0 {
			gradients[i] = geom.Vec2{X: gradient[0].Luminance() / luminance, Y: gradient[1].Luminance() / luminance}
		}
		out.Luminance[i], out.Noise[i] = luminance, found.Noise
	}
	finalRows := func(w *Worker, i int) {
		rows[i] = w.Row(terms[i], light, w.ClampScales(terms[i], light, max(f.bounces()-1, 1)))
	}

	// Once the context is done, each of these returns at once.
	if err := cmp.Or(f.Each(ctx, n, trace), eachFan(firstRows), f.iterate(ctx, light, rows, rough), eachFan(estimate)); err != nil {
		return out, err
	}
	light.Gradients, light.Directions = gradients, directions
	err := cmp.Or(eachFan(finalRows), f.iterate(ctx, light, rows, fine))
	out.Flux = fluxShares(rows, out.Luminance, p.inView, gather.Reach(f.Scene, f.bounces())-1)
	return out, err
}

// iterate replaces b's generations by Jacobi iterations of the rows, one for each number of
// bounces short of the limit. It stops early once the light grows by less than the share tolerance.
func (f *Frame) iterate(ctx context.Context, b *gather.Bounces, rows []gather.Row, tolerance float64) error {
	b.Generations = nil
	for generation := range f.bounces() {
		next := make([]geom.RGB, len(rows))
		if err := f.Each(ctx, len(rows), func(_ *Worker, i int) { next[i] = f.Scene.Habits.Tone(rows[i].Times(b)) }); err != nil {
			return err
		}
		if b.Generations = append(b.Generations, next); generation > 2 && growth(b.Generations[generation-1], next) < tolerance {
			break
		}
	}
	return nil
}

// growth is the mean growth of the records' light, each relative to itself, so
// that dark corners count as much as bright ones.
func growth(before, after []geom.RGB) float64 {
	sum := 0.0
	for i := range after {
		if now := after[i].Max(); now > 0 {
			sum += after[i].Sub(before[i]).Max() / now
		}
	}
	return sum / float64(max(len(after), 1))
}

// usualNoise is about that of a record in a room lit through a window.
const usualNoise = 1.5

// at returns the luminance and the noise that the deep sites around a point have measured. If there are none, the luminance is negative.
func (l *deepLight) at(point *cache.SurfacePoint) (luminance, noise float64) {
	total := 0.0
	for number, weight := range l.records.Serving(point) {
		luminance, noise, total = luminance+float64(weight*l.Luminance[number]), noise+float64(weight*geom.Square(l.Noise[number])), total+weight
	}
	if total == 0 {
		return -1, usualNoise
	}
	return luminance / total, math.Sqrt(noise / total)
}
