package mitsuba

import (
	"cmp"
	"math"
	"path"
	"strings"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes/model"
)

// maxShapes counts each instance's.
const maxShapes = 20_000_000

// shapes returns the nodes of the shapes within e. A group shows only through its instances.
func (r *reader) shapes(e *element) (nodes []*model.Node) {
	for _, shape := range e.plugins("shape") {
		if shape.kind() == "shapegroup" {
			shape.used = false // unless an instance uses it
		} else if n := r.shape(shape); n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (r *reader) shape(e *element) *model.Node {
	n := &model.Node{Transform: r.transform(e, "to_world")}
	e.ignore("silhouette_sampling_weight")
	if flattens(n.Transform) {
		r.note("left out: shapes whose transforms flatten them")
	}
	switch e.kind() {
	case "instance":
		group := e.plugin("shape")
		if group == nil || group.kind() != "shapegroup" {
			e.fail("the instance refers to no shapegroup")
		}
		n.Children = r.group(group)
	case "merge":
		n.Children = r.group(e)
	case "obj", "ply", "serialized":
		r.mesh(e, n)
	case "hair", "linearcurve", "bsplinecurve":
		r.curves(e, n)
	case "rectangle", "cube", "sphere", "disk", "cylinder":
		r.primitive(e, n)
	default:
		r.leaveOut(e)
		return nil
	}
	file := path.Base(e.text("filename", e.kind()))
	n.Name = cmp.Or(e.attribute("id"), strings.TrimSuffix(file, path.Ext(file)))
	if n.Mesh != nil && n.Mesh.Name == "" {
		n.Mesh.Name = n.Name
	}
	r.count(1, e)
	return n
}

func (r *reader) count(shapes int, at *element) {
	if r.placed += shapes; r.placed > maxShapes {
		at.fail("the scene has more than %d shapes, with those of each instance", maxShapes)
	}
}

func (r *reader) group(e *element) []*model.Node {
	type group struct {
		nodes []*model.Node
		size  int
	}
	before := r.placed
	g := once(r, e, func() group { return group{r.shapes(e), 0} })
	if g.size == 0 {
		g.size, r.placed = r.placed-before, before
		r.made[e] = g
	}
	r.count(g.size, e)
	return g.nodes
}

var primitives = map[string]model.Primitive{
	"rectangle": model.Rectangle, "cube": model.Cube, "sphere": model.Sphere, "disk": model.Disc, "cylinder": model.Cylinder,
}

// upsideDown mirrors a primitive onto itself, so that pictures lie on it as they do in Mitsuba.
func upsideDown(p model.Primitive) geom.Affine {
	m := model.Identity
	switch p {
	case model.Rectangle:
		m.Y.Y = -1
	case model.Cylinder:
		m.Z.Z, m.Offset.Z = -1, 1
	}
	return m
}

func (r *reader) primitive(e *element, n *model.Node) {
	kind, own := primitives[e.kind()], model.Identity
	switch kind {
	case model.Sphere:
		own = geom.Scaling(geom.Splat(e.within("radius", 1, 1e-30, math.MaxFloat32))).Forward
		own.Offset = e.point("center", geom.Vec{})
	case model.Cylinder:
		start, radius := e.point("p0", geom.Vec{}), e.within("radius", 1, 1e-30, math.MaxFloat32)
		axis := e.point("p1", geom.Vec{Z: 1}).Sub(start)
		if axis == (geom.Vec{}) {
			e.fail("the ends of the cylinder are the same")
		}
		x := geom.V(axis.Z, 0, -axis.X).Unit()
		if x == (geom.Vec{}) {
			x = geom.Vec{X: 1}
		}
		own = geom.Affine{X: x.Scale(radius), Y: axis.Unit().Cross(x).Scale(radius), Z: axis, Offset: start}
	}
	n.Transform = model.Compose(model.Compose(upsideDown(kind), own), n.Transform)
	e.ignore("face_normals")
	type key struct {
		model.Primitive
		*model.Material
		flipped bool
	}
	k := key{kind, r.material(e, e.plugin("bsdf"), n.Transform), e.flag("flip_normals", false)}
	n.Mesh = once(r, k, func() *model.Mesh {
		p := kind.Part(k.Material)
		if kind == model.Disc && !k.Surface.Traits().Uniform { // u is the radius there, and v the angle
			p = withUVs(p, func(u, v float32) (float32, float32) { return 1 - v, 1 - u })
		}
		if k.flipped {
			p = p.Flipped()
		}
		return &model.Mesh{Parts: []*model.Part{p}}
	})
}

// material returns the look of a shape with one of its BSDFs, or with none.
func (r *reader) material(shape, bsdf *element, toWorld geom.Affine) *model.Material {
	type key struct {
		bsdf, emitter, medium *element
		toWorld               geom.Affine // matters to a medium that is not even
	}
	k := key{bsdf, shape.plugin("emitter"), shape.property("interior"), model.Identity}
	if k.medium != nil && k.medium.kind() == "heterogeneous" {
		k.toWorld = toWorld
	}
	if outside := shape.property("exterior"); outside != nil && outside != r.air {
		r.note("left out: media around shapes, other than the camera's")
		outside.skip()
	}
	if subsurface := shape.plugin("subsurface"); subsurface != nil {
		r.leaveOut(subsurface)
	}
	return once(r, k, func() *model.Material {
		m := &model.Material{Name: "material"}
		switch {
		case bsdf != nil:
			m.Name, m.Surface = cmp.Or(bsdf.attribute("id"), bsdf.kind()), r.bsdf(bsdf)
		case k.emitter != nil:
		case k.medium != nil && shape.old:
			m.Surface = material.Null{}
		default:
			m.Surface = &material.Diffuse{Reflectance: material.Grey(0.5)}
		}
		if k.emitter != nil {
			m.Surface = r.glowing(m.Surface, k.emitter)
		}
		if k.medium != nil {
			m.Interior = model.Filled(r.medium(k.medium))
		}
		if t, ok := geom.NewTransform(k.toWorld); ok {
			m.Interior = m.Interior.Transformed(t.Inverted())
		}
		return m
	})
}
