package bdpt

import (
	"math"

	"irradia/internal/geom"
	"irradia/scenes/world"
	"irradia/trace"
)

// join returns what the latest vertex of the camera's path reflects of a vertex of a light's.
func (w *Walker) join(p *subpath, other *vertex) (black geom.RGB) {
	v := &p.at
	if v.scatters > other.spare {
		return black
	}
	way := other.point.Sub(v.point)
	near := 1 / way.Len2()
	dir := way.Scale(math.Sqrt(near))
	if other.matte != nil && dir.Dot(other.normal) >= 0 {
		return black
	}
	here := w.towardLight(p, dir, false)
	if !(here.value.MaxAbs() > 0) {
		return black
	}
	there := w.towardCamera(other, nil, dir.Neg(), true)
	if !(there.value.MaxAbs() > 0) {
		return black
	}
	others := float64(power(here.forward*other.cosine(dir)*near)*other.others(there.back)) + float64(power(there.forward*v.cosine(dir)*near)*v.others(here.back))
	through := w.from(p, dir, other.hit.Lifted(dir.Neg()))
	return here.value.Mul(there.value).Mul(other.throughput).Mul(through).Scale(near / (1 + others))
}

// from returns the share of light that gets from a point along dir to the latest vertex of the camera's path.
func (w *Walker) from(p *subpath, dir, end geom.Vec) geom.RGB {
	w.probe.Reset()
	path := trace.Scatter(p.at.leave(dir), w.insideToward(&p.at, p.interaction, dir), 0)
	return w.between(&path, end)
}

// between returns the share of light that gets from a point to the start of a path, which it aims there.
// It passes what the path itself would pass unbent.
func (w *Walker) between(path *trace.PathState, end geom.Vec) geom.RGB {
	way := end.Sub(path.Ray.Origin)
	length := way.Len()
	path.Ray.Dir = way.Scale(1 / length)
	if path.Scattered { // else the camera may look through the back of an opaque surface
		w.sampler.ShadowRays++
		switch w.scene.World.Sight(path.Ray, length, path.Hidden) {
		case world.Blocked:
			return geom.RGB{}
		case world.Clear:
			return path.Inside.Absorbed(length)
		}
	}
crossing:
	for range mostSurfaces {
		length = end.Sub(path.Ray.Origin).Dot(path.Ray.Dir)
		if !w.sampler.Cast(path.Ray, length, path.Hidden, &w.probeHit) {
			return path.Throughput.Mul(path.Inside.Absorbed(length))
		}
		w.probeBranches = w.probe.Shade(&w.probeHit, path, &w.probed, w.probeBranches[:0])
		for i := range w.probeBranches {
			if next := &w.probeBranches[i]; !bends(path, next) {
				*path = *next
				continue crossing
			}
		}
		break
	}
	return geom.RGB{}
}
