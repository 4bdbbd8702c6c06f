// Package job describes a render, and carries it out.
//
// A [Job] is plain data, filled in by either command line or read back by a
// farm's task. [Run] takes its frames in order through reading, pre-trace,
// final pass and file. The pixels depend on the job's hashed fields and on the
// scene's files alone, which is what lets a checkpoint belong to one job.
package job

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"time"

	"irradia/internal/plumbing/files"
	"irradia/internal/plumbing/fingerprint"
	"irradia/scenes"
	"irradia/scenes/source"
	"irradia/trace"
	"irradia/trace/final"
)

// Standard is the file name that stands for standard input or output.
const Standard = "-"

// The size of a picture when neither the user nor the scene gives one.
const (
	DefaultWidth  = 800
	DefaultHeight = 600
)

// Limits of a job, well above real use.
const (
	MaxSide    = 1 << 17 // pixels
	MaxPixels  = 1 << 30
	MaxFrame   = 10_000_000
	MaxThreads = 4096
)

// A Job says what to render, how, and where to put it.
type Job struct {
	Input    Input
	Frames   Frames
	View     View
	Lighting Lighting
	Output   Output
	Cache    CacheFile

	Threads         int           `hash:"-"` // 0 for all cores
	Resume          bool          `hash:"-"` // go on from an earlier run's checkpoints
	CheckpointEvery time.Duration `hash:"-"` // 0 to choose

	Named       []string      `hash:"-"`          // the outputs whose names the user gave, which may be links to anywhere
	Guard       *files.Guard  `hash:"-" json:"-"` // knows what was read; see [Job.Protect]
	ReadingTime time.Duration `hash:"-" json:"-"` // spent before the run, for its stats
}

// Input names a scene, and what it may read and write.
type Input = source.Input

// A View says which pixels are rendered, and how finely.
type View struct {
	Width, Height int
	Region        image.Rectangle // empty for the whole picture
	Antialias     final.Antialias
	Omit          trace.Features
	Unfiltered    bool // textures are read at points, as POV-Ray does
	ClearSky      bool // where the file has alpha; otherwise the scene says how clear it is
}

// Bounds returns the pixels to render.
func (v View) Bounds() image.Rectangle {
	if v.Region.Empty() {
		return v.whole()
	}
	return v.Region
}

func (v View) whole() image.Rectangle { return image.Rect(0, 0, v.Width, v.Height) }

// A CacheFile names the files from and to which irradiance records go. Either may be empty.
type CacheFile struct {
	Read  string
	Write string `hash:"-"`

	// Shared are files that [StoreSpans] wrote for this very job. They save time, and change no pixel.
	Shared []string `hash:"-"`
}

func (c CacheFile) named() bool { return c.Read != "" || c.Write != "" }

func (c CacheFile) sources() []string {
	if c.Read != "" {
		return []string{c.Read}
	}
	return c.Shared
}

// Validate reports a job that contradicts itself or passes a limit. It reads no file.
func (j *Job) Validate() error {
	for _, err := range []error{
		j.View.validate(), j.Frames.validate(), j.Lighting.validate(), j.validateSampling(), j.Output.validate(), j.validateDenoiser(), j.validateLayers(),
	} {
		if err != nil {
			return err
		}
	}
	switch {
	case j.Input.Path == "":
		return errors.New("no scene is named")
	case j.Threads < 0 || j.Threads > MaxThreads:
		return fmt.Errorf("got %d threads, want 1 to %d", j.Threads, MaxThreads)
	case j.Output.IsVideo() && !j.Frames.Animated:
		return fmt.Errorf("%s is a video, so it needs --frames", j.Output.Path)
	case j.Lighting.Method != Cache && j.Cache.named():
		return fmt.Errorf("a cache file is of no use to the method %s", j.Lighting.Method)
	case methods[j.Lighting.Method].sampled && j.View.Antialias.Samples != 0:
		return fmt.Errorf("the method %s takes --spp, not --samples", j.Lighting.Method)
	case j.Lighting.Method != Cache && j.View.Omit != 0:
		return fmt.Errorf("the method %s needs +Q9 or more", j.Lighting.Method)
	case j.Lighting.Method.byPhotons() && j.Output.wants(causticsPass):
		return fmt.Errorf("the method %s does not keep caustics apart from other light", j.Lighting.Method)
	case j.Output.wants(motionPass) && !j.Frames.Animated:
		return errors.New("the pass motion needs --frames")
	case j.Lighting.Method != Cache && j.Output.wants(recordsPass):
		return fmt.Errorf("the method %s has no records to draw", j.Lighting.Method)
	}
	return nil
}

func (v View) validate() error {
	switch {
	case min(v.Width, v.Height) < 1 || max(v.Width, v.Height) > MaxSide || v.Width*v.Height > MaxPixels:
		return fmt.Errorf("got a size of %dx%d, want sides of 1 to %d pixels, and at most %d pixels in all",
			v.Width, v.Height, MaxSide, MaxPixels)
	case !v.Region.In(v.whole()):
		return fmt.Errorf("the region ends at column %d and row %d, outside the picture of %dx%d",
			v.Region.Max.X, v.Region.Max.Y, v.Width, v.Height)
	case v.Antialias.Samples < 0 || v.Antialias.Samples > final.MaxSamples:
		return fmt.Errorf("got %d samples for an edge, want at most %d", v.Antialias.Samples, final.MaxSamples)
	case v.Antialias.Samples != 0 && v.Antialias.Method != final.AntialiasEdges:
		return errors.New("give --samples or --antialias=false, not both")
	}
	return nil
}

// Fingerprint is equal for two jobs that make the same files of the same scene.
func (j *Job) Fingerprint() uint64 { return fingerprint.Of(Version(), j) }

// UseSceneSize gives a job that has no size the one that its scene's file states, or else the usual one.
func (j *Job) UseSceneSize() {
	if j.View.Width != 0 || j.View.Height != 0 {
		return
	}
	start := time.Now()
	width, height := j.Input.Size()
	j.View.Width, j.View.Height = cmp.Or(width, DefaultWidth), cmp.Or(height, DefaultHeight)
	j.ReadingTime = time.Since(start)
}

// cachesLight reports whether a scene's indirect light comes from the cache.
func (j *Job) cachesLight(scene *scenes.Scene) bool {
	return j.Lighting.Method == Cache && bounces(j.radiosity(scene))
}
