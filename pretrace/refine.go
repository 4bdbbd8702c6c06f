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

// refine runs a round of refinement: it shortens reaches, and covers and gathers the gaps that open in each view.
func (p *Plan) refine(ctx context.Context, views []*Frame) error {
	const widestGap = 4.8 // times MinReach
	t := p.Top
	if err := t.shorten(ctx, views[0]); err != nil {
		return err
	}
	for _, f := range views {
		if err := t.cover(ctx, f, widestGap*t.MinReach, t.MinReach*sharpest); err != nil {
			return err
		}
	}
	return p.gatherNew(ctx, views, "refining")
}

// shorten lowers the reaches that gathered light has shown to be too long.
func (t *Tier) shorten(ctx context.Context, f *Frame) error {
	const slack = 3 // a site's scale is a bound, and about so many times too short
	t.freeze()
	t.unrefined = t.Frozen
	for _, s := range t.Sites {
		if s.gathered() {
			s.limitReach(t.reachFor(s, slack*s.scale))
		}
	}
	err := t.clampByNeighbours(ctx, f, t.Sites)
	t.freeze()
	return err
}

// reachFor returns the reach for a site whose extrapolation is off by 100% at a
// distance. What counts is error times area, so a small record may err more than a wide one.
func (t *Tier) reachFor(s *Site, distance float64) float64 {
	return geom.Cbrt(t.Tolerance / s.indirect * geom.Square(distance) * usualReach * s.dot)
}

// inheritReach gives a new site about the reach of the records that served its place before they shrank.
func (t *Tier) inheritReach(s *Site) {
	const growth = 1.1
	inverse, total := 0.0, 0.0
	for number, weight := range t.unrefined.Serving(&s.Record.SurfacePoint) {
		inverse, total = inverse+weight/t.Sites[number].Record.Reach, total+weight
	}
	if total > 0 {
		s.setReach(min(s.Record.Reach, max(growth*total/inverse, s.minReach*sharpest)))
	}
}

// A limit is the most that a site may reach, given one neighbour.
type limit struct {
	site, neighbour *Site
	reach           float64
}

// clampByNeighbours lets the given sites and the frozen records limit one another's
// reaches. All limits come from the reaches before it, so order cannot matter.
func (t *Tier) clampByNeighbours(ctx context.Context, f *Frame, sites []*Site) error {
	limits := make([][]limit, len(sites))
	err := f.Each(ctx, len(sites), func(_ *Worker, i int) {
		s := sites[i]
		own := s.Record.Reach
		for number := range t.Frozen.Serving(&s.Record.SurfacePoint) {
			other := t.Sites[number]
			if other == s {
				continue
			}
			own = min(own, t.reachBeside(s, other))
			if reach := t.reachBeside(other, s); reach < other.Record.Reach {
				limits[i] = append(limits[i], limit{other, s, reach})
			}
		}
		if own < s.Record.Reach {
			limits[i] = append(limits[i], limit{s, s, own})
		}
	})
	for _, l := range slices.Concat(limits...) {
		// A site that another camera sees from much closer takes on that camera's finer dots.
		if s, dot := l.site, 2*l.neighbour.dot; s.Home != l.neighbour.Home && dot > 0 && dot < s.dot {
			s.minReach, s.dot = s.minReach*dot/s.dot, dot
		}
		l.site.limitReach(l.reach)
	}
	return err
}

// reachBeside returns the most that s may reach, given a neighbour on the same surface.
func (t *Tier) reachBeside(s, other *Site) float64 {
	const deviations = 2 // a smaller difference may be noise
	offset := other.Record.Point.Sub(s.Record.Point)
	gap := offset.Len()
	// The neighbour may have seen something thin that s has missed (Křivánek et
	// al., Making Radiance and Irradiance Caching Practical, 2006).
	reach := other.Record.Reach + gap

	// What s's gradients fail to predict of the neighbour is the light's curvature.
	if s.gathered() && other.gathered() {
		truth := other.Record.Light.Mean.Luminance()
		residual := math.Abs(s.Record.Light.At(offset, other.Record.Normal).Luminance()-truth) / (truth + t.plan.blackLevel)
		if residual -= float64(deviations * math.Sqrt(geom.Square(s.Deviation)+geom.Square(other.Deviation))); residual > 0 {
			reach = min(reach, t.reachFor(s, gap/math.Sqrt(residual)))
		}
	}
	return reach
}
