package pov

import (
	"cmp"
	"math"
	"slices"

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

// A dye is the concentration of each pigment in a hair.
type dye struct{ brown, red float64 }

// hair reads braces that edit the fibre of a finish, or start one.
func (p *parser) hair(f *finishDraft) {
	state, m := p.textures(), *material.DefaultHair()
	before, ok := f.Physical.(*material.Hair)
	if ok {
		m = *before
	}
	dyed := state.dyes[before]
	p.block(func(word string) bool {
		const steepest, densest = 20, 1e3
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
			dyed.brown = p.floatWithin("a concentration", 0, densest)
		case "pheomelanin":
			dyed.red = p.floatWithin("a concentration", 0, densest)
		default:
			return false
		}
		return true
	})
	if dyed != state.dyes[before] {
		m.Absorption = material.RGB(material.Eumelanin.Scale(dyed.brown).AddScaled(material.Pheomelanin, dyed.red))
	}
	if state.hairs[m] == nil { // every strand may repeat it
		state.hairs[m], state.dyes[&m] = &m, dyed
	}
	f.Physical = state.hairs[m]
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
	var tufts map[tuft]*shape.Curves
	if united {
		tufts = map[tuft]*shape.Curves{}
	}
	all := make([]*scenes.Object, 0, len(objects))
	for _, o := range objects {
		if o = c.object(o, hair, tufts); o != nil {
			all = append(all, o)
		}
	}
	if slices.Equal(all, objects) {
		all = objects
	}
	c[key] = all
	return all
}

// object returns what takes the place of one of some siblings: itself if it has no hair, and nil if it has joined one of their tufts.
func (c comb) object(o *scenes.Object, hair bool, tufts map[tuft]*shape.Curves) *scenes.Object {
	if o.Flags&scenes.Inverted != 0 { // to cut a hole it needs its inside
		return o
	}
	hair = hair && o.Texture == nil || isHair(o.Texture)
	if sweep, ok := o.Shape.(*shape.SphereSweep); ok && hair {
		return strandOf(o, sweep.Pieces, tufts)
	}
	if children := c.through(o.Children, hair, o.Op != scenes.Intersection); !slices.Equal(children, o.Children) {
		o = new(*o)
		o.Children = children
	}
	return o
}

// strandOf is [comb.object] for a sweep of hair. Tufts is nil if it must stay on its own.
func strandOf(o *scenes.Object, pieces []shape.Sweep, tufts map[tuft]*shape.Curves) *scenes.Object {
	like, scale, alike := tuftOf(o)
	joins, curves := alike && tufts != nil, &shape.Curves{}
	if joins {
		pieces, curves = placed(pieces, &o.Transform.Forward, scale), cmp.Or(tufts[like], curves)
	}
	switch {
	case !curves.AddSweeps(pieces): // it has no length, and stays a ball
		return o
	case len(curves.Ends) > 1:
		return nil
	}
	strand := *o
	strand.Shape = curves
	if joins {
		tufts[like], strand.Transform = curves, geom.Identity()
	}
	return &strand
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
