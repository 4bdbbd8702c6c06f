//go:build !amd64

package bvh

const haveAssembly = false

func (t *Tree) step(q *Query, stack []uint32) ref { return t.advance(q, stack) }
