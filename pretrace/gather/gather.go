// Package gather estimates the light that arrives at one point.
//
// A [Fan] of rays is laid out from a fixed [Table], with extra rays aimed at
// each [Target]. A [Gatherer] traces them into terms, which hold the direct
// light at each hit and name the deep record that gives its indirect light.
// [Bounces] turns terms into radiance for any number of bounces, and
// [Fan.Integrate] turns that into a mean with gradients and a noise estimate.
package gather

import (
	"math"
	"slices"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/whitted"
)

// A Term is a part of the radiance along one ray of a fan:
//
//	Light + Albedo × (the light of the deep record Source, Bounces generations earlier)
//
// Terms hold for every generation, so a further bounce needs no rays.
type Term struct {
	Light, Albedo   rgb32
	InverseDistance float32    // to the ray's first hit; set in its first term
	Offset          [2]float32 // of the hit from Source, along that record's tangents
	Source          int32      // -1 for none
	Gloss           float32    // the share of Albedo that reflects only the light from one of the [Directions] of Source,
	Cell            uint8      // which is this
	Ray             uint16
	Bounces         uint16 // that Light has taken: 0 from a gathered sky, 1 from the ray's first hit
}

type rgb32 struct{ R, G, B float32 }

func narrow(c geom.RGB) rgb32 { return rgb32{float32(c.R), float32(c.G), float32(c.B)} }

func (c rgb32) wide() geom.RGB { return geom.RGB{R: float64(c.R), G: float64(c.G), B: float64(c.B)} }

// A Gatherer traces fans. Each goroutine has its own.
type Gatherer struct {
	Scene  *direct.Scene
	Tracer *whitted.Tracer

	Fan     Fan
	Terms   []Term   // of the rays followed since Begin
	Samples []Sample // as Evaluate last returned them

	setup        Setup
	rays         []whitted.GatherRay
	paths, batch []openPath
	guide        Guide
	point        cache.SurfacePoint // kept here to stay off the heap
	links        []link
	linkOf       []int32 // by deep record, its place in links
}

// A Setup is what all rays of a fan share.
type Setup struct {
	From       trace.Vertex
	Seed       sampling.Seed
	Bounces    int               // the most that light may have taken
	Deep       *cache.Generation // the records that light the hits; nil for their direct light alone
	Resolution Resolution
	Targets    []Target // at which paths that go on may aim

	// Finished gives the light of the last generation, for a hit that no deep record serves. It may be nil.
	Finished func(at *cache.SurfacePoint) (geom.RGB, bool)
}

const (
	maxBounces = 65 // ends a path between surfaces that absorb nothing
	// crucialContrast is that of a target so small and bright that a room may get all its light by way of it.
	crucialContrast = 32
	// RouletteWeight is the throughput below which a path plays Russian roulette.
	RouletteWeight = 0.1
)

// Begin clears the terms, for the fan that has just been spread.
func (g *Gatherer) Begin(setup Setup) { g.setup, g.Terms = setup, g.Terms[:0] }

// FollowAll traces every ray of the fan.
func (g *Gatherer) FollowAll() {
	n := len(g.Fan.Rays)
	batches := (n + whitted.BatchSize - 1) / whitted.BatchSize
	for i := range batches {
		g.follow(i*n/batches, (i+1)*n/batches)
	}
	g.goOn()
}

// Follow traces ray i of the fan and appends its terms.
func (g *Gatherer) Follow(i int) {
	g.follow(i, i+1)
	g.goOn()
}

// follow traces some rays of the fan to their first hits.
func (g *Gatherer) follow(from, to int) {
	g.rays = g.rays[:0]
	for i := from; i < to; i++ {
		if ray := &g.Fan.Rays[i]; ray.Weight != 0 {
			g.rays = append(g.rays, whitted.GatherRay{From: &g.setup.From, Dir: ray.Dir, Seed: g.setup.Seed.With(uint64(i))})
		}
	}
	seen, n := g.Tracer.GatherAll(g.rays), 0
	for i := from; i < to; i++ {
		if ray := &g.Fan.Rays[i]; ray.Weight != 0 {
			g.Terms = append(g.Terms, Term{Light: narrow(seen[n].Light), InverseDistance: float32(1 / seen[n].Distance), Source: -1, Ray: uint16(i), Bounces: 1})
			g.addSky(seen[n].Sky, uint16(i), 0)
			g.link(seen[n].Receivers, g.setup.From.Normal, g.rays[n].Seed, ray.contrast > crucialContrast)
			n++
		}
	}
}

// addSky puts a term for a gathered sky before the last term, which may yet get a source.
func (g *Gatherer) addSky(light geom.RGB, ray uint16, bounces int) {
	if !light.IsBlack() {
		g.Terms = slices.Insert(g.Terms, len(g.Terms)-1, Term{Light: narrow(light), Source: -1, Ray: ray, Bounces: uint16(bounces)})
	}
}

// Behind returns the indirect light that the receivers of one ray send to the setup's vertex. It needs no fan.
func (g *Gatherer) Behind(receivers []whitted.Receiver, deep *Bounces) (sum geom.RGB) {
	g.Terms = append(g.Terms[:0], Term{Source: -1, Bounces: 1})
	g.link(receivers, g.setup.From.Normal, g.setup.Seed, false)
	g.goOn()
	for i := range g.Terms {
		sum = sum.Add(deep.radiance(&g.Terms[i], g.setup.Bounces))
	}
	return sum
}

// Reach returns the bounces after which light can be gathered no further back. A gathered sky lies one ray beyond lamps.
func Reach(scene *direct.Scene, bounces int) int {
	if scene.GathersSky() {
		bounces++
	}
	return min(bounces, maxBounces)
}

// link finds a deep record for each receiver of the last ray traced, which left a surface with the normal from.
// It is crucial if it began towards a crucial target.
func (g *Gatherer) link(receivers []whitted.Receiver, from geom.Vec, seed sampling.Seed, crucial bool) {
	last := len(g.Terms) - 1
	if g.setup.Deep == nil || int(g.Terms[last].Bounces) >= Reach(g.Scene, g.setup.Bounces) {
		return
	}
	ray, bounces := g.Terms[last].Ray, g.Terms[last].Bounces
	for j := range receivers {
		r := &receivers[j]
		seed = seed.With(1)
		if glow := g.Tracer.Emitted(&r.Vertex, seed, true); !glow.IsBlack() {
			g.Terms = append(g.Terms, Term{Light: narrow(r.Weight.Mul(g.Scene.Habits.Tone(glow))), Source: -1, Ray: ray, Bounces: bounces + 1})
		}
		source := g.source(r, g.setup.Resolution.At(r, from), seed)
		if source < 0 && g.setup.Finished != nil {
			g.point = PointOf(&r.Vertex)
			if mean, ok := g.setup.Finished(&g.point); ok {
				g.Terms = append(g.Terms, Term{Light: narrow(r.Weight.Mul(g.Scene.Habits.Tone(mean))), Source: -1, Ray: ray, Bounces: bounces})
				continue
			}
		}
		if source < 0 || crucial && cramped(&g.setup.Deep.Records[source], r, bounces) {
			// Sharing the chance among the receivers keeps paths from multiplying.
			if chance := min(r.Weight.Max()/RouletteWeight, 1) / float64(len(receivers)); seed.With(2).Float() < chance {
				g.paths = append(g.paths, openPath{*r, seed.With(3), ray, bounces + 1, crucial})
				g.paths[len(g.paths)-1].at.Weight = r.Weight.Scale(1 / chance)
			}
			continue
		}
		if g.Terms[last].Source >= 0 {
			last, g.Terms = len(g.Terms), append(g.Terms, Term{Ray: ray, Bounces: bounces})
		}
		t, record := &g.Terms[last], &g.setup.Deep.Records[source]
		offset := r.Point.Sub(record.Point)
		t.Albedo, t.Source = narrow(r.Weight), int32(source)
		t.Offset = [2]float32{float32(offset.Dot(record.Light.U)), float32(offset.Dot(record.Light.V))}
		if r.Gloss > 0 {
			t.Gloss, t.Cell = r.Gloss, reflectedCell(record, r, seed.With(4))
		}
	}
}

// cramped reports whether a hit lies in a place that is narrow beside its record, such as a shaft or a blind, where
// light differs many times over. That averages out in dim corners, but not where a room's light comes from.
func cramped(r *cache.Record, hit *whitted.Receiver, bounces uint16) bool {
	if bounces == 1 {
		return r.Harmonic < r.Reach
	}
	return hit.Distance < r.Reach
}

// source returns the deep record that lights a hit, or -1. Detail is from [Resolution.At].
func (g *Gatherer) source(hit *whitted.Receiver, detail float64, seed sampling.Seed) int {
	const jitter = 0.2 // times detail; it blurs the boundaries between records
	at := PointOf(&hit.Vertex)
	return g.setup.Deep.Closest(&at, hit.Point.AddScaled(inCube(seed), detail*jitter), detail*LookupRadius)
}

// inCube turns a seed into a point of the cube from -1 to 1.
func inCube(seed sampling.Seed) geom.Vec {
	return geom.V(float64(int16(seed)), float64(int16(seed>>16)), float64(int16(seed>>32))).Scale(0x1p-15)
}

// Evaluate sums terms into one sample for each ray of the fan, with light that has taken at most so many bounces.
func (g *Gatherer) Evaluate(deep *Bounces, bounces int, lists ...[]Term) []Sample {
	g.Samples = append(g.Samples[:0], make([]Sample, len(g.Fan.Rays))...)
	for _, terms := range lists {
		for i := range terms {
			t := &terms[i]
			s := &g.Samples[t.Ray]
			s.Radiance = s.Radiance.Add(deep.radiance(t, bounces))
			s.InverseDistance += float64(t.InverseDistance)
		}
	}
	for i := range g.Samples {
		s := &g.Samples[i]
		if s.Radiance = g.Scene.Habits.Limit(s.Radiance); !(s.Radiance.Luminance() < math.MaxFloat32) {
			s.Radiance = geom.RGB{} // one NaN would spread to every record
		}
	}
	return g.Samples
}

// PointOf returns where a vertex is, as the cache knows it.
func PointOf(r *trace.Vertex) cache.SurfacePoint {
	return cache.SurfacePoint{Point: r.Point, Normal: r.Normal, Geometric: r.Geometric, SurfaceID: uint32(r.Surface.ID)}
}
