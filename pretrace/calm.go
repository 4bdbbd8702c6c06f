package pretrace

import (
	"context"
	"slices"

	"irradia/cache"
	"irradia/internal/geom"
)

// calm averages each record's mean with what its neighbours foretell of it,
// where they differ by no more than their noise. That takes the mottle off flat walls.
func (p *span) calm(ctx context.Context, m *moment, records []cache.Record) error {
	const wider, deviations = 2.2, 3
	wide := slices.Clone(records)
	for i := range wide {
		wide[i].Reach *= wider
	}
	around := cache.Freeze(wide)
	return m.each(ctx, len(records), func(_ *gatherer, i int) {
		r, s := &wide[i], p.top.sites[i]
		brightness := r.Light.Mean.Luminance() + p.dark
		if !s.filled() || !(brightness > 0) {
			return
		}
		var shift geom.RGB
		total := 0.0
		for j, weight := range around.Serving(&r.Spot) {
			other := &wide[j]
			offset := r.Point.Sub(other.Point)
			// By the trapezoid rule, as in interpolation.
			there, here := other.Light.At(offset, r.Normal), r.Light.At(offset.Neg(), other.Normal)
			miss := there.Sub(r.Light.Mean).Add(other.Light.Mean.Sub(here)).Scale(0.5)
			noise := (geom.Square(s.deviation) + geom.Square(p.top.sites[j].deviation)) * geom.Square(deviations*brightness)
			likeness := geom.Square(max(1-miss.Mul(miss).Luminance()/noise, 0))
			// A much wider or finer record holds other detail.
			weight = float64(weight * likeness * min(r.Reach/other.Reach, other.Reach/r.Reach))
			shift, total = shift.AddScaled(miss, weight), total+weight
		}
		if total > 0 {
			records[i].Light.Mean = r.Light.Mean.AddScaled(shift, 1/total)
		}
	})
}
