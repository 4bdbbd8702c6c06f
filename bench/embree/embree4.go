//go:build embree && embree4

package main

// #cgo LDFLAGS: -lembree4
// #cgo CFLAGS: -DEMBREE4
import "C"
