//go:build !amd64

package cache

func reachingAVX2(candidates, *place) uint64             { panic("no AVX2") }
func leastAVX2(candidates, *place, point, uint64) uint64 { panic("no AVX2") }
