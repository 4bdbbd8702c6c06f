package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace/scout"
)

// PatchEdge is the most that one place adds to [Frame.Bend]. More is the edge of a patch that passes, whose light has only moved on a little.
const PatchEdge = 0.1

// Bend follows the direct light at the frame's bright patches through a run of frames that have its objects.
// It returns how far that strays, at worst, from a steady change between the first frame and the last, as a share of itself.
func (f *Frame) Bend(ctx context.Context, run []*Frame) (worst float64, err error) {
	const most = 512
	landings, err := f.landings(ctx)
	if err != nil {
		return 0, err
	}
	landings = slices.DeleteFunc(slices.Clone(landings), func(l scout.Landing) bool { return !l.Seen || l.Sky > 0 })
	n := min(len(landings), most)
	landing := func(i int) *scout.Landing { return &landings[i*len(landings)/n] }
	seen := make([][most]float64, len(run))
	for k, in := range run {
		if err := in.Each(ctx, n, func(w *Worker, i int) { seen[k][i] = w.luminanceAt(landing(i), sampling.Seed(i)) }); err != nil {
			return 0, err
		}
	}
	for k, last := 1, len(run)-1; k < last; k++ {
		bend, all := 0.0, math.SmallestNonzeroFloat64
		for i := range n {
			got, want := seen[k][i], geom.Lerp(seen[0][i], seen[last][i], float64(k)/float64(last))
			if level := max(got, want); level > 0 {
				// Of two patches with the same power, the smaller and brighter casts the sharper glow.
				weight := float64(landing(i).Power * math.Sqrt(level))
				bend, all = bend+float64(weight*min(math.Abs(got-want)/level, PatchEdge)), all+weight
			}
		}
		worst = max(worst, bend/all)
	}
	return worst, nil
}

// luminanceAt returns the direct light that is seen from just above a landing's place.
func (w *Worker) luminanceAt(l *scout.Landing, seed sampling.Seed) float64 {
	const height = 64 // margins
	from := l.Vertex
	from.Point, from.Surface = l.Point.AddScaled(l.Geometric, height*l.Margin), &w.Scene.World.Surfaces[l.Surface.Index]
	from.Normal, from.Geometric = l.Geometric.Neg(), l.Geometric.Neg()
	return w.Tracer.Gather(&from, from.Normal, seed).Light.Luminance()
}
