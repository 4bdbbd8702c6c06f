package layers

import (
	"fmt"
	"slices"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/lpe"
	"irradia/trace"
	"irradia/trace/direct"
)

// The cache follows a path up to its first bounce that is no mirror or glass. Beyond that it
// knows at most two amounts: what comes straight from the lights, and all the rest.

func isSpecular(e lpe.Event) bool {
	return e == lpe.MirrorReflection || e == lpe.Refraction || e == lpe.Straight
}

// CheckCached reports an expression that asks more of a path than the cache knows.
func (p *Plan) CheckCached(scene *direct.Scene) error {
	a := p.automaton
	// In these scenes, other light is found along with that of the lights, or theirs along with the rest.
	mixed := scene.Settings.Physical || scene.Photons() != nil || scene.GathersLights()
	for _, seen := range a.Reachable([]lpe.State{0}, isSpecular) {
		for event := range lpe.Events {
			if isSpecular(event) || event == lpe.Volume && !scene.TrackMedia {
				continue
			}
			first := a.Next(seen, event)
			var onward []lpe.State
			for e := range lpe.Events {
				onward = append(onward, a.Next(first, e))
			}
			for i, state := range append([]lpe.State{first}, a.Reachable(onward, func(lpe.Event) bool { return true })...) {
				for source := range p.all {
					standIn := p.sky
					if i == 0 && !mixed && p.all[source].Kind == lpe.Light {
						standIn = p.other
					}
					if err := p.agree(a.Matches(state, source), a.Matches(first, standIn)); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

func (p *Plan) agree(matches, others []int) error {
	for _, i := range slices.Concat(matches, others) {
		if slices.Contains(matches, i) != slices.Contains(others, i) {
			return fmt.Errorf("the pass %s tells apart light that the cache keeps together; use --method path", p.expressions[i].Name)
		}
	}
	return nil
}

// Reflected counts what [direct.Sampler.Reflected] has found. If the lobes are of several kinds, it asks again for each.
func (t *Tally) Reflected(path *trace.PathState, at *trace.Interaction, light geom.RGB) {
	var kinds [lpe.Events][]bsdf.Lobe
	var events []lpe.Event
	if len(at.Subsurface) > 0 {
		events = append(events, lpe.DiffuseReflection)
	}
	for i := range at.Direct.Lobes {
		event := ownEvent(&at.Direct.Lobes[i], at)
		kinds[event] = append(kinds[event], at.Direct.Lobes[i])
		if !slices.Contains(events, event) {
			events = append(events, event)
		}
	}
	mark, part, lobes := t.Mark(), *at, *at.Direct
	for _, event := range events {
		own := light
		if len(events) > 1 {
			lobes.Reset(at.Direct.Geometric)
			lobes.Lobes, part.Direct = kinds[event], &lobes
			if event != events[0] {
				part.Subsurface = nil
			}
			own = t.sampler.Reflected(&part, path)
		}
		t.add(path.History, t.plan.other, own, event)
	}
	t.Rescale(mark, light)
}

// Scattered counts light of the lights that a path has found by one more event.
func (t *Tally) Scattered(path *trace.PathState, event lpe.Event, light geom.RGB) {
	t.add(path.History, t.plan.other, light, event)
}

// A deferral is a path's part in indirect light that is yet to be found.
type deferral struct {
	receiver int
	history  int32
	weight   geom.RGB
}

// Defer notes that a lobe of an interaction gives some weight to one of the sample's receivers.
func (t *Tally) Defer(path *trace.PathState, at *trace.Interaction, lobe *bsdf.Lobe, receiver int, weight geom.RGB) {
	t.deferred = append(t.deferred, deferral{receiver, t.After(path, at, lobe), weight})
}

// Resolve counts the indirect light that a receiver adds to the sample.
func (t *Tally) Resolve(receiver int, light geom.RGB) {
	mark := t.Mark()
	t.addDeferred(receiver)
	t.Rescale(mark, light)
}

func (t *Tally) addDeferred(receiver int) {
	for _, d := range t.deferred {
		if d.receiver == receiver {
			t.add(d.history, t.plan.sky, d.weight)
		}
	}
}

// found stands for the receiver of a deferral whose weight is its light.
const found = -1

// Indirect counts light of any origin, at the end of a history that has scattered. [Tally.Rescale] leaves it alone.
func (t *Tally) Indirect(history int32, light geom.RGB) {
	t.deferred = append(t.deferred, deferral{found, history, light})
}

// IndirectShares returns the part that each expression has in the light of [Tally.Indirect], for a filter that changes
// its amount. In a channel that has none, all its paths count alike. The list is valid until the tally's next call.
func (t *Tally) IndirectShares() []geom.RGB {
	const faintest = 1e-30
	var total geom.RGB
	clear(t.sums)
	for _, d := range t.deferred {
		if d.receiver != found {
			continue
		}
		for _, s := range t.histories[d.history] {
			light := d.weight.Add(geom.Grey(faintest)).Mul(s.weight.Add(geom.Grey(faintest)))
			total = total.Add(light)
			for _, layer := range t.plan.automaton.Matches(s.state, t.plan.sky) {
				t.sums[layer] = t.sums[layer].Add(light)
			}
		}
	}
	for i := range t.sums {
		t.sums[i] = t.sums[i].Over(total)
	}
	return t.sums
}
