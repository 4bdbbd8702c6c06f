package pov

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/shape"
	"irradia/scenes"
)

func init() {
	register(family{finish: func(p *parser) {
		if len(p.textures().hairs) > 0 {
			p.scene.Objects = comb{}.through(p.scene.Objects, false, true)
		}
	}})
}

// hair reads braces that edit the fibre of a finish, or start one.
func (p *parser) hair(f *finishDraft) {
	m := *material.DefaultHair()
	if before, ok := f.Physical.(*material.Hair); ok {
		m = *before
	}
	var brown, red float64
	dye := func(concentration *float64) {
		const densest = 1e3
		*concentration = p.floatWithin("a concentration", 0, densest)
		m.Absorption = material.RGB(material.Eumelanin.Scale(brown).AddScaled(material.Pheomelanin, red))
	}
	p.block(func(word string) bool {
		const steepest = 20
		switch word {
		case "roughness":
			m.Roughness.Value = p.floatWithin("an amount", 0, 1)
		case "radial_roughness":
			m.Azimuthal.Value = p.floatWithin("an amount", 0, 1)
		case "tilt":
			m.Tilt.Value = p.floatWithin("an angle", -steepest, steepest)
		case "ior":
			m.IOR = p.floatWithin("an index of refraction", 1, greatestIOR)
		case "eumelanin":
			dye(&brown)
		case "pheomelanin":
			dye(&red)
		default:
			return false
		}
		return true
	})
	known := p.textures().hairs // every strand may repeat it
	if known[m] == nil {
		known[m] = &m
	}
	f.Physical = known[m]
}

func isHair(t *material.Texture) bool {
	if t == nil || len(t.Layers) == 0 {
		return false
	}
	_, ok := t.Layers[len(t.Layers)-1].Finish.Physical.(*material.Hair)
	return ok
}

// A comb turns sphere sweeps of hair into curves, and gathers those that are alike into one object.
// A sweep is a solid, whose far side a ray would meet, and takes twenty times the memory.
type comb map[combed][]*scenes.Object

// combed names a list of objects, which copies of their parent share.
type combed struct {
	first        **scenes.Object
	count        int
	hair, united bool // they inherit hair; any two of them may become one
}

// A tuft is what the strands of one object have in common.
type tuft struct {
	texture *material.Texture // nil if it is plain, or inherited
	finish  *material.Finish
	color   geom.RGBFT
	flags   scenes.Flags
}

// through returns some objects with their hair combed: the same list, if they have none.
func (c comb) through(objects []*scenes.Object, hair, united bool) []*scenes.Object {
	if len(objects) == 0 {
		return objects
	}
	key := combed{&objects[0], len(objects), hair, united}
	if c[key] != nil {
		return c[key]
	}
	all, changed, tufts := make([]*scenes.Object, 0, len(objects)), false, map[tuft]*shape.Curves{}
	for _, o := range objects {
		own := hair && o.Texture == nil || isHair(o.Texture)
		sweep, _ := o.Shape.(*shape.SphereSweep)
		if sweep == nil || !own {
			if children := c.through(o.Children, own, o.Op != scenes.Intersection); len(children) > 0 && &children[0] != &o.Children[0] {
				o, changed = new(*o), true
				o.Children = children
			}
			all = append(all, o)
			continue
		}
		like, scale, alike := tuftOf(o)
		if changed = true; alike && united && tufts[like] != nil {
			tufts[like].AddSweeps(placed(sweep.Pieces, &o.Transform.Forward, scale))
			continue
		}
		curves, strand := &shape.Curves{}, *o
		if strand.Shape, all = curves, append(all, &strand); alike && united {
			tufts[like], strand.Transform = curves, geom.Identity()
			curves.AddSweeps(placed(sweep.Pieces, &o.Transform.Forward, scale))
		} else {
			curves.AddSweeps(sweep.Pieces)
		}
	}
	if !changed {
		all = objects
	}
	c[key] = all
	return all
}

// tuftOf also returns by how much an object is scaled. It reports false if the object must stay on its own.
func tuftOf(o *scenes.Object) (like tuft, scale float64, ok bool) {
	const slack = 1e-6
	like = tuft{texture: o.Texture, flags: o.Flags}
	if t := o.Texture; t != nil && t.Uniform() && len(t.Layers) == 1 {
		like.texture, like.finish, like.color = nil, t.Layers[0].Finish, t.Layers[0].Color
	}
	m := &o.Transform.Forward
	scale = m.X.Len()
	even := max(math.Abs(m.Y.Len()-scale), math.Abs(m.Z.Len()-scale), math.Abs(math.Abs(m.Determinant())/(scale*scale)-scale)) <= slack*scale
	return like, scale, even && o.Clips == nil && o.Extras == nil && o.Interior == nil && o.InteriorTexture == nil
}

// placed returns the pieces of a sweep under a map that scales evenly.
func placed(pieces []shape.Sweep, by *geom.Affine, scale float64) []shape.Sweep {
	moved := make([]shape.Sweep, len(pieces))
	for i, w := range pieces {
		for j := range w.X.Degree + 1 {
			p := by.Point(geom.V(w.X.Controls[j], w.Y.Controls[j], w.Z.Controls[j]))
			w.X.Controls[j], w.Y.Controls[j], w.Z.Controls[j], w.Radius.Controls[j] = p.X, p.Y, p.Z, w.Radius.Controls[j]*scale
		}
		moved[i] = w
	}
	return moved
}
