// Package material describes what surfaces and solids are made of. Its values
// never change once built, so objects share them.
package material

import "irradia/internal/geom"

// A Texture colours a surface.
type Texture struct {
	Layers []Layer // top first
}

// A Layer is one coat of a texture.
type Layer struct {
	Color  geom.RGBFT
	Finish *Finish
}

// A Finish says how a layer answers light.
type Finish struct {
	Ambient, Emission geom.RGB
	Diffuse           float64
}

// An Interior is what fills a solid.
type Interior struct {
	IOR float64
}
