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
	hits         []hit
	searches     []cache.Search // one for each hit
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

	// Finished gives the light of the last generation, for a hit that no deep record serves. It may be nil.
	Finished func(at *cache.SurfacePoint) (geom.RGB, bool)
}

const (
	maxBounces = 65 // ends a path between surfaces that absorb nothing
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
			g.noteHits(seen[n].Receivers, g.setup.From.Normal, g.rays[n].Seed, ray.contrast > crucialContrast)
			g.postpone(seen[n].Later, geom.Grey(1))
			g.addSky(seen[n].Sky, uint16(i), 0)
			n++
		}
	}
	g.linkHits()
}

// addSky adds a term for a gathered sky. Here a glowing window that is left to gather rays counts as one.
func (g *Gatherer) addSky(light geom.RGB, ray, bounces uint16) {
	if !light.IsBlack() {
		g.Terms = append(g.Terms, Term{Light: narrow(light), Source: -1, Ray: ray, Bounces: bounces})
	}
}

// postpone moves the light that walks have found, times a weight, from the last term into terms of more bounces.
func (g *Gatherer) postpone(later []whitted.Late, weight geom.RGB) {
	last := len(g.Terms) - 1
	for _, late := range later {
		t, light := &g.Terms[last], late.Light.Mul(weight)
		t.Light = narrow(t.Light.wide().Sub(light).Map(func(x float64) float64 { return max(x, 0) }))
		g.Terms = append(g.Terms, Term{Light: narrow(light), Source: -1, Ray: t.Ray, Bounces: t.Bounces + uint16(late.Steps)})
	}
}

// Behind returns the indirect light that the receivers of one ray send to the setup's vertex. It needs no fan.
func (g *Gatherer) Behind(receivers []whitted.Receiver, deep *Bounces) (sum geom.RGB) {
	g.Terms = append(g.Terms[:0], Term{Source: -1, Bounces: 1})
	g.noteHits(receivers, g.setup.From.Normal, g.setup.Seed, false)
	g.linkHits()
	g.goOn()
	for i := range g.Terms {
		sum = sum.Add(deep.radiance(&g.Terms[i], g.setup.Bounces))
	}
	return sum
}

// Reach returns the bounces after which light can be gathered no further back. A gathered sky lies one ray beyond lamps.
func Reach(scene *direct.Scene, bounces int) int {
	if scene.GathersLights() {
		bounces++
	}
	return min(bounces, maxBounces)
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
