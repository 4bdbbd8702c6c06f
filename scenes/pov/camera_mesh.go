package pov

import (
	"math"

	"irradia/internal/shape"
	"irradia/scenes"
)

// meshCamera reads the braces after the keyword.
func (p *parser) meshCamera(c *cameraDraft) {
	start := p.last
	p.expect("{")
	m := &scenes.MeshCamera{RaysPerPixel: max(p.count("a number of rays per pixel", maxBlurSamples), 1), Reach: math.Inf(1)}
	p.optionalComma()
	m.Layout = scenes.MeshLayout(p.count("a distribution", int(scenes.ByUV)))
	p.optionalComma()
	if reach := p.optionalFloat(0); reach > 0 {
		m.Reach = reach
	}
	for p.word() != "}" {
		if p.accept("smooth") {
			m.Smooth = true
			continue
		}
		m.Meshes = append(m.Meshes, p.cameraMesh())
	}
	p.closeBlock()
	if len(m.Meshes) == 0 || m.Layout == scenes.MeshPerRay && len(m.Meshes) < m.RaysPerPixel {
		p.fail(start, "got %d meshes in mesh_camera, want at least one, and with distribution 0 one for each ray of a pixel", len(m.Meshes))
	}
	if m.Layout >= scenes.SideBySide {
		m.RaysPerPixel = 1
	}
	c.Mesh = m
}

func (p *parser) cameraMesh() scenes.PlacedMesh {
	at, o := p.pos(), &p.object().Object
	transform := o.Transform
	for o.Shape == nil && len(o.Children) == 1 {
		o = o.Children[0]
		transform = o.Transform.Then(transform)
	}
	mesh, ok := o.Shape.(*shape.Mesh)
	if !ok {
		p.fail(at, "got another kind of object in mesh_camera, want a mesh or mesh2")
	}
	return scenes.PlacedMesh{Mesh: mesh, Transform: transform}
}
