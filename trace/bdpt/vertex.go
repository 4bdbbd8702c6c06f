package bdpt

import (
	"math"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
)

// rivals sum the weights of the other ways to find a path, as far as one of its halves knows
// them. They are dVCM and dVC of Georgiev, Implementing Vertex Connection and Merging, 2012.
type rivals struct {
	join    float64 // the other half draws this vertex, and is joined to the one before
	further float64 // it goes on beyond this vertex; the density of that step is yet to come
}

// power is the heuristic's power of a density, or of a ratio of densities.
func power(x float64) float64 { return geom.Square(x) }

// A vertex is where a path scatters, by other lobes than deltas.
type vertex struct {
	point, normal geom.Vec // of the true surface, on the side of out
	out           geom.Vec // back along its path
	throughput    geom.RGB
	rivals
	favour float64      // the factor on the weight of ways that draw it from the other side
	merge  float64      // the weight of merging here; 0 if that is not done
	matte  *trace.Matte // if it is one, and its normal is true

	scatters int  // 1 for a path's first vertex
	spare    int  // how many more its light allows
	direct   bool // the camera would see direct light here
	lit      bool // a light shines straight on it, which POV-Ray's finishes answer by their own rules

	inside trace.MediumStack
	hit    world.Hit
}

// others returns the weight of the ways that draw v from the other side, over the density of doing so.
// Those go on from v with the density back.
func (v *vertex) others(back float64) float64 {
	return v.merge + float64(v.favour*(v.join+float64(v.further*power(back))))
}

func (v *vertex) cosine(dir geom.Vec) float64 { return math.Abs(dir.Dot(v.normal)) }

// leave returns the ray from v along dir, on either side.
func (v *vertex) leave(dir geom.Vec) geom.Ray { return v.hit.Spawn(dir) }

// A turn is what a vertex makes of a path that it joins to one more direction.
type turn struct {
	value   geom.RGB // the BSDF, times the cosine to that direction
	forward float64  // the density per steradian of that direction, for the vertex's own path
	back    float64  // that of the vertex's out, for a path that comes the other way
}

// matteTurn is the same from either end.
func (v *vertex) matteTurn(dir geom.Vec) turn {
	density := max(dir.Dot(v.normal), 0) / math.Pi
	return turn{v.matte.Albedo.Scale(density), density, v.cosine(v.out) / math.Pi}
}

// towardLight turns the camera's path at its latest vertex. If lit, dir leads straight to a light.
func (w *Walker) towardLight(p *subpath, dir geom.Vec, lit bool) (t turn) {
	v := &p.at
	if v.matte != nil {
		return v.matteTurn(dir)
	}
	t.value, t.forward = evaluate(p.interaction, dir, lit)
	if t.forward > 0 || !t.value.IsBlack() {
		_, t.back = evaluate(w.reshade(v, dir, p.interaction, true), v.out, false)
	}
	return t
}

// towardCamera turns a light's path at a vertex, whose own interaction may be nil. Unless scattered, dir leads straight to the camera.
func (w *Walker) towardCamera(v *vertex, own *trace.Interaction, dir geom.Vec, scattered bool) (t turn) {
	if v.matte != nil {
		return v.matteTurn(dir)
	}
	if own == nil {
		own = w.reshade(v, v.out, nil, true)
	}
	_, t.forward = evaluate(own, dir, false)
	t.value, t.back = evaluate(w.reshade(v, dir, own, scattered), v.out, v.lit)
	t.value = t.value.Scale(v.cosine(dir) / v.cosine(v.out))
	return t
}

// reshade returns the interaction of a vertex with a ray that comes from out, since a BSDF holds for one out alone.
// It is valid until the next. The vertex's own interaction is needed if out lies on its far side.
func (w *Walker) reshade(v *vertex, out geom.Vec, own *trace.Interaction, scattered bool) *trace.Interaction {
	w.probe.Reset()
	path := trace.Scatter(geom.Ray{Origin: v.point.AddScaled(out, v.hit.T), Dir: out.Neg()}, w.insideToward(v, own, out), 0)
	path.Scattered = scattered
	w.probeBranches = w.probe.Shade(&v.hit, &path, &w.probed, w.probeBranches[:0])
	return &w.probed
}

// insideToward returns the solids around a ray that leaves a vertex along dir. It is valid until the probe is reset.
func (w *Walker) insideToward(v *vertex, own *trace.Interaction, dir geom.Vec) trace.MediumStack {
	if dir.Dot(v.normal) >= 0 {
		return v.inside
	}
	for i := range own.BSDF.Lobes {
		if own.BSDF.Lobes[i].Kind == bsdf.RoughRefraction {
			return w.probe.Scatter(own, &trace.PathState{Inside: v.inside}, &bsdf.Sample{Dir: dir, Flags: bsdf.Transmission}, 0).Inside
		}
	}
	return v.inside
}

// evaluate returns f·|cos in|, and the density with which a path leaves an interaction along in.
func evaluate(at *trace.Interaction, in geom.Vec, lit bool) (f geom.RGB, density float64) {
	b := &at.BSDF
	if b.Geometric == at.Geometric {
		f, density = b.EvalPDF(at.Out, in)
	} else { // the lobes follow a tilted normal, and what they send to the wrong side of the true surface is mirrored back
		side := bsdf.Reflection
		if in.Dot(at.Geometric) < 0 {
			side = bsdf.Transmission
		}
		for _, dir := range [2]geom.Vec{in, in.Reflect(at.Geometric)} {
			if b.Side(at.Out, dir) == side {
				value, pdf := b.EvalPDF(at.Out, dir)
				f, density = f.Add(value), density+pdf
			}
		}
	}
	if lit && (at.Direct != b || b.Geometric != at.Geometric) {
		f = direct.Answer(at.Direct, at.Out, in)
	}
	return f, density
}
