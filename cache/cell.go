package cache

import (
	"math"
	"slices"
	"sync/atomic"
	"unsafe"

	"irradia/internal/geom"
)

const (
	levels     = 50   // of the octree; float64 resolves no more
	entryDepth = 4    // levels at its top that a search skips
	leafSize   = 20   // a cell with more candidates splits, if that can thin them
	maxListed  = 4096 // a cell with more keeps no list, and its children ask the R-trees
)

// A cell is a cube of the octree. It is published by an atomic pointer, and
// any goroutine would build the same one.
type cell struct {
	children [8]slot

	split      bool
	candidates candidates // of a leaf
	center     geom.Vec
	scale      float64 // from scene units to the candidates'

	numbers []int32  // of a cell that has split; nil if they are more than maxListed
	_       [40]byte // to three whole cache lines
}

// cellHead is the bytes of a cell that a search reads.
const cellHead = unsafe.Offsetof(cell{}.numbers)

type slot = atomic.Pointer[cell]

func (c *cell) local(p geom.Vec) point {
	return narrow(p.Sub(c.center).Scale(c.scale))
}

func (c *cell) place(at *SurfacePoint) place { return place{c.local(at.Point), narrow(at.Geometric)} }

func narrow(v geom.Vec) point { return point{float32(v.X), float32(v.Y), float32(v.Z)} }

// A cube is a place in the octree: 2^level steps wide, from a corner that many steps into the bounds.
type cube struct {
	i, j, k int64
	level   uint
}

func (q cube) child(n int) cube {
	level := q.level - 1
	return cube{q.i | int64(n&1)<<level, q.j | int64(n>>1&1)<<level, q.k | int64(n>>2)<<level, level}
}

// boxOf pads a cube for the rounding of the steps.
func (x *index) boxOf(q cube) geom.Box {
	low := x.bounds.Min.AddScaled(geom.V(float64(q.i), float64(q.j), float64(q.k)), 1/x.perUnit)
	side := float64(int64(1)<<q.level) / x.perUnit
	return geom.Box{Min: low, Max: low.Add(geom.Splat(side))}.Pad((x.bounds.Size().X + low.MaxAbs()) * 0x1p-50)
}

// noCell holds nothing.
var noCell cell

// A descent is the way down to the cell that holds the candidates for a point.
type descent struct {
	cell    *cell
	spot    cube // the point's steps, and the level of cell
	face    int
	arrived bool
}

// leaf returns that cell.
func (x *index) leaf(at *SurfacePoint) *cell {
	var d descent
	x.enter(&d, at)
	x.descend(&d, 0)
	return d.cell
}

// enter starts a descent, some levels below the root.
func (x *index) enter(d *descent, at *SurfacePoint) {
	const shift, mask = levels - entryDepth, 1<<entryDepth - 1
	if !x.bounds.Contains(at.Point) {
		*d = descent{cell: &noCell}
		return
	}
	steps := at.Point.Sub(x.bounds.Min).Scale(x.perUnit)
	i, j, k := int64(steps.X), int64(steps.Y), int64(steps.Z)
	d.spot, d.face, d.arrived = cube{i, j, k, shift}, faceOf(at.Normal), false
	entry := &x.faces[d.face].entries[i>>shift&mask][j>>shift&mask][k>>shift&mask]
	if d.cell = entry.Load(); d.cell == nil {
		d.cell, d.spot.level = x.root(d.face), levels
		x.descend(d, shift)
		d.spot.level, d.arrived = shift, false
		entry.Store(d.cell)
	}
}

func (x *index) root(face int) *cell {
	root := &x.faces[face].root
	if root.Load() == nil {
		root.Store(x.grow(&noCell, cube{level: levels}, face))
	}
	return root.Load()
}

// descend goes down to a level, or to a leaf above it.
func (x *index) descend(d *descent, level uint) {
	for d.spot.level > level {
		if !x.step(d) {
			return
		}
	}
}

// step goes down one level, and reports false if it has arrived at a leaf instead.
func (x *index) step(d *descent) bool {
	if !d.cell.split {
		d.arrived = true
		return false
	}
	i, j, k, level := d.spot.i, d.spot.j, d.spot.k, (d.spot.level-1)&63
	next := &d.cell.children[i>>level&1|j>>level&1<<1|k>>level&1<<2]
	child := next.Load()
	if child == nil {
		child = x.grow(d.cell, cube{i >> level << level, j >> level << level, k >> level << level, level}, d.face)
		next.Store(child)
	}
	d.cell, d.spot.level = child, level
	return true
}

// grow builds a cell from its parent's list, or else from the R-trees.
func (x *index) grow(parent *cell, q cube, face int) *cell {
	among, box := parent.numbers, x.boxOf(q)
	if among == nil {
		limit, ok := maxListed, false
		if q.level == 0 {
			limit = math.MaxInt
		}
		if among, ok = x.search(box, face, limit); !ok {
			return &cell{split: true}
		}
	}
	var scratch [256]int32
	numbers, small := x.touching(scratch[:0], among, box), 0
	side := box.Size().X
	for _, n := range numbers {
		if x.filed[n].radius < side {
			small++
		}
	}
	// Splitting cannot shed records that are much wider than the cell.
	if len(numbers) > leafSize && 2*small > len(numbers) && q.level > 0 {
		return &cell{split: true, numbers: slices.Clone(numbers)}
	}
	c := &cell{candidates: newCandidates(len(numbers)), center: box.Center(), scale: 1 / side}
	for i, n := range numbers {
		b := &x.filed[n]
		reach := float64(b.radius*c.scale*(1+0x1p-18)) + 0x1p-11
		c.candidates.set(i, c.local(b.center), narrow(b.geometric), float32(min(reach*reach, math.MaxFloat32)), n)
	}
	return c
}

// touching appends those among some records whose balls reach into a cube.
func (x *index) touching(numbers, among []int32, box geom.Box) []int32 {
	center, half := box.Center(), geom.Splat(box.Size().X/2)
	for _, n := range among {
		b := &x.filed[n]
		beyond := b.center.Sub(center).Abs().Sub(half)
		if beyond.Add(beyond.Abs()).Len2() < 4*b.radius*b.radius {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// renewed returns an older index's cell with some new records filed too, or nil if it must be built again.
func (x *index) renewed(old *cell, q cube, fresh []int32) *cell {
	if old == nil {
		return nil
	}
	if fresh = x.touching(nil, fresh, x.boxOf(q)); len(fresh) == 0 {
		return old
	}
	if !old.split {
		return nil
	}
	c := &cell{split: true}
	if old.numbers != nil {
		c.numbers = slices.Concat(old.numbers, fresh)
	}
	for n := range c.children {
		c.children[n].Store(x.renewed(old.children[n].Load(), q.child(n), fresh))
	}
	return c
}
