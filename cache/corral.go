package cache

import (
	"math"

	"irradia/internal/geom"
)

// Posts is the number of directions in which a corral is measured.
const Posts = 8

// A Corral is the part of its surface that a record can reach without passing
// through a wall, however thin. It is the polygon through the walls met in
// eight directions, so it follows a straight wall. A thing that fits between two of them goes unseen.
//
// The zero value is open all round.
type Corral struct {
	U, V     geom.Vec       // tangents of the true surface
	Nearness [Posts]float32 // 1/t at which t·Toward(post) meets a wall; 0 if it meets none
}

// Posts 0 to 3 lie along +U, -U, +V and -V, and posts 4 to 7 between them.
var postSteps = [Posts]geom.Vec2{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: -1}}

// Toward returns the direction of a post. Those between the axes have length √2.
func (c *Corral) Toward(post int) geom.Vec {
	return c.U.Scale(postSteps[post].X).AddScaled(c.V, postSteps[post].Y)
}

const (
	fenceSlack = 1e-5 // a spot at the very foot of a wall is inside, despite rounding
	fenceFade  = 0.3  // the share of the way to the fence over which a record fades
	fenceFloor = 0.05 // what is left at the fence, where every record has faded
)

// admits returns a factor for the weight of a spot at offset from the record.
// It is 0 outside the fence, and fades towards it so that the fence leaves no seam.
func (c *Corral) admits(offset geom.Vec) float64 {
	if c.U == (geom.Vec{}) {
		return 1
	}
	u, v := offset.Dot(c.U), offset.Dot(c.V)
	backU, backV := math.Float64bits(u)>>63, math.Float64bits(v)>>63
	long, short, axis := math.Abs(u), math.Abs(v), backU
	if short > long {
		long, short, axis = short, long, 2+backV
	}
	way := float64((long-short)*float64(c.Nearness[axis])) + float64(short*float64(c.Nearness[4+backU+2*backV]))
	switch {
	case way < 1-fenceFade:
		return 1
	case way > 1+fenceSlack:
		return 0
	}
	return fenceFloor + float64((1-way)*((1-fenceFloor)/fenceFade))
}
