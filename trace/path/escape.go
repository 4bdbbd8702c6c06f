package path

import (
	"math"
	"slices"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
)

// An Escape is a path from a [Meter] that has left the scene.
type Escape struct {
	Dir      geom.Vec
	Weight   geom.RGB // times the radiance from Dir, it is the path's irradiance
	Straight bool     // a shadow ray would have gone the same way

	// Landing is where its first ray ended, if that is diffuse and so looks the same from other places. Otherwise it has no surface.
	Landing trace.Vertex
}

// Escape follows a path, and reports whether it leaves the scene. Without onward, one that has a landing ends there.
// The paths of one sequence are stratified.
func (m *Meter) Escape(sequence sampling.Seed, index int, onward bool) (Escape, bool) {
	w := m.walker
	dir := sampling.About(m.at.Normal, sampling.CosineHemisphere(sampling.Shuffled(uint32(index), sequence.With(turnStream))))
	path := trace.Scatter(geom.Ray{Origin: m.at.Point, Dir: dir}, m.inside, sequence.With(uint64(index)))
	found := w.Cast(path.Ray, math.Inf(1), path.Hidden, &w.hit)
	lands := found && w.isDiffuse(&path)
	if lands && !onward {
		return Escape{}, false
	}
	e := &m.escape
	*e = Escape{}
	if lands {
		e.Landing = trace.VertexAt(&w.hit, dir.Neg())
	}
	m.start(sequence, index)
	w.vertices[1], w.diffused, w.escaped = w.vertices[0], true, e
	w.arrive(&path, found, 1, new(radiance))
	w.escaped = nil
	return *e, !e.Weight.IsBlack()
}

// isDiffuse reports whether a path's ray comes through clear air to w.hit, which scatters and has no mirror or glass.
func (w *walker) isDiffuse(path *trace.PathState) bool {
	switch {
	case w.Scene.Hazy(true):
		return false
	case w.Scene.MatteOf(w.hit.Surface) != nil:
		return true
	}
	spare := *path
	w.shader.Reset()
	branches := w.shader.Shade(&w.hit, &spare, &w.at, nil)
	return len(branches) == 0 && slices.ContainsFunc(w.at.BSDF.Lobes, func(l bsdf.Lobe) bool { return l.Flags&bsdf.Diffuse != 0 })
}

// escape notes that a path has left the scene after so many bounces, the meter's own included.
func (w *walker) escape(path *trace.PathState, bounces int) {
	e, from := w.escaped, &w.vertices[bounces]
	e.Dir, e.Weight = path.Ray.Dir, from.throughput.Mul(path.Throughput).Scale(math.Pi/from.survival)
	e.Straight = bounces == 1 && (!path.Bent || !path.Reflected && !w.Scene.PathsFindCaustics())
}
