package pbrt

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/plumbing/files"
	"irradia/scenes/model"
	"irradia/scenes/world"
)

// A folder holds the files that a scene names.
type folder struct {
	testing.TB
	path string
}

func newFolder(t testing.TB) folder { return folder{t, t.TempDir()} }

func (f folder) check(err error) {
	if f.Helper(); err != nil {
		f.Fatal(err)
	}
}

func (f folder) save(name, text string) {
	f.check(os.WriteFile(filepath.Join(f.path, name), []byte(text), 0o666))
}

func (f folder) try(text string) (*model.Model, error) {
	source := &model.Source{
		Reader: strings.NewReader(text), Path: "a.pbrt", Notes: &model.Notes{},
		Finder: files.NewFinder(files.Policy{Access: files.Confined, Dir: f.path, Scene: "a.pbrt"}),
	}
	m, err := Read(source)
	if err == nil {
		m.Notes = *source.Notes
	}
	return m, err
}

func (f folder) read(text string) *model.Model {
	f.Helper()
	m, err := f.try(text)
	f.check(err)
	return m
}

func gzipped(text string) string {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = w.Write([]byte(text)) // a buffer takes everything
	_ = w.Close()
	return file.String()
}

func near(a, b geom.Vec, tolerance float64) bool { return a.Sub(b).MaxAbs() <= tolerance }

func alike(a, b geom.RGB, tolerance float64) bool {
	return near(geom.V(a.R, a.G, a.B), geom.V(b.R, b.G, b.B), tolerance)
}

const (
	triangle    = `Shape "trianglemesh" "point3 P" [0 0 0  1 0 0  0 1 0] "point2 uv" [0 0 1 0 0 1] `
	trianglePLY = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" +
		"element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"
)

func TestTransformsAndBlocks(t *testing.T) {
	f := newFolder(t)
	f.save("move.pbrt", "Translate 0 0 5")
	f.save("move.pbrt.gz", gzipped("Translate 0 0 5"))
	for text, want := range map[string]geom.Vec{ // where they put (1, 0, 0)
		"Translate 1 2 3 Scale 2 2 2": {X: 3, Y: 2, Z: 3},
		"Rotate 90 0 0 2":             {Y: 1},
		"Scale 9 9 9 Transform [0 1 0 0 -1 0 0 0 0 0 1 0 4 5 6 1]":                        {X: 4, Y: 6, Z: 6},
		"Scale 2 2 2 ConcatTransform [1 0 0 0 0 1 0 0 0 0 1 0 1 0 0 1]":                   {X: 4},
		"LookAt 3 0 0  0 0 0  0 1 0":                                                      {Z: 2},
		"AttributeBegin Scale 9 9 9 AttributeEnd TransformBegin Scale 9 9 9 TransformEnd": {X: 1},
		`Translate 0 1 0 CoordinateSystem "up" Identity CoordSysTransform "up"`:           {X: 1, Y: 1},
		"ActiveTransform EndTime Translate 9 9 9 ActiveTransform All Translate 1 0 0":     {X: 2},
		`Include "move.pbrt" Include "move.pbrt.gz" Import "move.pbrt"`:                   {X: 1, Z: 10},
		"\ufefftranslate 1 # 9 9\r+2e0 #\r\n.5":                                           {X: 2, Y: 2, Z: 0.5},
	} {
		if got := f.read(text + " " + triangle).Nodes[0].Transform.Point(geom.Vec{X: 1}); !near(got, want, 1e-12) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

// pbrt's camera looks along z, with x to the right and y up, and its angle spans the picture's shorter side.
func TestCamerasSeeWhatPbrtSees(t *testing.T) {
	const film, side = `Film "rgb" "integer xresolution" 200 "integer yresolution" 100 `, "LookAt 9 0 0  0 0 0  0 0 1 "
	for _, c := range []struct {
		view      string
		ball      string
		right, up float64 // where it shows, from -½ to ½
	}{
		{film + `Camera "perspective" "float fov" 90`, "1 0.5 1", 0.25, 0.25},
		{`Film "rgb" "integer xresolution" 100 "integer yresolution" 200 Camera "perspective"`, "0.5 1 1", 0.25, 0.25},
		{film + side + `Camera "perspective"`, "0 -9 4.5", 0.25, 0.25},
		{film + "Scale -1 1 1 " + side + `Camera "perspective"`, "0 -9 4.5", -0.25, 0.25},
		{film + `Camera "perspective" "float screenwindow" [0 2 0 1]`, "3 0.5 2", 0.25, -0.25},
		{film + `Scale .1 .1 .1 Camera "orthographic"`, "10 5 7", 0.25, 0.25},
		{film + `Camera "orthographic" "float screenwindow" [0 4 0 8]`, "3 6 7", 0.25, 0.25},
	} {
		m := newFolder(t).read(c.view + " WorldBegin Translate " + c.ball + ` Shape "sphere" "float radius" .01`)
		s := m.Scene(0, float64(m.Width)/float64(m.Height))
		if ray, _ := s.Camera.Ray(c.right, c.up); !world.New(s.Objects, nil).Intersect(ray, 99, 0, new(world.Hit)) {
			t.Errorf("%s: the ball at %s is not at (%g, %g)", c.view, c.ball, c.right, c.up)
		}
	}
}

func TestOptions(t *testing.T) {
	f := newFolder(t)
	m := f.read(`Option "bool disablepixeljitter" true Sampler "sobol" Integrator "path" "integer maxdepth" 3 PixelFilter "box"
		Camera "perspective" "float lensradius" .1 "float focaldistance" 7 WorldBegin`)
	if c, _ := m.View(0); m.BounceLimit() != 2 || m.Width != 1280 || c.LensRadius != 0.1 || c.FocusDistance != 7 || m.Filter != "" || m.Notes.Lines() != nil {
		t.Errorf("got %+v with the camera %+v", m, c)
	}
	moved, err := m.With(model.Overrides{From: geom.Vec{Z: -4}}, nil)
	f.check(err)
	if got := moved.Scene(0, 1).Camera.Location; got != (geom.Vec{Z: -4}) { // a scene is left-handed too
		t.Errorf("a camera that is given in the file's coordinates stands at %v", got)
	}
	if c, _ := f.read(triangle).View(0); c != nil {
		t.Error("a file of shapes alone has a camera")
	}
}

// measure returns the area of a model, and the integral of its normals' part away from a point.
func measure(m *model.Model, from geom.Vec) (area, outwards float64) {
	for part, toWorld := range m.Parts() {
		part = part.Moved(toWorld)
		for _, f := range part.Faces {
			n := part.FaceNormal(f).Scale(0.5)
			area, outwards = area+n.Len(), outwards+n.Dot(model.Widen(part.Positions[f[0]]).Sub(from).Unit())
		}
	}
	return area, outwards
}

func TestShapes(t *testing.T) {
	f := newFolder(t)
	f.save("a.ply", trianglePLY)
	f.save("a.ply.gz", gzipped(trianglePLY))
	const object = `ObjectBegin "o" Scale 2 1 1 ` + triangle + "ObjectEnd "
	for text, want := range map[string]float64{ // the area; it is negative if the shape faces (0, 0, -0.1)
		triangle:                                       0.5,
		"ReverseOrientation " + triangle:               -0.5,
		"Scale -1 1 1 " + triangle:                     0.5,
		triangle + `"normal N" [0 0 -1 0 0 -1 0 0 -1]`: -0.5,
		`Shape "plymesh" "string filename" "a.ply" Shape "plymesh" "string filename" "a.ply.gz"`: 1,
		`ReverseOrientation Shape "plymesh" "string filename" "a.ply"`:                           -0.5,
		`Shape "bilinearmesh" "point3 P" [0 0 0 2 0 0 0 1 0 2 1 0]`:                              2,
		`Shape "heightfield" "integer nu" 2 "integer nv" 2 "float Pz" [0 1 0 1]`:                 math.Sqrt2,
		`Attribute "shape" "float radius" 2 Shape "sphere"`:                                      16 * math.Pi,
		`Shape "sphere" "float zmin" .5 "float phimax" 180`:                                      math.Pi / 2,
		`Shape "disk" "float radius" 2`:                                                          4 * math.Pi,
		`Shape "disk" "float innerradius" .5`:                                                    0.75 * math.Pi,
		`Shape "cylinder" "float zmax" 2`:                                                        6 * math.Pi,
		`Shape "cylinder" "float phimax" 90`:                                                     math.Pi,
		`Shape "cone"`:                                                                           math.Sqrt2 * math.Pi,
		`Shape "hyperboloid" "point p1" [1 0 0] "point p2" [1 0 1]`:                              2 * math.Pi,
		`Translate 0 0 -.5 Shape "paraboloid"`:                                                   math.Pi / 6 * (5*math.Sqrt(5) - 1),
		`ObjectInstance "o" ` + object + `Scale 1 3 1 ObjectInstance "o"`:                        4,
	} {
		if area, outwards := measure(f.read(text), geom.Vec{Z: -0.1}); !(math.Abs(math.Copysign(area, outwards)/want-1) < 0.005) {
			t.Errorf("%s: got an area of %.4f, want %.4f", text, math.Copysign(area, outwards), want)
		}
	}
}

// The limit of a vertex of valence 4 is half itself and an eighth of each neighbour; on a border it is a cubic B-spline's.
func TestLoopSubdivision(t *testing.T) {
	const octahedron = `Shape "loopsubdiv" "point3 P" [1 0 0 -1 0 0 0 1 0 0 -1 0 0 0 1 0 0 -1]
		"integer indices" [0 2 4 2 1 4 1 3 4 3 0 4 2 0 5 1 2 5 3 1 5 0 3 5] "integer levels" `
	for _, levels := range []int{0, 1, 3} {
		m := newFolder(t).read(octahedron + string(rune('0'+levels)))
		if got := m.Bounds(0).Max; m.Triangles() != 8<<(2*levels) || !near(got, geom.Splat(0.5), 1e-6) {
			t.Errorf("%d levels: got %d triangles that reach to %v", levels, m.Triangles(), got)
		}
	}
	m := newFolder(t).read(`Shape "loopsubdiv" "integer levels" 5 "point3 P" [0 0 0 1 0 0 0 1 0]`)
	if got := m.Bounds(0).Max.X; math.Abs(got-2.0/3) > 1e-3 {
		t.Errorf("a triangle reaches to %g, want 2/3", got)
	}
}

func TestErrorsSayWhere(t *testing.T) {
	f := newFolder(t)
	f.save("self.pbrt", "\nInclude \"self.pbrt\"")
	f.save("bad.ply", "ply\nnonsense")
	doubling := `MakeNamedMaterial "a" "string type" "diffuse" ` + strings.Repeat(`Texture "t" "float" "mix" "texture tex1" "t" "texture tex2" "t" `, 60)
	for text, want := range map[string]string{
		"WorldBegin\r\n  Sphere 1":                                  `a.pbrt:2:3: got "Sphere", want a directive`,
		`Shape "é" Translate 1 x`:                                   `1:1: there is no kind of shape named "é"`,
		`NamedMaterial "é" Translate 1 x`:                           `1:31: got "x", want a number`,
		"Translate 1 2":                                             "1:14: got the end of the file",
		"Scale 1 nan 1":                                             "1:9: got NaN",
		"Shape \"sphere\n\"":                                        "1:7: this string is not closed",
		`Shape "sphere" "radius" 1`:                                 `1:16: got "radius", want a parameter's type and name`,
		`Shape "sphere" "float radius" [1 2]`:                       `1:16: got 2 numbers for "radius", want 1`,
		triangle + `"integer indices" [0 1 3]`:                      "the index 3 is out of range",
		triangle + `"normal N" [0 0 1]`:                             `got 1 values for "N", want one for each of 3`,
		`Shape "plymesh" "string filename" "bad.ply"`:               "1:17: bad.ply: ",
		`Shape "loopsubdiv" "integer levels" 99`:                    `got 99 for "levels", want 0 to 12`,
		"AttributeBegin\nObjectEnd":                                 "2:1: got ObjectEnd, want AttributeEnd for line 1",
		"AttributeEnd":                                              "without AttributeBegin",
		`ObjectBegin "a" ObjectInstance "a"`:                        "1:17: an object cannot hold an instance",
		`ObjectInstance "a"`:                                        `no object named "a"`,
		`NamedMaterial "m" ` + triangle:                             `1:15: there is no material named "m"`,
		`MediumInterface "m" "" ` + triangle:                        `1:17: there is no medium named "m"`,
		`Include "self.pbrt"`:                                       `self.pbrt:2:9: "self.pbrt" includes itself`,
		`Include "none.pbrt"`:                                       `1:9: cannot find "none.pbrt"`,
		"LookAt 0 0 0 0 1 0 0 1 0":                                  "along its up vector",
		strings.Repeat("AttributeBegin ", maxBlocks+1):              "nested more than",
		`Material "diffuse" "spectrum reflectance" "x" ` + triangle: `no spectrum is named "x"`,
		`MakeNamedMaterial "m" "string type" "mix" "string materials" ["m" "m"] NamedMaterial "m" ` + triangle: "made of itself",
		`Texture "t" "float" "constant" ` + doubling + triangle + `"texture alpha" "t"`:                        "more than 1000 materials and textures",
	} {
		if _, err := f.try(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %q", text, err, want)
		}
	}
}

func TestFilesOutsideAreRefused(t *testing.T) {
	f, other := newFolder(t), newFolder(t)
	other.save("secret", "1 2")
	name := `"` + filepath.Join(other.path, "secret") + `" `
	for _, text := range []string{
		"Include " + name, `Shape "plymesh" "string filename" ` + name, `LightSource "infinite" "string filename" ` + name,
		`LightSource "point" "spectrum I" ` + name, `Texture "t" "float" "imagemap" "string filename" ` + name + triangle + `"texture alpha" "t"`,
	} {
		if _, err := f.try(text); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%s: got %v, want a refusal", text, err)
		}
	}
}

func TestWhatIsLostIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`Shape "nurbs"`:                   `left out: Shape "nurbs"`,
		`Shape "sphere" "float raduis" 2`: `left out: the parameter "raduis" of Shape "sphere"`,
		`Shape "curve" "string type" "ribbon" "point3 P" [0 0 0 1 0 0 2 0 0 3 0 0]`: `approximated: ribbons`,
		`Camera "realistic"`:                                            `approximated: Camera "realistic"`,
		`LightSource "goniometric"`:                                     `approximated: LightSource "goniometric"`,
		`Film "rgb" "float whitebalance" 5e3`:                           `"whitebalance"`,
		`MakeNamedMedium "m" "string type" "cloud"`:                     `approximated: Medium "cloud"`,
		`Texture "t" "float" "fbm" ` + triangle + `"texture alpha" "t"`: `approximated: Texture "fbm"`,
	} {
		m := newFolder(t).read(text)
		if !slices.ContainsFunc(m.Notes.Lines(), func(note string) bool { return strings.Contains(note, want) }) {
			t.Errorf("%s: got the notes %q, want %q", text, m.Notes.Lines(), want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"v3", "v4"} {
		text, err := os.ReadFile("testdata/" + name + ".pbrt")
		if err != nil {
			f.Fatal(err)
		}
		newFolder(f).read(string(text))
		f.Add(string(text))
		for paragraph := range strings.SplitSeq(string(text), "\n\n") {
			f.Add(paragraph)
		}
	}
	path := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) { folder{t, path}.endure(text) })
}

// Mutations of bytes seldom reach these.
func TestOddNumbersNeverPanic(t *testing.T) {
	f, number, rng := newFolder(t), regexp.MustCompile(`-?[.0-9]+\b`), rand.New(rand.NewPCG(5, 6))
	odd := strings.Fields("0 -1 1 2 1e-30 1e30 -1e38 nan inf")
	for _, name := range []string{"v3", "v4"} {
		text, err := os.ReadFile("testdata/" + name + ".pbrt")
		f.check(err)
		for paragraph := range strings.SplitSeq(string(text), "\n\n") {
			for range 5 {
				f.endure(number.ReplaceAllStringFunc(paragraph, func(was string) string {
					if rng.IntN(12) > 0 {
						return was
					}
					return odd[rng.IntN(len(odd))]
				}))
			}
		}
	}
}

// endure checks that a text is refused at some place, or else is fit to be rendered and written.
func (f folder) endure(text string) {
	m, err := f.try(text)
	if err != nil && !errors.As(err, new(*model.Error)) {
		f.Fatalf("%v does not say where", err)
	}
	if err == nil && m.Triangles() < 50000 {
		world.New(m.Scene(0, 1).Objects, nil)
		f.write(m)
	}
}
