package direct

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/photonmap"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
)

// Photons are direct light that shadow rays do not find, and the rules by which they were traced.
type Photons struct {
	Optics   []Optics // by surface
	Always   bool     // no light can switch its photons off
	Surfaces []*photonmap.Estimator
	Coarse   *photonmap.Grid      // stands for Surfaces at the hits of gather rays; may be nil
	Media    *photonmap.Estimator // nil if media hold no photons

	Alone bool   // there is no other direct light: nothing is sampled
	Paths bool   // gather rays find the caustics of lamps that have a size, which then need no photons
	Print uint64 // equal for equal photons

	StoredPrint, PrintV1 func() uint64 // Print as cache files have it, and those of version 1
}

// Optics say what part a surface plays in caustics.
type Optics struct {
	Target             int32 // the number under which photons are aimed at it; 0 if none are
	Focuses            bool  // if it refracts photons, they replace the light that shadow rays bring through it
	PassThrough        bool  // if not, photons on their way to a target go straight through it
	NoCollect          bool
	Reflects, Refracts scenes.Choice
}

// WithPhotons returns a scene like s that is also lit by p.
func (s *Scene) WithPhotons(p *Photons) *Scene {
	lit := *s
	if p.Alone {
		lit.lights, lit.glowing, lit.emitters, lit.sky, lit.soft = Set{}, Set{}, nil, nil, nil
	}
	lit.lights.photons = p
	return &lit
}

// Photons returns those that light s, or nil.
func (s *Scene) Photons() *Photons { return s.lights.photons }

// Grants reports whether a surface and a light agree on a kind of caustic.
func (p *Photons) Grants(surface, light scenes.Choice) bool {
	return p.Always || surface.Granted(light)
}

// Focuses reports whether a light's photons replace what would shine through a surface.
func (p *Photons) Focuses(surface *world.Surface, light *scenes.Light) bool {
	optics := &p.Optics[surface.Index]
	return optics.Focuses && p.Grants(optics.Refracts, light.Refracts)
}

// focusing is [Photons.Focuses] for the light of one shadow ray.
type focusing struct {
	photons *Photons
	light   *scenes.Light
}

func (f *focusing) Focuses(surface *world.Surface) bool { return f.photons.Focuses(surface, f.light) }

// collects reports whether photons are stored on a surface, or in media if it is nil.
func (p *Photons) collects(surface *world.Surface) bool {
	if surface == nil {
		return p.Media != nil
	}
	return !p.Optics[surface.Index].NoCollect
}

// lightPhotons counts the photons around the vertex.
func (s *Sampler) lightPhotons(p *Photons) {
	s.shining = nil
	switch {
	case !p.collects(s.Surface) || s.noPhotons:
	case s.Surface == nil:
		s.addPhotons(*p.Media, geom.Vec{})
	default:
		side := s.Geometric
		if s.receiver.Normal != s.Normal {
			side = side.Neg()
		}
		if p.Coarse != nil && s.rival == nil {
			// A search is slow, and shows no more than the grid where photons are a small part of the light.
			const faint = 0.015
			if coarse := p.Coarse.Density(s.Point, side).Scale(1 / math.Pi); s.once || coarse.Max() < faint*math.Sqrt(float64(max(s.Count, 1)))*s.sum.Max() {
				s.add(s.receiver.Normal, coarse, !s.once)
				return
			}
		}
		for _, e := range p.Surfaces {
			s.addPhotons(*e, side)
		}
	}
}

// addPhotons counts an estimate on the side of the true surface that normal points to.
func (s *Sampler) addPhotons(e photonmap.Estimator, normal geom.Vec) {
	if s.once && e.Neighbours > 0 {
		e.Neighbours = min(e.Neighbours, 16)
	}
	if !s.listing && s.receiver.Normal == normal {
		density := e.Density(&s.Search, s.Point, normal)
		s.sum = s.sum.AddScaled(density, 1/math.Pi)
		s.witness(normal, density.Scale(1/math.Pi), true)
		return
	}
	for _, b := range e.Bundles(&s.Search, s.Point, normal) {
		dir, slant := b.From, 1.0
		if s.Surface != nil { // density already holds the cosine to the true surface
			slant = max(0.1, dir.Dot(normal))
		}
		if s.receiver.Cosine(dir) > 0 {
			s.add(dir, b.Density.Scale(1/(math.Pi*slant)), s.glossy)
			if s.glossy {
				s.gloss.add(s.gloss.Eval(s.gloss.out, dir).Mul(b.Density).Scale(1/slant), true)
			}
		}
	}
}

// Focused returns what a white matte surface shows of the scene's photons.
func (s *Sampler) Focused(at *trace.Vertex) geom.RGB {
	s.ask(at, 0, false)
	return s.irradiance(&Set{photons: s.Scene.Photons()})
}
