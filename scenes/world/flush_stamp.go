package world

import (
	"slices"

	"irradia/scenes"
)

// The fingerprint of objects leaves out [scenes.Object.Flush], as released files do. A file
// that is stored now adds one of these stamps to it, if the switch makes a difference.
const cleanCutsStamp, flushFacesStamp = 1, 2

// Stamped returns what a new file holds for the fingerprint of some objects.
func Stamped(sum uint64, objects []*scenes.Object) uint64 {
	if slices.ContainsFunc(objects, func(o *scenes.Object) bool { return len(o.Children) > 0 && HasFlushFace(o) }) {
		return sum + stampOf(objects)
	}
	return sum
}

// Fits reports whether what a file holds, with or without a stamp, is the fingerprint of some objects.
func Fits(stored, sum uint64, objects []*scenes.Object) bool {
	return stored == sum || stored == sum+stampOf(objects)
}

func stampOf(objects []*scenes.Object) uint64 {
	if slices.ContainsFunc(objects, func(o *scenes.Object) bool { return o.Flush || stampOf(o.Children) == flushFacesStamp }) {
		return flushFacesStamp
	}
	return cleanCutsStamp
}
