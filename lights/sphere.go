package lights

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// A Sphere is a lamp that glows evenly, inwards and outwards. At radius 0 it is a point.
type Sphere struct {
	Center geom.Vec `hash:"center"`
	Radius float64  `hash:"radius"`
	Power  geom.RGB `hash:"power"` // watts, before a spot masks any
	Spot   *Mask    `hash:"spot"`  // nil if it shines all round
	Range  float64  `hash:"range"` // at which the light of a point has faded out, as in glTF; 0 for none
}

// A Mask lets a cone of light through.
type Mask struct {
	Axis         geom.Vec `hash:"axis"`        // unit length
	Inner, Outer float64  `hash:"inner,outer"` // cosines: the light is whole inside the first and gone outside the second
	Edge         Edge     `hash:"edge"`
}

// An Edge is the way in which a spot fades between its cones.
type Edge uint8

// The edges.
const (
	SmoothEdge  Edge = iota // a smoothstep of the cosine
	LinearEdge              // evenly with the angle, as in Mitsuba
	SquaredEdge             // with the square of the cosine's share of the way, as in glTF
)

// share returns what gets through at an angle with the given cosine.
func (m *Mask) share(cos float64) float64 {
	switch {
	case m.Edge == SmoothEdge || cos <= m.Outer || cos >= m.Inner:
		return ramp(cos, m.Outer, m.Inner)
	case m.Edge == LinearEdge:
		return (geom.Acos(m.Outer) - geom.Acos(cos)) / (geom.Acos(m.Outer) - geom.Acos(m.Inner))
	}
	return geom.Square((cos - m.Outer) / (m.Inner - m.Outer))
}

// NewMask returns the mask of a whole angle in radians. Blend, from 0 to 1, is
// the share of the cone over which it fades.
func NewMask(axis geom.Vec, angle, blend float64) *Mask {
	outer := geom.Cos(angle / 2)
	return &Mask{Axis: axis.Unit(), Inner: geom.Lerp(outer, 1, blend), Outer: outer}
}

// mask returns the share of light that leaves along dir.
func (s *Sphere) mask(dir geom.Vec) float64 {
	if s.Spot == nil {
		return 1
	}
	return s.Spot.share(dir.Dot(s.Spot.Axis))
}

// fade returns the share of light that Range leaves at a squared distance.
func (s *Sphere) fade(dist2 float64) float64 {
	if s.Range == 0 {
		return 1
	}
	return max(0, 1-geom.Square(dist2/geom.Square(s.Range)))
}

// Gain returns the factor on a photon that has travelled dist.
func (s *Sphere) Gain(dist float64) float64 { return s.fade(geom.Square(dist)) }

func (s *Sphere) spread() cone {
	if s.Spot == nil {
		return everyDirection
	}
	return cone{s.Spot.Axis, 1 - s.Spot.Outer}
}

func (s *Sphere) radiance() geom.RGB { return s.Power.Scale(1 / geom.Square(2*math.Pi*s.Radius)) }

func (s *Sphere) inside(p geom.Vec) bool { return p.Sub(s.Center).Len2() <= geom.Square(s.Radius) }

// directions returns the cone to sample from a point outside.
func (s *Sphere) directions(p geom.Vec) (c cone, allHit bool) {
	c = Ball{s.Center, s.Radius}.seenFrom(p)
	if beam := s.spread(); beam.depth < c.depth {
		return cone{beam.axis.Neg(), beam.depth}, false
	}
	return c, true
}

// crossing returns the distance along r to the surface, or to the nearest approach if it misses.
func (s *Sphere) crossing(r geom.Ray) (dist float64, hit bool) {
	closest := s.Center.Sub(r.Origin).Dot(r.Dir)
	depth2 := geom.Square(s.Radius) - r.At(closest).Sub(s.Center).Len2()
	half := math.Sqrt(max(0, depth2))
	if s.inside(r.Origin) {
		return closest + half, s.Radius > 0
	}
	return closest - half, depth2 > 0 && closest > 0
}

// Sample implements [Lamp].
func (s *Sphere) Sample(at *Receiver, points []geom.Vec2, samples []Sample) {
	if s.inside(at.Point) {
		s.sampleInside(at, points, samples)
		return
	}
	c, allHit := s.directions(at.Point)
	// The radiance times the sphere's solid angle, in a form that holds at radius 0.
	dist2 := at.Point.Sub(s.Center).Len2()
	weight := s.Power.Scale(s.fade(dist2) / (2 * math.Pi * (2 - c.depth) * dist2))
	if !allHit {
		weight = s.radiance().Scale(c.solidAngle())
	}
	frame, way := c.frame(), s.Center.Sub(at.Point)
	for i, u := range points {
		dir := frame.Dir(sampling.Cone(c.depth, u))
		closest := way.Dot(dir)
		depth2 := geom.Square(s.Radius) - way.AddScaled(dir, -closest).Len2()
		samples[i] = Sample{Dir: dir, Dist: closest - math.Sqrt(max(0, depth2))}
		if allHit || depth2 > 0 && closest > 0 {
			samples[i].Weight = weight.Scale(s.mask(dir.Neg()))
		}
	}
}

func (s *Sphere) sampleInside(at *Receiver, points []geom.Vec2, samples []Sample) {
	for i, u := range points {
		dir := at.around(u)
		dist, hit := s.crossing(geom.Ray{Origin: at.Point, Dir: dir})
		samples[i] = Sample{Dir: dir, Dist: dist}
		if density := at.aroundDensity(dir); hit && density > 0 {
			samples[i].Weight = s.radiance().Scale(1 / density)
		}
	}
}

// around maps the unit square to directions in proportion to how much they count.
func (r *Receiver) around(u geom.Vec2) geom.Vec {
	if r.allRound() {
		return sampling.Sphere(u)
	}
	return sampling.About(r.Normal, sampling.CosineHemisphere(u))
}

func (r *Receiver) aroundDensity(dir geom.Vec) float64 {
	if r.allRound() {
		return 1 / (4 * math.Pi)
	}
	return r.Cosine(dir) / math.Pi
}

// Density implements [Lamp].
func (s *Sphere) Density(at *Receiver, dir geom.Vec) float64 {
	if s.inside(at.Point) {
		return at.aroundDensity(dir)
	}
	c, _ := s.directions(at.Point)
	return c.density(dir)
}

// Radiance implements [Lamp].
func (s *Sphere) Radiance(r geom.Ray) (radiance geom.RGB, dist float64) {
	dist, hit := s.crossing(r)
	switch {
	case !hit:
		return geom.RGB{}, 0
	case s.inside(r.Origin):
		return s.radiance(), dist
	}
	return s.radiance().Scale(s.mask(r.Dir.Neg())), dist
}

// Irradiance implements [Lamp].
func (s *Sphere) Irradiance(at *Receiver) geom.RGB {
	if s.inside(at.Point) {
		if s.Radius == 0 {
			return geom.RGB{}
		}
		return s.radiance().Scale(math.Pi)
	}
	offset := s.Center.Sub(at.Point)
	dist := offset.Len()
	dir := offset.Scale(1 / dist)
	if s.Radius < dist*1e-6 || s.Spot == nil && offset.Dot(at.Normal) >= s.Radius {
		return s.Power.Scale(s.Falloff(dir.Neg(), dist) * at.Cosine(dir) / (4 * math.Pi))
	}
	c := Ball{s.Center, s.Radius}.seenFrom(at.Point)
	if s.Spot == nil {
		return s.radiance().Scale(c.projected(at.Normal))
	}
	return s.radiance().Scale(s.Spot.projected(c, at.Normal))
}

// projected is [cone.projected] for light that arrives from c through the mask.
// It sums rings about the mask's axis, on each of which the mask is constant.
func (m *Mask) projected(c cone, normal geom.Vec) float64 {
	axis := m.Axis.Neg()
	side := c.axis.AddScaled(axis, -c.axis.Dot(axis))
	apart, radius := geom.Atan2(side.Len(), c.axis.Dot(axis)), geom.Asin(math.Sqrt(c.sin2()))
	inner, outer := geom.Acos(m.Inner), geom.Acos(m.Outer)
	switch {
	case apart-radius >= outer:
		return 0
	case apart+radius <= inner:
		return c.projected(normal)
	}
	var solid, along, across float64
	low, high := max(0, apart-radius), min(outer, apart+radius)
	first, second := geom.Clamp(inner, low, high), geom.Clamp(radius-apart, low, high)
	ends := [4]float64{low, min(first, second), max(first, second), high}
	for piece := range 3 {
		width := ends[piece+1] - ends[piece]
		for i := 0; i < 2*len(gauss) && width > 0; i++ {
			// Smoothstep crowds the nodes at the ends, where arcs grow as a square root.
			x := float64((float64(i/len(gauss)) + gauss[i%len(gauss)].at) / 2)
			angle := ends[piece] + float64(width*geom.Smoothstep(x))
			sin, cos := geom.Sincos(angle)
			inside := (geom.Square(geom.Sin(radius/2)) - geom.Square(geom.Sin((angle-apart)/2))) / (sin * side.Len())
			half := float64(2 * geom.Asin(math.Sqrt(geom.Clamp(inside, 0, 1))))
			ring := 6 * x * (1 - x) * width * gauss[i%len(gauss)].weight * sin * m.share(cos)
			solid += float64(ring * half)
			along += float64(ring * half * cos)
			across += float64(ring * geom.Sin(half) * sin)
		}
	}
	// That ignores the horizon. What the horizon changes is masked by the mean.
	flat := max(0, axis.Scale(along).AddScaled(side.Unit(), across).Dot(normal))
	horizon := c.projected(normal) - float64(math.Pi*c.sin2()*max(0, c.axis.Dot(normal)))
	return flat + horizon*solid/c.solidAngle()
}

// Bounds implements [Light].
func (s *Sphere) Bounds() Bounds {
	b := Bounds{Box: geom.BoxAround(s.Center, s.Radius), Color: s.Power.Scale(1 / (4 * math.Pi)), Beam: allRound}
	edge := SmoothEdge
	if s.Spot != nil {
		angle := geom.Acos(s.Spot.Outer)
		edge = s.Spot.Edge
		b.Beam = Beam{Axis: s.Spot.Axis, Angle: angle, Edge: angle - geom.Acos(s.Spot.Inner)}
	}
	if edge != SmoothEdge || s.Range != 0 {
		b.Beam.law = [2]any{edge, s.Range}
	}
	return b
}

// Falloff implements [Light].
func (s *Sphere) Falloff(dir geom.Vec, dist float64) float64 {
	return s.mask(dir) * s.fade(geom.Square(dist)) / geom.Square(dist)
}

// Emit implements [Light]. Along any direction the sphere shows a disk of even radiance.
func (s *Sphere) Emit(target Ball, place, aim geom.Vec2) Photon {
	directions := Ball{target.Center, target.Radius + s.Radius}.seenFrom(s.Center).narrower(s.spread())
	dir := directions.sample(aim)
	return Photon{
		Ray:   geom.Ray{Origin: s.Center.AddScaled(sampling.About(dir, sampling.CosineHemisphere(place)), s.Radius), Dir: dir},
		Power: s.Power.Scale(s.mask(dir) * directions.depth / 2),
	}
}

// Transformed implements [Light]. The lamp stays round.
func (s *Sphere) Transformed(t *geom.Transform) Light {
	moved := Sphere{Center: t.Forward.Point(s.Center), Radius: float64(s.Radius * meanScale(t)), Power: s.Power, Range: float64(s.Range * meanScale(t))}
	if s.Spot != nil {
		moved.Spot = &Mask{t.Forward.Dir(s.Spot.Axis).Unit(), s.Spot.Inner, s.Spot.Outer, s.Spot.Edge}
	}
	return &moved
}
