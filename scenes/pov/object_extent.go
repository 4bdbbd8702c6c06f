package pov

import "irradia/internal/geom"

// An extent follows the box that POV-Ray keeps for an object. Scenes compute with
// it through min_extent and max_extent, so it must be as loose as POV-Ray's.
type extent struct {
	rule  extentRule
	box   geom.Box
	balls []ball          // in the shape's space
	frame *geom.Transform // from the space of box to the shape's; nil if they are the same
}

type ball struct {
	center geom.Vec
	radius float64
}

type extentRule uint8

const (
	carried extentRule = iota // box is in the shape's space, and is boxed anew once, by the whole transform
	reboxed                   // box is in the parent's space, and is boxed anew at every transform
	round                     // exact about balls while they stay round, and carried from then on
	pointed                   // exact about the centres of balls
)

func pointsExtent(points ...geom.Vec) extent {
	e := extent{rule: pointed, balls: make([]ball, len(points))}
	for i, p := range points {
		e.balls[i].center = p
	}
	return e
}

// move follows the transform next of an object that placed has moved so far.
func (e *extent) move(placed, next *geom.Transform, similar bool) {
	switch {
	case e.rule == reboxed:
		e.box = next.Forward.Box(e.box)
	case e.rule == round && !similar:
		frame := placed.Inverted()
		*e = extent{box: e.at(placed), frame: &frame}
	}
}

// at returns the box of an object with the given transform.
func (e *extent) at(placed *geom.Transform) geom.Box {
	switch {
	case e.rule == reboxed:
		return e.box
	case e.frame != nil:
		whole := e.frame.Then(*placed)
		return whole.Forward.Box(e.box)
	case e.rule == carried:
		return placed.Forward.Box(e.box)
	}
	box, scale := geom.EmptyBox(), placed.Forward.X.Len()
	for _, b := range e.balls {
		box = box.Union(geom.BoxAround(placed.Forward.Point(b.center), b.radius*scale))
	}
	return box
}

// reboxFromNow makes every further transform of o box its extent anew.
func (o *object) reboxFromNow() { o.extent = extent{rule: reboxed, box: o.extent.at(&o.Transform)} }

// reportedBox returns o's extent, or that of its bounds or clips if that has less volume.
func (o *object) reportedBox() geom.Box {
	box := o.extent.at(&o.Transform)
	if !box.Empty() && !box.Finite() {
		box = geom.Everywhere()
	}
	for _, limits := range [2][]*object{o.bounds, o.clips} {
		if len(limits) == 0 {
			continue
		}
		common := geom.Everywhere()
		for _, limit := range limits {
			common = common.Overlap(limit.trimmingBox())
		}
		if volume(common) < volume(box) {
			box = common
		}
	}
	return box
}

func volume(b geom.Box) float64 {
	size := b.Size()
	return size.X * size.Y * size.Z
}
