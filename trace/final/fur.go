package final

import "irradia/trace"

func (w *worker) showsFibre(s *sample) bool {
	return s.patch.surface != nil && w.scene.IsFibre(s.patch.surface)
}

// furry reports whether fibres show in a pixel, or on both sides of it.
func (w *worker) furry(x, y int) bool {
	if !w.scene.HasFibres() {
		return false
	}
	shows := func(x, y int) bool { return w.showsFibre(w.grid.at(x, y)) }
	return shows(x, y) || shows(x-1, y) && shows(x+1, y) || shows(x, y-1) && shows(x, y+1)
}

// sampleFur returns a pixel of fibres. Each ray meets another, so looking for patches first would only double the rays.
func (w *worker) sampleFur(x, y int, centre *sample) *sample {
	w.continueFrom(centre)
	w.addCompressed(centre, 1)
	count := w.Antialias.Samples / 2
	for i := 1; i < count; i++ {
		c := w.scene.PixelSample(x, y, i)
		c = trace.CameraSample{Pixel: c.Pixel, Seed: c.Seed, Index: i, Count: count}
		w.develop(w.spare, w.look(c), c.Seed)
		w.shareGloss(x, y, w.spare)
		w.addCompressed(w.spare, 1)
	}
	return w.expandedMean(centre)
}
