package shape

import (
	"math"
	"math/rand/v2"
	"testing"

	"irradia/internal/geom"
)

func sweepThrough(radii Bezier, points ...geom.Vec) Sweep {
	w := Sweep{Radius: radii}
	for axis, b := range []*Bezier{&w.X, &w.Y, &w.Z} {
		b.Degree = len(points) - 1
		for i, p := range points {
			b.Controls[i] = float64(float32(p.Axis(axis)))
		}
	}
	return w
}

func normalVec(rng *rand.Rand) geom.Vec {
	return geom.V(rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64())
}

// Sphere sweeps are the same solids, found by other means. There are enough segments for many bundles.
func TestCurvesAgreeWithSphereSweeps(t *testing.T) {
	rng, curves := rand.New(rand.NewPCG(1, 2)), &Curves{}
	var all []Sweep
	for range 2000 {
		from, radius := normalVec(rng), float64(float32(0.002+0.01*rng.Float64()))
		var strand []Sweep
		for range 3 {
			to := from.AddScaled(normalVec(rng), 0.05)
			strand, from = append(strand, sweepThrough(NewBezier(radius, radius), from, to)), to
		}
		curves.AddSweeps(strand)
		all = append(all, strand...)
	}
	sweeps, hits := NewSphereSweep(all), 0
	for range 3000 {
		origin := normalVec(rng).Unit().Scale(50)
		r := geom.Ray{Origin: origin, Dir: normalVec(rng).Sub(origin).Scale(0.1)}
		var got, want Hit
		if found := curves.Intersect(r, 0, math.Inf(1), &got); found != sweeps.Intersect(r, 0, math.Inf(1), &want) {
			t.Fatalf("%v: found is %v", r, found)
		} else if !found {
			continue
		}
		if hits++; math.Abs(got.T-want.T) > 1e-7 || got.Normal.Unit().Sub(want.Normal.Unit()).Len() > 1e-4 {
			t.Fatalf("%v: got %+v, want %+v", r, got, want)
		}
	}
	if hits < 300 || len(curves.index.bundles) < 6 {
		t.Errorf("only %d hits, in %d bundles", hits, len(curves.index.bundles))
	}
}

func TestARayLeavesAStrandUnhindered(t *testing.T) {
	rng, c := rand.New(rand.NewPCG(3, 4)), &Curves{}
	for i := range 5 {
		c.Extend(Bead{geom.Vec{X: float64(i)}, 0.5 - 0.0625*float64(i)})
	}
	c.End()
	var hit Hit
	if !c.Intersect(geom.Ray{Origin: geom.V(3, 2, 0), Dir: geom.Vec{Y: -1}}, 0, 9, &hit) || math.Abs(hit.T-2+0.3125) > 1e-12 || math.Abs(c.Chart(geom.Vec{}, hit, 0).X-0.75) > 1e-12 {
		t.Errorf("got %+v on a tapered strand", hit)
	}
	for range 1000 {
		if r := (geom.Ray{Origin: geom.V(4*rng.Float64(), 0.2, 0), Dir: normalVec(rng)}); c.Intersect(r, 0, math.Inf(1), &hit) {
			t.Fatalf("%v from inside meets %+v", r, hit)
		}
	}
}

// The parabola y = x² has the tangent (1, 2x).
func TestCurvesFollowTheirSplines(t *testing.T) {
	c := &Curves{}
	c.AddSweeps([]Sweep{sweepThrough(NewBezier(0.05, 0.05, 0.05), geom.V(-1, 1, 0), geom.V(0, -1, 0), geom.V(1, 1, 0))})
	for x := -0.9; x < 0.9; x += 0.013 {
		var hit Hit
		found := c.Intersect(geom.Ray{Origin: geom.V(x, x*x, 1), Dir: geom.Vec{Z: -1}}, 0, 9, &hit)
		if tangent, _ := c.Derivatives(geom.Vec{}, hit, 0); !found || math.Abs(hit.T-0.95) > 1e-3 || tangent.Unit().Sub(geom.V(1, 2*x, 0).Unit()).Len() > 0.01 {
			t.Fatalf("at x = %.2f: got %+v, with the tangent %.3f", x, hit, tangent.Unit())
		}
	}
}

func TestCurvesDropWhatIsNoStrand(t *testing.T) {
	for _, second := range []geom.Vec{{}, {X: math.Inf(1)}, {X: math.NaN()}, {X: 1e300}} {
		c := &Curves{}
		c.Extend(Bead{Radius: 1})
		if c.Extend(Bead{second, 1}); c.End() || len(c.Points) > 0 || c.Intersect(geom.Ray{Dir: geom.Vec{X: 1}}, 0, 1, &Hit{}) {
			t.Errorf("a strand to %v is kept", second)
		}
	}
}

// BenchmarkCurves follows rays from hair to hair, on a head that has 100,000.
func BenchmarkCurves(b *testing.B) {
	rng, c := rand.New(rand.NewPCG(5, 6)), &Curves{}
	for range 100_000 {
		height, turn, lift := 1.1*rng.Float64()-0.1, 2*math.Pi*rng.Float64(), 0.004*rng.NormFloat64()
		at := func(r, y float64) geom.Vec {
			return geom.V(r*math.Cos(turn), y, r*math.Sin(turn)).AddScaled(normalVec(rng), 0.003)
		}
		r := 0.15 * math.Sqrt(1-height*height)
		c.AddSweeps([]Sweep{sweepThrough(NewBezier(6e-5, 5e-5, 4e-5, 3e-5), at(r, 0.15*height), at(r+0.05+0.1*height, 0.15*height+0.03), at(0.2+lift, -0.04), at(0.18+3*lift, -0.22))})
	}
	c.indexed.Do(c.buildIndex)
	var hit Hit
	var r geom.Ray
	for found := false; b.Loop(); found = c.Intersect(r, 0, math.Inf(1), &hit) {
		if found && rng.Float64() < 0.8 {
			r = geom.Ray{Origin: r.At(hit.T + 1e-9), Dir: normalVec(rng).Unit()}
		} else {
			r.Dir = geom.Vec{Z: 1}
			r.Origin = geom.V(0.3*rng.Float64()-0.15, 0.3*rng.Float64()-0.2, -1)
		}
	}
	b.ReportMetric(float64(len(c.index.segments)), "segments")
}
