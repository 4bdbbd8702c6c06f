package bvh

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/plumbing/simd"
)

func randomVec(rng *rand.Rand) geom.Vec {
	return geom.V(rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64())
}

// randomRay often runs along an axis, where slab tests divide by zero.
func randomRay(rng *rand.Rand) geom.Ray {
	dir := randomVec(rng)
	for range rng.IntN(3) {
		dir = dir.WithAxis(rng.IntN(3), math.Copysign(0, rng.NormFloat64()))
	}
	return geom.Ray{Origin: randomVec(rng), Dir: dir.Unit()}
}

type triangle [3]geom.Vec

func meshOf(triangles []triangle, owner int) Mesh {
	return Mesh{Faces: len(triangles), Owner: owner, Corners: func(i int) (a, b, c geom.Vec) {
		return triangles[i][0], triangles[i][1], triangles[i][2]
	}}
}

// crossing is Möller and Trumbore's test. It returns +Inf for a miss.
func (tr triangle) crossing(r geom.Ray) (t float64, at geom.Vec2) {
	e1, e2, s := tr[1].Sub(tr[0]), tr[2].Sub(tr[0]), r.Origin.Sub(tr[0])
	p, q := r.Dir.Cross(e2), s.Cross(e1)
	det := p.Dot(e1)
	t, at = q.Dot(e2)/det, geom.Vec2{X: p.Dot(s) / det, Y: q.Dot(r.Dir) / det}
	if at.X >= 0 && at.Y >= 0 && at.X+at.Y <= 1 && t > 0 {
		return t, at
	}
	return math.Inf(1), at
}

func crossBox(b geom.Box, r geom.Ray) float64 {
	switch enter, leave, ok := b.Clip(r, 0, math.Inf(1)); {
	case !ok:
		return math.Inf(1)
	case enter > 0:
		return enter
	default:
		return leave
	}
}

func crossBall(r geom.Ray) float64 {
	a, b, c := r.Dir.Len2(), r.Origin.Dot(r.Dir), r.Origin.Len2()-1
	root := math.Sqrt(b*b - a*c)
	for _, t := range []float64{(-b - root) / a, (-b + root) / a} {
		if t > 0 {
			return t
		}
	}
	return math.Inf(1)
}

// A jumble has two meshes (owners 0 and 1, in float32 and float64), then solids, then items,
// then a few opaque instances of the first mesh.
type jumble struct {
	Contents
	meshes [2][]triangle
	copies []Instance
	tags   []uint32
}

func newJumble(rng *rand.Rand, faces, solids int) *jumble {
	j := &jumble{tags: []uint32{0, 0}}
	for owner := range j.meshes {
		for range faces {
			center, size := randomVec(rng), 0.3*rng.Float64()
			var tr triangle
			for i := range tr {
				if tr[i] = center.AddScaled(randomVec(rng), size); owner == 0 {
					tr[i] = widen(float32(tr[i].X), float32(tr[i].Y), float32(tr[i].Z))
				}
			}
			j.meshes[owner] = append(j.meshes[owner], tr)
		}
		j.Meshes = append(j.Meshes, meshOf(j.meshes[owner], owner))
	}
	for i := range solids {
		turn := geom.EulerRotation(randomVec(rng).Scale(float64(i % 2 * 90)))
		place := geom.Scaling(randomVec(rng).Scale(0.2)).Then(turn).Then(geom.Translation(randomVec(rng)))
		bounds := place.Forward.Box(geom.BoxAround(geom.Vec{}, 1))
		j.Solids = append(j.Solids, Solid{Transform: &place, Bounds: bounds, Ball: i%5 < 2, Owner: 2 + i})
		j.Items = append(j.Items, Item{Bounds: geom.BoxAround(randomVec(rng), 0.1), Owner: 2 + solids + i})
		j.tags = append(j.tags, uint32(i%2)|uint32(i%3/2)*SeeThrough, uint32(i%2))
	}
	shared := Build(Contents{Meshes: j.Meshes[:1]})
	for i := 0; i < 4 && shared.Placeable(); i++ {
		place := geom.Scaling(randomVec(rng)).Then(geom.EulerRotation(randomVec(rng).Scale(90))).Then(geom.Translation(randomVec(rng)))
		bounds := place.Forward.Box(geom.BoxAround(geom.Vec{}, 6))
		j.copies = append(j.copies, Instance{Tree: shared, ToLocal: &place.Inverse, Bounds: bounds, Owner: len(j.tags)})
		j.tags = append(j.tags, uint32(i%2))
	}
	j.Instances = Instances{len(j.copies), func(i int) Instance { return j.copies[i] }}
	return j
}

func (j *jumble) search(tree *Tree, r geom.Ray, q Query, tMax float64) Query {
	q.Tags = j.tags
	q.Aim(r.Origin, r.Dir, 0, tMax)
	tree.Search(&q, func(owner int) { j.visit(&q, owner) })
	return q
}

func (j *jumble) visit(q *Query, owner int) {
	if t := crossBox(j.Items[owner-2-len(j.Solids)].Bounds, geom.Ray{Origin: q.Origin, Dir: q.Dir}); t < q.Limit {
		q.Offer(t, owner, 0)
	}
}

type crossing struct {
	t           float64
	owner, face int
	at          geom.Vec2
}

// bruteForce returns all crossings before tMax, the nearest first.
func (j *jumble) bruteForce(r geom.Ray, hidden uint32, tMax float64) (all []crossing) {
	add := func(c crossing) {
		if c.t < tMax && j.tags[c.owner]&hidden == 0 {
			all = append(all, c)
		}
	}
	for owner, triangles := range j.meshes {
		for face, tr := range triangles {
			t, at := tr.crossing(r)
			add(crossing{t, owner, face, at})
		}
	}
	for _, in := range j.copies {
		for face, tr := range j.meshes[0] {
			t, at := tr.crossing(in.ToLocal.Ray(r))
			add(crossing{t, in.Owner, face, at})
		}
	}
	for _, c := range j.Solids {
		if local := c.Transform.Inverse.Ray(r); c.Ball {
			add(crossing{t: crossBall(local), owner: c.Owner})
		} else {
			add(crossing{t: crossBox(geom.BoxAround(geom.Vec{}, 1), local), owner: c.Owner})
		}
	}
	for _, item := range j.Items {
		add(crossing{t: crossBox(item.Bounds, r), owner: item.Owner})
	}
	slices.SortFunc(all, func(a, b crossing) int { return int(math.Copysign(1, a.t-b.t)) })
	return all
}

func bothWalks(t *testing.T, test func(t *testing.T)) {
	defer func(was bool) { simd.AVX2 = was }(simd.AVX2)
	t.Run("native", test)
	simd.AVX2 = false
	t.Run("portable", test)
}

func TestHitsMatchBruteForce(t *testing.T) {
	bothWalks(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for _, size := range [][2]int{{0, 1}, {1, 0}, {5, 3}, {300, 60}} {
			j := newJumble(rng, size[0], size[1])
			if size[0] > 0 && len(j.copies) == 0 {
				t.Fatal("a plain mesh is not placeable")
			}
			tree := Build(j.Contents)
			for i := range 2000 {
				j.check(t, tree, randomRay(rng), uint32(i%2), []float64{0.3, 2, math.Inf(1)}[i%3])
			}
		}
	})
}

func (j *jumble) check(t *testing.T, tree *Tree, r geom.Ray, hidden uint32, tMax float64) {
	all := j.bruteForce(r, hidden, tMax)
	blocked := slices.ContainsFunc(all, func(c crossing) bool { return j.tags[c.owner]&SeeThrough == 0 })
	if q := j.search(tree, r, Query{Hidden: hidden, Any: true}, tMax); q.Blocked != blocked || !blocked && q.Veils != len(all) {
		t.Fatalf("%v: blocked %v with %d veils, want %v with %d", r, q.Blocked, q.Veils, blocked, len(all))
	}
	q := j.search(tree, r, Query{Hidden: hidden}, tMax)
	if q.Found() != (len(all) > 0) {
		t.Fatalf("%v: found = %v, want %v", r, q.Found(), all)
	}
	if !q.Found() {
		return
	}
	want := all[0]
	if q.Owner() != want.owner || math.Abs(q.T-want.t) > 1e-9 {
		t.Fatalf("%v: owner %d at %v, want %v", r, q.Owner(), q.T, want)
	}
	if want.owner >= len(j.tags)-len(j.copies) {
		want.owner = 0
	}
	if want.owner < len(j.meshes) {
		tr := j.meshes[want.owner][want.face]
		normal := tr[2].Sub(tr[0]).Cross(tr[1].Sub(tr[0]))
		if q.Part() != want.face || q.Normal != normal || math.Hypot(q.At.X-want.at.X, q.At.Y-want.at.Y) > 1e-8 {
			t.Fatalf("%v: face %d at %v with normal %v, want %v and %v", r, q.Part(), q.At, q.Normal, want, normal)
		}
	}
}

func TestAssemblyGivesThePortableBits(t *testing.T) {
	if !simd.AVX2 {
		t.Skip("the CPU has no AVX2")
	}
	defer func(was bool) { simd.AVX2 = was }(simd.AVX2)
	rng := rand.New(rand.NewPCG(3, 4))
	j := newJumble(rng, 3000, 200)
	j.tags[len(j.tags)-2] |= SeeThrough
	tree := Build(j.Contents)
	for i := range 40_000 {
		r, q := randomRay(rng), Query{Hidden: uint32(i % 2), Any: i%5 == 0, Slack: float64(i%3) * 0.01}
		simd.AVX2 = true
		got := j.search(tree, r, q, 3)
		simd.AVX2 = false
		want := j.search(tree, r, q, 3)
		v := &got.view // whose fourth entries only assembly writes
		v.nearOrigin[3], v.farOrigin[3], v.scale[3], v.nearSide[3], v.axes[3], v.origin[3], v.shear[3] = 0, 0, 0, 0, 0, 0, 0
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("assembly: %+v\nportable: %+v", got, want)
		}
	}
}

// lumpyBall returns a closed surface that every ray from the origin crosses once.
func lumpyBall(rng *rand.Rand, levels int) (triangles []triangle) {
	for i := range 8 {
		c := geom.BoxAround(geom.Vec{}, 1).Corner(i)
		triangles = append(triangles, triangle{{X: c.X}, {Y: c.Y}, {Z: c.Z}})
	}
	middles := map[geom.Vec]geom.Vec{}
	middle := func(a, b geom.Vec) geom.Vec {
		if _, ok := middles[a.Add(b)]; !ok {
			middles[a.Add(b)] = a.Add(b).Unit().Scale(1 + 0.02*rng.Float64())
		}
		return middles[a.Add(b)]
	}
	for range levels {
		var finer []triangle
		for _, tr := range triangles {
			ab, bc, ca := middle(tr[0], tr[1]), middle(tr[1], tr[2]), middle(tr[2], tr[0])
			finer = append(finer, triangle{tr[0], ab, ca}, triangle{ab, tr[1], bc}, triangle{ca, bc, tr[2]}, triangle{ab, bc, ca})
		}
		triangles = finer
	}
	return triangles
}

func TestNoRaySlipsThroughEdgesOrCorners(t *testing.T) {
	bothWalks(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(5, 6))
		for _, place := range []geom.Transform{
			geom.Identity(), geom.Scaling(geom.Splat(1e-6)), geom.Scaling(geom.Splat(1e7)), geom.Translation(geom.V(1e6, -2e6, 3e6)),
		} {
			ball := lumpyBall(rng, 4)
			for i := range ball {
				ball[i] = triangle{place.Forward.Point(ball[i][0]), place.Forward.Point(ball[i][1]), place.Forward.Point(ball[i][2])}
			}
			j := jumble{tags: []uint32{0}}
			tree := Build(Contents{Meshes: []Mesh{meshOf(ball, 0)}})
			for _, tr := range ball {
				for _, target := range []geom.Vec{tr[0], tr[1], tr[2], tr[0].Lerp(tr[1], 0.5), tr[1].Lerp(tr[2], rng.Float64())} {
					for _, from := range []geom.Vec{{}, randomVec(rng).Scale(0.05)} {
						from = place.Forward.Point(from)
						if q := j.search(tree, geom.Ray{Origin: from, Dir: target.Sub(from)}, Query{}, 2); math.Abs(q.T-1) > 1e-6 {
							t.Fatalf("the ray from %v to %v ends at t = %v", from, target, q.T)
						}
					}
				}
			}
		}
	})
}

func TestDegenerateTrianglesAndRaysAreHarmless(t *testing.T) {
	bothWalks(t, func(t *testing.T) {
		nan, inf := geom.Splat(math.NaN()), geom.Splat(math.Inf(1))
		triangles := []triangle{{}, {{X: -1}, {}, {X: 1}}, {nan, {X: 1}, {Y: 1}}, {inf, {X: 1}, {Y: 1}}}
		for range 100 {
			triangles = append(triangles, triangle{{X: -1, Y: -1, Z: 1}, {X: 1, Y: -1, Z: 1}, {Y: 1, Z: 1}})
		}
		j := jumble{tags: []uint32{0}}
		tree := Build(Contents{Meshes: []Mesh{meshOf(triangles, 0)}})
		ahead := geom.Ray{Origin: geom.Vec{Z: -1}, Dir: geom.Vec{Z: 1}}
		if q := j.search(tree, ahead, Query{}, 9); q.T != 2 || q.Part() != 4 {
			t.Errorf("hit face %d at %v, want the first of the copies at 2", q.Part(), q.T)
		}
		for _, r := range []geom.Ray{{}, {Origin: nan, Dir: ahead.Dir}, {Dir: nan}, {Origin: inf, Dir: ahead.Dir}, {Dir: inf}} {
			if q := j.search(tree, r, Query{}, math.Inf(1)); q.Found() {
				t.Errorf("%v hits at %v", r, q.T)
			}
		}
		if q := j.search(tree, ahead, Query{}, math.NaN()); q.Found() {
			t.Errorf("a ray of length NaN hits at %v", q.T)
		}
	})
}

func TestAlongAndAtMissNoItem(t *testing.T) {
	bothWalks(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(7, 8))
		boxes := []geom.Box{geom.EmptyBox(), geom.Everywhere()}
		for i := range 300 {
			// Nested boxes of all sizes make a deep tree.
			boxes = append(boxes, geom.BoxAround(randomVec(rng), 0.4*rng.Float64()), geom.BoxAround(geom.Vec{}, math.Pow(1.5, float64(i-150))))
		}
		tree := New(boxes)
		for range 500 {
			r := randomRay(rng)
			along, at := make([]int, len(boxes)), make([]int, len(boxes))
			tree.Along(r, -1, 2, func(i int) float64 { along[i]++; return 2 })
			tree.At(r.Origin, func(i int) bool { at[i]++; return true })
			for i, b := range boxes {
				_, _, met := b.Clip(r, -1, 2)
				_, _, near := b.Pad(1e-4*(1+b.Size().MaxAbs())).Clip(r, -1, 2)
				if met = met && i > 0; along[i] < oneIf(met) || along[i] > oneIf(near) || at[i] < oneIf(b.Contains(r.Origin)) || at[i] > oneIf(near) {
					t.Fatalf("%v visits box %v %d times, and its origin %d times", r, b, along[i], at[i])
				}
			}
		}
	})
}

func TestLargeTreeHoldsEveryTriangleOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	j := newJumble(rng, 0, 0)
	for i := range 6 * grain { // enough to be parted in grains; every seventh has no area
		a := randomVec(rng)
		j.meshes[1] = append(j.meshes[1], triangle{a, a.AddScaled(randomVec(rng), 0.02), a.AddScaled(randomVec(rng), 0.02*float64(i%7))})
	}
	tree := Build(Contents{Meshes: []Mesh{meshOf(j.meshes[1], 1)}})
	for face, tr := range j.meshes[1] {
		normal := tr[1].Sub(tr[0]).Cross(tr[2].Sub(tr[0])).Unit().Scale(1e-9)
		q := Query{Tags: []uint32{0, SeeThrough}, Any: true}
		q.Aim(tr[0].Add(tr[1]).Add(tr[2]).Scale(1.0/3).Sub(normal), normal, 0, 2)
		if tree.Search(&q, nil); q.Veils != oneIf(face%7 != 0) {
			t.Fatalf("face %d is crossed %d times", face, q.Veils)
		}
	}
}

func TestTreeDoesNotDependOnThreads(t *testing.T) {
	j := newJumble(rand.New(rand.NewPCG(9, 10)), 20_000, 100)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := Build(j.Contents)
	runtime.GOMAXPROCS(7)
	if !slices.Equal(Build(j.Contents).nodes, alone.nodes) {
		t.Error("the trees of 1 and 7 threads differ")
	}
}
