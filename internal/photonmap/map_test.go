package photonmap

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

var up = geom.V(0, 1, 0)

func build(tb testing.TB, count, threads int, photon func(rng *rand.Rand) Photon) *Map {
	tb.Helper()
	rng, list := rand.New(rand.NewPCG(1, uint64(count))), List{}
	for range count {
		p := photon(rng)
		list.Add(&p)
	}
	m, err := New(tb.Context(), &list, threads)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// onFloor spreads photons of unit power over the unit square.
func onFloor(rng *rand.Rand) Photon {
	return Photon{Point: geom.V(rng.Float64(), 0, rng.Float64()), From: up, Normal: up, Power: geom.Grey(1)}
}

func inCube(rng *rand.Rand) Photon {
	return Photon{Point: geom.V(rng.Float64(), rng.Float64(), rng.Float64()), From: up, Power: geom.Grey(1)}
}

// awkward mixes a floor, its underside, a wall, a tight focus, a line, and a lattice full of ties and twins.
func awkward(rng *rand.Rand) Photon {
	p := onFloor(rng)
	switch rng.IntN(6) {
	case 0:
		p.Normal = up.Neg()
	case 1:
		p.Point, p.Normal = geom.V(0, p.Point.X, p.Point.Z), geom.V(1, 0, 0)
	case 2:
		p.Point = geom.V(0.5, 0, 0.5).AddScaled(p.Point, 1e-4)
	case 3:
		p.Point.Z = 2
	case 4:
		p.Point = geom.V(float64(rng.IntN(8))/8, 0, float64(rng.IntN(8))/8-1)
	}
	return p
}

// bruteForce returns the squared distances of all photons that count, in order.
func bruteForce(m *Map, point, normal geom.Vec, radius float64) (distances []float64) {
	for i := range m.Len() {
		p := m.At(i)
		offset := p.Point.Sub(point)
		d2 := offset.Len2()
		if normal != (geom.Vec{}) {
			d2 += heightPenalty * geom.Square(offset.Dot(normal.Lerp(p.Normal, 0.5)))
		}
		if d2 > 0 && d2 < radius*radius && (normal == geom.Vec{} || p.Normal.Dot(normal) > 0.5) {
			distances = append(distances, d2)
		}
	}
	slices.Sort(distances)
	return distances
}

func TestLookupsMatchBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	var search Search
	for _, count := range []int{0, 1, 2, leafSize, leafSize + 1, 500, 3000} {
		m := build(t, count, 1, awkward)
		for range 300 {
			at := awkward(rng)
			point := geom.V(float64(float32(at.Point.X)), float64(float32(at.Point.Y)), float64(float32(at.Point.Z)))
			normal := []geom.Vec{at.Normal, at.Normal, {}}[rng.IntN(3)]
			k, radius := []int{1, 7, 100, math.MaxInt}[rng.IntN(4)], []float64{0.013, 0.21, math.Inf(1)}[rng.IntN(3)]
			want := bruteForce(m, point, normal, radius)
			closest, some := search.Closest(m, point, normal, radius)
			if some != (len(want) > 0) || some && m.At(int(closest)).Point.Sub(point).Len2() > want[0]*1.0001 {
				t.Fatalf("of %d photons, the closest to %v is %d (%v), want one at %.3g", count, point, closest, some, want[:min(1, len(want))])
			}
			found, radius2 := search.Nearest(m, point, normal, k, radius)
			slices.SortFunc(found, func(a, b Neighbour) int { return cmp.Compare(a.Distance2, b.Distance2) })
			want = want[:min(k, len(want))]
			same := slices.EqualFunc(found, want, func(n Neighbour, d2 float64) bool { return math.Abs(float64(n.Distance2)/d2-1) < 1e-5 })
			if !same || len(want) == k && radius2 != float64(found[k-1].Distance2) {
				t.Fatalf("of %d photons, the %d within %g of %v are %v within √%g, want %v", count, k, radius, point, found, radius2, want)
			}
		}
	}
}

func TestEstimatesGiveTheTrueDensity(t *testing.T) {
	const count, places = 100_000, 2000
	floor, cube := build(t, count, 0, onFloor), build(t, count, 0, inCube)
	var search Search
	for _, e := range []Estimator{
		{Neighbours: 10, Radius: 1, Shrink: 1}, {Neighbours: 10, Radius: 1, Shrink: 1, Flat: true},
		{Radius: 0.03, Shrink: 1}, {Radius: 0.03, Shrink: 1, Flat: true}, {Neighbours: 40, Radius: 1, Shrink: 0.3},
	} {
		var onSurface, inMedium float64
		for i := range uint32(places) {
			u := sampling.Sobol(i, 1)
			p := geom.V(0.1+0.8*u.X, 0, 0.1+0.8*u.Y)
			e.Map = floor
			onSurface += e.Density(&search, p, up).G / (count * places)
			e.Map, p.Y = cube, 0.1+0.8*float64(i)/places
			inMedium += e.Density(&search, p, geom.Vec{}).G / (count * places)
		}
		// About 20,000 photons count, so the mean's own noise is under 1%. Counting the rim would add 10%.
		if math.Abs(onSurface-1) > 0.03 || math.Abs(inMedium-1) > 0.03 {
			t.Errorf("%+v: %.3f on a surface and %.3f in a medium, want 1", e, onSurface, inMedium)
		}
	}
}

func TestEstimatesFollowACurveAndIgnoreAShelf(t *testing.T) {
	const count = 4000
	e := Estimator{Neighbours: 200, Radius: 1, Shrink: 1, Map: build(t, 2*count, 0, func(rng *rand.Rand) Photon {
		normal := sampling.Sphere(geom.Vec2{X: rng.Float64(), Y: rng.Float64()})
		return Photon{Point: normal.Scale(1 + 0.2*float64(rng.IntN(2))), Normal: normal, Power: geom.Grey(1)}
	})}
	mean, search := 0.0, new(Search)
	for i := range uint32(512) {
		p := sampling.Sphere(sampling.Sobol(i, 1))
		mean += e.Density(search, p, p).G / 512
	}
	if want := count / (4 * math.Pi); math.Abs(mean/want-1) > 0.03 {
		t.Errorf("the inner of two balls has the density %.1f, want %.1f", mean, want)
	}
}

func TestTypicalRadiusHoldsItsNeighbours(t *testing.T) {
	got, want := build(t, 50_000, 0, onFloor).TypicalRadius(100), math.Sqrt(100/(50_000*math.Pi))
	if got < want || got > 1.15*want {
		t.Errorf("got %.4f, want a little over %.4f", got, want)
	}
}

func TestPackingKeepsTheMeanPower(t *testing.T) {
	const power = 1.003 // between two numbers that can be stored
	m := build(t, 10_000, 0, func(rng *rand.Rand) Photon {
		p := onFloor(rng)
		p.Power = geom.Grey(power)
		return p
	})
	mean := 0.0
	for i := range m.Len() {
		mean += m.At(i).Power.R / float64(m.Len())
	}
	if math.Abs(mean-power) > 2e-4 {
		t.Errorf("the mean is %.5f, want %v", mean, power)
	}
}

func TestMapsAreTheSameOnAnyThreadsAndFromAFile(t *testing.T) {
	one, many := build(t, 20_000, 1, awkward), build(t, 20_000, 5, awkward)
	var file bytes.Buffer
	if err := one.Write(&file); err != nil {
		t.Fatal(err)
	}
	read, err := Read(t.Context(), bytes.NewReader(file.Bytes()), 3)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range []*Map{many, read} {
		if !slices.Equal(m.photons, one.photons) || !slices.Equal(m.boxes, one.boxes) {
			t.Error("the maps differ")
		}
	}
	if _, err := Read(t.Context(), bytes.NewReader(file.Bytes()[:file.Len()-1]), 1); err == nil {
		t.Error("a short file was read")
	}
}

func TestBytesEachBoundsTheMemory(t *testing.T) {
	m := build(t, 256*leafSize+1, 0, onFloor) // its leaves are as empty as can be
	if size := len(m.photons)*int(unsafe.Sizeof(packed{})) + len(m.boxes)*int(unsafe.Sizeof(box{})); size > BytesEach*m.Len() {
		t.Errorf("%d photons take %d bytes", m.Len(), size)
	}
}

func TestLookupsAllocateNothing(t *testing.T) {
	e, search := Estimator{Map: build(t, 5000, 0, awkward), Neighbours: 50, Radius: 1, Shrink: 1}, new(Search)
	if n := testing.AllocsPerRun(10, func() { e.Density(search, geom.V(0.4, 0, 0.5), up) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkDensity(b *testing.B) {
	e, search := Estimator{Map: build(b, 200_000, 0, onFloor), Neighbours: 100, Radius: 1, Shrink: 1}, new(Search)
	for i := 0; b.Loop(); i++ {
		e.Density(search, geom.V(float64(i%1000)/1000, 0, float64(i/1000%100)/100), up)
	}
}

func TestBundlesPartTheLightByDirection(t *testing.T) {
	red, blue := geom.V(1, 2, 0).Unit(), geom.V(-1, 1, 1).Unit()
	e := Estimator{Neighbours: 200, Radius: 1, Shrink: 1, Map: build(t, 5000, 0, func(rng *rand.Rand) Photon {
		p := onFloor(rng)
		if p.From, p.Power = red, (geom.RGB{R: 1}); rng.IntN(2) == 0 {
			p.From, p.Power = blue, geom.RGB{B: 1}
		}
		return p
	})}
	middle, search := geom.V(0.5, 0, 0.5), new(Search)
	whole, bundles := e.Density(search, middle, up), e.Bundles(search, middle, up)
	if len(bundles) != 2 {
		t.Fatalf("got %v, want two bundles", bundles)
	}
	for _, b := range bundles {
		from, density := red, geom.RGB{R: whole.R}
		if b.Density.R == 0 {
			from, density = blue, geom.RGB{B: whole.B}
		}
		if b.From.Sub(from).Len() > 0.01 || b.Density != density {
			t.Errorf("got %v, want %v from %v", b, density, from)
		}
	}
}
