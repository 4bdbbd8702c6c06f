package job

import (
	"cmp"
	"context"

	"irradia/internal/imageio"
	"irradia/trace"
	"irradia/trace/direct"
)

// render renders one scene. After an interruption it leaves a checkpoint.
func (e *rendering) render(ctx context.Context, scene *direct.Scene) (*Picture, error) {
	passes, err := e.planFilm(scene)
	if err != nil {
		return nil, err
	}
	if e.job.Resume {
		e.restore()
	}
	p := &Picture{Region: e.film.Region, Passes: passes, Gamma: e.scene.Settings.Gamma, Scene: e.scene}
	p.Images = e.film.Images()[:len(p.Passes)]
	integrator, err := methods[e.job.Lighting.Method].start(e, ctx, scene)
	if err == nil {
		err = cmp.Or(e.integrate(ctx, integrator), e.scene.Images.Err())
	}
	if err == nil && e.job.Lighting.Denoiser != NoDenoiser {
		err = e.denoise(ctx, p)
	}
	if e.indirect != nil {
		e.countLight(e.indirect)
		if err == nil {
			e.drawRecords(p, e.indirect.DrawRecords)
		}
	}
	if err == nil {
		err = e.drawPhotons(ctx, scene, p)
	}
	interrupted := err != nil && ctx.Err() != nil
	if interrupted {
		e.save()
	}
	e.awaitSave()
	if interrupted && e.saved {
		err = errResumable
	}
	return p, err
}

func (e *rendering) integrate(ctx context.Context, integrator trace.Integrator) error {
	defer e.stats.enter("rendering")()
	between := e.saveIfDue
	if e.follow != nil {
		between = func() { e.follow(e) }
		between()
	}
	err := trace.Render(ctx, integrator, e.film, trace.Hooks{Progress: e.console.begin(Rendering), Between: between})
	counts := integrator.Counts()
	e.stats.Rays, e.stats.ShadowRays = e.stats.Rays+counts.Rays, e.stats.ShadowRays+counts.ShadowRays
	if e.job.Lighting.Method.Sampled() {
		e.stats.Samples, e.stats.Noise = e.film.Least(), e.film.Noise()
	}
	return err
}

// drawRecords hands draw a picture of the whole size, whatever the region.
func (e *rendering) drawRecords(p *Picture, draw func(*imageio.Image)) {
	for i, name := range p.Passes {
		if name == recordsPass {
			pass := &Picture{Region: p.Region, Passes: p.Passes[i : i+1], Images: p.Images[i : i+1]}
			whole := pass.Reframe(e.job.View.whole())
			draw(whole.Images[0])
			pass.Paste(whole)
		}
	}
}
