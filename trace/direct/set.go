package direct

import (
	"irradia/lights"
	"irradia/scenes"
	"irradia/scenes/world"
)

// A Light is one of a scene's lights, or a stand-in for something that glows, made ready for rays.
type Light struct {
	scenes.Light
	Source *lights.Source // nil if it is a lamp
	Window *world.World   // what it is projected through; may be nil
	Body   lights.Ball    // fits within it

	lamp     lights.Lamp
	emitter  *emitter // nil unless the lamp stands for something that glows
	hittable bool     // a ray can meet it
	eyeOnly  bool     // it is a sky that has been split, and lights nothing itself
	probed   int      // its place among the shadows of a probe, from 1; 0 if it has none
	stream   uint64   // tells its samples from those of other lights

	tree *lights.Tree // that holds it, under the number leaf; may be nil
	leaf int
}

// NewLight prepares a light.
func NewLight(light scenes.Light) Light {
	l := Light{Light: light, hittable: Hittable(light.Emitter)}
	l.Source, _ = light.Emitter.(*lights.Source)
	l.lamp, _ = light.Emitter.(lights.Lamp)
	if box := light.Emitter.Bounds().Box; box.Finite() {
		size := box.Size()
		l.Body = lights.Ball{Center: box.Center(), Radius: float64(min(size.X, size.Y, size.Z) / 2)}
	}
	if light.Through != nil {
		l.Window = world.New([]*scenes.Object{light.Through}, nil)
	}
	return l
}

// Hittable reports whether a ray can meet a light.
func Hittable(light lights.Light) bool {
	switch l := light.(type) {
	case *lights.Sphere:
		return l.Radius > 0
	case *lights.Panel:
		return l.Spread > 0
	case *lights.Luminaire:
		return l.Area() > 0
	case *lights.Sun:
		return l.Angle > 0
	}
	_, lamp := light.(lights.Lamp)
	return lamp
}

// A Set is some lights that are sampled together.
type Set struct {
	each      []Light // counted one by one
	clustered []Light // counted through tree
	tree      *lights.Tree

	photons *Photons // may be nil
	noLamps bool     // all are POV-Ray's lights, whose highlights take no samples of their own
}

// fewLights is the most that even a gather ray's hit counts one by one.
const fewLights = 12

// lightStreams is the first stream of a query's seed that lights use.
const lightStreams = 1 << 40

func newSet(all []Light) (set Set) {
	var members []lights.Light
	set.noLamps = true
	for i, l := range all {
		set.noLamps = set.noLamps && l.Source != nil
		l.stream = lightStreams + 1 + uint64(i)
		if len(all) > fewLights && l.clusters() {
			set.clustered, members = append(set.clustered, l), append(members, l.Emitter)
		} else {
			set.each = append(set.each, l)
		}
	}
	if len(set.clustered) <= fewLights {
		return Set{each: append(set.each, set.clustered...), noLamps: set.noLamps}
	}
	set.tree = lights.NewTree(members)
	for i := range set.clustered {
		set.clustered[i].tree, set.clustered[i].leaf = set.tree, i
	}
	return set
}

// clusters reports whether another light's shadow may stand for this one's.
func (l *Light) clusters() bool {
	bounds := l.Emitter.Bounds()
	if s := l.Source; s != nil && (s.Kind == lights.Fill || s.IgnoresMedia || min(s.Color.R, s.Color.G, s.Color.B) < 0) {
		return false
	}
	return l.Group == 0 && l.Window == nil && bounds.Local()
}

func (s *Set) all() (all []*Light) {
	for _, list := range [][]Light{s.each, s.clustered} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// only returns the set of one of the lights: those counted one by one come first.
func (s *Set) only(i int) Set {
	if i < len(s.each) {
		return Set{each: s.each[i : i+1]}
	}
	return Set{each: s.clustered[i-len(s.each):][:1]}
}

func (s *Set) empty() bool { return len(s.each) == 0 && s.tree == nil && s.photons == nil }

// Clear leaves s with no lights but some photons, which may be nil.
func (s *Set) Clear(photons *Photons) { *s = Set{each: s.each[:0], photons: photons} }

// Add adds a light of another set.
func (s *Set) Add(l *Light) { s.each = append(s.each, *l) }
