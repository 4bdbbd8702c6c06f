package bvh

import (
	"math"
	"math/rand/v2"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/plumbing/simd"
)

// onEveryCPU runs a test with each set of kernels that this CPU has.
func onEveryCPU(t *testing.T, test func(t *testing.T)) {
	defer func(was bool) { simd.AVX512 = was }(simd.AVX512)
	if simd.AVX2 && simd.AVX512 {
		t.Run("AVX-512", test)
	}
	simd.AVX512 = false
	bothWalks(t, test)
}

// An answer is what a caller can learn from a query.
type answer struct {
	blocked            bool
	veils, owner, part int
	t, limit           float64
	normal             geom.Vec
	at                 geom.Vec2
}

func (j *jumble) answer(q *Query) answer {
	a := answer{blocked: q.Blocked, veils: q.Veils, t: q.T, limit: q.Limit}
	if q.Found() {
		a.owner, a.part = q.Owner(), q.Part()
		if a.owner < len(j.meshes) || a.owner >= len(j.tags)-len(j.copies) {
			a.normal, a.at = q.Normal, q.At
		}
	}
	return a
}

func TestBatchGivesTheBitsOfLoneRays(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	j := newJumble(rng, 3000, 200)
	j.tags[len(j.tags)-2] |= SeeThrough
	for i := range 200 { // nested boxes of all sizes make deep stacks
		j.Items[i].Bounds = geom.BoxAround(j.Items[i].Bounds.Center(), 0.1*math.Pow(1.3, float64(i%2*(i-100))))
	}
	tree, b := Build(j.Contents), new(Batch)
	onEveryCPU(t, func(t *testing.T) {
		for round := range 100 {
			rays, wants := make([]geom.Ray, 1+rng.IntN(BatchSize)), make([]answer, BatchSize)
			for i := range rays {
				if rays[i] = randomRay(rng); rng.IntN(50) == 0 {
					rays[i].Dir.X = math.NaN()
				}
				q, tMax := b.Query(i), []float64{0, 1, 3, math.Inf(1)}[rng.IntN(4)]
				q.Tags, q.Hidden, q.Any, q.Slack = j.tags, uint32(i%2), i%5 == 0, float64(round%2)*1e-9
				alone := j.search(tree, rays[i], Query{Hidden: q.Hidden, Any: q.Any, Slack: q.Slack}, tMax)
				wants[i] = j.answer(&alone)
				q.Aim(rays[i].Origin, rays[i].Dir, 0, tMax)
			}
			tree.SearchAll(b, len(rays), func(ray, owner int) { j.visit(b.Query(ray), owner) })
			for i, r := range rays {
				if got := j.answer(b.Query(i)); got != wants[i] {
					t.Fatalf("%v:\ngot  %+v\nwant %+v", r, got, wants[i])
				}
			}
		}
	})
}
