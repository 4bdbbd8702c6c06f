package scenes

import (
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/shape"
)

// An Object is a shape, or a combination of other objects. One with neither
// only carries lights.
type Object struct {
	Shape    shape.Shape `hash:"shape"` // nil if the object combines Children
	Op       Op          `hash:"op"`
	Flush    bool        `hash:"-"` // where the parts of this intersection only touch, it shows a face, as in POV-Ray; see world.Stamped
	Children []*Object   `hash:"children"`

	// Transform leads from the space of Shape or Children to the space of the
	// object's parent, so copies of an object share their children.
	Transform geom.Transform `hash:"transform"`

	// These lie in the parent's space. What is nil is taken from the nearest ancestor that has it.
	Texture, InteriorTexture *material.Texture  `hash:"texture,interiorTexture"`
	Interior                 *material.Interior `hash:"interior"`

	Clips  []*Object `hash:"clips"` // in the parent's space; only what is inside all of them remains
	Flags  Flags     `hash:"flags"`
	Extras *Extras   `hash:"extras"` // nil for most objects

	Source   uint64 `hash:"-"`             // names the statement that made it, by which frames match their objects
	SourceV1 uint64 `hash:"-" v1:"Source"` // its file and line, by which stored files of version 1 knew it
}

// Extras are the properties that few objects have.
type Extras struct {
	// Bounds lie in the parent's space. The scene promises that the object is
	// within each of them, so what is outside need not be drawn.
	Bounds []*Object `hash:"bounds"`

	// PartTextures lie in the space of Shape, which picks among them by number:
	// a mesh for each face or corner, a blob for each component. The object's
	// own texture stands in for a nil or missing one.
	PartTextures []*material.Texture `hash:"partTextures"`

	// Lights lie in the space of Children, and move with the object. Group
	// keeps the lights of the object and its descendants to themselves.
	// [Scene.Add] takes both away, and leaves the group's number in GroupID.
	Lights  []Light     `hash:"lights"`
	Group   *LightGroup `hash:"group"`
	GroupID GroupID     `hash:"groupID"`

	Photons Photons `hash:"photons"`

	// Importance is the share of gather rays that the object deserves, in
	// (0, 1]. Zero asks for nothing.
	Importance float64 `hash:"importance"`
}

// Photons says what part an object and its descendants play in caustics.
type Photons struct {
	Spacing                float64 `hash:"spacing"` // scales the distance between the photons aimed at the object; 0 if none are
	Reflection, Refraction Choice  `hash:"reflection,refraction"`
	PassThrough            bool    `hash:"passThrough"` // photons cross it on their way to a target
	NoCollect              bool    `hash:"noCollect"`   // photons are not stored on it
}

// A Choice is a switch that may be left to others.
type Choice uint8

// The states of a [Choice].
const (
	Unset Choice = iota
	On
	Off
)

// Extra returns o's extras, which are all zero if it has none.
func (o *Object) Extra() Extras {
	if o.Extras == nil {
		return Extras{}
	}
	return *o.Extras
}

// Inside reports whether p, in the space of o's parent, is in o.
func (o *Object) Inside(p geom.Vec) bool {
	for _, clip := range o.Clips {
		if !clip.Inside(p) {
			return false
		}
	}
	return o.encloses(o.Transform.Inverse.Point(p)) != (o.Flags&Inverted != 0)
}

func (o *Object) encloses(p geom.Vec) bool {
	if o.Shape != nil {
		return o.Shape.Inside(p)
	}
	all := o.Op == Intersection
	for _, child := range o.Children {
		if child.Inside(p) != all {
			return !all
		}
	}
	return all
}

// An Op combines objects.
type Op uint8

// A difference is an Intersection whose later children are Inverted.
const (
	Union        Op = iota // keeps all surfaces
	Merge                  // drops the surfaces inside a sibling
	Intersection           // keeps the surfaces inside all siblings
)

// Flags are an object's switches.
type Flags uint16

// All but Inverted reach an object's descendants.
const (
	NoShadow Flags = 1 << iota
	NoImage
	NoReflection
	NoRadiosity
	DoubleIlluminate
	CutawayTextures
	Hollow
	Solid // "hollow off": an ancestor's Hollow stops here
	Inverted
)
