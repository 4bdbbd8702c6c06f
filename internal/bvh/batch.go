package bvh

import (
	"unsafe"

	"irradia/internal/plumbing/simd"
)

// BatchSize is the most rays that a [Batch] holds.
const BatchSize = 128

// A Batch is the queries of many rays that walk a tree together.
//
// A lone ray waits: for each step's result, for a branch on it that the CPU cannot predict, and for memory. In a batch
// each ray stands in the queue of the kind of ref that it has to visit next, and one loop without branches serves a whole
// queue, so the steps of different rays overlap. A ray takes the same steps as it does alone, and finds the same hit.
type Batch struct {
	walks  [BatchSize]walk
	queues [kinds][BatchSize]turn
	ends   [kinds]uintptr // of the queues, in bytes from the first
	stacks []uint32       // for each walk, as [Tree.advance] has it
}

// A turn is a ray's place in a queue.
//
//nolint:unused // assembly uses all its fields
type turn struct {
	next    ref
	walk    uint32  // in bytes from the first
	address uintptr // of next
}

// A walk is a query, and what a lone ray keeps in registers and locals. Its addresses are written
// by assembly, unseen by the garbage collector, and hold only while the tree is searched.
//
//nolint:unused // assembly uses all its fields
type walk struct {
	tree     uintptr    // the one that is searched, or an instance's
	head     uintptr    // above the last ref on the stack
	bounds   [2]float32 // tMin and Limit
	instance ref        // that the ray is in, or 0
	owner    uint32     // of that instance
	Query
	bottom uintptr // of the stack

	// What a leaf's test has found, until it is offered:
	crossed ref
	parts   uint32  // a packet's lanes, one bit each, or a solid's part
	owners  uintptr // of the packet's lanes, or the solid's
	values  [4][lanes]float64
}

// Query returns the query of ray i, as the last search left it.
func (b *Batch) Query(i int) *Query { return &b.walks[i].Query }

// SearchAll is [Tree.Search] for the first n queries of b.
func (t *Tree) SearchAll(b *Batch, n int, visit func(ray, owner int)) {
	const fewest = 8 // rays that are worth the queues
	if n < fewest || !simd.AVX2 || len(t.nodes) == 0 {
		for i := range n {
			t.Search(b.Query(i), func(owner int) { visit(i, owner) })
		}
		return
	}
	half := b.start(t, n)
	for more := true; more; more = b.visitItems(visit) {
		if simd.AVX512 {
			advanceAllAVX512(t, b, half)
		} else {
			advanceAllAVX2(t, b, half)
		}
	}
	for i := range n {
		q := b.Query(i)
		for k := 0; k < len(t.loose) && !q.Blocked; k++ {
			visit(i, t.loose[k].Owner)
		}
		t.describe(q)
	}
}

const (
	turnBytes  = unsafe.Sizeof(turn{})
	queueBytes = BatchSize * turnBytes
	walkBytes  = unsafe.Sizeof(walk{})
)

// start puts the root on each ray's stack. It returns the bytes from a ref on a stack to its distance.
func (b *Batch) start(t *Tree, n int) (half int) {
	// A stack also holds its bottom and the ref at hand, and vectors are written whole.
	const line = 16 // entries in a cache line
	size := (t.stackNeeded + 2 + width + line - 1) &^ (line - 1)
	stride := 2*size + line // an odd number of cache lines, which spreads the stacks over the cache's sets
	if len(b.stacks) < BatchSize*stride {
		b.stacks = make([]uint32, BatchSize*stride)
	}
	for kind := range b.ends {
		b.ends[kind] = uintptr(kind) * queueBytes
	}
	waiting := 0
	for i := range n {
		w, stack := &b.walks[i], b.stacks[i*stride:]
		*(*[2]uint32)(stack), *(*[2]uint32)(stack[size:]) = [2]uint32{uint32(done), uint32(root)}, [2]uint32{minusInf, minusInf}
		w.bottom = uintptr(unsafe.Pointer(&stack[0]))
		w.head = w.bottom + 2*4
		b.queues[outsideKind][waiting].walk = uint32(uintptr(i) * walkBytes)
		waiting += oneIf(!w.Blocked)
	}
	b.ends[outsideKind] += uintptr(waiting) * turnBytes
	return 4 * size
}

// visitItems serves the one queue that assembly does not, and reports whether any ray goes on.
func (b *Batch) visitItems(visit func(ray, owner int)) bool {
	waiting := 0
	for _, turn := range b.queues[itemKind][:b.ends[itemKind]/turnBytes-uintptr(itemKind)*BatchSize] {
		ray := int(uintptr(turn.walk) / walkBytes)
		visit(ray, turn.next.index())
		b.queues[visitedKind][waiting] = turn
		waiting += oneIf(!b.walks[ray].Blocked)
	}
	b.ends[itemKind] = uintptr(itemKind) * queueBytes
	b.ends[visitedKind] += uintptr(waiting) * turnBytes
	return waiting > 0
}
