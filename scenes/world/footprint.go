package world

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/shape"
)

// ChartFootprint returns a footprint around the hit in the coordinates of [Hit.Chart].
func (h *Hit) ChartFootprint(f *geom.Footprint, set int) geom.Footprint {
	if _, ok := h.Surface.Shape.(shape.Charted); !ok {
		return h.UVFootprint(f)
	}
	dpdu, dpdv := h.Derivatives(set)
	normal := dpdu.Cross(dpdv)
	if !(normal.Len2() > 0) {
		return geom.Footprint{}
	}
	normal = normal.Scale(1 / normal.Len2())
	u, v := dpdv.Cross(normal), normal.Cross(dpdu)
	return geom.Footprint{A: geom.V(f.A.Dot(u), f.A.Dot(v), 0), B: geom.V(f.B.Dot(u), f.B.Dot(v), 0), Coarse: f.Coarse}
}

// UVFootprint returns a footprint around the hit in the coordinates of [Hit.UV].
func (h *Hit) UVFootprint(f *geom.Footprint) geom.Footprint {
	if _, ok := h.Surface.Shape.(*shape.Mesh); ok {
		return h.ChartFootprint(f, 0)
	}
	const step = 0x1p-10
	here, moved := h.UV(), *h
	side := func(along geom.Vec) geom.Vec {
		moved.Point = h.Point.AddScaled(along, step)
		there := moved.UV()
		du, dv := there.X-here.X, there.Y-here.Y
		return geom.V(du-math.Round(du), dv-math.Round(dv), 0).Scale(1 / step) // the step may cross a seam
	}
	return geom.Footprint{A: side(f.A), B: side(f.B), Coarse: f.Coarse}
}

// Curvatures returns the least and the most by which the smoothed normal turns in a unit of length, of a few
// directions and over about the given width. They are positive where the surface bulges towards Normal.
func (h *Hit) Curvatures(width float64) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	note := func(step, turn geom.Vec) {
		curvature := turn.Dot(step) / step.Len2()
		least, most = min(least, curvature), max(most, curvature)
	}
	switch s := h.Surface; {
	case s.smoothed:
		var corners, normals [3]geom.Vec
		corners[0], corners[1], corners[2] = s.facets.Corners(h.Local.Part)
		for i, at := range [3]geom.Vec2{{}, {X: 1}, {Y: 1}} {
			if normals[i] = s.Transform.Normal(s.facets.Smoothed(h.Local.Part, at)); normals[i].Dot(h.Shading) < 0 {
				normals[i] = normals[i].Neg()
			}
		}
		for i := range 3 {
			note(s.Transform.Forward.Dir(corners[(i+1)%3].Sub(corners[i])), normals[(i+1)%3].Sub(normals[i]))
		}
	case s.form == asItem || s.form == asBall:
		a, b := h.Normal.Tangents()
		var near Hit
		for _, along := range [2]geom.Vec{a, b} {
			ray := geom.Ray{Origin: h.Point.AddScaled(along.Add(h.Normal), width/4), Dir: h.Normal.Neg()}
			if !s.Intersect(ray, 0, width/2, &near) {
				return 0, 0
			}
			note(near.Point.Sub(h.Point), near.Shading.Sub(h.Shading))
		}
	}
	if !(least <= most) {
		return 0, 0
	}
	return least, most
}
