package job

import (
	"context"
	"image"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/tone"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/whitted"
)

// A sketch is a small, quick picture that stands in for the pixels not yet rendered.
const (
	sketchPixels = 8192 // about, in the coarsest
	sketchPaths  = 4    // for each of them
)

// coarsest returns how many pixels wide a pixel of the first sketch is.
func (v View) coarsest() int {
	return int(math.Ceil(math.Sqrt(float64(v.Width*v.Height) / sketchPixels)))
}

// sketcher returns a run for sketches of a scene, with pixels so many times as wide. It has the cache's
// draft quality, one pass and no photons, and borrows the shapes' trees from latest, which may be nil.
func (r *run) sketcher(t *snapshot, coarseness int, latest *direct.Scene) *run {
	j := *r.job
	j.View.Width, j.View.Height = (j.View.Width+coarseness-1)/coarseness, (j.View.Height+coarseness-1)/coarseness
	j.View.Region, j.View.Antialias = image.Rectangle{}, final.Antialias{Method: final.AntialiasOff}
	j.Frames, j.Cache, j.Resume, j.Lighting = Frames{}, CacheFile{}, false, Lighting{Quality: Draft}
	if j.Output.Passes = j.Output.passes()[:1]; !slices.Contains(trace.PassNames[:], j.Output.Passes[0]) {
		j.Output.Passes = nil
	}
	if indirect := r.job.radiosity(t.Scene); indirect != nil {
		j.Lighting.Bounces = &indirect.Bounces
	}
	small := newRun(&j, Console{})
	small.toFile, small.loader.latest = false, latest
	return small
}

// byPaths makes a sketcher do without a pre-trace.
func (r *run) byPaths(t *snapshot) *run {
	if r.job.cachesLight(t.Scene) {
		r.job.Lighting.Method, r.job.Lighting.Samples = Path, sketchPaths
	}
	return r
}

// sketchFilm returns the film of a sketch, which serves as its own meter.
func (o Output) sketchFilm(p *Picture, t *snapshot) tone.Film {
	film := o.Film.Or(t.Scene.Film)
	if film.Exposure == tone.Auto {
		var meter tone.Meter
		meter.Add(p.Images[0], o.curveOf(p))
		film.Exposure, film.Stops = tone.Manual, meter.Stops()
	}
	return film
}

// recordedLight is what a pre-trace knows in any view. Its stride is left out, since that holds for one size of picture.
type recordedLight interface {
	final.Indirect
	final.SkyGatherer
	final.Guided
	whitted.Coarse
}

// borrowedLight serves another view than the one that its records were placed for.
type borrowedLight struct{ recordedLight }

// Mean asks for few rays where no record reaches.
func (b borrowedLight) Mean(t *whitted.Tracer, r *whitted.Receiver, _ final.Pixel) geom.RGB {
	return b.recordedLight.Mean(t, r, final.Pixel{Extra: true})
}

// enlarged returns a region of p's first pass, as it looks when p is stretched to a size.
func (p *Picture) enlarged(size image.Point, region image.Rectangle) *Picture {
	small, large := p.Images[0], imageio.NewImage(region.Dx(), region.Dy())
	for y := range large.Height {
		from, to := small.Row((region.Min.Y+y)*small.Height/size.Y, nil), large.Row(y, nil)
		for x := range large.Width {
			copy(to[4*x:][:4], from[4*((region.Min.X+x)*small.Width/size.X):])
		}
	}
	q := *p
	q.Region, q.Passes, q.Images = region, p.Passes[:1], []*imageio.Image{large}
	return &q
}

// soFar returns a region of the first pass: the rows that have samples, over a sketch of the whole picture.
func (e *rendering) soFar(sketch *Picture, region image.Rectangle) *Picture {
	p, own := sketch.enlarged(e.job.View.whole().Size(), region), e.film.Region
	for row, samples := range e.film.Samples {
		if samples > 0 {
			line := &imageio.Image{Width: own.Dx(), Height: 1, Pix: e.film.Layers[0].Image.Row(row, nil)}
			p.Paste(&Picture{Region: image.Rect(own.Min.X, own.Min.Y+row, own.Max.X, own.Min.Y+row+1), Images: []*imageio.Image{line}})
		}
	}
	return p
}

// sketch renders a sketcher's picture of a snapshot.
func (r *run) sketch(ctx context.Context, t *snapshot) (*Picture, error) {
	p, err := r.preview(ctx, 0, t)
	if err != nil {
		return nil, err
	}
	p.Film = r.job.Output.sketchFilm(p, t)
	return p, nil
}
