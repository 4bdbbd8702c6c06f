package material

import (
	"irradia/internal/bsdf"
	"irradia/internal/geom"
)

// A Physical material gives the lobes that scatter light at a point. Unlike POV-Ray's finish, it obeys the
// laws of optics. One that lets no light through is black from behind, unless it is [TwoSided] or [Principled].
type Physical interface {
	// Shade adds the lobes for at.Out, times weight, and returns the radiance emitted that way, times weight.
	Shade(at *Interaction, weight geom.RGB, into *bsdf.BSDF) (emitted geom.RGB)

	// Passed returns the share of a shadow ray that goes on: the sum of the Straight lobes.
	Passed(at *Interaction) geom.RGB

	// Emitted returns the radiance that leaves along at.Out.
	Emitted(at *Interaction) geom.RGB

	// Traits walks the whole material, and may read every pixel of an emitter: ask once.
	Traits() PhysicalTraits
}

// PhysicalTraits tell what a material may do anywhere.
type PhysicalTraits struct {
	Passes   bool // it may pass shadow rays
	Refracts bool // it may bend light into the solid behind it
	Specular bool // it may have deltas that are not Straight
	Fibres   bool // it may scatter as hair does
	Uniform  bool // it has no map
	Culled   bool // the camera does not see it from behind

	Matte      bool     // it scatters as one Lambert lobe about the smoothed normal,
	MatteColor geom.RGB // of this colour everywhere, times Interaction.Color if it is Principled
	OneSided   bool     // it is black from behind

	Emission Emission
}

// An Emission sums up the radiance that a material emits.
type Emission struct {
	Mean, Peak geom.RGB // over its maps; black if it emits nothing
	TwoSided   bool     // else only the front emits
	Even       bool     // it is Mean at every point of every side that emits
	Unlit      bool     // it is a colour to be seen, rather than a lamp
}

// either returns the traits of a material that is t in some places and other in the rest,
// which make up the given share.
func (t PhysicalTraits) either(other PhysicalTraits, share float64) PhysicalTraits {
	a, b := t.Emission, other.Emission
	return PhysicalTraits{
		Passes: t.Passes || other.Passes, Refracts: t.Refracts || other.Refracts, Specular: t.Specular || other.Specular,
		Fibres: t.Fibres || other.Fibres, Uniform: t.Uniform && other.Uniform, Culled: t.Culled && other.Culled, OneSided: t.OneSided && other.OneSided,
		Emission: Emission{
			Mean: a.Mean.Lerp(b.Mean, share), Peak: greatest(a.Peak, b.Peak),
			TwoSided: a.TwoSided || b.TwoSided, Unlit: a.Unlit || b.Unlit, Even: a.Even && a == b,
		},
	}
}

// NewPhysical returns the texture that is a physical material alone.
func NewPhysical(m Physical) *Texture { return Plain(geom.RGBFT{RGB: white}, &Finish{Physical: m}) }

// IsPhysical reports whether t is a physical material alone, which asks its surface for what it needs.
func (t *Texture) IsPhysical() bool {
	if len(t.Layers) != 1 {
		return false
	}
	l := &t.Layers[0]
	return l.Finish.Physical != nil && l.Pigment == nil && l.Normal == nil
}

// An Interaction is a place where a ray has met a surface.
type Interaction struct {
	Point     geom.Vec
	Geometric geom.Vec  // unit normal of the true surface, on its front
	Normal    geom.Vec  // unit smoothed normal, on the front as well
	Out       geom.Vec  // unit length, back along the ray
	Color     geom.RGB  // the layer's pigment, by which Principled multiplies its base colour
	OuterIOR  float64   // of the medium in front; 0 counts as 1
	InnerIOR  float64   // of the interior behind; 0 if there is none
	Footprint Footprint // over which maps are filtered; nil for none
	Surface   Surface   // asked only by maps and anisotropic materials

	step step // away from the point, while a bump map measures its slope
}

// A Surface tells what only some materials need to know of an interaction. Vectors are in world space.
type Surface interface {
	// UV returns texture coordinates, of set 0 or 1.
	UV(set int) geom.Vec2

	// Derivatives returns the change of the point with each of those coordinates.
	Derivatives(set int) (dpdu, dpdv geom.Vec)

	// Tangents returns a mesh's own tangent and bitangent, or else the derivatives. They have any length.
	Tangents(set int) (tangent, bitangent geom.Vec)

	// VertexColor returns white and 1 if the surface has no colours.
	VertexColor() (color geom.RGB, alpha float64)

	// Local returns the point in the space that the layer's patterns lie in: see [Share.Point].
	Local() geom.Vec
}

// A Footprint is the patch of a surface that an interaction stands for.
type Footprint interface {
	// InUV returns it in texture coordinates, of set 0 or 1.
	InUV(set int) *geom.Footprint

	// InLocal returns it around [Surface.Local].
	InLocal() *geom.Footprint
}

// unfiltered returns the value of a map at the very point. A cut-out needs that, since
// it is part of the shape: shadow rays meet it so, and a threshold of its mean would wear it away.
func (at *Interaction) unfiltered(m Map) geom.RGB {
	footprint := at.Footprint
	at.Footprint = nil
	value := m.At(at)
	at.Footprint = footprint
	return value
}

var white, black = geom.Grey(1), geom.RGB{}

// front reports whether the ray has met the front.
func (at *Interaction) front() bool { return at.Out.Dot(at.Geometric) > 0 }

// facing returns the smoothed normal on the ray's side, or the true one where the ray is behind the smoothed.
func (at *Interaction) facing() geom.Vec {
	side := 1.0
	if !at.front() {
		side = -1
	}
	if side*at.Out.Dot(at.Normal) > 0 {
		return at.Normal.Scale(side)
	}
	return at.Geometric.Scale(side)
}

// flip swaps the front and the back.
func (at *Interaction) flip() { at.Geometric, at.Normal = at.Geometric.Neg(), at.Normal.Neg() }

// frame returns two unit vectors at right angles to the unit vector normal and to each other:
// the first along the surface's tangent, and the second on the side of its bitangent.
func (at *Interaction) frame(normal geom.Vec, set int) (u, v geom.Vec) {
	tangent, bitangent := at.Surface.Tangents(set)
	if u = tangent.AddScaled(normal, -tangent.Dot(normal)).Unit(); !(u.Len2() > 0.5) {
		return normal.Tangents()
	}
	if v = normal.Cross(u); v.Dot(bitangent) < 0 {
		v = v.Neg()
	}
	return u, v
}

// relative returns the index of refraction of a solid over that of the medium in front.
func (at *Interaction) relative(ior float64) float64 {
	if at.OuterIOR == 0 {
		return ior
	}
	return ior / at.OuterIOR
}

// opaque is embedded in materials that pass no shadow ray.
type opaque struct{}

// Passed implements [Physical].
func (opaque) Passed(*Interaction) geom.RGB { return black }

// dark is embedded in materials that emit nothing.
type dark struct{}

// Emitted implements [Physical].
func (dark) Emitted(*Interaction) geom.RGB { return black }

func greatest(a, b geom.RGB) geom.RGB {
	return geom.RGB{R: max(a.R, b.R), G: max(a.G, b.G), B: max(a.B, b.B)}
}

// saturate limits x to [0, 1].
func saturate(x float64) float64 { return geom.Clamp(x, 0, 1) }
