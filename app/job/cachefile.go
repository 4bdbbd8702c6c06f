package job

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strings"
	"sync"

	"irradia/cache"
	"irradia/internal/plumbing/atomicfile"
	"irradia/pretrace"
	"irradia/pretrace/shot"
	"irradia/trace/direct"
)

// Pretrace writes the job's cache file, and renders nothing.
func Pretrace(ctx context.Context, j *Job, console Console) (*Stats, error) {
	r := newRun(j, console)
	return r.finish(ctx, func() error {
		if err := errors.Join(j.CheckOutputs(), r.checkCache()); err != nil {
			return err
		}
		if err := r.eachFrame(ctx, r.pretraceFrame); err != nil {
			return err
		}
		if r.shot == nil {
			return fmt.Errorf("%s has no indirect light, so there is nothing to pre-trace; --radiosity turns it on", j.Input.Path)
		}
		return r.saveCache()
	})
}

func (r *run) pretraceFrame(ctx context.Context, frame int) error {
	return r.withFrame(ctx, frame, func(t *snapshot) error {
		if !bounces(t.prepared.Radiosity) {
			return nil
		}
		if err := r.startShot(t.prepared); err != nil {
			return err
		}
		light, err := r.light(ctx, frame)
		if err == nil {
			r.countLight(light)
		}
		return err
	})
}

// startShot prepares the pre-trace, unless it is ready for what this scene asks.
func (r *run) startShot(scene *direct.Scene) error {
	settings := r.job.Lighting.pretraceSettings(scene.Radiosity)
	if r.shot != nil && settings == r.settings {
		return nil
	}
	r.settings = settings
	r.shot = shot.New(shot.Options{
		First: r.job.Frames.First, Last: r.job.Frames.Last, Scene: r.loader.prepare, Settings: settings, Request: r.job.Lighting.pretraceRequest(), Threads: r.job.Threads,
		Keep: r.job.Cache.Write != "", Journal: &r.journal,
		Unused: sync.OnceFunc(func() {
			if file := r.job.Cache.Read; file != "" {
				r.console.note("%s is not used where lights or objects change, or at another quality; that light is computed afresh", file)
			}
		}),
		Progress: func(stage string, done, total int) {
			r.console.progress("pre-trace", float64(done)/float64(max(total, 1)), stage)
		},
	})
	return r.loadCache()
}

func (r *run) light(ctx context.Context, frame int) (*pretrace.Light, error) {
	defer r.stats.enter("pre-trace")()
	r.console.begin("pre-trace")
	light, err := r.shot.Light(ctx, frame)
	if errors.Is(err, shot.ErrStale) {
		err = fmt.Errorf("%s: %w", strings.Join(r.job.Cache.sources(), ", "), err)
	}
	return light, err
}

func (r *run) countLight(light *pretrace.Light) {
	stats := light.Stats()
	r.stats.PretraceRays += int64(stats.Rays)
	r.stats.Misses += int64(stats.Misses)
	r.stats.addRecords(stats.Records)
}

// checkCache reports a missing cache file before a long parse.
func (r *run) checkCache() error {
	if r.job.Cache.Read == "" {
		return nil
	}
	_, err := os.Stat(r.job.Cache.Read)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the cache file %s is missing; irradia pretrace or +RFO writes one", r.job.Cache.Read)
	}
	return err
}

// oldestVersion returns the lowest version of the files to be read. A light that its records do not hold must be sampled.
func (c CacheFile) oldestVersion() int {
	oldest := math.MaxInt
	for _, path := range c.sources() {
		file, err := os.Open(path)
		if err != nil {
			continue // loading it names the fault
		}
		if version, err := cache.Version(file); errors.Join(err, file.Close()) == nil {
			oldest = min(oldest, version)
		}
	}
	return oldest
}

func (r *run) loadCache() error {
	for _, path := range r.job.Cache.sources() {
		if err := r.load(path); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) load(path string) error {
	defer r.stats.enter("cache file")()
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	if err := errors.Join(r.shot.Load(bufio.NewReader(file)), file.Close()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (r *run) saveCache() error {
	file := r.job.Cache
	if r.shot == nil && r.stats.Frames > 0 && file.named() {
		r.console.note("the scene has no indirect light, so no cache file is read or written")
	}
	if r.shot == nil || file.Write == "" {
		return nil
	}
	defer r.stats.enter("cache file")()
	if err := r.job.checkCacheOutput(); err != nil {
		return err
	}
	if err := atomicfile.Write(file.Write, r.shot.Save); err != nil {
		return err
	}
	r.console.Done("wrote " + file.Write)
	return nil
}
