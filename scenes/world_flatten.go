package scenes

import (
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/sampling"
)

// A heritage is what an object takes from its ancestors.
type heritage struct {
	toWorld *geom.Transform // from the parent's space; nil if that is the world
	flags   Flags
	id      sampling.Seed

	texture, interiorTexture           *material.Texture
	textureSpace, interiorTextureSpace *geom.Transform
	body                               *Body

	cuts      *cut
	cutaway   *solid
	needSolid bool // an ancestor asks what is inside
	clipping  bool // the object only clips, and has no surfaces
}

// A filled solid is one that has a body.
type filled struct {
	*solid
	body *Body
}

func countLeaves(objects []*Object) (count int) {
	for _, o := range objects {
		if o.Shape != nil {
			count++
		}
		count += countLeaves(o.Children)
	}
	return count
}

// flatten lists the surfaces of objects.
func (w *World) flatten(objects []*Object) {
	w.Surfaces = make([]Surface, 0, countLeaves(objects))
	for i, id := range siblingIDs(0, objects) {
		w.place(objects[i], heritage{id: id})
	}
	for i := range w.Surfaces {
		w.Surfaces[i].tighten()
	}
}

// siblingIDs names objects by their source and their order among those that share it.
func siblingIDs(parent sampling.Seed, objects []*Object) []sampling.Seed {
	ids := make([]sampling.Seed, len(objects))
	seen := map[uint64]uint64{}
	for i, o := range objects {
		ids[i] = parent.With(o.Source).With(seen[o.Source])
		seen[o.Source]++
	}
	return ids
}

// place adds the surfaces of o. It returns o's solid, if anything needs it.
func (w *World) place(o *Object, h heritage) *solid {
	h.inherit(o)
	var clipped *solid
	if len(o.Clips) > 0 {
		clipped = &solid{all: true}
		for _, clip := range o.Clips {
			clipped.parts = append(clipped.parts, w.place(clip, heritage{toWorld: h.toWorld, needSolid: true, clipping: true}))
		}
		h.cuts = &cut{clipped, len(o.Clips), h.cuts}
	}
	toWorld := o.Transform
	if h.toWorld != nil {
		toWorld = toWorld.Then(*h.toWorld)
	}
	var whole *solid
	if o.Shape != nil {
		whole = w.placeShape(o, &toWorld, &h)
	} else {
		whole = w.placeChildren(o, toWorld, h)
	}
	if clipped != nil {
		if whole != nil {
			clipped.parts = append(clipped.parts, whole)
		}
		whole = clipped.finish()
	}
	if o.Interior != nil && !h.clipping {
		w.filled = append(w.filled, filled{whole, h.body})
	}
	return whole
}

// inherit lets o override what its ancestors hand down.
func (h *heritage) inherit(o *Object) {
	if o.Flags&(Hollow|Solid) != 0 {
		h.flags &^= Hollow | Solid
	}
	h.flags = (h.flags | o.Flags&^Inverted) ^ o.Flags&Inverted
	if o.Texture != nil {
		h.texture, h.textureSpace = o.Texture, h.toWorld
	}
	if o.InteriorTexture != nil {
		h.interiorTexture, h.interiorTextureSpace = o.InteriorTexture, h.toWorld
	}
	if o.Interior != nil {
		h.body, h.needSolid = &Body{Interior: o.Interior, Space: h.toWorld, Hollow: h.flags&Hollow != 0}, true
	}
}

func (w *World) placeChildren(o *Object, toWorld geom.Transform, h heritage) *solid {
	inverted := h.flags&Inverted != 0
	group := &solid{all: (o.Op == Intersection) != inverted}
	cutting := o.Op != Union || inverted
	h.needSolid = h.needSolid || cutting
	if o.Transform != geom.Identity() {
		h.toWorld = &toWorld
	}
	if group.all && h.flags&CutawayTextures != 0 {
		h.cutaway = group
	}
	outer := h.cuts
	for i, id := range siblingIDs(h.id, o.Children) {
		h.id = id
		if cutting {
			h.cuts = &cut{group, i, outer}
		}
		if part := w.place(o.Children[i], h); h.needSolid {
			group.parts = append(group.parts, part)
		}
	}
	if !h.needSolid {
		return nil
	}
	return group.finish()
}

func (w *World) placeShape(o *Object, toWorld *geom.Transform, h *heritage) *solid {
	index := -1
	if !h.clipping {
		index = len(w.Surfaces)
		w.Surfaces = append(w.Surfaces, Surface{
			Shape: o.Shape, Transform: *toWorld, Flags: h.flags,
			Texture: h.texture, TextureSpace: h.textureSpace,
			InteriorTexture: h.interiorTexture, InteriorTextureSpace: h.interiorTextureSpace,
			Body: h.body, Index: index, ID: uint64(h.id), Object: o, cuts: h.cuts,
		})
		s := &w.Surfaces[index]
		if h.texture == nil {
			s.cutaway = h.cutaway
		}
		s.Opaque = s.cutaway == nil
		s.measureSlack()
	}
	if !h.needSolid {
		return nil
	}
	return shapeSolid(o.Shape, toWorld, h.flags&Inverted != 0, index)
}

// tighten sets Bounds, once the groups that cut s are finished.
func (s *Surface) tighten() {
	s.Bounds = s.Transform.Forward.Box(s.Shape.Bounds())
	for c := s.cuts; c != nil; c = c.next {
		kept := c.group.outside
		if c.group.all {
			kept = c.group.inside
		}
		s.Bounds = s.Bounds.Overlap(kept.Pad(s.slack))
	}
}
