package bsdf

import (
	"math"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// A nearly smooth fibre along x is a rod of glass. Its orders leave where the laws of reflection and refraction send a ray.
func TestFibreIsARodOfGlass(t *testing.T) {
	const eta, absorption, samples = 1.5, 0.3, 4096
	bend := func(dir, normal geom.Vec, ratio float64) geom.Vec {
		cos := -dir.Dot(normal)
		return dir.Scale(ratio).AddScaled(normal, ratio*cos-math.Sqrt(1-ratio*ratio*(1-cos*cos)))
	}
	out := direction(50, 55)
	inside := bend(out.Neg(), up, 1/eta)
	chord := -2 * inside.Z / (1 - inside.X*inside.X)
	exit := up.AddScaled(inside, chord).WithAxis(0, 0)
	mirrored := textbookFresnel(out.Z, eta)

	var b BSDF
	b.Reset(up)
	b.AddFibre(white, up, geom.Vec{X: 1}, out, &FibreParameters{Absorption: geom.Grey(absorption), Eta: eta})
	along := func(dir geom.Vec) (share float64) {
		for i := range uint32(samples) {
			u := sampling.Sobol(i, 1)
			if s, ok := b.Sample(out, [3]float64{0, u.X, u.Y}); ok && s.Dir.Dot(dir) > 0.998 {
				share += s.Weight.G / samples
			}
		}
		return share
	}
	expect(t, "reflected", along(out.Neg().Reflect(up)), mirrored, 0.001)
	// The paper's path is that of the chord as seen along the fibre, lengthened by its slope.
	expect(t, "passed", along(bend(inside, exit.Neg(), eta)), geom.Square(1-mirrored)*math.Exp(-absorption*chord), 0.002)
}

// Scales that tilt by α turn the mirror's cone by 2α.
func TestFibreScalesShiftTheHighlight(t *testing.T) {
	var b BSDF
	b.Reset(up)
	b.AddFibre(white, up, geom.Vec{X: 1}, up, &FibreParameters{Absorption: geom.Grey(99), Tilt: geom.Radians(3), Eta: 1.5})
	s, _ := b.Sample(up, [3]float64{0, 0.99, 0.5})
	expect(t, "angle", geom.Degrees(math.Asin(s.Dir.X)), 6, 0.2)
}

func TestSpreadAndBlurredFibresKeepTheirLight(t *testing.T) {
	var b BSDF
	b.Reset(up)
	out := direction(40, 70)
	b.AddFibre(white, up, geom.Vec{X: 1}, out, &FibreParameters{Roughness: 0.3, Azimuthal: 0.3, Eta: 1.55})
	b.SpreadFibres(4)
	b.BlurFibres(2)
	const samples = 4096
	sum, peak := 0.0, 0.0
	for i := range uint32(samples) {
		f := b.Eval(out, sampling.Sphere(sampling.Sobol(i, 1))).G
		sum, peak = sum+4*math.Pi*f/samples, max(peak, f)
	}
	expect(t, "albedo", sum, 1, 0.01)
	if len(b.Lobes) != 4 || peak > 1.5 {
		t.Errorf("%d lobes peak at %.2f", len(b.Lobes), peak)
	}
}
