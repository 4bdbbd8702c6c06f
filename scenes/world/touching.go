package world

import (
	"math"

	"irradia/internal/bvh"
	"irradia/internal/geom"
	"irradia/scenes"
)

// glassIndex finds the see-through surfaces of bodies around a point.
type glassIndex struct {
	surfaces []*Surface
	tree     *bvh.Tree // nil unless two bodies have such surfaces
}

func (s *Surface) isGlass() bool { return !s.Opaque && s.Body != nil }

// touchingGap returns how far another body may lie from s, or reach into it, and still only touch it.
// Scenes let a drink overlap its glass by a hair, and mean one surface between them.
func (s *Surface) touchingGap() float64 {
	if !s.Bounds.Finite() {
		return 0
	}
	return float64(0x1p-22 * s.Bounds.Size().MaxAbs())
}

func newGlassIndex(surfaces []Surface) (g glassIndex) {
	var boxes []geom.Box
	several := false
	for i := range surfaces {
		if s := &surfaces[i]; s.isGlass() {
			g.surfaces, boxes = append(g.surfaces, s), append(boxes, s.Bounds.Pad(s.baseMargin+s.touchingGap()))
			several = several || s.Body != g.surfaces[0].Body
		}
	}
	if several {
		g.tree = bvh.New(boxes)
	}
	return g
}

// pair looks for a second body that touches the first at a hit. A ray would step over its surface, so the hit
// stands for both: it lies on the one that the ray leaves, whichever was found, and names the other as Beyond.
func (g *glassIndex) pair(r geom.Ray, hidden scenes.Flags, hit *Hit) {
	const leastCos = 1e-3
	cos := r.Dir.Dot(hit.Normal)
	slant := max(math.Abs(cos), leastCos)
	var twin Hit
	g.tree.At(hit.Point, func(i int) bool {
		var other Hit
		s := g.surfaces[i]
		if s.Body == hit.Surface.Body || s.Flags&hidden != 0 || twin.Surface != nil && twin.Surface.Index < s.Index {
			return true
		}
		slack := (hit.Margin + min(s.touchingGap(), hit.Surface.touchingGap())) / slant
		if s.Intersect(r, max(hit.T-slack, 0), hit.T+slack, &other) && (r.Dir.Dot(other.Normal) > 0) != (cos > 0) {
			twin = other
		}
		return true
	})
	if twin.Surface == nil {
		return
	}
	if cos <= 0 {
		*hit, twin = twin, *hit
	}
	hit.Beyond, hit.Margin = twin.Surface, max(hit.Margin, twin.Margin)+float64(math.Abs(hit.T-twin.T)*slant)
}
