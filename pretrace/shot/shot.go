// Package shot keeps indirect light steady over the frames of an animation, and stores it in cache files.
//
// All light comes from keys. A key is the pre-trace of one state of the scene, for the cameras
// of one frame or several. A frame has a key of its own, unless it can share one because only the
// camera moves, or lie between two because only lamps drift. A filter then blends the light at each point with that
// of the same point in the frames around. No frame needs more than a few keys, however much moves.
//
// A frame's light depends on the frames within [Window] of it, and never on what was rendered before.
package shot

import (
	"context"
	"fmt"
	"maps"

	"irradia/cache"
	"irradia/internal/plumbing/fingerprint"
	"irradia/internal/plumbing/journal"
	"irradia/pretrace"
	"irradia/trace/direct"
)

// Window is the most frames before or after a frame that its light depends on.
const Window = longestSpan - 1 + 2*filterRadius

// Options describe a shot.
type Options struct {
	First, Last int // frame numbers; equal for a still

	// Scene returns a frame's scene. A frame that fails is left out of the light of the others.
	Scene func(ctx context.Context, frame int) (*direct.Scene, error)

	Settings pretrace.Settings
	Request  Request // what Settings were made from
	Threads  int
	Keep     bool                                // remember the records for [Shot.Save]
	Progress func(stage string, done, total int) // may be nil
	Unused   func()                              // is called for each key that no loaded records can serve; may be nil

	// Journal keeps the finished steps of the keys in hand, and spares a shot those that it
	// already holds. It may be nil. The scenes' options, and a still's scene, must be the same.
	Journal *journal.Journal
}

// A Shot computes the indirect light of frames, quickest in rising order. It is not safe for concurrent use.
type Shot struct {
	options Options
	hasher  fingerprint.Hasher
	frames  map[int]*frame
	mixes   map[int]mix     // by frame
	keys    map[uint64]*key // by id

	loaded []cache.Section
	kept   []cache.Section
}

// New returns a shot that has done no work yet.
func New(options Options) *Shot {
	if options.Progress == nil {
		options.Progress = func(string, int, int) {}
	}
	if options.Unused == nil {
		options.Unused = func() {}
	}
	return &Shot{options: options, frames: map[int]*frame{}, mixes: map[int]mix{}, keys: map[uint64]*key{}}
}

// Light returns the indirect light of a frame.
func (s *Shot) Light(ctx context.Context, number int) (*pretrace.Light, error) {
	f, err := s.visit(ctx, number)
	if err != nil {
		return nil, err
	}
	filter, err := s.newFilter(ctx, f)
	if err != nil {
		return nil, err
	}
	keys, main := filter.keys(), filter.taps[0].key
	deep := main // lights gloss, and what has no record
	if !main.frames[0].litAs(f) {
		deep = s.key(key{frames: []*frame{f}, thin: true, deepOnly: true})
		keys = append(keys, deep)
	}
	if err := s.build(ctx, keys); err != nil {
		return nil, err
	}
	layer := pretrace.Layer{Records: main.plan.Top.Frozen}
	if len(filter.taps) > 1 {
		if err := filter.level(ctx); err != nil {
			return nil, err
		}
		layer.Filter = filter.apply
	}
	light, err := deep.plan.Light(ctx, f.Frame, layer)
	if err != nil {
		return nil, err
	}
	for _, f := range s.frames {
		light.CountRays(f.Frame)
	}
	return light, nil
}

// visit returns a frame that is wanted, and forgets what it does not need.
func (s *Shot) visit(ctx context.Context, number int) (*frame, error) {
	maps.DeleteFunc(s.frames, func(n int, _ *frame) bool { return n < number-Window || n > number+Window })
	maps.DeleteFunc(s.mixes, func(n int, _ mix) bool { return n < number-filterRadius || n > number+filterRadius })
	f, err := s.load(ctx, number)
	if err == nil && f == nil {
		err = fmt.Errorf("frame %d has no indirect light", number)
	}
	return f, err
}

// frame returns nil for a frame that is not in the shot, has no indirect light, or fails. Its error waits for its turn.
func (s *Shot) frame(ctx context.Context, number int) *frame {
	if number < s.options.First || number > s.options.Last {
		return nil
	}
	f, _ := s.load(ctx, number)
	return f
}

// load returns nil for a frame that has no indirect light.
func (s *Shot) load(ctx context.Context, number int) (*frame, error) {
	if f, ok := s.frames[number]; ok {
		return f, nil
	}
	scene, err := s.options.Scene(ctx, number)
	if err != nil || scene.Radiosity == nil {
		return nil, err
	}
	f := &frame{Frame: pretrace.NewFrame(scene, s.options.Threads), number: number}
	if !s.isStill() || s.loaded != nil || s.options.Keep {
		f.fingerprint(&s.hasher)
	}
	s.frames[number] = f
	return f, nil
}

func (s *Shot) isStill() bool { return s.options.First == s.options.Last }
