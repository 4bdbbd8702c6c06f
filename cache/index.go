package cache

import (
	"math"
	"slices"

	"github.com/dhconnelly/rtreego"

	"irradia/internal/geom"
)

// An index finds the records whose reach may hold a spot.
//
// The records' boxes are in R-trees, one bulk-loaded for each freeze. A query
// takes microseconds, too long for every pixel and gather hit, so the answers
// are memoised in an octree of [cell]s that splits as it is read.
type index struct {
	trees   []*rtreego.Rtree
	filed   []ball // under which each record was last filed
	records []Record
	bounds  geom.Box // a cube around all balls
	perUnit float64  // steps of the finest level per scene unit
	faces   [6]slot  // for normals through each face of the unit cube
}

// A ball holds the reach of a record with a given normal.
type ball struct {
	center, normal geom.Vec
	radius         float64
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

// updated returns an index of records that shares old's R-trees, with one more
// for the records that are new, have moved or have grown. It also shares the
// cells that those do not touch.
func (old *index) updated(records []Record) *index {
	x := &index{trees: slices.Clone(old.trees), filed: make([]ball, len(records)), records: records}
	copy(x.filed, old.filed)
	var fresh []int32
	var entries []rtreego.Spatial
	all := geom.EmptyBox()
	for i := range records {
		now, was := ball{records[i].Point, records[i].Normal, records[i].Reach}, &x.filed[i]
		box := now.box()
		if !(now.radius > 0) || !box.Finite() {
			continue
		}
		all = all.Union(box)
		if now.center != was.center || now.normal != was.normal || now.radius > was.radius {
			*was = now
			fresh, entries = append(fresh, int32(i)), append(entries, &entry{rectOf(box), int32(i)})
		}
	}
	if len(fresh) > 0 {
		x.trees = append(x.trees, rtreego.NewTree(3, 8, 32, entries...))
	}
	if x.bounds = all; all.Empty() {
		return x
	}
	if len(records) < len(old.filed) || old.perUnit == 0 || !old.bounds.Contains(all.Min) || !old.bounds.Contains(all.Max) {
		side := all.Size().MaxAbs()
		x.bounds, x.perUnit = geom.BoxAround(all.Center(), side), (1<<levels)/(2*side)
		return x
	}
	x.bounds, x.perUnit = old.bounds, old.perUnit
	for face := range x.faces {
		facing := slices.DeleteFunc(slices.Clone(fresh), func(n int32) bool { return !mayServe(records[n].Normal, face) })
		x.faces[face].Store(x.renewed(old.faces[face].Load(), x.root(), facing))
	}
	return x
}

// search asks the R-trees for the records that overlap box and may serve
// normals through face. If mayRefuse is set, it reports false for a crowd.
func (x *index) search(box geom.Box, face int, mayRefuse bool) (numbers []int32, ok bool) {
	crowded := func() bool { return mayRefuse && len(numbers) > crowd }
	collect := func(_ []rtreego.Spatial, object rtreego.Spatial) (refuse, abort bool) {
		if number := object.(*entry).number; int(number) < len(x.filed) && mayServe(x.filed[number].normal, face) {
			numbers = append(numbers, number)
		}
		return true, crowded()
	}
	rect := rectOf(box)
	for _, tree := range x.trees {
		if tree.SearchIntersect(rect, collect); crowded() {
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
