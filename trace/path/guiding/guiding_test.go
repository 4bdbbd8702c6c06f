package guiding

import (
	"math"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// A floor sees light 8 in the first bin, and else a ceiling of albedo ½, which sees only the floor, of albedo ½ too.
func TestLearnsLightAndDirection(t *testing.T) {
	records := make([]Record, 2*4096)
	floor, ceiling := KeyOf(geom.Vec{}, geom.Vec{Y: 1}), KeyOf(geom.Vec{Y: 1}, geom.Vec{Y: -1})
	for i := range uint32(4096) {
		bin := BinOf(sampling.Sobol(i, 1))
		up := Record{From: floor, To: ceiling, Albedo: 0.5, Density: 1, Bin: bin}
		if bin == 0 {
			up.Light, up.Albedo = 8, 0
		}
		records[i], records[4096+i] = up, Record{From: ceiling, To: floor, Albedo: 0.5, Density: 1, Bin: bin}
	}
	g := New(records)
	want := 8.0 / 64 / (1 - 0.25*63/64)
	if got := g.At(&floor).Light; math.Abs(got/want-1) > 0.02 {
		t.Errorf("the floor has light %g, want %g", got, want)
	}

	// Over its density, each bin gets its true share of the points.
	const points = 1 << 16
	var areas [side * side]float64
	first := 0.0
	for i := range uint32(points) {
		u, density := g.At(&floor).Apply(sampling.Sobol(i, 2))
		if areas[BinOf(u)] += 1 / (density * points); BinOf(u) == 0 {
			first += 1.0 / points
		}
	}
	for bin, area := range areas {
		if math.Abs(area*side*side-1) > 0.03 {
			t.Errorf("bin %d has an area of %g, want 1/64", bin, area)
		}
	}
	if first < 0.3 {
		t.Errorf("the bright bin gets %.2f of the points, want at least 0.3", first)
	}
}
