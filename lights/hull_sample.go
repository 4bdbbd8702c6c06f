package lights

import (
	"math"

	"irradia/internal/geom"
)

func (f *facet) seenFrom(p geom.Vec) [3]geom.Vec {
	return [3]geom.Vec{f.corners[0].Sub(p), f.corners[1].Sub(p), f.corners[2].Sub(p)}
}

// solidAngle is the formula of Van Oosterom and Strackee (1983).
func (f *facet) solidAngle(p geom.Vec) float64 {
	v := f.seenFrom(p)
	volume := math.Abs(v[0].Dot(f.corners[1].Sub(f.corners[0]).Cross(f.corners[2].Sub(f.corners[0]))))
	a, b, c := v[0].Len(), v[1].Len(), v[2].Len()
	base := float64(a*b*c) + float64(v[0].Dot(v[1])*c) + float64(v[1].Dot(v[2])*a) + float64(v[2].Dot(v[0])*b)
	return float64(2 * geom.Atan2(volume, base))
}

// point maps the unit square evenly onto the facet.
func (f *facet) point(u geom.Vec2) geom.Vec {
	return f.corners[1].Lerp(f.corners[0].Lerp(f.corners[2], u.X), math.Sqrt(u.Y))
}

// sample maps the unit square evenly onto the facet's solid angle (Arvo, 1995).
// A small facet is sampled by area, which is then all but the same.
func (f *facet) sample(p geom.Vec, solidAngle float64, u geom.Vec2) geom.Vec {
	if solidAngle < 1e-3 {
		return f.point(u).Sub(p).Unit()
	}
	v := f.seenFrom(p)
	a, b, c := v[0].Unit(), v[1].Unit(), v[2].Unit()
	towardB, towardC := b.AddScaled(a, -a.Dot(b)).Unit(), c.AddScaled(a, -a.Dot(c)).Unit()
	cosA, sinA := towardB.Dot(towardC), towardB.Cross(towardC).Len()
	sin, cos := geom.Sincos(u.X * solidAngle)
	s, t := float64(sin*cosA)-float64(cos*sinA), float64(cos*cosA)+float64(sin*sinA)
	k, l := t-cosA, s+float64(sinA*a.Dot(b))
	q := (float64((float64(l*t)-float64(k*s))*cosA) - l) / ((float64(l*s) + float64(k*t)) * sinA)
	if !(math.Abs(q) < 1) {
		q = 1
	}
	end := a.Scale(q).AddScaled(towardC, math.Sqrt(1-geom.Square(q)))
	z := 1 - float64(u.Y*(1-end.Dot(b)))
	return b.Scale(z).AddScaled(end.AddScaled(b, -end.Dot(b)).Unit(), math.Sqrt(max(0, 1-geom.Square(z))))
}

// crossing returns the distance along r to the facet's plane.
func (f *facet) crossing(r geom.Ray) float64 {
	return f.corners[0].Sub(r.Origin).Dot(f.normal) / r.Dir.Dot(f.normal)
}

// solidAngles fills in those of the facets that shine on p, and returns their sum.
func (h *Hull) solidAngles(p geom.Vec, each *[MostFacets]float64) (total float64) {
	set := h.shining(p)
	for i := range h.facets {
		if set>>i&1 != 0 {
			each[i] = h.facets[i].solidAngle(p)
			total += each[i]
		}
	}
	return total
}

// distant reports whether p is so far away that all parts of the hull look about as large. Points
// by area then do nearly as well as directions by solid angle, for a fifth of the cost.
func (h *Hull) distant(p geom.Vec) bool { return p.Sub(h.box.Center()).Len2() > h.box.Size().Len2()/2 }

// volumes fills in, for the facets that shine on p, their area times p's height over them, and returns the sum.
func (h *Hull) volumes(p geom.Vec, each []float64) (total float64) {
	set := h.shining(p)
	for i := range h.facets {
		if f := &h.facets[i]; set>>i&1 != 0 {
			each[i] = float64(h.areas.Share(i) * h.areas.Total() * math.Abs(p.Sub(f.corners[0]).Dot(f.normal)))
			total += each[i]
		}
	}
	return total
}

func (h *Hull) sampleDistant(from geom.Vec, points []geom.Vec2, samples []Sample) {
	var room [MostFacets]float64
	each := room[:len(h.facets)]
	total := h.volumes(from, each)
	for i, u := range points {
		rest, j := float64(u.X*total), 0
		for ; j < len(each) && !(rest < each[j]); j++ {
			rest -= each[j]
		}
		if samples[i] = (Sample{}); j < len(each) {
			way := h.facets[j].point(geom.Vec2{X: rest / each[j], Y: u.Y}).Sub(from)
			dist := way.Len()
			inverse := 1 / dist
			samples[i] = Sample{Dir: way.Scale(inverse), Dist: dist, Weight: h.glow.Scale(total * inverse * inverse * inverse)}
		}
	}
}

// Sample implements [Lamp]. From near by, the directions are even over all facets that shine on the receiver.
func (h *Hull) Sample(at *Receiver, points []geom.Vec2, samples []Sample) {
	if h.distant(at.Point) {
		h.sampleDistant(at.Point, points, samples)
		return
	}
	var each [MostFacets]float64
	total := h.solidAngles(at.Point, &each)
	clear(samples[:len(points)])
	for i, u := range points {
		rest := float64(u.X * total)
		for j := range h.facets {
			if rest < each[j] {
				dir := h.facets[j].sample(at.Point, each[j], geom.Vec2{X: rest / each[j], Y: u.Y})
				if dist := h.facets[j].crossing(geom.Ray{Origin: at.Point, Dir: dir}); dist > 0 {
					samples[i] = Sample{Dir: dir, Dist: dist, Weight: h.glow.Scale(total)}
				}
				break
			}
			rest -= each[j]
		}
	}
}

// crossings counts the shining facets that r meets, and returns the distance to the nearest, and the sum of the cubes of all.
func (h *Hull) crossings(r geom.Ray) (count, nearest, cubes float64) {
	set, nearest := h.shining(r.Origin), math.Inf(1)
	for i := range h.facets {
		v := h.facets[i].seenFrom(r.Origin)
		a, b, c := v[0].Cross(v[1]).Dot(r.Dir), v[1].Cross(v[2]).Dot(r.Dir), v[2].Cross(v[0]).Dot(r.Dir)
		if dist := h.facets[i].crossing(r); set>>i&1 != 0 && dist > 0 && (min(a, b, c) > 0 || max(a, b, c) < 0) {
			count, nearest, cubes = count+1, min(nearest, dist), cubes+float64(dist*dist*dist)
		}
	}
	return count, nearest, cubes
}

// Density implements [Lamp].
func (h *Hull) Density(at *Receiver, dir geom.Vec) float64 {
	count, _, cubes := h.crossings(geom.Ray{Origin: at.Point, Dir: dir})
	switch {
	case count == 0:
		return 0
	case h.distant(at.Point):
		return cubes / h.volumes(at.Point, new([MostFacets]float64)[:])
	}
	return count / h.solidAngles(at.Point, new([MostFacets]float64))
}
