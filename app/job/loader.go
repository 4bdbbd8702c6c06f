package job

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"irradia/app/ledger"
	"irradia/cache"
	"irradia/pretrace/shot"
	"irradia/scenes/source"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/direct"
)

// A loader reads each frame of a shot once, and keeps those whose light may
// still be needed. What a frame ahead has to say, its error included, waits for its turn.
type loader struct {
	job     *Job
	console *reporter
	stats   *Stats
	ledger  *ledger.Ledger // nil unless receipts are kept

	source    source.Source
	snapshots map[int]*snapshot
	current   int             // the frame in hand
	unbroken  int             // all frames before this one were read in order
	written   map[string]bool // by the scene, at any frame
	latest    *direct.Scene   // lends its unchanged parts to the next
}

// A snapshot is the scene at one frame.
type snapshot struct {
	*source.Result
	prepared *direct.Scene
	inputs   []ledger.File
	debug    bytes.Buffer
	err      error
}

func newLoader(j *Job, console *reporter, stats *Stats) *loader {
	return &loader{
		job: j, console: console, stats: stats, source: j.Input.Open(),
		snapshots: map[int]*snapshot{}, unbroken: j.Frames.First, written: map[string]bool{},
	}
}

// advance makes a frame the one in hand.
func (l *loader) advance(ctx context.Context, frame int) (*snapshot, error) {
	l.current = frame
	maps.DeleteFunc(l.snapshots, func(kept int, s *snapshot) bool {
		return kept < frame-shot.Window || kept < frame && s.err == nil && !l.job.cachesLight(s.Scene)
	})
	l.releaseLatest()
	s := l.get(ctx, frame)
	_, _ = s.debug.WriteTo(l.console.Debug)
	for _, note := range s.Notes {
		l.console.note("%v", note)
	}
	return s, s.err
}

// releaseLatest lets go of the last scene in a shot where everything moves, since it has nothing
// to lend and the collector would mark it again and again. Now and then one is kept, to see if that still holds.
func (l *loader) releaseLatest() {
	const retry = 8 // frames
	if last := l.latest; last != nil && (l.current-l.job.Frames.First)%retry != 1 &&
		!last.World.SharesTree() && last.Photons() == nil && !l.job.cachesLight(last.Scene.Scene) {
		l.latest = nil
	}
}

func (l *loader) get(ctx context.Context, frame int) *snapshot {
	// The frame may read what the ones before it wrote.
	for next := l.unbroken; len(l.written) > 0 && l.current <= next && next < frame && l.snapshots[next] == nil; next++ {
		l.snapshots[next] = l.read(ctx, next)
	}
	if l.snapshots[frame] == nil {
		l.snapshots[frame] = l.read(ctx, frame)
	}
	return l.snapshots[frame]
}

func (l *loader) read(ctx context.Context, frame int) *snapshot {
	defer l.stats.enter("reading")()
	s := &snapshot{}
	request := l.job.Request(frame)
	request.Debug = &s.debug
	if frame == l.current {
		l.console.progress("reading", 0, "")
		request.Debug = l.console.Debug
		request.OnNote = func(note source.Note) { l.console.note("%v", note) }
		request.Progress = func(p source.Progress) {
			l.console.progress("reading", p.Fraction, fmt.Sprintf("%s:%d", p.File, p.Line))
		}
	}
	inOrder := frame == l.unbroken
	if inOrder {
		l.unbroken = frame + 1
	}
	s.Result, s.err = l.source.Read(ctx, request)
	if s.Carried != "" && l.job.Frames.Animated && (!inOrder || l.job.Frames.Shutter > 0 || l.job.Output.wants(motionPass)) {
		s.err = fmt.Errorf("the scene reads %s, which earlier frames write, so it cannot be rendered out of order: "+
			"render every frame from the first, with no shutter or motion pass (--resume skips the finished ones)", s.Carried)
	}
	l.noteFiles(s)
	return s
}

// noteFiles tells the guard and the ledger what a frame read.
func (l *loader) noteFiles(s *snapshot) {
	for _, path := range s.Written {
		l.written[path] = true
	}
	l.job.Protect(slices.Concat(s.Files, s.Written)...)
	l.stats.addFiles(s.Files)
	if l.ledger != nil {
		s.inputs = l.ledger.Sum(s.Files...)
	}
}

// Request returns what a source needs to know.
func (j *Job) Request(frame int) source.Request {
	request := source.Request{Time: j.Frames.at(frame, 0), Width: j.View.Width, Height: j.View.Height}
	if j.Output.IsFile() {
		request.OutputDir = filepath.Dir(j.Output.Path)
	}
	return request
}

// prepare returns a frame ready for rays.
func (l *loader) prepare(ctx context.Context, frame int) (*direct.Scene, error) {
	s := l.get(ctx, frame)
	if s.prepared != nil || s.err != nil {
		return s.prepared, s.err
	}
	return l.build(ctx, s)
}

func (l *loader) build(ctx context.Context, s *snapshot) (*direct.Scene, error) {
	defer l.stats.enter("building")()
	j := l.job
	if s.err = j.checkPhotonFile(s.Scene); s.err != nil {
		return nil, s.err
	}
	var previous *world.World
	if l.latest != nil {
		previous = l.latest.World
	}
	method := j.Lighting.Method
	scene := trace.NewScene(s.Scene, trace.Options{
		Width: j.View.Width, Height: j.View.Height, Alpha: j.Output.Image.Alpha, ClearSky: j.View.ClearSky, Omit: j.View.Omit,
		Unfiltered: j.View.Unfiltered,
		Radiosity:  j.radiosity(s.Scene), Seed: j.Lighting.Seed,
		TrackMedia: j.Lighting.PhysicalMedia || s.Scene.Settings.Physical && method.Sampled() || s.Scene.Settings.Scatters && method == Cache,
	}, previous)
	var ahead sync.WaitGroup
	ahead.Go(func() { scene.ReadTexturesAhead(ctx, j.filmBounds()) })
	oldest := j.Cache.oldestVersion()
	s.prepared = direct.NewScene(scene, direct.Options{
		ByPower: j.Lighting.ByPower, Samples: j.Lighting.lightSamples(), ByPaths: method.Sampled(),
		GatherSky: method == Cache && oldest >= cache.VersionWithSkies, GatherLarge: method == Cache && oldest >= cache.VersionWithEmitters,
	})
	s.prepared, s.err = l.focus(ctx, s.prepared)
	ahead.Wait()
	if s.err = cmp.Or(s.err, s.Scene.Images.Err()); s.err != nil {
		s.prepared = nil
		return nil, s.err
	}
	l.latest = s.prepared
	return s.prepared, ctx.Err()
}
