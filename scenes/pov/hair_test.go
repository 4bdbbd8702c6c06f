package pov_test

import (
	"math"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/shape"
	"irradia/scenes"
	"irradia/scenes/pov"
	"irradia/scenes/world"
)

func hairyWorld(t *testing.T, source string) *world.World {
	t.Helper()
	scene, _, err := new(pov.Reader).Read(t.Context(), "test.pov", pov.Options{Source: []byte(source), Width: 1, Height: 1})
	if err != nil {
		t.Fatal(err)
	}
	return world.New(scene.Objects, nil)
}

func TestEditedHairKeepsItsOtherDye(t *testing.T) {
	w := hairyWorld(t, `#declare Fur = finish { hair { eumelanin 2 pheomelanin 3 } } sphere { 0, 1 finish { Fur hair { pheomelanin 1 } } }`)
	m := w.Surfaces[0].Texture.Layers[0].Finish.Physical.(*material.Hair)
	if got, want := m.Absorption.Value.B, 2*1.37+1.05; math.Abs(got-want) > 1e-9 {
		t.Errorf("got an absorption of %v, want %v", got, want)
	}
}

func TestCombLeavesSweepsThatMakeNoStrand(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		want   float64 // from -3*x to its first surface
	}{
		"a groove": {`difference { box { -1, 1 } sphere_sweep { linear_spline 2, <-1, -2, 0>, .5, <-1, 2, 0>, .5 } finish { hair {} } }`, 2.5},
		"a ball":   {`sphere_sweep { linear_spline 2, 0, 1, 0, 1 finish { hair {} } }`, 2},
	} {
		var hit world.Hit
		hairyWorld(t, c.source).Intersect(geom.Ray{Origin: geom.Vec{X: -3}, Dir: geom.Vec{X: 1}}, 9, scenes.NoImage, &hit)
		if math.Abs(hit.T-c.want) > 1e-5 {
			t.Errorf("%s is met after %v, want %v", name, hit.T, c.want)
		}
	}
}

func TestHairIsCombedIntoCurves(t *testing.T) {
	const source = `#version 3.7; global_settings { assumed_gamma 1 }
		#declare Strand = sphere_sweep { b_spline 4, -y, .1, 0, .1, y, .1, 2*y, .1 }
		#declare Fur = finish { hair { eumelanin 2 pheomelanin 1 roughness .5 } }
		#declare Pair = union { object { Strand } object { Strand translate x } }
		#for (I, 0, 2) object { Strand scale 2 translate 10*I*z pigment { rgb .5 } finish { Fur hair { tilt 4 } } } #end
		object { Strand scale <1, 2, 1> translate 30*z finish { Fur } }
		object { Pair translate 40*z finish { Fur } } object { Pair translate 50*z finish { Fur } } object { Pair translate 60*z }`
	w := hairyWorld(t, source)
	hitAt := func(z float64) (hit world.Hit) {
		if !w.Intersect(geom.Ray{Origin: geom.V(-1, 0.5, z), Dir: geom.Vec{X: 1}}, 9, scenes.NoImage, &hit) {
			t.Fatalf("no strand lies at z = %v", z)
		}
		return hit
	}
	for z, want := range map[float64]struct {
		strands int // 0 for a sweep
		radius  float64
	}{0: {3, 0.2}, 20: {3, 0.2}, 30: {1, 0.1}, 40: {2, 0.1}, 60: {0, 0.1}} {
		hit, strands := hitAt(z), 0
		if c, ok := hit.Surface.Shape.(*shape.Curves); ok {
			strands = len(c.Ends)
		}
		if strands != want.strands || math.Abs(1-hit.T-want.radius) > 1e-5 {
			t.Errorf("at z = %v: got %d strands of radius %.3f, want %v", z, strands, 1-hit.T, want)
		}
	}
	if hitAt(40).Surface.Shape != hitAt(50).Surface.Shape {
		t.Error("copies do not share their curves")
	}
	m := hitAt(0).Surface.Texture.Layers[0].Finish.Physical.(*material.Hair)
	if m.Tilt.Value != 4 || m.Roughness.Value != 0.5 || math.Abs(m.Absorption.Value.B-(2*1.37+1.05)) > 1e-9 {
		t.Errorf("got %+v", m)
	}
}
