package pov

import (
	"context"
	"strings"

	"irradia/scenes"
)

// parseText reads a scene from its text, and also returns what it printed.
func parseText(text string) (*scenes.Scene, string, error) {
	var printed strings.Builder
	options := Options{Source: []byte(text), Width: 4, Height: 3, Debug: &printed}
	scene, _, err := new(Reader).Read(context.Background(), "test.pov", options)
	return scene, printed.String(), err
}
