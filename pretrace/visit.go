package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
)

// visit calls place for each frame that needs sites of its own: the first, the last, one
// after a jump, every few while objects move, and any that shows much that is new or closer.
func (p *span) visit(ctx context.Context, t *tier, place func(*moment) error) (visited []*moment, err error) {
	last, moving, step := len(p.moments)-1, len(p.changes.boxes) > 0, p.movingStep()
	order := []int{0, last}[:min(2, last+1)]
	for i := 1; i < last; i++ {
		order = append(order, i)
	}
	for _, i := range order {
		m := p.moments[i]
		due := i == 0 || i == last || p.breaks(i) || moving && i%step == 0
		if slices.ContainsFunc(visited, func(v *moment) bool {
			return v.view == m.view && v.world.Geometry == m.world.Geometry && (!due || v.world == m.world)
		}) {
			continue
		}
		if moving {
			if err := t.rescout(ctx, m); err != nil {
				return nil, err
			}
		}
		if !due {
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

// movingStep is the number of frames in which no object moves by more than half its size.
func (p *span) movingStep() int {
	const most = 4
	pace := 0.5 / most
	for i := 1; i < len(p.moments) && len(p.changes.boxes) > 0; i++ {
		for n := range p.moments[i].stage.World.Surfaces {
			now := &p.moments[i].stage.World.Surfaces[n]
			if before := p.moments[i-1].surface(now.ID); before != nil && now.Bounds.Finite() && before.Bounds.Finite() {
				moved := max(now.Bounds.Min.Sub(before.Bounds.Min).MaxAbs(), now.Bounds.Max.Sub(before.Bounds.Max).MaxAbs())
				if size := now.Bounds.Size().MaxAbs(); moved > pace*size {
					pace = moved / size
				}
			}
		}
	}
	return max(int(0.5/pace), 1)
}

// reassess refines the top tier in the visited frames, and in others whose light
// falls quite unlike that of any before: a lamp has come on, or a door has opened.
func (p *span) reassess(ctx context.Context, visited []*moment) error {
	const unlike = 0.12
	candidates := visited
	if middle := p.moments[len(p.moments)/2]; p.changes.any() && !slices.Contains(visited, middle) {
		candidates = append(slices.Clone(visited), middle)
	}
	var known []*deepLight
	for n, m := range candidates {
		deep, err := p.deepLight(ctx, m)
		if err != nil {
			return err
		}
		anew := !slices.ContainsFunc(known, func(k *deepLight) bool { return k == deep || p.unlikeness(k, deep) < unlike })
		if anew {
			known = append(known, deep)
		} else if n == len(visited) {
			break
		}
		if p.changes.any() {
			err = p.measureAgain(ctx, m, deep, anew)
		}
		if err == nil {
			err = p.refineIn(ctx, m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unlikeness is 0 if the visible light of two frames differs only in strength, and 1 if one is black.
func (p *span) unlikeness(a, b *deepLight) float64 {
	sumA, sumB, sum := math.SmallestNonzeroFloat64, math.SmallestNonzeroFloat64, 0.0
	for _, i := range p.visible {
		sumA, sumB = sumA+a.luminance[i], sumB+b.luminance[i]
	}
	for _, i := range p.visible {
		if x, y := a.luminance[i]/sumA, b.luminance[i]/sumB; x+y > 0 {
			sum += geom.Square((x - y) / (x + y))
		}
	}
	return math.Sqrt(sum / float64(max(len(p.visible), 1)))
}

// measureAgain measures in a frame all sites that lie still, or only those near what changes.
func (p *span) measureAgain(ctx context.Context, m *moment, deep *deepLight, all bool) error {
	if err := p.top.freeze(ctx, m); err != nil {
		return err
	}
	return m.each(ctx, len(p.top.sites), func(g *gatherer, i int) {
		if s := p.top.sites[i]; (all || s.restless) && s.measured != m.frame && s.restsIn(m) {
			p.measure(g, m, s, deep)
		}
	})
}
