package pov

import (
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/shape"
)

func init() { registerShapes(map[string]func(*parser) *object{"blob": (*parser).blob}) }

// A blobParts gathers the components of a blob.
type blobParts struct {
	components []shape.Component
	textures   []*material.Texture
	box        geom.Box // as POV-Ray reports it
}

func (p *parser) blob() *object {
	const leastThreshold = 1e-9 // at 0 the field only touches the threshold
	parts, threshold := blobParts{box: geom.EmptyBox()}, 1.0
	p.modifiers(func(word string) bool {
		switch word {
		case "threshold":
			threshold = p.floatFor("a threshold")
		case "component":
			strength, radius, center := p.floatItem("a strength"), p.floatItem("a radius"), p.vectorFor("a centre")
			parts.add(newSphere(center, radius), 0, strength)
		case "sphere", "cylinder":
			p.blobComponent(&parts, word == "cylinder")
		case "sturm", "hierarchy":
			p.optionalBool()
		default:
			return false
		}
		return true
	})
	o := newUnplaced(shape.NewBlob(parts.components, max(threshold, leastThreshold)))
	o.extent.box = parts.box
	if slices.ContainsFunc(parts.textures, func(t *material.Texture) bool { return t != nil }) {
		o.ownExtras().PartTextures = parts.textures
	}
	p.objectModifiers(o)
	o.reboxFromNow()
	return o
}

func (p *parser) blobComponent(parts *blobParts, cylinder bool) {
	p.expect("{")
	start := p.vectorItem("a centre")
	axis := geom.Vec{}
	if cylinder {
		axis = p.vectorItem("the other end").Sub(start)
	}
	radius := math.Abs(p.floatItem("a radius"))
	p.accept("strength")
	strength := p.floatFor("a strength")
	o := newSphere(start, radius)
	if axis != (geom.Vec{}) {
		o = newShape(shape.Sphere{}, uprightAt(start, axis.Unit(), radius, radius))
	}
	p.objectModifiers(o)
	p.closeBlock()
	parts.add(o, axis.Len()/radius, strength)
}

// add takes a component's place and texture from o, a sphere about one end of its core.
func (b *blobParts) add(o *object, length, strength float64) {
	m := &o.Transform.Forward
	if o.Shape == nil || strength == 0 || !finiteMap(m) {
		return
	}
	b.components = append(b.components, shape.Component{Transform: o.Transform, Length: length, Strength: strength})
	b.textures = append(b.textures, o.Texture)
	if strength > 0 {
		radius := max(m.X.Len(), m.Y.Len(), m.Z.Len())
		for _, part := range [3]ball{{radius: 1}, {geom.Vec{Y: length}, 1}, {geom.Vec{Y: length / 2}, math.Sqrt(1 + float64(length*length/4))}} {
			b.box = b.box.Union(geom.BoxAround(m.Point(part.center), part.radius*radius))
		}
	}
}
