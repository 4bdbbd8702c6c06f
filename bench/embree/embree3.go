//go:build embree && !embree4

package main

// #cgo LDFLAGS: -lembree3
import "C"
