package fingerprint

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// A V1 makes the fingerprints that cache and photon files of version 1 hold. Nothing in this file may change.
//
// Version 1 hashed the names that Go's types and fields then had, and some derived fields. A field's name was
// its hash tag with a capital, unless a v1 tag gives it. Fields and types that came later count if a scene
// uses them, so such a scene fits no old file. The zero value is ready to use.
type V1 struct {
	seen    map[address]uint64
	structs map[reflect.Type]*structV1
}

// A structV1 lists the fields of a struct that count. If it counted by its bytes, they are those packed and those added later.
type structV1 struct{ all, packed, later []field }

// typesV1 are those that interfaces held.
var typesV1 = strings.Fields(`
	function.Func function.Mapping function.Spline lights.Hull lights.Panel lights.Sky lights.Source lights.Sphere
	lights.Sun material.PigmentField pattern.Agate pattern.BlackHole pattern.Bozo pattern.Brick pattern.BumpMap
	pattern.Bumps pattern.Cells pattern.Checker pattern.Crackle pattern.CubeWrap pattern.Cubic pattern.Dents pattern.Facets
	pattern.Falloff pattern.Fractal pattern.Function pattern.Gradient pattern.Granite pattern.Hexagon pattern.ImageField
	pattern.Incidence pattern.Leopard pattern.Marble pattern.MaterialMap pattern.Object pattern.Onion pattern.Pattern
	pattern.Pavement pattern.Quilted pattern.Radial pattern.Repeat pattern.Ripples pattern.Slope pattern.Spiral
	pattern.Spotted pattern.Square pattern.Tiling pattern.Triangular pattern.Turbulence pattern.Voxels pattern.Wood
	pattern.Wrap pattern.Wrinkles pov.patternChannels pov.pigmentChannels pov.sceneNoise scenes.Object shape.Blob
	shape.Bounded shape.Box shape.Cone shape.Cylinder shape.Disc shape.HeightField shape.Isosurface shape.Julia shape.Lathe
	shape.Mesh shape.Ovus shape.Plane shape.Polygon shape.Polynomial shape.Prism shape.Quadric shape.SmoothTriangle
	shape.Sor shape.Sphere shape.SphereSweep shape.Square shape.Superellipsoid shape.Torus shape.Triangle`)

// packedV1 are the fields, in order, of the structs that counted by their bytes in a slice. Longer lists come first.
var packedV1 = []string{
	"X Y Z Radius", "X Y Z Offset", "X Y Z", "R G B", "RGB Filter Transmit", "Transform Length Strength",
	"X Y", "Forward Inverse", "Degree Controls", "Factor Powers", "T Value", "Key Value", "Height Rise",
	"Center Frequency", "corners normal", "Global",
}

// TypeV1 returns the name that the type of a [Named] value had.
func TypeV1(value any) string { return typeV1(reflect.TypeOf(value)) }

func typeV1(t reflect.Type) string {
	name, _ := nameOf(t)
	dotted := strings.Replace(name, "/", ".", 1)
	if i := slices.IndexFunc(typesV1, func(old string) bool { return strings.EqualFold(old, dotted) }); i >= 0 {
		name = typesV1[i]
	}
	if t.Kind() == reflect.Pointer {
		return "*" + name
	}
	return name
}

// Of returns the fingerprint of some values, given the names that their types had, with spaces between them.
func (h *V1) Of(types string, values ...any) uint64 {
	if h.seen == nil {
		h.seen, h.structs = map[address]uint64{}, map[reflect.Type]*structV1{}
	}
	sum := uint64(len(values))
	for i, name := range strings.Fields(types) {
		sum = h.add(mix(sum, xxhash.Sum64String(name)), reflect.ValueOf(values[i]))
	}
	return sum
}

func (h *V1) add(sum uint64, v reflect.Value) uint64 {
	switch kind := v.Kind(); {
	case v.CanComplex():
		return mix(mix(sum, math.Float64bits(real(v.Complex()))), math.Float64bits(imag(v.Complex())))
	case kind < reflect.Array || kind == reflect.String:
		return mix(sum, scalar(v))
	case kind == reflect.Struct:
		return mix(sum, h.sum(v, h.structOf(v.Type()).all))
	case kind == reflect.Array:
		return h.addEach(sum, v)
	case kind == reflect.Slice:
		return mix(mix(sum, uint64(v.Len())), h.shared(v))
	case v.IsNil():
		return mix(sum, 0)
	case kind == reflect.Pointer:
		return mix(mix(sum, 1), h.shared(v))
	case kind == reflect.Interface:
		return h.add(mix(sum, xxhash.Sum64String(typeV1(v.Elem().Type()))), v.Elem())
	}
	return mix(sum, new(Hasher).of(v)) // no scene held any other kind
}

func (h *V1) addEach(sum uint64, list reflect.Value) uint64 {
	for i := range list.Len() {
		sum = h.add(sum, list.Index(i))
	}
	return sum
}

// sum adds up those of some fields of v that are not zero.
func (h *V1) sum(v reflect.Value, fields []field) (sum uint64) {
	for _, f := range fields {
		switch value := v.FieldByIndex(f.index); {
		case value.Kind() == reflect.Struct:
			if inner := h.sum(value, h.structOf(value.Type()).all); inner != 0 {
				sum += mix(f.name, inner)
			}
		case !value.IsZero():
			sum += h.add(f.name, value)
		}
	}
	return sum
}

func (h *V1) structOf(t reflect.Type) *structV1 {
	s, ok := h.structs[t]
	if !ok {
		s = new(structV1)
		s.all = fieldsOf(t, nil, func(i int, t reflect.Type) string {
			if t.Field(i).Tag.Get("v1") != "" {
				return tagged(t, i, "v1")
			}
			name := tagged(t, i, "hash")
			return strings.ToUpper(name[:1]) + name[1:]
		})
		s.packed, s.later = splitPacked(s.all)
		h.structs[t] = s
	}
	return s
}

// shared returns the fingerprint of what a pointer or a slice leads to.
func (h *V1) shared(v reflect.Value) uint64 {
	at := addressOf(v)
	sum, known := h.seen[at]
	switch element := v.Type().Elem(); {
	case known || at.length == 0:
		return sum
	case v.Kind() == reflect.Pointer:
		if d := deferredAt(v); d != nil {
			d.Complete()
		}
		sum = h.add(0, v.Elem())
	case numeric(element):
		sum = xxhash.Sum64(unsafe.Slice((*byte)(at.start), uintptr(at.length)*element.Size()))
	default:
		p := packing{V1: h}
		if p.addEach(v) {
			sum = xxhash.Sum64(p.bytes) + p.later
		} else {
			sum = h.addEach(0, v)
		}
	}
	h.seen[at] = sum
	return sum
}

// A packing lays structs of numbers out as they once lay in memory.
type packing struct {
	*V1
	bytes []byte
	later uint64 // the sum of the fields that they have gained since
}

// add reports whether v is of a kind that counted by its bytes.
func (p *packing) add(v reflect.Value) bool {
	switch {
	case numeric(v.Type()):
		p.bytes = append(p.bytes, unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())...)
		return true
	case v.Kind() == reflect.Array:
		return p.addEach(v)
	case v.Kind() != reflect.Struct:
		return false
	}
	s := p.structOf(v.Type())
	if sum := p.sum(v, s.later); sum != 0 {
		p.later += mix(uint64(len(p.bytes)), sum)
	}
	return s.packed != nil && !slices.ContainsFunc(s.packed, func(f field) bool { return !p.add(v.FieldByIndex(f.index)) })
}

func (p *packing) addEach(list reflect.Value) bool {
	for i := range list.Len() {
		if !p.add(list.Index(i)) {
			return false
		}
	}
	return true
}

// splitPacked returns the fields that make one of packedV1, in its order, and the others. Both are nil if none does.
func splitPacked(fields []field) (packed, others []field) {
	for _, list := range packedV1 {
		packed, others = nil, slices.Clone(fields)
		for name := range strings.FieldsSeq(list) {
			i := slices.IndexFunc(others, func(f field) bool { return f.text == name })
			if i < 0 {
				packed = nil
				break
			}
			packed, others = append(packed, others[i]), slices.Delete(others, i, i+1)
		}
		if packed != nil {
			return packed, others
		}
	}
	return nil, nil
}
