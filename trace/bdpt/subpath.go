package bdpt

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
	"irradia/trace"
)

// A subpath is one half of a path while it grows, from the camera or from a light.
//
// A leg runs from one vertex to the next, and an edge from one vertex or delta to the next.
// See-through surfaces that do not bend it are part of it.
type subpath struct {
	trace.PathState
	numbers Numbers
	shader  *trace.Shader
	emitter *emitter           // nil if it comes from the camera
	sample  trace.CameraSample // if it does
	first   geom.Ray

	immortal bool // it plays no roulette

	leg      int  // how many vertices it has left behind
	surfaces int  // of this leg so far
	scatters int  // it may have passed some vertices by their deltas
	bent     bool // it has met a delta since its start or its latest vertex

	rivals                   // as they left the edge's start
	from        trace.Vertex // that start
	fresh       bool         // the ray is the edge's first
	starting    bool         // the edge is the path's first
	edge, total float64      // the lengths so far of the edge and of the path
	lampWeight  geom.RGB     // the throughput for lamps on the edge

	// The latest surface. It is a vertex if pending.
	at          vertex
	interaction *trace.Interaction
	branches    []trace.PathState
	pending     bool

	seen geom.RGB // by the camera's path, of the lights that it has met
}

// mostSurfaces ends a path in an endless stack of clear surfaces.
const mostSurfaces = 1024

func (s *Scene) newSubpath() subpath {
	return subpath{shader: s.NewShader(), interaction: new(trace.Interaction)}
}

func (p *subpath) start(state *trace.PathState, numbers Numbers) {
	p.PathState, p.numbers, p.first = *state, numbers, state.Ray
	p.leg, p.surfaces, p.scatters, p.edge, p.total, p.seen = 0, 0, 0, 0, 0, geom.RGB{}
	p.bent, p.fresh, p.starting, p.pending = false, true, true, false
}

// pair returns random numbers for the latest surface.
func (p *subpath) pair(purpose int) geom.Vec2 {
	return p.numbers.Pair(p.leg, startPairs+(p.surfaces-1)*surfacePairs+purpose)
}

// advance takes a path to its next vertex, and reports whether there is one.
func (w *Walker) advance(p *subpath) bool { return (!p.pending || w.depart(p)) && w.travel(p) }

// depart starts the leg that leaves a path's latest vertex, and reports whether the path lives.
func (w *Walker) depart(p *subpath) bool {
	p.leg, p.surfaces = p.leg+1, 1
	return w.goOn(p)
}

// travel follows a leg through mirrors and glass, and reports whether it ends at a vertex.
func (w *Walker) travel(p *subpath) bool {
	for p.surfaces < mostSurfaces && !p.Throughput.IsBlack() {
		hit := &p.at.hit
		found := w.sampler.Cast(p.Ray, math.Inf(1), p.Hidden, hit)
		if p.emitter == nil && p.scatters > 0 {
			w.meetLamps(p, found)
		}
		if !found {
			return false
		}
		p.surfaces, p.edge, p.total = p.surfaces+1, p.edge+hit.T, p.total+hit.T
		p.branches = p.shader.Shade(hit, &p.PathState, p.interaction, p.branches[:0])
		if p.emitter == nil && p.scatters > 0 {
			w.meetGlow(p, p.interaction.Emitted, hit)
		}
		if p.pending = w.arrive(p); p.pending {
			return true
		}
		if !w.goOn(p) {
			return false
		}
	}
	return false
}

// arrive describes the surface that a path has met, and reports whether that is a vertex.
func (w *Walker) arrive(p *subpath) bool {
	s, v, at := w.scene, &p.at, p.interaction
	v.point, v.normal, v.out, v.inside, v.throughput = at.Point, at.Geometric, at.Out, p.Inside, p.Throughput
	v.rivals, v.merge = rivals{float64(p.join * power(geom.Square(p.edge))), p.further}, w.merge
	switch e := p.emitter; {
	case !p.starting:
	case e != nil:
		v.rivals = w.rivalsOfLight(p)
	case s.CanAim():
		v.rivals = rivals{join: power(w.lightPaths / s.Importance(&p.sample, p.first, p.edge))}
	default:
		v.rivals = rivals{}
	}
	v.favour = power(w.favour)
	if p.emitter != nil {
		v.favour = 1 / v.favour
	}
	slant := 1 / power(v.cosine(v.out))
	v.join, v.further = float64(v.join*slant), float64(v.further*slant)
	if cameraOnly(at.Surface) || at.BSDF.HasFibres() { // light may leave a fibre where no ray of the camera can meet it
		v.rivals, v.merge = rivals{}, 0
		if p.emitter != nil {
			return false
		}
	}

	e := p.emitter
	v.scatters = p.scatters + 1
	v.spare = s.mostScatters(e != nil && e.proxy) - v.scatters
	if v.spare < 0 || len(at.BSDF.Lobes) == 0 {
		return false
	}
	v.matte = s.MatteOf(at.Surface)
	if at.Normal.Sub(at.Geometric).Len2() > 0x1p-60 {
		v.matte = nil
	}
	v.direct, v.lit = false, false
	if e != nil && p.scatters == 0 {
		v.throughput, v.direct, v.lit = v.throughput.Scale(e.gain(p.total)), !p.bent && s.leftToPath(e.proxy), !p.bent && !e.proxy
	}
	return true
}

// goOn leaves the latest surface by its BSDF or by one of its branches, and reports whether the path lives.
func (w *Walker) goOn(p *subpath) bool {
	if len(p.branches) == 0 {
		return p.pending && w.scatter(p, 1, p.pair(choicePair))
	}
	u, own := p.pair(choicePair), 0.0
	if p.pending {
		own = p.Throughput.Mul(p.interaction.BSDF.Albedo(p.at.out)).MaxAbs()
	}
	total := own
	for i := range p.branches {
		total += p.branches[i].Throughput.MaxAbs()
	}
	left := float64(u.X*total) - own
	if left < 0 {
		return w.scatter(p, own/total, geom.Vec2{X: min(u.X*total/own, sampling.BelowOne), Y: u.Y})
	}
	for i := range p.branches {
		weight := p.branches[i].Throughput.MaxAbs()
		if left -= weight; left < 0 {
			return p.branch(&p.branches[i], weight/total)
		}
	}
	return false
}

// bends reports whether a branch is a new edge.
func bends(from, branch *trace.PathState) bool { return branch.Level != from.Level }

// branch follows a mirror or glass, which was chosen with some chance.
func (p *subpath) branch(next *trace.PathState, chance float64) bool {
	v, at, factor := &p.at, p.interaction, 1/chance
	p.pending = false
	if p.fresh = bends(&p.PathState, next); p.fresh {
		dir := next.Ray.Dir
		if p.emitter != nil {
			if cameraOnly(at.Surface) {
				return false
			}
			// The shader weighs a branch for radiance. Power differs where light is refracted, or a normal tilted (Veach, chapter 5).
			eta := next.Eta
			if eta == 1 {
				eta = p.Inside.Index() / next.Inside.Index()
			}
			factor *= geom.Square(eta) * math.Abs(v.out.Dot(at.Normal)/dir.Dot(at.Normal)) * v.cosine(dir) / v.cosine(v.out)
			next.Hidden = scenes.NoRadiosity
		}
		p.rivals = rivals{further: float64(v.further * power(v.cosine(dir)))}
		p.from, p.edge, p.bent, p.starting = at.Vertex, 0, true, false
	}
	p.PathState = *next
	p.Throughput = p.Throughput.Scale(factor)
	p.lampWeight = p.Throughput
	return true
}

// scatter samples the BSDF of the latest vertex, which was chosen with some chance. u chooses the lobe, and plays roulette.
func (w *Walker) scatter(p *subpath, chance float64, u geom.Vec2) bool {
	v, at, place := &p.at, p.interaction, p.pair(turnPair)
	drawn, ok := at.BSDF.Sample(at.Out, [3]float64{u.X, place.X, place.Y})
	if !ok || p.emitter != nil && v.spare == 0 {
		return false
	}
	next := p.shader.Scatter(at, &p.PathState, &drawn, 0)
	dir := next.Ray.Dir
	var t turn
	if p.emitter != nil {
		t = w.towardCamera(v, at, dir, true)
	} else {
		t = w.towardLight(p, dir, false)
	}
	survival := 1.0
	if v.scatters > 1 && !p.immortal {
		survival = min(t.value.MaxAbs()/(t.forward*chance), 1)
	}
	if !(t.forward > 0 && u.Y < survival) {
		return false
	}
	weight := v.throughput.Scale(1 / (t.forward * chance * survival))
	next.Throughput = weight.Mul(t.value)
	p.lampWeight = next.Throughput
	if p.emitter == nil && v.matte == nil && w.scene.HasLamps() {
		lit, _ := evaluate(at, dir, true)
		p.lampWeight = weight.Mul(lit)
	}
	p.rivals = rivals{1 / power(t.forward), float64(power(v.cosine(dir)/t.forward) * v.others(t.back))}
	p.PathState, p.from, p.scatters, p.edge = next, at.Vertex, v.scatters, 0
	p.bent, p.fresh, p.starting, p.pending = false, true, false, false
	return true
}
