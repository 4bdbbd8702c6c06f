package formats_test

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes/formats"
	"irradia/scenes/model"
)

// readWith reads a scene that may name the file "strands".
func readWith(t *testing.T, scene, strands string) (*model.Model, error) {
	t.Helper()
	folder, name := t.TempDir(), "scene.pbrt"
	if scene[0] == '<' {
		name, scene = "scene.xml", `<scene version="3.0.0">`+scene+`</scene>`
	} else {
		scene = "WorldBegin " + scene
	}
	for name, text := range map[string]string{name: scene, "strands": strands} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return formats.Read(filepath.Join(folder, name), formats.Options{})
}

func curveShape(kind, more string) string {
	return `<shape type="` + kind + `"><string name="filename" value="strands"/>` + more + `</shape>`
}

// skinOf returns the area of a model's curves, but for their ends, and of its triangles.
func skinOf(m *model.Model) (curves, triangles float64) {
	for p, toWorld := range m.Parts() {
		scale := math.Pow(math.Abs(toWorld.Determinant()), 2.0/3)
		for _, f := range p.Faces {
			triangles += scale * p.FaceNormal(f).Len() / 2
		}
		for strand := 0; p.Curves != nil && strand < len(p.Curves.Ends); strand++ {
			for i, end := p.Curves.Strand(strand); i < end-1; i++ {
				a, b := p.Curves.Bead(i), p.Curves.Bead(i+1)
				curves += scale * math.Pi * (a.Radius + b.Radius) * b.Center.Sub(a.Center).Len()
			}
		}
	}
	return curves, triangles
}

func TestCurvesAreRead(t *testing.T) {
	const doubled, row = `<transform name="to_world"><scale value="2"/></transform>`, `"point3 P" [0 0 0 1 0 0 2 0 0 3 0 0] `
	packed, _ := binary.Append([]byte("BINARY_HAIR\x04\x00\x00\x00"), binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, float32(math.Inf(1)), 0, 5, 0, 0, 7, 0})
	for _, c := range []struct {
		scene, strands string
		want           float64 // length times width
	}{
		{`Shape "curve" ` + row + `"float width0" .3 "float width1" .1`, "", 0.6},
		{`Shape "curve" "string basis" "bspline" ` + row + `"float width" .1 Shape "curve" ` + row + `"float width" .1`, "", 0.4},
		{`Shape "curve" "string basis" "bspline" "integer degree" 2 ` + row + `"float width" .1`, "", 0.2},
		{curveShape("linearcurve", doubled), "\ufeff0 0 0 .1\r\n1 0 0 .1\r\n\r\n\r\n0 1 0 .2\r\n0 2 0 0", 0.8},
		{curveShape("bsplinecurve", ""), "0 0 0 .1\n1 0 0 .1\n2 0 0 .1\n3 0 0 .1\n4 0 0 .1\n", 0.4},
		{curveShape("hair", doubled), "0 0 0\n1 0 0\n", 0.2},
		{curveShape("hair", `<float name="radius" value=".1"/>`), string(packed), 0.6},
	} {
		m, err := readWith(t, c.scene, c.strands)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := skinOf(m); math.Abs(got/math.Pi-c.want) > 1e-6 || len(m.Notes.Lines()) > 0 {
			t.Errorf("%s: got %.4f and %q, want %.4f", c.scene, got/math.Pi, m.Notes.Lines(), c.want)
		}
	}
}

func TestBadCurvesAreNamed(t *testing.T) {
	for strands, want := range map[string]string{
		"0 0 0 1\n0 x 0 1":            `:2:3: got "x"`,
		"0 0":                         ":1:4: got 2 numbers",
		"1 1 1 1 1":                   `:1:9: got "1"`,
		"0 0 0\n1 0 0":                "no radius",
		"BINARY_HAIR\xff\xff\xff\xff": "ends after 0 of",
		"0 0 0 1":                     "left out: curves with too few points",
	} {
		var got string
		if m, err := readWith(t, curveShape("linearcurve", ""), strands); err != nil {
			got = err.Error()
		} else {
			got = strings.Join(m.Notes.Lines(), "\n")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", strands, got, want)
		}
	}
}

func TestHairIsWrittenOrNamed(t *testing.T) {
	const scene = `Scale 2 2 2 Material "hair" "float eumelanin" 2 "float beta_n" .6 Shape "curve" "point3 P" [0 0 0 1 0 0 2 1 0 3 1 0] "float width0" .03 "float width1" .01`
	for _, extension := range []string{".pbrt", ".xml", ".glb", ".obj"} {
		m, err := readWith(t, scene, "")
		if err != nil {
			t.Fatal(err)
		}
		want, _ := skinOf(m)
		path := filepath.Join(t.TempDir(), "out"+extension)
		if err := formats.Write(m, &model.Target{Path: path, Width: 4, Height: 3}); err != nil {
			t.Fatal(err)
		}
		back, err := formats.Read(path, formats.Options{})
		if err != nil {
			t.Fatal(err)
		}
		format, _ := formats.Of(path)
		curves, triangles := skinOf(back)
		notes := strings.Join(m.Notes.Lines(), "\n")
		if math.Abs((curves+triangles)/want-1) > 0.01 || format.Curves != (triangles == 0) || format.Curves == (strings.Contains(notes, "curves, by tubes") && strings.Contains(notes, "hair, by")) {
			t.Errorf("%s: got areas of %.4f and %.4f, want %.4f, with the notes %q", extension, curves, triangles, want, notes)
		}
		for p := range back.Parts() {
			hair, ok := p.Material.Surface.(*material.Hair)
			if ok != format.Curves || ok && (hair.Absorption.Value.Sub(geom.RGB{R: 0.838, G: 1.394, B: 2.74}).MaxAbs() > 1e-5 || hair.Azimuthal.Value != 0.6) {
				t.Errorf("%s: got %+v", extension, p.Material.Surface)
			}
		}
	}
}
