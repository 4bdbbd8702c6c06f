package mitsuba

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irradia/internal/bsdf"
	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/material"
	"irradia/internal/plumbing/files"
	"irradia/internal/plumbing/fingerprint"
	"irradia/scenes/model"
)

// A folder holds a scene, and the files that it names.
type folder map[string]string

func (f folder) read(t testing.TB, declare map[string]string) (*model.Model, error) {
	t.Helper()
	root := t.TempDir()
	for name, text := range f {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return readPath(filepath.Join(root, "s.xml"), declare)
}

func readPath(path string, declare map[string]string) (*model.Model, error) {
	finder := files.NewFinder(files.Policy{Dir: filepath.Dir(path), Scene: filepath.Base(path)})
	source := &model.Source{Path: path, Notes: &model.Notes{}, Declare: declare, Finder: finder}
	m, err := model.ReadFile(source, Read)
	if err == nil {
		m.Notes = *source.Notes
	}
	return m, err
}

func scene(version, body string) string {
	return `<scene version="` + version + `">` + body + "</scene>"
}

// parsed reads a scene beside a triangle that faces +z, and a picture.
func parsed(t testing.TB, version, body string) *model.Model {
	t.Helper()
	m, err := folder{
		"s.xml": scene(version, body), "a.png": picture(),
		"a.obj":  "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3\n",
		"in.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 -1\nf 1//1 2//1 3//1\n",
		"a.ply": "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nproperty float u\nproperty float v\n" +
			"element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n",
	}.read(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// picture has Mitsuba's u in its red and v in its green, as stored values.
func picture() string {
	const side = 64
	image := imageio.NewImage(side, side)
	for i := range side * side {
		image.Set(i%side, i/side, geom.RGB{R: (float64(i%side) + 0.5) / side, G: (float64(i/side) + 0.5) / side}.Map(imageio.SRGB.Decode), 1)
	}
	return string(model.NewPicture(image, false).File)
}

func onlyPart(t testing.TB, m *model.Model) (p *model.Part) {
	t.Helper()
	for part, toWorld := range m.Parts() {
		if p != nil {
			t.Fatal("there are several parts")
		}
		p = part.Moved(toWorld)
	}
	return p
}

func near(a, b geom.RGB, slack float64) bool { return a.Sub(b).Map(math.Abs).Max() <= slack }

func TestVersionsAndEncodingsAgree(t *testing.T) {
	const modern = `<shape type="cube"><transform name="to_world"><translate value="1, 2 3"/></transform>
<bsdf type="plastic"><string name="int_ior" value="water"/><rgb name="diffuse_reflectance" value="1, 0, 1"/></bsdf></shape>`
	old := strings.NewReplacer("to_world", "toWorld", "int_ior", "intIOR", `<rgb name="diffuse_reflectance" value="1, 0, 1"`, `<srgb name="diffuseReflectance" value="#ff00ff"`,
		`value="1, 2 3"`, `x="1" y="2" z="3"`).Replace(modern)
	clean := scene("3.0.0", modern)
	for _, text := range []string{
		clean, scene("0.5.0", old), scene("0.6.0", old), "\ufeff<?xml version='1.0' encoding='utf-8'?>\r\n<!-- $x -->" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"\xfe\xff\x00" + strings.Join(strings.Split(`<?xml version="1.0" encoding="UTF-16"?>`+clean, ""), "\x00"),
	} {
		m, err := folder{"s.xml": text}.read(t, nil)
		if err != nil {
			t.Fatal(err)
		}
		p := onlyPart(t, m)
		want := material.Plastic{Diffuse: material.RGB(geom.RGB{R: 1, B: 1}), Specular: material.Grey(1), IOR: 1.333 / 1.000277}
		if got := p.Material.Surface.(*material.Plastic); math.Abs(got.IOR-want.IOR) > 1e-12 || !near(got.Diffuse.Value, want.Diffuse.Value, 1e-12) ||
			p.Bounds().Center() != geom.V(1, 2, 3) || m.Notes.Lines() != nil {
			t.Errorf("%q: got %+v in %v, with the notes %q", text, got, p.Bounds(), m.Notes.Lines())
		}
	}
}

func TestParametersIncludesAndReferences(t *testing.T) {
	f := folder{
		"s.xml": scene("3.0.0", `<default name="r" value="2"/><default name="red" value="0.25"/><default name="kind" value="sphere"/>
			<include filename="PARTS\paints.xml"/><alias id="paint" as="other"/>
			<shape type="$kind"><float name="radius" value="$r"/><ref id="other"/></shape>`),
		"parts/paints.xml": scene("3.0.0", `<default name="r" value="9"/><include filename="paint.xml"/>`),
		"parts/paint.xml":  `<bsdf type="diffuse" id="paint"><rgb name="reflectance" value="$red, 0.$r5, 0"/></bsdf>`,
	}
	for _, c := range []struct {
		declare       map[string]string
		radius, green float64
		notes         []string
	}{{nil, 2, 0.25, nil}, {map[string]string{"r": "3", "odd": "1"}, 3, 0.35, []string{`left out: the declared "odd", which the scene does not use`}}} {
		m, err := f.read(t, c.declare)
		if err != nil {
			t.Fatal(err)
		}
		p := onlyPart(t, m)
		if got := p.Material.Surface.(*material.Diffuse).Reflectance.Value; got != (geom.RGB{R: 0.25, G: c.green}) || p.Bounds().Max.X != c.radius || !slices.Equal(m.Notes.Lines(), c.notes) {
			t.Errorf("%v: got %v in %v, with the notes %q", c.declare, got, p.Bounds(), m.Notes.Lines())
		}
	}
}

func TestMistakesAreLocated(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "private.obj")
	if err := os.WriteFile(outside, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	doubling := func(first, next string, times int) string {
		for i := range times {
			first += fmt.Sprintf(next, i, i+1)
		}
		return first
	}
	for body, want := range map[string]string{
		"\n  <shape type='sphere'>\n\t<float name='radius' value='big'/></shape>":                                                 `s.xml:3:2: got "big", want a finite number`,
		"<shape type='sphere'><string name='radius' value='1'/></shape>":                                                          `1:45: got <string> for "radius", want <float> or <integer>`,
		"<shape type='sphere'></bsdf>":                                                                                            "malformed XML: element <shape> closed by </bsdf>",
		"<shape type='cube'><ref id='gone'/></shape>":                                                                             `1:43: nothing has the id "gone"`,
		"<shape type='$kind'/>":                                                                                                   "1:24: $kind has no value",
		"<bsdf type='mask' id='a'><ref id='a'/></bsdf>":                                                                           "refers to itself",
		"<bsdf type='null' id='a'/>\n<bsdf type='null' id='a'/>":                                                                  `2:1: the id "a" is already in use, on line 1`,
		"<shape type='cube'><bsdf type='blendbsdf'><bsdf type='null'/></bsdf></shape>":                                            "got 1 BSDFs in a blendbsdf, want 2",
		"<include filename='loop.xml'/>":                                                                                          `loop.xml:1:8: "loop.xml" includes itself`,
		"<include filename='short.xml'/>":                                                                                         "short.xml:2:13: the file is cut short",
		"<shape type='obj'><string name='filename' value='gone.obj'/></shape>":                                                    `1:42: cannot find "gone.obj"`,
		"<shape type='obj'><string name='filename' value='bad.obj'/></shape>":                                                     "1:42: bad.obj: line 2: the index 2 is out of range",
		"<shape type='serialized'><string name='filename' value='bad.obj'/></shape>":                                              "not a file of serialized meshes",
		"<shape type='obj'><string name='filename' value='" + outside + "'/></shape>":                                             "refusing to read",
		"<include filename='" + outside + "'/>":                                                                                   "refusing to read",
		"<sensor type='perspective'><float name='fov' value='180'/></sensor>":                                                     "got 180 for fov",
		"<shape type='cube'><transform name='to_world'><matrix value='1 2'/></transform></shape>":                                 "got 2 numbers for value, want 16",
		strings.Repeat("<a>", 300):                                                                                                "more than 200 deep",
		doubling("<default name='p0_' value='x'/>", "<default name='p%[2]d_' value='$p%[1]d_$p%[1]d_'/>", 40):                     "add more than",
		doubling("<bsdf type='null' id='0'/>", "<bsdf type='blendbsdf' id='%[2]d'><ref id='%[1]d'/><ref id='%[1]d'/></bsdf>", 40): "more than 10000 others",
		doubling("<shape type='shapegroup' id='0'><shape type='cube'/></shape>", "<shape type='shapegroup' id='%[2]d'>"+
			strings.Repeat("<shape type='instance'><ref id='%[1]d'/></shape>", 2)+"</shape>", 40) + "<shape type='instance'><ref id='40'/></shape>": "more than 20000000 shapes",
	} {
		_, err := folder{
			"s.xml": scene("3.0.0", body), "loop.xml": "<scene><include filename='loop.xml'/></scene>", "short.xml": "<scene>\n<shape type=", "bad.obj": "v 0 0 0\nf 1 2 3\n",
		}.read(t, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100s: got %v, want %q", body, err, want)
		}
	}
	if _, err := (folder{"s.xml": "<COLLADA/>"}).read(t, nil); err == nil || !strings.Contains(err.Error(), "only Mitsuba's scenes are supported") {
		t.Errorf("got %v for other XML", err)
	}
}

func TestNothingIsDroppedInSilence(t *testing.T) {
	const fog = `<medium type="homogeneous" name="interior"/>`
	for body, want := range map[string]string{
		`<shape type="sdfgrid"/>`:                                         `the shape "sdfgrid"`,
		`<emitter type="projector"/>`:                                     `the emitter "projector"`,
		`<emitter type="sunsky"/>`:                                        `the emitter "sunsky"`,
		`<sensor type="spherical"/>`:                                      `the sensor "spherical"`,
		`<shape type="cube"><bsdf type="irawan"/></shape>`:                `the bsdf "irawan"`,
		`<shape type="cube"><subsurface type="dipole"/></shape>`:          `the subsurface "dipole"`,
		`<shape type="sphere"><float name="raduis" value="2"/></shape>`:   `"raduis" of the shape "sphere"`,
		`<integrator type="path"/><shape type="cube">` + fog + `</shape>`: "media, as the scene's integrator does",
		`<shape type="cube"><bsdf type="diffuse"><texture type="curvature" name="reflectance"/></bsdf></shape>`: `the texture "curvature"`,
	} {
		if notes := parsed(t, "0.6.0", body).Notes.Lines(); len(notes) != 1 || !strings.Contains(notes[0], want) {
			t.Errorf("%s: got the notes %q, want one of %s", body, notes, want)
		}
	}
}

func TestBounceLimit(t *testing.T) {
	for body, want := range map[string]int{
		`<integrator type="path"><integer name="maxDepth" value="2"/></integrator>`: 0, `<integrator type="direct"/>`: 0, ``: 0, `<integrator type="bdpt"/>`: 64,
		`<integrator type="adaptive"><integrator type="path"><integer name="maxDepth" value="9"/></integrator></integrator>`: 7,
	} {
		if got := parsed(t, "0.6.0", body).Scene(0, 1).Settings.Radiosity.Bounces; got != want {
			t.Errorf("%s: got %d bounces, want %d", body, got, want)
		}
	}
}

// A camera on the z axis that looks at the origin has +x to its right. Its film is 4 by 3.
func TestFieldOfView(t *testing.T) {
	for property, halfWidth := range map[string]float64{
		`<float name="fov" value="90"/>`:                                                      1,
		`<float name="fov" value="90"/><string name="fov_axis" value="y"/>`:                   4.0 / 3,
		`<float name="fov" value="90"/><string name="fov_axis" value="smaller"/>`:             4.0 / 3,
		`<float name="fov" value="90"/><string name="fov_axis" value="diagonal"/>`:            0.8,
		`<float name="fov" value="90"/><float name="principal_point_offset_x" value="0.25"/>`: 1.5,
		`<string name="focal_length" value="35mm"/>`:                                          0.8 * math.Hypot(18, 12) / 35,
	} {
		m := parsed(t, "3.0.0", `<sensor type="perspective">`+property+`<transform name="to_world"><lookat origin="0,0,5" target="0,0,0" up="0,1,0"/></transform></sensor>`)
		ray, _ := m.Scene(0, 4.0/3).Camera.Ray(0.5, 0)
		if ray = model.Mirror.Forward.Ray(ray); ray.Origin != geom.V(0, 0, 5) || ray.Dir.Sub(geom.V(halfWidth, 0, -1).Unit()).Len() > 1e-9 || m.Width != 768 {
			t.Errorf("%s: the right edge is along %v", property, ray)
		}
	}
	wide := parsed(t, "3.0.0", `<sensor type="orthographic"><transform name="to_world"><scale value="3"/></transform></sensor>`).Scene(0, 2).Camera
	if wide.Right.Len() != 6 || wide.Up.Len() != 3 {
		t.Errorf("an orthographic view is %v by %v", wide.Right.Len(), wide.Up.Len())
	}
}

// seen returns the reflectance where a ray from outside meets a diffuse shape, on its way to the z axis or down it.
func seen(t *testing.T, m *model.Model, place, dir geom.Vec) geom.RGB {
	t.Helper()
	p := onlyPart(t, m)
	for _, f := range p.Faces {
		a, normal := model.Widen(p.Positions[f[0]]), p.FaceNormal(f)
		point, probe, inside := place.AddScaled(dir, a.Sub(place).Dot(normal)/dir.Dot(normal)), &model.Probe{}, dir.Dot(normal) < 0
		for i, corner := range f {
			weight := model.Widen(p.Positions[f[(i+1)%3]]).Sub(point).Cross(model.Widen(p.Positions[f[(i+2)%3]]).Sub(point)).Dot(normal) / normal.Len2()
			probe.At.X, probe.At.Y, inside = probe.At.X+weight*float64(p.UVs[corner][0]), probe.At.Y+weight*float64(p.UVs[corner][1]), inside && weight >= 0
		}
		if inside {
			return p.Material.Surface.(*material.Diffuse).Reflectance.At(probe.Interaction())
		}
	}
	t.Fatal("the ray meets no front")
	return geom.RGB{}
}

// The coordinates are those of the manual. Only OBJ has v running up.
func TestWherePicturesLie(t *testing.T) {
	down, slant := geom.Vec{Z: -1}, geom.V(math.Cos(1), math.Sin(1), 0)
	const turn = 1 / (2 * math.Pi)
	for _, c := range []struct {
		shape, texture string
		place, dir     geom.Vec
		u, v           float64
	}{
		{`rectangle">`, "", geom.V(0.5, -0.4, 1), down, 0.75, 0.3},
		{`disk">`, "", slant.Scale(0.6), down, 0.6, turn},
		{`cylinder">`, "", slant.WithAxis(2, 0.3), slant.Neg(), turn, 0.3},
		{`sphere">`, "", slant.WithAxis(2, 0.5), slant.Neg(), turn, 1.0 / 3},
		{`obj"><string name="filename" value="a.obj"/>`, "", geom.V(0.1, 0.3, 1), down, 0.1, 0.7},
		{`obj"><string name="filename" value="a.obj"/><boolean name="flipTexCoords" value="false"/>`, "", geom.V(0.1, 0.3, 1), down, 0.1, 0.3},
		{`ply"><string name="filename" value="a.ply"/>`, "", geom.V(0.1, 0.3, 1), down, 0.1, 0.3},
		{`rectangle">`, `<float name="vscale" value="2"/><float name="uoffset" value="0.5"/>`, geom.V(0.5, -0.4, 1), down, 0.25, 0.6},
		{`rectangle">`, `<transform name="to_uv"><rotate z="1" angle="90"/></transform>`, geom.V(0.5, -0.4, 1), down, 0.7, 0.75},
	} {
		m := parsed(t, "3.0.0", `<shape type="`+c.shape+`<bsdf type="diffuse"><texture type="bitmap" name="reflectance">
			<string name="filename" value="a.png"/><boolean name="raw" value="true"/>`+c.texture+`</texture></bsdf></shape>`)
		if got := seen(t, m, c.place, c.dir); !near(got, geom.RGB{R: c.u, G: c.v}, 0.01) {
			t.Errorf("%s %s: got %v, want %v and %v", c.shape, c.texture, got, c.u, c.v)
		}
	}
	board := parsed(t, "3.0.0", `<shape type="rectangle"><bsdf type="diffuse"><texture type="checkerboard" name="reflectance"/></bsdf></shape>`)
	if first, next := seen(t, board, geom.V(-0.5, -0.4, 1), down), seen(t, board, geom.V(0.5, -0.4, 1), down); first.R != 0.4 || next.R != 0.2 {
		t.Errorf("a checkerboard starts with %v and %v", first, next)
	}
}

// A map's u is 0 towards -z and a quarter towards +x.
func TestWhereTheSkyLies(t *testing.T) {
	m := parsed(t, "3.0.0", `<emitter type="envmap"><string name="filename" value="a.png"/><float name="scale" value="2"/>
		<transform name="to_world"><rotate y="1" angle="45"/></transform></emitter>`)
	for dir, want := range map[geom.Vec]geom.RGB{{X: 1}: {R: 0.375, G: 0.5}, {Z: 1, Y: 1}: {R: 0.625, G: 0.25}} {
		if got := m.SkyAt(dir.Unit()).Scale(0.5).Map(imageio.SRGB.Encode); !near(got, want, 0.01) {
			t.Errorf("towards %v: got %v, want %v", dir, got, want)
		}
	}
}

// Mitsuba moves a mesh's vertices before it finds its normals, so a mirror turns one that has none inside out.
func TestFronts(t *testing.T) {
	const mirror, flip = `<transform name="to_world"><scale x="-1"/></transform>`, `<boolean name="flip_normals" value="true"/>`
	const plain, inward = `obj"><string name="filename" value="a.obj"/>`, `obj"><string name="filename" value="in.obj"/>`
	for shape, want := range map[string]float64{
		plain: 1, plain + flip: -1, plain + mirror: -1, inward: -1, inward + mirror: -1, inward + `<boolean name="face_normals" value="true"/>`: 1,
		`rectangle">`: 1, `rectangle">` + mirror: 1, `disk">` + flip: -1,
	} {
		p := onlyPart(t, parsed(t, "3.0.0", `<shape type="`+shape+`</shape>`))
		if p.FaceNormal(p.Faces[0]).Z*want <= 0 || p.Normals != nil && float64(p.Normals[0][2]) != want {
			t.Errorf("%s: got %v and %v, want a z of %v", shape, p.FaceNormal(p.Faces[0]), p.Normals, want)
		}
	}
}

func TestBSDFs(t *testing.T) {
	white, grey := material.Grey(1), &material.Diffuse{Reflectance: material.Grey(0.5)}
	eta, k, _ := material.Metal("Cu")
	for _, c := range []struct {
		version, body string
		want          material.Physical
	}{
		{"3", ``, grey},
		{"3", `<emitter type="area"/>`, &material.Emissive{Radiance: white}},
		{"3", `<bsdf type="conductor"/>`, &material.Conductor{Tint: white}},
		{"0.6", `<bsdf type="roughconductor"><float name="extEta" value="1"/></bsdf>`, &material.Conductor{
			Tint: white, Eta: material.RGB(eta), K: material.RGB(k), Roughness: material.IsotropicRoughness(bsdf.Beckmann, material.Number(0.1)),
		}},
		{"3", `<bsdf type="dielectric"/>`, &material.Dielectric{IOR: 1.5046, OuterIOR: 1.000277, Reflectance: white, Transmittance: white}},
		{"0.6", `<bsdf type="mixturebsdf"><string name="weights" value="0.125, 0.375"/><bsdf type="null"/><bsdf type="diffuse"/></bsdf>`, &material.Blend{
			A: &material.Diffuse{}, B: &material.Blend{A: material.Null{}, B: grey, Amount: material.Number(0.75)}, Amount: material.Number(0.5),
		}},
		{"0.6", `<bsdf type="coating"><float name="sigmaA" value="2"/><float name="thickness" value="3"/><float name="intIOR" value="2"/><float name="extIOR" value="1"/>
			<bsdf type="diffuse"/></bsdf>`, &material.Coated{Base: grey, IOR: 2, Absorption: material.Grey(6), Specular: white}},
	} {
		if got := onlyPart(t, parsed(t, c.version, `<shape type="cube">`+c.body+`</shape>`)).Material.Surface; fingerprint.Of(got) != fingerprint.Of(c.want) {
			t.Errorf("%s: got %+v, want %+v", c.body, got, c.want)
		}
	}
	named := parsed(t, "0.6", `<shape type="obj"><string name="filename" value="a.obj"/><bsdf type="diffuse"/><bsdf type="null" name="paint"/></shape>`)
	if got := onlyPart(t, named).Material.Surface; got != (material.Null{}) {
		t.Errorf("faces of a named material got %T", got)
	}
}

// At noon in June, the sun stands 23.4° north of the equator's zenith. At six it has gone west.
func TestSunByDate(t *testing.T) {
	for hour, want := range map[string]geom.Vec{"12": {Y: 0.917, Z: -0.398}, "17.99": {X: -0.917, Z: -0.398}} {
		m := parsed(t, "0.6", `<emitter type="sun"><float name="latitude" value="0"/><float name="longitude" value="30"/><float name="timezone" value="2"/>
			<integer name="month" value="6"/><integer name="day" value="21"/><float name="hour" value="`+hour+`"/></emitter>`)
		if got := m.Nodes[0].Transform.Z; got.Sub(want).Len() > 0.01 {
			t.Errorf("at %s: got %v, want %v", hour, got, want)
		}
	}
}

func TestFilesAreReadOnce(t *testing.T) {
	const shape = `<shape type="obj"><string name="filename" value="%s"/><bsdf type="diffuse">
		<texture type="bitmap" name="reflectance"><string name="filename" value="%s"/></texture></bsdf></shape>`
	nodes := parsed(t, "3", fmt.Sprintf(shape, "a.obj", "a.png")+fmt.Sprintf(shape, "./A.OBJ", "./a.png")).Nodes
	bitmap := func(p *model.Part) *imageio.Bitmap {
		return p.Material.Surface.(*material.Diffuse).Reflectance.Map.(*material.ImageMap).Bitmap
	}
	if a, b := nodes[0].Mesh.Parts[0], nodes[1].Mesh.Parts[0]; &a.Positions[0] != &b.Positions[0] || bitmap(a) != bitmap(b) {
		t.Error("a mesh or a picture is held twice")
	}
}
