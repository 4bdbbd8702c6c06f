//go:build unix

package main

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/shape"
	"irradia/scenes"
	"irradia/scenes/world"
)

// cube is the box from -1 to 1 as twelve triangles.
func cube() *shape.Mesh {
	m := &shape.Mesh{}
	for i := range 8 {
		c := shape.Box{}.Bounds().Corner(i)
		m.Vertices = append(m.Vertices, [3]float32{float32(c.X), float32(c.Y), float32(c.Z)})
	}
	for _, q := range [][4]int32{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
		m.Faces = append(m.Faces, [3]int32{q[0], q[1], q[2]}, [3]int32{q[0], q[2], q[3]})
	}
	return m
}

// room returns a closed room with two turned blocks, each made of block.
func room(block shape.Shape) []*scenes.Object {
	place := func(size, center geom.Vec, turn float64) *scenes.Object {
		return &scenes.Object{Shape: block, Transform: geom.Scaling(size).Then(geom.EulerRotation(geom.Vec{Y: turn})).Then(geom.Translation(center))}
	}
	return []*scenes.Object{
		place(geom.Splat(1), geom.Vec{}, 0),
		place(geom.V(0.3, 0.6, 0.3), geom.V(-0.4, -0.4, 0.3), -18),
		place(geom.Splat(0.3), geom.V(0.4, -0.7, -0.3), 17),
	}
}

// knot returns a rippled tube of 2·along·around triangles that winds through the room.
func knot(along, around int) *scenes.Object {
	spine := func(u float64) geom.Vec {
		r := 0.55 + 0.25*math.Cos(7*u)
		return geom.V(r*math.Cos(3*u), r*math.Sin(3*u), 0.6*math.Sin(7*u))
	}
	m := &shape.Mesh{}
	index := func(i, j int) int32 { return int32(i%along*around + j%around) }
	for i := range along {
		u := 2 * math.Pi * float64(i) / float64(along)
		tangent := spine(u + 1e-4).Sub(spine(u)).Unit()
		side := tangent.Cross(geom.Vec{Z: 1}).Unit()
		for j := range around {
			v := 2 * math.Pi * float64(j) / float64(around)
			radius := 0.08 + 0.01*math.Sin(200*u)*math.Sin(6*v)
			p := spine(u).AddScaled(side, radius*math.Cos(v)).AddScaled(side.Cross(tangent), radius*math.Sin(v))
			m.Vertices = append(m.Vertices, [3]float32{float32(p.X), float32(p.Y), float32(p.Z)})
			m.Faces = append(m.Faces,
				[3]int32{index(i, j), index(i+1, j), index(i, j+1)}, [3]int32{index(i+1, j), index(i+1, j+1), index(i, j+1)})
		}
	}
	return &scenes.Object{Shape: m, Transform: geom.Identity()}
}

// corners lists the boxes and triangles of w as Embree takes them. It counts the surfaces that it leaves out.
func corners(w *world.World) (all []geom.Vec, leftOut int) {
	for i := range w.Surfaces {
		s := &w.Surfaces[i]
		facets, ok := s.Shape.(shape.Faceted)
		if s.Shape == (shape.Box{}) {
			facets, ok = cube(), true
		}
		if !ok {
			leftOut++
			continue
		}
		for face := range facets.FaceCount() {
			a, b, c := facets.Corners(face)
			all = append(all, s.Transform.Forward.Point(a), s.Transform.Forward.Point(b), s.Transform.Forward.Point(c))
		}
	}
	return all, leftOut
}
