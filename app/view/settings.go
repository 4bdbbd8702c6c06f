package view

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Flag is an option of irradia render, named without its dashes.
type Flag struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// settings are what the page has chosen.
type settings struct {
	Flags []Flag `json:"flags"`
	Focus struct {
		X      int `json:"x"`
		Y      int `json:"y"`
		Width  int `json:"width"`
		Height int `json:"height"`
	} `json:"focus"`
}

// controls are the only flags that a page may set; none names a file. Each replaces
// its namesake from the command line, and those listed, which would not suit its new value.
var controls = map[string][]string{
	"exposure": nil, "white-balance": nil, "tonemap": nil, "scale": nil,
	"pass": {"scale"}, "quality": nil, "only": nil, "camera": nil, "strength": nil,
	"method": {"spp", "samples", "time-limit", "noise", "cache"},
}

// over returns the command line's flags, as the settings change them.
func (s settings) over(given []Flag) ([]Flag, error) {
	flags := slices.Clone(given)
	for _, f := range s.Flags {
		unsuited, ok := controls[f.Name]
		if !ok {
			return nil, fmt.Errorf("the page cannot set --%s", f.Name)
		}
		flags = slices.DeleteFunc(flags, func(g Flag) bool { return g.Name == f.Name || slices.Contains(unsuited, g.Name) })
	}
	return append(flags, s.Flags...), nil
}

// ofLight leaves out the frame, the scale, and the film unless it has to be metered.
func (s settings) ofLight() []Flag {
	return slices.DeleteFunc(slices.Clone(s.Flags), func(f Flag) bool {
		return f.Name == "only" || f.Name == "scale" || f.Name == "white-balance" || f.Name == "tonemap" || f.Name == "exposure" && f.Value != "auto"
	})
}

// command returns the shell's line that renders a scene with some flags.
func command(scene string, flags []Flag) string {
	if strings.HasPrefix(scene, "-") {
		scene = "./" + scene
	}
	words := []string{"irradia", "render", quoted(scene)}
	for _, f := range flags {
		words = append(words, "--"+f.Name+"="+quoted(f.Value))
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// quoted keeps a POSIX shell from finding any meaning in a word.
func quoted(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
