package scenes

import (
	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/shape"
)

// An Object is a shape, or a combination of other objects.
type Object struct {
	Shape    shape.Shape // nil if the object combines Children
	Op       Op
	Children []*Object

	// Transform leads from the space of Shape or Children to the space of the
	// object's parent, so copies of an object share their children.
	Transform geom.Transform

	// These lie in the parent's space. What is nil is taken from the nearest ancestor that has it.
	Texture, InteriorTexture *material.Texture
	Interior                 *material.Interior

	Clips  []*Object // in the parent's space; only what is inside all of them remains
	Flags  Flags
	Source uint64 // hash of the place in the source, by which frames match their objects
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
