package bvh

//go:generate go run -C asm . ../walk_amd64.s

// advanceAVX2 is [Tree.advance] in assembly.
//
//go:noescape
func advanceAVX2(t *Tree, q *Query, stack []uint32) ref

// advanceAllAVX2 serves the queues of b, until each ray has come to an item or is done.
//
//go:noescape
func advanceAllAVX2(t *Tree, b *Batch, half int)

//go:noescape
func advanceAllAVX512(t *Tree, b *Batch, half int)
