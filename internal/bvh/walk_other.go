//go:build !amd64

package bvh

const haveAssembly = false

func advanceAVX2(t *Tree, q *Query, stack []uint32) ref { return t.advance(q, stack) }
