package geom

// Clamp limits x to [low, high].
func Clamp(x, low, high float64) float64 { return min(max(x, low), high) }

// Lerp returns a at t = 0 and b at t = 1.
func Lerp(a, b, t float64) float64 { return float64(a) + float64((float64(b)-float64(a))*t) }

// Square returns x².
func Square(x float64) float64 { return float64(x * x) }

// Smoothstep rises from 0 at t = 0 to 1 at t = 1, with no slope at either end.
func Smoothstep(t float64) float64 {
	t = Clamp(t, 0, 1)
	return float64(t * t * (3 - float64(2*t)))
}
