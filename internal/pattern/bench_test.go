package pattern

import (
	"testing"

	"irradia/internal/geom"
)

func BenchmarkFields(b *testing.B) {
	sources := WaveSources(10)
	for _, c := range []struct {
		name       string
		field      Field
		generator  Generator
		turbulence *Turbulence
	}{
		{"checker", Checker{}, RangeCorrected, nil},
		{"bozo", Bozo{}, RangeCorrected, nil},
		{"perlin", Bozo{}, Perlin, nil},
		{"granite", Granite{}, RangeCorrected, nil},
		{"turbulence", Gradient{geom.Vec{X: 1}}, RangeCorrected, NewTurbulence(geom.Splat(1))},
		{"crackle", Crackle{Form: geom.V(-1, 1, 0), Metric: 2}, RangeCorrected, nil},
		{"ripples", Ripples{Sources: &sources}, RangeCorrected, nil},
	} {
		pat := Pattern{Field: c.field, Noise: &c.generator, Turbulence: c.turbulence, Frequency: 1}
		b.Run(c.name, func(b *testing.B) {
			p := geom.V(-30, 20, 10)
			for b.Loop() {
				p = p.Add(geom.V(0.031, -0.017, 0.023))
				pat.At(p)
			}
		})
	}
}
