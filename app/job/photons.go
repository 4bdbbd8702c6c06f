package job

import (
	"context"
	"image"

	"irradia/internal/imageio"
	"irradia/trace/direct"
	"irradia/trace/photon"
)

// Photons steer caustics and the photon methods. What is zero follows from the scene.
type Photons struct {
	Caustics   bool // aim at all mirrors and glass, whatever the scene says
	Count      int  // for each pass
	Neighbours int
	Radius     float64
	Flat       bool // all photons of an estimate count alike
	GatherRays int
	Passes     int
}

func (j *Job) photonOptions(console *reporter, stage string) photon.Options {
	p := j.Lighting.Photons
	return photon.Options{
		Caustics: p.Caustics, Photons: p.Count, Neighbours: p.Neighbours, Radius: p.Radius, Flat: p.Flat,
		GatherRays: p.GatherRays, Passes: p.Passes, ByPaths: j.Lighting.Method.Sampled(), Threads: j.Threads,
		Progress: func(share float64) { console.progress(stage, share, "") },
		Note:     func(text string) { console.note("%s", text) },
	}
}

// focus adds caustics to a scene, if they are asked for. The photon methods find their own.
func (r *loader) focus(ctx context.Context, scene *direct.Scene) (*direct.Scene, error) {
	j := r.job
	if j.Lighting.Method.byPhotons() || j.Lighting.Method.joins(scene) || j.View.Omit != 0 {
		return scene, nil
	}
	// Other sampling methods find a physical scene's caustics themselves.
	unasked := scene.HasPhysical() && (!j.Lighting.Method.Sampled() || !scene.Settings.Physical)
	if scene.Settings.Caustics == nil && !j.Lighting.Photons.Caustics && !unasked {
		return scene, nil
	}
	defer r.stats.enter("photons")()
	return photon.Focus(ctx, scene, r.latest, j.photonOptions(r.console, "photons"))
}

// drawPhotons replaces the passes that show photons.
func (e *rendering) drawPhotons(ctx context.Context, scene *direct.Scene, p *Picture) (err error) {
	type drawer func(context.Context, *direct.Scene, image.Rectangle, photon.Options) (*imageio.Image, error)
	drawers := map[string]drawer{photonsPass: photon.DrawPhotons, causticsPass: photon.DrawCaustics}
	for i, name := range p.Passes {
		if draw := drawers[name]; draw != nil && err == nil {
			leave := e.stats.enter("photons")
			p.Images[i], err = draw(ctx, scene, p.Region, e.job.photonOptions(e.console, "photons"))
			leave()
		}
	}
	return err
}
