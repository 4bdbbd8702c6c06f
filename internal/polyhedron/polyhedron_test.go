package polyhedron

import (
	"math"
	"math/rand/v2"
	"testing"

	"irradia/internal/geom"
)

func box(low, high geom.Vec, place geom.Transform) (s Solid) {
	for i := range 8 {
		corner := low.Add(high.Sub(low).Mul(geom.V(float64(i&1), float64(i>>1&1), float64(i>>2))))
		s.Points = append(s.Points, place.Forward.Point(corner))
	}
	for _, q := range [][4]int32{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		s.Faces = append(s.Faces, Face{Corners: [3]int32{q[0], q[1], q[2]}}, Face{Corners: [3]int32{q[0], q[2], q[3]}})
	}
	return s
}

func area(m Mesh) (sum float64) {
	for _, f := range m.Faces {
		sum += normal(m.Points, f).Len() / 2
	}
	return sum
}

const lattice = 4

// voxels are the independent answer for boxes with whole coordinates.
type voxels map[[3]int]bool

func (v voxels) measure() (volume, area float64) {
	for cell := range v {
		volume++
		for i := range 6 {
			next := cell
			if next[i/2] += 2*(i%2) - 1; !v[next] {
				area++
			}
		}
	}
	return volume, area
}

// Boxes on a lattice share faces, edges and corners in every way.
func TestBoxesThatTouch(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 1))
		scale := math.Pow(10, float64(rng.IntN(13)-6))
		place := geom.EulerRotation(geom.V(17, 40, 5).Scale(float64(seed % 3))).Then(geom.Scaling(geom.Splat(scale)))
		var solid Solid
		filled := voxels{}
		for step := range 6 {
			var cells geom.Box
			for axis := range 3 {
				low := rng.IntN(lattice)
				cells.Min, cells.Max = cells.Min.WithAxis(axis, float64(low)), cells.Max.WithAxis(axis, float64(low+1+rng.IntN(lattice-low)))
			}
			adding := step < 2 || rng.IntN(2) == 0
			if adding {
				solid = Union(solid, box(cells.Min, cells.Max, place))
			} else {
				solid = Intersection(solid, box(cells.Min, cells.Max, place).Complement())
			}
			for i := range lattice * lattice * lattice {
				cell := [3]int{i % lattice, i / lattice % lattice, i / lattice / lattice}
				if cells.Contains(geom.V(float64(cell[0]), float64(cell[1]), float64(cell[2])).Add(geom.Splat(0.5))) {
					if filled[cell] = true; !adding {
						delete(filled, cell)
					}
				}
			}
		}
		wantVolume, wantArea := filled.measure()
		gotVolume, gotArea := solid.Volume()/(scale*scale*scale), area(solid.Mesh)/(scale*scale)
		if !solid.Closed() || math.Abs(gotVolume-wantVolume) > 1e-4 || math.Abs(gotArea-wantArea) > 1e-3 {
			t.Errorf("seed %d: closed %v, volume %v and area %v, want %v and %v", seed, solid.Closed(), gotVolume, gotArea, wantVolume, wantArea)
		}
	}
}

func TestPartsAddUp(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 3))
	random := func() Solid {
		turn := geom.EulerRotation(geom.V(rng.Float64(), rng.Float64(), rng.Float64()).Scale(360))
		return box(geom.V(-1, -0.2, -rng.Float64()), geom.V(rng.Float64(), 0.3, 1), turn)
	}
	for range 50 {
		a, b := Union(random(), random()), Intersection(random(), random().Complement())
		both, rest := Intersection(a, b), Intersection(a, b.Complement())
		if !both.Closed() || !rest.Closed() || math.Abs(both.Volume()+rest.Volume()-a.Volume()) > 1e-6 {
			t.Fatalf("%v and %v do not make %v", both.Volume(), rest.Volume(), a.Volume())
		}
		sheet := Mesh{a.Points, a.Faces[:len(a.Faces)/2]}
		if got, want := area(Clip(sheet, b))+area(Clip(sheet, b.Complement())), area(sheet); math.Abs(got-want) > 1e-5 {
			t.Fatalf("the parts of a sheet have area %v, want %v", got, want)
		}
	}
}

func TestTriangulateWithHoles(t *testing.T) {
	const holes = 9
	var points []geom.Vec2
	var border []Edge
	square := func(x, y, width, height float64) {
		n := int32(len(points))
		points = append(points, geom.Vec2{X: x, Y: y}, geom.Vec2{X: x + width, Y: y}, geom.Vec2{X: x + width, Y: y + height}, geom.Vec2{X: x, Y: y + height})
		border = append(border, Edge{n, n + 1}, Edge{n + 1, n + 2}, Edge{n + 2, n + 3}, Edge{n + 3, n})
	}
	square(0, 0, 13, 13)
	for i := range holes {
		square(float64(4+4*(i%3)), float64(1+4*(i/3)), -3, 3)
		square(float64(2+4*(i%3)), float64(2+4*(i/3)), 1, 1)
	}
	sum := 0.0
	for _, f := range Triangulate(border, func(i int32) geom.Vec2 { return points[i] }) {
		sum += math.Abs(turn(points[f[0]], points[f[1]], points[f[2]])) / 2
	}
	if want := 13.0*13 - holes*(9-1); sum != want {
		t.Errorf("the triangles cover %v, want %v", sum, want)
	}
}

func TestOriented(t *testing.T) {
	cube := box(geom.Vec{}, geom.Splat(1), geom.Identity())
	for _, i := range []int{0, 3, 4} {
		cube.Faces[i] = cube.Faces[i].reversed()
	}
	if m := cube.Oriented(cube.Bounds().Contains); cube.Closed() || !m.Closed() || math.Abs(m.Volume()-1) > 1e-12 {
		t.Errorf("closed %v, volume %v", m.Closed(), m.Volume())
	}
}
