package view

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"image/png"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"irradia/app/job"
	"irradia/app/web"
	"irradia/internal/imageio"
)

//go:embed page
var page embed.FS

const (
	mostRequestBytes = 1 << 16
	eventInterval    = 15 * time.Millisecond // the least between two states; a render reports far more often
)

func (v *Viewer) handler(address net.Addr) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", servePage)
	routes.HandleFunc("GET /events", v.serveEvents)
	routes.HandleFunc("POST /settings", v.takeSettings)
	routes.HandleFunc("GET /picture.png", v.servePicture(imageio.PNG, "image/png"))
	routes.HandleFunc("GET /picture.exr", v.servePicture(imageio.EXR, "image/x-exr"))
	routes.HandleFunc("GET /canvas.png", v.serveCanvas)
	routes.HandleFunc("GET /pixel", v.servePixel)
	return guard(v.token, address, routes)
}

func servePage(w http.ResponseWriter, _ *http.Request) {
	_ = web.Write(w, page, nil) // it fails only if the browser has gone
}

// serveEvents sends the state now, and whenever it has changed.
func (v *Viewer) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		v.mutex.Lock()
		now, changed := v.state, v.changed
		v.mutex.Unlock()
		text, err := json.Marshal(now)
		if err == nil {
			_, err = fmt.Fprintf(w, "data: %s\n\n", text)
		}
		if err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		time.Sleep(eventInterval)
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}

func (v *Viewer) takeSettings(w http.ResponseWriter, r *http.Request) {
	var next settings
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, mostRequestBytes)).Decode(&next)
	if err == nil {
		err = v.apply(next)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

// shown returns the picture with its film, how to write it, and the size of a finished one. If there is none it answers so.
func (v *Viewer) shown(w http.ResponseWriter) (p *job.Picture, output job.Output, size [2]int) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.album.shown == nil {
		http.Error(w, "there is no picture yet", http.StatusNotFound)
		return nil, output, size
	}
	p = new(*v.album.shown)
	p.Film = v.film()
	return p, v.job.Output.Steadied(v.job.Frames), v.state.Size
}

func (v *Viewer) servePicture(format imageio.Format, mediaType string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if p, output, _ := v.shown(w); p != nil {
			writePicture(w, p, output, format, mediaType)
		}
	}
}

func writePicture(w http.ResponseWriter, p *job.Picture, output job.Output, format imageio.Format, mediaType string) {
	if output.Image.Format = format; format.IsFloat() {
		p.Film = job.Output{}.Film // such files hold linear light
	}
	w.Header().Set("Content-Type", mediaType)
	_ = output.Encode(w, p, p.Region.Size()) // it fails only if the browser has gone
}

// serveCanvas is picture.png for the page, which draws a legend of false colours itself. That comes in a header, so the two always agree.
func (v *Viewer) serveCanvas(w http.ResponseWriter, _ *http.Request) {
	p, output, _ := v.shown(w)
	if p == nil {
		return
	}
	legend := output.Legend(p, 0)
	if legend == nil {
		writePicture(w, p, output, imageio.PNG, "image/png")
		return
	}
	described, _ := json.Marshal(map[string]any{"unit": legend.Unit, "labels": legend.Scale.Labels(), "colors": legend.Scale.Colors()})
	w.Header().Set("Legend", url.PathEscape(string(described)))
	w.Header().Set("Content-Type", "image/png")
	_ = png.Encode(w, legend.Paint(p.Images[0]))
}

// servePixel answers with a pixel's linear red, green and blue, as text, which can hold any number.
func (v *Viewer) servePixel(w http.ResponseWriter, r *http.Request) {
	p, _, size := v.shown(w)
	if p == nil {
		return
	}
	x, errX := strconv.Atoi(r.FormValue("x"))
	y, errY := strconv.Atoi(r.FormValue("y"))
	if cmp.Or(errX, errY) != nil || min(x, y) < 0 || x >= size[0] || y >= size[1] {
		http.Error(w, "there is no such pixel", http.StatusBadRequest)
		return
	}
	color := p.LinearAt(x*p.Region.Dx()/size[0], y*p.Region.Dy()/size[1])
	_, _ = fmt.Fprint(w, color.R, color.G, color.B)
}
