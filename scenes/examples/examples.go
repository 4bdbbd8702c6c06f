// Package examples holds the bundled scenes. The first line of each is a comment that says what it shows.
package examples

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed *
var folder embed.FS

// Names lists the scenes, without their extension.
func Names() []string {
	names, _ := fs.Glob(folder, "*.pov")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".pov")
	}
	return names
}

// Summary returns the first sentence of a scene's opening comment.
func Summary(name string) string {
	text, _ := folder.ReadFile(name + ".pov")
	var words []string
	for line := range strings.Lines(string(text)) {
		comment, ok := strings.CutPrefix(line, "//")
		if !ok {
			break
		}
		words = append(words, strings.Fields(comment)...)
	}
	sentence, _, _ := strings.Cut(strings.Join(words, " ")+" ", ". ")
	return strings.TrimSpace(sentence)
}

// Files returns a scene and the files that it names, by file name. It is empty for an unknown name.
func Files(name string) map[string][]byte {
	files := map[string][]byte{}
	if slices.Contains(Names(), name) {
		collect(name+".pov", files)
	}
	return files
}

func collect(name string, files map[string][]byte) {
	files[name], _ = folder.ReadFile(name)
	entries, _ := folder.ReadDir(".")
	for _, entry := range entries {
		other := entry.Name()
		if _, has := files[other]; !has && path.Ext(other) != ".go" && bytes.Contains(files[name], []byte(`"`+other+`"`)) {
			collect(other, files)
		}
	}
}
