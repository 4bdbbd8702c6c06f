package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/cache"
	"irradia/internal/geom"
)

// denoise averages the mean of each top record with its neighbours' extrapolations to it, where
// they differ by no more than their noise. This bilateral filter takes the mottle off flat walls.
func (p *Plan) denoise(ctx context.Context, f *Frame, records []cache.Record) error {
	const (
		wider      = 2.2 // the filter's radius, over a record's reach
		deviations = 3   // a greater difference is no noise
	)
	wide := slices.Clone(records)
	for i := range wide {
		wide[i].Reach *= wider
	}
	around := cache.Freeze(wide)
	variances, err := p.variances(ctx, f, around)
	if err != nil {
		return err
	}
	return f.Each(ctx, len(records), func(_ *Worker, i int) {
		r, s := &wide[i], p.Top.Sites[i]
		brightness := r.Light.Mean.Luminance() + p.blackLevel
		if !s.gathered() || !(brightness > 0) {
			return
		}
		var shift geom.RGB
		total := 0.0
		for j, weight := range around.Serving(&r.SurfacePoint) {
			if !p.Top.Sites[j].gathered() {
				continue
			}
			other := &wide[j]
			offset := r.Point.Sub(other.Point)
			// By the trapezoid rule, as in interpolation.
			there, here := other.Light.At(offset, r.Normal), r.Light.At(offset.Neg(), other.Normal)
			residual := there.Sub(r.Light.Mean).Add(other.Light.Mean.Sub(here)).Scale(0.5)
			// Both must judge the pair alike, or bright records would sink and dark ones not rise.
			noise := deviations * deviations * (variances[i] + variances[j])
			similarity := geom.Square(max(1-residual.Mul(residual).Luminance()/noise, 0))
			// A much wider or finer record holds other detail.
			weight = float64(weight * similarity * min(r.Reach/other.Reach, other.Reach/r.Reach) * float64(p.Top.Sites[j].table.Len()))
			shift, total = shift.AddScaled(residual, weight), total+weight
		}
		if total > 0 {
			records[i].Light.Mean = r.Light.Mean.AddScaled(shift, 1/total)
		}
	})
}

// variances returns that of each top record's luminance. One that has missed
// a small source thinks itself quiet, so it takes its neighbours' if that is greater.
func (p *Plan) variances(ctx context.Context, f *Frame, around *cache.Generation) ([]float64, error) {
	sites, variances := p.Top.Sites, make([]float64, len(around.Records))
	measured := func(i int) float64 {
		return geom.Square(sites[i].Deviation * (around.Records[i].Light.Mean.Luminance() + p.blackLevel))
	}
	return variances, f.Each(ctx, len(variances), func(_ *Worker, i int) {
		if !sites[i].gathered() {
			return
		}
		sum, total := 0.0, 0.0
		for j, weight := range around.Serving(&around.Records[i].SurfacePoint) {
			if sites[j].gathered() {
				sum, total = sum+float64(weight*measured(j)*sites[j].precision()), total+weight
			}
		}
		variances[i] = max(sum/(total*sites[i].precision()), measured(i))
	})
}

// precision grows as the variance of a site's light falls with its rays.
func (s *Site) precision() float64 { return float64(s.table.Len()) * math.Sqrt(float64(s.table.Len())) }
