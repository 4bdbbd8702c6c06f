package pbrt

import (
	"math"

	"irradia/internal/geom"
	"irradia/scenes/model"
)

// geometry returns a shape's triangles, and the way from their space to its own. They are nil if it is left out.
func (s *statement) geometry() (*model.Part, geom.Affine) {
	switch s.kind {
	case "trianglemesh":
		return s.mesh(3)
	case "bilinearmesh":
		return s.mesh(4)
	case "loopsubdiv":
		return s.subdivided()
	case "heightfield":
		return s.heightField(), model.Identity
	case "curve":
		return s.curves(), model.Identity
	case "sphere":
		return s.sphere()
	case "disk":
		return s.disk()
	case "cylinder":
		return s.cylinder()
	case "cone", "paraboloid", "hyperboloid":
		return s.revolved(s.profileV3()), model.Identity
	case "nurbs":
		s.r.Notes.Add("left out: Shape %q", s.kind)
	default:
		s.fail("there is no kind of shape named %q", s.kind)
	}
	return nil, model.Identity
}

// mesh reads faces of three corners, or patches of four.
func (s *statement) mesh(corners int) (*model.Part, geom.Affine) {
	positions, anchor := model.Anchored(list(s.require("P"), 3, vec))
	part := &model.Part{Positions: positions}
	part.Normals = perVertex(s.find("N"), len(positions), 3, func(v []float64) [3]float32 { return model.Narrow(vec(v)) })
	part.UVs = perVertex(s.find("uv", "st"), len(positions), 2, func(v []float64) [2]float32 { return [2]float32{float32(v[0]), float32(v[1])} })
	part.Tangents = perVertex(s.find("S"), len(positions), 3, func(v []float64) [4]float32 { return [4]float32{float32(v[0]), float32(v[1]), float32(v[2]), 1} })
	s.ignore("faceIndices")

	p := s.find("indices")
	if p == nil && len(positions) == corners {
		p = &parameter{numbers: []float64{0, 1, 2, 3}[:corners]}
	} else if p == nil {
		s.require("indices")
	}
	if corners == 3 {
		part.Faces = list(p, 3, func(v []float64) [3]int32 {
			return [3]int32{p.index(v[0], len(positions)), p.index(v[1], len(positions)), p.index(v[2], len(positions))}
		})
		return part, geom.Translation(anchor).Forward
	}
	if part.UVs == nil && len(positions) == 4 {
		part.UVs = [][2]float32{{0, 0}, {1, 0}, {0, 1}, {1, 1}}
	}
	for _, pair := range list(p, 4, func(v []float64) [2][3]int32 { return s.patch(part, p, v) }) {
		part.Faces = append(part.Faces, pair[:]...)
	}
	return part, geom.Translation(anchor).Forward
}

// patch returns the two triangles of a bilinear patch, whose corners come row by row.
func (s *statement) patch(part *model.Part, p *parameter, v []float64) [2][3]int32 {
	corner := func(i int) int32 { return p.index(v[i], len(part.Positions)) }
	faces := [2][3]int32{{corner(0), corner(1), corner(3)}, {corner(0), corner(3), corner(2)}}
	if part.FaceNormal(faces[0]).Unit().Cross(part.FaceNormal(faces[1]).Unit()).Len() > 1e-3 {
		s.approximated("two flat triangles for each patch")
	}
	return faces
}

func perVertex[T any](p *parameter, vertices, size int, item func([]float64) T) []T {
	items := list(p, size, item)
	if len(items) == 0 {
		return nil
	}
	if len(items) != vertices {
		p.fail("got %d values for %q, want one for each of %d vertices", len(items), p.name, vertices)
	}
	return items
}

func (s *statement) heightField() *model.Part {
	const maxSide = 1 << 15
	columns, rows := s.integer("nu", 0, 2, maxSide), s.integer("nv", 0, 2, maxSide)
	heights := s.require("Pz").fixed(columns * rows)
	part := new(model.Part).AddGrid(int32(columns-1), int32(rows-1), func(u, v float64) (position, normal geom.Vec) {
		return geom.V(u, v, heights[int(math.Round(v*float64(rows-1)))*columns+int(math.Round(u*float64(columns-1)))]), normal
	})
	part.Normals = nil
	return part
}

// whole returns a primitive with a radius, that runs along z for a length from a height.
func whole(p model.Primitive, radius, bottom, length float64) (*model.Part, geom.Affine) {
	return p.Part(nil), geom.Affine{X: geom.Vec{X: radius}, Y: geom.Vec{Y: radius}, Z: geom.Vec{Z: length}, Offset: geom.Vec{Z: bottom}}
}

func (s *statement) radius() float64 { return s.within("radius", 1, 0, math.Inf(1)) }

func (s *statement) sweep() float64 { return geom.Clamp(s.float("phimax", 360), 0, 360) / 360 }

func (s *statement) heights(low, high float64) (float64, float64) {
	low, high = s.float("zmin", low), s.float("zmax", high)
	return min(low, high), max(low, high)
}

func (s *statement) sphere() (*model.Part, geom.Affine) {
	r := s.radius()
	low, high := s.heights(-r, r)
	if s.sweep() == 1 && low <= -r && high >= r || r == 0 {
		return whole(model.Sphere, r, 0, r)
	}
	low, high = geom.Asin(geom.Clamp(low/r, -1, 1)), geom.Asin(geom.Clamp(high/r, -1, 1))
	return s.revolved(func(v float64) geom.Vec {
		sin, cos := geom.Sincos(geom.Lerp(low, high, v))
		return geom.V(cos, 0, sin).Scale(r)
	}), model.Identity
}

func (s *statement) disk() (*model.Part, geom.Affine) {
	r, hole, height := s.radius(), s.float("innerradius", 0), s.float("height", 0)
	if s.sweep() == 1 && hole == 0 {
		return whole(model.Disc, r, height, r)
	}
	return s.revolved(func(v float64) geom.Vec { return geom.V(geom.Lerp(r, hole, v), 0, height) }), model.Identity
}

func (s *statement) cylinder() (*model.Part, geom.Affine) {
	r := s.radius()
	low, high := s.heights(-1, 1)
	if s.sweep() == 1 {
		return whole(model.Cylinder, r, low, high-low)
	}
	return s.revolved(func(v float64) geom.Vec { return geom.V(r, 0, geom.Lerp(low, high, v)) }), model.Identity
}

// profileV3 returns the curve that a quadric of pbrt-v3 turns about z.
func (s *statement) profileV3() func(v float64) geom.Vec {
	switch s.kind {
	case "cone":
		r, height := s.radius(), s.float("height", 1)
		return func(v float64) geom.Vec { return geom.V(r*(1-v), 0, height*v) }
	case "paraboloid":
		r := s.radius()
		low, high := s.heights(0, 1)
		return func(v float64) geom.Vec {
			z := geom.Lerp(max(low, 0), high, v)
			return geom.V(r*math.Sqrt(z/high), 0, z)
		}
	}
	from, to := s.point("p1", geom.Vec{}), s.point("p2", geom.Splat(1))
	return func(v float64) geom.Vec { return from.Lerp(to, v) }
}

// revolved turns a curve about z, as far as the shape asks.
func (s *statement) revolved(profile func(v float64) geom.Vec) *model.Part {
	const columns, rows, step = 96, 32, 1e-6
	s.check(s.r.budget.Take(2 * columns * rows * triangleBytes))
	s.approximated("triangles")
	angle := 2 * math.Pi * s.sweep()
	return new(model.Part).AddGrid(columns, rows, func(u, v float64) (position, normal geom.Vec) {
		turn, before, after := geom.Rotation(geom.Vec{Z: 1}, u*angle).Forward, profile(max(v-step, 0)), profile(min(v+step, 1))
		return turn.Dir(profile(v)), turn.Dir(geom.Vec{Z: 1}.Cross(before.Add(after)).Cross(after.Sub(before)).Unit())
	})
}
