package scenes

// Subsurface says how light scatters under translucent surfaces.
type Subsurface struct {
	Samples            int     `hash:"samples"`                         // of the diffused light, for each point that is shaded
	SingleSamples      int     `hash:"singleSamples" stored:"-" v1:"-"` // of the light that scatters once
	MillimetresPerUnit float64 `hash:"millimetresPerUnit"`
}
