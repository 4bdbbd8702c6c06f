// Package pretrace decides where the irradiance records of a frame go, and fills them.
//
// Records are in two tiers. The top tier is the last generation, which the
// picture shows: many small records with gradients. All earlier generations
// share the deep tier: a few wide records that keep their ray hits, so that a
// further bounce is a sparse matrix product.
//
// Sites are placed in waves, from coarse to fine. A wave finds the queries that
// the frozen records do not cover, selects new sites in a fixed order, measures
// them in parallel, and freezes again. No step reads what another thread is
// writing, so the records are the same on any number of threads.
//
// [Still] lights one frame. A [Plan] may also serve several that differ in their camera alone.
package pretrace

import (
	"context"
	"fmt"
	"math"
	"slices"

	"irradia/cache"
	"irradia/internal/plumbing/journal"
	"irradia/pretrace/gather"
)

// Options configure a [Plan]. Only Settings is required.
type Options struct {
	Settings Settings
	Progress func(stage string, done, total int)

	// Journal keeps the results of the costly steps, under keys that begin with Name.
	// A plan of the same name takes them from there, so the name must stand for all its inputs.
	Journal *journal.Journal
	Name    string
}

// A Plan is a set of sites, and how each is gathered.
type Plan struct {
	Top, Deep *Tier

	options    Options
	frames     []*Frame // their light is the same
	inView     []int    // the deep sites that the camera sees
	targets    []gather.Target
	blackLevel float64 // luminance below which errors no longer show
	deepLight  *deepLight
	thrift     float64 // the share of their rays that top sites get; it never grows

	gathers int // numbers the journal's keys
}

// NewPlan returns a plan with no sites, for frames that differ in their camera alone. A still has one.
func NewPlan(frames []*Frame, options Options) *Plan {
	const maxDotRatio = 2.5
	if options.Progress == nil {
		options.Progress = func(string, int, int) {}
	}
	p := &Plan{options: options, frames: frames, thrift: 1}
	p.Top = p.newTier(options.Settings, math.Inf(1), maxDotRatio)
	return p
}

// Still returns the indirect light of one frame.
func Still(ctx context.Context, f *Frame, options Options) (*Light, error) {
	p := NewPlan([]*Frame{f}, options)
	if err := p.Build(ctx); err != nil {
		return nil, err
	}
	light, err := p.Light(ctx, f, Layer{Records: p.Top.Frozen})
	if err == nil {
		light.CountRays(f)
	}
	return light, err
}

// Adopt starts the top tier from stored records, which stay as they are.
func (p *Plan) Adopt(records []cache.Record) {
	for _, r := range records {
		p.Top.Sites = append(p.Top.Sites, &Site{Record: r, minReach: r.Reach})
	}
	p.Top.Frozen = cache.Freeze(records)
}

// Build places and gathers both tiers.
func (p *Plan) Build(ctx context.Context) error {
	if err := p.BuildDeep(ctx); err != nil {
		return err
	}
	return p.buildTop(ctx)
}

// BuildDeep places and gathers the deep tier, which depends on nothing in the top one.
// Pilots with a few rays first find out which records carry the light. Those are divided, and get more rays.
func (p *Plan) BuildDeep(ctx context.Context) error {
	const pilots, pilotShare = 3, 0.2
	p.options.Progress("placing records", 0, 2)
	if err := p.placeDeep(ctx); err != nil {
		return err
	}
	found, err := journal.Do(p.options.Journal, p.key("targets"), func() (survey, error) { return p.findTargets(ctx) })
	p.targets, p.blackLevel = found.Targets, found.BlackLevel
	for round, again := 1, true; again && err == nil; round++ {
		if err = p.gatherDeep(ctx, round, func(int) float64 { return pilotShare }); err != nil || round == pilots {
			break
		}
		again, err = p.Deep.divide(ctx, p.frames[0], p.deepLight.Flux)
	}
	if err != nil {
		return err
	}
	flux := p.deepLight.Flux
	return p.gatherDeep(ctx, 0, func(i int) float64 { return raysForFlux(flux[i]) })
}

func (p *Plan) placeDeep(ctx context.Context) error {
	const margin = 0.8 // most hits must find a record well within their lookup radius
	settings := p.Top.deep(deepScale(p.frames[0].Scene))
	p.Deep = p.newTier(settings, settings.MinReach*gather.LookupRadius*margin, math.Inf(1))
	// Rays from a few cameras reach all that the others see.
	for _, f := range slices.Compact([]*Frame{p.frames[0], p.frames[len(p.frames)/2], p.frames[len(p.frames)-1]}) {
		first := len(p.Deep.Sites)
		if err := p.Deep.placeInView(ctx, f); err != nil {
			return err
		}
		for i := first; i < len(p.Deep.Sites); i++ {
			p.inView = append(p.inView, i)
		}
		if err := p.Deep.placeAtHits(ctx, f); err != nil {
			return err
		}
	}
	return nil
}

// gatherDeep finds the deep tier's light, with so many times the usual rays for each site.
func (p *Plan) gatherDeep(ctx context.Context, round int, gain func(site int) float64) error {
	p.Deep.Frozen = cache.Freeze(p.Deep.Frozen.Records) // a fresh index is quicker to read
	for i, s := range p.Deep.Sites {
		s.setRays(float64(p.Deep.Rays)*gain(i), p.targets)
	}
	solution, err := journal.Do(p.options.Journal, p.key("deep", round), func() (deepSolution, error) { return p.solveDeep(ctx, p.frames[0], p.Deep.Frozen) })
	p.deepLight = &deepLight{p.Deep.Frozen, solution}
	return err
}

// buildTop places and gathers the top tier. Reaches come from distances at first.
// The gathered light then shortens some, and the gaps that open are filled too.
func (p *Plan) buildTop(ctx context.Context) error {
	const overlap = 1.2 // widens the finished records, so that more of them share each point
	p.options.Progress("placing records", 1, 2)
	views, err := p.coverViews(ctx)
	if err == nil {
		err = p.gatherNew(ctx, views, "gathering")
	}
	for round := 0; round < p.Top.Refinements && err == nil; round++ {
		err = p.refine(ctx, views)
	}
	if err != nil {
		return err
	}
	for _, s := range p.Top.Sites {
		if s.gathered() {
			s.Record.Reach *= overlap
		}
	}
	for _, f := range views {
		f.queries = nil
	}
	records := p.Top.records()
	err = p.denoise(ctx, p.frames[0], records)
	p.Top.Frozen, p.Top.unrefined = cache.Freeze(records), nil
	return err
}

// key names a step in the journal.
func (p *Plan) key(step string, numbers ...int) string {
	return fmt.Sprint(p.options.Name, step, numbers)
}
