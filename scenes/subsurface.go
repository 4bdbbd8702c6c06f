package scenes

// Subsurface says how light scatters under translucent surfaces.
type Subsurface struct {
	Samples            int     `hash:"samples"` // of the diffused light, for each point that is shaded
	SingleSamples      int     `hash:"-"`       // of the light that scatters once; no stored light depends on it
	MillimetresPerUnit float64 `hash:"millimetresPerUnit"`
}
