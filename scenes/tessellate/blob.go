package tessellate

import (
	"cmp"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/shape"
)

// blobSkin meshes each group of components alone, since one grid over all would miss small ones that lie far apart.
func (b *builder) blobSkin(s *shape.Blob, region geom.Box, tolerance float64) *skin {
	whole := &skin{}
	for _, group := range groupsOf(slices.Clone(s.Components)) {
		part := shape.NewBlob(group, s.Threshold)
		switch within := part.Bounds(); {
		case within.Overlap(region).Empty() || b.ctx.Err() != nil:
		case len(group) == 1:
			whole.append(b.capsule(group[0], s.Threshold, tolerance))
		default:
			whole.append(b.contour(part, padded(within).Overlap(region), tolerance, false))
		}
	}
	return whole
}

func reachOf(c *shape.Component) geom.Box {
	return c.Transform.Forward.Box(geom.Box{Min: geom.Splat(-1), Max: geom.V(1, c.Length+1, 1)})
}

// groupsOf parts components wherever a plane across an axis fits between them.
func groupsOf(components []shape.Component) (groups [][]shape.Component) {
	for axis := range 3 {
		slices.SortStableFunc(components, func(a, b shape.Component) int {
			return cmp.Compare(reachOf(&a).Min.Axis(axis), reachOf(&b).Min.Axis(axis))
		})
		first, end := 0, math.Inf(-1)
		for i := range components {
			box := reachOf(&components[i])
			if i > 0 && box.Min.Axis(axis) > end {
				groups, first = append(groups, groupsOf(components[first:i])...), i
			}
			end = max(end, box.Max.Axis(axis))
		}
		if first > 0 {
			return append(groups, groupsOf(components[first:])...)
		}
	}
	return [][]shape.Component{components}
}

// capsule returns the skin of a component that no other one touches.
func (b *builder) capsule(c shape.Component, threshold, tolerance float64) *skin {
	radius := math.Sqrt(1 - math.Sqrt(threshold/c.Strength))
	if tolerance /= stretch(nil, &c.Transform.Forward); b.chosen {
		tolerance = min(tolerance, 5*defaultTolerance*radius)
	}
	start := bead{tangent: geom.Vec{Y: 1}, radius: radius}
	end := start
	end.center.Y = c.Length
	made := tube([]bead{start, end}, sides(radius, tolerance/2))
	made.move(c.Transform)
	return made
}

// coreSeeds returns the cells on the way out from each component of a blob, however thin it is.
func (g *grid) coreSeeds(s *shape.Blob) (cells []int) {
	for _, c := range s.Components {
		node, core := 0, c.Transform.Forward.Point(geom.Vec{Y: c.Length / 2})
		for axis, ticks := range g.axes {
			i, _ := slices.BinarySearch(ticks, core.Axis(axis))
			node += min(max(i-1, 0), len(ticks)-2) * g.strides[axis]
		}
		for cells = append(cells, node); g.index(node, 0) < len(g.axes[0])-2 && g.holds(g.place(node+1)); node++ {
			cells = append(cells, node+1)
		}
	}
	return cells
}
