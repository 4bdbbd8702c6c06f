//go:build !amd64

package simd

import "unsafe"

// Prefetch does nothing on this CPU.
func Prefetch(unsafe.Pointer, uintptr) {}
