package model

import (
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/shape"
)

// needsTubes reports whether a material needs the inside or the faces that curves lack.
func (m *Material) needsTubes() bool {
	traits := m.traits()
	return traits.Refracts || m.Interior != nil || !traits.Emission.Peak.IsBlack()
}

// Tubes returns a part of curves as triangles: an open tube of three sides for each strand, which looks as wide on average.
func (p *Part) Tubes() *Part {
	const (
		sides = 3
		girth = math.Pi / (sides * 0.8660254037844386) // a convex outline looks as wide as its length over π
	)
	tubes, c := &Part{Material: p.Material}, p.Curves
	for strand := range c.Ends {
		start, end := c.Strand(strand)
		along := func(i int) geom.Vec { return c.Bead(min(i+1, end-1)).Center.Sub(c.Bead(max(i-1, start)).Center).Unit() }
		var across geom.Vec
		tubes.AddGrid(sides, int32(end-start-1), func(u, v float64) (position, normal geom.Vec) {
			i := start + int(math.Round(v*float64(end-start-1)))
			axis, b := along(i), c.Bead(i)
			if u == 0 { // each ring turns as little as it can from the one before
				across = across.AddScaled(axis, -across.Dot(axis)).Unit()
				if !(across.Len2() > 0.5) {
					across, _ = axis.Tangents()
				}
			}
			sin, cos := geom.Sincos(2 * math.Pi * (u - math.Floor(u)))
			normal = across.Scale(cos).AddScaled(axis.Cross(across), sin)
			return b.Center.AddScaled(normal, girth*b.Radius), normal
		})
	}
	for i, uv := range tubes.UVs { // u runs along a strand
		tubes.UVs[i] = [2]float32{uv[1], uv[0]}
	}
	return tubes
}

// WithTubes returns m with tubes in place of its curves, for a format that has none. That is m itself if it has no curves.
func (m *Model) WithTubes() *Model {
	curved := func(p *Part) bool { return p.Curves != nil }
	if !m.Has(func(n *Node) bool { return n.Mesh != nil && slices.ContainsFunc(n.Mesh.Parts, curved) }) {
		return m
	}
	m.Notes.Add("approximated: curves, by tubes of three sides")
	flat, meshes := m.Posed(0), map[*Mesh]*Mesh{} // no format with curves has an animation
	for _, n := range flat.Nodes {
		if n.Mesh == nil {
			continue
		}
		if meshes[n.Mesh] == nil {
			mesh := &Mesh{Name: n.Mesh.Name, Parts: slices.Clone(n.Mesh.Parts)}
			for i, p := range mesh.Parts {
				if curved(p) {
					mesh.Parts[i] = p.Tubes()
				}
			}
			meshes[n.Mesh] = mesh
		}
		n.Mesh = meshes[n.Mesh]
	}
	return flat
}

// MovedCurves returns curves under a map, with their radii times a factor.
func MovedCurves(c *shape.Curves, by geom.Affine, thicker float64) *shape.Curves {
	moved := &shape.Curves{Points: make([][4]float32, 0, len(c.Points))}
	for strand := range c.Ends {
		for i, end := c.Strand(strand); i < end; i++ {
			b := c.Bead(i)
			moved.Extend(shape.Bead{Center: by.Point(b.Center), Radius: b.Radius * thicker})
		}
		moved.End()
	}
	return moved
}
