package path

import "irradia/trace"

// scatterUnder is [walker.scatter] for a surface with translucent layers, through which it takes random walks.
func (w *walker) scatterUnder(path *trace.PathState, sum *radiance) {
	at, entry := &w.at, w.at.Vertex
	w.layers, at.Subsurface = append(w.layers[:0], at.Subsurface...), at.Subsurface[:0]
	for _, layer := range w.layers {
		at.TakeFromMatte(layer.Weight)
	}
	w.scatter(path, 1, true, 0, sum)
	for i, layer := range w.layers {
		out := *path
		out.Seed = path.Seed.With(trace.SubsurfaceStream).With(uint64(i))
		if exit := w.WalkUnder(&entry, &layer, out.Seed.With(0), &w.hit); !exit.Weight.IsBlack() {
			at.Emerge(&exit, exit.Weight.Mul(layer.Weight.Over(layer.Albedo)))
			w.scatter(&out, 1, true, 0, sum)
		}
	}
}
