package world

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/plumbing/parallel"
	"irradia/internal/sampling"
	"irradia/internal/shape"
	"irradia/scenes"
)

// inherited is what an object takes from its ancestors.
type inherited struct {
	toWorld *geom.Transform // from the parent's space; nil if that is the world
	flags   scenes.Flags
	id      sampling.Seed

	texture, interiorTexture           *material.Texture
	textureSpace, interiorTextureSpace *geom.Transform
	body                               *Body

	root       int32
	group      scenes.GroupID
	photons    scenes.Photons
	importance float64

	bounds    geom.Box // that bounded_by promises
	cuts      *cut
	cutaway   *solid
	flush     bool // as in [scenes.Object]
	needSolid bool // an ancestor asks what is inside
	clipping  bool // the object only clips, and has no surfaces
}

func countLeaves(objects []*scenes.Object) (count int) {
	for _, o := range objects {
		if o.Shape != nil {
			count++
		}
		count += countLeaves(o.Children)
	}
	return count
}

// A flattener fills a world with surfaces.
type flattener struct {
	*World
	recent map[meshLook]*Prototype
}

// flatten lists the surfaces of objects.
func flatten(objects []*scenes.Object) *World {
	w := flattener{&World{Surfaces: make([]Surface, 0, countLeaves(objects))}, map[meshLook]*Prototype{}}
	for i, id := range siblingIDs(0, objects) {
		w.place(objects[i], inherited{id: id, root: int32(i), bounds: geom.Everywhere()})
	}
	w.eachSurface(func(s *Surface) {
		s.measureMargin()
		s.Bounds = s.Bounds.Pad(s.baseMargin).Overlap(shape.PlacedBounds(s.Shape, &s.Transform.Forward))
	})
	for i := range w.Surfaces {
		if w.Surfaces[i].cuts != nil {
			w.Surfaces[i].tighten()
		}
	}
	w.interiors.finish()
	return w.World
}

// eachSurface visits the surfaces on all cores.
func (w *World) eachSurface(visit func(s *Surface)) {
	// Only a cancelled context makes an error.
	_ = parallel.Chunks(context.Background(), 0, len(w.Surfaces), 1024, func(_, low, high int) {
		for i := low; i < high; i++ {
			visit(&w.Surfaces[i])
		}
	})
}

// siblingIDs names objects by their source and their order among those that share it.
func siblingIDs(parent sampling.Seed, objects []*scenes.Object) iter.Seq2[int, sampling.Seed] {
	return func(yield func(int, sampling.Seed) bool) {
		seen := map[uint64]uint64{}
		for i, o := range objects {
			if !yield(i, parent.With(o.Source).With(seen[o.Source])) {
				return
			}
			seen[o.Source]++
		}
	}
}

// place adds the surfaces of o. It returns o's solid, if anything needs it.
func (w *flattener) place(o *scenes.Object, h inherited) *solid {
	h.inherit(o)
	for _, bound := range o.Extra().Bounds {
		if promised := w.placeClip(bound, h.toWorld).inside; promised.Finite() {
			h.bounds = h.bounds.Overlap(promised)
		}
	}
	var clipped *solid
	if len(o.Clips) > 0 {
		clipped = &solid{all: true}
		for _, clip := range o.Clips {
			clipped.parts = append(clipped.parts, w.placeClip(clip, h.toWorld))
		}
		h.cuts = &cut{clipped, len(o.Clips), h.cuts}
		h.needSolid = h.needSolid || o.Shape != nil && !o.Shape.Bounds().Finite() // it may be finite once clipped
	}
	toWorld := &o.Transform
	if h.toWorld != nil {
		toWorld = new(toWorld.Then(*h.toWorld))
	}
	var whole *solid
	if o.Shape != nil {
		whole = w.placeShape(o, toWorld, &h)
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
		w.interiors.parts, w.bodies = append(w.interiors.parts, whole), append(w.bodies, h.body)
	}
	return whole
}

// placeClip returns the solid of an object that has no surfaces in the world.
func (w *flattener) placeClip(o *scenes.Object, toWorld *geom.Transform) *solid {
	return w.place(o, inherited{toWorld: toWorld, needSolid: true, clipping: true})
}

// inherit lets o override what its ancestors hand down.
func (h *inherited) inherit(o *scenes.Object) {
	if o.Flags&(scenes.Hollow|scenes.Solid) != 0 {
		h.flags &^= scenes.Hollow | scenes.Solid
	}
	h.flags = (h.flags | o.Flags&^scenes.Inverted) ^ o.Flags&scenes.Inverted
	h.flush = h.flush || o.Flush
	if o.Extras != nil {
		h.group = cmp.Or(o.Extras.GroupID, h.group)
		h.photons, h.importance = cmp.Or(o.Extras.Photons, h.photons), cmp.Or(o.Extras.Importance, h.importance)
	}
	if o.Texture != nil {
		h.texture, h.textureSpace = o.Texture, h.toWorld
	}
	if o.InteriorTexture != nil {
		h.interiorTexture, h.interiorTextureSpace = o.InteriorTexture, h.toWorld
	}
	if o.Interior != nil {
		h.body, h.needSolid = &Body{Interior: o.Interior, Space: h.toWorld, Hollow: h.flags&scenes.Hollow != 0}, true
	}
}

func (w *flattener) placeChildren(o *scenes.Object, toWorld *geom.Transform, h inherited) *solid {
	inverted := h.flags&scenes.Inverted != 0
	group := &solid{all: (o.Op == scenes.Intersection) != inverted}
	cutting := o.Op != scenes.Union || inverted
	h.needSolid = h.needSolid || cutting
	if o.Transform != geom.Identity() {
		h.toWorld = toWorld
	}
	if group.all && h.flags&scenes.CutawayTextures != 0 {
		h.cutaway = group
	}
	outer, first := h.cuts, len(w.Surfaces)
	for i, id := range siblingIDs(h.id, o.Children) {
		if o.Children[i].Shape == nil && len(o.Children[i].Children) == 0 {
			continue // it only carries lights
		}
		h.id = id
		if cutting {
			h.cuts = &cut{group, len(group.parts), outer}
		}
		if part := w.place(o.Children[i], h); h.needSolid {
			group.parts = append(group.parts, part)
		}
	}
	if h.cutaway == group {
		shareOpacity(w.Surfaces[first:])
	}
	if !h.needSolid {
		return nil
	}
	return group.finish()
}

// shareOpacity lets the cuts of a cutaway pass light if any texture that they may show does.
func shareOpacity(surfaces []Surface) {
	opaque := !slices.ContainsFunc(surfaces, func(s Surface) bool { return !s.Opaque })
	for i := range surfaces {
		if surfaces[i].cutaway != nil {
			surfaces[i].Opaque = opaque
		}
	}
}

func (w *flattener) placeShape(o *scenes.Object, toWorld *geom.Transform, h *inherited) *solid {
	index := -1
	if !h.clipping {
		index = len(w.Surfaces)
		p := w.prototype(o, h)
		w.Surfaces = append(w.Surfaces, Surface{
			Prototype: p, Transform: toWorld, TextureSpace: h.textureSpace, Bounds: h.bounds, Index: index, ID: uint64(h.id), Root: h.root,
			Opaque: !transmits(p.Texture) && !transmits(p.InteriorTexture) && !slices.ContainsFunc(o.Extra().PartTextures, transmits),
		})
	}
	if !h.needSolid {
		return nil
	}
	return shapeSolid(o.Shape, toWorld, h.flags&scenes.Inverted != 0, index)
}

// A meshLook is the key under which a mesh's next copy finds a prototype.
type meshLook struct {
	mesh    *shape.Mesh
	texture *material.Texture
}

// prototype returns that of an earlier copy of a mesh, if it is alike, or else a new one.
func (w *flattener) prototype(o *scenes.Object, h *inherited) *Prototype {
	t := traits{
		Flags: h.flags, flush: h.flush, Group: h.group, Texture: h.texture, InteriorTexture: h.interiorTexture, InteriorTextureSpace: h.interiorTextureSpace,
		Body: h.body, Extras: o.Extras, Photons: h.photons, Importance: h.importance, cuts: h.cuts,
	}
	if h.texture == nil {
		t.cutaway = h.cutaway
	}
	mesh, _ := o.Shape.(*shape.Mesh)
	key := meshLook{mesh, h.texture}
	if earlier := w.recent[key]; earlier != nil && earlier.traits == t {
		return earlier
	}
	p := &Prototype{Shape: o.Shape, traits: t}
	if p.facets, _ = o.Shape.(shape.Faceted); mesh != nil {
		const mostRecent = 1 << 12 // each copy may have a texture of its own
		if len(w.recent) == mostRecent {
			clear(w.recent)
		}
		w.recent[key] = p
	}
	return p
}

func transmits(t *material.Texture) bool { return t != nil && !t.Opaque() }

// tighten narrows Bounds, once the groups that cut s are finished.
func (s *Surface) tighten() {
	kept := geom.Everywhere()
	for c := s.cuts; c != nil; c = c.next {
		kept = kept.Overlap(c.group.cutBounds(s))
	}
	s.Bounds = s.Bounds.Overlap(kept.Pad(s.baseMargin))
	if _, costly := s.Shape.(*shape.Polynomial); costly && kept.Finite() {
		s.cutBox = new(kept.Pad(1e-3 * kept.Size().MaxAbs()))
	}
}
