package bdpt

import (
	"image"
	"math"

	"irradia/internal/film"
	"irradia/internal/geom"
	"irradia/lights"
	"irradia/scenes"
	"irradia/trace"
)

// traceLight follows a path from a light. It appends its vertices, and what the camera sees of them.
func (w *Walker) traceLight(numbers Numbers, vertices []vertex, splats []film.Splat) ([]vertex, []film.Splat) {
	p := &w.light
	for lit := w.startLight(p, numbers); lit && w.advance(p); {
		vertices = append(vertices, p.at)
		if splat := w.joinCamera(p); !splat.Light.IsBlack() {
			splats = append(splats, splat)
		}
	}
	return vertices, splats
}

// startLight starts a path at one of the lights, if there are any. Its first edge meets what a shadow ray would.
func (w *Walker) startLight(p *subpath, numbers Numbers) bool {
	set := &w.scene.lights
	if set.choice == nil {
		return false
	}
	u := numbers.Pair(0, sourcePair)
	chosen, _ := set.choice.Pick(u.X)
	e := set.emitters[chosen]
	photon := w.emit(e, numbers.Pair(0, placePair), numbers.Pair(0, aimPair), u.Y)
	state := trace.Scatter(photon.Ray, e.inside, 0)
	state.Throughput = photon.Power.Scale(1 / e.chance)
	if !e.proxy {
		state.Hidden = scenes.NoShadow
	}
	p.start(&state, numbers)
	p.emitter = e
	if e.Source != nil {
		p.total = photon.Behind
	}
	return true
}

// rivalsOfLight weighs a path's first edge against sampling its light from the edge's end, and against meeting that by chance.
func (w *Walker) rivalsOfLight(p *subpath) rivals {
	e, point, toward := p.emitter, p.at.point, p.first.Dir.Neg()
	l := e.light
	var radiance geom.RGB
	w.receiver.Point = point
	switch {
	case e.proxy:
		l = nil
		if e.surface.Intersect(p.at.leave(toward), 0, math.Inf(1), &w.probeHit) {
			l = w.scene.lights.of[w.scene.ProxyAt(&w.probeHit)]
		}
	case e.delta:
		radiance = w.sample(l, geom.Vec2{X: 0.5, Y: 0.5}).Weight
	default:
		radiance, _ = lights.SampledRadiance(l.lamp, geom.Ray{Origin: point, Dir: toward})
	}
	density := w.scene.density(e, point, p.first.Dir, p.total, radiance)
	r := rivals{join: power(w.sampledDensity(l, point, toward) / density)}
	if !e.delta {
		r.further = 1 / power(density)
	}
	return r
}

// joinCamera returns what the camera sees of the latest vertex of a light's path.
func (w *Walker) joinCamera(p *subpath) (black film.Splat) {
	s, v := w.scene, &p.at
	if v.direct || !s.CanAim() {
		return black
	}
	var sample trace.CameraSample
	if s.Camera.Lens.Radius != 0 {
		sample = s.LensSample(geom.Vec2{}, p.pair(pickPair))
	}
	if !s.AimAt(v.point, &sample) {
		return black
	}
	ray, _, _ := s.CameraRay(&sample)
	dist, dir := v.point.Sub(ray.Origin).Dot(ray.Dir), ray.Dir.Neg()
	t := w.towardCamera(v, p.interaction, dir, false)
	if t.value.IsBlack() || !(dist > 0) {
		return black
	}
	path := w.probe.CameraPath(ray, 0)
	through := w.between(&path, v.hit.Lifted(dir))
	if through.IsBlack() {
		return black
	}
	share := s.Importance(&sample, ray, dist) / w.lightPaths
	weight := 1 / (1 + float64(power(share*v.cosine(dir))*v.others(t.back)))
	return film.Splat{Pixel: image.Pt(int(sample.Pixel.X), int(sample.Pixel.Y)), Light: v.throughput.Mul(t.value).Mul(through).Scale(share * weight)}
}
