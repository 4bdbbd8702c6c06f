package pretrace

import (
	"irradia/cache"
	"irradia/internal/geom"
	"irradia/pretrace/gather"
	"irradia/trace/final"
	"irradia/trace/whitted"
)

// ownRays is the size of the fan with which a pixel gathers by itself.
func (l *Light) ownRays(at *whitted.Receiver) float64 {
	return float64(float64(l.settings.Rays) / 2 * min(at.Weight.Max()*2, 1))
}

// trustInOwnFan returns the weight that a pixel's own fan should get beside the records, which are off by about a share of their light.
// It is 0 unless the fan would be by far the better. That is so in a crevice, or under a wedge, where light changes within the least reach.
func (l *Light) trustInOwnFan(at *whitted.Receiver, point *cache.SurfacePoint, off float64) float64 {
	const (
		visible = 6    // times the tolerance
		grain   = 0.06 // more noise would look worse than the blur of the records
	)
	if !(off > visible*l.settings.Tolerance) {
		return 0
	}
	_, noise := l.deep.at(point)
	if noise /= geom.Pow(l.ownRays(at), 0.75); noise > min(off/2, grain) {
		return 0
	}
	return off * off / (geom.Square(off) + geom.Square(noise))
}

// gatherAt serves what is too small or too rough for records to pay.
func (l *Light) gatherAt(t *whitted.Tracer, at *whitted.Receiver, pixel final.Pixel) geom.RGB {
	l.misses.Add(1)
	g := l.gatherer(t)
	defer l.spare.Put(g)

	rays, detail := l.ownRays(at), l.scene.Footprint(at.Distance)
	if l.clutter.at(pixel.At) {
		rays /= 8
	}
	if pixel.Extra {
		rays, detail = rays/float64(max(t.Count, 4)), detail/8
	}
	// The seed comes from the site that would lie here, so it holds still on the surface.
	seed := nearestLatticePoint(&at.Vertex, detail).seed.With(l.scene.Seed)
	record, table, bounces := recordAt(&at.Vertex, seed), gather.TableNear(rays), l.scene.Radiosity.Bounces
	g.Fan.Spread(&record, seed, table, gather.AimsFor(&record, l.targets, table.Len()))
	resolution := l.deepSettings.resolution(dotAt(l.scene, at) * pixelsPerDot(l.scene))
	g.Begin(gather.Setup{From: at.Vertex, Seed: seed, Bounces: bounces, Deep: l.deep.records, Resolution: resolution, Finished: l.finished})
	g.FollowAll()
	return g.Fan.Mean(g.Evaluate(&l.deep.Bounces, bounces, g.Terms))
}
