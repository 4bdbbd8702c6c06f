package pov

import (
	"math"
	"slices"
	"sync"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/shape"
	"irradia/scenes"
)

// An object is a scene object with what only the reader needs to know of it.
// Once its statement has ended it does not change; modifiers work on a copy.
type object struct {
	scenes.Object
	extent        extent
	clips, bounds []*object // that Clips and Extras.Bounds are made from
	parts, depth  int       // of the tree below it, with each copy counted
	uvMapped      bool
	carrier       bool        // it only carries lights, and takes no part in CSG
	cutsAway      bool        // it or a descendant has cutaway_textures
	index         *unionIndex // of a union; its copies share it
	probes        []*probe    // set by the first trace() at it, unless it is a plain union
	questions     int         // that trace() and inside() have put to it
}

// adopt counts children as parts of o.
func (o *object) adopt(children []*object) {
	for _, child := range children {
		o.parts, o.depth = o.parts+child.parts+1, max(o.depth, child.depth+1)
	}
}

// shapeReaders holds the object statements. A reader starts after the "{" and
// stops before the "}", or before any modifier that all objects have.
var shapeReaders = map[string]func(*parser) *object{}

// registerShapes adds object statements to the language.
func registerShapes(readers map[string]func(*parser) *object) {
	f := family{statements: map[string]func(*parser){}, values: map[string]func(*parser) any{}}
	for word, read := range readers {
		shapeReaders[word] = read
		f.statements[word] = func(p *parser) { p.addObject(p.objectStatement(read)) }
		f.values[word] = func(p *parser) any { return p.objectStatement(read) }
	}
	register(f)
}

func init() {
	registerShapes(map[string]func(*parser) *object{"object": (*parser).object})
	register(family{bare: func(p *parser) bool {
		o, ok := p.declaredObject()
		if ok {
			p.addObject(o)
		}
		return ok
	}})
}

// spareObjects are zero. A scene may place millions, and keeps only a part of each.
var spareObjects = sync.Pool{New: func() any { return new(object) }}

// newShape returns s at its place. A place with no volume leaves nothing.
func newShape(s shape.Shape, place geom.Affine) *object {
	t, ok := geom.NewTransform(place)
	if !ok {
		return newNothing()
	}
	o := spareObjects.Get().(*object)
	o.Shape, o.Transform, o.extent.box = s, t, s.Bounds()
	return o
}

// newUnplaced returns s where it is.
func newUnplaced(s shape.Shape) *object { return newShape(s, geom.Identity().Forward) }

// newNothing returns an object with no surface and no inside.
func newNothing() *object {
	return &object{Object: scenes.Object{Transform: geom.Identity()}, extent: extent{box: geom.EmptyBox()}}
}

// newCarrier returns an object to hang lights on.
func newCarrier() *object {
	o := newNothing()
	o.extent.box, o.carrier = geom.Everywhere(), true
	return o
}

func (o *object) clone() *object {
	c := spareObjects.Get().(*object)
	*c = *o
	c.probes, c.questions = nil, 0
	return c
}

// ownExtras gives o extras that it shares with no other object.
func (o *object) ownExtras() *scenes.Extras {
	extras := o.Extra()
	o.Extras = &extras
	return o.Extras
}

// object reads an object statement or name. The result is the caller's to change.
func (p *parser) object() *object {
	o, ok := p.optionalObject()
	if !ok {
		p.unexpected("an object")
	}
	return o
}

func (p *parser) optionalObject() (*object, bool) {
	if read, ok := shapeReaders[p.word()]; ok {
		p.skip()
		return p.objectStatement(read), true
	}
	return p.declaredObject()
}

func (p *parser) declaredObject() (*object, bool) {
	o, ok := declared[*object](p)
	if !ok {
		return nil, false
	}
	o = o.clone()
	p.identify(&o.Object, p.last)
	return o, true
}

// children reads any number of objects.
func (p *parser) children() (objects []*object) {
	for {
		o, ok := p.optionalObject()
		if !ok {
			return objects
		}
		objects = append(objects, o)
		p.fit(p.last, len(objects), "shapes", bytesPerShape)
	}
}

// objectStatement reads the block after a shape's keyword. With any keyword, a
// block that starts with an object's name is a copy of that object.
func (p *parser) objectStatement(read func(*parser) *object) *object {
	start := p.last
	p.enter()
	p.expect("{")
	o, ok := p.declaredObject()
	if !ok {
		o = read(p)
	}
	p.limitSize(start, o)
	p.objectModifiers(o)
	p.closeBlock()
	p.leave()
	p.limitSize(start, o)
	if !o.wellPlaced() {
		p.warn(start, "this object is left out: its place or size is not finite")
		o = newNothing()
	}
	p.identify(&o.Object, start)
	return o
}

// wellPlaced reports whether o's transform is finite, and its shape's bounds are numbers.
func (o *object) wellPlaced() bool {
	if o.Shape != nil {
		if b := o.Shape.Bounds(); math.IsNaN(b.Min.MaxAbs() + b.Max.MaxAbs()) {
			return false
		}
	}
	return finiteMap(&o.Transform.Forward) && finiteMap(&o.Transform.Inverse)
}

func finiteMap(m *geom.Affine) bool { return m.X.Add(m.Y).Add(m.Z).Add(m.Offset).Finite() }

// addObject places o in the scene, where what has no texture yet takes the default. It uses o up.
func (p *parser) addObject(o *object) {
	whole := stateOf[object](p)
	whole.adopt([]*object{o})
	p.limitSize(p.last, whole)
	p.fitShapes(whole)
	if o.cutsAway {
		p.scene.Add(paintedAroundCutaways(&o.Object, p.defaultTexture()))
		return
	}
	if o.Texture == nil {
		o.Texture = p.defaultTexture()
	}
	p.scene.Add(stateOf[objectBlock](p).store(&o.Object, len(p.scene.Objects)))
	*o = object{}
	spareObjects.Put(o)
}

// An objectBlock holds top-level objects side by side, which takes a tenth less memory than one by one.
type objectBlock []scenes.Object

// store returns a copy of o. Blocks grow with the number of objects so far.
func (b *objectBlock) store(o *scenes.Object, soFar int) *scenes.Object {
	if len(*b) == cap(*b) {
		*b = slices.Grow(objectBlock(nil), min(soFar/8+1, 1024))
	}
	*b = append(*b, *o)
	return &(*b)[len(*b)-1]
}

// paintedAroundCutaways returns a copy of o in which all has a texture, except
// the cut surfaces that take theirs from what they cut.
func paintedAroundCutaways(o *scenes.Object, texture *material.Texture) *scenes.Object {
	if o.Texture != nil || o.Flags&scenes.CutawayTextures != 0 {
		return o
	}
	painted := *o
	painted.Children = nil
	for _, child := range o.Children {
		painted.Children = append(painted.Children, paintedAroundCutaways(child, texture))
	}
	if o.Shape != nil {
		painted.Texture = texture
	}
	return &painted
}

// sceneObjects copies what the scene keeps, so that the rest can be freed.
func sceneObjects(objects []*object) []*scenes.Object {
	list := make([]*scenes.Object, len(objects))
	for i, o := range objects {
		list[i] = new(o.Object)
	}
	return list
}
