package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/lights"
)

const (
	// smallCrowd is the most lights that a visible point counts one by one.
	smallCrowd = 48

	// No cluster of a cut, and no shadow ray, stands for more than these shares of a point's light.
	clusterShare, rayShare = 1.0 / 16, 1.0 / 128
)

// A shaded cluster has had its shadow rays.
type shaded struct {
	lights.Cluster
	through geom.RGB
}

type cutScratch struct {
	parts     []lights.Cluster
	cut, next []shaded
	delegates []lights.Delegate
}

// lightCrowd counts the fixtures in a rig's tree.
func (t *Tracer) lightCrowd(r *rig) {
	at := t.direct.at
	switch {
	case at.Gather && t.Stage.Exact:
		t.pickLights(r, 1)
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
	offset := d.randomPoint(lightStreams).X
	d.standOff()
	for i := range n {
		u := (float64(i) + offset) / float64(n)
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
			t.sampleOnce(f, d.at.Seed.With(f.stream).With(uint64(i)).Vec2(), 1/(probability*float64(n)))
		}
	}
}

// lightCut counts all of a crowd, in clusters. Nothing in it is random, so a point looks the same from frame to frame.
func (t *Tracer) lightCut(r *rig) {
	d, c := &t.direct, &t.direct.cut
	if !t.reaches(&r.crowd[0]) {
		return
	}
	d.standOff()
	c.parts, c.cut = r.tree.Cut(&d.receiver, c.parts[:0]), c.cut[:0]
	for _, part := range c.parts {
		c.cut = append(c.cut, shaded{part, geom.Grey(1)})
	}
	level := t.cutLevel()
	t.shadeCut(r, level)
	// Where most lights are hidden, the rest deserve more care.
	if seen := t.cutLevel(); seen < level/2 {
		t.shadeCut(r, max(seen, level/16))
		level = seen
	}
	for i := range c.cut {
		switch part := &c.cut[i]; {
		case part.Close || part.Single && part.Weight() > level*clusterShare:
			t.light(&r.crowd[part.Light])
		case !part.Irradiance.IsBlack():
			d.add(part.Dir, part.Irradiance.Mul(part.through).Scale(1/(math.Pi*d.receiver.Cosine(part.Dir))), false)
		}
	}
}

// cutLevel returns the irradiance at the spot, as far as it is known.
func (t *Tracer) cutLevel() float64 {
	level, cut := float64(math.Pi*largestChannel(t.direct.sum)), t.direct.cut.cut
	for i := range cut {
		level += float64(cut[i].Weight() * cut[i].through.Max())
	}
	return level
}

// shadeCut divides the clusters that matter too much beside a level of light, and finds their shadows.
// It takes no hint from one ray about where to cast the next, which would favour light over shadow.
func (t *Tracer) shadeCut(r *rig, level float64) {
	c := &t.direct.cut
	c.next = c.next[:0]
	unseen := math.Inf(1) // the weight since the last ray
	for i := range c.cut {
		old := &c.cut[i]
		if old.through.IsBlack() {
			c.next, unseen = append(c.next, *old), math.Inf(1)
			continue
		}
		if c.parts = append(c.parts[:0], old.Cluster); old.Divisible(level * clusterShare) {
			c.parts = r.tree.Refine(&t.direct.receiver, &old.Cluster, level*clusterShare, c.parts[:0])
		}
		for j := range c.parts {
			part := &c.parts[j]
			// A run of very faint clusters shares one ray.
			if unseen += part.Weight(); unseen < level*rayShare/4 {
				c.next = append(c.next, shaded{*part, c.next[len(c.next)-1].through})
				continue
			}
			c.next, unseen = append(c.next, shaded{*part, t.clusterShadow(r, part, level*rayShare/part.Weight())}), 0
		}
	}
	c.cut, c.next = c.next, c.cut
}

// clusterShadow returns the share of a cluster's light that reaches the spot. Each ray stands for at most the given share.
func (t *Tracer) clusterShadow(r *rig, cluster *lights.Cluster, most float64) (through geom.RGB) {
	c := &t.direct.cut
	c.delegates = r.tree.Delegates(cluster, most, c.delegates[:0])
	for _, one := range c.delegates {
		through = through.AddScaled(t.centerShadow(&r.crowd[one.Light]), one.Share)
	}
	return through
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
