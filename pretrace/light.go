package pretrace

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/pretrace/gather"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/whitted"
)

// A Light is the indirect light of one frame. It is safe for concurrent use,
// and stores nothing when it is read.
type Light struct {
	layer  Layer
	stats  Stats
	misses atomic.Uint64

	// These serve a lookup that finds no good record.
	scene                  *direct.Scene
	settings, deepSettings Settings
	deep                   *deepLight
	targets                []gather.Target
	blackLevel             float64
	clutter                *clutter
	finished               func(*cache.SurfacePoint) (geom.RGB, bool) // nil if one bounce too many would show
	spare                  sync.Pool                                  // of *gather.Gatherer
}

// A Layer is a set of top records, and a filter over their light.
type Layer struct {
	Records *cache.Generation
	Filter  func(at *trace.Vertex, mean geom.RGB) geom.RGB // is applied to what the records give; may be nil
}

// Stats count the work behind a [Light].
type Stats struct {
	Records []int  // by generation; all but the last share their sites
	Rays    uint64 // cast by the pre-trace for this frame
	Misses  uint64 // lookups that found no good record and traced a fan of their own
}

// From manyBounces on, the last generation may stand for the one before it.
const manyBounces = 8

// Light returns the light of a frame: a layer, with the plan's deep tier where that has no record.
func (p *Plan) Light(ctx context.Context, f *Frame, layer Layer) (*Light, error) {
	deep := p.deepLight
	l := &Light{layer: layer, scene: f.Scene, settings: p.Top.Settings, deepSettings: p.Deep.Settings, deep: deep, targets: p.targets, blackLevel: p.blackLevel}
	if f.bounces() >= manyBounces {
		l.finished = layer.Records.Interpolate
	}
	l.stats.Records = append(slices.Repeat([]int{len(p.Deep.Sites)}, len(deep.Bounces.Generations)-1), len(layer.Records.Records))
	var err error
	l.clutter, err = f.findClutter(ctx, p.Top.MinReach)
	return l, err
}

// CountRays adds to the light's counts the rays cast in a frame that no other light has counted.
func (l *Light) CountRays(f *Frame) { l.stats.Rays += f.takeRays() }

// Stats returns the counts so far.
func (l *Light) Stats() Stats {
	stats := l.stats
	stats.Misses = l.misses.Load()
	return stats
}

// Stride implements [final.Smooth]. Below three pixels it would save nothing.
func (l *Light) Stride() int {
	if pixels := l.settings.MinReach * pixelsPerDot(l.scene) / 2; pixels >= 3 {
		return int(pixels)
	}
	return 1
}

// Mean implements [final.Indirect].
func (l *Light) Mean(t *whitted.Tracer, at *whitted.Receiver, pixel final.Pixel) geom.RGB {
	point := gather.PointOf(&at.Vertex)
	mean, deviation, ok := l.layer.Records.Estimate(&point)
	if !ok {
		return l.gatherAt(t, at, pixel)
	}
	trust := l.trustInOwnFan(at, &point, deviation/(mean.Luminance()+l.blackLevel))
	if l.layer.Filter != nil {
		mean = l.layer.Filter(&at.Vertex, mean)
	}
	if trust > 0 {
		mean = mean.Lerp(l.gatherAt(t, at, pixel), trust)
	}
	return mean
}

// SkyShare implements [final.SkyGatherer]. Where there is no record it goes by the deep tier.
func (l *Light) SkyShare(at *whitted.Receiver) (share geom.RGB) {
	point, total := gather.PointOf(&at.Vertex), 0.0
	for i, weight := range l.layer.Records.Serving(&point) {
		share, total = share.AddScaled(l.layer.Records.Records[i].Sky, weight), total+weight
	}
	if total > 0 {
		return share.Scale(1 / total)
	}
	generations := l.deep.Bounces.Generations
	if i := l.deep.records.Closest(&point, at.Point, math.Inf(1)); i >= 0 {
		return generations[0][i].Over(generations[len(generations)-1][i])
	}
	return share
}

// Behind implements [whitted.Coarse] with the deep tier.
func (l *Light) Behind(t *whitted.Tracer, from *trace.Vertex, footprint float64, receivers []whitted.Receiver, seed sampling.Seed) geom.RGB {
	g := l.gatherer(t)
	defer l.spare.Put(g)
	resolution := l.deepSettings.resolution(float64(footprint * pixelsPerDot(l.scene)))
	g.Begin(gather.Setup{From: *from, Seed: seed, Bounces: l.scene.Radiosity.Bounces, Deep: l.deep.records, Resolution: resolution, Finished: l.finished})
	return g.Behind(receivers, &l.deep.Bounces)
}

func (l *Light) gatherer(t *whitted.Tracer) *gather.Gatherer {
	g, ok := l.spare.Get().(*gather.Gatherer)
	if !ok {
		g = &gather.Gatherer{Scene: l.scene}
	}
	g.Tracer = t
	return g
}

// NewGuide implements [final.Guided].
func (l *Light) NewGuide() whitted.Guide { return &gather.Guide{Targets: l.targets} }
