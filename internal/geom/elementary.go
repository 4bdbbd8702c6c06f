package geom

import (
	"math"
	"math/bits"
)

// The functions here are within two units in the last place of the true value
// unless they say otherwise, and treat zeros, infinities and NaN as package math
// does. They reduce their argument to a short range and sum a Taylor series there.

// mulAdd returns a·b + c, rounded twice.
func mulAdd(a, b, c float64) float64 { return float64(a*b) + float64(c) }

// cubic returns a + b·x + c·x² + d·x³ given x and x², in two steps rather than three.
func cubic(x, x2, a, b, c, d float64) float64 { return mulAdd(mulAdd(d, x, c), x2, mulAdd(b, x, a)) }

// twoSum returns a+b and what rounding took from it (Knuth).
func twoSum(a, b float64) (sum, lost float64) {
	a, b = float64(a), float64(b)
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// head returns the first 26 bits of x, so that the product of two heads is exact.
func head(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ (1<<27 - 1)) }

// rounder makes a sum whose last bits are the nearest integer to the other term.
const rounder = 0x1.8p52

// ln 2 in two parts, the first of which has 32 bits.
const (
	ln2Head = 0xb17217f7p-32
	ln2Tail = math.Ln2 - ln2Head
)

// Exp is like [math.Exp].
func Exp(x float64) float64 { return exp(x, 0) }

// exp returns e to the power of x + tail, where tail is small.
func exp(x, tail float64) float64 {
	switch {
	case !(x < 710):
		return x + math.Inf(1)
	case x < -746:
		return 0
	}
	k := mulAdd(x, math.Log2E, rounder) - rounder
	y := 1 + expm1Near(mulAdd(-k, ln2Head, x)+mulAdd(-k, ln2Tail, tail))
	if math.Abs(k) > 1020 {
		return math.Ldexp(y, int(k))
	}
	return float64(y * math.Float64frombits(uint64(int64(k)+1023)<<52))
}

// expm1Near returns eˣ-1 for |x| ≤ ½ ln 2.
func expm1Near(x float64) float64 {
	x2 := float64(x * x)
	x4 := float64(x2 * x2)
	low := cubic(x, x2, 1./2, 1./6, 1./24, 1./120)
	middle := cubic(x, x2, 1./720, 1./5040, 1./40320, 1./362880)
	high := cubic(x, x2, 1./3628800, 1./39916800, 1./479001600, 1./6227020800)
	return mulAdd(x2, mulAdd(high, x4*x4, mulAdd(middle, x4, low)), x)
}

// Expm1 is like [math.Expm1].
func Expm1(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-54:
		return x
	case size < math.Ln2/2:
		return expm1Near(x)
	case size < math.Ln2:
		half := expm1Near(x / 2)
		return mulAdd(half, half, half+half)
	}
	return Exp(x) - 1
}

// splitLog returns k and m with x = 2ᵏ·m and √½ ≤ m < √2, for a positive, finite x.
func splitLog(x float64) (k, m float64) {
	if x < 0x1p-1022 {
		x, k = x*0x1p54, -54
	}
	const sqrtHalf = 0x3fe6a09e667f3bcd
	exponent := int64(math.Float64bits(x)-sqrtHalf) >> 52
	return k + float64(exponent), math.Float64frombits(math.Float64bits(x) - uint64(exponent)<<52)
}

// logSeries returns 2·artanh(s)/s - 2. With s = (m-1)/(m+1), ln m is 2·artanh s.
func logSeries(s float64) float64 {
	z := float64(s * s)
	z2 := float64(z * z)
	z4 := float64(z2 * z2)
	low, middle := cubic(z, z2, 2./3, 2./5, 2./7, 2./9), cubic(z, z2, 2./11, 2./13, 2./15, 2./17)
	return float64(z * mulAdd(mulAdd(z2, 2./23, mulAdd(z, 2./21, 2./19)), z4*z4, mulAdd(middle, z4, low)))
}

// logNear returns ln(1+f) for the range of splitLog. It uses 2s = f - s·f, since f is exact.
func logNear(f float64) float64 {
	s := f / (2 + f)
	return mulAdd(s, logSeries(s)-f, f)
}

// logOutside returns the logarithm of what is not positive and finite.
func logOutside(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x > 0:
		return x
	}
	return math.NaN()
}

func positiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Log is like [math.Log].
func Log(x float64) float64 {
	if !positiveFinite(x) {
		return logOutside(x)
	}
	k, m := splitLog(x)
	return mulAdd(k, ln2Head, mulAdd(k, ln2Tail, logNear(m-1)))
}

// Log2 is like [math.Log2], and exact for powers of two.
func Log2(x float64) float64 {
	if !positiveFinite(x) {
		return logOutside(x)
	}
	k, m := splitLog(x)
	return mulAdd(logNear(m-1), math.Log2E, k)
}

// Log10 is like [math.Log10], and exact for powers of ten.
func Log10(x float64) float64 {
	y := float64(Log(x) * math.Log10E)
	if n := math.Round(y); math.Abs(n) <= 308 && math.Pow10(int(n)) == x {
		return n
	}
	return y
}

// Log1p is like [math.Log1p].
func Log1p(x float64) float64 {
	sum, lost := twoSum(1, x)
	switch {
	case sum == 1:
		return x
	case !positiveFinite(sum):
		return logOutside(sum)
	}
	return Log(sum) + lost/sum
}

// Pow is like [math.Pow]. Whole powers that fit a float64 are exact. Its error grows
// with the exponent, to 32 units in the last place near overflow.
func Pow(x, y float64) float64 {
	switch {
	case y == 0 || x == 1:
		return 1
	case y == 1:
		return x
	case y == 2:
		return float64(x * x)
	case !positiveFinite(x) || !(math.Abs(y) < 0x1p100):
		return powOutside(x, y)
	case y == 0.5:
		return math.Sqrt(x)
	case y == math.Trunc(y) && math.Abs(y) <= 64:
		if power, ok := exactPower(x, int(math.Abs(y))); ok && y < 0 {
			return 1 / power
		} else if ok {
			return power
		}
	}
	high, low := preciseLog(x)
	yHead := head(y)
	return exp(twoSum(yHead*high, mulAdd(y-yHead, high, y*low)))
}

// exactPower returns xⁿ, if that takes no rounding.
func exactPower(x float64, n int) (power float64, ok bool) {
	digits := 53 - bits.TrailingZeros64(math.Float64bits(x)|1<<52)
	if (digits-1)*n >= 53 {
		return 0, false
	}
	for power = 1; n > 0; n, x = n/2, float64(x*x) {
		if n%2 == 1 {
			power = float64(power * x)
		}
	}
	return power, power > 0x1p-900 && power < 0x1p900
}

// preciseLog returns ln x as a head and a correction.
func preciseLog(x float64) (high, low float64) {
	k, m := splitLog(x)
	f := m - 1
	sum, lost := twoSum(m, 1)
	inverse := 1 / sum
	s := float64(f * inverse)
	sHead, sumHead := head(s), head(sum)
	sTail := float64(mulAdd(-sHead, (sum-sumHead)+lost, mulAdd(-sHead, sumHead, f)) * inverse)
	main, lost := twoSum(k*ln2Head, sHead+sHead)
	rest := mulAdd(s, logSeries(s), mulAdd(k, ln2Tail, lost+(sTail+sTail)))
	high = head(main + rest)
	return high, (main - high) + rest
}

// powOutside is Pow for a base that is not positive and finite, or a huge exponent.
func powOutside(x, y float64) float64 {
	size := math.Abs(x)
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case math.Signbit(x) && y == math.Trunc(y):
		if math.Abs(math.Mod(y, 2)) == 1 {
			return -Pow(size, y)
		}
		return Pow(size, y)
	case x < 0 && positiveFinite(size):
		return math.NaN()
	case (size > 1) == (y > 0):
		return math.Inf(1)
	}
	return 0
}

// Cbrt is like [math.Cbrt].
func Cbrt(x float64) float64 {
	size := math.Abs(x)
	if !positiveFinite(size) {
		return x
	}
	root := Exp(Log(size) / 3)
	return math.Copysign(root+(size/(root*root)-root)/3, x) // one step of Newton's method
}

// Hypot is like [math.Hypot].
func Hypot(x, y float64) float64 {
	scale := 1.0
	switch size := max(math.Abs(x), math.Abs(y)); {
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Inf(1)
	case size > 0x1p500:
		scale = 0x1p-600
	case size < 0x1p-500:
		scale = 0x1p600
	}
	return math.Sqrt(Square(x*scale)+Square(y*scale)) / scale
}

// Sinh is like [math.Sinh].
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if size > 20 {
		return math.Copysign(Cosh(x), x)
	}
	e := Expm1(size)
	return math.Copysign((e+e/(e+1))/2, x)
}

// Cosh is like [math.Cosh].
func Cosh(x float64) float64 {
	size := math.Abs(x)
	if size > 700 {
		root := Exp(size / 2)
		return float64(root / 2 * root)
	}
	e := Exp(size)
	return float64((e + 1/e) / 2)
}

// Tanh is like [math.Tanh].
func Tanh(x float64) float64 {
	e := Expm1(2 * min(math.Abs(x), 20))
	return math.Copysign(e/(e+2), x)
}

// Asinh is like [math.Asinh].
func Asinh(x float64) float64 {
	size := math.Abs(x)
	if size > 0x1p28 {
		return math.Copysign(Log(size)+math.Ln2, x)
	}
	return math.Copysign(Log1p(size+Square(x)/(1+math.Sqrt(1+Square(x)))), x)
}

// Acosh is like [math.Acosh].
func Acosh(x float64) float64 {
	if x < 1 {
		return math.NaN()
	}
	if x > 0x1p28 {
		return Log(x) + math.Ln2
	}
	return Log1p(x - 1 + math.Sqrt((x-1)*(x+1)))
}

// Atanh is like [math.Atanh].
func Atanh(x float64) float64 {
	size := math.Abs(x)
	if size > 1 {
		return math.NaN()
	}
	return math.Copysign(Log1p(2*size/(1-size))/2, x)
}
