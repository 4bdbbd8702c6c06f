//go:build !amd64

package bvh

// These are never called, since simd.AVX2 is not set.

func advanceAVX2(*Tree, *Query, []uint32) ref { panic("bvh: no AVX2") }
func advanceAllAVX2(*Tree, *Batch, int)       { panic("bvh: no AVX2") }
func advanceAllAVX512(*Tree, *Batch, int)     { panic("bvh: no AVX-512") }
