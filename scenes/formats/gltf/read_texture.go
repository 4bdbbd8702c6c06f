package gltf

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"irradia/internal/imageio"
	"irradia/internal/material"
	"irradia/internal/plumbing/parallel"
	"irradia/scenes/model"
)

func (m *materialReader) colors(where member) material.Map {
	return m.texture(where, material.AllChannels, true)
}

func (m *materialReader) numbers(where member, channel material.Channel) material.Map {
	return m.texture(where, channel, false)
}

// texture returns nil if the member is missing, or its picture is.
func (m *materialReader) texture(where member, channel material.Channel, isColor bool) material.Map {
	use := get[*textureUse](m, where, nil)
	if use == nil {
		return nil
	}
	t := at(m.Textures, use.Index, "texture")
	if t.image() == nil {
		return nil
	}
	made := material.ImageMap{Bitmap: m.picture(*t.image()), Curve: curveOf(isColor), Channel: channel}
	if made.Bitmap == nil {
		return nil
	}
	if transform := use.Extensions.Transform; transform != nil {
		made.Transform, use.TexCoord = transform.uv(), or(transform.TexCoord, use.TexCoord)
	}
	if made.Set = m.set(use.TexCoord); t.Sampler != nil {
		s := at(m.Samplers, *t.Sampler, "sampler")
		wrap := func(mode int) material.Wrap { return material.Wrap(max(slices.Index(wraps[:], mode), 0)) }
		made.WrapU, made.WrapV, made.Nearest = wrap(s.WrapS), wrap(s.WrapT), s.MagFilter == nearestFilter
	}
	return material.NewImageMap(made)
}

func (t *texture) image() *int { return cmp.Or(t.Extensions.WebP.Source, t.Source) }

// set returns which of a part's two sets of coordinates will hold one of the file's.
func (m *materialReader) set(texCoord int) int {
	if !slices.Contains(m.texCoords, texCoord) && len(m.texCoords) < 2 {
		m.texCoords = append(m.texCoords, texCoord)
	}
	set := slices.Index(m.texCoords, texCoord)
	if set < 0 {
		m.source.Notes.Add("approximated: a third set of texture coordinates in one material, by its first")
	}
	return max(set, 0)
}

// An embedded picture lies in the file or in one of its buffers.
type embedded struct {
	index  int
	data   []byte
	bitmap *imageio.Bitmap
	err    error
}

func (e *embedded) decode(s *model.Source) {
	if e.bitmap == nil && e.err == nil {
		e.bitmap, e.err = s.OpenPicture(e.data, fmt.Sprintf("%s: image %d", s.Path, e.index))
	}
}

// imageAt returns an embedded picture, or else the name of a file.
func (r *reader) imageAt(index int) (*embedded, string) {
	image := at(r.Images, index, "image")
	if image.BufferView == nil && !strings.HasPrefix(image.URI, "data:") {
		_, name := locate(image.URI)
		return nil, name
	}
	return once(r, "image", index, func() *embedded {
		data, _ := locate(image.URI)
		if image.BufferView != nil {
			data = r.view(*image.BufferView)
		}
		r.spend(len(data)) // many images could share it
		return &embedded{index: index, data: data}
	}), ""
}

func (r *reader) picture(index int) *imageio.Bitmap {
	e, name := r.imageAt(index)
	if e == nil {
		return must(r.source.Picture(name))
	}
	if e.decode(r.source); e.err != nil {
		fail("image %d: %w", index, e.err)
	}
	return e.bitmap
}

// preloadPictures reads, on all cores, those that the meshes' own materials show. Variants may have many more.
func (r *reader) preloadPictures() {
	materials, images := map[int]bool{}, map[int]bool{}
	for _, m := range r.Meshes {
		for _, p := range m.Primitives {
			materials[or(p.Material, -1)] = true
		}
	}
	for _, index := range slices.Sorted(maps.Keys(materials)) {
		for _, section := range r.sectionsOf(index).sections {
			for name, value := range section {
				var use textureUse
				shows := strings.HasSuffix(name, "Texture") && name != "occlusionTexture" && name != "thicknessTexture"
				if shows && decode(value, &use) == nil && use.Index >= 0 && use.Index < len(r.Textures) && r.Textures[use.Index].image() != nil {
					images[*r.Textures[use.Index].image()] = true
				}
			}
		}
	}
	var pending []*embedded
	for _, index := range slices.Sorted(maps.Keys(images)) {
		if e, name := r.imageAt(index); e != nil {
			pending = append(pending, e)
		} else {
			r.source.PreloadPictures(name)
		}
	}
	_ = parallel.For(context.Background(), 0, len(pending), func(_, i int) { pending[i].decode(r.source) }) // nothing cancels it
}
