package whitted

import (
	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/scenes/world"
	"irradia/trace"
)

// A look is how an opaque surface shows to a gather ray. Shading costs several times as much as casting
// a ray, and a fan averages hundreds of hits, so the next rays that meet the same patch take the same look.
type look struct {
	surface     *world.Surface
	from        *trace.Vertex
	dir, normal geom.Vec // of the ray that was shaded, and at its hit

	simple       bool // it only glows and reflects, with no strong mirror; else the rest is not set
	matte        trace.Matte
	gloss, alpha float32   // as in a [Receiver]
	lambert      bool      // it answers the lights as its matte does
	lobes        bsdf.BSDF // or else by these
}

// looks are those of one batch.
type looks struct {
	all    []look
	latest [16]*look // by the low bits of the surface's index
}

// reset makes room for so many, which then never move.
func (l *looks) reset(most int) {
	l.all = resized(l.all[:cap(l.all)], max(most, cap(l.all)))[:0]
	clear(l.latest[:])
}

// lookAt returns the look of a hit in clear air, or nil if it must be shaded in full.
func (t *Tracer) lookAt(hit *world.Hit, ray *geom.Ray, from *GatherRay) *look {
	const near, alike = 0.95, 0.9 // cosines, between rays and between normals
	surface, looks := hit.Surface, &t.batch.looks
	if !surface.Opaque || t.Scene.MayShine(surface) {
		return nil
	}
	latest := &looks.latest[int(surface.Index)%len(looks.latest)]
	if l := *latest; l == nil || l.surface != surface || l.from != from.From || l.dir.Dot(ray.Dir) < near || l.normal.Dot(hit.Shading) < alike {
		looks.all = looks.all[:len(looks.all)+1]
		l = &looks.all[len(looks.all)-1]
		l.surface, l.from, l.dir, l.normal = surface, from.From, ray.Dir, hit.Shading
		l.simple, *latest = t.shadeLook(l, hit, ray), l
	}
	if !(*latest).simple {
		return nil
	}
	return *latest
}

// shadeLook fills a look, and reports whether it is simple.
func (t *Tracer) shadeLook(l *look, hit *world.Hit, ray *geom.Ray) bool {
	at, path := &t.at, t.gatherPath(ray, 0)
	branches := t.shader.Shade(hit, &path, at, t.pending)[len(t.pending):]
	if len(at.Subsurface) > 0 || len(branches) > 0 && !(at.Physical && t.Scene.MirrorsHideLights()) {
		return false
	}
	var sum Receiver
	for i := range branches {
		if !branches[i].Reflected || branches[i].Throughput.Max() >= faintMirror {
			return false
		}
		sum.addGloss(branches[i].Throughput, 0)
	}
	for i := range at.BSDF.Lobes {
		lobe := &at.BSDF.Lobes[i]
		if lobe.Flags&bsdf.Transmission != 0 {
			return false
		}
		albedo := lobe.Albedo(at.Out)
		sum.add(lobe, albedo)
		if lobe.Flags&bsdf.Glossy != 0 && lobe.Kind != bsdf.Sheen {
			blur(lobe, path.Blur, albedo, at.Out)
		}
	}
	l.matte, l.gloss, l.alpha = trace.Matte{Albedo: sum.Weight, Glow: at.Emitted}, sum.Gloss, sum.Alpha
	l.lambert = !t.Scene.HasSampledLights() || len(branches) == 0 && at.Direct.Plain()
	if lobes := l.lobes.Lobes[:0]; !l.lambert {
		l.lobes = *at.Direct
		l.lobes.Lobes = append(lobes, at.Direct.Lobes...)
	}
	// POV-Ray's finishes lie in the shader's scratch, and would not last.
	return l.lambert || at.Direct == &at.BSDF
}
