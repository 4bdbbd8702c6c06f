package bvh

import (
	"context"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
)

// A builder sorts primitives into a binary tree, and lays that out as a wide one.
type builder struct {
	*Tree
	Contents
	primitives []primitive
	forks      []fork // each at the index of the first primitive of its second half
	rootArea   float64
}

// A primitive is an item, a solid, an instance or a triangle while the tree is built.
type primitive struct {
	box
	source ref   // its kind, and its index in the contents
	face   int32 // of a triangle
}

// grain is the number of primitives that are worth a goroutine.
const grain = 1 << 12

// Build makes a tree on all cores. The result does not depend on their number.
func Build(contents Contents) *Tree {
	b := builder{Tree: &Tree{center: contents.median()}, Contents: contents}
	bounds := b.listPrimitives()
	b.Items = nil // they take more memory than their tree
	if len(b.primitives) == 0 {
		return b.Tree
	}
	b.forks, b.rootArea = make([]fork, len(b.primitives)), bounds.area()
	whole := branch{end: uint32(len(b.primitives))}
	b.grow(&whole, &bounds)
	b.layOut(whole)
	return b.Tree
}

// inParallel calls body for each i below n, on all cores.
func inParallel(n int, body func(i int)) {
	// Only a cancelled context makes an error.
	_ = parallel.For(context.Background(), 0, n, func(_, i int) { body(i) })
}

// inGrains is inParallel for the ranges of a grain each that make up [0, n).
func inGrains(n int, body func(i, low, high int)) {
	inParallel(grains(n), func(i int) { body(i, i*grain, min(n, (i+1)*grain)) })
}

func grains(n int) int { return (n + grain - 1) / grain }

// median returns a point amid the contents, which a huge floor or sky does not pull away.
func (c *Contents) median() geom.Vec {
	var xs, ys, zs []float64
	sample := func(n int, point func(i int) geom.Vec) {
		for i := 0; i < n; i += n/16 + 1 {
			if p := point(i); p.MaxAbs() < farthest {
				xs, ys, zs = append(xs, p.X), append(ys, p.Y), append(zs, p.Z)
			}
		}
	}
	sample(len(c.Items), func(i int) geom.Vec { return c.Items[i].Bounds.Center() })
	sample(c.Instances.Count, func(i int) geom.Vec { return c.Instances.At(i).Bounds.Center() })
	sample(len(c.Solids), func(i int) geom.Vec { return c.Solids[i].Transform.Forward.Offset })
	for i := 0; i < len(c.Meshes); i += len(c.Meshes)/16 + 1 {
		sample(c.Meshes[i].Faces, func(face int) geom.Vec {
			corner, _, _ := c.Meshes[i].Corners(face)
			return corner
		})
	}
	if len(xs) == 0 {
		return geom.Vec{}
	}
	slices.Sort(xs)
	slices.Sort(ys)
	slices.Sort(zs)
	return geom.V(xs[len(xs)/2], ys[len(ys)/2], zs[len(zs)/2])
}

// listPrimitives returns the box around them.
func (b *builder) listPrimitives() box {
	starts := make([]int, len(b.Meshes)+1)
	for i, m := range b.Meshes {
		starts[i+1] = starts[i] + m.Faces
	}
	faces := starts[len(b.Meshes)]
	all := allocate[primitive](faces + len(b.Solids) + b.Instances.Count + len(b.Items))
	inGrains(len(all), func(_, low, high int) {
		mesh, _ := slices.BinarySearch(starts, low+1)
		mesh--
		for i := low; i < min(high, faces); i++ {
			for i >= starts[mesh+1] {
				mesh++
			}
			all[i] = b.triangle(mesh, i-starts[mesh])
		}
		for i := max(low, faces); i < high; i++ {
			all[i] = b.other(i - faces)
		}
	})
	for _, item := range b.Items {
		if !item.Bounds.Empty() && !Fits(item.Bounds) {
			b.loose = append(b.loose, item)
		}
	}
	dropEmpty := cut{bin: 1} // the key of an empty box is NaN, which is below no bin
	kept := dropEmpty.apply(all)
	b.primitives = all[:kept.middle]
	return kept.boxes[0]
}

// triangle returns a face as a primitive, whose box is empty if it is to be left out.
func (b *builder) triangle(mesh, face int) primitive {
	p, q, r := b.Meshes[mesh].Corners(face)
	bounds := geom.Box{Min: p.Min(q).Min(r), Max: p.Max(q).Max(r)}
	if !Fits(bounds) || r.Sub(p).Cross(q.Sub(p)) == (geom.Vec{}) {
		return primitive{box: emptyBox()}
	}
	kind := wideKind
	if isNarrow(p) && isNarrow(q) && isNarrow(r) {
		kind = packetKind
	}
	return primitive{b.padded(bounds), newRef(kind, mesh), int32(face)}
}

func isNarrow(v geom.Vec) bool { return widen(float32(v.X), float32(v.Y), float32(v.Z)) == v }

// other is like triangle for the solids, the instances and the items, which are numbered in that order.
func (b *builder) other(i int) primitive {
	if i < len(b.Solids) {
		return primitive{box: b.padded(b.Solids[i].Bounds), source: newRef([2]ref{cubeKind, ballKind}[oneIf(b.Solids[i].Ball)], i)}
	}
	if i -= len(b.Solids); i < b.Instances.Count {
		return primitive{box: b.padded(b.Instances.At(i).Bounds), source: newRef(instanceKind, i)}
	}
	item := &b.Items[i-b.Instances.Count]
	if item.Bounds.Empty() || !Fits(item.Bounds) {
		return primitive{box: emptyBox()}
	}
	return primitive{box: b.padded(item.Bounds), source: newRef(itemKind, item.Owner)}
}
