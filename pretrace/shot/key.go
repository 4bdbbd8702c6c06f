package shot

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"irradia/internal/plumbing/fingerprint"
	"irradia/pretrace"
)

// thinRays is the share of a still's rays that a thin key casts. A frame may need five
// such keys, which must cost less than three stills. The filter makes up for the rest.
const thinRays = 0.55

// A key is the pre-trace of one state of the scene.
type key struct {
	frames   []*frame // they differ in their camera alone
	thin     bool
	deepOnly bool
	storable bool // its light lasts, so a cache file may hold it

	id   uint64         // fingerprints all that its records depend on, but for the shot's options
	plan *pretrace.Plan // nil until it is built
	name string         // begins its entries in the journal
}

// key returns the key in hand that is like k, or else takes k in hand. A held picture is so pre-traced only once.
func (s *Shot) key(k key) *key {
	k.frames = slices.CompactFunc(slices.Clone(k.frames), func(a, b *frame) bool { return a.view == b.view })
	k.id = fingerprint.Of(k.frames[0].origin, k.views(), k.thin, k.deepOnly, k.storable)
	if s.keys[k.id] == nil {
		s.keys[k.id] = &k
	}
	return s.keys[k.id]
}

func (k *key) views() []uint64 {
	views := make([]uint64, len(k.frames))
	for i, f := range k.frames {
		views[i] = f.view
	}
	return views
}

// build pre-traces some keys, and lets go of all others.
func (s *Shot) build(ctx context.Context, keys []*key) error {
	maps.DeleteFunc(s.keys, func(_ uint64, k *key) bool { return !slices.Contains(keys, k) })
	for _, k := range keys {
		if k.plan == nil {
			if err := s.buildKey(ctx, k); err != nil {
				return err
			}
		}
	}
	s.options.Journal.DeleteFunc(func(entry string) bool {
		return !slices.ContainsFunc(keys, func(k *key) bool { return strings.HasPrefix(entry, k.name) })
	})
	return nil
}

// buildKey starts from stored records, as far as they go. The deep tier is
// not stored: it is cheap, and a new camera needs its own.
func (s *Shot) buildKey(ctx context.Context, k *key) error {
	stored, sameView, err := s.storedFor(ctx, k)
	if err != nil {
		return err
	}
	if s.loaded != nil && stored == nil {
		s.options.Unused()
	}
	// With all its inputs in the name, no step is replayed after one of them has changed.
	k.name = fmt.Sprintf("%016x ", fingerprint.Of(k.id, s.options.Settings, stored))
	frames := make([]*pretrace.Frame, len(k.frames))
	for i, f := range k.frames {
		frames[i] = f.Frame
	}
	plan := pretrace.NewPlan(frames, pretrace.Options{Settings: s.settingsOf(k), Progress: s.progressOf(k), Journal: s.options.Journal, Name: k.name})
	plan.Adopt(stored)
	if sameView || k.deepOnly {
		err = plan.BuildDeep(ctx)
	} else {
		err = plan.Build(ctx)
	}
	if err != nil {
		return err
	}
	k.plan = plan
	if s.options.Keep && k.storable {
		s.kept = append(s.kept, s.section(k))
	}
	return nil
}

func (s *Shot) settingsOf(k *key) pretrace.Settings {
	settings := s.options.Settings
	if k.thin {
		for _, rays := range []*int{&settings.Rays, &settings.DeepRays} {
			*rays = max(int(thinRays*float64(*rays)), 1)
		}
	}
	return settings
}

// progressOf names a key's frames in its stages, since they need not be the frame in hand.
func (s *Shot) progressOf(k *key) func(stage string, done, total int) {
	if s.isStill() {
		return s.options.Progress
	}
	frames := fmt.Sprint(" for frame ", k.frames[0].number)
	if len(k.frames) > 1 {
		frames = fmt.Sprintf(" for frames %d-%d", k.frames[0].number, k.frames[len(k.frames)-1].number)
	}
	return func(stage string, done, total int) { s.options.Progress(stage+frames, done, total) }
}
