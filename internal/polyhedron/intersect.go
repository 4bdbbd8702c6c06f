package polyhedron

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"irradia/internal/bvh"
	"irradia/internal/geom"
)

const (
	// shrinkage is the share of the greatest coordinate by which the second
	// solid is shrunk, so that faces that only touch leave nothing behind.
	shrinkage = 1e-10

	shake  = 0.02 // of the shrinkage
	smudge = 50   // times the shrinkage: what is thinner is taken for its doing
)

// Intersection returns what is in both solids.
func Intersection(a, b Solid) Solid {
	return Solid{cut(a, b, true), a.Unbounded && b.Unbounded}
}

// Clip returns the part of a mesh, which need not be closed, that is in a solid.
func Clip(m Mesh, by Solid) Mesh { return cut(Solid{Mesh: m}, by, false) }

// A cutting holds the points of both operands, and then those where they cross.
type cutting struct {
	points, shaken []geom.Vec
	step           float64 // the shrinkage as a length
}

// An operand is one of the two meshes, with its points numbered as in the cutting.
type operand struct {
	faces     []Face
	unbounded bool
	bounds    geom.Box
	tree      *bvh.Tree

	crossings map[Edge][]crossing // of rising edges with the other's faces, in order
	seams     map[int32][]Edge    // by face: where the other's faces cut it
	regions   partition           // of points that uncrossed edges connect
	depths    map[int32]int       // by region: how many times the other encloses it
}

type crossing struct {
	share       float64 // of the way along the edge
	point, face int32
	gain        int // in depth
}

func cut(first, second Solid, keepSecond bool) Mesh {
	if len(first.Faces) == 0 || len(second.Faces) == 0 {
		switch {
		case len(second.Faces) == 0 && second.Unbounded:
			return first.Mesh
		case len(first.Faces) == 0 && first.Unbounded:
			return second.Mesh
		}
		return Mesh{}
	}
	c := &cutting{points: slices.Concat(first.Points, second.Points)}
	whole := Mesh{Points: c.points}.Bounds()
	c.step = shrinkage * max(whole.Min.MaxAbs(), whole.Max.MaxAbs())
	a, b := c.newOperand(first, 0), c.newOperand(second, len(first.Points))
	c.shake(b.faces)
	c.cross(a, b)
	c.cross(b, a)
	c.sew(a, b)
	result := Mesh{c.points, c.keep(nil, a, b)}
	if keepSecond {
		result.Faces = c.keep(result.Faces, b, a)
	}
	result.tidy(smudge * c.step)
	return result
}

func (c *cutting) newOperand(s Solid, offset int) *operand {
	o := &operand{
		faces: slices.Clone(s.Faces), unbounded: s.Unbounded, bounds: s.Bounds().Pad(smudge * c.step),
		crossings: map[Edge][]crossing{}, seams: map[int32][]Edge{}, regions: newPartition(len(c.points)), depths: map[int32]int{},
	}
	for i := range o.faces {
		for j := range 3 {
			o.faces[i].Corners[j] += int32(offset)
		}
	}
	return o
}

// shake moves every point a little, and those of the given faces inwards.
func (c *cutting) shake(shrinking []Face) {
	outwards := make([]geom.Vec, len(c.points))
	for _, f := range shrinking {
		n := normal(c.points, f).Unit()
		for i, corner := range f.Corners {
			u, v := c.points[f.Corners[(i+1)%3]].Sub(c.points[corner]), c.points[f.Corners[(i+2)%3]].Sub(c.points[corner])
			outwards[corner] = outwards[corner].AddScaled(n, geom.Atan2(u.Cross(v).Len(), u.Dot(v)))
		}
	}
	rng := rand.New(rand.NewPCG(1, uint64(len(c.points))))
	for i, p := range c.points {
		noise := geom.V(rng.Float64(), rng.Float64(), rng.Float64()).Sub(geom.Splat(0.5))
		c.shaken = append(c.shaken, p.AddScaled(noise.Scale(shake).Sub(outwards[i].Unit()), c.step))
	}
}

// piercings calls visit for each face of o through which the segment from p to q passes.
func (c *cutting) piercings(o *operand, p, q geom.Vec, visit func(face int32, gain int)) {
	if geom.EmptyBox().Extend(p).Extend(q).Overlap(o.bounds).Empty() {
		return
	}
	if o.tree == nil {
		boxes := make([]geom.Box, len(o.faces))
		for i, f := range o.faces {
			u, v, w := corners(c.shaken, f)
			boxes[i] = geom.EmptyBox().Extend(u).Extend(v).Extend(w).Pad(smudge * c.step)
		}
		o.tree = bvh.New(boxes)
	}
	length := q.Sub(p).Len() + c.step
	o.tree.Along(geom.Ray{Origin: p, Dir: q.Sub(p).Unit()}, 0, length, func(i int) float64 {
		u, v, w := corners(c.shaken, o.faces[i])
		if gain := pierce(p, q, u, v, w); gain != 0 {
			visit(int32(i), gain)
		}
		return length
	})
}

// cross finds where the edges of o pass through the faces of other.
func (c *cutting) cross(o, other *operand) {
	for _, f := range o.faces {
		for i := range 3 {
			e := f.edge(i).rising()
			if o.crossings[e] != nil {
				continue
			}
			var found []crossing
			c.piercings(other, c.shaken[e[0]], c.shaken[e[1]], func(face int32, gain int) {
				found = append(found, crossing{share: planeCrossing(c.shaken[e[0]], c.shaken[e[1]], c.shaken, other.faces[face]), face: face, gain: gain})
			})
			if found == nil {
				o.regions.join(e[0], e[1])
				continue
			}
			slices.SortFunc(found, func(a, b crossing) int { return cmp.Or(cmp.Compare(a.share, b.share), cmp.Compare(a.face, b.face)) })
			for j, x := range found {
				found[j].point = c.addPoint(e, x.share, other.faces[x.face])
			}
			o.crossings[e] = found
		}
	}
}

// addPoint puts the crossing on the unshaken face, unless the edge runs along it.
func (c *cutting) addPoint(e Edge, share float64, f Face) int32 {
	p, q := c.points[e[0]], c.points[e[1]]
	c.shaken = append(c.shaken, c.shaken[e[0]].Lerp(c.shaken[e[1]], share))
	if exact := planeCrossing(p, q, c.points, f); math.Abs(exact-share)*q.Sub(p).Len() < 1000*smudge*c.step {
		share = exact
	}
	c.points = append(c.points, p.Lerp(q, share))
	return int32(len(c.points) - 1)
}

// sew joins the two crossings of each pair of faces that meet. Where a face's
// edge enters the other solid, its seam ends and the other face's begins.
func (c *cutting) sew(a, b *operand) {
	open := map[[2]int32]int32{}
	for side, o := range [2]*operand{a, b} {
		for n, f := range o.faces {
			for i := range 3 {
				e := f.edge(i)
				for _, x := range o.crossings[e.rising()] {
					var pair [2]int32
					pair[side], pair[1-side] = int32(n), x.face
					earlier, found := open[pair]
					if !found {
						open[pair] = x.point
						continue
					}
					seam := Edge{earlier, x.point}
					if enters := (x.gain > 0) == (e == e.rising()); enters != (o == a) {
						seam = seam.reversed()
					}
					a.seams[pair[0]] = append(a.seams[pair[0]], seam)
					b.seams[pair[1]] = append(b.seams[pair[1]], seam.reversed())
				}
			}
		}
	}
}

// depth returns how many times other encloses a point of o: 0 or 1, unless other overlaps itself.
func (c *cutting) depth(o, other *operand, point int32) int {
	region := o.regions.find(point)
	depth, known := o.depths[region]
	if known {
		return depth
	}
	if other.unbounded {
		depth = 1
	}
	if p := c.shaken[region]; other.bounds.Contains(p) {
		far := p.AddScaled(geom.V(0.83, 0.57, 0.71), other.bounds.Size().Len())
		c.piercings(other, p, far, func(_ int32, gain int) { depth -= gain })
	}
	o.depths[region] = depth
	return depth
}

// keep appends the parts of o's faces that are in other.
func (c *cutting) keep(kept []Face, o, other *operand) []Face {
	for n, f := range o.faces {
		border := o.seams[int32(n)]
		if border == nil {
			kept = appendTimes(kept, f, f.reversed(), c.depth(o, other, f.Corners[0]))
			continue
		}
		for i := range 3 {
			e, sense := f.edge(i).rising(), 1
			if e != f.edge(i) {
				sense = -1
			}
			from, depth := e[0], c.depth(o, other, e[0])
			for _, x := range append(slices.Clip(o.crossings[e]), crossing{point: e[1]}) {
				border = appendTimes(border, Edge{from, x.point}, Edge{x.point, from}, sense*depth)
				from, depth = x.point, depth+x.gain
			}
		}
		origin := c.shaken[f.Corners[0]]
		u, v := normal(c.shaken, f).Unit().Tangents()
		for _, triangle := range Triangulate(border, func(point int32) geom.Vec2 {
			return geom.Vec2{X: c.shaken[point].Sub(origin).Dot(u), Y: c.shaken[point].Sub(origin).Dot(v)}
		}) {
			kept = append(kept, Face{triangle, f.Tag})
		}
	}
	return kept
}

// appendTimes appends an item count times, or its opposite if count is negative.
func appendTimes[T any](list []T, item, opposite T, count int) []T {
	for range count {
		list = append(list, item)
	}
	for range -count {
		list = append(list, opposite)
	}
	return list
}
