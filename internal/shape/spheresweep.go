package shape

import (
	"math"
	"sync"

	"irradia/internal/bvh"
	"irradia/internal/geom"
)

// A SphereSweep is the union of the spheres along a curve.
type SphereSweep struct {
	Pieces []Sweep `hash:"pieces"`

	bounds  geom.Box  `hash:"-"`
	indexed sync.Once `hash:"-"`
	index   *bvh.Tree `hash:"-"`
}

// A Sweep is one piece of a [SphereSweep]. Its four curves have the same degree.
type Sweep struct {
	X, Y, Z, Radius Bezier `hash:"x,y,z,radius"`
}

// NewSphereSweep cuts the curved pieces short enough for tight boxes.
func NewSphereSweep(pieces []Sweep) *SphereSweep {
	s := &SphereSweep{bounds: geom.EmptyBox()}
	for _, piece := range pieces {
		s.add(piece, 3)
	}
	for i := range s.Pieces {
		s.bounds = s.bounds.Union(s.Pieces[i].bounds())
	}
	return s
}

// tree returns that of the pieces. It is built on first use, which a sweep that becomes a hair never has.
func (s *SphereSweep) tree() *bvh.Tree {
	s.indexed.Do(func() {
		boxes := make([]geom.Box, len(s.Pieces))
		for i := range boxes {
			boxes[i] = s.Pieces[i].bounds()
		}
		s.index = bvh.New(boxes)
	})
	return s.index
}

func (s *SphereSweep) add(w Sweep, splits int) {
	thin, thick := w.Radius.hull()
	if w.X.Degree == 1 || splits == 0 || w.bounds().Size().MaxAbs() < 8*max(thick, -thin) {
		s.Pieces = append(s.Pieces, w)
		return
	}
	var first, second Sweep
	first.X, second.X = w.X.halves()
	first.Y, second.Y = w.Y.halves()
	first.Z, second.Z = w.Z.halves()
	first.Radius, second.Radius = w.Radius.halves()
	s.add(first, splits-1)
	s.add(second, splits-1)
}

func (w *Sweep) bounds() geom.Box {
	var box geom.Box
	for axis, center := range [3]*Bezier{&w.X, &w.Y, &w.Z} {
		minus, plus := mix(1, center, -1, &w.Radius, 0), mix(1, center, 1, &w.Radius, 0)
		low, high := minus.extremes()
		otherLow, otherHigh := plus.extremes()
		box = geom.Box{Min: box.Min.WithAxis(axis, min(low, otherLow)), Max: box.Max.WithAxis(axis, max(high, otherHigh))}
	}
	return box
}

func (w *Sweep) center(u float64) geom.Vec { return geom.V(w.X.At(u), w.Y.At(u), w.Z.At(u)) }

// along returns the centre's coordinate on an axis through origin.
func (w *Sweep) along(axis, origin geom.Vec) Bezier {
	xy := mix(axis.X, &w.X, axis.Y, &w.Y, -axis.Dot(origin))
	return mix(1, &xy, axis.Z, &w.Z, 0)
}

// depth writes to room the squared radius less the squares of the given offsets of the centre.
func (w *Sweep) depth(room *[7]float64, offsets ...Bezier) poly {
	var powers [4]float64
	radius := w.Radius.powers(&powers)
	depth := poly(room[:2*len(radius)-1])
	depth.addProduct(1, radius, radius)
	for i := range offsets {
		offset := offsets[i].powers(&powers)
		depth.addProduct(-1, offset, offset)
	}
	return depth
}

// Bounds implements [Shape].
func (s *SphereSweep) Bounds() geom.Box { return s.bounds }

// Inside implements [Shape].
func (s *SphereSweep) Inside(p geom.Vec) (inside bool) {
	s.tree().At(p, func(i int) bool {
		w := &s.Pieces[i]
		var room [7]float64
		depth := w.depth(&room, w.along(geom.Vec{X: 1}, p), w.along(geom.Vec{Y: 1}, p), w.along(geom.Vec{Z: 1}, p))
		if inside = depth[0] > 0; !inside {
			_, inside = depth.firstRoot(0, 1)
		}
		return !inside
	})
	return inside
}

// Intersect implements [Shape].
func (s *SphereSweep) Intersect(r geom.Ray, tMin, tMax float64, hit *Hit) bool {
	speed := r.Dir.Len()
	search := sweepSearch{origin: r.Origin, forward: r.Dir.Scale(1 / speed), perSpeed: 1 / speed}
	search.right, search.up = search.forward.Tangents()
	search.best.t = tMax
	search.from = past(tMin, tMin)
	visit := func(i int) float64 {
		search.meet(&s.Pieces[i])
		if search.inside {
			return search.from
		}
		return search.best.t
	}
	s.tree().Along(r, tMin, tMax, visit)
	// A ray that starts inside leaves the solid when it leaves one piece without being in another.
	for search.inside && search.best.t > search.from && search.best.t < tMax {
		search.from = search.best.t
		s.tree().At(r.At(search.from), func(i int) bool {
			search.meet(&s.Pieces[i])
			return true
		})
	}
	best := search.best
	if best.piece == nil || best.t >= tMax {
		return false
	}
	*hit = Hit{T: best.t, Normal: r.At(best.t).Sub(best.piece.center(best.u))}
	return true
}

// A sweepTouch is where a ray meets the sphere at u of a piece.
type sweepTouch struct {
	t, u  float64
	piece *Sweep
}

// A sweepSearch looks for the first entry after from or, if the ray is inside
// there, for the last exit of the pieces that it is in.
type sweepSearch struct {
	origin, right, up, forward geom.Vec
	perSpeed                   float64
	from                       float64
	inside                     bool
	best                       sweepTouch
}

// meet offers each stretch of the ray that a run of w's spheres covers.
func (s *sweepSearch) meet(w *Sweep) {
	right, up := w.along(s.right, s.origin), w.along(s.up, s.origin)
	thin, thick := w.Radius.hull()
	for _, offset := range [2]*Bezier{&right, &up} {
		if low, high := offset.hull(); max(low, -high) >= max(thick, -thin) {
			return
		}
	}
	var room, ends [7]float64
	depth := w.depth(&room, right, up)
	start, pierced := 0.0, depth[0] >= 0
	for _, end := range append(depth.roots(ends[:], 0, 1), 1) {
		if pierced {
			s.offer(s.stretch(w, depth, start, end))
		}
		start, pierced = end, !pierced
	}
}

// stretch returns where the ray first enters and last leaves the spheres from
// u = start to end, all of which it pierces. With z the centre's distance along
// the ray, those are the extremes of z ∓ √depth, where 4·depth·z'² = depth'².
func (s *sweepSearch) stretch(w *Sweep, depth poly, start, end float64) (enter, leave sweepTouch) {
	var zRoom, zSlopeRoom [4]float64
	var slopeRoom, squareRoom [6]float64
	var envelopeRoom, places [11]float64
	forward := w.along(s.forward, s.origin)
	z := forward.powers(&zRoom)
	zSlope, depthSlope := z.slope(zSlopeRoom[:]), depth.slope(slopeRoom[:])
	square, envelope := poly(squareRoom[:2*len(zSlope)-1]), poly(envelopeRoom[:2*len(depthSlope)-1])
	square.addProduct(4, zSlope, zSlope)
	envelope.addProduct(1, square, depth)
	envelope.addProduct(-1, depthSlope, depthSlope)

	enter, leave = sweepTouch{t: math.Inf(1)}, sweepTouch{t: math.Inf(-1)}
	try := func(places ...float64) {
		for _, u := range places {
			middle, half := z.at(u), math.Sqrt(max(depth.at(u), 0))
			if t := (middle - half) * s.perSpeed; t < enter.t {
				enter = sweepTouch{t, u, w}
			}
			if t := (middle + half) * s.perSpeed; t > leave.t {
				leave = sweepTouch{t, u, w}
			}
		}
	}
	try(start, end)
	try(envelope.roots(places[:], start, end)...)
	try(depthSlope.roots(places[:], start, end)...) // square to the curve, the envelope has a double root here
	return enter, leave
}

func (s *sweepSearch) offer(enter, leave sweepTouch) {
	switch {
	case leave.t <= s.from:
	case enter.t <= s.from:
		if !s.inside || leave.t > s.best.t {
			s.inside, s.best = true, leave
		}
	case !s.inside && enter.t < s.best.t:
		s.best = enter
	}
}
