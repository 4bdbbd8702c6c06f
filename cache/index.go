package cache

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/dhconnelly/rtreego"

	"irradia/internal/geom"
)

// An index finds the records whose reach may hold a spot.
//
// The records' boxes are in R-trees, one bulk-loaded for each freeze. A query
// takes microseconds, too long for every pixel and gather hit, so the answers
// are memoised in an octree that splits as it is read. Cells are published by
// atomic pointers, and any goroutine would build the same ones.
type index struct {
	trees   []*rtreego.Rtree
	filed   []geom.Box // the box under which each record was last filed
	records []Record
	bounds  geom.Box // a cube around all boxes
	perUnit float64  // steps of the finest level per scene unit
	faces   [6]atomic.Pointer[cell]
}

const (
	levels   = 50   // of the octree; float64 resolves no more
	leafSize = 12   // a cell with more candidates splits, if that can thin them
	crowd    = 2048 // a cell with more keeps no list, and its children ask the R-trees
)

// A cell is a cube of the octree for normals through one face of the unit cube.
type cell struct {
	candidates []candidate // by rising number; nil in a crowded cell
	split bool
	children   [8]atomic.Pointer[cell]
}

// A candidate holds what is needed to pass over a record without reading it.
type candidate struct {
	point  geom.Vec
	reach2 float64
	number int32
}

func (c *candidate) reaches(p geom.Vec) (offset geom.Vec, ok bool) {
	offset = p.Sub(c.point)
	return offset, offset.Len2() < c.reach2
}

// An entry is a record's box in an R-tree.
type entry struct {
	rect   rtreego.Rect
	number int32
}

func (e *entry) Bounds() rtreego.Rect { return e.rect }

func rectOf(b geom.Box) rtreego.Rect {
	// The only error is for points of unequal dimensions.
	rect, _ := rtreego.NewRectFromPoints(rtreego.Point{b.Min.X, b.Min.Y, b.Min.Z}, rtreego.Point{b.Max.X, b.Max.Y, b.Max.Z})
	return rect
}

// updated returns an index of records that shares old's R-trees, with one more
// for the records that are new or have left their boxes.
func (old *index) updated(records []Record) *index {
	x := &index{trees: slices.Clone(old.trees), filed: make([]geom.Box, len(records)), records: records}
	copy(x.filed, old.filed)
	var fresh []rtreego.Spatial
	all := geom.EmptyBox()
	for i := range records {
		box := geom.BoxAround(records[i].Point, records[i].Reach)
		if !(records[i].Reach > 0) || !box.Finite() {
			continue
		}
		all = all.Union(box)
		if !x.filed[i].Contains(box.Min) || !x.filed[i].Contains(box.Max) {
			x.filed[i] = box
			fresh = append(fresh, &entry{rectOf(box), int32(i)})
		}
	}
	if len(fresh) > 0 {
		x.trees = append(x.trees, rtreego.NewTree(3, 4, 16, fresh...))
	}
	x.bounds = all
	if !all.Empty() {
		side := all.Size().MaxAbs()
		x.bounds = geom.BoxAround(all.Center(), side*0.51)
		x.perUnit = (1 << levels) / (side * 1.02)
	}
	return x
}

// near returns the candidates for a spot, by rising number.
func (x *index) near(at *Spot) []candidate {
	if !x.bounds.Contains(at.Point) {
		return nil
	}
	steps := at.Point.Sub(x.bounds.Min).Scale(x.perUnit)
	i, j, k := int64(steps.X), int64(steps.Y), int64(steps.Z)
	axis := at.Normal.MainAxis()
	face := 2*axis + int(math.Float64bits(at.Normal.Axis(axis))>>63)
	var parent *cell
	slot := &x.faces[face]
	for level := uint(levels); ; level-- {
		c := slot.Load()
		if c == nil {
			corner := geom.V(float64(i>>level<<level), float64(j>>level<<level), float64(k>>level<<level))
			c = x.newCell(parent, corner, level, face)
			slot.Store(c)
		}
		if !c.split {
			return c.candidates
		}
		below := (level - 1) & 63
		parent, slot = c, &c.children[i>>below&1|j>>below&1<<1|k>>below&1<<2]
	}
}

// newCell builds the cell of 2^level steps whose low corner lies the given steps into the bounds.
func (x *index) newCell(parent *cell, corner geom.Vec, level uint, face int) *cell {
	side := float64(int64(1)<<level) / x.perUnit
	low := x.bounds.Min.AddScaled(corner, 1/x.perUnit)
	box := geom.Box{Min: low, Max: low.Add(geom.Splat(side))}.Pad(x.bounds.Size().X*0x1p-50 + low.MaxAbs()*0x1p-50)

	var pool []candidate
	if parent != nil && parent.candidates != nil {
		pool = parent.candidates
	} else if pool = x.search(box, face, level > 0); pool == nil {
		return &cell{split: true}
	}

	var scratch [256]candidate
	kept, narrow := scratch[:0], 0
	center, half := box.Center(), box.Size().X/2
	for i := range pool {
		c := &pool[i]
		if gap2(c.point.Sub(center), half) < c.reach2 {
			kept = append(kept, *c)
			if c.reach2 < side*side {
				narrow++
			}
		}
	}
	c := &cell{candidates: slices.Clone(kept)}
	// Splitting cannot shed records that are much wider than the cell.
	c.split = len(kept) > leafSize && 3*narrow > len(kept) && level > 0
	return c
}

// gap2 is the squared distance from p to a cube about the origin.
func gap2(p geom.Vec, half float64) float64 {
	beyond := p.Abs().Sub(geom.Splat(half))
	return beyond.Add(beyond.Abs()).Len2() * 0.25
}

// search asks the R-trees for the records that overlap box and may serve
// normals through face. If mayRefuse is set, it returns nil for a crowd.
func (x *index) search(box geom.Box, face int, mayRefuse bool) []candidate {
	var numbers []int32
	crowded := func() bool { return mayRefuse && len(numbers) > crowd }
	collect := func(_ []rtreego.Spatial, object rtreego.Spatial) (refuse, abort bool) {
		number := object.(*entry).number
		if r := &x.records[number]; r.Reach > 0 && mayServe(r.Normal, face) {
			numbers = append(numbers, number)
		}
		return true, crowded()
	}
	rect := rectOf(box)
	for _, tree := range x.trees {
		if tree.SearchIntersect(rect, collect); crowded() {
			return nil
		}
	}
	slices.Sort(numbers)
	found := make([]candidate, 0, len(numbers))
	for _, number := range slices.Compact(numbers) {
		r := &x.records[number]
		found = append(found, candidate{r.Point, r.Reach * r.Reach, number})
	}
	return found
}

// mayServe reports whether a record's normal is near enough to any that passes through face.
func mayServe(normal geom.Vec, face int) bool {
	axis := face / 2
	along := normal.Axis(axis)
	if face%2 == 1 {
		along = -along
	}
	return along-normal.WithAxis(axis, 0).MaxAbs() > -sinMaxTurn*math.Sqrt2
}
