package job

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"irradia/internal/lpe"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/layers"
)

// lightsPass stands for one layer for each source of light in the scene.
const lightsPass = "lights"

// SplitPasses cuts a list of passes at its commas, but not at those of an expression's counts.
func SplitPasses(list string) []string { return listedPass.FindAllString(list, -1) }

var (
	listedPass = regexp.MustCompile(`(?:\{[^}]*\}|[^,])+|^$`)
	layerName  = regexp.MustCompile(`^[\pL\d_-]+$`)
)

// expressions lists the passes that are given as NAME=EXPRESSION.
func (o Output) expressions() (named []lpe.Named) {
	for _, pass := range o.Passes {
		if name, expression, ok := strings.Cut(pass, "="); ok {
			named = append(named, lpe.Named{Name: strings.TrimSpace(name), Expression: expression})
		}
	}
	return named
}

func passName(pass string) string {
	name, _, _ := strings.Cut(pass, "=")
	return strings.TrimSpace(name)
}

func (j *Job) validateLayers() error {
	o, taken := j.Output, PassNames()
	for _, e := range o.expressions() {
		if !layerName.MatchString(e.Name) || utf8.RuneCountInString(e.Name) > 64 || slices.Contains(taken, strings.ToLower(e.Name)) {
			return fmt.Errorf("got a pass named %q, want a new name of letters, digits, - and _", e.Name)
		}
		if err := lpe.Check(e.Expression); err != nil {
			return fmt.Errorf("the pass %s: %w", e.Name, err)
		}
		taken = append(taken, strings.ToLower(e.Name)) // as some file systems see it
	}
	switch m := j.Lighting.Method; {
	case o.wants(lightsPass) && o.Path != "" && !o.layered():
		return errors.New(`the layers of lights need one OpenEXR file; for a file of one light, give --pass "key=C.*'light1'"`)
	case len(o.expressions()) > 0 && m != Path && m != Cache:
		return fmt.Errorf("the method %s follows no light path expression; use --method path", m)
	}
	return nil
}

// planFilm makes the film, whose layers may depend on the scene's lights, and returns the names of those that are written.
func (e *rendering) planFilm(scene *direct.Scene) (names []string, err error) {
	o := e.job.Output
	names, expressions := o.passes(), o.expressions()
	if i := slices.Index(names, lightsPass); i >= 0 {
		names = slices.Delete(names, i, i+1)
		for _, light := range layers.OfLights(scene) {
			if slices.Contains(names, light.Name) {
				return nil, fmt.Errorf("the pass %s has the name of a light's layer", light.Name)
			}
			names, expressions = append(names, light.Name), append(expressions, light)
		}
	}
	if err := e.job.checkMemoryFor(len(names)); err != nil {
		return nil, err
	}
	var passes []trace.Pass
	for _, name := range names {
		pass := tracedPass(name)
		if i := slices.IndexFunc(expressions, func(e lpe.Named) bool { return e.Name == name }); i >= 0 {
			pass = trace.PassLayers + trace.Pass(i)
		}
		passes = append(passes, pass)
	}
	if e.job.Lighting.Denoiser != NoDenoiser {
		passes = append(passes, guidePasses...)
	}
	e.film = trace.NewFilm(e.job.filmBounds(), passes...)
	e.postpone()
	e.layers, err = layers.NewPlan(scene, expressions)
	if err == nil && e.layers != nil && e.job.Lighting.Method == Cache {
		err = e.layers.CheckCached(scene)
	}
	return names, err
}
