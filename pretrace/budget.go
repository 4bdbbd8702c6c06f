package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/pretrace/gather"
)

// A typical record lights usualShown dots, and has Settings.Rays.
const usualShown = 30

// shareRays gives new top sites their rays, where they lower the picture's error most. A record's error falls with the
// 3/4 power of its rays, and shows on the dots that it lights, as far as their light is indirect.
//
// In a picture full of detail all get fewer, so that its cost does not grow with the detail, which hides the noise.
//
// The noise must not come from the rays that make the record's own mean: those
// that missed a small source would be trusted, and light would be lost.
func (p *Plan) shareRays(ctx context.Context, f *Frame, sites []*Site) error {
	const (
		fewest, most = 0.14, 16 // times Rays
		dotsPerFan   = 20       // the budget of a round is a typical fan for so many dots
		quiet        = 0.3      // of Tolerance: a record needs no smaller error
		fewestDots   = 60000    // a small picture costs little anyway
		freeFans     = 300      // so few take no time to speak of
	)
	if err := p.measureShown(ctx, f, sites); err != nil {
		return err
	}
	wanted, enough, cast := make([]float64, len(sites)), make([]float64, len(sites)), make([]float64, len(sites))
	err := f.Each(ctx, len(sites), func(_ *Worker, i int) {
		s := sites[i]
		_, noise := p.deepLight.at(&s.Record.SurfacePoint)
		// The least sum of squared errors would take the powers 0.4 and 0.8. These trust the measured noise a little less.
		worth := float64(geom.Pow(s.shown/usualShown, 0.5) * geom.Pow(s.indirect*noise/usualNoise, 0.7))
		enough[i] = geom.Pow(s.indirect*noise/(quiet*p.Top.Tolerance), 4.0/3) / float64(p.Top.Rays)
		wanted[i] = min(worth, enough[i])
		cast[i] = float64(wanted[i] * (1 + gather.AimedShare(&s.Record, p.targets)))
	})
	total := 0.0
	for _, rays := range cast {
		total += rays
	}
	dots := float64(f.Scene.Width*f.Scene.Height) / geom.Square(pixelsPerDot(f.Scene))
	p.thrift = min(max(dots, fewestDots)/dotsPerFan/total, p.thrift)
	for i, s := range sites {
		fans := max(wanted[i]*p.thrift, min(wanted[i]*freeFans/total, enough[i]))
		s.table = gather.TableNear(float64(p.Top.Rays) * geom.Clamp(fans, fewest, most))
	}
	return err
}

// measureShown finds how many dots of a frame some sites light, and the share of the light there that is indirect.
func (p *Plan) measureShown(ctx context.Context, f *Frame, sites []*Site) error {
	const unseen = 2 // dots that a site may light between the queries
	queries, err := p.Top.finestQueries(ctx, f)
	if err != nil {
		return err
	}
	type part struct {
		site             int
		weight, indirect float64
	}
	const chunk = 256
	parts := make([][]part, (len(queries)+chunk-1)/chunk)
	err = f.Each(ctx, len(parts), func(w *Worker, c int) {
		for i := c * chunk; i < min((c+1)*chunk, len(queries)); i++ {
			at, first, total := gather.PointOf(&queries[i].at), len(parts[c]), 0.0
			for number, weight := range p.Top.Frozen.Serving(&at) {
				total += weight
				if p.Top.Sites[number].pending() {
					parts[c] = append(parts[c], part{site: number, weight: weight})
				}
			}
			if len(parts[c]) == first {
				continue
			}
			indirect := p.indirectShare(w, queries[i], sampling.Seed(i).With(0))
			for j := first; j < len(parts[c]); j++ {
				parts[c][j].weight, parts[c][j].indirect = float64(parts[c][j].weight*geom.Square(p.Top.finestStep())/total), indirect
			}
		}
	})
	for _, s := range sites {
		s.shown, s.indirect = unseen, unseen
	}
	for _, one := range slices.Concat(parts...) {
		if s := p.Top.Sites[one.site]; s.Home == f {
			s.shown, s.indirect = s.shown+one.weight, s.indirect+float64(one.weight*one.indirect*one.indirect)
		}
	}
	for _, s := range sites {
		s.indirect = math.Sqrt(s.indirect / s.shown)
	}
	return err
}

// indirectShare returns about how much of a query's light is indirect.
func (p *Plan) indirectShare(w *Worker, q *query, seed sampling.Seed) float64 {
	const least = 0.125 // indirect light may also be looked at by itself
	if q.indirect == 0 {
		q.indirect = 1
		if direct := w.Tracer.Irradiance(&q.at, seed, true).Luminance(); direct > 0 {
			if mean, _ := p.deepLight.at(new(gather.PointOf(&q.at))); mean >= 0 {
				q.indirect = float32(max(mean/(mean+direct), least))
			}
		}
	}
	return float64(q.indirect)
}
