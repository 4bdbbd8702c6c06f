package polyhedron

import (
	"slices"

	"irradia/internal/geom"
)

// resolution is the share of its coordinates below which a length may be lost in a file's 32-bit floats.
const resolution = 1e-6

// Tidied returns m without the edges and faces that are too thin for 32-bit floats.
func (m Mesh) Tidied() Mesh {
	m.Faces = slices.Clone(m.Faces)
	m.tidy(0)
	return m
}

// tidy removes what is thinner than least, and keeps a closed mesh closed.
func (m *Mesh) tidy(least float64) {
	const maxRounds = 20
	thinAt := func(p geom.Vec) float64 { return max(least, resolution*p.MaxAbs()) }
	for range maxRounds {
		m.collapseEdges(thinAt)
		if !m.removeSlivers(thinAt) {
			break
		}
	}
	m.dropUnusedPoints()
}

func (m *Mesh) collapseEdges(thinAt func(geom.Vec) float64) {
	same := newPartition(len(m.Points))
	for _, f := range m.Faces {
		for i := range 3 {
			if e := f.edge(i); m.Points[e[0]].Sub(m.Points[e[1]]).MaxAbs() <= thinAt(m.Points[e[0]]) {
				same.join(e[0], e[1])
			}
		}
	}
	m.merge(same)
	m.cancelOpposites()
}

// merge replaces each point by the first of its set.
func (m *Mesh) merge(same partition) {
	kept := m.Faces[:0]
	for _, f := range m.Faces {
		a, b, c := same.find(f.Corners[0]), same.find(f.Corners[1]), same.find(f.Corners[2])
		if a != b && b != c && c != a {
			kept = append(kept, Face{[3]int32{a, b, c}, f.Tag})
		}
	}
	m.Faces = kept
}

// cancelOpposites removes pairs of faces that lie back to back.
func (m *Mesh) cancelOpposites() {
	// Faces are chained by their least corner, which leaves few to look through.
	latest, earlier := make([]int32, len(m.Points)), make([]int32, len(m.Faces)+1)
	gone := make([]bool, len(m.Faces))
	for n := range m.Faces {
		f := &m.Faces[n]
		for f.Corners[0] > min(f.Corners[1], f.Corners[2]) {
			f.Corners = [3]int32{f.Corners[1], f.Corners[2], f.Corners[0]}
		}
		for i := latest[f.Corners[0]]; i > 0 && !gone[n]; i = earlier[i] {
			if !gone[i-1] && m.Faces[i-1].Corners == f.reversed().Corners {
				gone[i-1], gone[n] = true, true
			}
		}
		earlier[n+1], latest[f.Corners[0]] = latest[f.Corners[0]], int32(n+1)
	}
	kept := m.Faces[:0]
	for n, f := range m.Faces {
		if !gone[n] {
			kept = append(kept, f)
		}
	}
	m.Faces = kept
}

// sliver returns the longest edge of a face and the corner opposite, and whether that corner all but lies on it.
func (m *Mesh) sliver(f Face, thinAt func(geom.Vec) float64) (long Edge, tip int32, thin bool) {
	length2 := -1.0
	for i := range 3 {
		if e := f.edge(i); m.Points[e[0]].Sub(m.Points[e[1]]).Len2() > length2 {
			long, tip, length2 = e, f.Corners[(i+2)%3], m.Points[e[0]].Sub(m.Points[e[1]]).Len2()
		}
	}
	return long, tip, normal(m.Points, f).Len2() <= geom.Square(thinAt(m.Points[tip])/2)*length2
}

// removeSlivers lets the neighbour across a sliver's long edge take its place,
// split at the sliver's tip. It reports whether it changed anything.
func (m *Mesh) removeSlivers(thinAt func(geom.Vec) float64) (changed bool) {
	var slivers []int
	near := make([]bool, len(m.Points))
	for n, f := range m.Faces {
		if long, tip, thin := m.sliver(f, thinAt); thin {
			slivers, near[long[0]], near[long[1]], near[tip] = append(slivers, n), true, true, true
		}
	}
	owners := map[Edge]int{}
	for n, f := range m.Faces {
		if near[f.Corners[0]] || near[f.Corners[1]] || near[f.Corners[2]] {
			own(owners, f, n)
		}
	}
	for _, n := range slivers {
		long, tip, thin := m.sliver(m.Faces[n], thinAt)
		neighbour, found := owners[long.reversed()]
		if !thin || !found || !m.Faces[neighbour].has(long.reversed()) {
			continue
		}
		far, tag := m.Faces[neighbour].opposite(long), m.Faces[neighbour].Tag
		left, right := Face{[3]int32{tip, long[0], far}, tag}, Face{[3]int32{tip, far, long[1]}, tag}
		if _, taken := owners[Edge{tip, far}]; far == tip || taken && !m.cancels(owners, left) && !m.cancels(owners, right) {
			continue
		}
		delete(owners, long)
		delete(owners, long.reversed())
		m.Faces[n], m.Faces[neighbour], changed = left, right, true
		own(owners, left, n)
		own(owners, right, neighbour)
	}
	return changed
}

// cancels reports whether a face lies back to back with f.
func (m *Mesh) cancels(owners map[Edge]int, f Face) bool {
	n, found := owners[f.edge(0).reversed()]
	return found && m.Faces[n].has(f.edge(1).reversed())
}

func own(owners map[Edge]int, f Face, n int) {
	owners[f.edge(0)], owners[f.edge(1)], owners[f.edge(2)] = n, n, n
}

func (f Face) has(e Edge) bool { return f.edge(0) == e || f.edge(1) == e || f.edge(2) == e }

// opposite returns the corner that is not on e.
func (f Face) opposite(e Edge) int32 { return f.Corners[0] ^ f.Corners[1] ^ f.Corners[2] ^ e[0] ^ e[1] }

func (m *Mesh) dropUnusedPoints() {
	var points []geom.Vec
	numbers := make([]int32, len(m.Points)) // one more than the new ones
	for n := range m.Faces {
		for i, corner := range m.Faces[n].Corners {
			if numbers[corner] == 0 {
				points = append(points, m.Points[corner])
				numbers[corner] = int32(len(points))
			}
			m.Faces[n].Corners[i] = numbers[corner] - 1
		}
	}
	m.Points = points
}
