package whitted_test

import (
	"fmt"
	"strings"
	"testing"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/tracetest"
)

func TestSubsurfaceAsMeasuredFromPOVRay(t *testing.T) {
	const (
		scene = tracetest.Needle + `global_settings { mm_per_unit 1 subsurface { samples 4800, %d } } %s
			#default { pigment { rgb <.8,.4,.05> } finish { ambient 0 diffuse 1 subsurface { translucency 1 } } }
			object { %s interior { ior 1.5 } }`
		front, behind = "light_source { -1e5*z 1 }", "light_source { 1e5*z 1 }"
		backdrop      = "plane { -z, -20 pigment { rgb 1 } finish { emission 1 ambient 0 } }"
		deep, slab    = "box { <-200,-200,0>, 200 }", "box { <-200,-200,0>, <200,200,1> }"
	)
	for name, c := range map[string]struct {
		single       int
		light, solid string
		want         geom.RGB
	}{
		"diffusion alone":           {0, front, deep, geom.RGB{R: 0.7374, G: 0.3687, B: 0.0461}},
		"with single scattering":    {200, front, deep, geom.RGB{R: 0.7762, G: 0.4036, B: 0.0602}},
		"under many lights":         {200, strings.Repeat("light_source { -1e5*z 1/20 }", 20), deep, geom.RGB{R: 0.7762, G: 0.4036, B: 0.0602}},
		"in grazing light":          {200, "light_source { -1e5*z 1 rotate 80*x }", deep, geom.RGB{R: 0.0850, G: 0.0438, B: 0.0063}},
		"a slab":                    {200, front, slab, geom.RGB{R: 0.7741, G: 0.4025, B: 0.0601}},
		"a slab lit from behind":    {200, behind, slab, geom.RGB{R: 0.6008, G: 0.2530, B: 0.0040}},
		"what shows through a slab": {200, backdrop, slab, geom.RGB{R: 0.3660, G: 0.3353, B: 0.0622}},
		"a narrow ridge":            {200, front, "box { <-1,-200,0>, <1,200,200> }", geom.RGB{R: 0.3602, G: 0.2619, B: 0.0596}},
		"a ball":                    {200, front, "sphere { z, 1 }", geom.RGB{R: 0.1850, G: 0.1591, B: 0.0552}},
		"a plane, at half light":    {200, "light_source { -1e5*z .5 }", "plane { -z, 0 }", geom.RGB{R: 0.7568, G: 0.3864, B: 0.0532}},
	} {
		got := tracetest.Middle(tracetest.Scene(t, fmt.Sprintf(scene, c.single, c.light, c.solid), trace.Options{})).Light
		tracetest.WantColor(t, name, got, c.want, 0.01)
	}
}

func TestSubsurfaceReachMeasuredFromPOVRay(t *testing.T) {
	const slab = tracetest.Needle + `global_settings { mm_per_unit 1 subsurface { samples 9600, 400 } } light_source { <0,1e6,-1e6> sqrt(2) }
		box { <-200,-200,0>, 200 pigment { rgb <.9,.6,.3> } finish { ambient 0 subsurface { translucency 1 } } interior { ior 1.4 } }
		box { <%d,-500,-60>, <500,500,-59> }`
	// The share of the lit colour, so far into a shadow.
	for depth, want := range map[int]geom.RGB{1: {R: 0.215, G: 0.167, B: 0.089}, 3: {R: 0.054, G: 0.024, B: 0.004}} {
		got := tracetest.Middle(tracetest.Scene(t, fmt.Sprintf(slab, -depth), trace.Options{})).Light
		tracetest.WantColor(t, fmt.Sprint("at ", depth), got.Mul(geom.RGB{R: 1 / 0.54, G: 1 / 0.36, B: 1 / 0.18}), want, 0.006)
	}
}
