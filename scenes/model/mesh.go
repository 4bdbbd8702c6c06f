package model

import (
	"fmt"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/polyhedron"
	"irradia/internal/shape"
)

// A Mesh may be shared by many nodes.
type Mesh struct {
	Name  string
	Parts []*Part

	passing bool // it is the shape of one moment, and not worth keeping
}

// A Part is a set of triangles of one material. Its indices are in range.
type Part struct {
	Positions [][3]float32
	Faces     [][3]int32
	Material  *Material

	// Each of these is nil, or as long as Positions.
	Normals        [][3]float32 // unit length; nil if the faces are flat
	UVs, SecondUVs [][2]float32
	Tangents       [][4]float32 // along u, and then the sign that makes normal × tangent run along v
	Colors         [][4]float32 // with alpha; they multiply the material's base colour

	Primitive Primitive // what the triangles stand for

	Curves *shape.Curves // if not nil, it has these strands and no triangles
}

// Widen returns a stored vector.
func Widen(v [3]float32) geom.Vec { return geom.V(float64(v[0]), float64(v[1]), float64(v[2])) }

// Narrow returns a vector as it is stored. Zeros lose their sign, so that equal points have equal bits.
func Narrow(v geom.Vec) [3]float32 {
	return [3]float32{float32(v.X) + 0, float32(v.Y) + 0, float32(v.Z) + 0}
}

// Bounds encloses the parts.
func (m *Mesh) Bounds() geom.Box {
	box := geom.EmptyBox()
	for _, part := range m.Parts {
		box = box.Union(part.Bounds())
	}
	return box
}

// Add finishes a part that was read from a file, and keeps it if it has faces.
func (m *Mesh) Add(p *Part, notes *Notes) {
	if p.Curves != nil && !p.Material.needsTubes() {
		if len(p.Curves.Ends) > 0 {
			m.Parts = append(m.Parts, p)
		}
		return
	}
	if p.Curves != nil {
		notes.Add("approximated: curves that glow, refract or are filled, by tubes of three sides")
		p = p.Tubes()
	}
	p.dropInfinite(notes)
	if len(p.Faces) == 0 {
		return
	}
	usable := !slices.ContainsFunc(p.Normals, func(n [3]float32) bool { return !(math.Abs(Widen(n).Len2()-1) < 1e-3) })
	if !usable {
		given := p.Normals
		p.Smooth()
		for i, n := range given {
			if unit := Widen(n).Unit(); unit.Finite() && unit != (geom.Vec{}) {
				p.Normals[i] = Narrow(unit)
			}
		}
	}
	if p.UVs == nil && p.Material.Flat() != p.Material {
		notes.Add("approximated: textures on meshes without texture coordinates, by their mean colour")
		p.Material = p.Material.Flat()
	}
	m.Parts = append(m.Parts, p)
}

func (p *Part) dropInfinite(notes *Notes) {
	infinite := func(v [3]float32) bool { return !Widen(v).Finite() }
	if list := p.Positions; slices.ContainsFunc(list, infinite) {
		notes.Add("left out: faces with infinite or undefined numbers")
		p.Faces = slices.DeleteFunc(p.Faces, func(f [3]int32) bool { return infinite(list[f[0]]) || infinite(list[f[1]]) || infinite(list[f[2]]) })
	}
	two := func(v [2]float32) bool { return infinite([3]float32{v[0], v[1]}) }
	four := func(v [4]float32) bool { return two([2]float32(v[:])) || two([2]float32(v[2:])) }
	p.Positions, p.UVs, p.SecondUVs = zeroed(p.Positions, infinite), zeroed(p.UVs, two), zeroed(p.SecondUVs, two)
	p.Tangents, p.Colors = zeroed(p.Tangents, four), zeroed(p.Colors, four)
}

// zeroed returns a list with zeros for its bad items.
func zeroed[T any](list []T, bad func(T) bool) []T {
	if slices.ContainsFunc(list, bad) {
		list = slices.Clone(list) // other parts may share it
		for i := range list {
			if bad(list[i]) {
				clear(list[i : i+1])
			}
		}
	}
	return list
}

// Bounds encloses the positions.
func (p *Part) Bounds() geom.Box {
	if p.Curves != nil {
		return p.Curves.Bounds()
	}
	box := geom.EmptyBox()
	for _, position := range p.Positions {
		box = box.Extend(Widen(position))
	}
	return box
}

// FaceNormal is as long as twice the face's area.
func (p *Part) FaceNormal(f [3]int32) geom.Vec {
	a := Widen(p.Positions[f[0]])
	return Widen(p.Positions[f[1]]).Sub(a).Cross(Widen(p.Positions[f[2]]).Sub(a))
}

// Smooth gives each position the mean normal of its faces, weighted by their angles there
// (Thürmer and Wüthrich, Computing Vertex Normals from Polygonal Facets, 1998).
func (p *Part) Smooth() {
	sums := make([]geom.Vec, len(p.Positions))
	for _, f := range p.Faces {
		n := p.FaceNormal(f)
		for i, sin := 0, n.Len(); i < len(f) && sin > 0; i++ {
			at := Widen(p.Positions[f[i]])
			cos := Widen(p.Positions[f[(i+1)%3]]).Sub(at).Dot(Widen(p.Positions[f[(i+2)%3]]).Sub(at))
			sums[f[i]] = sums[f[i]].AddScaled(n, geom.Atan2(sin, cos)/sin)
		}
	}
	p.Normals = make([][3]float32, len(sums))
	for i, sum := range sums {
		if p.Normals[i] = Narrow(sum.Unit()); sum == (geom.Vec{}) {
			p.Normals[i] = [3]float32{0, 1, 0}
		}
	}
}

// Moved returns p under an invertible map, still facing outwards.
func (p *Part) Moved(by geom.Affine) *Part {
	if by == Identity {
		return p
	}
	t, _ := geom.NewTransform(by)
	moved := *p
	moved.Positions, moved.Normals, moved.Tangents, moved.Primitive = slices.Clone(p.Positions), slices.Clone(p.Normals), slices.Clone(p.Tangents), Triangles
	for i, position := range p.Positions {
		moved.Positions[i] = Narrow(by.Point(Widen(position)))
	}
	for i, n := range p.Normals {
		moved.Normals[i] = Narrow(t.Normal(Widen(n)))
	}
	handed := float32(math.Copysign(1, by.Determinant()))
	for i, tangent := range p.Tangents {
		along := Narrow(by.Dir(Widen([3]float32(tangent[:]))).Unit())
		moved.Tangents[i] = [4]float32{along[0], along[1], along[2], handed * tangent[3]}
	}
	if handed < 0 {
		moved.Faces = reversed(p.Faces)
	}
	return &moved
}

// Flipped returns p facing the other way.
func (p *Part) Flipped() *Part {
	flipped := *p
	flipped.Faces, flipped.Normals, flipped.Primitive = reversed(p.Faces), slices.Clone(p.Normals), Triangles
	for i, n := range p.Normals {
		flipped.Normals[i] = Narrow(Widen(n).Neg())
	}
	return &flipped
}

// Oriented returns p with each face running anticlockwise about the normals of its corners.
func (p *Part) Oriented() *Part {
	against := func(f [3]int32) bool {
		return p.FaceNormal(f).Dot(Widen(p.Normals[f[0]]).Add(Widen(p.Normals[f[1]])).Add(Widen(p.Normals[f[2]]))) < 0
	}
	if p.Normals == nil || !slices.ContainsFunc(p.Faces, against) {
		return p
	}
	oriented := *p
	oriented.Faces = slices.Clone(p.Faces)
	for i, f := range p.Faces {
		if against(f) {
			oriented.Faces[i] = [3]int32{f[0], f[2], f[1]}
		}
	}
	return &oriented
}

func reversed(faces [][3]int32) [][3]int32 {
	out := make([][3]int32, len(faces))
	for i, f := range faces {
		out[i] = [3]int32{f[0], f[2], f[1]}
	}
	return out
}

// MaxCorners limits a polygon, since the time for one that crosses itself grows with the square of its corners.
const MaxCorners = 50_000

// AddPolygon adds the triangles of a polygon, which need not be convex or quite flat.
func (p *Part) AddPolygon(corners []int32) error {
	if len(corners) > MaxCorners {
		return fmt.Errorf("got a face of %d corners, want at most %d", len(corners), MaxCorners)
	}
	at := func(i int) geom.Vec { return Widen(p.Positions[corners[i%len(corners)]]) }
	var normal geom.Vec
	for i := 2; i < len(corners) && len(corners) > 3; i++ {
		normal = normal.Add(p.FaceNormal([3]int32{corners[0], corners[i-1], corners[i]}))
	}
	convex := true
	for i := 0; i < len(corners) && convex && normal.Finite() && normal != (geom.Vec{}); i++ {
		convex = at(i+1).Sub(at(i)).Cross(at(i+2).Sub(at(i+1))).Dot(normal) > 0
	}
	if convex {
		for i := 2; i < len(corners); i++ {
			p.Faces = append(p.Faces, [3]int32{corners[0], corners[i-1], corners[i]})
		}
		return nil
	}
	border := make([]polyhedron.Edge, len(corners))
	for i := range corners {
		border[i] = polyhedron.Edge{corners[i], corners[(i+1)%len(corners)]}
	}
	u, v := normal.Unit().Tangents()
	p.Faces = append(p.Faces, polyhedron.Triangulate(border, func(i int32) geom.Vec2 {
		return geom.Vec2{X: Widen(p.Positions[i]).Dot(u), Y: Widen(p.Positions[i]).Dot(v)}
	})...)
	return nil
}

// A Numbering gives equal values one number, in the order in which they come.
type Numbering[T comparable] struct {
	Values  []T
	numbers map[T]int32
}

// Of returns the number of a value, and whether it is new.
func (n *Numbering[T]) Of(value T) (number int32, fresh bool) {
	number, known := n.numbers[value]
	if !known {
		if n.numbers == nil {
			n.numbers = map[T]int32{}
		}
		number = int32(len(n.Values))
		n.numbers[value], n.Values = number, append(n.Values, value)
	}
	return number, !known
}
