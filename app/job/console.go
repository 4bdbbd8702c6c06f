package job

import (
	"cmp"
	"fmt"
	"io"
	"strings"
)

// A Console receives what a job has to say. Any field may be nil.
type Console struct {
	Progress func(Progress) // may be called from any goroutine
	Note     func(string)   // a warning; each is given once
	Done     func(string)   // a line on a file that is finished
	Debug    io.Writer      // the scene's #debug text
	Stdout   io.Writer      // the picture, if its name is [Standard]

	// Loaded is called when a frame has been read, and its files are protected. An error ends the job.
	Loaded func() error
}

// Rendering is the stage in which the pixels of a frame are made.
const Rendering = "rendering"

// Progress says how far a job has come.
type Progress struct {
	Frame       int // the frame in hand
	Done, Count int // frames finished in this run, and to render in all
	Stage       string
	Share       float64 // of the stage, from 0 to 1
	Place       string  // the file and line, while reading
}

// A reporter speaks to a Console whose fields are all set.
type reporter struct {
	Console
	at    Progress
	noted map[string]bool
}

func newReporter(c Console) *reporter {
	return &reporter{Console: c.Filled(), noted: map[string]bool{}}
}

// Filled returns the console with no field nil.
func (c Console) Filled() Console {
	if c.Progress == nil {
		c.Progress = func(Progress) {}
	}
	if c.Note == nil {
		c.Note = func(string) {}
	}
	if c.Loaded == nil {
		c.Loaded = func() error { return nil }
	}
	if c.Done == nil {
		c.Done = func(string) {}
	}
	c.Debug, c.Stdout = cmp.Or(c.Debug, io.Discard), cmp.Or(c.Stdout, io.Discard)
	return c
}

func (t *reporter) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !t.noted[text] {
		t.noted[text] = true
		t.Note(text)
	}
}

func (t *reporter) progress(stage string, share float64, place string) {
	p := t.at
	p.Stage, p.Share, p.Place = stage, share, place
	t.Progress(p)
}

// begin announces a stage, and returns the function that reports its progress.
func (t *reporter) begin(stage string) func(share float64) {
	t.progress(stage, 0, "")
	return func(share float64) { t.progress(stage, share, "") }
}

// list joins alternatives as "a, b or c".
func list(names []string) string {
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
