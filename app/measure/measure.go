// Package measure gives light in numbers: the illuminance at points, and their daylight over a year.
//
// Rays from each point end in the irradiance cache, or go on as paths, which have no bias. The results come with their errors.
// They do not depend on the scene's camera or radiosity block, nor on the threads.
package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"

	"irradia/app/job"
	"irradia/internal/falsecolor"
	"irradia/internal/geom"
	"irradia/internal/plumbing/atomicfile"
	"irradia/lights/daylight"
	"irradia/pretrace"
	"irradia/scenes"
	"irradia/scenes/formats"
)

// A Study says where to measure, under which sky, and what to write.
type Study struct {
	PointsFile string
	Grid       *Grid    // in place of that file
	Up         geom.Vec // an axis; zero for the camera's

	Method *job.Method // the cache or paths; nil to choose

	// Either of these replaces the scene's lights.
	Overcast    bool
	WeatherFile string
	Year        *daylight.Year // what that file holds
	Target      float64        // the lux of daylight autonomy; 0 for 300

	Output string           // a .csv or .json file, or [job.Standard]
	Plan   string           // a .png file, if any
	Scale  falsecolor.Scale // of that plan; nil to choose
}

// Validate reports a study that contradicts itself.
func (s *Study) Validate() error {
	switch {
	case (s.PointsFile == "") == (s.Grid == nil):
		return errors.New("give either --points FILE or --grid")
	case s.Overcast && s.WeatherFile != "":
		return errors.New("give --overcast or --weather, not both")
	case s.WeatherFile != "" && s.Method != nil && *s.Method != job.Path:
		return errors.New("--weather needs --method path")
	case s.Target != 0 && s.WeatherFile == "":
		return errors.New("--target needs --weather")
	case s.Plan != "" && (s.Grid == nil || !hasExtension(s.Plan, ".png")):
		return errors.New("--plan needs --grid, and a name that ends in .png")
	case s.Scale != nil && s.Plan == "":
		return errors.New("--scale needs --plan")
	case s.Output != job.Standard && !hasExtension(s.Output, ".csv") && !hasExtension(s.Output, ".json"):
		return fmt.Errorf("got the output %q, want a name that ends in .csv or .json", s.Output)
	}
	return nil
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// load reads a file that the job must then not replace, or nothing if path is empty.
func load[T any](j *job.Job, path string, read func([]byte) (T, error)) (value T, err error) {
	if path == "" {
		return value, nil
	}
	j.Protect(path)
	data, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	if value, err = read(data); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return value, err
}

// Run measures a job's scene, writes the study's files, and then a summary to out. The console must take notes.
func (s *Study) Run(ctx context.Context, j *job.Job, console job.Console, out io.Writer) error {
	points, err := load(j, s.PointsFile, ReadPoints)
	if err != nil {
		return err
	}
	if s.Year, err = load(j, s.WeatherFile, daylight.ReadEPW); err != nil {
		return err
	}
	if s.Year != nil && s.Year.Days() < 365 {
		console.Note(fmt.Sprintf("%s holds only %d days of a year, and the results are for those", s.WeatherFile, s.Year.Days()))
	}
	return job.Read(ctx, j, console, func(_ int, scene *scenes.Scene) error {
		if err := s.checkOutputs(j); err != nil {
			return err
		}
		rightHanded := formats.IsModel(j.Input.Path) && !j.Input.Mirrored()
		b := s.newBuilding(*scene, *cmp.Or(j.Lighting.Bounces, new(job.MaxBounces)), rightHanded)
		if b.threads = j.Threads; console.Progress != nil {
			b.progress = func(share float64) { console.Progress(job.Progress{Count: 1, Stage: "measuring", Share: share}) }
		}
		var grid *lattice
		if s.Grid != nil {
			if grid, err = s.Grid.lay(b.bounds(), b.up()); err != nil {
				return err
			}
			points = grid.points()
		}
		r, err := s.measure(ctx, b, points, j.Lighting)
		if err != nil {
			return err
		}
		r.noteBuried(console.Note)
		if err := s.write(r, console.Stdout); err != nil {
			return err
		}
		if s.Plan != "" {
			if err := atomicfile.Write(s.Plan, func(w io.Writer) error { return png.Encode(w, r.plan(grid, rightHanded, s.Scale)) }); err != nil {
				return err
			}
		}
		return r.writeSummary(out)
	})
}

func (s *Study) checkOutputs(j *job.Job) error {
	for _, path := range []string{s.Output, s.Plan} {
		if path != "" && path != job.Standard {
			if err := j.CheckOutput(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// effortOf shares a quality's paths among the points, so that a few are measured finely and many still end soon.
func effortOf(l job.Lighting, points int, cached bool) effort {
	const mostPaths = 1 << 20
	e := [...]effort{job.Draft: {noise: 0.02, paths: 1 << 20}, job.Good: {noise: 0.005, paths: 1 << 23}, job.Best: {noise: 0.002, paths: 1 << 26}}[l.Quality]
	if e.paths = min(max(e.paths/points, leastPaths), mostPaths); cached { // its rays are aimed, and each brings the mean of many paths
		e.paths, e.spare = max(e.paths/4, leastPaths), e.paths
	}
	if l.Noise > 0 {
		e = effort{noise: l.Noise, paths: job.MaxSamples}
	}
	if l.Samples > 0 {
		e.paths, e.spare = l.Samples, 0
	}
	return e
}

func (s *Study) measure(ctx context.Context, b *building, points []Point, l job.Lighting) (*report, error) {
	for i := range points {
		points[i].Normal = cmp.Or(points[i].Normal, b.up())
	}
	cached := s.Year == nil && b.Bounces() > 0 && (s.Method == nil && b.cachePays(len(points)) || s.Method != nil && *s.Method == job.Cache)
	if cached {
		quality := [...]pretrace.Quality{job.Draft: pretrace.Draft, job.Good: pretrace.Good, job.Best: pretrace.Best}[l.Quality]
		if err := b.fillCache(ctx, points, quality); err != nil {
			return nil, err
		}
	}
	e := effortOf(l, len(points), cached)
	if s.Year == nil {
		readings, err := b.illuminance(ctx, points, e)
		return reportReadings(points, readings, b.outdoors()), cmp.Or(err, ctx.Err())
	}
	hours, target := workingHours(s.Year), cmp.Or(s.Target, 300)
	if hours == nil {
		return nil, fmt.Errorf("%s holds no hour from %d to %d o'clock", s.WeatherFile, dayStarts, dayEnds)
	}
	results, err := b.year(ctx, points, hours, min(e.paths, int(4/geom.Square(e.noise))), target)
	return reportYear(points, results, target), cmp.Or(err, ctx.Err())
}

func (s *Study) write(r *report, stdout io.Writer) error {
	switch {
	case s.Output == job.Standard:
		return r.writeCSV(stdout)
	case hasExtension(s.Output, ".json"):
		return atomicfile.Write(s.Output, r.writeJSON)
	}
	return atomicfile.Write(s.Output, r.writeCSV)
}

// noteBuried names the first few points that lie inside solids.
func (r *report) noteBuried(note func(string)) {
	const few = 5
	count := 0
	for i, p := range r.points {
		if !r.buried[i] {
			continue
		}
		if count++; count <= few {
			name := ""
			if p.Name != "" {
				name = fmt.Sprintf(" (%q)", p.Name)
			}
			note(fmt.Sprintf("point %d%s at %.6g,%.6g,%.6g is inside a solid, and is left out of the summary", i+1, name, p.At.X, p.At.Y, p.At.Z))
		}
	}
	if count > few {
		note(fmt.Sprintf("so are %d more; the column \"inside\" marks them", count-few))
	}
}
