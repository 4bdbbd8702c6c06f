package lights

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// A Sun is an evenly bright disk at infinity.
type Sun struct {
	Toward   geom.Vec `hash:"toward"`   // unit length
	Angle    float64  `hash:"angle"`    // whole, in radians, from 0 to π
	Strength geom.RGB `hash:"strength"` // irradiance on a surface that faces it, W/m²
}

func (s *Sun) disk() cone { return coneOfAngle(s.Toward, s.Angle/2) }

// weight is the radiance times the solid angle, in a form that holds at angle 0.
func (s *Sun) weight(disk cone) geom.RGB { return s.Strength.Scale(2 / (2 - disk.depth)) }

// Sample implements [Lamp].
func (s *Sun) Sample(_ *Receiver, points []geom.Vec2, samples []Sample) {
	disk := s.disk()
	frame, weight := disk.frame(), s.weight(disk)
	for i, u := range points {
		samples[i] = Sample{Dir: frame.Dir(sampling.Cone(disk.depth, u)), Dist: math.Inf(1), Weight: weight}
	}
}

// Density implements [Lamp].
func (s *Sun) Density(_ *Receiver, dir geom.Vec) float64 { return s.disk().density(dir) }

// Radiance implements [Lamp].
func (s *Sun) Radiance(r geom.Ray) (radiance geom.RGB, dist float64) {
	if disk := s.disk(); disk.depth > 0 && disk.holds(r.Dir) {
		radiance = s.Strength.Scale(1 / (math.Pi * disk.sin2()))
	}
	return radiance, math.Inf(1)
}

// Irradiance implements [Lamp].
func (s *Sun) Irradiance(at *Receiver) geom.RGB {
	disk := s.disk()
	if disk.depth < 1e-12 {
		return s.Strength.Scale(at.Cosine(s.Toward))
	}
	return s.Strength.Scale(disk.projected(at.Normal) / (math.Pi * disk.sin2()))
}

// Bounds implements [Light].
func (s *Sun) Bounds() Bounds {
	return Bounds{Box: geom.Everywhere(), Color: s.Strength, Beam: Beam{Axis: s.Toward.Neg(), Angle: s.Angle / 2}}
}

// Falloff implements [Light].
func (s *Sun) Falloff(geom.Vec, float64) float64 { return 1 }

// Emit implements [Light].
func (s *Sun) Emit(target Ball, place, aim geom.Vec2) Photon {
	disk := s.disk()
	r, area := target.beamAt(disk.sample(place).Neg(), aim)
	return Photon{Ray: r, Power: s.weight(disk).Scale(area), Behind: math.Inf(1)}
}

// Transformed implements [Light].
func (s *Sun) Transformed(t *geom.Transform) Light {
	return &Sun{Toward: t.Forward.Dir(s.Toward).Unit(), Angle: s.Angle, Strength: s.Strength}
}
