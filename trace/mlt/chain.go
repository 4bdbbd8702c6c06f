package mlt

import (
	"irradia/internal/film"
	"irradia/internal/sampling"
	"irradia/trace/bdpt"
)

// A state is one path, and the strategy that finds it.
type state struct {
	film.Splat
	by     bdpt.Strategy
	weight float64 // states are visited in proportion to it
}

// A chain is a Markov chain of states, for one goroutine.
type chain struct {
	walker        *bdpt.Walker
	importance    *importance
	camera, light half
	current       state

	// The latest independent sample.
	halves        [2]bdpt.Sobol
	contributions []bdpt.Contribution
}

func newChain(w *bdpt.Walker) *chain {
	return &chain{walker: w, camera: half{walker: w, start: w.FromCamera}, light: half{walker: w, start: w.FromLight}}
}

// sample lists the contributions of one of the independent samples of a seed, and returns the sum of their weights.
func (c *chain) sample(seed sampling.Seed, index int) (weight float64) {
	c.halves = [2]bdpt.Sobol{{Index: uint32(index), Seed: seed.With(0)}, {Index: uint32(index), Seed: seed.With(1)}}
	c.contributions = c.walker.Sample(&c.halves[0], &c.halves[1], c.contributions[:0])
	for i := range c.contributions {
		weight += c.importance.weigh(&c.contributions[i].Splat)
	}
	return weight
}

// start puts the chain on one of a sample's contributions, which u chooses by their weights.
func (c *chain) start(seed sampling.Seed, index int, u float64) {
	var by bdpt.Strategy
	left := float64(u * c.sample(seed, index))
	for i := 0; i < len(c.contributions) && left >= 0; i++ {
		if weight := c.importance.weigh(&c.contributions[i].Splat); weight > 0 {
			by, left = c.contributions[i].By, left-weight
		}
	}
	c.camera.length, c.light.length = 0, 0
	c.accept(c.join(by, c.camera.propose(0, by.Camera, 1, c.halves[0]) && c.light.propose(0, lightLegs(by), 1, c.halves[1])))
}

// join returns the state of the halves' proposals. It has no weight unless both are whole.
func (c *chain) join(by bdpt.Strategy, whole bool) (s state) {
	if whole {
		s.by, s.Splat = by, c.walker.Join(by, c.camera.last(), c.light.last())
		s.weight = c.importance.weigh(&s.Splat)
	}
	return s
}

func (c *chain) accept(s state) {
	c.camera.accept()
	c.light.accept()
	c.current = s
}

// run makes some mutations. For each it appends light of weight 1, shared between the two states by the chance of acceptance.
func (c *chain) run(seed sampling.Seed, mutations int, splats []film.Splat) []film.Splat {
	add := func(s *state, share float64) {
		if share > 0 {
			splats = append(splats, film.Splat{Pixel: s.Pixel, Light: s.Light.Scale(share / s.weight)})
		}
	}
	stayed := 0.0 // the current state's share so far
	for i := range uint64(mutations) {
		mutation := seed.With(i)
		proposed := c.propose(mutation)
		chance := min(proposed.weight/c.current.weight, 1)
		stayed += 1 - chance
		if mutation.With(acceptStream).Float() < chance {
			add(&c.current, stayed)
			c.accept(proposed)
			stayed = chance
		} else {
			add(&proposed, chance)
		}
	}
	add(&c.current, stayed)
	return splats
}
