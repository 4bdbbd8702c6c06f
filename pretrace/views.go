package pretrace

import (
	"context"
	"slices"
)

// coverViews places top sites for each of the plan's frames that needs some of its own, and returns those
// frames. The first and the last come first, since between them they mostly show what the others do.
func (p *Plan) coverViews(ctx context.Context) (placed []*Frame, err error) {
	const coarsest = 0.8 // of MaxReach: the spacing of the first pass
	last := len(p.frames) - 1
	for n := range p.frames {
		f, covered := p.frames[0], false
		if n == 1 {
			f = p.frames[last]
		} else if n > 1 {
			f = p.frames[n-1]
			covered, err = p.Top.mostlyCovers(ctx, f)
		}
		if err == nil && !covered {
			placed, err = append(placed, f), p.Top.cover(ctx, f, p.Top.MaxReach*coarsest, p.Top.MinReach)
		}
		if err != nil {
			return nil, err
		}
	}
	return placed, nil
}

// mostlyCovers reports whether a sparse pass over the picture finds records nearly everywhere.
func (t *Tier) mostlyCovers(ctx context.Context, f *Frame) (bool, error) {
	const uncoveredShare = 0.008
	queries, all, err := t.queryPicture(ctx, f, t.MinReach*1.5, checkPass)
	uncovered := slices.DeleteFunc(queries, func(q *query) bool { return t.coversBy(q, t.Coverage/8) })
	return float64(len(uncovered)) <= uncoveredShare*float64(all), err
}
