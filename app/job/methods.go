package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"irradia/trace"
	"irradia/trace/bdpt"
	"irradia/trace/direct"
	"irradia/trace/final"
	"irradia/trace/mlt"
	"irradia/trace/path"
	"irradia/trace/photon"
	"irradia/trace/points"
)

// A Method is a way to find indirect light: its place in the table of methods.
type Method uint8

// The methods that jobs treat apart.
const (
	Cache Method = iota
	Path
	BDPT
	VCM
	MLT
)

// A method makes an integrator for one scene.
type method struct {
	name    string
	sampled bool // it goes by a number of samples, a time limit or a noise target
	photons bool // it shoots its own photons, caustics included
	joins   bool // it joins paths from the camera and the lights, which find the caustics too
	start   func(e *rendering, ctx context.Context, scene *direct.Scene) (trace.Integrator, error)
}

var methods []method

// MethodNames are the names of the methods.
var MethodNames []string

// The table is filled here, since the methods' code reads it.
func init() {
	methods = []method{
		Cache: {name: "cache", start: (*rendering).startCache},
		Path:  {name: "path", sampled: true, start: (*rendering).startPaths},
		BDPT:  {name: "bdpt", sampled: true, joins: true, start: (*rendering).startJoining},
		VCM:   {name: "vcm", sampled: true, joins: true, start: (*rendering).startJoining},
		MLT:   {name: "mlt", sampled: true, joins: true, start: (*rendering).startJoining},
		{name: "points", start: (*rendering).startPoints},
		{name: "photon", photons: true, start: startPhotons(photon.Direct)},
		{name: "photon-indirect", photons: true, start: startPhotons(photon.Indirect)},
		{name: "photon-gather", photons: true, start: startPhotons(photon.Gather)},
	}
	for _, m := range methods {
		MethodNames = append(MethodNames, m.name)
	}
}

func (m Method) String() string { return methods[m].name }

// Sampled reports whether a method goes by a number of samples, a time limit or a noise target.
func (m Method) Sampled() bool { return methods[m].sampled }

// validateSampling reports an option that needs paths, if the method has none.
func (j *Job) validateSampling() error {
	switch l, m := j.Lighting, j.Lighting.Method; {
	case !m.Sampled() && (l.Samples != 0 || l.TimeLimit != 0 || l.Noise != 0):
		return errors.New("--spp, --time-limit and --noise need --method path, bdpt, vcm or mlt")
	case !m.Sampled() && l.Denoiser != NoDenoiser:
		return fmt.Errorf("--denoise needs a method that samples, such as --method path; the method %s is not one", m)
	case m != Path && j.Output.wants(lightsPass):
		return fmt.Errorf("the method %s does not keep lights apart; use --method path", m)
	}
	return nil
}

func (m Method) byPhotons() bool { return methods[m].photons }

func (e *rendering) antialias() final.Antialias {
	a := e.job.View.Antialias
	a.Samples, a.Display = cmp.Or(a.Samples, presets[e.job.Lighting.Quality].edgeSamples), e.display
	return a
}

func (e *rendering) finalOptions() final.Options {
	preset := presets[e.job.Lighting.Quality]
	if e.job.Frames.Last > e.job.Frames.First { // noise that a still hides is seen to boil
		preset.glossRays *= 2
	}
	return final.Options{
		Antialias: e.antialias(), GlossRays: preset.glossRays, Walks: preset.walks,
		Layers: e.layers, Moments: e.moments, Threads: e.job.Threads,
	}
}

// startCache runs the pre-trace, and returns the final pass.
func (e *rendering) startCache(ctx context.Context, scene *direct.Scene) (_ trace.Integrator, err error) {
	options := e.finalOptions()
	if !bounces(scene.Radiosity) {
		if e.job.Output.wants(recordsPass) {
			e.console.note("the scene has no indirect light, and so no records to draw; --radiosity turns it on")
		}
		return final.New(scene, options), nil
	}
	if options.Indirect = e.borrowed; e.borrowed != nil {
		return final.New(scene, options), nil
	}
	if err := e.startShot(scene); err != nil {
		return nil, err
	}
	e.journal.Stored = e.saveIfDue
	defer func() { e.journal.Stored = nil }()
	if e.indirect, err = e.light(ctx, e.frame); err != nil {
		return nil, err
	}
	options.Indirect = e.indirect
	return final.New(scene, options), err
}

func (e *rendering) startPaths(_ context.Context, scene *direct.Scene) (trace.Integrator, error) {
	options := e.job.pathOptions()
	options.Adaptive, options.Layers = true, e.layers
	options.Guided = !e.job.Frames.Animated // a new guide in each frame would stir the noise of what holds still
	return path.New(scene, options), nil
}

func (j *Job) pathOptions() path.Options {
	l := j.Lighting
	return path.Options{Samples: l.samples(), TimeLimit: l.TimeLimit, Noise: l.Noise, Threads: j.Threads}
}

// joins reports whether a method follows paths from the lights of a scene. If it cannot, it leaves the scene to [Path].
func (m Method) joins(scene *direct.Scene) bool {
	return methods[m].joins && scene.Radiosity != nil && bdpt.Unsupported(scene) == ""
}

func (e *rendering) startJoining(ctx context.Context, scene *direct.Scene) (trace.Integrator, error) {
	m := e.job.Lighting.Method
	if !m.joins(scene) {
		e.console.note("%v cannot honour %s, so the method is path", m, cmp.Or(bdpt.Unsupported(scene), "a preview"))
		return e.startPaths(ctx, scene)
	}
	for _, pass := range []trace.Pass{trace.PassIrradiance, trace.PassIlluminance} {
		if e.job.Output.wants(pass.String()) {
			return nil, fmt.Errorf("%v has no pass %v; use --method path", m, pass)
		}
	}
	if m != VCM && !scene.CanAim() {
		e.console.note("paths from the lights cannot reach this camera, so only vcm shows the caustics of lights that have no size")
	}
	joined, err := bdpt.NewScene(ctx, scene, e.job.Threads)
	if err != nil {
		return nil, err
	}
	switch options := e.job.pathOptions(); m {
	case MLT:
		return mlt.New(joined, options), nil
	case VCM:
		return bdpt.New(joined, cmp.Or(e.job.Lighting.Photons.Radius, joined.MergeRadius()), options), nil
	default:
		return bdpt.New(joined, 0, options), nil
	}
}

func (e *rendering) startPoints(ctx context.Context, scene *direct.Scene) (trace.Integrator, error) {
	options := e.finalOptions()
	if !bounces(scene.Radiosity) {
		return final.New(scene, options), nil
	}
	defer e.stats.enter("surfels")()
	e.console.begin("surfels")
	cloud, err := points.New(ctx, scene, points.Options{Surfels: presets[e.job.Lighting.Quality].surfels, Threads: e.job.Threads})
	options.Indirect = cloud
	return final.New(scene, options), err
}

func startPhotons(m photon.Method) func(*rendering, context.Context, *direct.Scene) (trace.Integrator, error) {
	return func(e *rendering, _ context.Context, scene *direct.Scene) (trace.Integrator, error) {
		return photon.New(scene, m, e.antialias(), e.job.photonOptions(e.console, "rendering")), nil
	}
}
