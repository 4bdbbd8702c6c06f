package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/cache"
)

// A span is a run of frames that share one set of sites. A still is a span of one frame.
type span struct {
	moments []*moment
	changes changes
	report  func(stage string, done, total int)

	top, deep *tier
	targets   []target
	dark      float64 // luminance below which errors no longer show

	planned bool                      // the deep sites have measured their noise
	bounced map[*moment]*deepLight    // kept while it is needed
	lights  map[*moment][]cache.Light // of the top tier, before smoothing; for a few frames around the last one lit
}

func newSpan(frames []*frame, options *Options) *span {
	deep := options.Settings.deep()
	p := &span{
		changes: findChanges(frames), report: options.Progress,
		top: newTier(options.Settings, math.Inf(1)), deep: newTier(deep, deep.MinReach*grainsApart*0.8),
		bounced: map[*moment]*deepLight{}, lights: map[*moment][]cache.Light{},
	}
	for _, f := range frames {
		p.moments = append(p.moments, newMoment(f, p, options.Threads))
	}
	return p
}

// bounces is the number of generations.
func (m *moment) bounces() int { return m.stage.Radiosity.Bounces }

// planDeep places and gathers the deep tier, which depends on nothing in the top one.
func (p *span) planDeep(ctx context.Context) error {
	p.report("placing records", 0, 2)
	var seen []*site
	_, err := p.visit(ctx, p.deep, func(m *moment) error {
		first := len(p.deep.sites)
		if err := p.deep.glance(ctx, m); err != nil {
			return err
		}
		seen = append(seen, p.deep.sites[first:]...)
		return p.deep.spreadOut(ctx, m)
	})
	if err != nil {
		return err
	}
	// What only the hidden sites see still lights the room.
	hidden := len(seen) / 3
	for i := range hidden {
		seen = append(seen, p.deep.sites[i*len(p.deep.sites)/hidden])
	}
	if err := p.survey(ctx, seen); err != nil {
		return err
	}
	return p.fillDeep(ctx)
}

// planTop places and gathers the top tier. Reaches come from distances at first.
// The gathered light then shortens some, and the gaps that open are filled too.
func (p *span) planTop(ctx context.Context) error {
	p.report("placing records", 1, 2)
	visited, err := p.visit(ctx, p.top, func(m *moment) error { return p.top.cover(ctx, m, p.top.MaxReach*0.8, p.top.MinReach) })
	if err != nil {
		return err
	}
	if err := p.fillTop(ctx, visited, "gathering"); err != nil {
		return err
	}
	for range p.top.Refinements {
		for _, m := range visited {
			if err := p.top.refine(ctx, m); err != nil {
				return err
			}
		}
		if err := p.fillTop(ctx, visited, "refining"); err != nil {
			return err
		}
	}
	for _, s := range p.top.sites {
		if s.filled() {
			s.record.Reach *= overlap
		}
	}
	records, err := p.top.pose(ctx, p.moments[0])
	if err == nil && !p.changes.any() {
		err = p.calm(ctx, p.moments[0], records)
	}
	p.top.frozen, p.top.coarser = cache.Freeze(records), nil
	return err
}

// overlap widens the records once all are placed, so that more of them share each point.
const overlap = 1.3

// visit calls place for each frame that needs sites of its own: the first, the
// last, every few while objects move, and any that shows much that is new.
func (p *span) visit(ctx context.Context, t *tier, place func(*moment) error) (visited []*moment, err error) {
	const movingStep = 4
	last := len(p.moments) - 1
	order := []int{0, last}[:min(2, last+1)]
	for i := 1; i < last; i++ {
		order = append(order, i)
	}
	for _, i := range order {
		m := p.moments[i]
		if slices.ContainsFunc(visited, func(v *moment) bool { return v.view == m.view && v.world.Geometry == m.world.Geometry }) {
			continue
		}
		moving := len(p.changes.boxes) > 0
		if moving {
			if err := t.rescout(ctx, m); err != nil {
				return nil, err
			}
		}
		if i != 0 && i != last && (!moving || i%movingStep != 0) {
			if covered, err := t.mostlyCovers(ctx, m); err != nil {
				return nil, err
			} else if covered {
				continue
			}
		}
		if err := place(m); err != nil {
			return nil, err
		}
		visited = append(visited, m)
	}
	return visited, nil
}
