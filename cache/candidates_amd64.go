package cache

//go:noescape
func reachingAVX2(c candidates, at *place) uint64

//go:noescape
func leastAVX2(c candidates, at *place, aim point, passed uint64) uint64
