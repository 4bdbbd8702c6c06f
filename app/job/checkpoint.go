package job

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"irradia/internal/film"
	"irradia/internal/plumbing/fingerprint"
	"irradia/internal/plumbing/journal"
	"irradia/internal/plumbing/sealed"
	"irradia/internal/tone"
	"irradia/pretrace"
	"irradia/scenes"
	"irradia/trace/direct"
	"irradia/trace/layers"
)

const (
	// A shorter render writes no checkpoint, unless it is interrupted.
	checkpointInterval = 10 * time.Second
	// A huge picture waits this long for each pixel of each pass, some 30 times what saving it takes.
	checkpointWait = 5 * time.Microsecond
	// Likewise for each byte of the pre-trace's journal.
	journalWait = 300 * time.Nanosecond
)

// A checkpoint is the work done so far on one frame.
type checkpoint struct {
	Job, Scene uint64
	Film       *film.Snapshot
	Pretrace   *journal.Journal
}

// A rendering is a picture being rendered, which can be put aside and taken up again.
type rendering struct {
	*run
	scene    *scenes.Scene
	frame    int
	film     *film.Film
	layers   *layers.Plan    // nil unless the film has light path expressions
	moments  []*direct.Scene // for the cache, while a shutter is open
	display  *tone.Film      // nil unless the picture goes to a displayed format
	indirect *pretrace.Light // nil unless the cache has found any

	file   string // empty if there are no checkpoints
	due    time.Time
	saving chan error // gives the outcome of the save under way; nil if there is none
	saved  bool       // the file may exist

	print uint64 // of scene, once it has been needed
}

func (r *run) newRendering(frame int, scene *scenes.Scene) *rendering {
	e := &rendering{run: r, scene: scene, frame: frame}
	if r.toFile && r.job.Frames.Shutter == 0 && r.job.checkpointsFit() {
		e.file = filepath.Join(r.ledger.Folder, fmt.Sprintf("%d.%d.partial", frame, r.job.View.Bounds().Min.Y))
	}
	return e
}

func (e *rendering) postpone() {
	pixels := e.film.Region.Dx() * e.film.Region.Dy() * len(e.film.Layers)
	e.due = time.Now().Add(cmp.Or(e.job.CheckpointEvery, max(checkpointInterval, time.Duration(pixels)*checkpointWait)))
}

func (e *rendering) saveIfDue() {
	late := time.Since(e.due)
	if late <= 0 {
		return
	}
	if e.job.CheckpointEvery > 0 || late > time.Duration(e.journal.Size())*journalWait {
		e.save()
		e.postpone()
	}
}

// scenePrint is worked out once, since it takes seconds for a million objects.
func (e *rendering) scenePrint() uint64 {
	if e.print == 0 {
		e.print = fingerprint.Of(e.scene)
	}
	return e.print
}

// save starts to write a checkpoint, and lets the render go on meanwhile.
func (e *rendering) save() {
	steps := e.journal.Snapshot()
	if e.file == "" || e.film.Empty() && steps == nil || e.scene.Images.Err() != nil {
		return
	}
	e.awaitSave()
	defer e.stats.enter("checkpoints")()
	c := checkpoint{Job: e.ledger.ID(), Scene: e.scenePrint(), Film: e.film.Snapshot(), Pretrace: steps}
	outcome := make(chan error, 1)
	e.saving = outcome
	go func() { outcome <- errors.Join(e.ledger.MakeFolder(), sealed.Write(e.file, c)) }()
}

// awaitSave only warns if the save has failed: the render may yet succeed.
func (e *rendering) awaitSave() {
	if e.saving == nil {
		return
	}
	defer e.stats.enter("checkpoints")()
	if err := <-e.saving; err != nil {
		e.console.note("no checkpoint was saved: %v", err)
	} else {
		e.saved = true
	}
	e.saving = nil
}

// restore takes up the checkpoint of an earlier run of the same job, if there is one.
func (e *rendering) restore() {
	if e.file == "" {
		return
	}
	var c checkpoint
	err := sealed.Read(e.file, &c)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return
	case err != nil:
	case c.Job != e.ledger.ID():
		err = fmt.Errorf("%s belongs to a job with other settings, or to another version of irradia", e.file)
	case c.Scene != e.scenePrint():
		err = fmt.Errorf("the scene has changed since %s was saved", e.file)
	default:
		err = e.film.Restore(c.Film)
	}
	if err != nil {
		e.console.note("%v; starting afresh", err)
		return
	}
	e.journal.Restore(c.Pretrace)
	e.console.Done("resuming from " + e.file)
}

// discard removes the checkpoint of a finished frame, and its folder if nothing else is in it.
func (e *rendering) discard() {
	if e.file != "" && os.Remove(e.file) == nil {
		_ = os.Remove(e.ledger.Folder)
	}
}
