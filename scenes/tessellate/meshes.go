package tessellate

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/shape"
	"irradia/scenes/model"
)

// meshSkin looks the way of the mesh's normals or, without any, away from its middle.
func meshSkin(m *shape.Mesh) *skin {
	s := &skin{facets: make([]facet, 0, len(m.Faces))}
	indices := func(list [][3]int32, face int) [3]int32 {
		if list == nil {
			return m.Faces[face]
		}
		return list[face]
	}
	// Vertices are chained by their position, so that few need comparing.
	const longestSearch = 32
	latest, earlier := make([]int32, len(m.Vertices)), []int32{0}
	add := func(position int32, v vertex) int32 {
		for i, tries := latest[position], 0; i > 0 && tries < longestSearch; i, tries = earlier[i], tries+1 {
			if s.vertices[i-1] == v {
				return i - 1
			}
		}
		earlier, latest[position] = append(earlier, latest[position]), int32(len(earlier))
		return s.add(v)
	}
	for face, f := range m.Faces {
		var t triangle
		normals := indices(m.FaceNormals, face)
		smooth := m.Normals != nil && normals[0] >= 0
		for i := range t {
			if t[i].at = model.Widen(m.Vertices[f[i]]); smooth {
				t[i].normal = model.Widen(m.Normals[normals[i]]).Unit()
				smooth = t[i].normal != geom.Vec{} && t[i].normal.Finite()
			}
			if m.UVs != nil {
				uv := m.UVs[indices(m.FaceUVs, face)[i]]
				t[i].uv = xy(float64(uv[0]), float64(uv[1]))
			}
			if m.Colors != nil {
				t[i].color = [3]float32(m.Colors[f[i]][:])
			}
			if m.FaceTextures != nil {
				t[i].paint = max(m.FaceTextures[face][i]+1, 0)
			}
		}
		if !smooth {
			t[0].normal, t[1].normal, t[2].normal = geom.Vec{}, geom.Vec{}, geom.Vec{}
		}
		if a, b, c := add(f[0], t[0]), add(f[1], t[1]), add(f[2], t[2]); !t.normal().Finite() {
			continue
		} else if smooth && t.facing() == t {
			s.join(a, b, c, false)
		} else {
			s.join(a, c, b, false)
		}
	}
	if m.Normals == nil && s.volume() < 0 {
		s.turn()
	}
	return s
}

// terrain has hidden walls down to a floor.
func terrain(f *shape.HeightField, floor float64) *skin {
	const heightUnit = 1 << 16
	at := func(i, j int) geom.Vec {
		i, j = min(max(i, 0), f.Width-1), min(max(j, 0), f.Depth-1)
		return geom.V(float64(i)/float64(f.Width-1), float64(f.Heights[j*f.Width+i])/heightUnit, float64(j)/float64(f.Depth-1))
	}
	s := &skin{}
	s.lattice(f.Width, f.Depth, false, func(i, j int) vertex {
		if !f.Smooth {
			return vertex{at: at(i, j)}
		}
		return vertex{at: at(i, j), normal: at(i, j+1).Sub(at(i, j-1)).Cross(at(i+1, j).Sub(at(i-1, j))).Unit()}
	})
	var rim []geom.Vec
	for i, j, step := 0, 0, [2]int{1, 0}; len(rim) <= 2*(f.Width+f.Depth-2); i, j = i+step[0], j+step[1] {
		rim = append(rim, at(i, j))
		if x, z := i+step[0], j+step[1]; x < 0 || x >= f.Width || z < 0 || z >= f.Depth {
			step = [2]int{-step[1], step[0]}
		}
	}
	s.lattice(len(rim), 3, true, func(i, level int) vertex {
		return vertex{at: [3]geom.Vec{geom.V(0.5, floor, 0.5), rim[i].WithAxis(1, floor), rim[i]}[level]}
	})
	return s
}

// A bead is one of the spheres of a sweep.
type bead struct {
	center, tangent geom.Vec
	radius          float64
	lean            float64 // the share of the tangent in the normals where the sweep touches it
}

func beadAt(w *shape.Sweep, t float64) bead {
	const step = 1e-5
	center := func(t float64) geom.Vec { return geom.V(w.X.At(t), w.Y.At(t), w.Z.At(t)) }
	from, to := max(t-step, 0), min(t+step, 1)
	way := center(to).Sub(center(from))
	b := bead{center: center(t), tangent: way.Unit(), radius: math.Abs(w.Radius.At(t))}
	if way.Len() == 0 {
		b.tangent = geom.Vec{Y: 1}
		return b
	}
	b.lean = geom.Clamp((math.Abs(w.Radius.At(from))-math.Abs(w.Radius.At(to)))/way.Len(), -1, 1)
	return b
}

// tubesOf returns a closed tube for each smooth run of a sweep.
func tubesOf(s *shape.SphereSweep, tolerance float64, chosen bool) (tubes []*skin) {
	const smooth = 1e-3
	thickest := 0.0
	for i := range s.Pieces {
		thickest = max(thickest, beadAt(&s.Pieces[i], 0).radius, beadAt(&s.Pieces[i], 0.5).radius, beadAt(&s.Pieces[i], 1).radius)
	}
	if tolerance /= 2; chosen { // a long wire is still round
		tolerance = min(tolerance, 10*defaultTolerance*thickest)
	}
	var run []bead
	for i := 0; i < len(s.Pieces) && thickest > 0; i++ {
		w := &s.Pieces[i]
		start := beadAt(w, 0)
		if n := len(run) - 1; n < 0 {
			run = []bead{start}
		} else if start.tangent.Sub(run[n].tangent).Len()+math.Abs(start.lean-run[n].lean) > smooth {
			tubes, run = append(tubes, tube(run, sides(thickest, tolerance))), []bead{start}
		}
		for _, t := range places(tolerance, func(from, to, share float64) float64 {
			a, b, between := beadAt(w, from), beadAt(w, to), beadAt(w, geom.Lerp(from, to, share))
			return offChord(between.center, a.center, b.center) + math.Abs(between.radius-geom.Lerp(a.radius, b.radius, share)) +
				between.radius*a.tangent.Sub(b.tangent).Len2()/8
		})[1:] {
			run = append(run, beadAt(w, t))
		}
	}
	if run != nil {
		tubes = append(tubes, tube(run, sides(thickest, tolerance)))
	}
	return tubes
}

// tube closes each end with rings that lean further and further.
func tube(run []bead, sides int) *skin {
	dome := func(b bead, from, to float64) (rings []bead) {
		from, to = math.Asin(from), math.Asin(to)
		steps := int(math.Ceil((to - from) / (2 * math.Pi) * float64(sides)))
		for i := range steps + 1 {
			b.lean = math.Sin(geom.Lerp(from, to, float64(i)/float64(max(steps, 1))))
			rings = append(rings, b)
		}
		return rings
	}
	start, end := run[0], run[len(run)-1]
	rings := append(append(dome(start, -1, start.lean), run[1:len(run)-1]...), dome(end, end.lean, 1)...)
	s := &skin{}
	u, _ := start.tangent.Tangents()
	s.lattice(len(rings), sides+1, false, func(row, column int) vertex {
		b, around := rings[row], onCircle(float64(column)/float64(sides))
		if column == 0 {
			u = u.AddScaled(b.tangent, -u.Dot(b.tangent)).Unit()
		}
		normal := b.tangent.Scale(b.lean).AddScaled(u.Scale(around.X).AddScaled(b.tangent.Cross(u), around.Y), math.Sqrt(1-b.lean*b.lean))
		return vertex{at: b.center.AddScaled(normal, b.radius), normal: normal}
	})
	return s
}

// strandsSkin returns an open tube for each strand.
func strandsSkin(c *shape.Curves) *skin {
	tubes, s := (&model.Part{Curves: c}).Tubes(), &skin{}
	for i, p := range tubes.Positions {
		s.add(vertex{at: model.Widen(p), normal: model.Widen(tubes.Normals[i]), uv: geom.Vec2{X: float64(tubes.UVs[i][0]), Y: 0.5}})
	}
	for _, f := range tubes.Faces {
		s.join(f[0], f[1], f[2], false)
	}
	return s
}
