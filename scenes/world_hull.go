package scenes

import (
	"irradia/internal/geom"
	"irradia/internal/shape"
)

// commonBounds narrows a box around the points that are in all parts of s, if it is infinite.
func (s *solid) commonBounds(box geom.Box) geom.Box {
	if box.Finite() || box.Empty() {
		return box
	}
	return shape.CommonBounds(box, s.appendLimits(nil))
}

// appendLimits appends the shapes that each hold all of s.
func (s *solid) appendLimits(limits []shape.Solid) []shape.Solid {
	if s.shape != nil {
		return append(limits, shape.Solid{Shape: s.shape, ToShape: s.toShape, Inverted: s.inverted})
	}
	if s.all || len(s.parts) == 1 {
		for _, part := range s.parts {
			limits = part.appendLimits(limits)
		}
	}
	return limits
}
