package geom

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var specials = []float64{
	0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 2, -2, 3, -3, 1e-300, -1e-300, 1e300, -1e300, math.Inf(1), math.Inf(-1), math.NaN(),
}

// ulps is the distance in units in the last place. Zeros of unlike sign are far apart.
func ulps(got, want float64) float64 {
	switch {
	case math.IsNaN(got) && math.IsNaN(want):
		return 0
	case math.IsNaN(got) || math.IsNaN(want) || math.Signbit(got) != math.Signbit(want):
		return math.Inf(1)
	}
	return math.Abs(float64(int64(math.Float64bits(got) - math.Float64bits(want))))
}

// The limits allow for the error of package math too.
func TestElementaryAgainstMath(t *testing.T) {
	for _, f := range []struct {
		name      string
		got, want func(float64) float64
		reach     float64
	}{
		{"Sin", Sin, math.Sin, 100}, {"Cos", Cos, math.Cos, 100},
		{"Tan", Tan, func(x float64) float64 { return math.Sin(x) / math.Cos(x) }, 100},
		{"Atan", Atan, math.Atan, 100},
		// math.Asin and math.Acos lose digits near 1.
		{"Asin", Asin, math.Asin, 0.9}, {"Acos", Acos, math.Acos, 0.7},
		{"Exp", Exp, math.Exp, 700}, {"Expm1", Expm1, math.Expm1, 50},
		{"Log", Log, math.Log, 1e3}, {"Log1p", Log1p, math.Log1p, 10}, {"Cbrt", Cbrt, math.Cbrt, 1e3},
		{"Log2", Log2, func(x float64) float64 { return math.Log(x) / math.Ln2 }, 1e3},
		{"Log10", Log10, func(x float64) float64 { return math.Log(x) / math.Ln10 }, 1e3},
		{"Sinh", Sinh, math.Sinh, 700}, {"Cosh", Cosh, math.Cosh, 700}, {"Tanh", Tanh, math.Tanh, 30},
		{"Asinh", Asinh, math.Asinh, 1e9}, {"Acosh", Acosh, math.Acosh, 1e9}, {"Atanh", Atanh, math.Atanh, 1},
	} {
		rng := rand.New(rand.NewPCG(1, 2))
		args := append([]float64{}, specials...)
		for range 20000 {
			args = append(args, (2*rng.Float64()-1)*f.reach*math.Pow(1e-4/f.reach, rng.Float64()))
		}
		for _, x := range args {
			if f.reach == 100 && math.Abs(x) == 1e300 {
				continue // angles this large have no digits left
			}
			if got, want := f.got(x), f.want(x); ulps(got, want) > 5 {
				t.Errorf("%s(%v) = %v, want %v", f.name, x, got, want)
				break
			}
		}
	}
}

func TestTwoArgumentsAgainstMath(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	args := append([]float64{}, specials...)
	for range 150 {
		args = append(args, rng.NormFloat64())
	}
	for _, x := range args {
		for _, y := range args {
			// math.Atan2 loses the sign of a quotient that underflows, and math.Pow the digits of a huge base.
			if got, want := Atan2(x, y), math.Copysign(math.Atan2(x, y), x); ulps(got, want) > 3 {
				t.Fatalf("Atan2(%v, %v) = %v, want %v", x, y, got, want)
			}
			if got, want := Hypot(x, y), math.Hypot(x, y); ulps(got, want) > 3 {
				t.Fatalf("Hypot(%v, %v) = %v, want %v", x, y, got, want)
			}
			if got, want := Pow(x, y), math.Pow(x, y); ulps(got, want) > 6+2*math.Abs(math.Log(math.Abs(x))) && ulps(got, want) > 0 || math.IsInf(ulps(got, want), 0) {
				t.Fatalf("Pow(%v, %v) = %v, want %v", x, y, got, want)
			}
		}
	}
}

func TestPowAgainstLongMultiplication(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		x, n := 3*rng.Float64()+0.1, rng.IntN(40)
		root, power := new(big.Float).SetPrec(200).Sqrt(big.NewFloat(x)), new(big.Float).SetPrec(200).SetInt64(1)
		for range n {
			power.Mul(power, root)
		}
		want, _ := power.Float64()
		if got := Pow(x, float64(n)/2); ulps(got, want) > 2 {
			t.Fatalf("Pow(%v, %v) = %v, want %v", x, float64(n)/2, got, want)
		}
	}
}

// Scenes round these down to count things.
func TestWholeResultsAreExact(t *testing.T) {
	for base := 2.0; base < 40; base++ {
		for n, power := 1.0, base; power < 1<<53; n, power = n+1, power*base {
			if Pow(base, n) != power || Pow(base, -n) != 1/power {
				t.Errorf("Pow(%v, ±%v) = %v, %v", base, n, Pow(base, n), Pow(base, -n))
			}
		}
		if Cbrt(base*base*base) != base || Log2(math.Ldexp(1, int(base))) != base || Log10(math.Pow10(int(base))) != base {
			t.Errorf("a root or logarithm misses %v", base)
		}
	}
	if Sin(math.Pi/2) != 1 || Cos(math.Pi) != -1 || Acos(-1) != math.Pi || Exp(0) != 1 || Log(1) != 0 || Exp(Log(5e-324)) != 5e-324 {
		t.Error("a plain value is off")
	}
}

func BenchmarkElementary(b *testing.B) {
	for name, f := range map[string]func(float64) float64{
		"Sin": Sin, "Exp": Exp, "Log": Log, "Acos": Acos, "Pow": func(x float64) float64 { return Pow(x, 2.2) },
		"math.Sin": math.Sin, "math.Exp": math.Exp, "math.Log": math.Log, "math.Acos": math.Acos,
		"math.Pow": func(x float64) float64 { return math.Pow(x, 2.2) },
	} {
		b.Run(name, func(b *testing.B) {
			for i := uint32(1); b.Loop(); i += 0x9e3779b9 {
				f(float64(i) / (1 << 32))
			}
		})
	}
}
