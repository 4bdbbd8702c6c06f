package bdpt_test

import (
	"fmt"
	"strings"
	"testing"

	"irradia/scenes/pov"
	"irradia/trace"
	"irradia/trace/direct"
)

// A stage is a scene, by POV-Ray's rules or physical ones.
type stage struct {
	name, source string
	physical     bool
	noisy        bool // it needs three times the samples
}

func (s stage) scene(tb testing.TB) *direct.Scene {
	tb.Helper()
	const width, height = 12, 8
	scene, _, err := new(pov.Reader).Read(tb.Context(), "../../scenes/examples/test.pov", pov.Options{
		Source: []byte("#version 3.7; global_settings { assumed_gamma 1 max_trace_level 60 adc_bailout 1e-7 }\n" + s.source), Width: width, Height: height,
	})
	if err != nil {
		tb.Fatal(err)
	}
	scene.Settings.Physical = s.physical
	return direct.NewScene(trace.NewScene(scene, trace.Options{Width: width, Height: height, Radiosity: scene.Settings.Radiosity}, nil), direct.Options{})
}

// Lights are large and far from the walls, so that paths from the camera alone have little noise.
const (
	view = "camera { location <.3,1.4,-1.8> look_at <0,.8,1> angle 80 }\n"
	room = `global_settings { radiosity { recursion_limit 2 } } #default { pigment { rgb <.7,.6,.5> } finish { diffuse 1 } }
		box { <-2,0,-2>, <2,2.5,2> clipped_by { box { <-1.5,2,0>, <1.5,3,1.8> inverse } } hollow }`
	panel = "lamp { rectangle <0,2.45,-.3>, 3*x, 2.5*z power 20 }\n"
	glass = "pigment { rgb 1 } interior { ior 1.5 } "
)

// furniture is a box and a ball of two textures.
func furniture(box, ball string) string {
	return fmt.Sprintf("box { <-1.4,.01,.2>, <-.4,1.1,1.2> %s } sphere { <.7,.8,.5>, .7 %s }\n", box, ball)
}

func principled(words string) string { return "finish { principled { " + words + " } }" }

var metalAndGlass = stage{name: "metal, glass and a glowing ball", physical: true, source: view + room + panel +
	furniture(principled("metallic 1 roughness .5 anisotropy .6"), glass+principled("transmission 1 roughness 0")) + "sphere { <-1,1.7,0>, .4 finish { emission 3 } }"}

var stages = []stage{
	{name: "lamps", source: view + room + furniture("", "") + `lamp { sphere <1,1.5,-1>, .3 power 40 } lamp { sphere <-1,2,-1>, 0 power 100 spot -y, 100 }
		lamp { ellipse <0,2.4,-1>, .5*x, .5*z power 8 spread 90 } lamp { rectangle <1,2.3,-.7>, x, z power 5 spread 0 }
		lamp { sphere <1,.3,-1>, .1 power 90 spot y, 80 }`},
	{name: "a sun and a sky", source: view + strings.Replace(room, "<-1.5,2,0>, <1.5,3,1.8>", "<-3,2,-3>, <3,3,3>", 1) + furniture("", "") + "lamp { sun <1,3,-.5> angle 10 power 2 } lamp { sky power 1 }"},
	{name: "luminaires", source: view + room + furniture("", "") +
		`lamp { ies "downlight.ies", <0,2.4,-1> } lamp { ies "downlight.ies", 0 scale 5 rotate -60*x translate <1,1.8,-1> }`},
	{name: "POV-Ray's lights, finishes and bumps", source: view + room + furniture("finish { brilliance 3 phong 1 phong_size 5 }", "normal { bumps 1 scale .2 }") +
		`light_source { <0,2,-1> .3 } light_source { <1,2,1> 1 spotlight point_at 0 radius 20 falloff 30 fade_distance 1 fade_power 2 }
		light_source { <1,9,0> .5 parallel point_at 0 } light_source { <0,2,-1> .5 cylinder point_at <-1,0,-1> radius 20 falloff 30 }`},
	{name: "POV-Ray's glass, mirror and glow, through a lens", source: "camera { location <.3,1.4,-1.8> look_at <0,.8,1> angle 80 aperture .5 focal_point z blur_samples 4 }" +
		room + panel + furniture("finish { diffuse .2 reflection .7 }", "pigment { rgbf <1,.9,.8,1> } interior { ior 1.5 }") +
		"cone { <0,1.6,1>, .4, <0,2,1>, .1 finish { emission 4 } } background { rgb .5 } disc { <0,1.9,-.5>, y, .6 pigment { rgbt <1,1,1,.6> } }"},
	{name: "a lamp in a mirror at the last bounce", source: view + room + panel +
		"global_settings { radiosity { recursion_limit 1 } } box { <-2,0,-2>, <2,.1,2> finish { diffuse 0 reflection .9 } }"},
	{name: "flags and groups", source: view + room + panel + furniture("no_shadow", "no_radiosity") +
		"light_group { light_source { <0,2,-1> .2 } box { <-1,0,-1>, <1,.1,0> } } light_source { <0,1,-1> .1 shadowless } sphere { <-1,1.6,0>, .4 no_image }"},
	metalAndGlass,
	{name: "rough glass, coat and sheen, in parallel view", physical: true, source: "camera { orthographic location <0,1.2,-1.8> direction z right 3.6*x up 2.3*y }" + room + panel +
		furniture(principled("roughness .5 coat 1 sheen 1")+" normal { bumps .5 scale .3 }", glass+principled("transmission 1 roughness .5"))},
	{name: "a leaf and thin panes", physical: true, source: view + room + panel + "disc { <1,1.5,0>, y, 1 " + principled("diffuse_transmission .6") + " }" +
		furniture(principled("transmission 1 thin on roughness .5"), principled("transmission 1 thin on roughness 0"))},
	{name: "a fisheye under water", physical: true, noisy: true, source: "camera { fisheye location <0,.5,0> look_at <0,.4,1> angle 160 }" + room + panel +
		"box { <-1.9,-.05,-1.9>, <1.9,1,1.9> pigment { rgbf 1 } interior { ior 1.33 } }"},
}
