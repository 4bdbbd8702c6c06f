package cache

import (
	"math"
	"slices"
	"sync"

	"github.com/dhconnelly/rtreego"

	"irradia/internal/geom"
)

// An index finds the records whose reach may hold a point.
//
// The records' boxes are in R-trees. A query takes microseconds, too long for
// every pixel and gather hit, so the answers are memoised in an octree of
// cells that splits as it is read.
type index struct {
	filed   []ball   // by record, the one under which it was last filed
	held    geom.Box // by all balls that were ever filed
	bounds  geom.Box // a cube around that
	perUnit float64  // steps of the finest level per scene unit
	faces   [6]face
}

// noIndex holds nothing.
var noIndex = index{bounds: geom.EmptyBox()}

// A face indexes the records that may serve normals through one face of the unit cube.
type face struct {
	trees []func() *rtreego.Rtree // one for each freeze, bulk-loaded when first asked
	root  slot

	// entries hold the cells that are entryDepth below the root, or the leaves above them.
	entries [1 << entryDepth][1 << entryDepth][1 << entryDepth]slot
}

// A ball holds the reach of a record with a given normal.
type ball struct {
	center, normal, geometric geom.Vec
	radius                    float64
}

func (b *ball) box() geom.Box { return geom.BoxAround(b.center, b.radius) }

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

// updated returns an index of records that shares x's R-trees, with one more
// for the records that are new, have moved or have grown. If all of those are
// new, it also shares the cells that they do not touch.
func (x *index) updated(records []Record) *index {
	next := &index{filed: make([]ball, len(records))}
	copy(next.filed, x.filed)
	var fresh []int32
	all := geom.EmptyBox()
	if len(x.filed) > 0 {
		all = x.held
	}
	for i := range records {
		now, was := ball{records[i].Point, records[i].Normal, records[i].Geometric, records[i].Reach}, &next.filed[i]
		same := now.center == was.center && now.normal == was.normal && now.geometric == was.geometric && now.radius <= was.radius
		if !same && now.radius > 0 && now.box().Finite() {
			*was, fresh, all = now, append(fresh, int32(i)), all.Union(now.box())
		}
	}
	if all.Empty() {
		return &noIndex
	}
	next.held = all
	onlyAdds := len(x.filed) > 0 && len(records) >= len(x.filed) && (len(fresh) == 0 || int(fresh[0]) >= len(x.filed))
	sharesCells := onlyAdds && x.bounds.Contains(all.Min) && x.bounds.Contains(all.Max)
	if next.bounds = x.bounds; !sharesCells {
		next.bounds = geom.BoxAround(all.Center(), all.Size().MaxAbs())
	}
	next.perUnit = (1 << levels) / next.bounds.Size().MaxAbs()
	for i := range next.faces {
		f := &next.faces[i]
		facing := slices.DeleteFunc(slices.Clone(fresh), func(n int32) bool { return !mayServe(records[n].Normal, i) })
		if f.trees = slices.Clone(x.faces[i].trees); len(facing) > 0 {
			f.trees = append(f.trees, lazyTree(next.filed, facing))
		}
		if sharesCells {
			f.root.Store(next.renewed(x.faces[i].root.Load(), cube{level: levels}, facing))
		}
	}
	return next
}

func lazyTree(filed []ball, numbers []int32) func() *rtreego.Rtree {
	const fewestChildren, mostChildren = 8, 32
	return sync.OnceValue(func() *rtreego.Rtree {
		entries := make([]rtreego.Spatial, len(numbers))
		for i, n := range numbers {
			entries[i] = &entry{rectOf(filed[n].box()), n}
		}
		return rtreego.NewTree(3, fewestChildren, mostChildren, entries...)
	})
}

// search asks a face's R-trees for the records that overlap box, by rising
// number. It reports false if there are more than limit.
func (x *index) search(box geom.Box, face, limit int) (numbers []int32, ok bool) {
	collect := func(_ []rtreego.Spatial, object rtreego.Spatial) (refuse, abort bool) {
		if number := object.(*entry).number; int(number) < len(x.filed) {
			numbers = append(numbers, number)
		}
		return true, len(numbers) > limit
	}
	rect := rectOf(box)
	for _, tree := range x.faces[face].trees {
		if tree().SearchIntersect(rect, collect); len(numbers) > limit {
			return nil, false
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), true
}

// faceOf numbers the face of the unit cube through which a normal passes.
func faceOf(normal geom.Vec) int {
	axis := normal.MainAxis()
	return 2*axis + int(math.Float64bits(normal.Axis(axis))>>63)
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
