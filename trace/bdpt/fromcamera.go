package bdpt

import (
	"math"

	"irradia/internal/geom"
	"irradia/lights"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
)

// startCamera starts a path at the camera, and reports whether the sample has a ray.
func (w *Walker) startCamera(p *subpath, sample trace.CameraSample, numbers Numbers) bool {
	ray, _, ok := w.scene.CameraRay(&sample)
	p.start(new(p.shader.CameraPath(ray, sample.Seed)), numbers)
	p.sample, p.emitter = sample, nil
	return ok
}

// traceCamera returns the indirect light of one sample. Its path is joined to the
// vertices of one path from a light, and merged with those in a grid, which may be nil.
func (w *Walker) traceCamera(sample trace.CameraSample, numbers Numbers, others []vertex, near *grid) (sum geom.RGB) {
	p := &w.camera
	if !w.startCamera(p, sample, numbers) {
		return sum
	}
	for w.advance(p) {
		light := w.sampleLights(p)
		for i := range others {
			light = light.Add(w.join(p, &others[i]))
		}
		if near != nil && p.at.merge > 0 {
			light = light.Add(w.mergeNear(p, near))
		}
		sum = sum.Add(p.at.throughput.Mul(light))
	}
	return sum.Add(p.seen)
}

// counts reports whether light that the camera's path takes in, after so many scatterings, is for this package to find.
func (s *Scene) counts(scatters int, bent, glow bool) bool {
	return scatters <= s.mostScatters(glow) && (scatters > 1 || bent || !s.leftToPath(glow))
}

// meetLamps adds the light of the lamps on the edge that a path has begun, and of the sky if its ray has found nothing.
// Lamps are dimmed as their own samples would be.
func (w *Walker) meetLamps(p *subpath, found bool) {
	s, hit := w.scene, &p.at.hit
	if !found {
		w.meetGlow(p, s.Sky(p.Ray.Dir), nil)
	}
	if !p.fresh || !s.HasLamps() || !s.counts(p.scatters, p.bent, false) {
		return
	}
	length, dir := math.Inf(1), p.Ray.Dir
	if found && hit.Surface.Opaque && hit.Surface.Flags&scenes.NoShadow == 0 {
		length = hit.T
	}
	s.LampsAlong(p.Ray, length, func(own *direct.Light, _ geom.RGB, dist float64) {
		if l := s.lights.of[own]; !l.delta {
			radiance, _ := lights.SampledRadiance(l.lamp, p.Ray)
			seen := radiance.Mul(w.sampler.Shadow(own, &p.from, p.Inside, dir, dist))
			p.seen = p.seen.AddScaled(p.lampWeight.Mul(seen), w.weightOfMeeting(p, l, dist, radiance))
		}
	})
}

// meetGlow adds the glow of a surface that a path has met, or of the sky if hit is nil.
func (w *Walker) meetGlow(p *subpath, glow geom.RGB, hit *world.Hit) {
	if s := w.scene; !glow.IsBlack() && s.counts(p.scatters, p.bent, true) {
		p.seen = p.seen.AddScaled(p.Throughput.Mul(glow), w.weightOfMeeting(p, s.lights.of[s.ProxyAt(hit)], p.edge, glow))
	}
}

// weightOfMeeting returns the weight of a path that has met a light, which may be nil, at dist along its edge.
func (w *Walker) weightOfMeeting(p *subpath, l *light, dist float64, radiance geom.RGB) float64 {
	if l == nil {
		return 1
	}
	others := float64(p.further * power(w.scene.density(l.emitter, p.from.Point, p.Ray.Dir.Neg(), dist, radiance)))
	if p.join > 0 {
		others += float64(p.join * power(w.sampledDensity(l, p.from.Point, p.Ray.Dir)))
	}
	return 1 / (1 + others)
}

// sampleLights returns what the latest vertex of the camera's path reflects of the lights.
func (w *Walker) sampleLights(p *subpath) (sum geom.RGB) {
	set := &w.scene.lights
	if !w.scene.counts(p.at.scatters, false, true) && !w.scene.counts(p.at.scatters, false, false) {
		return sum
	}
	u := p.pair(lampPair)
	for _, l := range set.each {
		sum = sum.Add(w.sampleLight(p, l, 1, u))
	}
	if set.tree != nil {
		w.receiver.Point = p.at.point
		if leaf, chance := set.tree.Pick(&w.receiver, p.pair(pickPair).X); chance > 0 {
			sum = sum.Add(w.sampleLight(p, set.clustered[leaf], chance, u))
		}
	}
	return sum
}

// sampleLight returns what the latest vertex reflects of a light, which it has chosen with some chance.
func (w *Walker) sampleLight(p *subpath, l *light, chance float64, u geom.Vec2) (black geom.RGB) {
	s, v := w.scene, &p.at
	if !s.counts(v.scatters, false, l.proxy) {
		return black
	}
	w.receiver.Point = v.point
	sample := w.sample(l, u)
	if sample.Weight.IsBlack() {
		return black
	}
	dir := sample.Dir
	t := w.towardLight(p, dir, !l.proxy)
	if t.value.IsBlack() {
		return black
	}
	var radiance, through geom.RGB
	if l.proxy {
		radiance, through = w.glowAlong(p, l, dir)
	} else {
		through = w.sampler.Shadow(l.Light, &p.interaction.Vertex, w.insideToward(v, p.interaction, dir), dir, sample.Dist)
	}
	if through.IsBlack() {
		return black
	}
	density, met := 1.0, 0.0
	if !l.delta {
		density, met = l.lamp.Density(&w.receiver, dir), t.forward
	}
	if !l.proxy {
		radiance = sample.Weight.Scale(density)
	}
	density *= chance
	if !(density > 0) {
		return black
	}
	emitted := s.density(l.emitter, v.point, dir.Neg(), sample.Dist, radiance)
	others := power(met/density) + float64(power(emitted*v.cosine(dir)/density)*v.others(t.back))
	return t.value.Mul(radiance).Mul(through).Scale(1 / (density * (1 + others)))
}

// glowAlong returns the glow that a proxy stands for along dir from the latest vertex, and the share of it that arrives.
func (w *Walker) glowAlong(p *subpath, l *light, dir geom.Vec) (glow, through geom.RGB) {
	s, ray, hit := w.scene, p.at.leave(dir), &w.probeHit
	end := ray.At(trace.Horizon)
	switch {
	case l.surface == nil:
		glow = s.Sky(dir)
	case l.surface.Intersect(ray, 0, math.Inf(1), hit) && s.ProxyAt(hit) == l.Light:
		glow, end = w.probe.Glow(hit, dir), hit.Lifted(dir.Neg())
	}
	if glow.IsBlack() {
		return glow, through
	}
	return glow, w.from(p, dir, end)
}
