package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes"
)

// A landing is where a ray from a light first meets a surface.
type landing struct {
	hit    scenes.Hit
	dir    geom.Vec
	length float64 // +Inf for light from far away
	power  float64 // luminance, in watts
	seed   sampling.Seed
}

// shine follows rays from the lights into a room, and calls land for each that meets something.
func (m *moment) shine(ctx context.Context, room geom.Box, rays int, land func(g *gatherer, i int, l *landing)) error {
	sources := m.stage.Scene.Lights
	if len(sources) == 0 || room.Empty() {
		return nil
	}
	ball := lights.BallAround(room)
	perLight := float64(rays) / float64(len(sources))
	return m.each(ctx, rays, func(g *gatherer, i int) {
		seed, index := sampling.Seed(0).With(uint64(i%len(sources))), uint32(i/len(sources))
		photon := sources[i%len(sources)].Emitter.Emit(ball, sampling.Sobol(index, seed), sampling.Sobol(index, seed.With(0)))
		l := landing{dir: photon.Ray.Dir, power: photon.Power.Luminance() / perLight, seed: seed.With(uint64(i))}
		g.tracer.Rays++
		if l.power > 0 && m.stage.World.Intersect(photon.Ray, math.Inf(1), scenes.NoRadiosity, &l.hit) {
			l.length = l.hit.T + photon.Behind
			land(g, i, &l)
		}
	})
}

// glimpses finds bright spots that are too small for a sweep to hit: the wall
// a finger's width from a lamp, a narrow beam. Each glint weighs what it adds
// to the mean luminance at one of the sites.
func (m *moment) glimpses(ctx context.Context, sites []*site, rays int, bright float64) ([]glint, error) {
	glints := make([]glint, rays)
	err := m.shine(ctx, roomOf(sites), rays, func(g *gatherer, i int, l *landing) {
		glints[i] = g.glimpse(m, sites[int(l.seed.Float()*float64(len(sites)))], &l.hit, l.power)
	})
	return slices.DeleteFunc(glints, func(g glint) bool { return !(g.luminance > bright && g.weight > 0) }), err
}

// glimpse looks from a site at the place where some power has landed.
func (g *gatherer) glimpse(m *moment, witness *site, hit *scenes.Hit, power float64) glint {
	const albedo = 0.7 // a guess, which only sizes the target
	_, from, ok := witness.pose(m)
	way := hit.Point.Sub(from.Point)
	distance, dir := way.Len(), way.Unit()
	if !ok || dir.Dot(from.Geometric) <= 0 {
		return glint{}
	}
	sample := g.tracer.Gather(&from, dir, witness.seed)
	if math.Abs(sample.Distance-distance) > distance/100 {
		return glint{}
	}
	luminance := sample.Light.Luminance()
	area := power * albedo / (math.Pi * luminance)
	share := area * dir.Dot(from.Normal) * math.Abs(dir.Dot(hit.Normal)) / (math.Pi * distance * distance)
	return glint{point: hit.Point, distance: distance, blur: math.Sqrt(area), luminance: luminance, weight: luminance * share}
}
