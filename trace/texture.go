package trace

import (
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/shape"
	"irradia/scenes/world"
)

// bareTexture covers a surface that has no texture.
var bareTexture = material.Plain(geom.RGBFT{}, material.DefaultFinish())

// textureStacks are the stacks of layers that are blended at one hit.
type textureStacks struct {
	site   material.Site
	shares []material.Share

	footprint, uvFootprint geom.Footprint

	parts   []shape.Share
	lenders []*world.Surface
}

// PartTextures returns the textures of the parts of a mesh or a blob.
func PartTextures(surface *world.Surface) []*material.Texture {
	if surface.Extras == nil {
		return nil
	}
	return surface.Extras.PartTextures
}

// soleTexture returns the texture that covers both sides of all of a surface, or nil.
func soleTexture(surface *world.Surface) *material.Texture {
	if surface.InteriorTexture != nil || len(PartTextures(surface)) > 0 {
		return nil
	}
	return surface.Texture
}

// A Paint is the colour of one face of a surface, as a true mean over a ray's footprint. The zero value is one that is not known.
type Paint struct {
	Color geom.RGB // the albedo and the glow together
	Face  int      // a mesh's picture may break from one to the next
}

// PaintAt returns the paint of a hit that has been shaded.
func (s *Scene) PaintAt(hit *world.Hit, at *Interaction) Paint {
	if texture := soleTexture(hit.Surface); !s.filtered || texture == nil || !texture.Prefiltered() {
		return Paint{}
	}
	return Paint{at.Albedo.Add(at.Emitted), hit.Local.Part}
}

// resolve finds the stacks at a hit of a ray along dir, whose colours are filtered over a footprint.
func (ts *textureStacks) resolve(w *world.World, hit *world.Hit, dir geom.Vec, footprint geom.Footprint) {
	surface := hit.Surface
	ts.shares, ts.site = ts.shares[:0], material.Site{Point: hit.Point, Normal: hit.Shading, Dir: dir}
	if !footprint.IsPoint() {
		ts.footprint, ts.site.Footprint = footprint, &ts.footprint
	}
	behind := hit.Normal.Dot(dir) > 0
	if behind {
		ts.site.Normal = hit.Shading.Neg()
	}
	// Where a mesh's vertex normals disagree with its winding, they tell which side is out.
	if surface.InteriorTexture != nil && behind != (hit.Local.Shading.Dot(hit.Local.Normal) < 0) {
		ts.add(hit, surface.InteriorTexture, surface.InteriorTextureSpace, 1)
		return
	}
	parts := PartTextures(surface)
	painted, ok := surface.Shape.(shape.Painted)
	if len(parts) == 0 || !ok {
		ts.addOwn(w, hit, 1)
		return
	}
	ts.parts = painted.Shares(ts.parts[:0], surface.Transform.Inverse.Point(hit.Point), &hit.Local)
	for _, part := range ts.parts {
		if part.Texture >= 0 && part.Texture < len(parts) && parts[part.Texture] != nil {
			ts.add(hit, parts[part.Texture], surface.Transform, part.Weight)
		} else {
			ts.addOwn(w, hit, part.Weight)
		}
	}
}

// addOwn adds the texture of the whole surface, or those that it cuts through.
func (ts *textureStacks) addOwn(w *world.World, hit *world.Hit, weight float64) {
	if surface := hit.Surface; surface.Texture != nil {
		ts.add(hit, surface.Texture, surface.TextureSpace, weight)
		return
	}
	ts.lenders = w.Cutaway(hit, ts.lenders[:0])
	for _, lender := range ts.lenders {
		ts.add(hit, lender.Texture, lender.TextureSpace, weight/float64(len(ts.lenders)))
	}
	if len(ts.lenders) == 0 {
		ts.add(hit, bareTexture, nil, weight)
	}
}

func (ts *textureStacks) add(hit *world.Hit, texture *material.Texture, space *geom.Transform, weight float64) {
	if texture.NeedsUV() && !texture.IsPhysical() {
		ts.site.UV = hit.UV()
		if ts.site.Footprint != nil {
			ts.uvFootprint, ts.site.UVFootprint = hit.UVFootprint(&ts.footprint), &ts.uvFootprint
		}
	}
	ts.shares = texture.Resolve(ts.shares, weight, &ts.site, space)
}

// passing returns the share of light that gets through a layer of colour c.
func passing(c geom.RGBFT) geom.RGB { return geom.Grey(c.Transmit).AddScaled(c.RGB, c.Filter) }
