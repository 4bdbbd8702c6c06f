package lights

import (
	"math"
	"testing"

	"irradia/internal/geom"
)

func TestSourceStrength(t *testing.T) {
	cos := func(degrees float64) float64 { return math.Cos(degrees * math.Pi / 180) }
	halfway := (cos(30) + cos(45)) / 2
	for name, c := range map[string]struct {
		source Source
		at     geom.Vec
		want   float64
	}{
		"no fade":           {Source{FadePower: 2}, geom.V(0, -9, 0), 1},
		"fade":              {Source{FadeDistance: 2, FadePower: 3}, geom.V(0, -4, 0), 2.0 / 9},
		"parallel fade":     {Source{Parallel: true, FadeDistance: 1, FadePower: 1}, geom.V(50, -3, 0), 0.5},
		"spot's edge":       {Source{Kind: Spot, Inner: cos(30), Outer: cos(45)}, geom.V(math.Sqrt(1-halfway*halfway), -halfway, 0), 0.5},
		"tight spot":        {Source{Kind: Spot, Inner: cos(70), Outer: cos(80), Tightness: 3}, geom.V(math.Sqrt(3), -1, 0), 0.125},
		"behind a spot":     {Source{Kind: Spot, Inner: cos(100), Outer: cos(120)}, geom.V(1, 0.1, 0), 0},
		"cylinder's edge":   {Source{Kind: Cylinder, Inner: 1, Outer: 2, Tightness: 1}, geom.V(1.5, -7, 0), 0.125},
		"behind a cylinder": {Source{Kind: Cylinder, Inner: 1, Outer: 2}, above, 0},
	} {
		c.source.Axis = down
		_, dist := c.source.Toward(c.at)
		if got := c.source.Strength(c.at, dist); !near(got, c.want, 1e-9) {
			t.Errorf("%s: strength %v, want %v", name, got, c.want)
		}
	}
}

// With their gain, photons bring π times the colour to each unit of a target's cross-section, however far away.
func TestSourcePhotonsKeepTheLightsLevel(t *testing.T) {
	target := Ball{geom.V(0, -20, 0), 0.5}
	for name, c := range map[string]struct {
		source Source
		radius float64
	}{
		"point":         {Source{}, 0.5},
		"spot":          {Source{Kind: Spot, Inner: 0.9, Outer: 0.8}, 0.5},
		"parallel":      {Source{Parallel: true}, 0.5},
		"wide cylinder": {Source{Kind: Cylinder, Inner: 2, Outer: 3}, 0.5},
		"thin cylinder": {Source{Kind: Cylinder, Inner: 0.2, Outer: 0.2}, 0.2},
	} {
		c.source.Axis, c.source.Color = down, white
		got, want := photonPower(&c.source, target)*c.source.Gain(20), geom.Square(math.Pi*c.radius)
		if !near(got, want, 0.002) {
			t.Errorf("%s: photons bring %.4f, want %.4f", name, got, want)
		}
	}
}

func TestAreaWeighsItsPointsAsPOVRayDoes(t *testing.T) {
	for _, want := range [][]float64{{1}, {0.25, 0.5, 0.25}, {0.25, 0.25, 0.25, 0.25}, {0.125, 0.25, 0.25, 0.25, 0.125}} {
		got := make([]float64, len(want))
		for i := range 64 {
			got[int(new(Area).pick((float64(i)+0.5)/64, len(want)))] += 1.0 / 64
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("weights %v, want %v", got, want)
				break
			}
		}
	}
}
