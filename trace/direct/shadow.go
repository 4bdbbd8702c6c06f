package direct

import (
	"irradia/internal/geom"
	"irradia/lights"
	"irradia/scenes/world"
	"irradia/trace"
)

// shadow returns the share of a light that reaches the vertex from dist along dir.
func (s *Sampler) shadow(l *Light, dir geom.Vec, dist float64) geom.RGB {
	// A tilted normal must not bring light through a physical surface. Lobes see to that themselves.
	if !s.listing && s.Scene.Settings.Physical && dir.Dot(s.Geometric) < 0 {
		return geom.RGB{}
	}
	if l.emitter != nil {
		return s.glowSeen(l, dir, dist)
	}
	if l.Window != nil {
		if !l.Window.Intersect(geom.Ray{Origin: s.Lifted(dir), Dir: dir}, dist, 0, &s.hit) {
			return geom.RGB{}
		}
		dist = s.hit.T
	}
	if dist <= 0 || l.Source != nil && l.Source.Kind == lights.Fill {
		return geom.Grey(1)
	}
	return s.transmittance(l, dir, dist)
}

func (s *Sampler) transmittance(l *Light, dir geom.Vec, dist float64) geom.RGB {
	q := trace.ShadowQuery{Inside: s.inside, Media: s.hazy, Atmosphere: l.Source == nil || l.Source.Attenuated}
	if p := s.Scene.Photons(); p != nil && p.collects(s.Surface) {
		s.focusing = focusing{p, &l.Light}
		q.Focusing = &s.focusing
	}
	return s.Transmittance(&s.Vertex, dir, dist, &q)
}

// shadows is [Sampler.shadow] for up to a batch of samples. The list is valid until the next.
func (s *Sampler) shadows(l *Light, samples []lights.Sample) []geom.RGB {
	n := len(samples)
	batched := n > 1 && s.plain(l)
	if batched {
		for i := range samples {
			s.segments[i] = s.segmentTo(l, samples[i].Dir, samples[i].Dist)
		}
		s.SightAll(s.segments[:n], s.sights[:n])
	}
	for i := range samples {
		switch sample := &samples[i]; {
		case !batched || s.sights[i] == world.Veiled || sample.Dir.Dot(s.Geometric) < 0:
			s.throughs[i] = s.shadow(l, sample.Dir, sample.Dist)
		case s.sights[i] == world.Clear:
			s.throughs[i] = geom.Grey(1)
		default:
			s.throughs[i] = geom.RGB{}
		}
	}
	return s.throughs[:n]
}

// plain reports whether only surfaces stand between a light and the front of the vertex, so that a shadow ray's sight says all.
func (s *Sampler) plain(l *Light) bool {
	switch {
	case s.hazy || len(s.inside) > 0 || l.Window != nil || !s.Scene.Has(trace.Shadows):
		return false
	case l.emitter != nil:
		return l.emitter.even && s.Scene.Settings.Physical
	}
	return l.Source == nil || l.Source.Kind != lights.Fill
}

// segmentTo returns the shadow ray to a plain light.
func (s *Sampler) segmentTo(l *Light, dir geom.Vec, dist float64) world.Segment {
	if l.emitter != nil {
		dist = float64(dist * shortOfEmitter)
	}
	return s.ShadowSegment(dir, dist)
}
