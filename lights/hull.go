package lights

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// MostFacets is the most triangles that a [Hull] can have.
const MostFacets = 64

// A Hull is a lamp of a few evenly glowing triangles. It stands for a glowing object.
type Hull struct {
	facets []facet         `hash:"facets" v1:"facets"`
	glow   geom.RGB        `hash:"glow" v1:"glow"`
	closed bool            `hash:"closed" v1:"closed"` // its facets shine outwards only
	sheet  bool            `hash:"sheet"`              // they all face one way
	box    geom.Box        `hash:"-" v1:"box"`
	areas  *sampling.Table `hash:"-" v1:"areas"`
}

type facet struct {
	corners [3]geom.Vec `hash:"corners" v1:"corners"`
	normal  geom.Vec    `hash:"-" v1:"normal"` // unit length; outwards if the hull is closed
}

// NewHull returns the lamp of up to [MostFacets] triangles, or nil if they have no area. If
// they enclose a convex solid, its far side is hidden. Otherwise all glow on both sides and hide nothing.
func NewHull(triangles [][3]geom.Vec, radiance geom.RGB) *Hull {
	h := &Hull{glow: radiance, box: geom.EmptyBox()}
	var areas []float64
	var middle geom.Vec
	for _, t := range triangles {
		if across := t[1].Sub(t[0]).Cross(t[2].Sub(t[0])); across.Len() > 0 && across.Finite() {
			h.facets, areas = append(h.facets, facet{t, across.Unit()}), append(areas, float64(across.Len()/2))
			h.box = h.box.Extend(t[0]).Extend(t[1]).Extend(t[2])
			middle = middle.Add(t[0]).Add(t[1]).Add(t[2])
		}
	}
	if len(h.facets) == 0 {
		return nil
	}
	h.areas = sampling.NewTable(areas)
	h.closed = h.turnOutwards(middle.Scale(1 / float64(3*len(h.facets))))
	return h
}

// turnOutwards turns the normals away from middle, and reports whether the facets enclose a convex solid.
func (h *Hull) turnOutwards(middle geom.Vec) bool {
	slack := float64(1e-5 * h.box.Size().MaxAbs())
	var gap geom.Vec
	for i := range h.facets {
		f := &h.facets[i]
		depth := f.corners[0].Sub(middle).Dot(f.normal)
		if math.Abs(depth) <= slack {
			return false
		}
		f.normal = f.normal.Scale(math.Copysign(1, depth))
		gap = gap.AddScaled(f.normal, h.areas.Share(i))
		for j := range 3 * len(h.facets) {
			if h.facets[j/3].corners[j%3].Sub(f.corners[0]).Dot(f.normal) > slack {
				return false
			}
		}
	}
	return gap.Len() < 1e-4
}

// Simple reports whether no facet can hide a part of another that shines: the hull is convex or flat.
func (h *Hull) Simple() bool {
	first, slack := &h.facets[0], float64(1e-5*h.box.Size().MaxAbs())
	for j := 0; j < 3*len(h.facets) && !h.closed; j++ {
		if math.Abs(h.facets[j/3].corners[j%3].Sub(first.corners[0]).Dot(first.normal)) > slack {
			return false
		}
	}
	return true
}

// Face makes a [Hull.Simple] hull shine from its front alone, which front tells for a point on it and a normal there.
// It reports false, and changes nothing, if the facets disagree or the front is the inside of a solid.
func (h *Hull) Face(front func(point, normal geom.Vec) bool) bool {
	normal, fronts := h.facets[0].normal, 0
	for i := range h.facets {
		f := &h.facets[i]
		if h.closed {
			normal = f.normal
		}
		if front(f.corners[0].Add(f.corners[1]).Add(f.corners[2]).Scale(1.0/3), normal) {
			fronts++
		}
	}
	if h.closed || fronts > 0 && fronts < len(h.facets) {
		return fronts == len(h.facets)
	}
	if h.closed, h.sheet = true, true; fronts == 0 {
		normal = normal.Neg()
	}
	for i := range h.facets {
		h.facets[i].normal = normal
	}
	return true
}

// shining returns one bit for each facet that shines on p.
func (h *Hull) shining(p geom.Vec) (set uint64) {
	for i := 0; i < len(h.facets) && h.closed; i++ {
		if f := &h.facets[i]; p.Sub(f.corners[0]).Dot(f.normal) > 0 {
			set |= 1 << i
		}
	}
	if set == 0 && !h.sheet {
		return math.MaxUint64
	}
	return set
}

// Radiance implements [Lamp].
func (h *Hull) Radiance(r geom.Ray) (radiance geom.RGB, dist float64) {
	count, dist, _ := h.crossings(r)
	return h.glow.Scale(count), dist
}

// Irradiance implements [Lamp].
func (h *Hull) Irradiance(at *Receiver) geom.RGB {
	set, sum := h.shining(at.Point), 0.0
	for i := range h.facets {
		if set>>i&1 != 0 {
			var cut [4]geom.Vec
			corners := h.facets[i].seenFrom(at.Point)
			sum += math.Abs(lambert(aboveHorizon(corners[:], at.Normal, cut[:0])).Dot(at.Normal))
		}
	}
	return h.glow.Scale(sum)
}

// sides returns on how many sides a facet shines outwards.
func (h *Hull) sides() float64 {
	if h.closed {
		return 1
	}
	return 2
}

// Area returns the area that shines outwards.
func (h *Hull) Area() float64 { return float64(h.sides() * h.areas.Total()) }

// Bounds implements [Light]. Hulls of one shape, turned the same way, have the same beam.
func (h *Hull) Bounds() Bounds {
	b := Bounds{Box: h.box, Color: h.glow.Scale(h.areas.Total()), Beam: allRound}
	if h.sheet {
		b.Beam = Beam{Axis: h.facets[0].normal, Angle: math.Pi / 2, Edge: math.Pi / 2}
		return b
	}
	var form sampling.Seed
	for i, f := range h.facets {
		for _, x := range [4]float64{f.normal.X, f.normal.Y, f.normal.Z, h.areas.Share(i)} {
			form = form.With(uint64(math.Round((x + 1) * 1024)))
		}
	}
	b.Beam.law = form
	return b
}

// Falloff implements [Light].
func (h *Hull) Falloff(dir geom.Vec, dist float64) float64 {
	if h.sheet {
		return max(h.facets[0].normal.Dot(dir), 0) / geom.Square(dist)
	}
	shown := 0.0
	for i := range h.facets {
		shown += float64(h.areas.Share(i) * math.Abs(h.facets[i].normal.Dot(dir)))
	}
	return shown * h.sides() / (2 * geom.Square(dist))
}

// Emit implements [Light].
func (h *Hull) Emit(target Ball, place, aim geom.Vec2) Photon {
	i, rest := h.areas.Pick(place.X)
	f := &h.facets[i]
	origin := f.point(geom.Vec2{X: rest, Y: place.Y})
	directions := target.seenFrom(origin)
	if directions.depth > 0.25 {
		normal := f.normal
		if aim.X *= h.sides(); aim.X >= 1 {
			normal, aim.X = normal.Neg(), float64(aim.X)-1
		}
		return Photon{Ray: geom.Ray{Origin: origin, Dir: sampling.About(normal, sampling.CosineHemisphere(aim))}, Power: h.glow.Scale(math.Pi * h.Area())}
	}
	dir := directions.sample(aim)
	cos := dir.Dot(f.normal)
	if h.closed {
		cos = max(cos, 0)
	}
	return Photon{Ray: geom.Ray{Origin: origin, Dir: dir}, Power: h.glow.Scale(math.Abs(cos) * h.areas.Total() * directions.solidAngle())}
}

// Transformed implements [Light].
func (h *Hull) Transformed(t *geom.Transform) Light {
	triangles := make([][3]geom.Vec, len(h.facets))
	for i, f := range h.facets {
		for j, corner := range f.corners {
			triangles[i][j] = t.Forward.Point(corner)
		}
	}
	moved := NewHull(triangles, h.glow)
	moved.glow = h.glow.Scale(h.areas.Total() / moved.areas.Total())
	return moved
}

// BoxFacets returns the faces of a box under a map, as triangles. One that is flat, or all but, has just one.
func BoxFacets(box geom.Box, m *geom.Affine) (facets [][3]geom.Vec) {
	size := box.Size().Mul(geom.V(m.X.Len(), m.Y.Len(), m.Z.Len()))
	for axis := range 3 {
		u, v := 1<<((axis+1)%3), 1<<((axis+2)%3)
		for _, side := range [2]int{0, 1 << axis} {
			a, b, c, d := m.Point(box.Corner(side)), m.Point(box.Corner(side|u)), m.Point(box.Corner(side|u|v)), m.Point(box.Corner(side|v))
			if size.Axis(axis) <= 1e-4*size.MaxAbs() && size.Axis(axis) < 1e-2*min(size.Axis((axis+1)%3), size.Axis((axis+2)%3)) {
				return [][3]geom.Vec{{a, b, c}, {a, c, d}}
			}
			facets = append(facets, [3]geom.Vec{a, b, c}, [3]geom.Vec{a, c, d})
		}
	}
	return facets
}
