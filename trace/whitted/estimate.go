package whitted

import (
	"math/bits"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
	"irradia/trace/direct"
)

// An Estimate is the light that a camera's sample has found by a few walks. It is noisy, so it says enough for neighbours to share it.
type Estimate struct {
	Direct   geom.RGB // it is part of the sample's Light
	Indirect geom.RGB // and this of its Indirect
	Albedo   geom.RGB // about what their sum would be under an even radiance of 1; black if there were no walks

	// Of the part that shows most.
	Distance float64  // along the path from the camera
	Spread   float64  // how far before and behind that it lies
	Axis     geom.Vec // a surface's normal; zero in media and hair
}

// Estimates are those of one sample, by where its walks start.
type Estimates [3]Estimate

// The places in [Estimates].
const (
	InMedia = iota
	UnderSurfaces
	InHair
)

// Neighbours know the light of samples nearby.
type Neighbours interface {
	// Fill sets the light of an estimate, and reports whether enough of them are like it.
	Fill(kind int, e *Estimate) bool
}

// A queuedWalk leaves a vertex that the camera sees.
type queuedWalk struct {
	path      trace.PathState
	rival     rival
	from      trace.Vertex
	weight    float64
	footprint float64
	kind      int
}

// pointsPerWalk is the number of points in media, or under a surface, that are lit for each walk that goes on from one.
const pointsPerWalk = 2

// fibreWalks is the share of a pixel's walks that it takes in hair, whose own detail hides noise.
const fibreWalks = 1.0 / 4

// walksFor returns how many walks a camera's path gets, which is a power of two.
func (t *Tracer) walksFor(path *trace.PathState, share float64) int {
	n := max(int(float64(t.Walks)*share*min(path.Weight, 1))/max(t.Count, 1), 1)
	return 1 << (bits.Len(uint(n+n/2)) - 1)
}

// begin adds a part to one of the sample's estimates, and reports whether its light is yet to be found.
func (t tree) begin(kind int, part *Estimate) (unknown bool) {
	unknown = t.Neighbours == nil || !t.Neighbours.Fill(kind, part)
	t.walking()
	e := &t.out.Walked[kind]
	if part.Albedo.Max() > e.Albedo.Max() {
		e.Distance, e.Spread, e.Axis = part.Distance, part.Spread, part.Axis
	}
	e.Albedo = e.Albedo.Add(part.Albedo)
	t.found(kind, part.Direct, part.Indirect)
	return unknown
}

// found counts light that belongs to one of the camera's estimates.
func (t *Tracer) found(kind int, straight, indirect geom.RGB) {
	out := &t.viewed
	e := &out.Walked[kind]
	e.Direct, e.Indirect = e.Direct.Add(straight), e.Indirect.Add(indirect)
	out.Light, out.Indirect = out.Light.Add(straight), out.Indirect.Add(indirect)
}

// sequence returns the seed and the first index of a path's n points. The pixels of a tile share the sequence.
func (t *Tracer) sequence(path *trace.PathState, kind, n int) (seed sampling.Seed, first uint32) {
	return t.tile.Sequence.With(trace.WalkStream + uint64(kind)).With(uint64(path.Crossings)), t.tile.Index * uint32(n)
}

// walksOn reports whether a walk leaves point i of a path. Neighbours take turns, so that together they cover the sequence.
func (t *Tracer) walksOn(i, walks int) bool { return uint32(i/walks) == t.tile.Index%pointsPerWalk }

// lightPoint returns what number index of a sequence of vertices sends to the camera of the lights. The given share of them is left by walks.
func (t tree) lightPoint(at *trace.Interaction, path *trace.PathState, sequence sampling.Seed, index uint32, walked float64) geom.RGB {
	if !t.goesOn(0) {
		walked = 0
	}
	t.walker.vertex.Rival = direct.Rival{Chance: walked, Sequence: sequence, Index: index}
	quick := *path
	quick.Scattered = true // one of many lights will do
	return t.lightVertex(at, &quick)
}

// startWalk queues the walk that leaves the vertex which was just lit.
func (t tree) startWalk(kind int, at *trace.Interaction, path *trace.PathState) {
	w := t.walker
	r := &w.vertex.Rival
	if r.Chance == 0 {
		return
	}
	next := t.leave(at, path, sampling.Shuffled(r.Index, r.Sequence.With(trace.WalkStream)))
	weight := next.Throughput.MaxAbs()
	if !(weight > 0) {
		return
	}
	lamps := t.meetLamps(path).Scale(1 / r.Chance)
	t.found(kind, geom.RGB{}, lamps)
	if t.Tally != nil {
		next.History = t.Tally.Scatter(path, at, &at.BSDF, w.vertex.dir)
		t.Tally.Indirect(next.History, lamps)
	}
	first := len(w.solids)
	w.solids = append(w.solids, next.Inside...)
	next.Throughput, next.Inside = next.Throughput.Scale(1/weight), w.solids[first:]
	w.queued = append(w.queued, queuedWalk{next, w.vertex, at.Vertex, weight / r.Chance, t.Scene.Footprint(next.Distance), kind})
}

// traceWalks follows the queued walks. They end in coarse light.
func (t *Tracer) traceWalks() {
	w, habits := t.walker, t.Scene.Habits
	for i := range w.queued {
		walk := &w.queued[i]
		w.remember(&walk.rival, &walk.path)
		seen := t.gather(&walk.path)
		light, sky := seen.Light, seen.Sky
		if t.Coarse != nil && len(seen.Receivers) > 0 {
			light = light.Add(t.Coarse.Behind(t, &walk.from, walk.footprint, seen.Receivers, walk.path.Seed))
		}
		light = habits.Tone(habits.Limit(light)).Add(sky).Scale(walk.weight)
		t.found(walk.kind, geom.RGB{}, light)
		if t.Tally != nil {
			t.Tally.Indirect(walk.path.History, light)
		}
	}
	w.queued, w.solids = w.queued[:0], w.solids[:0]
}
