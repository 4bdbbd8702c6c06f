package direct

import (
	"math"

	"irradia/internal/geom"
	"irradia/lights"
)

// A shadowGrid remembers the rays to the points of a small area light.
type shadowGrid struct {
	area    lights.Area
	toLight geom.Vec
	behind  bool // the vertex is behind a parallel light
	known   [128]bool
	through [128]geom.RGB
}

// stepped reports whether an area light is small and has no jitter.
func stepped(area *lights.Area) bool {
	return !area.Jitter && area.Columns*area.Rows <= len(shadowGrid{}.known) && min(area.Columns, area.Rows) <= 9
}

// gridShadow is the shadow of such a light. It is found as
// in POV-Ray, since its steps are part of a scene's look.
func (s *Sampler) gridShadow(l *Light) geom.RGB {
	g := &s.grid
	dir, dist := l.Source.Toward(s.Point)
	g.area, g.toLight, g.behind = l.Source.Area.Facing(dir), dir.Scale(dist), dist < 0
	clear(g.known[:])
	return s.gridMean(l, 0, 0, g.area.Columns-1, g.area.Rows-1, 0)
}

// gridMean averages the corners of a part of the grid, or its quarters if they differ.
func (s *Sampler) gridMean(l *Light, left, bottom, right, top, depth int) geom.RGB {
	a, b := s.gridPoint(l, left, bottom), s.gridPoint(l, right, bottom)
	c, d := s.gridPoint(l, right, top), s.gridPoint(l, left, top)
	apart := func(p, q geom.RGB) bool {
		gap := p.Sub(q).Mul(l.Source.Color)
		return math.Abs(gap.R)+math.Abs(gap.G)+math.Abs(gap.B) > 0.1
	}
	if (right-left > 1 || top-bottom > 1) &&
		(depth < s.grid.area.Adaptive || apart(a, b) || apart(b, c) || apart(c, d) || apart(d, a)) {
		x, y := left+right, bottom+top
		a, b = s.gridMean(l, left, bottom, x/2, y/2, depth+1), s.gridMean(l, (x+1)/2, bottom, right, y/2, depth+1)
		c, d = s.gridMean(l, (x+1)/2, (y+1)/2, right, top, depth+1), s.gridMean(l, left, (y+1)/2, x/2, top, depth+1)
	}
	return a.Add(b).Add(c).Add(d).Scale(0.25)
}

func (s *Sampler) gridPoint(l *Light, column, row int) geom.RGB {
	g := &s.grid
	i := row*g.area.Columns + column
	if !g.known[i] {
		way := g.toLight.Add(g.area.Offset(float64(column), float64(row)))
		dist := way.Len()
		if g.behind {
			dist = -dist
		}
		g.known[i], g.through[i] = true, s.shadow(l, way.Scale(1/dist), dist)
	}
	return g.through[i]
}
