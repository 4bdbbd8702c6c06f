// Package fingerprint hashes plain Go values by their contents.
//
// A fingerprint does not depend on addresses, on map order, on what is shared,
// or on what a [Hasher] has seen before. Numbers count by their bits, so it is
// the same on all 64-bit little-endian machines.
//
// Users' cache and photon files hold the fingerprints of scenes, so those must
// outlast changes to the code. The rule for every type that a scene may hold:
//
//   - A field counts under the name in its tag, as in `hash:"radius"`, or
//     `hash:"width,height"` where two are declared together. Go's names and the
//     order of the fields are free to change; a tag never changes.
//   - A field that is zero does not count. So a new one needs only a tag, provided
//     that it is zero in every scene that could be written before.
//   - What is derived from other fields, and bookkeeping, is tagged `hash:"-"`.
//   - What changes the picture but no stored light has `stored:"-" v1:"-"` beside its name.
//   - Fields may move into a struct of their own, in a field tagged `hash:"inline"`.
//   - A type that an interface holds is [Named].
//   - Constants count by value, so new ones go at the end. A slice of numbers, or
//     of arrays of them, counts by its bytes, so its element type stays.
//   - What goes into such a file is hashed with [Hasher.Stored].
//   - A field with a `v1` tag stays, and keeps its value: see [V1].
//
// TestScenesFollowTheRule finds what lacks a tag or a name, and
// TestStoredFilesStillFit, in cmd/irradia, any change that would make users' files
// stale. Values that are never stored need no tags: Go's names stand in.
//
// A value must not change while a Hasher remembers it. Functions, channels and
// pointer cycles have no contents to hash, and cause a panic unless left out.
package fingerprint

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

const (
	// Anything cheaper than this many steps is hashed again rather than remembered.
	worthRemembering = 64
	// No acyclic scene nests this deep, and the stack still has room here.
	maxDepth = 500_000
)

// A Hasher remembers the fingerprints of what lies behind pointers and slices,
// so that shared data is read once. The zero value is ready to use. It is not
// safe for concurrent use.
type Hasher struct {
	Stored bool // the results go into users' files, so a [Deferred] counts by its contents

	recent, older map[address]uint64
	steps, depth  int

	// The latest cheap values, each in a place that its address picks. Without them, a texture that a million objects
	// share would make each of those worth remembering. It is nil until many steps have been taken.
	cheap *[1 << cheapBits]memo
}

const cheapBits, cheapAfter = 8, 1 << 14

type memo struct {
	address
	sum uint64
}

// memoFor returns the place for a cheap value, or nil.
func (h *Hasher) memoFor(at address) *memo {
	if h.steps < cheapAfter {
		return nil
	}
	if h.cheap == nil {
		h.cheap = new([1 << cheapBits]memo)
	}
	return &h.cheap[mix(0, uint64(uintptr(at.start)))>>(64-cheapBits)]
}

// An address names memory, and keeps it from being reused for something else.
type address struct {
	start  unsafe.Pointer
	length int
	kind   reflect.Type
}

// addressOf returns what a pointer or a slice leads to.
func addressOf(v reflect.Value) address {
	if v.Kind() == reflect.Pointer {
		return address{v.UnsafePointer(), 1, v.Type()}
	}
	return address{v.UnsafePointer(), v.Len(), v.Type()}
}

// Of returns the fingerprint of some values, remembering nothing.
func Of(values ...any) uint64 { return new(Hasher).Of(values...) }

// Of returns the fingerprint of some values. Their own types count only if they are [Named].
func (h *Hasher) Of(values ...any) uint64 {
	sum := uint64(len(values))
	for _, value := range values {
		var word uint64
		if v := reflect.ValueOf(value); v.IsValid() && layoutOf(v.Type()).named {
			word = h.held(v)
		} else if v.IsValid() {
			word = h.of(v)
		}
		sum = mix(sum, word)
	}
	return sum
}

// Age forgets whatever has not been met since the previous call. Called once a
// frame, it keeps what frames share and lets go of the rest.
func (h *Hasher) Age() { h.older, h.recent, h.cheap = h.recent, nil, nil }

// mix folds a word into a sum, with SplitMix64's finaliser.
func mix(sum, word uint64) uint64 {
	x := sum*0x9e3779b97f4a7c15 + word + 0x632be59bd9b4e019
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// of returns a word for v, which is 0 if all that counts in v is zero or empty.
func (h *Hasher) of(v reflect.Value) (sum uint64) {
	h.steps++
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, f := range layoutOf(v.Type()).fields {
			if f.unstored && h.Stored {
				continue
			}
			if word := h.of(v.FieldByIndex(f.index)); word != 0 {
				sum += mix(f.name, word)
			}
		}
		return sum
	case kind == reflect.Array:
		for i := range v.Len() {
			if word := h.of(v.Index(i)); word != 0 {
				sum += mix(uint64(i), word)
			}
		}
		return sum
	case v.IsZero():
		return 0
	case v.CanComplex():
		return mix(math.Float64bits(real(v.Complex())), math.Float64bits(imag(v.Complex())))
	case kind < reflect.Array || kind == reflect.String:
		return scalar(v)
	case kind == reflect.Slice, kind == reflect.Pointer:
		return h.shared(v)
	case kind == reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			sum += mix(mix(0, h.of(entry.Key())), h.of(entry.Value()))
		}
		return sum
	case kind == reflect.Interface:
		return h.held(v.Elem())
	}
	panic("fingerprint: a field of type " + v.Type().String() + ` needs the tag hash:"-"`)
}

// scalar returns the word for a truth value, a real number or a string.
func scalar(v reflect.Value) uint64 {
	switch {
	case v.CanFloat():
		return math.Float64bits(v.Float())
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.Kind() == reflect.String:
		return xxhash.Sum64String(v.String())
	case v.Bool():
		return 1
	}
	return 0
}

// held returns the word for what an interface holds. It is the same for a value and a pointer to it.
func (h *Hasher) held(v reflect.Value) uint64 {
	word := h.of(v)
	if v.Kind() != reflect.Pointer {
		word = mix(1, word)
	}
	return mix(layoutOf(v.Type()).name, word)
}

// shared returns the fingerprint of what a pointer or a slice leads to.
func (h *Hasher) shared(v reflect.Value) uint64 {
	at := addressOf(v)
	if at.length == 0 {
		return 0
	}
	place := h.memoFor(at)
	if place != nil && place.address == at {
		return place.sum
	}
	sum, known := h.recent[at]
	if known {
		return sum
	}
	if sum, known = h.older[at]; !known {
		before := h.steps
		sum = mix(uint64(at.length), h.contents(v))
		if h.steps-before < worthRemembering {
			if place != nil {
				*place = memo{at, sum}
			}
			return sum
		}
	}
	if h.recent == nil {
		h.recent = make(map[address]uint64, len(h.older))
	}
	h.recent[at] = sum
	return sum
}

func (h *Hasher) contents(v reflect.Value) (sum uint64) {
	if h.depth++; h.depth > maxDepth {
		panic("fingerprint: a cycle runs through " + v.Type().String())
	}
	switch element := v.Type().Elem(); {
	case v.Kind() == reflect.Pointer:
		sum = h.pointee(v)
	case numeric(element):
		sum = h.bytes(v.UnsafePointer(), uintptr(v.Len())*element.Size())
	default:
		for i := range v.Len() {
			sum = mix(sum, h.of(v.Index(i)))
		}
	}
	h.depth--
	return sum
}

func (h *Hasher) pointee(v reflect.Value) uint64 {
	if d := deferredAt(v); d != nil && h.Stored {
		d.Complete()
	} else if d != nil {
		if origin, deferred := d.Origin(); deferred {
			return origin
		}
	}
	return h.of(v.Elem())
}

func (h *Hasher) bytes(start unsafe.Pointer, size uintptr) uint64 {
	h.steps += int(size / 64)
	return xxhash.Sum64(unsafe.Slice((*byte)(start), size))
}
