package direct

import (
	"math"
	"sync"
	"sync/atomic"

	"irradia/internal/geom"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace"
)

// Probes hold the soft shadows at every other pixel of every other row, for the pixels around to share.
// A probe is measured when first needed, and depends on its place alone. They are safe for concurrent use.
type Probes struct {
	scene   *Scene
	rows    []atomic.Pointer[[]probe]
	columns int
}

const (
	probeSpacing = 2 // pixels
	probeBorder  = 2 // probes beyond each side of the picture

	// probeNoise is a probe's error over that of a pixel, which averages about nine.
	probeNoise = 2
)

// A probe is a point that the camera sees, with its shadows.
type probe struct {
	once          sync.Once
	point, normal geom.Vec // the normal is zero if the camera sees nothing there
	shadows       []probed // by [Light.probed]
}

// probed is a [shade] of one light, if it is known and has no colour.
type probed struct {
	through, variance, width float32
	known, uniform           bool
}

// NewProbes returns nil if a scene has no soft shadows to share.
func (s *Scene) NewProbes() *Probes {
	if len(s.soft) == 0 {
		return nil
	}
	along := func(pixels int) int { return pixels/probeSpacing + 2*probeBorder + 2 }
	return &Probes{scene: s, rows: make([]atomic.Pointer[[]probe], along(s.Height)), columns: along(s.Width)}
}

// noteSoft gives each light whose shadows take many rays a place in the probes.
func (s *Scene) noteSoft(set *Set) {
	for _, l := range set.all() {
		wide := l.hittable || l.Source != nil && l.Source.Area != nil && !stepped(l.Source.Area)
		if wide && (l.tree == nil || len(set.clustered) <= smallTree) {
			s.soft = append(s.soft, l)
			l.probed = len(s.soft)
		}
	}
}

// Forget frees the probes that no pixel from a row on needs. No sampler may be at work.
func (p *Probes) Forget(row int) {
	for i := range max(row/probeSpacing-1, 0) {
		p.rows[i].Store(nil)
	}
}

// row returns the probes of a row, counted from the border.
func (p *Probes) row(i int) []probe {
	if p.rows[i].Load() == nil {
		row, lights := make([]probe, p.columns), len(p.scene.soft)
		shadows := make([]probed, p.columns*lights)
		for j := range row {
			row[j].shadows = shadows[j*lights:][:lights]
		}
		p.rows[i].CompareAndSwap(nil, &row)
	}
	return *p.rows[i].Load()
}

// measure fills the probe at the centre of a pixel. The sampler's own query stays as it is.
func (s *Sampler) measure(p *probe, x, y int) {
	if s.prober == nil {
		s.prober = s.Scene.NewSampler()
	}
	s.prober.probe(p, x, y)
	s.Add(s.prober.Counts)
	s.prober.Counts = trace.Counts{}
}

func (s *Sampler) probe(p *probe, x, y int) {
	var hit world.Hit
	ray, reach, ok := s.CameraRay(&trace.CameraSample{Pixel: geom.Vec2{X: float64(x) + 0.5, Y: float64(y) + 0.5}})
	if !ok || !s.Cast(ray, reach, scenes.NoImage, &hit) {
		return
	}
	s.ask(new(trace.VertexAt(&hit, ray.Dir.Neg())), s.Scene.PixelSeed(x, y).With(lightStreams), false)
	p.point, p.normal = s.Point, s.Geometric
	s.probing, s.listing = p, false
	s.startSide(s.Normal)
	for _, l := range s.Scene.soft {
		s.light(l)
	}
	s.lightSoft()
}

// keep notes a light's shade in a probe.
func (p *probe) keep(l *Light, found *shade) {
	grey := found.through.Grey()
	p.shadows[l.probed-1] = probed{
		through: float32(grey), variance: float32(geom.Square(found.noise)), width: float32(found.width),
		known: !differs(found.through, geom.Grey(grey)), uniform: found.uniform,
	}
}

// A neighbour is a probe on the patch of a query, so many probes to the right of it and down.
type neighbour struct {
	shadows      []probed
	x, y, weight float64
}

// findNeighbours lists those of the 4×4 probes around the sampler's pixel that lie on the query's patch.
func (s *Sampler) findNeighbours() {
	const alike, slope, furthest = 0.9, 0.25, 48 // a cosine; off the patch's plane; pixels, which a slant stretches
	s.neighbours, s.surveyed = s.neighbours[:0], true
	u, v := float64((s.Pixel.X-0.5)/probeSpacing)+probeBorder, float64((s.Pixel.Y-0.5)/probeSpacing)+probeBorder
	left, top := int(u)-1, int(v)-1
	if s.hazy || len(s.inside) > 0 || left < 0 || top < 0 || left+4 > s.Probes.columns || top+4 > len(s.Probes.rows) {
		return
	}
	far2 := geom.Square(furthest * s.Scene.Footprint(s.Point.Sub(s.Scene.Camera.Location).Len()))
	for i := top; i < top+4; i++ {
		row, down := s.Probes.row(i), float64(i)-v
		for j := left; j < left+4; j++ {
			p, across := &row[j], float64(j)-u
			weight := float64((2 - math.Abs(across)) * (2 - math.Abs(down)))
			if weight == 0 {
				continue
			}
			p.once.Do(func() { s.measure(p, (j-probeBorder)*probeSpacing, (i-probeBorder)*probeSpacing) })
			offset := p.point.Sub(s.Point)
			distance2 := offset.Len2()
			if p.normal.Dot(s.Geometric) > alike && distance2 < far2 && geom.Square(offset.Dot(p.normal)) <= slope*slope*distance2 {
				s.neighbours = append(s.neighbours, neighbour{p.shadows, across, down, weight})
			}
		}
	}
}
