package bdpt

import (
	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
)

// Numbers are the random numbers that decide one half of a path. Each leg, from
// one vertex to the next, has pairs of its own, and a pair always has the same purpose.
type Numbers interface {
	Pair(leg, index int) geom.Vec2
}

// The pairs that start a path.
const (
	placePair  = iota // on the picture, or on the light
	aimPair           // on the lens, or from the light
	sourcePair        // which light, and which crossing of a glowing surface
	startPairs
)

// The pairs of each surface that it meets.
const (
	choicePair = iota // which lobe or branch, and roulette
	turnPair
	lampPair // where on a light
	pickPair // which light, and where on the lens
	surfacePairs
)

// Sobol are the numbers of one of a run of paths, which are well spread in every pair.
type Sobol struct {
	Index uint32
	Seed  sampling.Seed
}

// Pair implements [Numbers].
func (n *Sobol) Pair(leg, index int) geom.Vec2 {
	return sampling.Shuffled(n.Index, n.Seed.With(uint64(leg)<<32|uint64(index)))
}

// A Walker follows paths for one goroutine.
type Walker struct {
	scene   *Scene
	sampler *direct.Sampler

	lightPaths float64 // for each path of a pixel
	favour     float64 // the weights take the density of a vertex from the lights' side for so many times what it is
	merge      float64 // the weight of merging at a vertex; 0 for none

	camera, light               subpath
	cameraNumbers, lightNumbers Sobol
	vertices                    []vertex // of one path from a light

	// For second looks at vertices, and for the ways between them.
	probe         *trace.Shader
	probed        trace.Interaction
	probeHit      world.Hit
	probeBranches []trace.PathState

	receiver lights.Receiver
	points   [1]geom.Vec2
	samples  [1]lights.Sample
}

// NewWalker returns a walker of s.
func (s *Scene) NewWalker() *Walker {
	return &Walker{
		scene: s, sampler: s.Direct.NewSampler(), probe: s.NewShader(), camera: s.newSubpath(), light: s.newSubpath(),
		lightPaths: float64(s.Width * s.Height), favour: 1,
	}
}

// Reset ends the paths from lights that w has made.
func (w *Walker) Reset() { w.light.shader.Reset() }

// Walkers are one walker for each worker.
type Walkers []*Walker

// NewWalkers returns the walkers for so many threads.
func (s *Scene) NewWalkers(threads int) (all Walkers) {
	for range parallel.Workers(threads) {
		all = append(all, s.NewWalker())
	}
	return all
}

// Counts tells how many rays the walkers have cast.
func (all Walkers) Counts() (counts trace.Counts) {
	for _, w := range all {
		counts.Add(w.sampler.Counts)
	}
	return counts
}
