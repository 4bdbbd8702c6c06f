package trace

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/sampling"
	"irradia/scenes/world"
)

// An Interaction is what a surface makes of a ray.
type Interaction struct {
	Vertex          // on the ray's side, with the top layer's bumped normal
	Out    geom.Vec // back along the ray

	Emitted  geom.RGB
	Albedo   geom.RGB // the surface's colour, for passes and filters
	Physical bool     // a physical material has given it lobes or branches

	// BSDF holds the diffuse and glossy lobes. Direct is the same, but where
	// a POV-Ray finish answers the lights by rules of its own.
	BSDF       bsdf.BSDF
	Direct     *bsdf.BSDF
	Subsurface []Subsurface // takes the place of some of Direct

	finishes bsdf.BSDF
}

// A Shader turns hits into interactions, for one goroutine. It casts no rays and knows no lights.
type Shader struct {
	scene *Scene

	// The hit under way.
	hit      *world.Hit
	path     PathState
	branches []PathState
	first    int // of its branches

	textures textureStacks
	coats    []coat
	finishes []bsdf.Finish
	physical physicalScratch
	stacks   stackArena
	bodies   []*world.Body
}

// NewShader returns a shader of s.
func (s *Scene) NewShader() *Shader { return &Shader{scene: s} }

// Reset ends all paths that the shader has made, and reuses the memory of their medium stacks.
func (sh *Shader) Reset() { sh.stacks = sh.stacks[:0] }

// Shade fills at, for a path's ray that ends at hit. It appends to branches the paths
// that go on through mirrors and glass, and dims path by the solid that its ray has crossed.
func (sh *Shader) Shade(hit *world.Hit, path *PathState, at *Interaction, branches []PathState) []PathState {
	s := sh.scene
	at.Out = path.Ray.Dir.Neg()
	at.Vertex = VertexAt(hit, at.Out)
	at.Direct, at.Subsurface, at.Physical = &at.BSDF, at.Subsurface[:0], false
	at.BSDF.Reset(at.Geometric)
	if len(path.Inside) > 0 {
		path.Throughput = path.Throughput.Mul(path.Inside.Absorbed(hit.T))
	}
	if m := s.MatteOf(hit.Surface); m != nil {
		sh.shadeMatte(m, at)
		return branches
	}
	sh.hit, sh.path, sh.branches, sh.first = hit, *path, branches, len(branches)
	at.Emitted, at.Albedo, sh.coats = geom.RGB{}, geom.RGB{}, sh.coats[:0]
	sh.textures.resolve(s.World, hit, path.Ray.Dir, s.footprint(path, hit))
	for i := range sh.textures.shares {
		sh.shadeStack(&sh.textures.shares[i], at)
	}
	if len(at.BSDF.Lobes) > 0 || s.culled(hit.Surface) { // what is unlit has no lobes
		sh.splitPhysical(at)
	}
	if len(sh.coats) > 0 {
		sh.addFinishes(at)
	}
	return sh.branches
}

// shadeStack goes down one stack of layers until no light gets further.
func (sh *Shader) shadeStack(share *material.Share, at *Interaction) {
	s, site := sh.scene, &sh.textures.site
	top, cover := len(sh.coats), geom.Grey(1)
	for i := 0; i < len(share.Layers) && (i == 0 || math.Abs(cover.Grey()) > s.Settings.Bailout); i++ {
		layer, normal := &share.Layers[i], site.Normal
		if layer.Normal != nil && s.Has(Bumps) {
			normal = share.Normal(layer, site)
		}
		color := share.Color(layer, site, normal)
		if layer.Quick != nil && !s.Has(Patterns) {
			color = *layer.Quick
		}
		shown := cover.Scale(share.Weight)
		if m := layer.Finish.Physical; m != nil {
			at.Emitted = at.Emitted.Add(m.Shade(sh.interactionAt(sh.hit, at.Out, share, color.RGB, normal), shown.Scale(s.opacity(color)), &at.BSDF))
			cover = cover.Mul(passing(color))
			if i == len(share.Layers)-1 && len(sh.coats) == top {
				at.BSDF.Add(bsdf.Pass, cover.Scale(share.Weight), at.Geometric)
				return
			}
			continue
		}
		sh.coats = append(sh.coats, sh.newCoat(layer.Finish, color, normal, shown))
		cover = sh.passedBy(&sh.coats[len(sh.coats)-1], cover.Mul(passing(color)))
	}
	sh.branchCoats(at, sh.coats[top:], cover, share.Weight)
}

// Scatter returns the path that goes on from an interaction along a sample of its BSDF. Its throughput starts anew.
func (sh *Shader) Scatter(at *Interaction, from *PathState, drawn *bsdf.Sample, seed sampling.Seed) PathState {
	side, inside := at.Vertex, from.Inside
	if at.Surface == nil {
		return Scatter(geom.Ray{Origin: at.Point, Dir: drawn.Dir}, inside, seed)
	}
	if drawn.Flags&bsdf.Transmission != 0 {
		side.Geometric = side.Geometric.Neg()
		if drawn.Eta != 1 {
			inside = sh.stacks.cross(inside, SolidOf(at.Surface))
		}
	}
	next := Scatter(side.Spawn(drawn.Dir), inside, seed)
	next.Cone = from.Cone.scattered(drawn.PDF)
	return next
}

// Glow returns the light that a hit shows in the dark, to a ray along dir.
func (sh *Shader) Glow(hit *world.Hit, dir geom.Vec) (sum geom.RGB) {
	s, ts := sh.scene, &sh.textures
	if m := s.MatteOf(hit.Surface); m != nil {
		return m.Glow
	}
	sh.path = PathState{}
	ts.resolve(s.World, hit, dir, geom.Footprint{})
	for i := range ts.shares {
		share := &ts.shares[i]
		cover := geom.Grey(share.Weight)
		for j := 0; j < len(share.Layers) && !cover.IsBlack(); j++ {
			layer := &share.Layers[j]
			color := share.Color(layer, &ts.site, ts.site.Normal)
			glow := color.Mul(s.GlowOf(layer.Finish))
			if m := layer.Finish.Physical; m != nil {
				glow = m.Emitted(sh.interactionAt(hit, dir.Neg(), share, color.RGB, ts.site.Normal))
			}
			sum, cover = sum.AddScaled(cover.Mul(glow), s.opacity(color)), cover.Mul(passing(color))
		}
	}
	return sum
}
