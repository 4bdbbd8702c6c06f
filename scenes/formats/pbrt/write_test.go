package pbrt

import (
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes/model"
)

func (f folder) write(m *model.Model) string {
	var text strings.Builder
	f.check(Write(&text, m, &model.Target{Path: filepath.Join(f.path, "b.pbrt"), Width: 48, Height: 24}))
	return text.String()
}

func dressed(m material.Physical) *model.Model {
	return model.Of(&model.Mesh{Parts: []*model.Part{model.Rectangle.Part(&model.Material{Surface: m})}})
}

func (f folder) picture(top, bottom color.NRGBA) *model.Material {
	picture, err := new(model.Source).OpenPicture([]byte(pngOf(top, bottom)), "")
	f.check(err)
	return (&model.Basic{ColorMap: picture, Alpha: 1, IOR: 1.5}).Material()
}

func TestMaterialsSurviveTheTrip(t *testing.T) {
	f, tan, white := newFolder(t), material.RGB(geom.RGB{R: 0.8, G: 0.5, B: 0.2}), material.Grey(1)
	rough := material.IsotropicRoughness(bsdf.CorrelatedGGX, material.Number(0.1))
	principled := func(change func(*material.Principled)) material.Physical {
		p := model.MatteSurface(tan)
		p.Roughness = material.Number(0.3)
		change(p)
		return p
	}
	metal := &material.Conductor{Eta: tan, K: material.Grey(3), Tint: white, Roughness: rough}
	checks := &material.Checker{Coordinates: material.Coordinates{Transform: &material.UVTransform{U: geom.Vec2{X: 1}, V: geom.Vec2{Y: 2}}}, Even: tan}
	for name, m := range map[string]material.Physical{
		"matte":        &material.Diffuse{Reflectance: material.Mapped(checks)},
		"metal":        metal,
		"coated metal": &material.Coated{Base: metal, IOR: 1.5, Specular: white, Absorption: material.Grey(0.1)},
		"glass":        &material.Dielectric{IOR: 1.7, Roughness: rough, Reflectance: white, Transmittance: white},
		"plastic":      &material.Plastic{Diffuse: material.Mapped(checks), Specular: white, IOR: 1.5},
		"paper":        &material.DiffuseTransmission{Reflectance: material.Grey(0.1), Transmittance: tan},
		"blend":        &material.Blend{A: metal, B: material.Glass(1.5), Amount: material.Scalar{Value: 1, Map: checks}},
		"lamp":         &material.Mask{Base: &material.Emissive{Radiance: material.Grey(7)}, Opacity: material.Grey(0.5)},
		"highlight":    principled(func(p *material.Principled) { p.Specular = material.Number(1) }),
		"faint one":    principled(func(p *material.Principled) { p.Specular = material.Number(0.2) }),
		"half metal":   principled(func(p *material.Principled) { p.Metallic = material.Number(0.5) }),
		"leaf":         f.picture(color.NRGBA{200, 100, 50, 128}, color.NRGBA{0, 90, 0, 255}).Surface,
	} {
		again := materialOf(f.read(f.write(dressed(m)))).Surface
		for _, v := range []float64{0.25, 0.75} {
			at := seen(0.25, v, geom.V(0.5, 0, 1))
			back, through := albedos(again, at)
			wantBack, wantThrough := albedos(m, at)
			if !alike(back, wantBack, 0.02) || !alike(through, wantThrough, 0.02) || again.Emitted(at) != m.Emitted(at) {
				t.Errorf("%s, at v = %g: got %.3f back and %.3f through, want %.3f and %.3f", name, v, back, through, wantBack, wantThrough)
			}
		}
	}
}

func TestAlphaIsWrittenAsPbrtReadsIt(t *testing.T) {
	f := newFolder(t)
	opaque := f.picture(color.NRGBA{A: 255}, color.NRGBA{A: 255}).Surface.(*material.Principled)
	image := *opaque.BaseColor.Map.(*material.ImageMap)
	image.Channel = material.Alpha
	opaque.AlphaMode, opaque.Alpha.Map = material.AlphaBlend, material.NewImageMap(image)
	if text := f.write(dressed(opaque)); strings.Contains(text, "alpha") {
		t.Errorf("an opaque picture has an alpha:\n%s", text)
	}
	text := f.write(dressed(f.picture(color.NRGBA{A: 128}, color.NRGBA{A: 255}).Surface))
	if !strings.Contains(text, `"float" "imagemap" "string filename" "b-pbrt1.png" "string encoding" "linear"`) {
		t.Errorf("alpha is not linear:\n%s", text)
	}
}

func TestAFaintHighlightLeavesAMatteSurface(t *testing.T) {
	p := model.MatteSurface(material.Grey(0.5))
	p.Specular = material.Number(0.01)
	if text := newFolder(t).write(dressed(p)); !strings.Contains(text, `"diffuse" "rgb reflectance" [0.5 0.5 0.5]`) {
		t.Errorf("got\n%s", text)
	}
}

func TestAScenesViewAndLightSurviveTheTrip(t *testing.T) {
	f := newFolder(t)
	text, err := os.ReadFile("testdata/v4.pbrt")
	f.check(err)
	f.saveEXR("sky.exr", 16, 16, func(x, y float64) geom.RGB { return geom.RGB{R: x, G: y} })
	for _, camera := range []string{`"perspective"`, `"perspective" "float screenwindow" [0 3 -1 1] "float lensradius" .1`, `"orthographic"`} {
		m := f.read(strings.Replace(string(text), `"perspective"`, camera, 1) + `LightSource "infinite" "string filename" "sky.exr"`)
		again := f.read(f.write(m))
		got, want := again.Scene(0, 2), m.Scene(0, 2)
		a, _ := got.Camera.Ray(0.3, 0.4)
		b, _ := want.Camera.Ray(0.3, 0.4)
		if !near(a.Origin, b.Origin, 1e-5) || !near(a.Dir, b.Dir, 1e-5) || math.Abs(got.Camera.Lens.Radius-want.Camera.Lens.Radius) > 1e-6 {
			t.Errorf("%s: got the camera %+v, want %+v", camera, got.Camera, want.Camera)
		}
		gotArea, _ := measure(again, geom.Vec{})
		wantArea, _ := measure(m, geom.Vec{})
		dir := geom.V(1, 2, 3).Unit()
		if len(got.Lights) != len(want.Lights) || math.Abs(gotArea/wantArea-1) > 1e-6 || !alike(again.SkyAt(dir), m.SkyAt(dir), 0.01) || again.BounceLimit() != 5 {
			t.Errorf("got %d lights, an area of %g and a sky of %v; want %d, %g and %v", len(got.Lights), gotArea, again.SkyAt(dir), len(want.Lights), wantArea, m.SkyAt(dir))
		}
	}
}
