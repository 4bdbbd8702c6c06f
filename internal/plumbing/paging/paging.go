// Package paging keeps large arrays that never change within a budget of memory.
//
// The first stay on the heap. Later ones move to scratch files that are mapped into memory, so
// they are still plain slices with the same contents, and only the pages in use take room.
package paging

import (
	"context"
	"runtime"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sync/semaphore"

	"irradia/internal/plumbing/memory"
)

// A Pool holds arrays. It is safe for concurrent use.
type Pool struct {
	half   int64 // of the budget: the share of the heap, and that of the mapped pages
	onHeap atomic.Int64
	files  mappings
	making *semaphore.Weighted // of as much again, for arrays under way
}

// Images is the pool of a process's textures. It has 512 MiB, or a quarter of all memory if that is less.
var Images = NewPool(min(512<<20, memory.Limit()/4))

// NewPool returns a pool with a budget of so many bytes.
func NewPool(budget int) *Pool {
	half := int64(budget / 2)
	return &Pool{half: half, making: semaphore.NewWeighted(half)}
}

// Reserve waits until there is room to make an array of so many bytes, which takes about twice that, and returns what gives
// the room back. So memory does not grow with the number of goroutines. Who holds room must not ask for more.
func (p *Pool) Reserve(bytes int) (release func()) {
	size := min(2*int64(bytes), p.half)
	_ = p.making.Acquire(context.Background(), size) // nothing cancels it
	return func() { p.making.Release(size) }
}

// smallest is the size of an array that is worth a file.
const smallest = 64 << 10

// Keep returns data, or a read-only copy that is valid as long as owner is reachable. T must hold
// no pointers. Where there is no room for a scratch file, data stays on the heap.
func Keep[T, Owner any](p *Pool, owner *Owner, data []T) []T {
	size := int64(len(data)) * int64(unsafe.Sizeof(data[0]))
	if size < smallest {
		return data
	}
	if p.onHeap.Add(size) > p.half {
		if mapped, release, err := p.spill(unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), size)); err == nil {
			p.onHeap.Add(-size)
			runtime.AddCleanup(owner, func(release func()) { release() }, release)
			return unsafe.Slice((*T)(unsafe.Pointer(&mapped[0])), len(data))
		}
	}
	runtime.AddCleanup(owner, func(size int64) { p.onHeap.Add(-size) }, size)
	return data
}
