package simd

import "unsafe"

// Prefetch asks the CPU to load the given bytes into its cache, and does not wait for them.
//
//go:noescape
func Prefetch(from unsafe.Pointer, bytes uintptr)
