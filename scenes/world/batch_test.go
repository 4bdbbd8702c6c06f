package world

import (
	"math/rand/v2"
	"testing"

	"irradia/internal/geom"
	"irradia/scenes"
)

func TestBatchesGiveTheBitsOfLoneRays(t *testing.T) {
	objects := func(moved int) []*scenes.Object {
		objects := append(medley(rand.New(rand.NewPCG(1, 2))), combined(scenes.Intersection, ballAt(geom.Vec{}, 1), inverse(ballAt(geom.Splat(0.5), 1))))
		for i := range moved {
			objects[i] = carried(objects[i], geom.Translation(geom.Splat(0.5)))
		}
		return objects
	}
	first := New(objects(0), nil)
	second := New(objects(3), first)
	if !second.SharesTree() {
		t.Fatal("no world has two trees")
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for _, w := range []*World{first, second, worldOf()} {
		for i, count := range []int{0, 1, 9, 128, 129, 3000, 3000} {
			hidden := scenes.Flags(i%2) * scenes.NoShadow
			segments, hits, sights := make([]Segment, count), make([]Hit, count), make([]Sight, count)
			for k := range segments {
				segments[k] = Segment{geom.Ray{Origin: normalVec(rng), Dir: normalVec(rng).Unit()}, []float64{0, 0.5, 3, forever}[rng.IntN(4)]}
				hits[k].Surface = new(Surface) // of an earlier ray
			}
			w.IntersectAll(segments, hidden, hits)
			w.SightAll(segments, hidden, sights)
			for k, s := range segments {
				var want Hit
				w.Intersect(s.Ray, s.TMax, hidden, &want)
				if sight := w.Sight(s.Ray, s.TMax, hidden); hits[k] != want || sights[k] != sight {
					t.Fatalf("%v:\ngot  %v, %+v\nwant %v, %+v", s, sights[k], hits[k], sight, want)
				}
			}
		}
	}
}
