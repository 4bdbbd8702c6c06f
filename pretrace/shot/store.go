package shot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"irradia/cache"
	"irradia/scenes/world"
)

// ErrStale is the cause of an error about stored records that belong to another scene.
var ErrStale = errors.New("it belongs to another scene")

// ErrNothingToStore is the error of saving a shot in which light or objects always change.
var ErrNothingToStore = errors.New("there is no light to store: a cache file holds frames in which only the camera moves")

// Load adds stored records to those that [Shot.Light] may use.
func (s *Shot) Load(r io.Reader) error {
	sections, err := cache.Read(r)
	s.loaded = append(s.loaded, sections...)
	return err
}

// Prepare pre-traces those keys of a span that can be saved. A frame that fails is left out.
func (s *Shot) Prepare(ctx context.Context, span int) error {
	start, end := s.span(span)
	for number := start; number <= end; number++ {
		f, err := s.visit(ctx, number)
		// Choosing the keys of a changing frame costs rays.
		if err != nil || !s.isStill() && !s.follows(ctx, number-1) && !s.follows(ctx, number) {
			continue
		}
		m, err := s.mixOf(ctx, f)
		if err == nil && m[0].key.storable {
			err = s.build(ctx, []*key{m[0].key})
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Save writes the records of the frames lit so far. It needs [Options.Keep].
func (s *Shot) Save(w io.Writer) error {
	if len(s.kept) == 0 {
		return ErrNothingToStore
	}
	return cache.Write(w, s.kept)
}

// section returns a key's top records, as a file holds them.
func (s *Shot) section(k *key) cache.Section {
	section := k.label(s.options.Request)
	section.Origin.Geometry = world.Stamped(section.Origin.Geometry, k.frames[0].Scene.Objects)
	if k.frames[0].Scene.GathersLarge() {
		section.Version = cache.VersionWithEmitters
	}
	places := map[uint32]uint32{}
	for i, surface := range k.frames[0].Scene.World.Surfaces {
		places[uint32(surface.ID)] = uint32(i)
	}
	section.Records = withSurfaceIDs(k.plan.Top.Frozen.Records, places)
	return section
}

// withSurfaceIDs returns a copy of records, with their surfaces' IDs replaced.
func withSurfaceIDs(records []cache.Record, names map[uint32]uint32) []cache.Record {
	records = slices.Clone(records)
	for i := range records {
		if name, ok := names[records[i].SurfaceID]; ok {
			records[i].SurfaceID = name
		}
	}
	return records
}

// storedFor returns the loaded records of a key's scene and quality, if there are any, and whether they were
// placed for its cameras. It is an error if all belong to other scenes, unless the scene changes nearby.
func (s *Shot) storedFor(ctx context.Context, k *key) (records []cache.Record, sameView bool, err error) {
	if s.loaded == nil || !k.storable {
		return nil, false, nil
	}
	labels := map[int]func() cache.Section{
		1: sync.OnceValue(func() cache.Section { return k.labelV1(s.options.Request) }),
		2: sync.OnceValue(func() cache.Section { return k.label(s.options.Request) }),
	}
	wanted := func(section *cache.Section) cache.Section {
		want := labels[min(section.Version, cache.VersionWithSkies)]()
		if world.Fits(section.Origin.Geometry, want.Origin.Geometry, k.frames[0].Scene.Objects) {
			want.Origin.Geometry = section.Origin.Geometry
		}
		return want
	}
	var fitting []*cache.Section
	sameScene, middle := false, k.frames[len(k.frames)/2]
	for i := range s.loaded {
		section, want := &s.loaded[i], wanted(&s.loaded[i])
		sameScene = sameScene || section.Origin == want.Origin
		if section.Origin != want.Origin || section.Quality != want.Quality {
			continue
		}
		if section.View == want.View {
			return middle.recordsOf(section), true, nil
		}
		fitting = append(fitting, section)
	}
	if first := &s.loaded[0]; !sameScene && s.holds(ctx, middle) {
		return nil, false, fmt.Errorf("%w: %s changed since it was written", ErrStale, differences(first.Origin, wanted(first).Origin))
	}
	if len(fitting) == 0 {
		return nil, false, ctx.Err()
	}
	best := slices.MaxFunc(fitting, func(a, b *cache.Section) int { return cmp.Compare(middle.shareInView(a), middle.shareInView(b)) })
	return middle.recordsOf(best), false, nil
}

// holds reports whether only the camera moves in a frame's span and the half span before.
// A shot's file has the light of all such frames, whichever version wrote it.
func (s *Shot) holds(ctx context.Context, f *frame) bool {
	start, end := s.span(spanOf(f.number, s.options.First, s.options.Last))
	for number := start - SpanStep/2; number <= end; number++ {
		if other := s.frame(ctx, number); other != nil && !f.litAs(other) {
			return false
		}
	}
	return true
}

// shareInView estimates the share of a section's records that the frame's camera sees.
func (f *frame) shareInView(section *cache.Section) (share float64) {
	n := min(len(section.Records), 64)
	for i := range n {
		if _, ok := f.sees(section.Records[i*len(section.Records)/n].Point); ok {
			share += 1 / float64(n)
		}
	}
	return share
}

func (f *frame) recordsOf(section *cache.Section) []cache.Record {
	return withSurfaceIDs(section.Records, f.surfaceIDs(section.Version))
}

// surfaceIDs maps the names that a version of the file gives to surfaces to those that records use.
func (f *frame) surfaceIDs(version int) map[uint32]uint32 {
	surfaces := f.Scene.World.Surfaces
	names := make(map[uint32]uint32, len(surfaces))
	if version == 1 {
		for i, id := range world.IDsV1(f.Scene.Objects) {
			names[uint32(id)] = uint32(surfaces[i].ID)
		}
		return names
	}
	for i := range surfaces {
		names[uint32(i)] = uint32(surfaces[i].ID)
	}
	return names
}

func differences(a, b cache.Origin) string {
	var names []string
	for _, part := range []struct {
		name    string
		differs bool
	}{
		{"the lights, the sky or the caustics", a.Lights != b.Lights},
		{"the geometry", a.Geometry != b.Geometry},
		{"the materials", a.Materials != b.Materials},
		{"the global settings", a.Settings != b.Settings},
	} {
		if part.differs {
			names = append(names, part.name)
		}
	}
	return strings.Join(names, " and ")
}
