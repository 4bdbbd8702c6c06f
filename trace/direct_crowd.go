package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/lights"
)

const (
	// smallCrowd is the most lights that a visible point counts one by one.
	smallCrowd = 48

	// A cut is refined until no cluster has more than these shares of the light:
	// where it is lit as its neighbours are, where they are all hidden, and at a shadow's edge.
	evenShare, hiddenShare, edgeShare = 1.0 / 24, 1.0 / 12, 1.0 / 96
)

// A shaded cluster has had its shadow ray.
type shaded struct {
	lights.Cluster
	through geom.RGB
}

type cutScratch struct {
	parts     []lights.Cluster
	cut, next []shaded
}

// lightCrowd counts the fixtures in a rig's tree.
func (t *Tracer) lightCrowd(r *rig) {
	at := t.direct.at
	switch {
	case at.Gather:
		t.pickLights(r, 3)
	case t.Stage.Exact && (len(r.crowd) > smallCrowd || t.Stage.ByPower):
		t.pickLights(r, 8)
	case t.Stage.ByPower:
		t.pickLights(r, 64)
	case len(r.crowd) <= smallCrowd:
		for i := range r.crowd {
			t.light(&r.crowd[i])
		}
	default:
		t.lightCut(r)
	}
}

// pickLights counts n stratified choices, one sample of each.
func (t *Tracer) pickLights(r *rig, n int) {
	d := &t.direct
	seed := d.at.Seed.With(lightStreams)
	d.standOff()
	for i := range n {
		u := (float64(i) + seed.Float()) / float64(n)
		var light int
		var probability float64
		if t.Stage.ByPower {
			light, probability = r.tree.PickByPower(u)
		} else {
			light, probability = r.tree.Pick(&d.receiver, u)
		}
		switch f := &r.crowd[light]; {
		case probability == 0 || !t.reaches(f):
		case f.source != nil:
			t.lightSource(f, 1/(probability*float64(n)))
		default:
			t.sampleLamp(f, seed.With(uint64(i)), 1, 1/(probability*float64(n)))
		}
	}
}

// lightCut counts all of a crowd, in clusters that each cast one shadow ray.
// Nothing in it is random, so a point looks the same from frame to frame.
func (t *Tracer) lightCut(r *rig) {
	d, c := &t.direct, &t.direct.cut
	if !t.reaches(&r.crowd[0]) {
		return
	}
	d.standOff()
	c.parts, c.cut = r.tree.Cut(&d.receiver, c.parts[:0]), c.cut[:0]
	total := 0.0
	for _, part := range c.parts {
		total += part.Weight()
		c.cut = append(c.cut, shaded{Cluster: part})
	}
	others := float64(math.Pi * largestChannel(d.sum))
	level := total + others
	for round := range 3 {
		if !t.refineCut(r, level, round == 0) {
			break
		}
		level = others
		for i := range c.cut {
			level += float64(c.cut[i].Weight() * c.cut[i].through.Max())
		}
		level = max(level, total/8)
	}
	for i := range c.cut {
		switch part := &c.cut[i]; {
		case part.Close || part.Single && part.Weight() > level*evenShare:
			t.light(&r.crowd[part.Light])
		case !part.Irradiance.IsBlack():
			d.add(part.Dir, part.Irradiance.Mul(part.through).Scale(1/(math.Pi*d.receiver.Cosine(part.Dir))), false)
		}
	}
}

// refineCut divides the clusters that matter too much beside the level of
// light, and finds the new ones' shadows. It reports whether anything changed.
func (t *Tracer) refineCut(r *rig, level float64, first bool) (changed bool) {
	c := &t.direct.cut
	c.next = c.next[:0]
	unseen := math.Inf(1) // the weight since the last ray
	for i := range c.cut {
		old, limit := &c.cut[i], float64(level*evenShare)
		switch {
		case first:
		case differs(old.through, c.cut[max(i-1, 0)].through) || differs(old.through, c.cut[min(i+1, len(c.cut)-1)].through):
			limit = float64(level * edgeShare)
		case old.through.IsBlack():
			limit = float64(level * hiddenShare)
		}
		switch {
		case old.Divisible(limit):
			c.parts = r.tree.Refine(&t.direct.receiver, &old.Cluster, limit, c.parts[:0])
		case first:
			c.parts = append(c.parts[:0], old.Cluster)
		default:
			c.next = append(c.next, *old)
			continue
		}
		changed = true
		for _, part := range c.parts {
			// A run of very faint clusters shares one ray.
			if unseen += part.Weight(); unseen < level*edgeShare/8 {
				c.next = append(c.next, shaded{part, c.next[len(c.next)-1].through})
				continue
			}
			c.next, unseen = append(c.next, shaded{part, t.centerShadow(&r.crowd[part.Light])}), 0
		}
	}
	c.cut, c.next = c.next, c.cut
	return changed
}

// centerShadow returns the share of light that gets from a fixture's middle to the spot.
func (t *Tracer) centerShadow(f *fixture) geom.RGB {
	way := f.body.Center.Sub(t.direct.at.Point)
	dist := way.Len()
	switch {
	case dist <= f.body.Radius:
		return geom.Grey(1)
	case f.emitter != nil:
		return t.unhidden(f.emitter, way.Scale(1/dist), dist-f.body.Radius)
	}
	return t.shadow(f, way.Scale(1/dist), dist-f.body.Radius)
}
