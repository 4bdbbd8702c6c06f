package cache

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"irradia/internal/geom"
)

func randomVec(rng *rand.Rand) geom.Vec {
	return geom.V(rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64())
}

// onBall returns a random point on a sphere.
func onBall(rng *rand.Rand, center geom.Vec, radius float64) SurfacePoint {
	n := randomVec(rng).Unit()
	return SurfacePoint{Point: center.AddScaled(n, radius), Normal: n, Geometric: n}
}

func randomRecords(rng *rand.Rand, n int, center geom.Vec, radius float64) []Record {
	records := make([]Record, n)
	for i := range records {
		r := &records[i]
		r.SurfacePoint, r.Reach = onBall(rng, center, radius), radius*0.3*math.Pow(0.02, rng.Float64())
		r.Nearest, r.Harmonic = randomVec(rng), rng.Float64()
		r.SurfaceID = uint32(i % 3)
		r.Light.U, r.Light.V = r.Normal.Tangents()
		r.Visible.U, r.Visible.V = r.Light.U, r.Light.V
		r.Visible.InverseDistance[rng.IntN(PolygonVertices)] = float32(3 * rng.Float64() / r.Reach)
		r.Light.Mean = geom.RGB{R: 1 + rng.Float64(), G: 1, B: 2}
		r.Light.Translational[0], r.Light.Rotational[1] = geom.Grey(rng.Float64()/radius), geom.Grey(rng.Float64())
	}
	return records
}

// scan finds the records that serve a point with no index.
func scan(records []Record, at *SurfacePoint) (serving []int) {
	for i := range records {
		r := &records[i]
		if offset := at.Point.Sub(r.Point); r.weight(offset, at)*r.Visible.fade(offset) > 0 {
			serving = append(serving, i)
		}
	}
	return serving
}

func checkAgainstScan(t *testing.T, g *Generation, spots []SurfacePoint) {
	t.Helper()
	found := 0
	for i := range spots {
		wantServing := scan(g.Records, &spots[i])
		var only []Record
		for _, number := range wantServing {
			only = append(only, g.Records[number])
		}
		want, _ := Freeze(only).Interpolate(&spots[i])
		var serving []int
		for number := range g.Serving(&spots[i]) {
			serving = append(serving, number)
		}
		slices.Reverse(serving)
		got, ok := g.Interpolate(&spots[i])
		if !slices.Equal(serving, wantServing) || ok != (len(serving) > 0) || ok && got != want {
			t.Errorf("spot %d: got %v from %v, want %v from %v", i, got, serving, want, wantServing)
			return
		}
		found += len(serving)
	}
	if found < len(spots) {
		t.Errorf("only %d records served %d spots: the test is too weak", found, len(spots))
	}
}

func TestLookupsMatchALinearScan(t *testing.T) {
	for _, place := range []struct{ offset, radius float64 }{{0, 1}, {0, 1e-6}, {0, 1e7}, {1e6, 1}} {
		rng := rand.New(rand.NewPCG(1, 2))
		center := geom.Splat(place.offset)
		records := randomRecords(rng, 12000, center, place.radius)
		spots := make([]SurfacePoint, 400)
		for i := range spots {
			spots[i] = onBall(rng, center, place.radius)
		}
		g := Freeze(records[:8000])
		var readers sync.WaitGroup
		for range 2 {
			readers.Go(func() { checkAgainstScan(t, g, spots) })
		}
		readers.Wait()

		checkAgainstScan(t, g.Refreeze(records[:8100]).Refreeze(records[:9000]), spots)

		// Records come, move, grow and go.
		records = slices.Clone(records)
		for i := 0; i < 6000; i += 3 {
			records[i].SurfacePoint = onBall(rng, center, place.radius)
			records[i+1].Reach *= 2
			records[i+2].Reach = 0
		}
		checkAgainstScan(t, g.Refreeze(records), spots)
		checkAgainstScan(t, g, spots)
	}
}

func TestClosestIsTheNearestRecordThatServes(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	records := randomRecords(rng, 3000, geom.Vec{}, 1)
	for i := range records {
		records[i].Reach, records[i].Nearest = 0.15, geom.Vec{}
	}
	g := Freeze(records)
	for range 500 {
		at := onBall(rng, geom.Vec{}, 1)
		distance := func(number int) float64 { return records[number].Point.Sub(at.Point).Len() }
		want := slices.MinFunc(scan(records, &at), func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
		if got := g.Closest(&at, at.Point, 1); got != want {
			t.Fatalf("got record %d, want %d", got, want)
		}
		if got := g.Closest(&at, at.Point, 0.99*distance(want)); got != -1 {
			t.Fatalf("got record %d, which is too far away", got)
		}
	}
	if outside := onBall(rng, geom.Vec{}, 50); g.Closest(&outside, outside.Point, math.Inf(1)) != -1 {
		t.Error("a search with no limit found a record where none serves")
	}
}

func TestAWideRecordDoesNotSpoilFineOnes(t *testing.T) {
	fine, horizon := floor, floor
	fine.Light.Translational[0] = geom.Grey(0.5)
	horizon.Point, horizon.Reach, horizon.Light.Mean = geom.V(-5e3, 0, 0), 1e4, geom.Grey(3)
	got, _ := Freeze([]Record{fine, horizon}).Interpolate(&SurfacePoint{Point: geom.V(0.2, 0, 0), Normal: up, Geometric: up})
	if math.Abs(got.G-1.1) > 1e-2 {
		t.Errorf("got %g, want 1.1", got.G)
	}
}

// Records on a grid, with true gradients, of light that curves.
func TestInterpolationFollowsAParabola(t *testing.T) {
	var records []Record
	for i := -20; i <= 20; i++ {
		r, x := floor, float64(i)/4
		r.Point, r.Light.Mean, r.Light.Translational[0] = geom.V(x, 0, 0), geom.Grey(1+x*x), geom.Grey(2*x)
		records = append(records, r)
	}
	g := Freeze(records)
	// A plain mean is 0.14 too bright, and the mean of the tangents as much too dark.
	for x := -1.0; x < 1; x += 0.07 {
		if got, _ := g.Interpolate(&SurfacePoint{Point: geom.V(x, 0, 0), Normal: up, Geometric: up}); math.Abs(got.G-1-x*x) > 1e-4 {
			t.Errorf("at %.2f: got %g, want %g", x, got.G, 1+x*x)
		}
	}
}

var (
	up    = geom.V(0, 1, 0)
	floor = Record{SurfacePoint: SurfacePoint{Normal: up, Geometric: up}, Reach: 1, Light: Light{Mean: geom.Grey(1), U: geom.V(1, 0, 0), V: geom.V(0, 0, 1)}}
)

func serves(r Record, p, normal geom.Vec) bool {
	_, ok := Freeze([]Record{r}).Interpolate(&SurfacePoint{Point: p, Normal: normal, Geometric: normal})
	return ok
}

func TestWhatARecordServes(t *testing.T) {
	wary := floor
	wary.Nearest = geom.V(math.Sqrt(3), 0, 0) // halves the reach along +x
	for _, c := range []struct {
		name      string
		r         Record
		p, normal geom.Vec
		want      bool
	}{
		{"within reach", floor, geom.V(0.99, 0, 0), up, true},
		{"beyond reach", floor, geom.V(1.01, 0, 0), up, false},
		{"a wall", floor, geom.V(0.1, 0, 0), geom.V(-1, 0, 0), false},
		{"the underside", floor, geom.V(0.1, 0, 0), up.Neg(), false},
		{"a step above", floor, geom.V(0.3, 0.1, 0), up, false},
		{"a step below", floor, geom.V(0.3, -0.1, 0), up, false},
		{"further round a ball", floor, geom.V(math.Sin(0.5), math.Cos(0.5)-1, 0), geom.V(math.Sin(0.5), math.Cos(0.5), 0), true},
		{"short of the nearest hit", wary, geom.V(0.49, 0, 0), up, true},
		{"towards the nearest hit", wary, geom.V(0.51, 0, 0), up, false},
		{"away from the nearest hit", wary, geom.V(-0.99, 0, 0), up, true},
	} {
		if got := serves(c.r, c.p, c.normal); got != c.want {
			t.Errorf("%s: served = %t, want %t", c.name, got, c.want)
		}
	}
}

func TestVisibilityPolygonFollowsAStraightWall(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
		normal, along, distance := geom.V(cos, 0, sin), geom.V(-sin, 0, cos), 0.1+0.5*rng.Float64()
		r := floor
		r.Visible.U, r.Visible.V = r.Light.U, r.Light.V
		for vertex := range PolygonVertices {
			r.Visible.InverseDistance[vertex] = float32(max(r.Visible.Direction(vertex).Dot(normal)/distance, 0))
		}
		foot := normal.Scale(distance).AddScaled(along, distance*(rng.Float64()-0.5))
		if !serves(r, foot, up) || serves(r, foot.AddScaled(normal, 1e-4), up) {
			t.Fatalf("a wall %g away along %v is not the edge of what the record serves", distance, normal)
		}
	}
}

func TestGradientsReproduceALinearField(t *testing.T) {
	field := func(p geom.Vec) geom.RGB { return geom.Grey(5 + 2*p.X - p.Z) }
	var records []Record
	for _, p := range []geom.Vec{{X: 0.3}, {Z: 0.5}, {X: -0.1, Z: -0.2}} {
		r := floor
		r.Point, r.Light.Mean, r.Light.Translational = p, field(p), [2]geom.RGB{geom.Grey(2), geom.Grey(-1)}
		records = append(records, r)
	}
	at := SurfacePoint{Point: geom.V(0.4, 0, 0.3), Normal: up, Geometric: up}
	if got, _ := Freeze(records).Interpolate(&at); math.Abs(got.G-field(at.Point).G) > 1e-12 {
		t.Errorf("got %v, want %v", got, field(at.Point))
	}
}

func BenchmarkInterpolate(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	g := Freeze(randomRecords(rng, 20000, geom.Vec{}, 1))
	for i := 0; b.Loop(); i++ {
		n := geom.V(math.Sin(float64(i)*1e-3), math.Cos(float64(i)*1e-3), math.Sin(float64(i)*1e-6)).Unit()
		g.Interpolate(&SurfacePoint{Point: n, Normal: n, Geometric: n})
	}
}
