package pretrace

import (
	"math"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
)

// A term is a part of the radiance along one ray of a fan:
//
//	light + albedo × (the light of the deep record source, one generation earlier)
//
// Terms hold for every generation, so a further bounce needs no rays.
type term struct {
	light, albedo rgb32
	nearness      float32    // 1 over the distance to the ray's first hit; set in its first term
	offset        [2]float32 // of the hit from source, along its tangents
	source        int32      // -1 for none
	ray           uint16
	delay         uint16 // the bounces that the term has taken beyond the ray's first hit
}

type rgb32 struct{ r, g, b float32 }

func narrow(c geom.RGB) rgb32 { return rgb32{float32(c.R), float32(c.G), float32(c.B)} }

func (c rgb32) wide() geom.RGB { return geom.RGB{R: float64(c.r), G: float64(c.g), B: float64(c.b)} }

// A gatherer traces fans. Each goroutine has its own.
type gatherer struct {
	tracer     *trace.Tracer
	stage      *trace.Stage
	grain      grain // of the fan's origin
	probe      probe // scratch: most probes are not kept
	fan        fan
	seen       []sighting
	terms      []term
	strays     []stray
	lastSource int // -1 at the start of a fan
	links      []link
	linkOf     []int32 // by deep record, its place in links
}

// A stray is a hit that no deep record serves. Its path goes on by one more ray.
type stray struct {
	at    trace.Receiver // Weight is that of the whole path
	seed  sampling.Seed
	delay int
}

// follow traces ray i of the fan and appends its terms, up to the given number of bounces.
func (g *gatherer) follow(from *trace.Receiver, i int, seed sampling.Seed, deep *cache.Generation, bounces int) {
	if g.fan.rays[i].share == 0 {
		return
	}
	seed = seed.With(uint64(i))
	sample := g.tracer.Gather(from, g.fan.rays[i].dir, seed)
	g.terms = append(g.terms, term{light: narrow(sample.Light), nearness: float32(1 / sample.Distance), source: -1, ray: uint16(i)})
	if bounces == 1 {
		return
	}
	g.link(sample.Receivers, from.Normal, seed, deep)
	for len(g.strays) > 0 {
		s := g.strays[len(g.strays)-1]
		g.strays = g.strays[:len(g.strays)-1]
		dir := sampling.About(s.at.Normal, sampling.CosineHemisphere(s.seed.Vec2()))
		sample = g.tracer.Gather(&s.at, dir, s.seed.With(0))
		light := s.at.Weight.Mul(g.stage.Tone(g.stage.Limit(sample.Light)))
		g.terms = append(g.terms, term{light: narrow(light), source: -1, ray: uint16(i), delay: uint16(s.delay)})
		if s.delay+1 < min(bounces, maxDelay) {
			for j := range sample.Receivers {
				r := &sample.Receivers[j]
				r.Weight = s.at.Weight.Mul(g.stage.Tone(r.Weight))
			}
			g.link(sample.Receivers, s.at.Normal, s.seed, deep)
		}
	}
}

const (
	maxDelay = 64  // ends a path between surfaces that absorb nothing
	faint    = 0.1 // strays that weigh less play Russian roulette
	blur     = 0.2 // grains by which a hit is scattered, so that no record has a sharp edge
)

// link lights from deep records the receivers of the ray whose term came last. It left a surface with the normal from.
func (g *gatherer) link(receivers []trace.Receiver, from geom.Vec, seed sampling.Seed, deep *cache.Generation) {
	last := len(g.terms) - 1
	ray, delay := g.terms[last].ray, g.terms[last].delay
	for j := range receivers {
		r := &receivers[j]
		seed = seed.With(1)
		if glow := g.tracer.EmittedOnce(r, seed); !glow.IsBlack() {
			g.terms = append(g.terms, term{light: narrow(r.Weight.Mul(g.stage.Tone(glow))), source: -1, ray: ray, delay: delay + 1})
		}
		source := g.source(r, g.grain.at(r, from), seed, deep)
		if source < 0 {
			// Sharing the chance among the receivers keeps paths from multiplying.
			if chance := min(r.Weight.Max()/faint, 1) / float64(len(receivers)); seed.With(2).Float() < chance {
				g.strays = append(g.strays, stray{*r, seed.With(3), int(delay) + 1})
				g.strays[len(g.strays)-1].at.Weight = r.Weight.Scale(1 / chance)
			}
			continue
		}
		if g.terms[last].source >= 0 {
			last, g.terms = len(g.terms), append(g.terms, term{ray: ray, delay: delay})
		}
		t, record := &g.terms[last], &deep.Records[source]
		offset := r.Point.Sub(record.Point)
		t.albedo, t.source = narrow(r.Weight), int32(source)
		t.offset = [2]float32{float32(offset.Dot(record.Light.U)), float32(offset.Dot(record.Light.V))}
	}
}

// source returns the deep record that lights a hit, or -1. The fan's last one
// often will do, and trying it first saves 3% of a render.
func (g *gatherer) source(hit *trace.Receiver, grain float64, seed sampling.Seed, deep *cache.Generation) int {
	const near = 0.5 // grains
	spot := spotOf(hit)
	if g.lastSource >= 0 {
		if r := &deep.Records[g.lastSource]; r.Point.Sub(hit.Point).Len2() < geom.Square(near*grain) && r.Serves(&spot) {
			return g.lastSource
		}
	}
	g.lastSource = deep.Closest(&spot, hit.Point.AddScaled(scatter(seed), grain*blur), grain*grainsApart)
	return g.lastSource
}

// scatter turns a seed into a point of the cube from -1 to 1.
func scatter(seed sampling.Seed) geom.Vec {
	return geom.V(float64(int16(seed)), float64(int16(seed>>16)), float64(int16(seed>>32))).Scale(0x1p-15)
}

// sight sums terms into one sighting for each ray of the fan, for the given generation.
func (g *gatherer) sight(earlier *bounced, generation int, lists ...[]term) []sighting {
	g.seen = append(g.seen[:0], make([]sighting, len(g.fan.rays))...)
	for _, terms := range lists {
		for i := range terms {
			t := &terms[i]
			s := &g.seen[t.ray]
			s.radiance = s.radiance.Add(earlier.radiance(t, generation))
			s.nearness += float64(t.nearness)
		}
	}
	for i := range g.seen {
		s := &g.seen[i]
		if s.radiance = g.stage.Limit(s.radiance); !(s.radiance.Luminance() < math.MaxFloat32) {
			s.radiance = geom.RGB{} // one NaN would spread to every record
		}
	}
	return g.seen
}

func spotOf(r *trace.Receiver) cache.Spot {
	return cache.Spot{Point: r.Point, Normal: r.Normal, Geometric: r.Geometric, Sheet: uint32(r.Surface.ID)}
}
