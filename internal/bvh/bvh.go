// Package bvh finds what lies along a ray or at a point.
//
// A [Tree] is a hierarchy of boxes, eight to a node. Its nodes are float32,
// relative to the tree's centre, and padded so that rounding never loses a
// primitive. They only choose what to test: triangles, cubes and balls are
// tested in float64, and other items by the caller, so a hit does not depend on the shape
// of the tree. An instance is a placed copy of another tree of triangles.
//
// The walk along a ray exists twice: in Go, and in AVX2 assembly that the
// program in asm/ writes. The two do the same arithmetic in the same order.
// A [Batch] takes the same steps for many rays at once, which is quicker.
package bvh

import "irradia/internal/geom"

// Contents are the primitives of a tree. Each has an owner, a number below 2²⁸
// by which the caller knows it.
type Contents struct {
	Items     []Item
	Solids    []Solid
	Meshes    []Mesh
	Instances Instances
}

// An Item is something that the caller tests. It is left out if Bounds is
// empty, and offered to every ray if Bounds is infinite.
type Item struct {
	Bounds geom.Box
	Owner  int
}

// A Solid is the image of the cube from -1 to 1 on each axis, or of the ball within it.
type Solid struct {
	Transform *geom.Transform
	Bounds    geom.Box
	Ball      bool
	Owner     int
}

// A Mesh is a list of triangles. Those that have no area or are not finite are left out.
type Mesh struct {
	Faces   int
	Corners func(face int) (a, b, c geom.Vec) // called from many goroutines
	Owner   int
}

// A Tree is safe for concurrent use.
type Tree struct {
	nodes     []node // the root first
	solids    []solid
	packets   []packet[float32]
	wides     []packet[float64] // for corners that float32 cannot hold
	instances []instance
	loose     []Item // the infinite items
	center    geom.Vec

	starts, strides [kinds]uintptr // the address of a ref is its kind's start, plus its index times the stride

	onlyPackets bool
	stackNeeded int // the most refs that can wait on a walk's stack
}

const (
	width = 8 // children of a node
	lanes = 4 // triangles in a packet
)

// A node fills four cache lines. Its unused slots come last and hold empty boxes.
type node struct {
	sides    [6][width]float32 // low x, high x, low y, ...
	children [width]ref
	// Bits 3k to 3k+2 of order[i] give the slot that is i-th from the far end
	// for a ray in octant k. The next three bits do so for a search for any
	// blocker, which tries large leaves first. The top four are the number of children.
	order [width]uint32
}

const (
	blockerShift = 24
	countShift   = 28
)

// A solid holds the columns of the map into the unit cube or ball, each with its z twice.
type solid struct {
	columns [4][4]float64
	owner   uint32
}

// A packet holds triangles side by side. Its unused lanes are NaN.
type packet[F float32 | float64] struct {
	corners     [3][3][lanes]F // by axis, then by corner
	owner, face [lanes]uint32
}

// A ref is a kind in the low bits, and above them an index among that kind or an item's owner.
type ref uint32

const (
	nodeKind ref = iota
	cubeKind
	packetKind
	wideKind
	ballKind
	instanceKind
	itemKind

	// These only name queues of a [Batch]: of the rays that start or leave an instance, whose item was
	// visited, and that have crossed a packet or a solid.
	outsideKind
	visitedKind
	packetHitKind
	solidHitKind

	kindBits     = 4
	kinds        = 1 << kindBits
	kindMask     = kinds - 1
	root     ref = 0
	done     ref = 1<<32 - 1 // lies at the bottom of a walk's stack
	full     ref = done - 1  // the walk needs a larger stack
)

func newRef(kind ref, index int) ref { return ref(index)<<kindBits | kind }
func (r ref) kind() ref              { return r & kindMask }
func (r ref) index() int             { return int(r >> kindBits) }

const (
	// padding is the share of their coordinates by which boxes and ray origins
	// are widened: four times what the slab test can lose to rounding.
	padding = 0x1p-20
	// farthest is where float32 comes too close to overflowing.
	farthest = 1e30
)

// New builds a tree of items, each owned by its index in boxes.
func New(boxes []geom.Box) *Tree {
	items := make([]Item, len(boxes))
	for i, box := range boxes {
		items[i] = Item{Bounds: box, Owner: i}
	}
	return Build(Contents{Items: items})
}

// Along calls visit for every item whose box r meets between tMin and tMax, and
// for some that it nearly meets, roughly from near to far. visit returns the
// tMax that holds from then on. The tree must hold nothing but items.
func (t *Tree) Along(r geom.Ray, tMin, tMax float64, visit func(item int) (tMax float64)) {
	var q Query
	q.Aim(r.Origin, r.Dir, tMin, tMax)
	t.Search(&q, func(item int) { q.Limit = visit(item) })
}

// At calls visit for every item whose box holds p, and for some that nearly do,
// until visit returns false.
func (t *Tree) At(p geom.Vec, visit func(item int) (more bool)) {
	for _, item := range t.loose {
		if item.Bounds.Contains(p) && !visit(item.Owner) {
			return
		}
	}
	if len(t.nodes) > 0 {
		t.descend(&t.nodes[0], narrow(p.Sub(t.center)), visit)
	}
}

func (t *Tree) descend(n *node, p [3]float32, visit func(item int) bool) bool {
	s := &n.sides
	for slot, child := range n.children[:n.order[0]>>countShift] {
		if !(min(p[0]-s[0][slot], s[1][slot]-p[0], p[1]-s[2][slot], s[3][slot]-p[1], p[2]-s[4][slot], s[5][slot]-p[2]) >= 0) {
			continue
		}
		if child.kind() == nodeKind && !t.descend(&t.nodes[child.index()], p, visit) {
			return false
		}
		if child.kind() == itemKind && !visit(child.index()) {
			return false
		}
	}
	return true
}

func narrow(v geom.Vec) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

func widen[F float32 | float64](x, y, z F) geom.Vec {
	return geom.V(float64(x), float64(y), float64(z))
}
