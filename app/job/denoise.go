package job

import (
	"context"
	"errors"
	"image"
	"slices"

	"irradia/internal/denoise"
	"irradia/internal/imageio"
	"irradia/trace"
)

// A Denoiser removes the noise of a sampling method from the beauty pass.
type Denoiser uint8

// The denoisers, in the order of [DenoiserNames].
const (
	NoDenoiser Denoiser = iota
	OwnDenoiser
	OIDN
)

// DenoiserNames are the names of the denoisers.
var DenoiserNames = []string{NoDenoiser: "none", OwnDenoiser: "wavelet", OIDN: "oidn"}

// guidePasses follow the job's own in the film of a picture that will be denoised.
var guidePasses = []trace.Pass{trace.PassGuideAlbedo, trace.PassGuideNormal, trace.PassDepth, trace.PassGuideGlow}

func (j *Job) validateDenoiser() error {
	if j.Lighting.Denoiser != NoDenoiser && j.Output.passes()[0] != trace.PassBeauty.String() {
		return errors.New("--denoise filters the beauty pass alone; add --pass beauty")
	}
	return nil
}

// findDenoiser reports a missing program before any time is spent.
func (j *Job) findDenoiser() error {
	if j.Lighting.Denoiser == OIDN {
		return denoise.FindOIDN()
	}
	return nil
}

// filmBounds returns the pixels to sample: those of the view, and those around them that the denoiser reads.
func (j *Job) filmBounds() image.Rectangle {
	margin := [...]int{OwnDenoiser: denoise.Radius, OIDN: denoise.OIDNRadius}[j.Lighting.Denoiser]
	return j.View.Bounds().Inset(-margin).Intersect(j.View.whole())
}

// denoise replaces the beauty pass of the film's picture, and cuts that down to the view.
func (e *rendering) denoise(ctx context.Context, p *Picture) (err error) {
	defer e.stats.enter("denoising")()
	e.console.begin("denoising")
	guides := e.film.Images()[len(p.Passes):]
	in := denoise.Input{Color: p.Images[0], Variance: e.film.Variance(), Albedo: guides[0], Normal: guides[1], Depth: guides[2], Exact: guides[3]}
	var clean *imageio.Image
	if e.job.Lighting.Denoiser == OIDN {
		clean, err = denoise.OIDN(ctx, in, e.job.Threads)
	} else {
		clean, err = denoise.Filter(ctx, in, e.job.Threads)
	}
	if err != nil {
		return err
	}
	p.Images = slices.Concat([]*imageio.Image{clean}, p.Images[1:])
	view := p.Reframe(e.job.View.Bounds())
	p.Region, p.Images = view.Region, view.Images
	return nil
}
