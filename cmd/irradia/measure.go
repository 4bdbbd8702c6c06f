package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"irradia/app/job"
	"irradia/app/measure"
	"irradia/internal/falsecolor"
	"irradia/internal/geom"
)

func measureCommand() *cli.Command {
	var study measure.Study
	all := slices.Concat(measureOptions(&study), sceneOptions(), slices.DeleteFunc(slices.Concat(frameOptions(), lightOptions()), func(o option) bool {
		return !slices.Contains([]string{"clock", "quality", "bounces", "threads"}, o.Names()[0])
	}))
	return &cli.Command{
		Name:      "measure",
		Usage:     "give the illuminance at points or over a work plane, under one sky or through a year",
		ArgsUsage: "SCENE",
		Flags:     append(all.flags(), quietFlag()),
		Action: func(c *cli.Context) error {
			j, err := all.job(c)
			if err != nil {
				return err
			}
			j.Lighting.Method, j.Named = job.Path, append(j.Named, study.Plan)
			study.Output = outputPath(j, study.Output, ".csv")
			if err := study.Validate(); err != nil {
				return misuse{err}
			}
			if err := ready(j); err != nil {
				return err
			}
			var summary strings.Builder
			screen := newScreen(c.Bool("quiet"))
			err = study.Run(c.Context, j, screen.console(), &summary)
			if screen.close(); err != nil {
				return err
			}
			out := os.Stdout
			if study.Output == job.Standard {
				out = os.Stderr
			}
			_, err = fmt.Fprint(out, summary.String())
			return err
		},
	}
}

func measureOptions(s *measure.Study) options {
	file := func(group, names, usage string, path *string) option {
		return valued(group, names, usage, func(_ *job.Job, text string) error {
			*path = text
			return nil
		})
	}
	return options{
		file("Points", "points", "measure at the points in `FILE`: CSV with x,y,z,nx,ny,nz, or Radiance's .pts", &s.PointsFile),
		valued("Points", "grid", "measure over the plane with the corners `X,Y,Z,X,Y,Z`, or over the whole scene at one height", func(_ *job.Job, text string) (err error) {
			s.Grid, err = parseGrid(text)
			return err
		}),
		valued("Points", "spacing", "put the grid's points at most this `DISTANCE` apart (default: as in EN 12464-1)", func(_ *job.Job, text string) (err error) {
			if s.Grid == nil {
				return errors.New("needs --grid")
			}
			if s.Grid.Spacing, err = parseNumber(text); err == nil && s.Grid.Spacing <= 0 {
				return fmt.Errorf("got %q, want a distance above zero", text)
			}
			return err
		}),
		valued("Points", "up", "the `AXIS` that points up: x, y or z (default: the camera's)", func(_ *job.Job, name string) error {
			axis, err := job.Choose[uint8](strings.ToLower(name), []string{"x", "y", "z"})
			s.Up = geom.Vec{}.WithAxis(int(axis), 1)
			return err
		}),
		toggle("Light", "overcast", "replace the scene's lights by the CIE overcast sky, for the daylight factor", func(*job.Job) *bool { return &s.Overcast }),
		file("Light", "weather", "replace the scene's lights by the year of daylight in an EPW `FILE`", &s.WeatherFile),
		within("Light", "target", "count the hours with this many `LUX` as autonomous (default: 300)", 1, 1e6, func(*job.Job) *float64 { return &s.Target }),
		valued("Light", "method", "find the light by `METHOD`: cache or path (default: cache for many points)", func(_ *job.Job, name string) error {
			method, err := job.Choose[job.Method](name, job.MethodNames[:job.Path+1])
			s.Method = &method
			return err
		}),
		within("Light", "spp", "trace at most `N` paths from each point", 1, job.MaxSamples, func(j *job.Job) *int { return &j.Lighting.Samples }),
		noiseOption("Light", "trace paths until each point's standard error is under `PERCENT` of its light"),
		file("Output", "output o", "write the table to `FILE`: .csv, .json, or - for standard output (default: the scene's name with .csv)", &s.Output),
		file("Output", "plan", "draw the grid in false colour, in a .png `FILE`", &s.Plan),
		scaleOption("Output", "the plan", func(*job.Job) *falsecolor.Scale { return &s.Scale }),
	}
}

func scaleOption(group, subject string, scale func(*job.Job) *falsecolor.Scale) option {
	return valued(group, "scale", "colour "+subject+" in ten even bands up to `TOP`, or in steps of 1, 2, 5 over LOW:HIGH", func(j *job.Job, text string) (err error) {
		*scale(j), err = falsecolor.Parse(text)
		return err
	})
}

func parseGrid(text string) (*measure.Grid, error) {
	if height, err := parseNumber(text); err == nil {
		return &measure.Grid{Height: height}, nil
	}
	if parts := strings.Split(strings.ReplaceAll(text, ":", ","), ","); len(parts) == 6 {
		a, first := parseVector(strings.Join(parts[:3], ","))
		if b, second := parseVector(strings.Join(parts[3:], ",")); first && second {
			return &measure.Grid{Plane: new(geom.EmptyBox().Extend(a).Extend(b))}, nil
		}
	}
	return nil, fmt.Errorf("got %q, want a height such as 0.8, or two opposite corners such as 0,0.8,0,6,0.8,4", text)
}
