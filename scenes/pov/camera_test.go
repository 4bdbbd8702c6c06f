package pov

import (
	"math"
	"strings"
	"testing"
)

func TestBadCamerasAreExplained(t *testing.T) {
	for source, want := range map[string]string{
		"camera { location x look_at x }":              "looks at its own location",
		"camera { angle 180 }":                         "less than 180",
		"camera { angle -1 }":                          "not negative",
		"camera { cylinder 5 }":                        "want 1, 2, 3 or 4",
		"camera { direction 0 }":                       "direction that is not zero",
		"camera { mesh_camera { 1 0 } }":               "want at least one",
		"camera { mesh_camera { 1 0 sphere { 0, 1 }}}": "want a mesh",
	} {
		if _, _, err := parseText(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", source, err, want)
		}
	}
}

func TestLens(t *testing.T) {
	for source, want := range map[string][2]float64{ // radius and focal distance
		"aperture 2": {0, 1},
		"aperture 2 blur_samples 9 direction 3*z":                            {0.5, 3},
		"scale 2 aperture 2 blur_samples 3, 9 location -4*z focal_point 3*x": {0.5, 5},
	} {
		scene, _, err := parseText("camera { " + source + " }")
		if err != nil {
			t.Fatal(err)
		}
		if lens := scene.Camera.Lens; lens.Radius != want[0] || math.Abs(lens.FocalDistance-want[1]) > 1e-12 {
			t.Errorf("%s: got %+v, want the radius and focal distance %v", source, lens, want)
		}
	}
}
