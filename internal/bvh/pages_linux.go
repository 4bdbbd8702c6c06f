package bvh

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// allocate returns n zero elements, in huge pages if they fill some. Rays jump
// about a large tree, and with small pages wait for the page table as often as for data.
func allocate[T any](n int) []T {
	elements := make([]T, n)
	const huge = 2 << 20
	if size := n * int(unsafe.Sizeof(*new(T))); size >= 2*huge {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&elements[0])), size)
		skip := -uintptr(unsafe.Pointer(&bytes[0])) % huge
		_ = unix.Madvise(bytes[skip:], unix.MADV_HUGEPAGE) // only advice
	}
	return elements
}
