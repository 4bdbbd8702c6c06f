package whitted

import (
	"slices"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/scenes/world"
	"irradia/trace"
)

// A shading is how an opaque surface shows to a gather ray. Shading costs several times as much as casting
// a ray, and a fan averages hundreds of hits, so the next rays that meet the same patch share one.
type shading struct {
	surface     *world.Surface
	from        *trace.Vertex
	dir, normal geom.Vec // of the ray that was shaded, and at its hit

	simple       bool // it only glows and reflects, with no strong mirror; else the rest is not set
	matte        trace.Matte
	gloss, alpha float32   // as in a [Receiver]
	lambert      bool      // it answers the lights as its matte does
	lobes        bsdf.BSDF // or else by these
}

// serves reports whether a hit lies on the same patch, as seen from the same vertex.
func (sh *shading) serves(hit *world.Hit, ray *geom.Ray, from *GatherRay) bool {
	const near, alike = 0.95, 0.9 // cosines, between rays and between normals
	return sh.surface == hit.Surface && sh.from == from.From && sh.dir.Dot(ray.Dir) >= near && sh.normal.Dot(hit.Shading) >= alike
}

// shadings are those of one batch.
type shadings struct {
	all    []shading
	latest [16]*shading // by the low bits of the surface's index
}

// reset makes room for so many, which then never move.
func (s *shadings) reset(most int) {
	s.all = slices.Grow(s.all[:0], most)
	clear(s.latest[:])
}

// shadingAt returns the shading of a hit in clear air, or nil if it must be shaded in full.
func (t *Tracer) shadingAt(hit *world.Hit, ray *geom.Ray, from *GatherRay) *shading {
	surface, shadings := hit.Surface, &t.batch.shadings
	if !surface.Opaque || t.Scene.MayShine(surface) {
		return nil
	}
	latest := &shadings.latest[int(surface.Index)%len(shadings.latest)]
	if sh := *latest; sh == nil || !sh.serves(hit, ray, from) {
		shadings.all = shadings.all[:len(shadings.all)+1]
		sh = &shadings.all[len(shadings.all)-1]
		sh.surface, sh.from, sh.dir, sh.normal = surface, from.From, ray.Dir, hit.Shading
		sh.simple, *latest = t.fillShading(sh, hit, ray), sh
	}
	if !(*latest).simple {
		return nil
	}
	return *latest
}

// fillShading fills a shading, and reports whether it is simple.
func (t *Tracer) fillShading(sh *shading, hit *world.Hit, ray *geom.Ray) bool {
	at, path := &t.at, t.gatherPath(ray, 0)
	branches := t.shader.Shade(hit, &path, at, t.pending)[len(t.pending):]
	mirrorAsGloss := at.Physical && t.Scene.MirrorsHideLights()
	if len(at.Subsurface) > 0 || len(branches) > 0 && !mirrorAsGloss {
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
	sh.matte, sh.gloss, sh.alpha = trace.Matte{Albedo: sum.Weight, Glow: at.Emitted}, sum.Gloss, sum.Alpha
	sh.lambert = !t.Scene.HasSampledLights() || len(branches) == 0 && at.Direct.Plain()
	if lobes := sh.lobes.Lobes[:0]; !sh.lambert {
		sh.lobes = *at.Direct
		sh.lobes.Lobes = append(lobes, at.Direct.Lobes...)
	}
	// POV-Ray's finishes lie in the shader's scratch, and would not last.
	return sh.lambert || at.Direct == &at.BSDF
}
