package pretrace

import (
	"context"

	"irradia/internal/plumbing/parallel"
	"irradia/pretrace/gather"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/scout"
	"irradia/trace/whitted"
)

// A Frame is a scene, and the workers that cast rays into it.
type Frame struct {
	Scene *direct.Scene

	workers []*Worker

	// These are nil until they are needed.
	clutter *clutter
	queries []*query // as from finestQueries
	landed  []scout.Landing
}

// A Worker is one goroutine's scratch space in a frame.
type Worker struct {
	gather.Gatherer
	samples []trace.CameraSample
	seen    whitted.Sightings
}

// NewFrame prepares a scene for so many threads; 0 stands for one on each core.
func NewFrame(scene *direct.Scene, threads int) *Frame {
	f := &Frame{Scene: scene, workers: make([]*Worker, parallel.Workers(threads))}
	for i := range f.workers {
		f.workers[i] = &Worker{Gatherer: gather.Gatherer{Scene: scene, Tracer: whitted.NewTracer(scene)}}
	}
	return f
}

// bounces is the number of generations.
func (f *Frame) bounces() int { return f.Scene.Radiosity.Bounces }

// Each runs body for 0 to n-1 on all workers.
func (f *Frame) Each(ctx context.Context, n int, body func(w *Worker, i int)) error {
	return parallel.Chunks(ctx, len(f.workers), n, 1+n/(256*len(f.workers)), func(worker, low, high int) {
		for i := low; i < high; i++ {
			body(f.workers[worker], i)
		}
	})
}

// takeRays returns the number of rays cast since it was last called.
func (f *Frame) takeRays() (rays uint64) {
	for _, w := range f.workers {
		rays += uint64(w.Tracer.Rays + w.Tracer.ShadowRays)
		w.Tracer.Rays, w.Tracer.ShadowRays = 0, 0
	}
	return rays
}
