package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
)

const (
	usualReach = 12  // dots
	sharpest   = 0.5 // of MinReach: what gathered light may bring a reach down to
)

// refineIn runs the rounds of refinement in a frame.
func (p *span) refineIn(ctx context.Context, m *moment) error {
	for range p.top.Refinements {
		if err := p.top.refine(ctx, m); err != nil {
			return err
		}
		if err := p.fillTop(ctx, []*moment{m}, "refining"); err != nil {
			return err
		}
	}
	return nil
}

// refine shortens the reaches that gathered light has shown to be too long, and covers the gaps.
func (t *tier) refine(ctx context.Context, m *moment) error {
	const (
		caution   = 3   // by which a scale, being a bound, is too short
		widestGap = 4.8 // least reaches
	)
	if err := t.freeze(ctx, m); err != nil {
		return err
	}
	t.coarser = t.frozen
	for _, s := range t.sites {
		if s.filled() {
			s.narrow(t.reachFor(s, caution*s.scale))
		}
	}
	if err := t.clamp(ctx, m, t.sites); err != nil {
		return err
	}
	if err := t.freeze(ctx, m); err != nil {
		return err
	}
	return t.cover(ctx, m, widestGap*t.MinReach, t.MinReach*sharpest)
}

// reachFor returns the reach for a site whose gradients are wholly wrong at a
// distance. What counts is error times area, so a small record may err more than a wide one.
func (t *tier) reachFor(s *site, distance float64) float64 {
	return geom.Cbrt(t.Tolerance * geom.Square(distance) * usualReach * s.dot)
}

// inherit gives a site in a gap about the reach of the records that have left the gap.
func (t *tier) inherit(s *site) {
	const growth = 1.1
	nearness, total := 0.0, 0.0
	for number, weight := range t.coarser.Serving(&s.record.Spot) {
		nearness, total = nearness+weight/t.sites[number].record.Reach, total+weight
	}
	if total > 0 {
		s.setReach(min(s.record.Reach, max(growth*total/nearness, s.minReach*sharpest)))
	}
}

// A limit is the most that a site may reach, in the light of one neighbour.
type limit struct {
	site, neighbour *site
	reach           float64
}

// clamp shortens reaches by what the given sites and the frozen records tell
// each other. All limits come from the reaches before it, so order cannot matter.
func (t *tier) clamp(ctx context.Context, m *moment, sites []*site) error {
	limits := make([][]limit, len(sites))
	err := m.each(ctx, len(sites), func(_ *gatherer, i int) {
		s := sites[i]
		if !s.restsIn(m) {
			return
		}
		own := s.record.Reach
		for number := range t.frozen.Serving(&s.record.Spot) {
			other := t.sites[number]
			if other == s || !other.restsIn(m) {
				continue
			}
			own = min(own, t.reachBeside(s, other))
			if reach := t.reachBeside(other, s); reach < other.record.Reach {
				limits[i] = append(limits[i], limit{other, s, reach})
			}
		}
		if own < s.record.Reach {
			limits[i] = append(limits[i], limit{s, s, own})
		}
	})
	for _, l := range slices.Concat(limits...) {
		// A site that another camera sees from much closer must yield to that one's detail.
		if s, dot := l.site, 2*l.neighbour.dot; s.born != l.neighbour.born && dot > 0 && dot < s.dot {
			s.minReach, s.dot = s.minReach*dot/s.dot, dot
		}
		l.site.narrow(l.reach)
	}
	return err
}

// reachBeside returns the most that s may reach, given a neighbour on the same surface.
func (t *tier) reachBeside(s, other *site) float64 {
	const deviations = 2 // a smaller difference may be noise
	offset := other.record.Point.Sub(s.record.Point)
	gap := offset.Len()
	// The neighbour may have seen something thin that s has missed (Křivánek et
	// al., Making Radiance and Irradiance Caching Practical, 2006).
	reach := other.record.Reach + gap

	// What s's gradients fail to foretell of the neighbour is the light's curvature.
	if s.filled() && other.filled() && s.measured.world == other.measured.world {
		truth := other.record.Light.Mean.Luminance()
		miss := math.Abs(s.record.Light.At(offset, other.record.Normal).Luminance()-truth) / (truth + s.born.span.dark)
		if miss -= float64(deviations * math.Sqrt(geom.Square(s.deviation)+geom.Square(other.deviation))); miss > 0 {
			reach = min(reach, t.reachFor(s, gap/math.Sqrt(miss)))
		}
	}
	return reach
}
