//go:build unix && !embree

package main

import (
	"irradia/internal/geom"
	"irradia/scenes/world"
)

// Without the tag the benchmark needs no C, so that it is vetted with the rest. It only says what it lacks.
const embreeVersion = ""

type embree struct{}

func newEmbree([]geom.Vec) embree { return embree{} }

func (embree) tracer([]world.Segment, bool) func() int { return nil }
