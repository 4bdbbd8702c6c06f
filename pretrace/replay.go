package pretrace

import (
	"context"
	"slices"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/internal/plumbing/journal"
)

// A siteState is all that gathering may change in a site.
type siteState struct {
	Rays                       int32
	Light                      cache.Light
	Sky                        geom.RGB
	Deviation, Scale, MinReach float64
	Nearest                    geom.Vec
}

func (s *Site) state() siteState {
	return siteState{int32(s.table.Len()), s.Record.Light, s.Record.Sky, s.Deviation, s.scale, s.minReach, s.nearest}
}

func (p *Plan) restore(s *Site, state *siteState) {
	s.setRays(float64(state.Rays), p.targets)
	s.Record.Light, s.Record.Sky, s.Deviation, s.scale = state.Light, state.Sky, state.Deviation, state.Scale
	s.minReach, s.nearest = state.MinReach, state.Nearest
}

// gatherEach runs body for each site in a frame, and reports how many are done.
// Body may change only its own site's [siteState], which the journal keeps after
// each batch. The sites that a stopped run had finished get their state from there.
func (p *Plan) gatherEach(ctx context.Context, f *Frame, sites []*Site, report func(done int), body func(*Worker, *Site)) error {
	const batch = 1024 // sites for each worker
	p.gathers++
	key := p.key("gather", p.gathers)
	states, _ := journal.Load[[]siteState](p.options.Journal, key)
	if len(states) > len(sites) {
		states = nil
	}
	if err := f.Each(ctx, len(states), func(_ *Worker, i int) { p.restore(sites[i], &states[i]) }); err != nil {
		return err
	}
	states = slices.Grow(slices.Clip(states), len(sites)-len(states))
	for part := range slices.Chunk(sites[len(states):], batch*len(f.workers)) {
		report(len(states))
		if err := f.Each(ctx, len(part), func(w *Worker, i int) { body(w, part[i]) }); err != nil {
			return err
		}
		for _, s := range part {
			states = append(states, s.state())
		}
		p.options.Journal.Store(key, states)
	}
	return nil
}
