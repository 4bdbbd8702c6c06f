package gltf

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/material"
	"irradia/lights"
	"irradia/scenes/model"
	"irradia/scenes/world"
)

func written(t testing.TB, m *model.Model) string {
	t.Helper()
	var file bytes.Buffer
	if err := WriteBinary(&file, m, nil); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// foreign returns a model whose maps glTF cannot hold as they are: in the wrong channel, with the wrong curve, or too bright.
func foreign(t testing.TB) *model.Model {
	bitmap, err := new(model.Source).OpenPicture(picture(), "")
	if err != nil {
		t.Fatal(err)
	}
	from := func(channel material.Channel, curve imageio.Curve) material.Map {
		return material.NewImageMap(material.ImageMap{Bitmap: bitmap, Channel: channel, Curve: curve})
	}
	p := material.DefaultPrincipled()
	p.BaseColor, p.AlphaMode = material.Mapped(from(material.AllChannels, imageio.SRGB)), material.AlphaBlend
	p.Alpha, p.Roughness = material.Number(0.5), material.Scalar{Value: 0.5, Map: from(material.Green, imageio.Linear)}
	p.Specular, p.Coat = material.Scalar{Value: 1, Map: from(material.Red, imageio.SRGB)}, material.Scalar{Value: 0.5, Map: from(material.Alpha, imageio.Linear)}
	p.Emission = material.Color{Value: geom.Grey(3), Map: from(material.AllChannels, imageio.Linear)}
	p.Iridescence, p.FilmThickness = material.Number(1), material.Scalar{Value: 500, Map: from(material.Blue, imageio.Linear)}
	return model.Of(&model.Mesh{Name: "card", Parts: []*model.Part{model.Rectangle.Part(&model.Material{Name: "paint", Surface: p})}})
}

func TestMaterialsSurviveARoundTrip(t *testing.T) {
	for name, c := range map[string]struct {
		model  *model.Model
		within float64
	}{
		"everything": {load(t, dressed(everything).text()), 1e-9},
		"unlit":      {load(t, dressed(`{"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorTexture": MAP}}`).text()), 0},
		"glossiness": {load(t, dressed(oldModel).text()), 1.0 / 255},
		"foreign":    {foreign(t), 2.0 / 255},
	} {
		before, after := firstPart(c.model), firstPart(load(t, written(t, c.model)))
		for i := range 4 {
			at := (&model.Probe{At: geom.Vec2{X: 0.25 + float64(i%2)/2, Y: 0.25 + float64(i/2)/2}, Color: geom.Grey(1)}).Interaction()
			expect(t, name, parameters(after.Material, at), parameters(before.Material, at), c.within)
		}
		if name == "everything" && !slices.Equal(after.Colors, before.Colors) || c.model.Notes.Lines() != nil {
			t.Errorf("%s: got the colours %v and the notes %q", name, after.Colors, c.model.Notes.Lines())
		}
	}
	checkLayout(t, firstPart(load(t, written(t, load(t, dressed(laidOut).text())))))
}

func TestPicturesAreWrittenOnceAndAsTheyCame(t *testing.T) {
	file := []byte(written(t, load(t, dressed(everything).text())))
	if whole, all := bytes.Count(file, picture()), bytes.Count(file, []byte("IHDR")); whole != 1 || all != 1 {
		t.Errorf("got %d pictures, %d of them the original", all, whole)
	}
}

var viewed = triangle.with(
	"nodes", `[{"mesh": 0}, {"translation": [0, 0, 9], "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}]`,
	"cameras", `[{"name": "front", "type": "perspective", "perspective": {"yfov": 1, "znear": 2}}]`,
	"extensions", `{"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 30, "range": 12}]}}`,
)

func TestLightsKeepTheirUnitsAndCamerasTheirNearPlane(t *testing.T) {
	read := load(t, viewed.text())
	for _, m := range []*model.Model{read, load(t, written(t, read))} {
		if l, c := m.Nodes[1].Light, m.Nodes[1].Camera; math.Abs(683*l.Strength.G-30) > 1e-9 || l.Range != 12 || c.Near != 2 || c.Name != "front" {
			t.Errorf("got %+v and %+v", l, c)
		}
	}
}

func TestSpotsFadeAsTheExtensionSaysAndKeepTheirPower(t *testing.T) {
	m := load(t, strings.Replace(viewed.text(), `"point", "intensity": 30, "range": 12`, `"spot", "intensity": 683, "spot": {"outerConeAngle": 1.04719755}`, 1))
	intensity := func(m *model.Model, cos float64) float64 {
		return m.Scene(0, 1).Lights[0].Emitter.(*lights.Sphere).Falloff(geom.V(math.Sqrt(1-cos*cos), 0, cos), 1)
	}
	if got := intensity(m, 0.75); math.Abs(got-0.25) > 1e-6 {
		t.Errorf("halfway out, got %v", got)
	}
	m.Nodes[1].Light.Edge = lights.SmoothEdge
	back, sum := load(t, written(t, m)), 0.0
	for i := range 100 {
		sum += intensity(back, 0.5+(float64(i)+0.5)/200) / 100
	}
	if inner, outer := back.Nodes[1].Light.Cones(lights.SmoothEdge); math.Abs(sum-0.5) > 1e-4 || math.Abs(math.Cos(inner)+math.Cos(outer)-1.5) > 1e-6 {
		t.Errorf("got a mean of %v within the cone, and the smooth cones %v and %v", sum, inner, outer)
	}
}

// A perspective camera must have a near plane, even one that stands just above a vast floor.
func TestAnInventedNearPlaneHidesNothing(t *testing.T) {
	m := foreign(t)
	m.Nodes[0].Transform = geom.Scaling(geom.Splat(1e5)).Forward
	m.Nodes = append(m.Nodes, &model.Node{Camera: &model.Camera{Height: 1}, Transform: geom.Translation(geom.Vec{Z: 0.5}).Forward})
	if c, _ := load(t, written(t, m)).View(0); c.Near <= 0 || c.Near >= 0.5 {
		t.Errorf("got %+v", c)
	}
}

func TestSurveyCoordinatesKeepTheirPrecision(t *testing.T) {
	site := geom.V(512345.6789, 123.4567, -5412345.6789)
	for root, s := range []sample{triangle, arm} {
		far := s.with("nodes", fmt.Sprintf(`%s, {"translation": [%v, %v, %v], "children": [%d]}]`, strings.TrimSuffix(s["nodes"], "]"), site.X, site.Y, site.Z, root))
		local, m := points(load(t, s.text()), 0.5), load(t, far.text())
		for _, got := range [][]geom.Vec{points(m, 0.5), points(load(t, written(t, m.Posed(0.5))), 0)} {
			if !slices.EqualFunc(got, local, func(a, b geom.Vec) bool { return near(a.Sub(site), b) }) {
				t.Errorf("got %v, want %v from the site", got, local)
			}
		}
	}
}

func TestTheValidatorAcceptsWhatIsWritten(t *testing.T) {
	if exec.Command("node", "-e", `require("gltf-validator")`).Run() != nil {
		t.Skip("needs npm's gltf-validator on NODE_PATH")
	}
	args := []string{"-e", `for (const name of process.argv.slice(1))
		require("gltf-validator").validateBytes(new Uint8Array(require("fs").readFileSync(name))).then(({ issues }) => {
			if (issues.numErrors > 0) throw new Error(name + JSON.stringify(issues.messages));
		});`}
	models := []*model.Model{foreign(t)}
	for _, s := range samples() {
		models = append(models, load(t, s.text()))
	}
	for i, m := range models {
		args = append(args, filepath.Join(t.TempDir(), strconv.Itoa(i)+".glb"))
		if err := os.WriteFile(args[len(args)-1], []byte(written(t, m)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.Command("node", args...).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

func samples() []sample {
	return []sample{dressed(everything), dressed(oldModel), dressed(laidOut), viewed, arm, morphing, instanced}
}

// Whatever is read must be sound at any moment, and fit to be rendered and written.
func FuzzRead(f *testing.F) {
	for _, s := range append(samples(), rings(f)) {
		f.Add(s.text())
	}
	f.Add(textOf(f, "testdata/flag-khr.glb"))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parse(text)
		if err != nil || m.Triangles() > 10000 {
			return
		}
		for part := range m.Posed(0.5).Parts() {
			if !part.Bounds().Finite() {
				t.Fatal("a position is not finite")
			}
			for name, value := range parameters(part.Material, topLeft) {
				if math.IsNaN(value) || math.IsInf(value, 0) {
					t.Fatalf("%s is %v", name, value)
				}
			}
		}
		world.New(m.Scene(0.5, 1).Objects, nil)
		var file bytes.Buffer
		if WriteBinary(&file, m, nil) == nil { // its transforms may overflow
			load(t, file.String())
		}
	})
}
