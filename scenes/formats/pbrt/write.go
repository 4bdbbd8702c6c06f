package pbrt

import (
	"cmp"
	"fmt"
	"io"
	"math"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/material"
	"irradia/lights"
	"irradia/scenes/model"
)

type writer struct {
	model.Printer
	model      *model.Model
	target     *model.Target
	parts      model.Numbering[*model.Part]
	covers     map[*model.Material]*cover
	normalMaps map[material.NormalMap]*material.ImageMap
	names      int    // of materials, textures and media, so far
	air        string // the name of the medium all round
}

// Write writes a whole scene, with its textures and its sky beside it.
func Write(out io.Writer, m *model.Model, target *model.Target) error {
	w := &writer{Printer: model.Printer{W: out}, model: m, target: target, covers: map[*model.Material]*cover{}}
	w.normalMaps = map[material.NormalMap]*material.ImageMap{}
	staged := m.Staged(float64(target.Width) / float64(target.Height)).Posed(0)
	if w.air = w.medium(geom.RGB{}, m.Media); w.air != "" {
		w.Printf("MediumInterface %q\n", w.air)
	}
	w.view(staged.View(0))
	w.Printf("Integrator \"volpath\" \"integer maxdepth\" %d\nSampler \"zsobol\" \"integer pixelsamples\" 64\nPixelFilter \"box\"\n\nWorldBegin\n\n", 1+m.BounceLimit())
	w.sky(staged)
	for _, n := range staged.Nodes {
		if n.Light != nil {
			w.light(n.Light, n.Transform)
		}
	}
	for part, toWorld := range m.Parts() {
		w.instance(part, toWorld)
	}
	return w.Err
}

func (w *writer) note(text string) { w.model.Notes.Add("%s", text) }

// name returns one that nothing else has.
func (w *writer) name(stem string) string {
	w.names++
	return fmt.Sprintf("%s_%d", model.PlainName(stem), w.names)
}

func triple(v geom.Vec) string { return fmt.Sprintf("%.15g %.15g %.15g", v.X, v.Y, v.Z) }

func rgb(name string, c geom.RGB, most float64) string {
	c = c.Map(func(v float64) float64 { return geom.Clamp(v, 0, most) })
	return fmt.Sprintf(`"rgb %s" [%.6g %.6g %.6g]`, name, c.R, c.G, c.B)
}

func glow(name string, c geom.RGB) string { return rgb(name, c, math.MaxFloat32) }

func transform(m geom.Affine) string {
	return fmt.Sprintf("Transform [%s 0 %s 0 %s 0 %s 1]", triple(m.X), triple(m.Y), triple(m.Z), triple(m.Offset))
}

func (w *writer) view(c *model.Camera, at geom.Affine) {
	aspect := float64(w.target.Width) / float64(w.target.Height)
	if c.Aspect != 0 && !c.KeepWidth {
		aspect = c.Aspect
	}
	w.Printf("Film \"rgb\" \"integer xresolution\" %d \"integer yresolution\" %.0f\n", w.target.Width, max(float64(w.target.Width)/aspect, 1))
	w.Printf("Scale -1 1 1\nLookAt %s  %s  %s\n", triple(at.Offset), triple(at.Offset.AddScaled(at.Z, -max(at.Offset.Len(), 1))), triple(at.Y))
	axes := c.AxesFor(aspect)
	if axes.Right.WithAxis(0, 0).Add(axes.Up.WithAxis(1, 0).Abs()).MaxAbs() > 1e-4*c.Height {
		w.note("approximated: a skewed camera, by a straight one")
	}
	half, middle := geom.V(axes.Right.X, axes.Up.Y, 0).Scale(0.5), axes.Direction
	window := fmt.Sprintf(`"float screenwindow" [%.7g %.7g %.7g %.7g]`, middle.X-half.X, middle.X+half.X, middle.Y-half.Y, middle.Y+half.Y)
	switch {
	case c.Orthographic:
		w.Printf("Camera \"orthographic\" %s", window)
	case c.Axes != nil:
		w.Printf("Camera \"perspective\" \"float fov\" %.7g %s", geom.Degrees(2*geom.Atan(-1/middle.Z)), window)
	default: // the angle is that of the shorter side
		w.Printf("Camera \"perspective\" \"float fov\" %.7g", geom.Degrees(2*geom.Atan(min(half.X, half.Y))))
	}
	if c.LensRadius > 0 {
		w.Printf(" \"float lensradius\" %.7g \"float focaldistance\" %.7g", c.LensRadius, c.FocusDistance)
	}
	w.Printf("\n")
}

func (w *writer) sky(m *model.Model) {
	const side = 512
	if m.Sky == nil {
		if !m.Background.IsBlack() {
			w.Printf("LightSource \"infinite\" %s\n", glow("L", *m.Background))
		}
		return
	}
	picture := imageio.NewImage(side, side)
	for i := range side * side {
		x, y := i%side, i/side
		picture.Set(x, y, m.SkyAt(toSphere(float64((2*float64(x)+1)/side)-1, float64((2*float64(y)+1)/side)-1)), 1)
	}
	name, err := w.target.Beside("-sky.exr", func(out io.Writer) error { return imageio.Encode(out, picture, imageio.Options{Format: imageio.EXR}) })
	w.Err = cmp.Or(w.Err, err)
	w.Printf("LightSource \"infinite\" \"string filename\" \"%s\"\n", name)
}

func (w *writer) light(l *model.Light, at geom.Affine) {
	from := fmt.Sprintf(`"point3 from" [%s]`, triple(at.Offset))
	to := fmt.Sprintf(`"point3 to" [%s]`, triple(at.Offset.AddScaled(at.Z.Unit(), -max(at.Offset.Len(), 1))))
	area := func(area float64, shape string) {
		w.Printf("AttributeBegin\n  AreaLightSource \"diffuse\" %s\n  Material \"diffuse\" \"rgb reflectance\" [0 0 0]\n  %s\nAttributeEnd\n",
			glow("L", l.Strength.Scale(1/area)), shape)
	}
	corner := func(x, y float64) string { return triple(at.Point(geom.V(x, y, 0))) }
	if l.Range > 0 {
		w.note("left out: the ranges of lights")
	}
	switch {
	case l.Kind == model.Sun:
		w.Printf("LightSource \"distant\" %s %s %s\n", glow("L", l.Strength), from, to)
	case l.Kind == model.Spot:
		inner, outer := l.Cones(lights.SmoothEdge)
		w.Printf("LightSource \"spot\" %s %s %s \"float coneangle\" %.6g \"float conedeltaangle\" %.6g\n",
			glow("I", l.Strength), from, to, geom.Degrees(outer), geom.Degrees(outer-inner))
	case l.Kind == model.Panel:
		if l.Oval || l.Outer < math.Pi/2 {
			w.note("approximated: oval lamps and lamps with a narrow spread, by matte rectangles")
		}
		area(at.X.Cross(at.Y).Len(), fmt.Sprintf(`Shape "trianglemesh" "integer indices" [0 2 1 0 3 2] "point3 P" [%s %s %s %s]`,
			corner(-0.5, -0.5), corner(0.5, -0.5), corner(0.5, 0.5), corner(-0.5, 0.5)))
	case l.Radius > 0:
		area(math.Pi*l.Radius*l.Radius, fmt.Sprintf(`Translate %s Shape "sphere" "float radius" %g`, triple(at.Offset), l.Radius))
	default:
		w.Printf("LightSource \"point\" %s %s\n", glow("I", l.Strength), from)
	}
}

// instance repeats the shapes that glow, which pbrt cannot instance.
func (w *writer) instance(p *model.Part, toWorld geom.Affine) {
	if c := w.coverOf(p.Material); c.light != "" {
		w.Printf("\nAttributeBegin\n  %s\n  AreaLightSource \"diffuse\" %s\n", transform(toWorld), c.light)
		w.shape(p, toWorld.Determinant() < 0)
		w.Printf("AttributeEnd\n")
		return
	}
	number, fresh := w.parts.Of(p)
	if fresh {
		w.Printf("\nObjectBegin \"mesh_%d\"\n", number+1)
		w.shape(p, false)
		w.Printf("ObjectEnd\n")
	}
	w.Printf("AttributeBegin %s ObjectInstance \"mesh_%d\" AttributeEnd\n", transform(toWorld), number+1)
}

// shape writes a mirrored sphere as triangles, since pbrt would turn it inside out.
func (w *writer) shape(p *model.Part, mirrored bool) {
	c := w.coverOf(p.Material)
	if p.Colors != nil {
		w.note("left out: vertex colours, which pbrt cannot hold")
	}
	if w.Printf("  NamedMaterial %q\n", c.material); c.medium != "" {
		w.Printf("  MediumInterface %q %q\n", c.medium, w.air)
	}
	if p.Curves != nil {
		w.curves(p.Curves, c.alpha)
		return
	}
	if p.Primitive == model.Sphere && !mirrored {
		w.Printf("  Shape \"sphere\" %s\n", c.alpha)
		return
	}
	w.Printf("  Shape \"trianglemesh\" %s\n", c.alpha)
	list := func(name string, count int, item func(i int)) {
		if count > 0 {
			w.Printf("  \"%s\" [\n", name)
			for i := range count {
				item(i)
			}
			w.Printf("  ]\n")
		}
	}
	list("point3 P", len(p.Positions), func(i int) { w.Floats("", " ", "\n", p.Positions[i][:]...) })
	list("normal N", len(p.Normals), func(i int) { w.Floats("", " ", "\n", p.Normals[i][:]...) })
	list("point2 uv", len(p.UVs), func(i int) { w.Floats("", " ", "\n", p.UVs[i][:]...) })
	list("integer indices", len(p.Faces), func(i int) { w.Ints("", " ", "\n", p.Faces[i][:]...) })
}
