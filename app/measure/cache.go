package measure

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/pretrace"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/path"
	"irradia/trace/whitted"
)

// cachePays reports whether the irradiance cache is the better method for so many points.
// Paths are quick enough for a few, and only they follow a lamp's light through physical glass.
func (b *building) cachePays(points int) bool {
	const few = 64
	glazed := (b.Settings.Physical || b.HasPhysical()) && slices.ContainsFunc(b.World.Surfaces, func(s world.Surface) bool { return !s.Opaque })
	return points > few && !glazed
}

// fillCache places records for a camera that looks all round from among the points. Rays that find no record go on as paths.
func (b *building) fillCache(ctx context.Context, points []Point, quality pretrace.Quality) (err error) {
	scene, options := *b.Scene.Scene.Scene, b.Options
	scene.Camera = scenes.Camera{
		Projection: scenes.Spherical, Location: b.viewpoint(points), Angle: 2 * math.Pi, VerticalAngle: math.Pi,
		Right: b.compass[0], Up: b.compass[1], Direction: b.compass[2],
	}
	options.Width, options.Height, options.TrackMedia = 512, 256, false
	b.cached = direct.NewScene(trace.NewScene(&scene, options, b.World), direct.Options{GatherSky: true})
	settings := pretrace.Preset(quality)
	settings.DeepRays *= 2 // their error shifts all points alike, which a picture hides and a mean in lux does not
	b.light, err = pretrace.ForProbes(ctx, pretrace.NewFrame(b.cached, b.threads), settings)
	return err
}

// viewpoint tries a few of the points, and returns a place in front of the one with the most room.
func (b *building) viewpoint(points []Point) (best geom.Vec) {
	const tries = 16
	m, most := path.NewMeter(b.Scene), -1.0
	for i := range tries {
		b.place(m, points[(2*i+1)*len(points)/(2*tries)])
		if room := b.room(m.Vertex()); room > most {
			best, most = m.Vertex().Point.AddScaled(m.Vertex().Normal, b.distance(m.Vertex(), m.Vertex().Normal)/4), room
		}
	}
	return best
}

// distance returns how far a meter sees in one direction, up to the scene's size.
func (b *building) distance(at *trace.Vertex, dir geom.Vec) float64 {
	var hit world.Hit
	if b.World.Intersect(geom.Ray{Origin: at.Point, Dir: dir}, b.size, 0, &hit) {
		return hit.T
	}
	return b.size
}

// room returns the harmonic mean of the distances that a meter sees. Light changes over about that length (Ward et al., 1988).
func (b *building) room(at *trace.Vertex) float64 {
	const rays = 64
	sum := 0.0
	for ray := range uint32(rays) {
		sum += 1 / b.distance(at, sampling.About(at.Normal, sampling.CosineHemisphere(sampling.Sobol(ray, 1))))
	}
	return rays / sum
}

// byCache returns a gauge whose rays end in the cache, and are aimed at bright patches and openings.
// In a shelf or a corner few records are near enough, so more rays go on as paths.
func (b *building) byCache(m *path.Meter) gauge {
	const largestFan, raysPerLampSample = 2048, 8
	t := whitted.NewTracer(b.cached)
	var measured trace.Vertex
	var finest float64
	return func(sequence sampling.Seed, from, to int) (directLux, indirectLux float64) {
		if *m.Vertex() != measured {
			measured, finest = *m.Vertex(), b.room(m.Vertex())/2
		}
		for ; from < to; from += largestFan {
			at, rays, seed := m.Vertex(), min(to-from, largestFan), sequence.With(uint64(from))
			straight, bounced := b.light.Probe(t, at, seed, rays, finest)
			samples := 1 + rays/raysPerLampSample
			for i := range uint64(samples) {
				straight = straight.AddScaled(t.Irradiance(at, seed.With(i).With(0), true), 1/float64(samples))
				bounced = bounced.AddScaled(t.Emitted(at, seed.With(i).With(1), true), 1/float64(samples))
			}
			directLux, indirectLux = directLux+lux(straight.Scale(math.Pi*float64(rays))), indirectLux+lux(bounced.Scale(math.Pi*float64(rays)))
		}
		return directLux, indirectLux
	}
}
