package pov

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"
)

// standardIncludes are the include files that come with POV-Ray.
const standardIncludes = `
arrays chars colors consts debug finish functions glass glass_old golds ior logo makegrass math meshmaker metals rad_def
rand screen shapes shapes2 shapes3 shapes_old shapesq skies stage1 stars stdcam stdinc stoneold stones stones1 stones2
strings sunpos textures transforms woodmaps woods
`

const standardFonts = "crystal cyrvetic povlogo timrom"

//go:embed colors.inc
var colorsInclude []byte

// ownColors stands in for POV-Ray's colors.inc where none is installed.
func ownColors() *source { return newSource("colors.inc", "", colorsInclude) }

// isStandardColor reports whether colors.inc declares name.
func isStandardColor(name string) bool {
	return regexp.MustCompile(`#declare ` + regexp.QuoteMeta(name) + ` `).Match(colorsInclude)
}

// standardName returns a file's name in lower case, without the extension of an include or a font.
func standardName(name string) string {
	name = strings.ToLower(strings.TrimRight(name, ". "))
	if extension := path.Ext(name); extension == ".inc" || extension == ".ttf" {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// standardPackage returns the Debian package that holds the file, or "".
func standardPackage(name string) string {
	switch name = standardName(name); {
	case slices.Contains(strings.Fields(standardIncludes), name):
		return "povray-includes"
	case slices.Contains(strings.Fields(standardFonts), name):
		return "fonts-povray"
	}
	return ""
}
