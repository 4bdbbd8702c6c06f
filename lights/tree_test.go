package lights

import (
	"math"
	"math/rand/v2"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// crowds returns sets of lights over a floor, each of which a tree must treat differently.
func crowds() map[string][]Light {
	rng := rand.New(rand.NewPCG(3, 4))
	sets := map[string][]Light{}
	for i := range 1500 {
		center, power := geom.V(8*rng.Float64()-4, 1+0.2*rng.Float64(), 8*rng.Float64()-4), geom.Grey(0.1+rng.Float64())
		aim := sampling.Sphere(geom.Vec2{X: rng.Float64(), Y: rng.Float64()})
		kinds := map[string]Light{
			"globes":     &Sphere{Center: center, Radius: 0.02, Power: power},
			"downlights": &Sphere{Center: center, Radius: 0.01, Power: power, Spot: NewMask(down, 1.5, 0.4)},
			"panels":     NewPanel(Panel{Center: center, U: geom.V(0.1, 0, 0), V: geom.V(0, 0, 0.05), Spread: math.Pi, Power: power}),
			"aimed":      &Sphere{Center: center, Power: power, Spot: NewMask(aim, 0.5+rng.Float64(), 0.2)},
			"floods":     &Sphere{Center: center, Power: power, Spot: NewMask(aim, 1.5, 0.5)},
			"converging": &Sphere{Center: center, Power: power, Spot: NewMask(center.Neg(), 1.5, 0.5)},
			"spotlights": &Source{Kind: Spot, Position: center, Axis: aim, Color: power, Inner: 0.9, Outer: 0.7, FadeDistance: 2, FadePower: 1},
			"fading":     &Source{Position: center, Color: power.Scale(0.1), FadeDistance: 0.5, FadePower: 2},
			"unfading":   &Source{Position: center, Color: power.Scale(0.001)},
		}
		for name, light := range kinds {
			sets[name] = append(sets[name], light)
		}
		sets["mixed"] = append(sets["mixed"], kinds[[]string{"globes", "downlights", "panels", "aimed", "fading", "unfading"}[i%6]])
	}
	return sets
}

func irradianceOf(light Light, at *Receiver) float64 {
	if lamp, ok := light.(Lamp); ok {
		return lamp.Irradiance(at).G
	}
	s := light.(*Source)
	dir, dist := s.Toward(at.Point)
	return math.Pi * s.Color.G * s.Strength(at.Point, dist) * at.Cosine(dir)
}

func floorReceivers() (list []Receiver) {
	for i := range 24 {
		u := stratified(i)
		normal := sampling.About(above, sampling.CosineHemisphere(sampling.Seed(i).With(0).Vec2()))
		list = append(list, Receiver{Point: geom.V(7*u.X-3.5, 0, 7*u.Y-3.5), Normal: normal})
	}
	return list
}

func TestCutSumsAllLights(t *testing.T) {
	for name, lights := range crowds() {
		tree, squares, list := NewTree(lights), 0.0, floorReceivers()
		for _, at := range list {
			var got, want float64
			for _, light := range lights {
				want += irradianceOf(light, &at)
			}
			for _, c := range tree.Cut(&at, nil) {
				parts := []Cluster{c}
				if c.Divisible(want / 24) {
					parts = tree.Refine(&at, &c, want/24, nil)
				}
				for _, part := range parts {
					got += part.Irradiance.G
				}
			}
			squares += geom.Square(got/want - 1)
		}
		most := 1.0
		if name == "converging" { // the worst case for a pattern
			most = 2
		}
		if rms := 100 * math.Sqrt(squares/float64(len(list))); !(rms < most) {
			t.Errorf("%s: the cut is off by %.2f%%, want at most %g%%", name, rms, most)
		}
	}
}

func TestUnlikeBeamsFormClusters(t *testing.T) {
	lights, at := crowds()["floods"], Receiver{Point: geom.V(30, 0, 0), Normal: geom.V(-1, 0, 0)}
	if cut := NewTree(lights).Cut(&at, nil); len(cut) > 8 {
		t.Errorf("from afar, %d lights make %d clusters", len(lights), len(cut))
	}
}

func TestPickingIsUnbiased(t *testing.T) {
	const count = 1 << 14
	for name, lights := range crowds() {
		tree, at := NewTree(lights), floorReceivers()[5]
		var want, byTree, byPower float64
		for _, light := range lights {
			want += irradianceOf(light, &at)
		}
		for i := range count {
			u := (float64(i) + 0.5) / count
			if light, probability := tree.Pick(&at, u); probability > 0 {
				byTree += irradianceOf(lights[light], &at) / (probability * count)
			}
			light, probability := tree.PickByPower(u)
			byPower += irradianceOf(lights[light], &at) / (probability * count)
		}
		if !near(byTree, want, 0.01) || !near(byPower, want, 0.1) {
			t.Errorf("%s: %.4g by the tree and %.4g by power, want %.4g", name, byTree, byPower, want)
		}
	}
}

func TestCutLeavesOutWhatCannotShine(t *testing.T) {
	ceiling := Receiver{Point: geom.V(0, 1.3, 0), Normal: down}
	if cut := NewTree(crowds()["panels"]).Cut(&ceiling, nil); len(cut) > 0 {
		t.Errorf("%d clusters shine backwards", len(cut))
	}
}
