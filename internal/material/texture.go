// Package material describes what surfaces and solids are made of, and finds
// their colours and normals at a point. It casts no rays and knows no lights.
//
// Values never change once built, so objects and goroutines share them. Textures,
// pigments and normals come from their constructors, which note what the whole
// tree below them needs, so that a plain surface pays for nothing else.
package material

import (
	"slices"

	"irradia/internal/geom"
	"irradia/internal/pattern"
)

// A Site is the place on a surface that is being shaded.
type Site = pattern.Site

// A Texture is a stack of layers, or a blend of other textures.
type Texture struct {
	Layers []Layer `hash:"layers"` // top first; empty in a blend

	Pattern  *pattern.Pattern      `hash:"pattern"` // chooses among Textures; nil unless this is a blend
	Textures pattern.Map[*Texture] `hash:"textures"`
	Average  bool                  `hash:"average"` // all Textures count, weighted by their keys
	UV       bool                  `hash:"UV"`      // Pattern lies in the surface's own coordinates

	traits traits  `hash:"-"`
	work   float64 `hash:"-"`
}

// A Layer is one coat of a texture.
type Layer struct {
	Color   geom.RGBFT  `hash:"color"` // counts only if Pigment is nil
	Pigment *Pigment    `hash:"pigment"`
	Normal  *Normal     `hash:"normal"` // nil if the layer is smooth
	Finish  *Finish     `hash:"finish"`
	Quick   *geom.RGBFT `hash:"quick"` // stands in for the pigment in previews; may be nil
}

// traits tell what is found anywhere below a texture, pigment or normal.
type traits uint8

const (
	inSpace   traits = 1 << iota // a pattern that transforms move
	onSurface                    // a pattern in the surface's own coordinates
	seeThrough
	bumpy
	sampled // a pattern whose mean over a footprint is not known, but guessed from points
)

// within returns the traits that a pattern has from t, those of its entries.
func (t traits) within(uv bool) traits {
	if uv {
		return t&^inSpace | onSurface
	}
	return t | inSpace
}

// Plain returns the texture of one colour.
func Plain(color geom.RGBFT, finish *Finish) *Texture {
	return Layered(Layer{Color: color, Finish: finish})
}

// Layered returns the texture with the given layers, top first.
func Layered(layers ...Layer) *Texture {
	t := &Texture{Layers: layers}
	allSeeThrough := seeThrough
	for i := range layers {
		own := layers[i].traits()
		t.traits |= own &^ seeThrough
		allSeeThrough &= own
		t.work += layers[i].work()
	}
	t.traits |= allSeeThrough
	return t
}

// Blended completes a texture that has a Pattern and Textures.
func Blended(t Texture) *Texture {
	t.traits, t.work = fieldTraits(t.Pattern), pattern.MapWork(t.Pattern, t.Textures, t.Average)
	if !t.Average && !t.Pattern.HasCover() {
		t.traits |= sampled
	}
	for _, entry := range t.Textures {
		t.traits |= entry.Value.traits
	}
	t.traits = t.traits.within(t.UV)
	return &t
}

func (l *Layer) traits() traits {
	t := colorTraits(l.Color)
	if l.Pigment != nil {
		t = l.Pigment.traits
	}
	if l.Normal != nil {
		t |= l.Normal.traits
	}
	if l.Finish != nil && l.Finish.Physical != nil {
		own := l.Finish.Physical.Traits()
		if own.Passes {
			t |= seeThrough
		}
		if !own.Uniform {
			t |= onSurface
		}
		for g := range l.Finish.pigments {
			t |= g.traits & (inSpace | sampled)
		}
	}
	return t
}

func (l *Layer) work() float64 {
	work := 1.0
	if l.Pigment != nil {
		work += l.Pigment.work
	}
	if l.Normal != nil {
		work += l.Normal.work
	}
	for g := range l.Finish.pigments {
		work += g.work
	}
	return work
}

// Work implements [pattern.Laborious].
func (t *Texture) Work() float64 { return t.work }

// Uniform reports whether t is the same everywhere: a stack of layers with no pigment and no normal.
func (t *Texture) Uniform() bool { return t.traits&(inSpace|onSurface) == 0 }

// Prefiltered reports whether t has colours that vary, and gives their true mean over any footprint.
func (t *Texture) Prefiltered() bool { return !t.Uniform() && t.traits&sampled == 0 }

// Opaque reports whether t lets no shadow ray through anywhere.
func (t *Texture) Opaque() bool { return t.traits&seeThrough == 0 }

// NeedsUV reports whether t reads the UV of a site.
func (t *Texture) NeedsUV() bool { return t.traits&onSurface != 0 }

// Bumpy reports whether any layer tilts normals.
func (t *Texture) Bumpy() bool { return t.traits&bumpy != 0 }

// Transformed returns t moved by tr, or t itself if that changes nothing. A nil texture stays nil.
func (t *Texture) Transformed(tr geom.Transform) *Texture {
	if t == nil || t.traits&inSpace == 0 {
		return t
	}
	moved := *t
	if t.Pattern != nil {
		moved.Pattern = t.Pattern.Transformed(tr)
	}
	moved.Layers = slices.Clone(t.Layers)
	for i := range moved.Layers {
		layer := &moved.Layers[i]
		layer.Pigment, layer.Normal, layer.Finish = layer.Pigment.Transformed(tr), layer.Normal.Transformed(tr), layer.Finish.Transformed(tr)
	}
	return &moved
}

// UVMapped returns t laid out in the surface's own coordinates, where transforms no longer move it.
// A nil texture stays nil.
func (t *Texture) UVMapped() *Texture {
	if t == nil || t.traits&inSpace == 0 {
		return t
	}
	if t.Pattern != nil {
		mapped := *t
		mapped.UV = true
		return Blended(mapped)
	}
	layers := slices.Clone(t.Layers)
	for i := range layers {
		layer := &layers[i]
		layer.Pigment, layer.Normal, layer.Finish = layer.Pigment.UVMapped(), layer.Normal.UVMapped(), layer.Finish.repainted((*Pigment).UVMapped)
	}
	return Layered(layers...)
}
