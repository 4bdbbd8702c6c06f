package pretrace

import (
	"math"
	"math/rand/v2"
	"testing"

	"irradia/internal/geom"
)

func TestEachPatchInARowGetsATightTarget(t *testing.T) {
	const patches, each, side = 5, 200, 0.5
	rng := rand.New(rand.NewPCG(1, 2))
	var glints []glint
	for i := range patches * each {
		p := geom.V(float64(i%patches*3)+side*rng.Float64(), 0, side*rng.Float64())
		glints = append(glints, glint{point: p, distance: 4, blur: 0.1, luminance: 10, weight: 1})
	}
	clouds := findClouds(glints, 1)
	held, area := 0, 0.0
	for _, c := range clouds {
		shape, _ := geom.NewTransform(c.ellipsoid())
		area += math.Pi * shape.Forward.X.Cross(shape.Forward.Z).Len()
		for _, g := range glints {
			if shape.Inverse.Point(g.point).Len() <= 1 {
				held++
			}
		}
	}
	// A circle around a square has 1.57 times its area.
	if len(clouds) > patches+2 || held < len(glints)*95/100 || area > 1.57*patches*side*side {
		t.Errorf("%d targets of area %.2f hold %d of %d glints", len(clouds), area, held, len(glints))
	}
}
