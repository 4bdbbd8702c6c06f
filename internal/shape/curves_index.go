package shape

import (
	"cmp"
	"context"
	"math"

	"irradia/internal/bvh"
	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
)

// A box along the axes holds a slanting hair badly. So segments that lie together and run alike form a bundle,
// whose tree has boxes that are turned their way.
type curveIndex struct {
	segments []segment
	bundles  []bundle
	tree     *bvh.Tree // of the bundles
}

// A segment holds enough to tell most of the rays that miss it.
type segment struct {
	start, way [3]float32
	radius     float32 // the greater, and what way has lost to rounding
	point      uint32  // that it starts at, above the flags
}

// The flags of a segment tell its place in its strand.
const (
	firstSegment = 1 << iota
	lastSegment

	flagBits = 2
)

type bundle struct {
	frame    geom.Affine // a rotation into the space of its tree, in which its segments run along z
	segments []segment
	leaves   [][2]int32 // ranges of them
	tree     *bvh.Tree  // of the leaves
}

func (c *Curves) buildIndex() {
	x := &curveIndex{segments: make([]segment, 0, len(c.Points)-len(c.Ends))}
	for strand := range c.Ends {
		start, end := c.Strand(strand)
		for i := start; i < end-1; i++ {
			a, b := &c.Points[i], &c.Points[i+1]
			s := segment{start: [3]float32(a[:]), way: [3]float32{b[0] - a[0], b[1] - a[1], b[2] - a[2]}, point: uint32(i) << flagBits}
			s.radius = float32(float64(float64(max(a[3], b[3]))*(1+0x1p-20)) + float64(0x1p-22*widen(s.way).MaxAbs()))
			if i == start {
				s.point |= firstSegment
			}
			if i == end-2 {
				s.point |= lastSegment
			}
			x.segments = append(x.segments, s)
		}
	}
	x.split(x.segments)
	boxes := make([]geom.Box, len(x.bundles))
	_ = parallel.For(context.Background(), 0, len(boxes), func(_, i int) { boxes[i] = x.bundles[i].build() }) // only a cancelled context makes an error
	x.tree, c.index = bvh.New(boxes), x
}

const (
	mostInBundle, fewestInBundle = 4096, 1024
	mostInLeaf                   = 16
	fan                          = 0.3  // the width of the box around a bundle's unit directions
	slender                      = 0.25 // by which a step along a bundle counts less than one across it
)

// split makes bundles of some segments: by their places while they are many, and then by their directions while those differ.
func (x *curveIndex) split(segments []segment) {
	low := 0
	if len(segments) > mostInBundle {
		low = partition(segments, (*segment).middle, 0)
	} else if len(segments) > fewestInBundle {
		along := meanDirection(segments)
		low = partition(segments, func(s *segment) geom.Vec { return s.direction(along) }, fan)
	}
	if low == 0 {
		x.bundles = append(x.bundles, bundle{segments: segments})
		return
	}
	x.split(segments[:low])
	x.split(segments[low:])
}

// partition sorts segments into two runs by the axis on which their keys differ most, and returns the
// length of the first. That is 0 if they differ by no more than some amount.
func partition(segments []segment, key func(*segment) geom.Vec, alike float64) (low int) {
	box, sum, count := geom.EmptyBox(), geom.Vec{}, 0.0
	for i := 0; i < len(segments); i += len(segments)/32 + 1 { // a sample is enough to place the cut
		k := key(&segments[i])
		box, sum, count = box.Extend(k), sum.Add(k), count+1
	}
	axis := box.Size().MainAxis()
	if !(box.Size().Axis(axis) > alike) {
		return 0
	}
	cut := sum.Axis(axis) / count
	for i := range segments {
		if key(&segments[i]).Axis(axis) < cut {
			segments[i], segments[low], low = segments[low], segments[i], low+1
		}
	}
	if low == len(segments) {
		return 0
	}
	return low
}

func (s *segment) middle() geom.Vec { return widen(s.start).AddScaled(widen(s.way), 0.5) }

// direction returns the unit vector along s that points more with another than against it.
func (s *segment) direction(with geom.Vec) geom.Vec {
	way := widen(s.way)
	return way.Scale(math.Copysign(1/way.Len(), way.Dot(with)))
}

func meanDirection(segments []segment) (sum geom.Vec) {
	for i := 0; i < len(segments); i += len(segments)/128 + 1 {
		sum = sum.Add(segments[i].direction(sum))
	}
	return sum.Unit()
}

// build gives a bundle its tree, and returns its bounds in the space of the curves.
func (b *bundle) build() geom.Box {
	z := meanDirection(b.segments)
	x, y := z.Tangents()
	b.frame = geom.Affine{X: geom.V(x.X, y.X, z.X), Y: geom.V(x.Y, y.Y, z.Y), Z: geom.V(x.Z, y.Z, z.Z)}
	around := func(from, to geom.Vec, radius float32) geom.Box {
		return geom.Box{Min: from.Min(to), Max: from.Max(to)}.Pad(float64(radius))
	}
	b.addLeaves(0, len(b.segments))
	bounds, boxes := geom.EmptyBox(), make([]geom.Box, len(b.leaves))
	for i, leaf := range b.leaves {
		boxes[i] = geom.EmptyBox()
		for _, s := range b.segments[leaf[0]:leaf[1]] {
			from, to := widen(s.start), widen(s.start).Add(widen(s.way))
			bounds, boxes[i] = bounds.Union(around(from, to, s.radius)), boxes[i].Union(around(b.frame.Dir(from), b.frame.Dir(to), s.radius))
		}
	}
	b.tree = bvh.New(boxes)
	return bounds
}

// addLeaves groups a range of the segments. Even a turned box is many hairs wide, so neighbours share one at little cost.
func (b *bundle) addLeaves(start, end int) {
	if end-start <= mostInLeaf {
		b.leaves = append(b.leaves, [2]int32{int32(start), int32(end)})
		return
	}
	low := partition(b.segments[start:end], func(s *segment) geom.Vec { return b.frame.Dir(s.middle()).Mul(geom.V(1, 1, slender)) }, 0)
	middle := start + cmp.Or(low, (end-start)/2)
	b.addLeaves(start, middle)
	b.addLeaves(middle, end)
}

// Intersect implements [Shape]. It finds only where the ray goes into a strand.
// The hit's Part is the point that its segment starts at, and At holds the way along that, and its flags.
func (c *Curves) Intersect(r geom.Ray, tMin, tMax float64, hit *Hit) (found bool) {
	c.indexed.Do(c.buildIndex)
	dir := r.Dir.Unit()
	c.index.tree.Along(r, tMin, tMax, func(i int) float64 {
		b := &c.index.bundles[i]
		b.tree.Along(geom.Ray{Origin: b.frame.Dir(r.Origin), Dir: b.frame.Dir(r.Dir)}, tMin, tMax, func(i int) float64 {
			leaf := b.segments[b.leaves[i][0]:b.leaves[i][1]]
			for i := firstNear(leaf, r.Origin, dir); i < len(leaf); i = firstNear(leaf, r.Origin, dir) {
				if c.enter(leaf[i].point, &r, tMin, tMax, hit) {
					found, tMax = true, hit.T
				}
				leaf = leaf[i+1:]
			}
			return tMax
		})
		return tMax
	})
	return found
}

// firstNear returns the place of the first segment that a line may touch, or else their number. Dir has unit length.
func firstNear(segments []segment, origin, dir geom.Vec) int {
	for i := range segments {
		s := &segments[i]
		way, offset, radius := widen(s.way), origin.Sub(widen(s.start)), float64(s.radius)
		// As seen along the line, the segment is as long as across, which stands square to it.
		across := way.Cross(dir)
		length2 := across.Len2()
		if geom.Square(across.Dot(offset)) > geom.Square(radius)*length2 {
			continue
		}
		if half := float64(length2 / 2); math.Abs(offset.Cross(dir).Dot(across)-half) <= half+float64(radius*math.Sqrt(length2)) {
			return i
		}
	}
	return len(segments)
}

// enter finds where a ray goes into a segment: by its side, by the outside of the joint before it, or by an end of its strand.
func (c *Curves) enter(point uint32, r *geom.Ray, tMin, tMax float64, hit *Hit) bool {
	i := int(point >> flagBits)
	a, b := c.Bead(i), c.Bead(i+1)
	way := b.Center.Sub(a.Center)
	length := way.Len()
	axis, taper := way.Scale(1/length), (b.Radius-a.Radius)/length

	// Starting near the segment keeps the digits that so thin a thing needs.
	start := a.Center.Sub(r.Origin).Dot(r.Dir) / r.Dir.Len2()
	origin := r.At(start).Sub(a.Center)
	offer := func(t float64, normal geom.Vec, along float64) bool {
		if t += start; !(t > tMin && t < tMax) {
			return false
		}
		*hit = Hit{T: t, Normal: normal, Part: i, At: geom.Vec2{X: along, Y: float64(point % (1 << flagBits))}}
		return true
	}
	height, climb := origin.Dot(axis), r.Dir.Dot(axis)
	offset, drift := origin.AddScaled(axis, -height), r.Dir.AddScaled(axis, -climb)
	t := entry(offset, drift, a.Radius+float64(taper*height), float64(taper*climb))
	if along := (height + float64(t*climb)) / length; along >= 0 && along <= 1 {
		return offer(t, offset.AddScaled(drift, t).Unit().AddScaled(axis, -taper), along)
	}
	t = entry(origin, r.Dir, a.Radius, 0)
	if normal := origin.AddScaled(r.Dir, t); normal.Dot(axis) <= 0 && (point&firstSegment != 0 || normal.Dot(c.heading(i-1)) >= 0) {
		return offer(t, normal, 0)
	}
	origin = origin.Sub(way)
	t = entry(origin, r.Dir, b.Radius, 0)
	normal := origin.AddScaled(r.Dir, t)
	return point&lastSegment != 0 && normal.Dot(axis) >= 0 && offer(t, normal, 1)
}

// entry returns when a moving offset gets shorter than a growing radius, or NaN if it never does.
func entry(offset, drift geom.Vec, radius, growth float64) float64 {
	a, b, c := drift.Len2()-geom.Square(growth), offset.Dot(drift)-float64(radius*growth), offset.Len2()-geom.Square(radius)
	return (-b - math.Sqrt(geom.Square(b)-float64(a*c))) / a
}
