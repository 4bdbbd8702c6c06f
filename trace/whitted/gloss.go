package whitted

import (
	"math"
	"math/bits"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes/world"
	"irradia/trace"
)

// A Coarse knows indirect light roughly and cheaply, which is enough behind a rough reflection.
type Coarse interface {
	// Behind returns the indirect light that the receivers of a ray from a vertex send along it.
	// Footprint is the size of a pixel at the vertex.
	Behind(t *Tracer, from *trace.Vertex, footprint float64, receivers []Receiver, seed sampling.Seed) geom.RGB
}

// A Guide knows where a scene is bright, and aims glossy rays there. It belongs to one tracer.
type Guide interface {
	// Prepare returns how much more a BSDF at a point reflects of the bright places than of all the rest,
	// and the part of that which its own rays would seldom find.
	Prepare(point geom.Vec, b *bsdf.BSDF, out geom.Vec) (gain, rare float64)
	Sample(u geom.Vec2) geom.Vec
	Density(dir geom.Vec) float64
}

// A Gloss is what a few rays have found of a camera sample's rough reflections and refractions.
// It is noisy, so it says enough of its main lobe for neighbours to share it.
type Gloss struct {
	Light  geom.RGB // it is part of the sample's Indirect
	Albedo geom.RGB // what Light would be under an even radiance of 1
	Mean   geom.RGB // Light over Albedo
	Rays   float64

	// Highlight is the noisy part of its direct light, if the tracer pools that.
	Highlight, MeanHighlight geom.RGB
	Share                    float64 // of all that the surface reflects

	Surface    *world.Surface // nil if no lobe shows
	Point, Dir geom.Vec       // Dir is the mirror's
	Alpha      float64
	Nearness   float64 // 1/distance, as a mean over the rays that one short ray cannot sway
}

// A glossRay leaves a rough mirror or rough glass that the camera sees.
type glossRay struct {
	path      trace.PathState
	from      trace.Vertex
	weight    geom.RGB
	footprint float64
}

const (
	// matteAlpha is the roughness from which a reflection is taken for a matte one.
	matteAlpha = 0.6

	// gatherBlur is the least roughness with which gloss shows the lights to a gather ray. A sharp lobe would
	// keep its energy too, but gather it from small lamps in rare, bright rays.
	gatherBlur = 0.3

	// faintMirror is the albedo below which a reflection is not always worth a ray, once a path has scattered.
	faintMirror = 0.25
)

// sortLobes makes receivers of the lobes of t.at that are matte enough, and leaves the others in t.glossy.
// It then blurs them for the lights.
func (t tree) sortLobes(path *trace.PathState) {
	at := &t.at
	t.glossy.Reset(at.BSDF.Geometric)
	refracts := false
	for i := range at.BSDF.Lobes {
		refracts = refracts || at.BSDF.Lobes[i].Flags == bsdf.Glossy|bsdf.Transmission
	}
	for i := range at.BSDF.Lobes {
		lobe := &at.BSDF.Lobes[i]
		albedo := lobe.Albedo(at.Out)
		// After one rough bounce, only rough glass and strong, sharp mirrors are worth another ray.
		matte := lobe.Roughness() >= matteAlpha || path.Scattered && (max(lobe.Roughness(), path.Blur) >= gatherBlur || albedo.Max() < faintMirror)
		if lobe.Flags&bsdf.Diffuse != 0 || matte && !refracts || t.allMatte {
			t.receive(path, lobe, albedo)
		} else {
			t.glossy.Lobes = append(t.glossy.Lobes, *lobe)
		}
		if lobe.Flags&bsdf.Glossy != 0 && lobe.Kind != bsdf.Sheen && path.Blur > 0 {
			blur(lobe, path.Blur, albedo, at.Out)
		}
	}
}

// blur roughens a lobe to at least alpha, and keeps its albedo. Glass is blurred far less: that is not
// reciprocal, and light which crosses both of its faces would come out a quarter too bright or too dim.
func blur(lobe *bsdf.Lobe, alpha float64, albedo geom.RGB, out geom.Vec) {
	if lobe.Kind == bsdf.RoughRefraction {
		alpha /= 2
	}
	if min(lobe.AlphaU, lobe.AlphaV) >= alpha {
		return
	}
	lobe.AlphaU, lobe.AlphaV = max(lobe.AlphaU, alpha), max(lobe.AlphaV, alpha)
	if albedo.Max() > faintMirror { // what a faint lobe loses would not show
		lobe.Weight = lobe.Weight.Mul(albedo.Over(lobe.Albedo(out)))
	}
}

// reflected returns the direct light that t.at sends back along a path, and notes the highlights that neighbours will share.
func (t tree) reflected(path *trace.PathState) geom.RGB {
	const sharp = 0.08 // alpha: such a highlight changes too fast from pixel to pixel
	if !t.Pools || path.Scattered || len(t.glossy.Lobes) == 0 || t.glossy.Lobes[0].Roughness() < sharp {
		return t.Reflected(&t.at, path)
	}
	all, noisy, nearness := t.ReflectedInTile(&t.at, path, &t.tile)
	if g := &t.out.Gloss; !noisy.IsBlack() {
		g.Highlight, g.Nearness = g.Highlight.Add(path.Throughput.Mul(noisy)), max(g.Nearness, nearness)
	}
	return all
}

// followGloss lets a path that has scattered go on from t.glossy by one ray.
func (t tree) followGloss(path *trace.PathState) {
	seed := path.Seed.With(trace.GlossStream)
	u := seed.Vec2()
	drawn, ok := t.glossy.Sample(t.at.Out, [3]float64{seed.With(0).Float(), u.X, u.Y})
	if !ok || path.Level >= trace.MaxBounces {
		return
	}
	next := t.shader.Scatter(&t.at, path, &drawn, seed.With(1))
	next.Throughput, next.Weight = path.Throughput.Mul(drawn.Weight), float64(path.Weight*drawn.Weight.Max()*geom.Square(drawn.Eta))
	next.Distance, next.Level, next.Blur = path.Distance+t.hit.T, path.Level+1, min(2*path.Blur, gatherBlur)
	next.Walk.Steps = path.Walk.Steps
	t.pending = append(t.pending, next)
}

// spreadGloss queues the rays that t.glossy needs: more where it is rough, and much of what the camera sees.
func (t tree) spreadGloss(path *trace.PathState) {
	at, alpha := &t.at, 0.0
	for i := range t.glossy.Lobes {
		alpha = max(alpha, t.glossy.Lobes[i].Roughness())
	}
	albedo, g := t.glossy.Albedo(at.Out), &t.out.Gloss
	if shown := path.Throughput.Mul(albedo); shown.Max() > g.Albedo.Max() {
		g.Surface, g.Point, g.Dir, g.Alpha = at.Surface, at.Point, path.Ray.Dir.Reflect(t.glossy.Lobes[0].Normal), alpha
	}
	g.Albedo = g.Albedo.Add(path.Throughput.Mul(albedo))
	share := albedo.Max() / max(at.BSDF.Albedo(at.Out).Max(), 1e-9) * min(path.Weight, 1)
	aimed, contrast := 0.0, 1.0
	g.Share = max(g.Share, share)
	if t.Guide != nil && t.glossy.Lobes[0].Flags&bsdf.Reflection != 0 && len(t.glossy.Lobes) == 1 {
		gain, rare := t.Guide.Prepare(at.Point, &t.glossy, at.Out)
		aimed = 0.8 * rare / (rare + 0.8)
		contrast = geom.Clamp(float64(math.Sqrt(gain)/2), 0.2, 2) // an even light needs few rays
		if !t.Pools && t.Count <= 1 {                             // but for the lobe's own noise, which no neighbour averages here
			contrast = max(contrast, 1)
		}
	}
	n := max(1, int(float64(t.GlossRays)/math.Sqrt(float64(max(t.Count, 1)))*contrast*math.Sqrt(share)*min(0.5+float64(8*alpha), 1)))
	n = 1 << (bits.Len(uint(n+n/2)) - 1)
	seed := path.Seed.With(trace.GlossStream)
	g.Rays = max(g.Rays, float64(n))
	for i := range n {
		u := sampling.Sobol(t.tile.Index*uint32(n)+uint32(i), t.tile.Sequence.With(uint64(path.Crossings)))
		drawn, ok := t.drawGloss(aimed, (float64(i)+seed.Float())/float64(n), u)
		if !ok {
			continue
		}
		next := t.shader.Scatter(at, path, &drawn, seed.With(uint64(i)))
		next.Blur = geom.Clamp(8*alpha, gatherBlur/4, gatherBlur)
		if t.tallies(path) {
			next.History = t.Tally.Scatter(path, at, &t.glossy, drawn.Dir)
		}
		weight := path.Throughput.Mul(drawn.Weight).Scale(1 / float64(n))
		t.gloss = append(t.gloss, glossRay{next, at.Vertex, weight, t.Scene.Footprint(path.Distance + t.hit.T)})
	}
}

// drawGloss samples t.glossy, or with the chance aimed the guide, and weighs the two by the balance heuristic.
func (t tree) drawGloss(aimed, lobe float64, u geom.Vec2) (drawn bsdf.Sample, ok bool) {
	if u.X < aimed {
		drawn = bsdf.Sample{Dir: t.Guide.Sample(geom.Vec2{X: u.X / aimed, Y: u.Y}), Flags: bsdf.Glossy | bsdf.Reflection, Eta: 1}
		drawn.Weight, drawn.PDF = t.glossy.EvalPDF(t.at.Out, drawn.Dir)
	} else {
		drawn, ok = t.glossy.Sample(t.at.Out, [3]float64{lobe, (u.X - aimed) / (1 - aimed), u.Y})
		if aimed == 0 || !ok {
			return drawn, ok
		}
		drawn.Weight = drawn.Weight.Scale(drawn.PDF)
	}
	density := geom.Lerp(drawn.PDF, t.Guide.Density(drawn.Dir), aimed)
	drawn.Weight = drawn.Weight.Scale(1 / density)
	return drawn, density > 0 && !drawn.Weight.IsBlack()
}

// startPixel numbers a sample within its tile of pixels, in Morton's order. The tile shares one
// sequence, so the rays of neighbours are stratified together and their mean is far quieter than each.
func (t *Tracer) startPixel(c *trace.CameraSample) {
	const side = 64
	x, y := uint32(c.Pixel.X), uint32(c.Pixel.Y)
	t.tile.Index, t.tile.Sequence = 0, t.Scene.PixelSeed(int(x/side), int(y/side)).With(uint64(c.Index+c.Count))
	for bit := range bits.Len(side - 1) {
		t.tile.Index |= (x>>bit&1 | y>>bit&1<<1) << (2 * bit)
	}
}

// traceGloss follows the queued rays. They end in coarse light, and so carry no noise of further bounces.
func (t *Tracer) traceGloss(g *Gloss) {
	roots := 0.0
	for i := range t.gloss {
		ray := &t.gloss[i]
		seen := t.gather(&ray.path)
		light := seen.Light.Add(seen.Sky)
		roots += 1 / (math.Sqrt(seen.Distance) * float64(len(t.gloss)))
		if t.Coarse != nil && len(seen.Receivers) > 0 {
			light = light.Add(t.Coarse.Behind(t, &ray.from, ray.footprint, seen.Receivers, ray.path.Seed))
		}
		g.Light = g.Light.Add(ray.weight.Mul(light))
		if t.Tally != nil {
			t.Tally.Indirect(ray.path.History, ray.weight.Mul(light))
		}
	}
	t.gloss, g.Mean, g.Nearness = t.gloss[:0], g.Light.Over(g.Albedo), max(g.Nearness, geom.Square(roots))
	g.MeanHighlight = g.Highlight.Over(g.Albedo)
}
