package mlt

import (
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace/bdpt"
)

// How often each kind of mutation is tried. Halving or doubling any one changed the error on Veach's door by under a tenth.
const (
	resizes     = 0.05 // of all: one half gets a vertex more, or one less
	cameraSteps = 0.8  // of the rest, where both halves have legs
	lastLegs    = 0.7  // of the light's half: only the last leg moves
	laterLegs   = 0.2  // of either half: the legs move from any one on; the rest move all legs
	largeSteps  = 0.15 // of all steps: the numbers are drawn afresh

	shortestStep = 1.0 / 128
)

// Streams of a mutation's seed, beyond those of the legs.
const (
	kindStream = 1<<60 + iota
	choiceStream
	stepStream
	acceptStream
)

// propose returns a mutation of the current state, which is as likely as the way back.
func (c *chain) propose(seed sampling.Seed) state {
	c.camera.keep()
	c.light.keep()
	by, kind, choice := c.current.by, seed.With(kindStream).Vec2(), seed.With(choiceStream).Vec2()
	if kind.X < resizes {
		return c.resize(by, choice, seed)
	}
	h, kept := &c.light, 0
	if c.light.length == 0 || by.Camera > 0 && kind.Y < cameraSteps {
		h = &c.camera
	}
	switch {
	case choice.X < laterLegs:
		kept = int(choice.Y * float64(h.length))
	case choice.X < laterLegs+lastLegs && h == &c.light:
		kept = h.length - 1
	}
	return c.join(by, h.propose(kept, h.length, stepOf(seed.With(stepStream).Float()), bdpt.Sobol{Seed: seed}))
}

// resize proposes one half with a vertex more, or one less.
func (c *chain) resize(by bdpt.Strategy, u geom.Vec2, seed sampling.Seed) state {
	h, change := &c.camera, 1-2*int(2*u.Y)
	length := by.Camera + change
	if u.X < 0.5 {
		by.Camera = length
	} else {
		by.Light += change
		h, length = &c.light, lightLegs(by)
	}
	return c.join(by, by.Camera >= 0 && by.Light >= 0 && h.propose(min(h.length, length), length, 1, bdpt.Sobol{Seed: seed}))
}

// lightLegs returns how many legs the light's half has. Its first vertex lies on the light.
func lightLegs(by bdpt.Strategy) int { return max(by.Light-1, 0) }

var stepRange = geom.Log(shortestStep)

// stepOf maps the unit interval to the sizes of steps: 1 for the large ones, and the others even in their logarithm.
func stepOf(u float64) float64 { return geom.Exp(stepRange * max(u-largeSteps, 0) / (1 - largeSteps)) }
