package pov

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/shape"
	"irradia/scenes"
)

// firstObject reads a scene that holds one object.
func firstObject(t *testing.T, text string) *scenes.Object {
	t.Helper()
	scene, _, err := parseText("#version 3.7; " + text)
	if err != nil || len(scene.Objects) != 1 {
		t.Fatalf("%s: got %v, want one object", text, err)
	}
	return scene.Objects[0]
}

// checkVector compares a vector expression about the object O with the value that it should have.
func checkVector(t *testing.T, object, expression string, want geom.Vec) {
	t.Helper()
	_, printed, err := parseText(fmt.Sprintf(`#version 3.7; #declare O = %s #declare N = x; #debug vstr(3, %s, " ", 0, 9)`, object, expression))
	if err != nil {
		t.Errorf("%s: %v", object, err)
		return
	}
	for axis, field := range strings.SplitN(printed, " ", 3) {
		if got, err := strconv.ParseFloat(strings.TrimSpace(field), 64); err != nil || !(math.Abs(got-want.Axis(axis)) < 1e-3) {
			t.Errorf("%s: %s is %s, want %v", object, expression, printed, want)
			return
		}
	}
}

// Each object is met by the ray that runs down through x = 0.3 and z = 0.4, which is 0.5 from the y axis.
func TestStatementsPlaceTheirShapes(t *testing.T) {
	const missed = math.MaxFloat64
	for object, height := range map[string]float64{
		"sphere { y, 1.3 }":                             2.2,
		"sphere { y, -1.3 }":                            2.2,
		"sphere { 0, 0 }":                               missed,
		"sphere { 0, 1 scale 1/0 }":                     missed,
		"box { <1, 2, 1>, 0 }":                          2,
		"box { 2*y, <1, 2, 1> }":                        2,
		"box { 0, <0, 1, 1> rotate -45*z }":             0.3,
		"box { 0, <1, 1, 0> rotate 45*x }":              0.4,
		"box { 0, y }":                                  missed,
		"plane { <3, 4, 0>, 1 }":                        1.025,
		"plane { -y, 1 }":                               -1,
		"disc { y, <0, 1, 1>, 1 }":                      0.6,
		"disc { y, y, 1, 0.6 }":                         missed,
		"cylinder { z, -z, 0.5 }":                       0.4,
		"cylinder { 0, y, 1 open }":                     missed,
		"cylinder { 0, y, 1 translate y open }":         missed,
		"cylinder { y, y, 1 }":                          missed,
		"cone { 0, 2, 4*y, 0 }":                         3,
		"cone { 4*y, 0, 0, 2 }":                         3,
		"cone { 0, 0, 4*y, 2 open }":                    1,
		"torus { 0.8, 0.5 }":                            0.4,
		"torus { 0, 1.3 }":                              1.2,
		"triangle { 0, x + y, z }":                      0.3,
		"triangle { 0, x, 2*x }":                        missed,
		"ovus { 0.5, 1.3 }":                             1.7,
		"superellipsoid { 1 scale 1.3 }":                1.2,
		"polygon { 4, y, x + y, <1, 2, 1>, <0, 2, 1> }": 1.4,
		"polygon { 4, y, x + y, <1, 2, 1>, <0, 3, 1> }": missed,
		"prism { 2, 1, 3, <0, 0>, <1, 0>, <0, 1> }":     2,
		"prism { 0, 1, 8, 0, u, v, 0, 0.1, <0.8, 0.1>, <0.1, 0.8>, 0.1 }":                                missed,
		"prism { bezier_spline 0, 1, 4, 0, 2*u, 2*v, 0 }":                                                1,
		"lathe { 2, <1, 0>, <0, 4> }":                                                                    2,
		"sor { 4, <2, -4>, <1, 0>, <0.25, 3>, <0, 4> }":                                                  2,
		"sphere_sweep { linear_spline 2, -z, 0.5, z, 0.5 tolerance 1e-4 }":                               0.4,
		"blob { component 16, 2.6, 0 threshold 9 }":                                                      1.2,
		"blob { cylinder { -z, z, 1, strength 16 translate y } threshold 9 }":                            1.4,
		"quadric { <1, 0, 1>, <0, 1, 0>, y, -1 }":                                                        0.63,
		"poly { 2, <1, 0, 1, 0, 0, 0, 1, 1, 0, -1> }":                                                    0.63,
		"polynomial { 3, xyz(0, 3, 0): 5, xyz(1, 0, 1): -225, xyz(0, 3, 0): 1 }":                         3,
		"poly { 2, <0, 0, 0, 0, 0, 0, 1, 0, 0, -1> bounded_by { sphere { 0, 0.6 } } }":                   1,
		"poly { 2, <0, 0, 0, 0, 0, 0, 1, 0, 0, -1> bounded_by { sphere { 0, 0.45 } } }":                  missed,
		"julia_fractal { 0 slice <0, 0, 0, 2>, 0.5 }":                                                    math.Sqrt(0.5),
		"isosurface { function { 40*(y - x) } evaluate 1, 1.2, 0.9 }":                                    0.3,
		"parametric { function { u }, function { u*v }, function { v }, 0, 1 }":                          0.12,
		"parametric { function { u }, function { 9*u }, function { v }, 0, 1 }":                          missed,
		"height_field { function 2, 2 { x/2 } water_level 0.2 }":                                         missed,
		"mesh { triangle { 0, x + y, z } smooth_triangle { y, y, x + y, y, y + z, y } }":                 1,
		"mesh2 { vertex_vectors { 3, 0, x + y, z } face_indices { 1, <0, 1, 2> } translate y }":          1.3,
		"difference { box { -2, 2 } light_source { 9, 1 } plane { -y, -1 } }":                            1,
		"intersection { light_source { 9, 1 } box { -2, 2 } sphere { 0, 1.3 } }":                         1.2,
		"difference { box { -2, 2 } sphere { 0, 0 } union {} }":                                          2,
		"sphere { 0, 1.3 clipped_by { plane { y, 0 } } translate 2*y }":                                  0.8,
		"sphere { 0, 1.3 bounded_by { box { -2, <2, 0, 2> } } clipped_by { bounded_by } translate 2*y }": 0.8,
	} {
		want := geom.V(0.3, height, 0.4)
		if height == missed {
			want = geom.Vec{}
		}
		checkVector(t, object, "trace(O, <0.3, 9, 0.4>, -y)", want)
	}
}

func TestTraceReturnsTheSmoothNormalAsGiven(t *testing.T) {
	checkVector(t, "smooth_triangle { 0, z, x, 2*x, y, z }", "0*trace(O, <0.5, 0.2, -1>, z, N) + N", geom.V(1, 0, 1).Unit())
}

func TestCopiesAreInstancesAndLeaveTheOriginalAlone(t *testing.T) {
	group := firstObject(t, `
		#declare M = mesh { triangle { 0, x, y } photons { target 2 } }
		union { object { M translate x no_shadow photons { target off collect off } }
			M }`)
	changed, original := group.Children[0], group.Children[1]
	if changed.Shape != original.Shape || changed.Source == original.Source {
		t.Error("the copies should share their mesh, and differ in their source")
	}
	if changed.Flags != scenes.NoShadow || changed.Extras.Photons != (scenes.Photons{NoCollect: true}) {
		t.Errorf("the copy has flags %b and photons %+v", changed.Flags, changed.Extras.Photons)
	}
	if original.Flags != 0 || original.Transform != geom.Identity() || original.Extras.Photons != (scenes.Photons{Spacing: 2}) {
		t.Errorf("the original changed to %+v", original)
	}
}

func TestObjectFlags(t *testing.T) {
	for modifiers, want := range map[string]scenes.Flags{
		"hollow":                              scenes.Hollow,
		"hollow hollow off":                   scenes.Solid,
		"inverse inverse sturm hierarchy off": 0,
		"no_image no_reflection no_image off": scenes.NoReflection,
		"double_illuminate no_radiosity":      scenes.DoubleIlluminate | scenes.NoRadiosity,
	} {
		if got := firstObject(t, "sphere { 0, 1 "+modifiers+" }").Flags; got != want {
			t.Errorf("%s: got %b, want %b", modifiers, got, want)
		}
	}
}

func TestDefaultTextureSparesCutSurfaces(t *testing.T) {
	group := firstObject(t, `#default { pigment { rgb x } }
		union { sphere { 0, 1 } difference { box { 0, 1 pigment { rgb y } } sphere { 0, 1 } cutaway_textures } }`)
	if plain := group.Children[0].Texture; plain == nil || plain.Layers[0].Color.RGB != (geom.RGB{R: 1}) {
		t.Errorf("the sphere has %v, want the default", plain)
	}
	if cut := group.Children[1]; group.Texture != nil || cut.Texture != nil || cut.Children[1].Texture != nil {
		t.Error("a texture reaches the cut surface")
	}
}

func TestMeshLists(t *testing.T) {
	for text, want := range map[string]string{
		`mesh2 { vertex_vectors { 4, 0, x, y, z } normal_vectors { 2, 2*x, 0 } uv_vectors { 1, <1, 2> }
			texture_list { 2, texture { T } texture { pigment { rgb 1 } } }
			face_indices { 3, <0, 1, 2> F, 1, <1, 2, 3> 0 1 0 } uv_indices { 1, 0 } normal_indices { 1, <0, 1, 1> } }`: "" +
			"[[0 1 2] [0 2 3] [1 2 3]] [[1 0 0] [1 0 0]] [[0 1 1] [-1 -1 -1] [-1 -1 -1]] " +
			"[[0 0 0] [0 0 0] [0 0 0]] [[-1 -1 -1] [1 1 1] [0 1 0]] 2",
		`mesh { triangle { 0, x, y texture { T } } smooth_triangle { 0, x, x, y, z, z uv_vectors u, v, 0 texture_list { T T T } } triangle { 0, y, z } }`: "" +
			"[[0 1 2] [3 4 5] [6 7 8]] [[1 0 0] [0 1 0] [0 0 1]] [[-1 -1 -1] [0 1 2] [-1 -1 -1]] " +
			"[[0 0 0] [1 2 3] [0 0 0]] [[0 0 0] [0 0 0] [-1 -1 -1]] 1",
	} {
		o := firstObject(t, "#declare T = texture { pigment { rgb x } } #declare F = <0, 2, 3>; "+text)
		m := o.Shape.(*shape.Mesh)
		if got := fmt.Sprint(m.Faces, m.Normals, m.FaceNormals, m.FaceUVs, m.FaceTextures, len(o.Extras.PartTextures)); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestMeshesReadAlikeInFilesMacrosAndLoops(t *testing.T) {
	const mesh = `mesh2 { vertex_vectors { 5, <1,-2,3>, <-4,5,6> <7,8,-9>*2, <1,1+1,--3>, <+1,0,2> } face_indices { 1, <0,1,4> } }`
	for _, text := range []string{mesh, "#macro M() " + mesh + " #end M()", "#for (I, 1, 1) " + mesh + " #end"} {
		m := firstObject(t, text).Shape.(*shape.Mesh)
		if got, want := fmt.Sprint(m.Vertices, m.Faces), "[[1 -2 3] [-4 5 6] [14 16 -18] [1 2 3] [1 0 2]] [[0 1 4]]"; got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestUnchangedMeshesOutliveAFrame(t *testing.T) {
	const text = `#version 3.7;
		mesh2 { vertex_vectors { 3, <0,0,0>, <1,0,0>, <0,1,0> } face_indices { 1, <0,1,2> } rotate clock }
		mesh { #for (I, 1, 2) triangle { 0, x, I*y } #end }
		mesh { triangle { 0, x, y + clock*z } }`
	var reader Reader
	var frames [2]*scenes.Scene
	for i := range frames {
		var err error
		options := Options{Source: []byte(text), Width: 4, Height: 3, Animation: Animation{On: true, Clock: float64(i)}}
		if frames[i], _, err = reader.Read(context.Background(), "test.pov", options); err != nil {
			t.Fatal(err)
		}
	}
	for i, want := range []bool{true, true, false} {
		if same := frames[0].Objects[i].Shape == frames[1].Objects[i].Shape; same != want {
			t.Errorf("mesh %d: shared is %v, want %v", i, same, want)
		}
	}
}

func TestBadObjectsAreExplained(t *testing.T) {
	const corners = "mesh2 { vertex_vectors { 3, 0, x, y } "
	for text, want := range map[string]string{
		"sphere { <0,1,0> }": "1:18: got '}', want a radius",
		"object { }":         "want an object",
		"plane { 0, 1 }":     "1:9: got a vector with no direction, want a normal",
		"mesh2 { vertex_vectors { 2000000000, <0,0,0> } }":                   "1:46: the list ends after 1 vertices, but its count is 2000000000",
		corners + "face_indices { 1, <0,1,3> } }":                            "got index 3, but there are 3 vertices",
		corners + "face_indices { 1, <0,1,-1> } }":                           "got -1, want an index",
		corners + "face_indices { 1, <0,1,2>, 0 } }":                         "got index 0, but there are 0 textures",
		corners + "normal_vectors { 2, x, y } face_indices { 1, <0,1,2> } }": "got 2 normals for 3 vertices",
		corners + "}":                              "want face_indices",
		"lathe { cubic_spline 3, u, v, u }":        "got 3 points, want at least 4",
		"lathe { bezier_spline 5, u, v, u, v, u }": "want 4 for each segment",
		"lathe { 2, u, <1/0, 1> }":                 "want finite ones",
		"sor { 4, <1,0>, <1,2>, <1,1>, <1,3> }":    "want heights that rise",
		"poly { 36, <1> }":                         "an order",
		"polynomial { 2, xyz(1, 2, 0): 1 }":        "a power",
		"julia_fractal { 0 sin }":                  "hypercomplex",
		"isosurface { function { x } accuracy 0 }": "want an accuracy above 0",
		"height_field { function 1, 5 { x } }":     "want at least 2 by 2",
		`text { ttf "absent.ttf" "a" 1, 0 }`:       "absent.ttf",
		"#declare U = box { 0, 1 } #for (I, 1, 99) #declare U = union { object { U } U } #end": "more than 50000000 shapes",
	} {
		if _, _, err := parseText(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// BenchmarkMesh2 reads a million triangles.
func BenchmarkMesh2(b *testing.B) {
	const side = 708
	var text strings.Builder
	fmt.Fprintf(&text, "mesh2 { vertex_vectors { %d", side*side)
	for i := range side * side {
		fmt.Fprintf(&text, ",\n<%f, %f, %f>", float64(i%side)/side, math.Sin(float64(i)), float64(i/side)/side)
	}
	fmt.Fprintf(&text, "} face_indices { %d", 2*side*(side-1)-2)
	for i := range side*(side-1) - 1 {
		fmt.Fprintf(&text, ",\n<%d, %d, %d>, <%[2]d, %[3]d, %[4]d>", i, i+1, i+side, i+side+1)
	}
	text.WriteString("} }")
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		if _, _, err := parseText(text.String()); err != nil {
			b.Fatal(err)
		}
	}
}
