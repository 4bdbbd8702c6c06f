package shape

import (
	"math"
	"slices"
)

// MaxDegree is the highest degree of a [Polynomial].
const MaxDegree = 35

// A poly is a polynomial in one variable, constant term first.
type poly []float64

func (p poly) at(x float64) float64 {
	sum := 0.0
	for i := len(p) - 1; i >= 0; i-- {
		sum = float64(sum*x) + p[i]
	}
	return sum
}

func (p poly) withSlope(x float64) (value, slope float64) {
	for i := len(p) - 1; i >= 0; i-- {
		value, slope = float64(value*x)+p[i], float64(slope*x)+value
	}
	return value, slope
}

// addProduct adds k·a·b to p, which must be long enough.
func (p poly) addProduct(k float64, a, b poly) {
	for i, ai := range a {
		ai *= k
		for j, bj := range b {
			p[i+j] += float64(ai * bj)
		}
	}
}

// quadraticRoots solves c + b·x + a·x² = 0. A root that does not exist is NaN or infinite.
func quadraticRoots(c, b, a float64) (low, high float64) {
	q := -0.5 * (b + math.Copysign(math.Sqrt(float64(b*b)-float64(4*a*c)), b))
	if low, high = q/a, c/q; low > high {
		return high, low
	}
	return low, high
}

// firstRoot returns the least place between low and high where p changes sign.
func (p poly) firstRoot(low, high float64) (float64, bool) {
	var first [1]float64
	found := p.roots(first[:], low, high)
	return first[0], len(found) > 0
}

// roots fills the start of out with the places between low and high where p
// changes sign, in order, as many as fit.
//
// Between two roots of its derivative a polynomial has at most one of its own,
// so the search climbs from the derivative that is quadratic (Yuksel,
// High-Performance Polynomial Root Finding for Graphics, 2022).
func (p poly) roots(out []float64, low, high float64) []float64 {
	const small = 11 // clearing room for MaxDegree would cost a quartic more than its roots do
	switch p = p.trimmed(); {
	case len(p) <= 3:
		return p.lowRoots(out, low, high)
	case len(p) <= small:
		var room [3 * small]float64
		return p.highRoots(out, room[:], low, high)
	}
	var room [3 * (MaxDegree + 1)]float64
	return p.highRoots(out, room[:], low, high)
}

// trimmed drops leading coefficients that are zero.
func (p poly) trimmed() poly {
	for len(p) > 1 && p[len(p)-1] == 0 {
		p = p[:len(p)-1]
	}
	return p
}

// Newton's method stops at a relative step of this size. The error left is about its square.
const (
	finalStep = 1e-8
	turnStep  = 1e-5
)

// highRoots is roots for a degree above 2. It works in room, which is three times as long as p.
func (p poly) highRoots(out, room []float64, low, high float64) []float64 {
	var turns []float64
	if p.mostRoots(room, low, high) > 1 {
		turns = p.turns(room, low, high)
	}
	return p.rootsBetween(out, turns, low, high, finalStep)
}

// mostRoots bounds the number of roots between low and high by Descartes' rule
// of signs, after mapping that range onto the positive numbers.
func (p poly) mostRoots(room []float64, low, high float64) int {
	q := poly(room[:len(p)])
	copy(q, p)
	q.shift(low)
	scale := 1.0
	for i := range q {
		q[i] *= scale
		scale *= high - low
	}
	slices.Reverse(q)
	q.shift(1)
	changes := 0
	for i := 1; i < len(q); i++ {
		if (q[i] < 0) != (q[i-1] < 0) {
			changes++
		}
	}
	return changes
}

// shift turns p(x) into p(x+by).
func (p poly) shift(by float64) {
	if by == 0 {
		return
	}
	for i := range len(p) - 1 {
		for j := len(p) - 2; j >= i; j-- {
			p[j] += float64(by * p[j+1])
		}
	}
}

// turns returns the roots of p's derivative.
func (p poly) turns(room []float64, low, high float64) []float64 {
	n := len(p)
	derivative, turns, next := poly(room[:n]), room[n:2*n], room[2*n:3*n]
	turns = p.derive(derivative, n-3).lowRoots(turns, low, high)
	for order := n - 4; order > 0; order-- {
		turns, next = p.derive(derivative, order).rootsBetween(next[:n], turns, low, high, turnStep), turns
	}
	return turns
}

// derive writes the derivative of the given order, over the factorial of that order, to out.
func (p poly) derive(out poly, order int) poly {
	out = out[:len(p)-order]
	for i := range out {
		out[i] = p[i+order] * binomials[order][i]
	}
	return out
}

// binomials[a][b] is the number of ways to choose a out of a+b.
var binomials = func() (table [MaxDegree + 1][MaxDegree + 1]float64) {
	for a := range table {
		for b := range table {
			table[a][b] = 1
			if a > 0 && b > 0 {
				table[a][b] = table[a-1][b] + table[a][b-1]
			}
		}
	}
	return table
}()

// lowRoots is roots for a degree of at most 2.
func (p poly) lowRoots(out []float64, low, high float64) []float64 {
	var c [3]float64
	copy(c[:], p)
	a, b := quadraticRoots(c[0], c[1], c[2])
	n := 0
	for _, x := range [2]float64{a, b} {
		if x > low && x < high && a != b && n < len(out) {
			out[n] = x
			n++
		}
	}
	return out[:n]
}

// rootsBetween is roots for a polynomial that is monotonic between its turns.
func (p poly) rootsBetween(out, turns []float64, low, high, step float64) []float64 {
	n, a, atA := 0, low, p.at(low)
	for i := 0; i <= len(turns) && n < len(out); i++ {
		b := high
		if i < len(turns) {
			b = turns[i]
		}
		atB := p.at(b)
		if (atA < 0) != (atB < 0) {
			out[n] = p.refine(a, b, atA < 0, step)
			n++
		}
		a, atA = b, atB
	}
	return out[:n]
}

// refine finds the one root between a and b by Newton's method, halving the range where that strays.
func (p poly) refine(a, b float64, rising bool, step float64) float64 {
	x, width := (a+b)/2, b-a
	for range 200 {
		value, slope := p.withSlope(x)
		if (value < 0) == rising {
			a = x
		} else {
			b = x
		}
		next := x - value/slope
		if next >= a && next <= b {
			if math.Abs(next-x) <= step*min(width, math.Abs(x)+1) {
				return next
			}
		} else if next = (a + b) / 2; next == a || next == b {
			break
		}
		x = next
	}
	return x
}

// slope writes p's derivative to out.
func (p poly) slope(out poly) poly { return p.derive(out, 1) }
