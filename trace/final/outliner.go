package final

import (
	"image"
	"math"

	"irradia/internal/geom"
	"irradia/internal/shape"
	"irradia/scenes"
	"irradia/scenes/world"
	"irradia/trace/direct"
)

// An outliner draws the things of a scene into a detail map.
type outliner struct {
	*detailMap
	scene *direct.Scene
	sweep *sweep // nil for the frame's own scene

	// The thing in hand.
	surface *world.Surface // nil for a lamp
	glows   bool           // it is as bright as white by its own light
	onto    geom.Affine    // to its place in the sweep's other moment
}

// A sweep tells where the things of one moment are going.
type sweep struct {
	other            *direct.Scene    // a moment beside it
	matches, inFrame []*world.Surface // by index
	moments          int
}

func (d *outliner) drawAll() {
	if !d.scene.Flat() || d.sweep != nil && !d.sweep.other.Flat() {
		return
	}
	for i := range d.scene.World.Surfaces {
		if s := &d.scene.World.Surfaces[i]; s.Flags&scenes.NoImage == 0 && s.Bounds.Finite() && !s.Bounds.Empty() {
			d.drawSurface(s)
		}
	}
	d.surface, d.glows, d.onto = nil, true, geom.Identity().Forward
	for i := range d.scene.Lights {
		light := &d.scene.Lights[i]
		if box := light.Emitter.Bounds().Box; box.Finite() && box.Min != box.Max && d.scene.HasLamps() && !light.NoImage {
			d.drawThin(blockOf(box, nil), 0)
		}
	}
}

func (d *outliner) drawSurface(s *world.Surface) {
	d.surface, d.glows = s, d.scene.EmissionOf(s).Peak.Max() >= 1
	b := blockOf(s.Bounds, nil)
	if d.sweep != nil {
		match := d.sweep.matches[s.Index]
		if match == nil {
			return
		}
		onto, moves := s.Onto(match)
		if !moves && !d.glows {
			return
		}
		d.onto = onto.Forward
		if d.sweep.inFrame[s.Index] != nil {
			d.surface = d.sweep.inFrame[s.Index]
		}
	} else if s.IsCut() || !plain(s.Shape) {
		if o := b.outline(d.scene.Scene); o.far > 0 {
			d.intricate.mark(o.pixels(0), cell{nearness: o.nearness()})
		}
	}
	if own := s.Shape.Bounds(); own.Finite() && !s.IsCut() {
		b = blockOf(own, &s.Transform.Forward)
	}
	if !loose(s) || d.glows {
		d.drawThin(b, 0)
	}
}

// plain reports whether a shape has no part that is much thinner than its bounds.
func plain(s shape.Shape) bool {
	switch s := s.(type) {
	case shape.Box, shape.Sphere, shape.Plane, shape.Square, shape.Cylinder, shape.Superellipsoid:
		return true
	case shape.Faceted:
		return fillsBounds(s)
	}
	return false
}

// fillsBounds reports whether all corners of a few faces are those of their box, as a rectangle's or a cube's are.
func fillsBounds(s shape.Faceted) bool {
	box := s.Bounds()
	atCorner := func(p geom.Vec) bool {
		return p.Sub(box.Min).Abs().Min(p.Sub(box.Max).Abs()).MaxAbs() <= box.Size().MaxAbs()*0x1p-16
	}
	for face := range min(s.FaceCount(), 12) {
		if a, b, c := s.Corners(face); !atCorner(a) || !atCorner(b) || !atCorner(c) {
			return false
		}
	}
	return s.FaceCount() == 2 || s.FaceCount() == 12
}

// loose reports whether a surface is a single triangle. Those come in thousands, as parts of one skin.
func loose(s *world.Surface) bool {
	faceted, ok := s.Shape.(shape.Faceted)
	return ok && faceted.FaceCount() == 1
}

// stride returns how far a point goes in the picture from one moment to the next, in pixels.
func (d *outliner) stride(p geom.Vec) geom.Vec2 {
	if d.sweep == nil {
		return geom.Vec2{}
	}
	from, ahead := d.scene.Project(p)
	to, stillAhead := d.sweep.other.Project(d.onto.Point(p))
	stride := geom.Vec2{X: to.X - from.X, Y: to.Y - from.Y}
	if !(min(ahead, stillAhead) > 0 && geom.Hypot(stride.X, stride.Y) < float64(d.scene.Width+d.scene.Height)) {
		return geom.Vec2{}
	}
	return stride
}

// drawThin marks the parts of a block that look thin, or are spread thinly by blur. It halves a long one, so that the marks follow it closely.
func (d *outliner) drawThin(b block, depth int) {
	const (
		thin    = 1.5 // pixels
		short   = 4   // pixels
		deepest = 12
	)
	scene, o := d.scene, b.outline(d.scene.Scene)
	if !(o.far > 0) {
		return
	}
	dir, stride := scene.Camera.Direction, d.stride(b.center())
	if scene.Camera.Projection == scenes.Perspective {
		dir = b.center().Sub(scene.Camera.Location)
	}
	pixel, radius, travel := scene.Footprint(o.far), 0.0, geom.Hypot(stride.X, stride.Y)
	if d.glows {
		radius = max(scene.BlurRadius(o.far), scene.BlurRadius(max(o.near, o.far/8)))
	}
	streak := 0.0
	if d.sweep != nil {
		streak = float64(travel * float64(d.sweep.moments))
	}
	width, length := b.width(dir.Unit())/pixel, b.edges[0].Len()/pixel
	if !(width < thin+radius+float64(streak/4)) || !o.pixels(radius+travel).Overlaps(d.intricate.area) {
		return
	}
	long := !(o.near > 0) || max(o.high.X-o.low.X, o.high.Y-o.low.Y) > short+radius+width
	if long && depth < deepest && b.edges[0].Len2() > b.edges[1].Len2() {
		b.edges[0] = b.edges[0].Scale(0.5)
		d.drawThin(b, depth+1)
		b.corner = b.corner.Add(b.edges[0])
		d.drawThin(b, depth+1)
		return
	}
	if !(o.near > 0) {
		return
	}
	if depth > 0 {
		length = math.Inf(1)
	}
	// mark returns the cell of the thing, where it is spread over so many pixels each way.
	mark := func(across, along float64) cell {
		c := cell{nearness: o.nearness()}
		if d.glows {
			c.bright = float32(min(max(across/width, 1)*max(along/length, 1), 1e6))
		}
		return c
	}
	if radius > 0.5 || streak > 1 {
		d.drawStreak(o.pixels(radius), stride, mark(2*radius+streak, 2*radius))
	}
	if width < thin && d.sweep == nil {
		d.fine.mark(o.pixels(0), mark(1, 1))
	}
}

// drawStreak marks the pixels that a rectangle passes, from half a stride before its place to as far after.
func (d *outliner) drawStreak(pixels image.Rectangle, stride geom.Vec2, with cell) {
	if d.glows {
		d.rare[d.surface] = true
	}
	const gap = 2 // pixels
	steps := int(geom.Hypot(stride.X, stride.Y)/gap) + 1
	for i := range steps {
		way := (float64(i)+0.5)/float64(steps) - 0.5
		d.blurred.mark(pixels.Add(image.Pt(int(stride.X*way), int(stride.Y*way))).Inset(-gap), with)
	}
}
