//go:build !linux

package bvh

func allocate[T any](n int) []T { return make([]T, n) }
