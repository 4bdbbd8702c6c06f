package shape

import (
	"math"

	"irradia/internal/geom"
)

// A span is a range of a ray's parameter.
type span struct{ enter, leave float64 }

func wholeLine() span { return span{math.Inf(-1), math.Inf(1)} }

func (s span) empty() bool { return !(s.enter < s.leave) }

func (s span) overlap(other span) span {
	if other.enter > s.enter {
		s.enter = other.enter
	}
	if other.leave < s.leave {
		s.leave = other.leave
	}
	return s
}

// levelSpan returns where the line of r is between two heights.
func levelSpan(r *geom.Ray, low, high float64) span {
	return slabSpan(r.Origin.Y, r.Dir.Y, low, high)
}

// slabSpan returns where start + t·rate is between low and high.
func slabSpan(start, rate, low, high float64) span {
	if rate == 0 {
		if start < low || start > high {
			return span{}
		}
		return wholeLine()
	}
	perRate := 1 / rate
	if perRate < 0 {
		low, high = high, low
	}
	return span{(low - start) * perRate, (high - start) * perRate}
}

// closestApproach returns where the line of r is nearest the origin. Measuring
// from there keeps precision when a ray starts far away.
func closestApproach(r *geom.Ray) float64 { return -r.Origin.Dot(r.Dir) / r.Dir.Len2() }

// boxSpan returns where the line of r is in b.
func boxSpan(r *geom.Ray, b geom.Box) span {
	enter, leave, _ := b.Clip(*r, math.Inf(-1), math.Inf(1))
	return span{enter, leave}
}

// ballSpan returns where a line is within radius of the origin.
func ballSpan(start, dir geom.Vec, radius float64) span {
	length2 := dir.Len2()
	if length2 == 0 {
		if start.Len2() >= radius*radius {
			return span{}
		}
		return wholeLine()
	}
	perLength2 := 1 / length2
	closest := float64(-start.Dot(dir) * perLength2)
	depth2 := float64(radius*radius) - start.AddScaled(dir, closest).Len2()
	if !(depth2 > 0) {
		return span{}
	}
	half := math.Sqrt(depth2 * perLength2)
	return span{closest - half, closest + half}
}

// tubeSpan returns where the line of r is within radius of the y axis.
func tubeSpan(r *geom.Ray, radius float64) span {
	return ballSpan(geom.V(r.Origin.X, 0, r.Origin.Z), geom.V(r.Dir.X, 0, r.Dir.Z), radius)
}

// hair is the share of a shape's size, or of a ray's length, by which a root
// found by iteration may be off. A search skips that much past tMin, so that it
// does not find the crossing at tMin again.
const hair = 1e-11

// past returns the parameter a hair beyond tMin, for a shape that the ray meets at about t.
func past(tMin, t float64) float64 { return tMin + float64(hair*math.Abs(t)) }

// after returns the part of s, which is finite, that lies a hair past tMin and before tMax.
func (s span) after(tMin, tMax float64) span {
	return s.overlap(span{past(tMin, math.Abs(s.enter)+math.Abs(s.leave)), tMax})
}
