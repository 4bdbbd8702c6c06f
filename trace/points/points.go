// Package points is point-based global illumination (Christensen, Point-Based Approximate Color Bleeding, 2008).
//
// Surfaces are cut into small lit patches, the surfels, and those are gathered into a tree. A receiver draws
// the tree into a small raster of its hemisphere, far parts as whole clusters. The result has no noise, but no
// detail finer than a surfel either. What lies beyond the surfels, such as the sky, is found by one ray for each texel.
package points

import (
	"context"

	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
	"irradia/internal/sampling"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/scout"
	"irradia/trace/whitted"
)

// Options say how fine a cloud is.
type Options struct {
	Surfels int // about how many
	Threads int // all cores if not positive
}

// A Cloud is a scene's surfels, with all their light. It is a [final.Indirect].
type Cloud struct {
	scene   *direct.Scene
	rooms   []bool // by object: the camera is in it
	spacing float64
	surfels []surfel
	nodes   []node // children come after their parents
}

// The sides of rasters, in texels: for what the camera sees, and for light that bounces again.
const fineSide, coarseSide = 16, 8

var fine, coarse = newTexels(fineSide), newTexels(coarseSide)

// New makes and lights the cloud of a scene, which must have indirect light.
func New(ctx context.Context, scene *direct.Scene, options Options) (*Cloud, error) {
	scouted, err := scout.Lights(ctx, scene, options.Threads)
	if err != nil {
		return nil, err
	}
	c := &Cloud{scene: scene}
	for _, o := range scene.Objects {
		c.rooms = append(c.rooms, o.Inside(scene.Camera.Location))
	}
	if err := c.cut(ctx, widened(scouted.Ball, scene.World.Bounds()), options); err != nil || len(c.surfels) == 0 {
		return c, err
	}
	c.build(0, len(c.surfels))
	tracers := make([]*whitted.Tracer, parallel.Workers(options.Threads))
	for i := range tracers {
		tracers[i] = whitted.NewTracer(scene)
	}
	faces := make([]face, 2*len(c.surfels))
	if err := parallel.Chunks(ctx, options.Threads, len(faces), 64, func(worker, low, high int) {
		for i := low; i < high; i++ {
			faces[i] = c.newFace(tracers[worker], i)
		}
	}); err != nil {
		return nil, err
	}
	return c, c.bounce(ctx, faces, options.Threads)
}

// A face is one side of a surfel, while its light is found.
type face struct {
	light, albedo geom.RGB
	steady        geom.RGB // the part of the arriving light that comes from no surfel
	frame         frame
	sees          [coarseSide * coarseSide]int32 // by texel, as in a raster
}

func (c *Cloud) newFace(t *whitted.Tracer, index int) (f face) {
	const samples = 4 // of the lamps
	s, seed := &c.surfels[index/2], sampling.Seed(index).With(0)
	v := s.vertex(index % 2)
	above := trace.Vertex{Point: v.Point.AddScaled(v.Geometric, 4*v.Margin), Normal: v.Geometric.Neg(), Geometric: v.Geometric.Neg()}
	for i := range uint64(samples) {
		seen := t.Gather(&above, above.Normal, seed.With(i))
		f.light = f.light.AddScaled(c.scene.Habits.Limit(seen.Light), 1.0/samples)
		for _, r := range seen.Receivers {
			f.albedo = f.albedo.AddScaled(r.Weight, 1.0/samples)
		}
	}
	if s.shown[index%2] = 1; f.light.IsBlack() {
		s.shown[index%2] = c.shown(t.Caster, &v)
	}
	if c.scene.Bounces() > 1 && !f.albedo.IsBlack() {
		f.frame = newFrame(v.Normal, seed.Float())
		r := raster{texels: coarse, frame: f.frame}
		c.draw(&r, &v)
		copy(f.sees[:], r.nodes[:])
		f.steady = c.beyond(t, &r, &v, seed).Add(t.Emitted(&v, seed, true))
	}
	return f
}

// bounce passes light between the faces until the bounce limit, or until it no longer grows.
func (c *Cloud) bounce(ctx context.Context, faces []face, threads int) error {
	const settled = 1.001
	for i := range faces {
		c.surfels[i/2].radiance[i%2] = faces[i].light
	}
	c.refit()
	for bounce, before := 1, 0.0; bounce < c.scene.Bounces(); bounce++ {
		if err := parallel.Chunks(ctx, threads, len(faces), 256, func(_, low, high int) {
			for i := low; i < high; i++ {
				f := &faces[i]
				arriving := f.steady.Add(c.mean(coarse, &f.frame, f.sees[:]))
				c.surfels[i/2].radiance[i%2] = f.light.Add(f.albedo.Mul(c.scene.Habits.Tone(arriving)))
			}
		}); err != nil {
			return err
		}
		c.refit()
		bounced := 0.0
		for i := range faces {
			bounced += c.surfels[i/2].radiance[i%2].Sub(faces[i].light).MaxAbs()
		}
		if bounced <= before*settled {
			break
		}
		before = bounced
	}
	return nil
}

// Mean implements [final.Indirect].
func (c *Cloud) Mean(t *whitted.Tracer, at *whitted.Receiver, _ final.Pixel) geom.RGB {
	r := raster{texels: fine, frame: newFrame(at.Normal, 0)}
	c.draw(&r, &at.Vertex)
	return c.mean(fine, &r.frame, r.nodes[:]).Add(c.beyond(t, &r, &at.Vertex, 0))
}

// mean returns the share of a hemisphere's cosine-weighted mean that the nodes in its texels give.
func (c *Cloud) mean(t *texels, f *frame, nodes []int32) (sum geom.RGB) {
	for _, i := range t.used {
		if nodes[i] != empty {
			sum = sum.Add(c.nodes[nodes[i]-1].radiance(f.world(t.dirs[i]).Neg()))
		}
	}
	return sum.Scale(1 / float64(len(t.used)))
}

// beyond returns the share that the empty texels give.
func (c *Cloud) beyond(t *whitted.Tracer, r *raster, from *trace.Vertex, seed sampling.Seed) (sum geom.RGB) {
	for _, i := range r.used {
		if r.nodes[i] == empty {
			sum = sum.Add(c.scene.Habits.Limit(t.Gather(from, r.frame.world(r.dirs[i]), seed.With(uint64(i))).Light))
		}
	}
	return sum.Scale(1 / float64(len(r.used)))
}
