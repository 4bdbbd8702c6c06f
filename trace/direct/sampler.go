package direct

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/photonmap"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes/world"
	"irradia/trace"
)

// A query asks for the light at a vertex.
type query struct {
	trace.Vertex
	seed      sampling.Seed
	inside    trace.MediumStack
	hazy      bool   // fog and media dim its shadow rays
	once      bool   // one sample of each light will do
	behind    bool   // light from behind counts too
	noPhotons bool   // it lies in media that ignore them
	glossy    bool   // the sampler's gloss takes the highlights of lamps
	matte     bool   // with glossy: there are other lobes too
	surveyed  bool   // the sampler has its neighbours
	rival     *Rival // nil unless a path may meet the lights too
}

// An Incident is light that reaches a vertex from one direction.
type Incident struct {
	Dir         geom.Vec // unit length, towards the light
	Color       geom.RGB // what a white matte surface that faced it would show
	NoHighlight bool
}

// A Sampler finds direct light for one goroutine.
type Sampler struct {
	*trace.Caster
	Scene  *Scene
	Count  int              // the samples that the pixel under way has, and shares its rays among; 0 counts as 1
	Search photonmap.Search // scratch space for photon maps

	Probes     *Probes   // may be nil
	Pixel      geom.Vec2 // through which the camera's ray under way goes
	neighbours []neighbour
	tile       *Tile    // nil unless highlights are pooled
	prober     *Sampler // measures probes for this one
	probing    *probe   // that this one measures

	Witnessing bool   // it keeps arrivals
	shining    *Light // whose light is being counted
	arrivals   []Arrival

	// The side of a vertex that is being lit.
	query
	receiver  lights.Receiver
	sum       geom.RGB // what a white matte surface shows
	listing   bool     // incidents are wanted too
	incidents []Incident

	shader   *trace.Shader // for the glow of emitters
	hit      world.Hit
	focusing focusing
	few      Set // those of the lights that matter to the vertex
	soft     []softLight
	gloss    gloss
	points   [batch]geom.Vec2
	samples  [batch]lights.Sample
	segments [batch]world.Segment
	sights   [batch]world.Sight
	throughs [batch]geom.RGB
	queue    queue
	grid     shadowGrid
	cut      cutScratch
}

// NewSampler returns a sampler of s, with a caster of its own.
func (s *Scene) NewSampler() *Sampler {
	return &Sampler{Caster: s.NewCaster(), Scene: s, shader: s.NewShader()}
}

// spend returns the part of a pixel's rays that one of its samples gets.
func (s *Sampler) spend(rays int) int { return min(max(rays/max(s.Count, 1), 4), rays) }

// ask starts a query in clear air.
func (s *Sampler) ask(at *trace.Vertex, seed sampling.Seed, once bool) {
	q := &s.query
	q.Vertex, q.seed, q.once = *at, seed, once
	q.inside, q.hazy, q.behind, q.noPhotons, q.glossy, q.surveyed, q.rival = nil, false, false, false, false, false, nil
}

// askOn starts a query at a vertex of a path.
func (s *Sampler) askOn(at *trace.Vertex, path *trace.PathState) {
	s.ask(at, path.Seed, path.Scattered)
	s.inside, s.hazy = path.Inside, s.Scene.Hazy(path.Scattered)
}

// Irradiance returns what a white matte surface in clear air shows of the lights. With once set, it takes one sample of each.
func (s *Sampler) Irradiance(at *trace.Vertex, seed sampling.Seed, once bool) geom.RGB {
	s.ask(at, seed, once)
	return s.irradiance(&s.Scene.lights)
}

// Emitted is [Sampler.Irradiance] for the sampled emitters, whose light counts as indirect. Gather rays leave it out.
func (s *Sampler) Emitted(at *trace.Vertex, seed sampling.Seed, once bool) geom.RGB {
	if s.Scene.glowing.empty() {
		return geom.RGB{}
	}
	if !once {
		if light, crowded := s.fromCrowd(at, seed); crowded {
			return light
		}
	}
	s.ask(at, seed, once)
	return s.irradiance(&s.Scene.glowing)
}

// InMedium lists the light of a set at a point on a path's ray. The list is valid until the next query.
func (s *Sampler) InMedium(p geom.Vec, path *trace.PathState, seed sampling.Seed, set *Set, photons bool) []Incident {
	s.askOn(&trace.Vertex{Point: p}, path)
	s.seed, s.noPhotons = seed, !photons
	return s.list(set)
}

// irradiance returns what a white matte surface shows of a set, on the query's front.
func (s *Sampler) irradiance(set *Set) geom.RGB {
	s.listing = false
	s.lightSide(s.Normal, set)
	return s.sum
}

// list returns the light of a set at the query's vertex.
func (s *Sampler) list(set *Set) []Incident {
	s.listing, s.incidents = true, s.incidents[:0]
	s.lightSide(s.Normal, set)
	if s.behind {
		s.lightSide(s.Normal.Neg(), set)
	}
	return s.incidents
}

// add counts light from dir.
func (s *Sampler) add(dir geom.Vec, color geom.RGB, fill bool) {
	s.sum = s.sum.AddScaled(color, s.receiver.Cosine(dir))
	s.witness(dir, color, fill)
	if s.listing && !color.IsBlack() {
		s.incidents = append(s.incidents, Incident{dir, color, fill})
	}
}

// lightSide gathers the light of a set on the side of the vertex that normal points to.
func (s *Sampler) lightSide(normal geom.Vec, set *Set) {
	s.startSide(normal)
	for i := range set.each {
		s.light(&set.each[i])
	}
	if set.tree != nil {
		s.lightTree(set)
	}
	if len(s.soft) > 0 {
		s.lightSoft()
	}
	if set.photons != nil {
		s.lightPhotons(set.photons)
	}
}

func (s *Sampler) startSide(normal geom.Vec) {
	s.receiver.Point, s.receiver.Normal, s.sum, s.soft = s.Point, normal, geom.RGB{}, s.soft[:0]
}

// mediumSamples is the number that a lamp gets from a point in a medium.
const mediumSamples = 4

// light counts one light, or defers it if its shadow is soft.
func (s *Sampler) light(l *Light) {
	switch {
	case !s.reaches(l):
	case l.Source != nil:
		s.lightSource(l, 1)
	case s.once || s.rival != nil:
		s.sampleLamp(l, s.randomPoint(l.stream), 1)
	case s.Surface == nil:
		for i := range uint32(mediumSamples) {
			s.sampleLamp(l, sampling.Sobol(i, s.seed.With(l.stream)), mediumSamples)
		}
	default:
		s.standOff()
		s.deferSoft(l, l.lamp.Irradiance(&s.receiver).Scale(1/math.Pi))
	}
}

// standOff lifts the receiver, since a lamp may lie in its very surface.
func (s *Sampler) standOff() { s.receiver.Point = s.Lifted(s.receiver.Normal) }

// reaches reports whether a light may shine on the vertex.
func (s *Sampler) reaches(l *Light) bool {
	if s.Surface == nil {
		return l.Group == 0 && (l.Source == nil || l.Source.Kind != lights.Fill && !l.Source.IgnoresMedia)
	}
	return l.Group == s.Surface.Group || l.emitter != nil || s.Scene.Reaches(l.Group, s.Surface.Group)
}

// lightSource counts one of POV-Ray's lights, times gain.
func (s *Sampler) lightSource(l *Light, gain float64) {
	source := l.Source
	s.shining = l
	dir, dist := source.Toward(s.Point)
	soft := source.Area != nil && !s.once && s.Scene.Has(trace.AreaLights)
	if soft && source.Area.Illumination {
		s.deferSoft(l, s.spreadSource(l, geom.Grey(gain), false))
		return
	}
	cos := s.receiver.Cosine(dir)
	if cos == 0 {
		return
	}
	switch color := source.Color.Scale(gain * source.Strength(s.Point, dist)); {
	case color.IsBlack():
	case soft:
		s.deferSoft(l, color.Scale(cos))
	case !s.queued(l, dir, dist, color):
		s.add(dir, color.Mul(s.shadow(l, dir, dist)), source.Kind == lights.Fill)
	}
}

// sampleLamp counts an unbiased sample of a lamp, of which the vertex takes so many on average.
func (s *Sampler) sampleLamp(l *Light, u geom.Vec2, expected float64) {
	s.standOff()
	s.points[0], s.shining = u, l
	sample := &s.aim(l, 1)[0]
	if sample.Weight.IsBlack() || s.receiver.Cosine(sample.Dir) == 0 || s.queued(l, sample.Dir, sample.Dist, sample.Weight.Scale(1/(math.Pi*expected))) {
		return
	}
	if color := sample.Weight.Mul(s.shadow(l, sample.Dir, sample.Dist)); !color.IsBlack() {
		s.add(sample.Dir, color.Scale(s.weightOfSample(l, sample.Dir, expected)/(math.Pi*expected)), false)
	}
}
