package trace

import (
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
)

// A spot is a place where light is wanted.
type spot struct {
	Point, Normal, Geometric geom.Vec
	Margin                   float64
	Surface                  *scenes.Surface
	Behind, Gather           bool
	Seed                     sampling.Seed
}

type incident struct {
	Dir         geom.Vec
	Color       geom.RGB
	NoHighlight bool
}

type (
	lighting      struct{}
	directScratch struct{}
)

func newLighting(*Stage) lighting                             { return lighting{} }
func (s *Stage) hasLamps() bool                               { return false }
func (s *Stage) unsampled(*scenes.Surface) float64            { return 1 }
func (s *Stage) unsampledSky(_ geom.Vec, c geom.RGB) geom.RGB { return c }
func (t *Tracer) incidents(*spot) []incident                  { return nil }
func (t *Tracer) irradiance(*spot) geom.RGB                   { return geom.RGB{} }
func (t *Tracer) lampsSeen(geom.Ray, float64, bool) geom.RGB  { return geom.RGB{} }

// Emitted returns the part of G that comes straight from sampled emitters.
func (t *Tracer) Emitted(*Receiver, sampling.Seed) geom.RGB { return geom.RGB{} }

// EmittedOnce is Emitted with one sample.
func (t *Tracer) EmittedOnce(*Receiver, sampling.Seed) geom.RGB { return geom.RGB{} }
