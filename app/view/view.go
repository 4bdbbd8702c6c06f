// Package view serves a page that shows a scene while it renders, and starts again when the scene is saved.
//
// The page's controls are flags of irradia render, so what it shows is always what
// some command would write. One goroutine renders, in a [job.Session], and any change
// interrupts it. Pictures are developed here, by the code that writes files.
package view

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"irradia/app/job"
)

// Options say what a viewer shows.
type Options struct {
	Scene string
	Flags []Flag                         // from the command line
	Parse func([]Flag) (*job.Job, error) // makes the job that irradia render would
	Debug io.Writer                      // for the scene's #debug text; may be nil
}

// A Viewer shows one scene. All pages that are open on it show the same.
type Viewer struct {
	options Options
	token   string
	wake    chan struct{} // holds a request for a render

	mutex     sync.Mutex
	state     state
	job       *job.Job // of state's settings
	album     album
	reload    bool               // the files have changed since the last render began
	interrupt context.CancelFunc // ends the render under way
	changed   chan struct{}      // is closed and replaced when state changes
}

// New returns a viewer that has not begun to render.
func New(options Options) (*Viewer, error) {
	v := &Viewer{options: options, token: rand.Text(), wake: make(chan struct{}, 1), interrupt: func() {}, changed: make(chan struct{})}
	v.state.Scene = options.Scene
	return v, v.apply(settings{})
}

// Serve renders and answers until ctx ends, which is no error. It closes the listener.
func (v *Viewer) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	files, err := newWatcher(v.filesChanged)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{Handler: v.handler(listener.Addr()), ReadHeaderTimeout: 10 * time.Second}
	var workers sync.WaitGroup
	workers.Go(func() { files.run(ctx) })
	workers.Go(func() { v.renderOnRequest(ctx, files) })
	workers.Go(func() {
		<-ctx.Done()
		_ = server.Close() // pages hold their streams open for ever
	})
	err = server.Serve(listener)
	stop()
	if workers.Wait(); errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// update changes the viewer under its lock, and tells the pages.
func (v *Viewer) update(change func(s *state)) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	change(&v.state)
	close(v.changed)
	v.changed = make(chan struct{})
}

// restart asks for a new render. It needs the lock.
func (v *Viewer) restart() {
	v.interrupt()
	v.state.Grade, v.state.Stage, v.state.Share = 0, "starting", 0
	select {
	case v.wake <- struct{}{}:
	default: // one is asked for already
	}
}

func (v *Viewer) filesChanged() {
	v.update(func(*state) {
		v.reload = true
		v.album.clear()
		v.restart()
	})
}

// apply takes new settings. A change of the film alone shows at once, and interrupts nothing.
func (v *Viewer) apply(next settings) error {
	flags, err := next.over(v.options.Flags)
	if err != nil {
		return err
	}
	j, err := v.options.Parse(flags)
	if err != nil {
		return err
	}
	j.Output.Passes = j.Output.Passes[:min(len(j.Output.Passes), 1)]
	sized := *j // the size may have to wait for the scene
	sized.View.Width, sized.View.Height = cmp.Or(j.View.Width, 1), cmp.Or(j.View.Height, 1)
	if err := sized.Validate(); err != nil {
		return err
	}
	v.update(func(s *state) {
		old, oldJob := s.Settings, v.job
		v.job, s.Settings, s.Command = j, next, command(v.options.Scene, flags)
		s.describeJob(j)
		sameLight := oldJob != nil && slices.Equal(old.ofLight(), next.ofLight())
		if !sameLight {
			v.album.clear()
		}
		if oldJob != nil && oldJob.Output.Film != j.Output.Film {
			if v.redevelop(); j.Lighting.Method.FiltersHighlights() {
				v.album.refilm()
			}
		}
		if oldJob != nil && !slices.Equal(oldJob.Output.Scale, j.Output.Scale) {
			v.redevelop()
		}
		if !sameLight || oldJob.Frames.From != j.Frames.From || old.Focus != next.Focus || s.Stage == "" {
			v.resume()
		}
	})
	return nil
}

// resume shows what the album has of the frame, and renders it unless that is finished. It needs the lock.
func (v *Viewer) resume() {
	v.restart()
	if kept, ok := v.album.frames[v.job.Frames.From]; ok {
		if v.show(kept); kept.grade == job.Finished {
			v.state.Stage, v.state.Mistake = "", ""
		}
	}
}

// show needs the lock.
func (v *Viewer) show(p graded) {
	v.album.shown, v.state.Grade = p.Picture, p.grade
	v.redevelop()
}

// redevelop tells the pages to fetch the picture again. It needs the lock.
func (v *Viewer) redevelop() {
	if v.album.shown != nil {
		v.state.Picture++
		v.state.describeFilm(v.film())
	}
}
