package bvh

import "golang.org/x/sys/cpu"

//go:generate go run -C asm . ../walk_amd64.s

var haveAssembly = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// advanceAVX2 is [Tree.advance] in assembly.
//
//go:noescape
func advanceAVX2(t *Tree, q *Query, stack []uint32) ref
