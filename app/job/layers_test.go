package job

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

const (
	studio = header + `camera { location <0, 2, -5> look_at y/2 } plane { y, 0 finish { specular .3 reflection { .2 exponent .8 } } }
		sphere { <0, .6, 0>, .6 pigment { rgbf .9 } interior { ior 1.4 } } box { <.8, 0, 0>, <1.8, 1.5, .1> pigment { rgbt .5 } finish { diffuse .4, .3 } }`
	gloss = "sphere { <-1.2, .6, 0>, .6 pigment { rgb <.9, .2, .1> } finish { principled { roughness .3 } } } " // which brings photons
	point = "light_source { <2, 4, -3>, rgb <1, .5, .2> } "
	globe = "lamp { sphere <-1, 1.8, 0>, .4 power 30 } "
	panel = "light_source { <-3, 4, -3>, .3 area_light x, z, 3, 3 } "
	ember = "sphere { <1, .3, -1>, .3 finish { diffuse 0 emission %v } } "
	sky   = "background { rgb <.1, .2, .4> } "
)

var (
	litStudio   = studio + point + globe + panel + fmt.Sprintf(ember, 5) + sky
	parts       = []string{"seen=C[LOB]", "direct_diffuse=C<RD>L", "indirect_diffuse=C<RD>([OB]|.+[LOB])", "gloss=C<RG>.*", "mirror=C<RS>.*", "through=CT.*", "haze=CV.*"}
	coarseParts = []string{"seen=C[LOB]", "diffuse=C<RD>.*", "gloss=C<RG>.*", "mirror=C<RS>.*", "through=CT.*"}
)

func layersOf(t *testing.T, scene string, l Lighting, passes ...string) map[string][]float32 {
	t.Helper()
	j := newJob(scene, 18, 12)
	j.Lighting, j.Output.Passes, j.Lighting.Quality = l, passes, Draft
	j.Lighting.Photons.Count = 2000
	p, all := pictureOf(t, j), map[string][]float32{}
	for i, name := range p.Passes {
		for pixel := range slices.Chunk(p.Images[i].Pix, 4) {
			all[name] = append(all[name], pixel[:3]...)
		}
	}
	return all
}

func total(values []float32) (sum float64) {
	for _, v := range values {
		sum += float64(v)
	}
	return sum
}

func TestLayersAddUpToThePicture(t *testing.T) {
	const habits = "global_settings { radiosity { gray_threshold .5 max_sample .5 brightness 1.2 } } fog { distance 30 rgb .3 } "
	for name, c := range map[string]struct {
		scene  string
		method Method
		passes []string
	}{
		"cache":              {litStudio, Cache, parts},
		"cache, foggy":       {litStudio + habits, Cache, parts},
		"cache, gloss":       {litStudio + gloss, Cache, coarseParts},
		"cache, faint edges": {studio + "background { rgb .1 } disc { 3*z, -z, 2 finish { diffuse 0 emission .126 } }", Cache, coarseParts},
		"path":               {litStudio + gloss, Path, parts},
		"path, foggy":        {litStudio + habits, Path, parts},
		"lights":             {litStudio + gloss + habits, Path, []string{"lights"}},
	} {
		plain, layers := layersOf(t, c.scene, Lighting{Method: c.method})["beauty"], layersOf(t, c.scene, Lighting{Method: c.method}, c.passes...)
		for i, want := range plain {
			var sum float32
			for _, layer := range layers {
				sum += layer[i]
			}
			if beauty := layers["beauty"][i]; math.Abs(float64(sum-beauty-want))+math.Abs(float64(beauty-want)) > 1e-4*float64(want)+1e-7 {
				t.Fatalf("%s: the layers add up to %v and their picture shows %v, want %v", name, sum-beauty, beauty, want)
			}
		}
	}
}

func TestALightsLayerIsThePictureByThatLightAlone(t *testing.T) {
	l, dark := Lighting{Method: Path, Samples: 48}, fmt.Sprintf(ember, 0)
	linear := strings.NewReplacer("exponent .8", "").Replace
	layers := layersOf(t, linear(litStudio), l, "lights")
	for name, source := range map[string]string{"light1": point + dark, "light2": globe + dark, "light3": panel + dark, "emitter1": fmt.Sprintf(ember, 5), "sky": sky + dark} {
		if got, want := total(layers[name]), total(layersOf(t, linear(studio)+source, l)["beauty"]); !(math.Abs(got/want-1) < 0.02) {
			t.Errorf("%s holds %.3f, want %.3f", name, got, want)
		}
	}
}

func TestCacheAndPathsAgreeOnLayers(t *testing.T) {
	scene := strings.ReplaceAll(litStudio, "exponent .8", "")
	for scene, parts := range map[string][]string{scene: parts[:6], scene + gloss: coarseParts} {
		cached, traced := layersOf(t, scene, Lighting{}, parts...), layersOf(t, scene, Lighting{Method: Path, Samples: 48}, parts...)
		for _, part := range parts {
			if got, want := total(cached[passName(part)]), total(traced[passName(part)]); !(math.Abs(got/want-1) < 0.15) {
				t.Errorf("%s holds %.3f by the cache, and %.3f by paths", part, got, want)
			}
		}
	}
}

// In a furnace that glows 1 and reflects a half, the paths of n bounces hold 2⁻ⁿ.
func TestLayersByBounce(t *testing.T) {
	const furnace = header + "global_settings { radiosity { recursion_limit 5 } } sphere { 0, 5 hollow pigment { rgb 1 } finish { diffuse .5 emission 1 } }"
	layers := layersOf(t, furnace, Lighting{Method: Path}, SplitPasses("one=CDO,few=CD{2,3}O")...)
	for name, want := range map[string]float64{"one": 0.5, "few": 0.375} {
		if got := total(layers[name]) / float64(len(layers[name])); !(math.Abs(got-want) < 0.01) {
			t.Errorf("%s = %.4f, want %v", name, got, want)
		}
	}
}

func TestWrongLayersAreRefused(t *testing.T) {
	for passes, want := range map[string]string{
		"a=C<RX>": "column 4", "depth=CL": "new name", "a=CL,A=CB": "new name", "../a=CL": "new name", "a=C'lamp'": "light1 glow sky",
		"lights": "--method path", "a=CDDL": "--method path", "a=CD'light1'": "--method path", "a=CDB": "--method path",
	} {
		j := newJob(room, 4, 4)
		j.Output.Passes = SplitPasses(passes)
		if _, err := Run(t.Context(), j, Console{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", passes, err, want)
		}
	}
}
