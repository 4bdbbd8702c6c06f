package path

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
)

// A Meter finds the irradiance at points that need lie on no surface, for one goroutine.
// It is a speck of matte white that no ray meets.
type Meter struct {
	walker *walker
	speck  world.Surface
	at     trace.Vertex
	inside trace.MediumStack
	escape Escape // of the path under way
}

// NewMeter returns a meter in a scene.
func NewMeter(scene *direct.Scene) *Meter {
	return &Meter{walker: newWalker(scene), speck: world.Surface{Prototype: new(world.Prototype)}}
}

// Place moves the meter to just in front of a point, so that one on a surface is on the side that it faces.
func (m *Meter) Place(point, normal geom.Vec, margin float64) {
	m.at = trace.Vertex{Point: point.AddScaled(normal, margin), Normal: normal, Geometric: normal, Margin: margin, Surface: &m.speck}
	m.inside = m.walker.Scene.MediaAt(m.at.Point)
}

// Vertex returns where the meter is.
func (m *Meter) Vertex() *trace.Vertex { return &m.at }

// Sample returns an unbiased estimate in W/m². The samples of one sequence are stratified.
func (m *Meter) Sample(sequence sampling.Seed, index int) (directLight, indirectLight geom.RGB) {
	w := m.start(sequence, index)
	w.at.Vertex, w.at.Out, w.at.Direct, w.at.Subsurface, w.at.Physical = m.at, m.at.Normal, &w.at.BSDF, nil, false
	w.at.BSDF.Reset(m.at.Geometric)
	w.at.BSDF.Add(bsdf.Lambert, geom.Grey(1), m.at.Normal)
	path := trace.Scatter(geom.Ray{Origin: m.at.Point, Dir: m.at.Normal.Neg()}, m.inside, sequence.With(uint64(index)))
	var sum radiance
	w.scatter(&path, 1, true, 0, &sum)
	return sum.seen.Scale(math.Pi), sum.bounced.Scale(math.Pi)
}

// start makes the walker ready for a path.
func (m *Meter) start(sequence sampling.Seed, index int) *walker {
	w := m.walker
	w.shader.Reset()
	w.pixel, w.index, w.diffused, w.sample = sequence, uint32(index), false, trace.Sample{}
	w.spin = sampling.Shuffled(w.index, sequence.With(spinStream)).X
	w.vertices[0].throughput, w.vertices[0].survival = geom.Grey(1), 1
	return w
}

// seenBy returns an estimate of the irradiance where a camera's ray is metered. The camera is inside some media.
func (m *Meter) seenBy(c *trace.CameraSample, inside trace.MediumStack, pixel sampling.Seed, index int) geom.RGB {
	at, _, ok := m.walker.Metered(c)
	if !ok {
		return geom.RGB{}
	}
	m.at, m.inside = at, inside
	straight, bounced := m.Sample(pixel.With(pathStream), index)
	return straight.Add(bounced)
}

// Sunlit returns the share of a distant light's irradiance that arrives straight along dir, its cosine included.
func (m *Meter) Sunlit(dir geom.Vec) geom.RGB {
	cos := dir.Dot(m.at.Normal)
	if cos <= 0 {
		return geom.RGB{}
	}
	return m.walker.Transmittance(&m.at, dir, math.Inf(1), &trace.ShadowQuery{Inside: m.inside, Atmosphere: true}).Scale(cos)
}

// Enclosed reports whether the meter sees nothing but opaque surfaces, and the inside of one.
// It may see the outside of another, which lies flush with that.
func (m *Meter) Enclosed() (within bool) {
	const rays = 64
	w := m.walker
	for i := range uint32(rays) {
		ray := geom.Ray{Origin: m.at.Point, Dir: sampling.About(m.at.Normal, sampling.CosineHemisphere(sampling.Sobol(i, 1)))}
		if !w.Cast(ray, math.Inf(1), 0, &w.hit) || !w.hit.Surface.Opaque {
			return false
		}
		within = within || w.hit.Normal.Dot(ray.Dir) > 0
	}
	return within
}
