package pretrace

import (
	"context"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/pretrace/gather"
	"irradia/trace"
	"irradia/trace/whitted"
)

// ForProbes returns the light of a frame with no top tier, which is all that [Light.Probe] needs.
func ForProbes(ctx context.Context, f *Frame, settings Settings) (*Light, error) {
	p := NewPlan([]*Frame{f}, Options{Settings: settings})
	if err := p.BuildDeep(ctx); err != nil {
		return nil, err
	}
	return p.Light(ctx, f, Layer{Records: p.Top.Frozen})
}

// Probe gathers a fan of about so many rays, at a point that need lie on no surface. It returns
// the mean radiance from the gathered skies, which is direct light, and that of all else.
// Finest is as in [gather.Resolution].
func (l *Light) Probe(t *whitted.Tracer, at *trace.Vertex, seed sampling.Seed, rays int, finest float64) (sky, indirect geom.RGB) {
	g := l.gatherer(t)
	defer l.spare.Put(g)
	record, table, bounces := recordAt(at, seed), gather.TableNear(float64(rays)), l.scene.Radiosity.Bounces
	g.Fan.Spread(&record, seed.With(gatherStream), table, gather.AimsFor(&record, l.targets, table.Len()))
	resolution := gather.Resolution{Finest: finest, Spread: l.deepSettings.Spread}
	g.Begin(gather.Setup{From: *at, Seed: seed, Bounces: bounces, Deep: l.deep.records, Resolution: resolution})
	g.FollowAll()
	sky = g.Fan.Mean(g.Evaluate(&l.deep.Bounces, 0, g.Terms))
	return sky, g.Fan.Mean(g.Evaluate(&l.deep.Bounces, bounces, g.Terms)).Sub(sky)
}
