package points

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
)

// A surfel is the part of an opaque surface over one cell of a grid, taken as flat.
type surfel struct {
	trace.Vertex          // on the side that faces along the grid's rays
	box          geom.Box // around it
	area         float64
	shown        [2]float64 // by side
	radiance     [2]geom.RGB
}

func (s *surfel) vertex(side int) trace.Vertex {
	v := s.Vertex
	if side == 1 {
		v.Normal, v.Geometric = v.Normal.Neg(), v.Geometric.Neg()
	}
	return v
}

// widened grows a ball until the cube around it holds the whole world, unless that is much larger.
// A wall without surfels gives back its direct light alone, and so darkens its room.
func widened(ball lights.Ball, all geom.Box) lights.Ball {
	const most = 3
	if reach := 1.01 * max(all.Min.Sub(ball.Center).MaxAbs(), all.Max.Sub(ball.Center).MaxAbs()); reach < most*ball.Radius {
		ball.Radius = max(ball.Radius, reach)
	}
	return ball
}

// cut makes about as many surfels as are asked for, around a ball.
func (c *Cloud) cut(ctx context.Context, ball lights.Ball, o Options) (err error) {
	const firstSide, widestSide = 32, 1024
	if c.surfels, err = c.cutBy(ctx, ball, firstSide, o.Threads); err != nil {
		return err
	}
	side := int(firstSide * math.Sqrt(float64(o.Surfels)/float64(len(c.surfels)+1)))
	c.surfels, err = c.cutBy(ctx, ball, min(side+1, widestSide), o.Threads)
	return err
}

// cutBy sends a square grid of rays along each axis, which cut the surfaces that face that axis most.
func (c *Cloud) cutBy(ctx context.Context, ball lights.Ball, side, threads int) ([]surfel, error) {
	rows, corner := make([][]surfel, 3*side), ball.Center.Sub(geom.Splat(ball.Radius))
	c.spacing = 2 * ball.Radius / float64(side)
	err := parallel.For(ctx, threads, len(rows), func(_, row int) {
		caster, axis := c.scene.NewCaster(), row/side
		var hit world.Hit
		for column := range side {
			cell := geom.Vec{}.WithAxis((axis+1)%3, float64(row%side)+0.5).WithAxis((axis+2)%3, float64(column)+0.5)
			ray := geom.Ray{Origin: corner.AddScaled(cell, c.spacing), Dir: geom.Vec{}.WithAxis(axis, 1)}
			for n := 0; n < trace.MaxCrossings && caster.Cast(ray, corner.Axis(axis)+2*ball.Radius-ray.Origin.Axis(axis), scenes.NoRadiosity, &hit); n++ {
				if ray = hit.Spawn(ray.Dir); hit.Surface.Opaque && hit.Normal.MainAxis() == axis {
					rows[row] = append(rows[row], c.newSurfel(&hit, axis))
				}
			}
		}
	})
	return slices.Concat(rows...), err
}

// shown returns how much an unlit side counts in a cluster: little if it lies within a solid, as a floor does under a wall.
// That is not 0, since the back of a sheet looks the same.
func (c *Cloud) shown(caster *trace.Caster, v *trace.Vertex) float64 {
	var hit world.Hit
	backs := 0
	for _, dir := range [3]geom.Vec{{X: 0.8, Z: 0.6}, {X: -0.48, Y: 0.64, Z: 0.6}, {X: -0.48, Y: -0.64, Z: 0.6}} {
		if ray := v.Spawn(sampling.About(v.Geometric, dir)); caster.Cast(ray, math.Inf(1), scenes.NoRadiosity, &hit) && hit.Normal.Dot(ray.Dir) > 0 && !c.rooms[hit.Surface.Root] {
			backs++
		}
	}
	if backs < 2 {
		return 1
	}
	return 1.0 / 64
}

func (c *Cloud) newSurfel(hit *world.Hit, axis int) surfel {
	n := hit.Normal.Abs()
	facing := n.Axis(axis)
	half := geom.Splat(1).WithAxis(axis, (n.X+n.Y+n.Z)/facing-1).Add(geom.Splat(0x1p-10)).Scale(c.spacing / 2)
	return surfel{
		Vertex: trace.VertexAt(hit, geom.Vec{}.WithAxis(axis, 1)), box: geom.Box{Min: hit.Point.Sub(half), Max: hit.Point.Add(half)},
		area: geom.Square(c.spacing) / facing,
	}
}
