package scenes

import "irradia/internal/geom"

// A Camera turns places on the picture into rays.
type Camera struct {
	Location, Direction, Right, Up geom.Vec
}
