package whitted_test

import (
	"math"
	"testing"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/tracetest"
)

// The additions of POV-Ray 3.8 that only a picture shows. The values follow from its manual.
func TestAdditionsOfVersion38(t *testing.T) {
	const (
		wall     = "plane { -z, 0 pigment { rgb 1 } "
		headOn   = "light_source { -1e5*z 1 } "
		mirrored = 0.04 // by Fresnel, head-on at an index of 1.5
		chart    = "plane { -z, 0 pigment { user_defined { function { x }, function { y } } } finish { emission 1 } }"
	)
	for name, c := range map[string]struct {
		scene string
		want  geom.RGB
	}{
		"white, with no ambient":      {headOn + "plane { -z, 0 }", geom.Grey(0.6)},
		"3.71 keeps the old defaults": {"#version 3.71; " + headOn + wall + "}", geom.Grey(0.7)},
		"an inverse power law":        {"light_source { -4*z 1 fade_distance 0 fade_power 2 }" + wall + "finish { diffuse 1 } }", geom.Grey(1.0 / 16)},
		"which 3.7 lacks":             {"#version 3.7; light_source { -4*z 1 fade_distance 0 fade_power 2 }" + wall + "finish { diffuse 1 ambient 0 } }", geom.Grey(1)},
		"fresnel dims diffuse twice":  {headOn + wall + "finish { diffuse 1 fresnel } interior { ior 1.5 } }", geom.Grey((1 - mirrored) * (1 - mirrored))},
		"fresnel dims emission once":  {wall + "finish { emission 1 fresnel } interior { ior 1.5 } }", geom.Grey(1 - mirrored)},
		"half of fresnel":             {wall + "finish { emission 1 fresnel .5 } interior { ior 1.5 } }", geom.Grey(1 - mirrored/2)},
		"fresnel in a highlight":      {headOn + wall + "finish { diffuse 0 specular 1 fresnel } interior { ior 1.5 } }", geom.Grey(mirrored)},
		"fresnel reaches reflection":  {"background { rgb 1 }" + wall + "finish { fresnel reflection { 0, 1 } } interior { ior 1.5 } }", geom.Grey(mirrored)},
		"use_alpha hides a highlight": {headOn + "plane { -z, 0 pigment { rgbt <1,1,1,.75> } finish { diffuse 0 phong 1 use_alpha on } }", geom.Grey(0.25)},
		"which else stays":            {headOn + "plane { -z, 0 pigment { rgbt <1,1,1,.75> } finish { diffuse 0 phong 1 } }", geom.Grey(1)},
		"use_alpha hides a mirror": {"plane { z, -99 pigment { rgb 1 } finish { emission 1 } }" +
			"plane { -z, 0 pigment { rgbt <1,1,1,.75> } finish { reflection .8 use_alpha on } }", geom.Grey(0.2)},
		"a user_defined camera": {`camera { user_defined location { function { .25 } function { x } function { -2 } }
			direction { function { 0 } function { .3 + y } function { 1 } } }` + chart, geom.RGB{R: 0.25, G: 0.6}},
		"its plain location": {`camera { user_defined location <.1, .2, -1> direction { function { .5 } function { y } function { 1 } } }` + chart, geom.RGB{R: 0.6, G: 0.2}},
	} {
		got := tracetest.Middle(tracetest.Scene(t, tracetest.Needle+"#version 3.8; "+c.scene, trace.Options{})).Light
		tracetest.WantColor(t, name, got, c.want, 1e-3)
	}
}

func TestCameraOfVersion38IsAsWideAsThePicture(t *testing.T) {
	s := tracetest.Scene(t, "#version 3.8; camera { location -z }", trace.Options{Width: 20, Height: 10})
	if got := s.Camera.Right.Len(); math.Abs(got-2) > 1e-9 {
		t.Errorf("got a right vector of length %v, want 2", got)
	}
}
