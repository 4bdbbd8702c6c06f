package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/pretrace/gather"
	"irradia/trace"
)

const (
	surveySites = 384
	connections = 8192 // between sites and landings

	// darkShare of the mean of the direct light is where errors no longer show.
	darkShare = 0.1
	// glare is how many times brighter than that mean a ray must be to count as bright.
	glare = 6
	// afterglow is about how many times that mean the scene shows once its light has bounced.
	afterglow = 2
)

// A sweep is what the rays of one surveyed site saw of the direct light.
type sweep struct {
	from    trace.Vertex
	near    float64 // the size of the finest detail there
	dirs    []geom.Vec
	seen    []gather.Sample
	samples []brightSample
}

// A survey is what the rest of the pre-trace needs to know of the direct light.
type survey struct {
	Targets    []gather.Target
	BlackLevel float64
}

// findTargets looks around from some deep sites. It finds how
// bright the scene is, and the targets that are much brighter.
func (p *Plan) findTargets(ctx context.Context) (out survey, err error) {
	var sites []*Site
	for _, i := range p.inView {
		sites = append(sites, p.Deep.Sites[i])
	}
	// What only the hidden sites see still lights the room.
	hidden := len(sites) / 3
	for i := range hidden {
		sites = append(sites, p.Deep.Sites[i*len(p.Deep.Sites)/hidden])
	}
	sweeps := make([]sweep, min(len(sites), surveySites))
	rays := gather.TableNear(surveySites * min(float64(p.Deep.Rays)*0.6, 192) / float64(max(len(sweeps), 1)))
	f := p.frames[0]
	if err := f.Each(ctx, len(sweeps), func(w *Worker, i int) { sweeps[i] = w.sweep(f, sites[i*len(sites)/len(sweeps)], rays) }); err != nil {
		return out, err
	}
	room, allRays := roomOf(sites), float64(len(sweeps)*rays.Len())
	found, err := f.connectLandings(ctx, sites, room)
	if err != nil {
		return out, err
	}
	tally := 0.0
	for i := range found {
		tally += found[i].weight
	}
	// The sweeps have already found what is large enough for their rays.
	found = slices.DeleteFunc(found, func(g brightSample) bool { return !(g.weight > 0 && g.weight*allRays < g.luminance) })
	mean := max(meanOf(sweeps, found, float64(tally*allRays)), tally)
	out.BlackLevel = mean * darkShare
	if p.Top.NoAiming {
		return out, nil
	}

	if err := f.Each(ctx, len(sweeps), func(w *Worker, i int) { w.findBright(&sweeps[i], room, glare*mean) }); err != nil {
		return out, err
	}
	var samples []brightSample
	for i := range sweeps {
		samples = append(samples, sweeps[i].samples...)
	}
	for _, g := range found {
		if g.luminance > glare*mean {
			g.weight *= float64(len(sweeps))
			samples = append(samples, g)
		}
	}
	out.Targets = boundTargets(samples, sweeps, mean)
	return out, nil
}

// meanOf returns the mean light of sweeps. First it blanks each ray that by luck has hit one of the small
// things that the landings outline, and would outweigh them. Total is the light that all rays should have seen.
func meanOf(sweeps []sweep, small []brightSample, total float64) (mean float64) {
	const lucky = 1.0 / 32
	brightest := 0.0
	for i := range small {
		brightest = max(brightest, small[i].luminance)
	}
	for i := range sweeps {
		for j := range sweeps[i].seen {
			seen := &sweeps[i].seen[j].Radiance
			if l := seen.Luminance(); l > lucky*total && l < 2*brightest {
				*seen = geom.RGB{}
			}
			mean += seen.Luminance() / float64(len(sweeps)*len(sweeps[i].seen))
		}
	}
	return mean
}

// connectLandings looks at landings from random sites. The weights add up to about the mean light that the sites get from them.
func (f *Frame) connectLandings(ctx context.Context, sites []*Site, room geom.Box) ([]brightSample, error) {
	if len(sites) == 0 {
		return nil, nil
	}
	landings, err := f.landings(ctx)
	if err != nil {
		return nil, err
	}
	found := make([]brightSample, min(connections, len(landings)))
	return found, f.Each(ctx, len(found), func(w *Worker, j int) {
		viewers := make([]*Site, min(connections/len(found), 64))
		for k := range viewers {
			viewers[k] = sites[int(sampling.Seed(0).With(uint64(j)).With(uint64(k)).Float()*float64(len(sites)))]
		}
		found[j] = w.connect(f, viewers, &landings[j*len(landings)/len(found)], room)
		found[j].weight *= float64(len(landings)) / float64(len(found))
	})
}

// roomOf bounds what some sites serve.
func roomOf(sites []*Site) geom.Box {
	room := geom.EmptyBox()
	for _, s := range sites {
		room = room.Union(geom.BoxAround(s.Record.Point, s.Record.Reach))
	}
	return room
}

func (w *Worker) sweep(f *Frame, s *Site, rays *gather.Table) sweep {
	from := s.in(f)
	w.Fan.Spread(&s.Record, s.seed, rays, nil)
	w.Begin(gather.Setup{From: from, Seed: s.seed.With(surveyStream), Bounces: 1})
	w.FollowAll()
	out := sweep{from: from, near: s.minReach}
	for i := range w.Fan.Rays {
		out.dirs = append(out.dirs, w.Fan.Rays[i].Dir)
	}
	out.seen = slices.Clone(w.Evaluate(&gather.Bounces{}, 1, w.Terms))
	return out
}

// findBright keeps the rays of a sweep that are brighter than bright. One that has
// left the room passed through an opening, which is then the thing to aim at.
func (w *Worker) findBright(s *sweep, room geom.Box, bright float64) {
	const (
		outside     = 3   // a ray this many times longer than four in five that hit has left the room
		skyDistance = 1e4 // rooms
	)
	var lengths []float64
	for _, seen := range s.seen {
		if seen.InverseDistance > 0 {
			lengths = append(lengths, 1/seen.InverseDistance)
		}
	}
	slices.Sort(lengths)
	inside := 0.0
	if len(lengths) > 0 {
		inside = outside * lengths[len(lengths)*4/5]
	}
	n := float64(len(s.seen))
	for i, seen := range s.seen {
		luminance, distance := seen.Radiance.Luminance(), 1/seen.InverseDistance
		if luminance <= bright {
			continue
		}
		if distance > inside {
			if opening := w.opening(s.from.Spawn(s.dirs[i]), min(distance/2, max(inside, room.Size().Len()))); opening > 0 {
				distance = opening
			}
		}
		// What is very near fills many cells of the table, and needs no aiming.
		if distance = min(distance, skyDistance*room.Size().Len()); distance > s.near {
			s.samples = append(s.samples, brightSample{
				point: s.from.Point.AddScaled(s.dirs[i], distance), distance: distance, blur: distance / math.Sqrt(n), luminance: luminance, weight: luminance / n,
			})
		}
	}
}

// boundTargets bounds samples. Rays are best spent in proportion to the root mean
// square of the radiance, so a target that is often hidden or half empty gets fewer.
func boundTargets(samples []brightSample, sweeps []sweep, mean float64) (targets []gather.Target) {
	const negligible = 0.004 // of all the light
	for _, c := range findClusters(samples, negligible*mean*float64(len(sweeps))) {
		t, ok := gather.NewTarget(c.enclosing(samples))
		if !ok {
			continue
		}
		shares := 0.0
		for i := range sweeps {
			shares += t.Share(sweeps[i].from.Point, sweeps[i].from.Normal)
		}
		t.Contrast = min(math.Sqrt(c.weight*c.luminance/shares), c.luminance) / (afterglow * mean)
		targets = append(targets, t)
	}
	return targets
}
