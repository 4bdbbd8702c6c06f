package scout

import (
	"cmp"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/whitted"
)

// surroundings returns places whose light matters to the picture: some that the camera sees, and
// some that those see. It also returns a ball around them, which has no radius if there are none.
func surroundings(s *direct.Scene) (viewers []trace.Vertex, ball lights.Ball) {
	const side, bounces = 24, 2
	t := whitted.NewTracer(s)
	var seen []whitted.Receiver
	for i := range side * side {
		x, y := (float64(i%side)+0.5)*float64(s.Width)/side, (float64(i/side)+0.5)*float64(s.Height)/side
		seen = append(seen, t.ProbeAll(x, y).Receivers...)
	}
	slices.SortStableFunc(seen, func(a, b whitted.Receiver) int { return cmp.Compare(a.Distance, b.Distance) })
	seen = seen[:len(seen)-len(seen)/16] // an endless floor goes on to the horizon
	box := geom.EmptyBox()
	for i, r := range seen {
		box, viewers = box.Extend(r.Point), append(viewers, r.Vertex)
		seed := sampling.Seed(i)
		for range min(bounces, s.Bounces()-1) {
			from := &viewers[len(viewers)-1]
			seed = seed.With(0)
			next := t.Gather(from, sampling.About(from.Normal, sampling.CosineHemisphere(seed.Vec2())), seed).Receivers
			if len(next) == 0 || i%2 == 0 {
				break
			}
			viewers = append(viewers, next[0].Vertex)
		}
	}
	if box.Empty() {
		return nil, ball
	}
	ball = ballAbout(s, box)
	// A close-up shows little of the room that lights it.
	if lighting := lightingPoints(t, seen, ball.Center); len(lighting) > 0 && lighting[len(lighting)-1].Sub(ball.Center).Len() > ball.Radius {
		for _, p := range lighting {
			box = box.Extend(p)
		}
		ball = ballAbout(s, box)
	}
	return viewers, ball
}

// lightingPoints returns where rays from some receivers land, the nearest to center first. The farthest are left out.
func lightingPoints(t *whitted.Tracer, from []whitted.Receiver, center geom.Vec) (points []geom.Vec) {
	const farthest = 4 // one ray in this many: beside a thing on a wide floor, many go far and find little
	for i := range from {
		r := &from[i]
		dir := sampling.About(r.Normal, sampling.CosineHemisphere(sampling.Sobol(uint32(i), 0)))
		if next := t.Gather(&r.Vertex, dir, sampling.Seed(i)).Receivers; len(next) > 0 {
			points = append(points, next[0].Point)
		}
	}
	slices.SortStableFunc(points, func(a, b geom.Vec) int { return cmp.Compare(a.Sub(center).Len2(), b.Sub(center).Len2()) })
	return points[:max(len(points)-len(from)/farthest, 0)]
}

// ballAbout returns a ball around a box and the surfaces near it.
func ballAbout(s *direct.Scene, box geom.Box) lights.Ball {
	// A vast floor or dome would thin the rays out for nothing.
	around := box.Pad(box.Size().Len())
	for i := range s.World.Surfaces {
		if b := s.World.Surfaces[i].Bounds; b.Finite() && !b.Overlap(around).Empty() {
			box = box.Union(b.Overlap(around))
		}
	}
	ball := lights.BallAround(box)
	ball.Radius *= 1.25
	return ball
}
