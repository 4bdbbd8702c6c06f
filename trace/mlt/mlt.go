// Package mlt is Metropolis light transport in primary sample space (Kelemen et al., A Simple and Robust
// Mutation Strategy for the Metropolis Light Transport Algorithm, 2002), over the paths of package bdpt.
//
// A state is one path with the strategy that finds it (Hachisuka et al., Multiplexed Metropolis Light
// Transport, 2014). A mutation follows only the legs that it changes, so most cost a ray or two, and leave
// alone the part of a path that was hard to find.
//
// Each round draws independent samples, and starts new chains from them in proportion to their
// light. So no round has a start-up bias, and the film is all that a resumed render needs.
package mlt

import (
	"context"
	"image"
	"math"
	"math/bits"

	"irradia/internal/film"
	"irradia/internal/plumbing/parallel"
	"irradia/internal/sampling"
	"irradia/trace"
	"irradia/trace/bdpt"
	"irradia/trace/path"
)

// New returns a renderer whose samples are several mutations each.
func New(scene *bdpt.Scene, options path.Options) trace.Integrator {
	r := &renderer{scene: scene, Walkers: scene.NewWalkers(options.Threads)}
	for _, w := range r.Walkers {
		w.Favour(lightFavour)
		r.chains = append(r.chains, newChain(w))
	}
	options.Indirect = r
	return path.New(scene.Direct, options)
}

const (
	// A light's half can stay while the pixel changes, and a camera's half cannot. So a path is
	// explored faster the more of it lies in the light's half, and the strategies are weighed that way.
	lightFavour = 4

	mutationsPerSample = 8
	samplesPerSeed     = 8 // a seed is an independent sample, which may start chains
	fewestSeeds        = 256
	longestChain       = 1024
	fewestChains       = 16

	longestRound = 16      // in samples a pixel
	mostSamples  = 1 << 17 // in a batch, whose splats are kept until it ends
	pilotSamples = 2       // for each pixel, up to one batch
)

// Streams of the scene's seed, and of a batch's.
const (
	roundStream = 5<<34 + iota
	pilotStream
	offsetStream
	chainStream
)

type renderer struct {
	bdpt.Walkers
	scene   *bdpt.Scene
	chains  []*chain       // by worker
	splats  [][]film.Splat // by chain
	piloted bool
}

// Step implements [path.Indirect]. A round stays within one of the film's halves.
func (*renderer) Step(samples int) int {
	return min(1<<max(bits.Len(uint(samples))-2, 0), longestRound)
}

// Splat implements [path.Indirect].
func (r *renderer) Splat(ctx context.Context, sums *film.Splats, from, to int) error {
	if err := r.pilot(ctx); err != nil {
		return err
	}
	pixels := r.scene.Width * r.scene.Height
	samples := (to - from) * pixels
	batches := (samples + mostSamples - 1) / mostSamples
	for batch := range batches {
		seed := sampling.Seed(r.scene.Seed).With(roundStream).With(uint64(from)).With(uint64(batch))
		if err := r.batch(ctx, sums, seed, samples/batches, float64(pixels)/float64(batches)); err != nil {
			return err
		}
	}
	return nil
}

// pilot gives the chains their importance, once. Its rough picture is no part of the film, so it adds no bias.
func (r *renderer) pilot(ctx context.Context) error {
	if r.piloted {
		return nil
	}
	s, rough := r.scene, new(film.Splats)
	rough.Reset(image.Rect(0, 0, s.Width, s.Height))
	if err := r.batch(ctx, rough, sampling.Seed(s.Seed).With(pilotStream), min(pilotSamples*s.Width*s.Height, mostSamples), 1); err != nil {
		return err
	}
	importance := newImportance(rough)
	for _, c := range r.chains {
		c.importance = importance
	}
	r.piloted = true
	return nil
}

// batch takes about so many samples, and adds their mean light times a factor.
func (r *renderer) batch(ctx context.Context, sums *film.Splats, seed sampling.Seed, samples int, factor float64) error {
	threads, weights := len(r.chains), make([]float64, max(samples/samplesPerSeed, fewestSeeds))
	if err := parallel.Chunks(ctx, threads, len(weights), 64, func(worker, low, high int) {
		for i := low; i < high; i++ {
			weights[i] = r.chains[worker].sample(seed, i)
		}
	}); err != nil {
		return err
	}
	starts := sampling.NewTable(weights)
	if !(starts.Total() > 0 && starts.Total() < math.Inf(1)) {
		return nil
	}
	mutations := samples * mutationsPerSample
	chains := max(mutations/longestChain, fewestChains)
	length, offset := max(mutations/chains, 1), seed.With(offsetStream).Float()
	r.splats = append(r.splats, make([][]film.Splat, max(chains-len(r.splats), 0))...)
	err := parallel.For(ctx, threads, chains, func(worker, i int) {
		first, within := starts.Pick(min((float64(i)+offset)/float64(chains), sampling.BelowOne))
		c := r.chains[worker]
		c.start(seed, first, within)
		r.splats[i] = c.run(seed.With(chainStream+uint64(i)), length, r.splats[i][:0])
	})
	for _, splats := range r.splats[:chains] {
		sums.Add(factor*starts.Total()/float64(len(weights))/float64(chains*length), splats...)
	}
	return err
}
