package main

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"irradia/app/job"
	"irradia/internal/falsecolor"
	"irradia/internal/imageio"
	"irradia/internal/plumbing/files"
	"irradia/scenes/source"
	"irradia/trace/final"
)

// sceneOptions say how a scene is read.
func sceneOptions() options {
	const group = "Scene"
	access := func(name, usage string, access files.Access) option {
		return option{
			&cli.BoolFlag{Name: name, Category: group, Usage: usage, DisableDefaultText: true},
			func(c *cli.Context, j *job.Job) error {
				if c.Bool("trust") && c.Bool("confine") {
					return errors.New("give --trust or --confine, not both")
				}
				if c.Bool(name) {
					j.Input.Access = access
				}
				return nil
			},
		}
	}
	return append(options{
		repeated(group, "declare", "declare a number or a string before the scene is read, as `NAME=VALUE`", declare),
		repeated(group, "library L", "look for includes, images and fonts in `DIR` too", func(j *job.Job, folder string) error {
			j.Input.LibraryPaths = append(j.Input.LibraryPaths, folder)
			return nil
		}),
		valued(group, "size", "the picture's `WIDTHxHEIGHT` in pixels (default: what the scene's file states, or 800x600)", func(j *job.Job, text string) error {
			size, err := parseWhole(text, "x", "800x600")
			if err != nil {
				return err
			}
			if j.View.Width, j.View.Height = size[0], size[1]; max(size[0], size[1]) == 0 {
				return fmt.Errorf("%s holds no pixel", text)
			}
			return nil
		}),
		access("trust", "let the scene read and write any file", files.Open),
		access("confine", "let the scene read only its own, the working, the output and the library folders", files.Confined),
	}, overrideOptions(group)...)
}

// declare lets a later flag replace an earlier one, and quotes what is no number.
func declare(j *job.Job, text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return fmt.Errorf("got %q, want NAME=VALUE", text)
	}
	if _, err := parseNumber(value); err != nil && !strings.HasPrefix(value, `"`) {
		value = `"` + value + `"`
	}
	j.Input.Declare = slices.Insert(j.Input.Declare, 0, source.Declaration{Name: name, Value: value, Exact: true})
	return nil
}

// frameOptions describe a shot.
func frameOptions() options {
	const group = "Animation"
	all := options{
		valued(group, "frames", "render the shot of frames `A-B`, over which clock runs from 0 to 1", func(j *job.Job, text string) error {
			first, last, err := parseRange(text)
			if !strings.Contains(text, "-") {
				first = 1
			}
			j.Frames = job.Shot(first, last)
			return err
		}),
		valued(group, "clock", "set clock to `T` in a still, or run it over A:B in a shot", setClock),
	}
	ofShots := options{
		valued(group, "only", "render only frames `C-D` of the shot, or one frame", func(j *job.Job, text string) (err error) {
			j.Frames.From, j.Frames.To, err = parseRange(text)
			return err
		}),
		within(group, "step", "render every `N`th frame", 1, job.MaxFrame, func(j *job.Job) *int { return &j.Frames.Step }),
		toggle(group, "cyclic", "end one frame before clock does, for a loop", func(j *job.Job) *bool { return &j.Frames.Cyclic }),
		within(group, "shutter", "blur motion over this `SHARE` of a frame's time, such as 0.5", 0, 1,
			func(j *job.Job) *float64 { return &j.Frames.Shutter }),
		within(group, "shutter-samples", "read the scene `N` times while the shutter is open (default: 5, or more if lights change or things spin)", 1, job.MaxShutterSamples,
			func(j *job.Job) *int { return &j.Frames.ShutterSamples }),
	}
	for _, o := range ofShots {
		all = append(all, option{o.Flag, func(c *cli.Context, j *job.Job) error {
			if !j.Frames.Animated {
				return errors.New("needs --frames")
			}
			return o.apply(c, j)
		}})
	}
	return all
}

func parseRange(text string) (first, last int, err error) {
	if frame, err := strconv.ParseUint(text, 10, 31); err == nil {
		return int(frame), int(frame), nil
	}
	bounds, err := parseWhole(text, "-", "1-24")
	if err != nil {
		return 0, 0, err
	}
	return bounds[0], bounds[1], nil
}

func setClock(j *job.Job, text string) error {
	from, to, isRange := strings.Cut(text, ":")
	if isRange != j.Frames.Animated {
		return fmt.Errorf("got %q, want one number for a still, or a range such as 0:1 with --frames", text)
	}
	first, err := parseNumber(from)
	if !isRange || err != nil {
		j.Frames.Clock = &first
		return err
	}
	j.Frames.FirstClock = first
	j.Frames.LastClock, err = parseNumber(to)
	return err
}

// lightOptions say how indirect light is found, by any method.
func lightOptions() options {
	const group = "Light"
	return options{
		valued(group, "quality", "trade time for accuracy: `LEVEL` is draft, good or best (default: good)", func(j *job.Job, name string) (err error) {
			j.Lighting.Quality, err = job.Choose[job.Quality](name, job.QualityNames)
			return err
		}),
		toggle(group, "radiosity", "add indirect light to a scene that has no radiosity block", func(j *job.Job) *bool { return &j.Lighting.Radiosity }),
		toggle(group, "caustics", "add the light that mirrors and glass focus, with no photons block",
			func(j *job.Job) *bool { return &j.Lighting.Photons.Caustics }),
		valued(group, "bounces", "follow light through `N` diffuse bounces, whatever the scene says", func(j *job.Job, text string) error {
			n, err := parseWhole(text, ",", "3")
			if err == nil {
				j.Lighting.Bounces = &n[0]
			}
			return err
		}),
		valued(group, "cache", "start from the records in `FILE`, which irradia pretrace wrote", func(j *job.Job, path string) error {
			j.Cache.Read = path
			return nil
		}),
		within("Running", "threads", "use `N` threads (default: all cores)", 1, job.MaxThreads, func(j *job.Job) *int { return &j.Threads }),
	}
}

// studyOptions are the single knobs behind --quality.
func studyOptions() options {
	const group = "Study (--quality sets these)"
	return options{
		within(group, "rays", "gather `N` rays for a typical record", 4, 16384, func(j *job.Job) *int { return &j.Lighting.Tuning.Rays }),
		within(group, "deep-rays", "gather `N` rays for a record of the earlier generations", 4, 16384,
			func(j *job.Job) *int { return &j.Lighting.Tuning.DeepRays }),
		within(group, "error-bound", "let a record reach this `SHARE` of the distance over which its light changes", 0.01, 10,
			func(j *job.Job) *float64 { return &j.Lighting.Tuning.ErrorBound }),
		within(group, "coverage", "add records until their weights sum to `WEIGHT` everywhere", 0.01, 10,
			func(j *job.Job) *float64 { return &j.Lighting.Tuning.Coverage }),
		within(group, "min-reach", "let a record reach at least `PIXELS`, of a picture of 640x360", 1, 1000,
			func(j *job.Job) *float64 { return &j.Lighting.Tuning.MinReach }),
		within(group, "max-reach", "let a record reach at most `PIXELS`, of a picture of 640x360", 1, 1000,
			func(j *job.Job) *float64 { return &j.Lighting.Tuning.MaxReach }),
		within(group, "direct-samples", "cast at most `N` shadow rays from a point to one light", 1, 65536,
			func(j *job.Job) *int { return &j.Lighting.LightSamples }),
		standard(group, "aim", "aim gather rays at small bright sources", func(j *job.Job, on bool) { j.Lighting.Tuning.NoAiming = !on }),
		standard(group, "light-tree", "choose among many lights with a tree, not by power alone", func(j *job.Job, on bool) { j.Lighting.ByPower = !on }),
	}
}

// methodOptions choose a method other than the cache, and steer it.
func methodOptions() options {
	const group = "Light"
	return append(photonOptions(), options{
		valued(group, "method", "find indirect light by `METHOD`: "+strings.Join(job.MethodNames, ", ")+" (default: cache)",
			func(j *job.Job, name string) (err error) {
				j.Lighting.Method, err = job.Choose[job.Method](name, job.MethodNames)
				return err
			}),
		within(group, "spp", "trace `N` paths for each pixel (default: 16, 128 or 1024, by quality)", 1, job.MaxSamples,
			func(j *job.Job) *int { return &j.Lighting.Samples }),
		optional(group, "denoise", "filter the noise out of a sampling method's picture; --denoise=oidn runs Open Image Denoise for that",
			job.DenoiserNames[job.OwnDenoiser], job.DenoiserNames[job.NoDenoiser], func(j *job.Job, name string) (err error) {
				j.Lighting.Denoiser, err = job.Choose[job.Denoiser](name, job.DenoiserNames)
				return err
			}),
		toggle(group, "physical-media", "let light scatter many times in POV-Ray's media, and walk under subsurface finishes",
			func(j *job.Job) *bool { return &j.Lighting.PhysicalMedia }),
		timed(group, "time-limit", "stop tracing a frame's paths after `TIME`, such as 90s or 5m",
			func(j *job.Job) *time.Duration { return &j.Lighting.TimeLimit }),
		noiseOption(group, "stop tracing paths once the noise is under `PERCENT` of the picture's mean"),
	}...)
}

func noiseOption(group, usage string) option {
	return valued(group, "noise", usage, func(j *job.Job, text string) error {
		percent, err := parseNumber(strings.TrimSuffix(text, "%"))
		if j.Lighting.Noise = percent / 100; err != nil || percent <= 0 {
			return fmt.Errorf("got %q, want a percentage above zero", text)
		}
		return nil
	})
}

// photonOptions steer caustics and the photon methods.
func photonOptions() options {
	const group = "Photons (by default these follow from the scene)"
	return options{
		within(group, "photons", "shoot `N` photons in each pass", 1, 1e12, func(j *job.Job) *int { return &j.Lighting.Photons.Count }),
		within(group, "neighbours", "take `K` photons for each estimate", 1, 1e6, func(j *job.Job) *int { return &j.Lighting.Photons.Neighbours }),
		within(group, "photon-radius", "take the photons within `R` scene units", 1e-30, 1e30,
			func(j *job.Job) *float64 { return &j.Lighting.Photons.Radius }),
		valued(group, "kernel", "weigh an estimate's photons by `SHAPE`: smooth or flat", func(j *job.Job, name string) error {
			kernel, err := job.Choose[uint8](name, []string{"smooth", "flat"})
			j.Lighting.Photons.Flat = kernel == 1
			return err
		}),
		within(group, "gather-rays", "cast `N` rays from each point, in the method photon-gather", 1, 65536,
			func(j *job.Job) *int { return &j.Lighting.Photons.GatherRays }),
		within(group, "photon-passes", "average `N` passes, each with new photons and a smaller radius", 1, 1e6,
			func(j *job.Job) *int { return &j.Lighting.Photons.Passes }),
	}
}

// timed makes an option that takes a duration, or a number of seconds.
func timed(group, name, usage string, field func(j *job.Job) *time.Duration) option {
	return valued(group, name, usage, func(j *job.Job, text string) (err error) {
		if *field(j), err = time.ParseDuration(text); err != nil {
			*field(j), err = time.ParseDuration(text + "s")
		}
		if err != nil || *field(j) <= 0 {
			return fmt.Errorf("got %q, want a time such as 90s or 5m", text)
		}
		return nil
	})
}

// pictureOptions say what the output holds.
func pictureOptions() options {
	const group = "Output"
	return options{
		valued(group, "region", "render only the pixels `X,Y,WIDTH,HEIGHT`, counted from 0 at the top left", func(j *job.Job, text string) error {
			n, err := parseWhole(text, ",", "0,100,800,50")
			if err != nil {
				return err
			}
			if j.View.Region = image.Rect(n[0], n[1], n[0]+n[2], n[1]+n[3]); j.View.Region.Empty() {
				return fmt.Errorf("%s holds no pixel", text)
			}
			return nil
		}),
		standard(group, "antialias", "smooth edges; --antialias=false casts one ray a pixel", func(j *job.Job, on bool) {
			if j.View.Antialias = (final.Antialias{}); !on {
				j.View.Antialias.Method = final.AntialiasOff
			}
		}),
		within(group, "samples", "cast `N` rays for a pixel on an edge, and to match in blur (default: 9, 16 or 64, by quality)", 4, final.MaxSamples,
			func(j *job.Job) *int { return &j.View.Antialias.Samples }),
		switched(group, "alpha", "make the background and the sky transparent; they still light the scene", func(j *job.Job, on bool) {
			j.Output.Image.Alpha, j.View.ClearSky = on, on
		}),
		toggle(group, "dither", "hide the steps between 8-bit levels", func(j *job.Job) *bool { return &j.Output.Image.Dither }),
		valued(group, "bits", "write `N` bits a channel: 8 or 16 in PNG, PPM, PGM, .mov and .mkv, 16 or 32 in OpenEXR", func(j *job.Job, text string) error {
			if !slices.Contains([]string{"8", "16", "32"}, text) {
				return fmt.Errorf("got %q, want 8, 16 or 32", text)
			}
			j.Output.Image.Bits, _ = strconv.Atoi(text)
			return nil
		}),
		within(group, "gamma", "encode with the power `G` in place of the sRGB curve", 0.01, 100,
			func(j *job.Job) *float64 { return (*float64)(&j.Output.Image.Curve) }),
		repeated(group, "pass", "write the pass `NAME`: "+strings.Join(job.PassNames(), ", ")+"; or NAME=EXPRESSION, for some paths of light", func(j *job.Job, names string) error {
			j.Output.Passes = append(j.Output.Passes, job.SplitPasses(names)...)
			return nil
		}),
		scaleOption(group, "illuminance and luminance", func(j *job.Job) *falsecolor.Scale { return &j.Output.Scale }),
		toggle(group, "pass-files", "write several passes as files, not as layers of one OpenEXR file", func(j *job.Job) *bool { return &j.Output.PassFiles }),
	}
}

// fileOptions name the output.
func fileOptions() options {
	const group = "Output"
	return options{
		valued(group, "output o", "write `FILE`, or - for standard output (default: the scene's name with .png);\n\t"+
			"its extension is one of .png .exr .jpg .tga .bmp .ppm .pgm .hdr .pfm, or .mp4 .mov .mkv .webm .gif", func(j *job.Job, path string) error {
			j.Output.Path = path
			return nil
		}),
		valued(group, "format", "write the format of the extension `EXT`, whatever the file's name", func(j *job.Job, extension string) (err error) {
			j.Output.Image.Format, err = imageio.FormatOf("." + extension)
			return err
		}),
		within(group, "fps", "play a video at `RATE` frames a second (default: 24)", 0.01, 1000, func(j *job.Job) *float64 { return &j.Output.Rate }),
	}
}

// resumeOptions steer checkpoints.
func resumeOptions() options {
	const group = "Running"
	return options{
		toggle(group, "resume", "go on from where this job was stopped, and skip finished frames", func(j *job.Job) *bool { return &j.Resume }),
		timed(group, "checkpoint-every", "save a checkpoint after each `TIME` (default: 10s, or more for a large picture)",
			func(j *job.Job) *time.Duration { return &j.CheckpointEvery }),
	}
}
