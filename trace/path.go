package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
	"irradia/scenes/world"
)

// A PathState is a ray with its history, on a path from the camera or from a light. It is plain data.
type PathState struct {
	Ray        geom.Ray
	Throughput geom.RGB // the share of what the ray sees that reaches the path's start
	Inside     MediumStack
	Seed       sampling.Seed
	Cone       Cone
	Distance   float64 // from the path's start to the ray's
	Clear      float64 // the share of a clear background that would reach the path's start
	Eta        float64 // the index of refraction beyond its last surface over that before, where that has scaled Throughput
	Blur       float64 // the least roughness with which a glossy lobe shows it the lights
	Hidden     scenes.Flags

	Scattered bool // it has left a diffuse or rough surface, and so needs less detail
	Reflected bool // a mirror has turned it
	Bent      bool // a mirror or a lens has turned it, so no shadow ray takes its way
	Walk      Walk
	History   int32 // what its worker's tally of layers knows of it; 0 at the camera
	Crossings int   // surfaces met

	Dispersed bool    // it carries one band of the spectrum
	Band      float64 // from ½ at violet to -½ at red

	// POV-Ray's limits and its reflection exponent go by these.
	Weight   float64 // a cruder throughput, by which faint rays are dropped
	Level    int     // 1, and one more for each turn
	Exponent float64 // what the ray sees is raised to one over this; 0 to leave it alone
}

// A Walk is the history of a path through media and fibres, for the methods that end paths at surfaces.
type Walk struct {
	Left  WalkVertex // what its ray has left, but for mirrors and glass
	Steps uint8      // the bounces that it has taken since it first scattered
	Rival uint8      // the number by which its tracer knows that vertex
}

// A WalkVertex is a kind of place where a walk scatters.
type WalkVertex uint8

// The kinds.
const (
	NoWalk WalkVertex = iota
	LeftSurface
	LeftMedium
)

// Raise applies the path's reflection exponent to the light that its ray sees.
func (p *PathState) Raise(light geom.RGB) geom.RGB {
	return light.Map(func(x float64) float64 { return geom.Pow(max(x, 0), 1/p.Exponent) })
}

// MaxBounces is the most that any method follows. At an albedo of 0.9 the later ones hold 0.1% of the light.
const MaxBounces = 64

// MaxCrossings ends a ray in an endless stack of clear surfaces.
const MaxCrossings = 4096

// Scatter returns the path that starts with a diffuse or rough bounce.
func Scatter(ray geom.Ray, inside MediumStack, seed sampling.Seed) PathState {
	return PathState{
		Ray: ray, Throughput: geom.Grey(1), Inside: inside, Seed: seed,
		Hidden: scenes.NoRadiosity, Scattered: true, Weight: 1, Level: 2,
	}
}

// Streams of a path's seed.
const (
	RainbowStream = 1<<33 + iota
	MediaStream
	SubsurfaceStream
	BranchStream
	GlossStream
	WalkStream
)

// A Vertex is a place where light is wanted: one side of a surface, or a point in a medium.
type Vertex struct {
	Point     geom.Vec
	Normal    geom.Vec       // to shade by; zero in a medium
	Geometric geom.Vec       // of the true surface, on that side
	Margin    float64        // as in [world.Hit]
	Surface   *world.Surface // nil in a medium
}

// VertexAt returns the side of a hit that faces along side.
func VertexAt(hit *world.Hit, side geom.Vec) Vertex {
	v := Vertex{Point: hit.Point, Normal: hit.Shading, Geometric: hit.Normal, Margin: hit.Margin, Surface: hit.Surface}
	if hit.Normal.Dot(side) < 0 {
		v.Normal, v.Geometric = v.Normal.Neg(), v.Geometric.Neg()
	}
	return v
}

// Lifted returns the point, just off the surface to the side that dir points to.
func (v *Vertex) Lifted(dir geom.Vec) geom.Vec {
	return v.Point.AddScaled(v.Geometric, math.Copysign(v.Margin, dir.Dot(v.Geometric)))
}

// Spawn returns the ray that leaves v along dir. A direction that a tilted
// normal has sent below the true surface is mirrored back above it.
func (v *Vertex) Spawn(dir geom.Vec) geom.Ray {
	origin, dir := v.Leave(dir)
	return geom.Ray{Origin: origin, Dir: dir}
}

// Leave is [Vertex.Spawn] in vectors, which stay in registers where a ray would not.
func (v *Vertex) Leave(dir geom.Vec) (origin, above geom.Vec) {
	if height := dir.Dot(v.Geometric); height < 0 {
		dir = dir.AddScaled(v.Geometric, -2*height)
	}
	return v.Point.AddScaled(v.Geometric, v.Margin), dir
}
