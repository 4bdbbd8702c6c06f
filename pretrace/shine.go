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

// shine follows rays from the lights, to find bright spots that are too small
// for a sweep to hit: the wall a finger's width from a lamp, a narrow beam.
// Each glint weighs what it adds to the mean luminance at one of the sites.
func (m *moment) shine(ctx context.Context, sites []*site, rays int, bright float64) ([]glint, error) {
	sources := m.stage.Scene.Lights
	if len(sources) == 0 || len(sites) == 0 {
		return nil, nil
	}
	room := geom.EmptyBox()
	for _, s := range sites {
		room = room.Union(geom.BoxAround(s.record.Point, s.record.Reach))
	}
	ball := lights.BallAround(room)
	perLight := float64(rays) / float64(len(sources))
	glints := make([]glint, rays)
	err := m.each(ctx, rays, func(g *gatherer, i int) {
		seed, index := sampling.Seed(0).With(uint64(i%len(sources))), uint32(i/len(sources))
		photon := sources[i%len(sources)].Emitter.Emit(ball, sampling.Sobol(index, seed), sampling.Sobol(index, seed.With(0)))
		var hit scenes.Hit
		if photon.Power.Luminance() > 0 && m.stage.World.Intersect(photon.Ray, math.Inf(1), scenes.NoRadiosity, &hit) {
			witness := sites[int(seed.With(uint64(i)).Float()*float64(len(sites)))]
			glints[i] = g.glimpse(m, witness, &hit, photon.Power.Luminance()/perLight)
		}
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
	return glint{point: hit.Point, blur: math.Sqrt(area), luminance: luminance, weight: luminance * share}
}
