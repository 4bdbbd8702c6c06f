package geom

import "math"

// π/2 in four parts. The first three have 33 bits, so their small multiples are exact.
const (
	quarter1 = 0x1921fb544p-32
	quarter2 = 0x85a308d3p-65
	quarter3 = 0x2633145cp-98
	quarter4 = math.Pi/2 - quarter1 - quarter2 - quarter3
)

// reduce returns x as a number of quarter turns and a rest within ±π/4. Beyond a
// million radians the rest is off by less than the rounding of x itself.
func reduce(x float64) (quarters uint64, rest float64) {
	if !(math.Abs(x) < 1e6) {
		x = math.Mod(x, 2*math.Pi)
	}
	shifted := mulAdd(x, 2/math.Pi, rounder)
	k := rounder - shifted
	rest = mulAdd(k, quarter2, mulAdd(k, quarter1, x)) + mulAdd(k, quarter3, k*quarter4)
	return math.Float64bits(shifted) & 3, rest
}

func sinNear(x float64) float64 {
	z := float64(x * x)
	z2 := float64(z * z)
	low := cubic(z, z2, -1./6, 1./120, -1./5040, 1./362880)
	high := cubic(z, z2, -1./39916800, 1./6227020800, -1./1307674368000, 1./355687428096000)
	return mulAdd(x*z, mulAdd(high, z2*z2, low), x)
}

func cosNear(x float64) float64 {
	z := float64(x * x)
	z2 := float64(z * z)
	low := cubic(z, z2, 1./24, -1./720, 1./40320, -1./3628800)
	high := cubic(z, z2, 1./479001600, -1./87178291200, 1./20922789888000, -1./6402373705728000)
	return 1 + mulAdd(z2, mulAdd(high, z2*z2, low), z*-0.5)
}

// Sincos is like [math.Sincos].
func Sincos(x float64) (sin, cos float64) {
	if x == 0 {
		return x, 1
	}
	quarters, rest := reduce(x)
	// The quadrant is applied to the bits, since sampled angles defeat branch prediction.
	s, c := math.Float64bits(sinNear(rest)), math.Float64bits(cosNear(rest))
	swap := (s ^ c) & -(quarters & 1)
	return math.Float64frombits(s ^ swap ^ quarters>>1<<63), math.Float64frombits(c ^ swap ^ (quarters+1)>>1<<63)
}

// Sin is like [math.Sin].
func Sin(x float64) float64 {
	sin, _ := Sincos(x)
	return sin
}

// Cos is like [math.Cos].
func Cos(x float64) float64 {
	_, cos := Sincos(x)
	return cos
}

// Tan is like [math.Tan], within four units in the last place.
func Tan(x float64) float64 {
	sin, cos := Sincos(x)
	return sin / cos
}

// eighths holds arctan(i/8), as the nearest float64 and what that leaves.
var eighths = [...][2]float64{
	{0.0, 0.0},
	{0.12435499454676144, -3.1253241424539383e-18},
	{0.24497866312686414, 1.0698755618734451e-17},
	{0.35877067027057225, -2.4623815582638635e-17},
	{0.4636476090008061, 2.2698777452961687e-17},
	{0.5585993153435624, -5.4556305485916264e-18},
	{0.6435011087932844, 1.5834785051444286e-17},
	{0.7188299996216245, -2.1478388444456983e-17},
	{0.7853981633974483, 3.061616997868383e-17},
}

// atanUnit returns arctan x for x in [0, 1], by the angle from the eighth below it.
func atanUnit(x float64) float64 {
	i := int(x * 8)
	base := float64(float64(i) / 8)
	t := (x - base) / mulAdd(x, base, 1)
	z := float64(t * t)
	z2 := float64(z * z)
	series := mulAdd(cubic(z, z2, -1./11, 1./13, -1./15, 1./17), z2*z2, cubic(z, z2, -1./3, 1./5, -1./7, 1./9))
	return eighths[i][0] + (mulAdd(t*z, series, eighths[i][1]) + t)
}

// Atan2 is like [math.Atan2].
func Atan2(y, x float64) float64 {
	up, across := math.Abs(y), math.Abs(x)
	var angle float64
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case up < across:
		angle = atanUnit(up / across)
	case up > across:
		angle = math.Pi/2 - atanUnit(across/up)
	case up > 0:
		angle = math.Pi / 4
	}
	if math.Signbit(x) {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// Atan is like [math.Atan].
func Atan(x float64) float64 { return Atan2(x, 1) }

// Asin is like [math.Asin].
func Asin(x float64) float64 { return Atan2(x, math.Sqrt((1-x)*(1+x))) }

// Acos is like [math.Acos].
func Acos(x float64) float64 { return Atan2(math.Sqrt((1-x)*(1+x)), x) }
