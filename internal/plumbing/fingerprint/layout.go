package fingerprint

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// A Named type has a name that stays when the code changes, such as "shape/torus".
// Its method must work on the zero value.
type Named interface{ HashName() string }

// A Deferred is a pointer to a value that is costly to fill in, such as an image that nobody has looked at yet.
type Deferred interface {
	// Origin returns a hash of what the value is made from, or false if it was never deferred.
	Origin() (sum uint64, deferred bool)
	Complete()
}

// deferredAt returns a pointer as a [Deferred], or nil if it is none.
func deferredAt(pointer reflect.Value) Deferred {
	if !layoutOf(pointer.Type()).deferred {
		return nil
	}
	return reflect.NewAt(pointer.Type().Elem(), pointer.UnsafePointer()).Interface().(Deferred) // it may lie in an unexported field
}

// A layout is what hashing needs to know of a type.
type layout struct {
	name     uint64 // the same for a pointer to the type
	named    bool
	deferred bool
	fields   []field // the fields of a struct that count
}

type field struct {
	index []int
	text  string
	name  uint64 // the hash of text

	unstored bool // it does not count for users' files
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if l, ok := layouts.Load(t); ok {
		return l.(*layout)
	}
	name, named := nameOf(t)
	l := &layout{name: xxhash.Sum64String(name), named: named, deferred: t.Implements(reflect.TypeFor[Deferred]())}
	if t.Kind() == reflect.Struct {
		l.fields = fieldsOf(t, nil, func(i int, t reflect.Type) string { return tagged(t, i, "hash") })
	}
	layouts.Store(t, l)
	return l
}

// nameOf returns the name of a [Named] type, or of what t points to. For others it returns Go's.
func nameOf(t reflect.Type) (name string, named bool) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if n, ok := reflect.New(t).Interface().(Named); ok {
		return n.HashName(), true
	}
	return t.String(), false
}

// fieldsOf lists the fields that count in a struct that lies at path.
func fieldsOf(t reflect.Type, path []int, nameOf func(i int, t reflect.Type) string) (fields []field) {
	for i := range t.NumField() {
		index := append(slices.Clone(path), i)
		if f := t.Field(i); f.Tag.Get("hash") == "inline" {
			fields = append(fields, fieldsOf(f.Type, index, nameOf)...)
		} else if name := nameOf(i, t); name != "-" && f.Name != "_" {
			fields = append(fields, field{index, name, xxhash.Sum64String(name), f.Tag.Get("stored") == "-"})
		}
	}
	return fields
}

// tagged returns the name that a tag gives to field i of t, or else Go's. Fields that are declared together share a list.
func tagged(t reflect.Type, i int, key string) string {
	tag := t.Field(i).Tag
	list, ok := tag.Lookup(key)
	if !ok {
		return t.Field(i).Name
	}
	first := i
	for first > 0 && t.Field(first-1).Tag == tag {
		first--
	}
	names := strings.Split(list, ",")
	return names[min(i-first, len(names)-1)]
}

// numeric reports whether t is a number, or an array of them.
func numeric(t reflect.Type) bool {
	for t.Kind() == reflect.Array {
		t = t.Elem()
	}
	return t.Kind() < reflect.Array
}
