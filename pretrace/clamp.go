package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
)

var tClamp, tTurn, tAgree, tSig = tune("clamp", 1), tune("turn", 0.35), tune("agree", 0.04), tune("sig", 2)

// A limit is the most that a site may reach, in the light of one neighbour.
type limit struct {
	site  *site
	reach float64
}

// clamp shortens reaches by what the given sites and the frozen records tell
// each other. All limits come from the reaches before it, so order cannot matter.
func (t *tier) clamp(ctx context.Context, m *moment, sites []*site) error {
	limits := make([][]limit, len(sites))
	err := m.each(ctx, len(sites), func(_ *gatherer, i int) {
		s := sites[i]
		if s.restless && s.born != m {
			return
		}
		own := s.record.Reach
		for number := range t.frozen.Serving(&s.record.Spot) {
			other := t.sites[number]
			if other == s || other.restless && other.born != m {
				continue
			}
			own = min(own, s.reachBeside(other))
			if reach := other.reachBeside(s); reach < other.record.Reach {
				limits[i] = append(limits[i], limit{other, reach})
			}
		}
		if own < s.record.Reach {
			limits[i] = append(limits[i], limit{s, own})
		}
	})
	for _, l := range slices.Concat(limits...) {
		l.site.narrow(l.reach)
	}
	return err
}

// reachBeside returns the most that s may reach, given a neighbour on the same surface.
func (s *site) reachBeside(other *site) float64 {
	offset := other.record.Point.Sub(s.record.Point)
	gap := offset.Len()
	// The neighbour may have seen something thin that s has missed (Křivánek et
	// al., Making Radiance and Irradiance Caching Practical, 2006).
	reach := other.record.Reach + float64(gap*tClamp)

	// What s's gradients fail to foretell of the neighbour is the light's curvature.
	if s.error > 0 && other.error > 0 {
		truth := other.record.Light.Mean.Luminance()
		miss := math.Abs(s.record.Light.At(offset, other.record.Normal).Luminance()-truth) / (truth + s.born.span.dark)
		if miss -= float64(tSig * geom.Hypot(s.error, other.error)); miss > 0 {
			reach = min(reach, s.fit(gap*math.Sqrt(tAgree/miss)))
		}
	}
	return reach
}
