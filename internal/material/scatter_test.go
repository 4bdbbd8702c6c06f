package material

import (
	"math"
	"math/rand/v2"
	"testing"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// The tests here hold every material, and through them every kind of lobe, to the laws of scattering.

var views = []geom.Vec{up, direction(50, 25), direction(82, 130), direction(150, 70), direction(118, 200)}

func forAll(t *testing.T, test func(t *testing.T, s specimen, out geom.Vec, b *bsdf.BSDF)) {
	for _, s := range specimens() {
		t.Run(s.name, func(t *testing.T) {
			for _, out := range views {
				test(t, s, out, lobesOf(s.Physical, out))
			}
		})
	}
}

func near(a, b geom.RGB, tolerance float64) bool { return a.Sub(b).Map(math.Abs).Max() <= tolerance }

func TestSpecimensHaveEveryKindOfLobe(t *testing.T) {
	seen := map[bsdf.Kind]bool{}
	forAll(t, func(_ *testing.T, _ specimen, _ geom.Vec, b *bsdf.BSDF) {
		for i := range b.Lobes {
			seen[b.Lobes[i].Kind] = true
		}
	})
	for kind := bsdf.Lambert; kind <= bsdf.Sheen; kind++ {
		if !seen[kind] {
			t.Errorf("no specimen has a lobe of kind %d", kind)
		}
	}
}

// integral integrates f over a square of polar angle and azimuth, in degrees, more finely where f is uneven.
func integral(f func(theta, phi float64) float64, theta, phi, side, middle float64, depth int) (sum float64) {
	const tolerance = 2e-6
	var quarters [4]float64
	at := func(i int) (float64, float64) {
		return theta + side*(float64(i%2)-0.5)/2, phi + side*(float64(i/2)-0.5)/2
	}
	spread, area := 0.0, geom.Square(geom.Radians(side))
	for i := range quarters {
		quarters[i] = f(at(i))
		sum += quarters[i] / 4
		spread = max(spread, math.Abs(quarters[i]-middle))
	}
	if depth == 0 || math.Abs(sum-middle)*area < tolerance && spread*area < 200*tolerance {
		return (4*sum - middle) / 3 * area
	}
	sum = 0
	for i, value := range quarters {
		theta, phi := at(i)
		sum += integral(f, theta, phi, side/2, value, depth-1)
	}
	return sum
}

func TestSamplesFollowTheDensity(t *testing.T) {
	const (
		samples    = 12000
		side, rows = 10.0, 18 // cells, in degrees
		elsewhere  = 2 * rows * rows
		deviations = 4.5 // p = 3·10⁻⁶ for each of about 200 tests
	)
	forAll(t, func(t *testing.T, _ specimen, out geom.Vec, b *bsdf.BSDF) {
		if len(b.Lobes) == 0 {
			return
		}
		var got, want [elsewhere + 1]float64 // deltas and failures go in the last cell
		rng := rand.New(rand.NewPCG(1, 2))
		for range samples {
			cell := elsewhere
			if s, ok := b.Sample(out, [3]float64{rng.Float64(), rng.Float64(), rng.Float64()}); ok && s.PDF > 0 {
				phi := geom.Degrees(math.Atan2(s.Dir.Y, s.Dir.X)) + 180
				cell = int(geom.Degrees(math.Acos(s.Dir.Z))/side)*2*rows + int(phi/side)%(2*rows)
			}
			got[cell]++
		}
		density := func(theta, phi float64) float64 {
			return b.PDF(out, direction(theta, phi)) * math.Sin(geom.Radians(theta))
		}
		want[elsewhere] = samples
		for cell := range elsewhere {
			theta, phi := (float64(cell/(2*rows))+0.5)*side, (float64(cell%(2*rows))+0.5)*side-180
			want[cell] = samples * integral(density, theta, phi, side, density(theta, phi), 3)
			want[elsewhere] -= want[cell]
		}
		chi2, freedom := chiSquare(got[:], want[:])
		// Wilson and Hilferty: the cube root of chi-square is nearly normal.
		variance := 2 / (9 * freedom)
		if limit := freedom * math.Pow(1-variance+deviations*math.Sqrt(variance), 3); chi2 > limit {
			t.Errorf("from %.2f: chi-square = %.0f, want at most %.0f", out, chi2, limit)
		}
	})
}

// chiSquare pools the cells that expect too few.
func chiSquare(got, want []float64) (chi2, freedom float64) {
	const few = 10
	var pooledGot, pooledWant float64
	for i := range got {
		if want[i] < few {
			pooledGot, pooledWant = pooledGot+got[i], pooledWant+want[i]
			continue
		}
		chi2, freedom = chi2+geom.Square(got[i]-want[i])/want[i], freedom+1
	}
	return chi2 + geom.Square(pooledGot-pooledWant)/max(pooledWant, few), max(freedom, 1)
}

func TestSamplesAgreeWithEval(t *testing.T) {
	forAll(t, func(t *testing.T, _ specimen, out geom.Vec, b *bsdf.BSDF) {
		rng := rand.New(rand.NewPCG(3, 4))
		for range 100 {
			s, ok := b.Sample(out, [3]float64{rng.Float64(), rng.Float64(), rng.Float64()})
			if !ok {
				continue
			}
			if math.Abs(s.Dir.Len()-1) > 1e-9 || (s.Dir.Z*out.Z > 0) != (s.Flags&bsdf.Reflection != 0) || (s.PDF == 0) != (s.Flags&bsdf.Specular != 0) {
				t.Fatalf("from %.2f: %+v contradicts itself", out, s)
			}
			if f, pdf := b.Eval(out, s.Dir), b.PDF(out, s.Dir); s.PDF > 0 && !(math.Abs(pdf/s.PDF-1) < 1e-6 && near(f.Scale(1/pdf), s.Weight, 1e-6)) {
				t.Fatalf("from %.2f: sampled %+v, but Eval gives %v and PDF %v", out, s, f, pdf)
			}
		}
	})
}

// Light samplers and the cache use lobes one at a time.
func TestEachLobeAgreesWithItself(t *testing.T) {
	forAll(t, func(t *testing.T, _ specimen, out geom.Vec, b *bsdf.BSDF) {
		for i := range b.Lobes {
			l := &b.Lobes[i]
			s, ok := l.Sample(out, geom.Vec2{X: 0.4, Y: 0.6})
			if f, pdf := l.Eval(out, s.Dir), l.PDF(out, s.Dir); ok && !(math.Abs(pdf-s.PDF) <= 1e-6*pdf && near(f, s.Weight.Scale(pdf), 1e-6*pdf)) {
				t.Errorf("from %.2f: lobe %d sampled %+v, but Eval gives %v and PDF %v", out, i, s, f, pdf)
			}
			if alpha := l.Roughness(); (alpha == 0) != (l.Flags&bsdf.Specular != 0) || l.Flags&bsdf.Diffuse != 0 && alpha != 1 {
				t.Errorf("lobe %d has the flags %b, and a roughness of %v", i, l.Flags, alpha)
			}
		}
	})
}

func TestReciprocity(t *testing.T) {
	forAll(t, func(t *testing.T, m specimen, out geom.Vec, b *bsdf.BSDF) {
		rng := rand.New(rand.NewPCG(5, 6))
		for range 30 {
			s, ok := b.Sample(out, [3]float64{rng.Float64(), rng.Float64(), rng.Float64()})
			if !ok || s.PDF == 0 || m.laws&reciprocal == 0 {
				continue
			}
			there := b.Eval(out, s.Dir).Scale(s.Eta * s.Eta / math.Abs(s.Dir.Z))
			if back := lobesOf(m.Physical, s.Dir).Eval(s.Dir, out).Scale(1 / math.Abs(out.Z)); !near(there, back, 1e-6*there.Max()) {
				t.Fatalf("between %.2f and %.2f: f is %v one way and %v the other", out, s.Dir, there, back)
			}
		}
	})
}

// measuredAlbedo returns the mean weight of a lobe's samples, as radiance and as power.
func measuredAlbedo(l *bsdf.Lobe, out geom.Vec) (radiance, power geom.RGB) {
	const samples = 1024
	for i := range uint32(samples) {
		if s, ok := l.Sample(out, sampling.Sobol(i, sampling.Seed(7))); ok {
			radiance, power = radiance.AddScaled(s.Weight, 1.0/samples), power.AddScaled(s.Weight, s.Eta*s.Eta/samples)
		}
	}
	return radiance, power
}

// furnace returns the share of the power from out that is scattered anywhere.
func furnace(b *bsdf.BSDF, out geom.Vec) (sum geom.RGB) {
	for i := range b.Lobes {
		_, power := measuredAlbedo(&b.Lobes[i], out)
		sum = sum.Add(power)
	}
	return sum
}

// furnaceTolerance covers the tables' interpolation, and the test's own sampling.
const furnaceTolerance = 0.008

func TestWhiteFurnace(t *testing.T) {
	forAll(t, func(t *testing.T, s specimen, out geom.Vec, b *bsdf.BSDF) {
		got := furnace(b, out)
		if !(got.Max() <= 1+furnaceTolerance) {
			t.Errorf("from %.2f: %.4f of the light is scattered, want at most 1", out, got)
		}
		if s.laws&lossless != 0 && len(b.Lobes) > 0 && !near(got, white, furnaceTolerance) {
			t.Errorf("from %.2f: %.4f of the light is scattered, want 1", out, got)
		}
	})
}

func TestPrincipledLosesNothingAtAnyRoughness(t *testing.T) {
	for _, e := range losslessEdits {
		for _, roughness := range []float64{0, 0.02, 0.11, 0.3, 0.47, 0.8, 1} {
			for _, out := range views {
				if got := furnace(lobesOf(principled(roughness, e.edit), out), out); !near(got, white, furnaceTolerance) {
					t.Errorf("%s, roughness %v, from %.2f: %.4f of the light is scattered, want 1", e.name, roughness, out, got.G)
				}
			}
		}
	}
}

func TestAlbedoIsTheIntegral(t *testing.T) {
	forAll(t, func(t *testing.T, _ specimen, out geom.Vec, b *bsdf.BSDF) {
		for i := range b.Lobes {
			l := &b.Lobes[i]
			want, _ := measuredAlbedo(l, out)
			tolerance := 0.005
			switch {
			case l.Plain() || l.Flags&bsdf.Specular != 0:
				tolerance = 1e-12
			case l.Flags&bsdf.Glossy != 0: // it only guides sampling
				tolerance = 0.02 + 0.1*want.Max()
			}
			if got := l.Albedo(out); !near(got, want, tolerance) {
				t.Errorf("from %.2f: lobe %d has albedo %.4f, want %.4f", out, i, got, want)
			}
		}
	})
}

func TestShortWaysAndTraitsAgreeWithShade(t *testing.T) {
	forAll(t, func(t *testing.T, s specimen, out geom.Vec, b *bsdf.BSDF) {
		at, traits := seenFrom(out), s.Traits()
		check := func(ok bool, what string) {
			if !ok {
				t.Errorf("from %.2f: %s disagrees with the lobes", out, what)
			}
		}
		var passed geom.RGB
		for i := range b.Lobes {
			switch l := &b.Lobes[i]; {
			case l.Flags&bsdf.Straight != 0:
				passed = passed.Add(l.Albedo(out))
			case l.Flags&bsdf.Specular != 0:
				check(traits.Specular, "Specular")
			}
			check(traits.Fibres || b.Lobes[i].Kind != bsdf.Fibre, "Fibres")
			check(traits.Refracts || b.Lobes[i].Kind != bsdf.Refraction && b.Lobes[i].Kind != bsdf.RoughRefraction, "Refracts")
		}
		check(near(s.Passed(at), passed, 1e-12), "Passed")
		check(traits.Passes || passed.IsBlack(), "Passes")
		check(NewPhysical(s.Physical).Opaque() != traits.Passes, "Opaque")
		hidden := traits.OneSided && out.Z < 0
		check(!hidden || len(b.Lobes) == 0, "OneSided")
		if traits.Matte && !hidden {
			check(near(b.Eval(out, out), traits.MatteColor.Scale(math.Abs(out.Z)/math.Pi), 1e-12) && len(b.Lobes) <= 1, "Matte")
		}

		emitted, e := s.Shade(at, geom.Grey(2), b).Scale(0.5), traits.Emission
		check(near(s.Emitted(at), emitted, 1e-12), "Emitted")
		check(greatest(emitted, e.Peak) == e.Peak, "Peak")
		if out.Z < 0 && !e.TwoSided {
			check(emitted.IsBlack(), "TwoSided")
		} else {
			check(!e.Even || emitted == e.Mean, "Even")
		}
		check(at.Normal == up && at.Geometric == up, "the interaction")
	})
}

func TestShadingAllocatesNothing(t *testing.T) {
	forAll(t, func(t *testing.T, s specimen, out geom.Vec, b *bsdf.BSDF) {
		at := seenFrom(out)
		if n := testing.AllocsPerRun(2, func() {
			b.Reset(up)
			s.Shade(at, white, b)
			s.Passed(at)
			sample, _ := b.Sample(out, [3]float64{0.3, 0.4, 0.5})
			b.EvalPDF(out, sample.Dir)
		}); n > 0 {
			t.Errorf("from %.2f: %v allocations, want none", out, n)
		}
	})
}

// Wild normals, grazing views and the ends of u's range must give finite light that stays on its own side.
func TestExtremesGiveFiniteLight(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	oneOf := func(values ...float64) float64 { return values[rng.IntN(len(values))] }
	edge := func() float64 { return oneOf(0, 0.5, math.Nextafter(1, 0), rng.Float64(), rng.Float64()) }
	for _, s := range specimens() {
		for range 500 {
			at := seenFrom(direction(oneOf(0, 90, 90-1e-9, 180, 180*rng.Float64()), oneOf(0, 360*rng.Float64())))
			at.Normal, at.OuterIOR = direction(oneOf(0, 89*rng.Float64()), 360*rng.Float64()), oneOf(0, 1.5, 2)
			var b bsdf.BSDF
			b.Reset(up)
			s.Shade(at, white, &b)
			sample, ok := b.Sample(at.Out, [3]float64{edge(), edge(), edge()})
			f, pdf := b.EvalPDF(at.Out, direction(180*edge(), 360*edge()))
			for _, x := range []float64{sample.Weight.R, sample.Weight.B, sample.PDF, f.R, f.B, pdf} {
				if !(x >= 0) || math.IsInf(x, 0) {
					t.Fatalf("%s at %+v: sample %+v, f %v, density %v", s.name, at, sample, f, pdf)
				}
			}
			if ok && ((sample.Dir.Z > 0) == (at.Out.Z > 0)) != (sample.Flags&bsdf.Reflection != 0) {
				t.Fatalf("%s at %+v: sample %+v leaks through the surface", s.name, at, sample)
			}
		}
	}
}

func BenchmarkScatter(b *testing.B) {
	for _, s := range specimens() {
		b.Run(s.name, func(b *testing.B) {
			at, in, lobes := seenFrom(views[1]), direction(30, 200), new(bsdf.BSDF)
			for i := 0; b.Loop(); i++ {
				lobes.Reset(up)
				s.Shade(at, white, lobes)
				lobes.EvalPDF(at.Out, in)
				lobes.Sample(at.Out, [3]float64{float64(i%7) / 7, float64(i%11) / 11, float64(i%13) / 13})
			}
		})
	}
}
