package final

import (
	"cmp"
	"math"

	"irradia/internal/geom"
	"irradia/internal/tone"
	"irradia/scenes"
)

// An AntialiasMethod decides where a pixel gets more than one ray. All use a box filter.
type AntialiasMethod uint8

// The methods.
const (
	AntialiasEdges     AntialiasMethod = iota // more rays at edges, at thin things, and in blur
	AntialiasOff                              // one ray through each pixel's centre
	AntialiasGrid                             // POV-Ray's method 1: Depth² more rays where neighbours differ
	AntialiasRecursive                        // POV-Ray's method 2: squares are quartered while their corners differ
)

// MaxSamples is the greatest [Antialias.Samples].
const MaxSamples = 1024

const defaultSamples = 16

// Antialias says how pixels are sampled. Its zero value is the default.
type Antialias struct {
	Method AntialiasMethod

	// Samples is the number of rays for a pixel on an edge, raised to a square; 0 for 16.
	// The search for thin things takes a quarter as many, and blur up to 64 times as many.
	Samples int

	// Display is the film through which the picture will be shown, or nil if bright edges must keep their true mean.
	Display *tone.Film `hash:"-" json:"-"`

	// These serve POV-Ray's methods only.
	Threshold float64 // of the summed differences of the channels
	Depth     int     // 1 to 9; 0 for 3
	Jitter    float64 // 1 moves a ray by up to half a cell
	Gamma     float64 // colours are encoded with it to be compared; 0 for 2.5
}

func (a Antialias) withDefaults() Antialias {
	a.Depth, a.Gamma = min(max(cmp.Or(a.Depth, 3), 1), 9), cmp.Or(a.Gamma, 2.5)
	a.Samples = cmp.Or(a.Samples, defaultSamples)
	return a
}

// tone encodes a colour so that equal steps look about equally large.
func (w *worker) tone(c geom.RGB) geom.RGB {
	c = geom.RGB{R: max(c.R, 0), G: max(c.G, 0), B: max(c.B, 0)}
	working := w.scene.Settings.Gamma
	if working == scenes.GammaSRGB {
		working = 2.2
	}
	switch {
	case working == 0 || w.Antialias.Method == AntialiasEdges && working > 1.5:
		return c
	case w.Antialias.Method == AntialiasEdges:
		return geom.RGB{R: math.Sqrt(c.R), G: math.Sqrt(c.G), B: math.Sqrt(c.B)}.Scale(w.keenness)
	}
	power := working / w.Antialias.Gamma
	return geom.RGB{R: roughPow(c.R, power), G: roughPow(c.G, power), B: roughPow(c.B, power)}
}

// keenness scales tones, so that fainter steps count in a picture that has more samples, or is shown brighter.
func (a *Antialias) keenness() float64 {
	gain := max(float64(a.Samples)/defaultSamples, 1)
	if a.Display != nil {
		gain *= a.Display.Gain()
	}
	return math.Sqrt(gain)
}

// roughPow is within 0.5% of x^y for y up to 1, and several times faster than
// the real thing. It reads a float's bits as its logarithm, bent by a parabola.
func roughPow(x, y float64) float64 {
	const one, bend = 1 << 52, 0.3440
	if x < 1e-30 {
		return 0
	}
	log := float64(float64(int64(math.Float64bits(x)))/one) - 1023
	part := log - math.Floor(log)
	log = float64((log + float64(bend*part*(1-part))) * min(y, 8))
	part = log - math.Floor(log)
	return math.Float64frombits(uint64(int64((log - float64(bend*part*(1-part)) + 1023) * one)))
}

// A highlightFilter holds samples under white while they are averaged. The mean of a
// lamp and a wall is still white on a display, and so the lamp's edge would stay jagged.
type highlightFilter struct {
	gain  float64 // of the exposure; 0 to keep the true mean
	clips bool    // the display shows each channel as it is, up to white
}

func newHighlightFilter(display *tone.Film) highlightFilter {
	if display == nil {
		return highlightFilter{}
	}
	return highlightFilter{display.Gain(), display.Map <= tone.None && display.WhiteBalance <= 0}
}

func (f highlightFilter) compress(c geom.RGB) geom.RGB {
	switch {
	case f.gain == 0:
		return c
	case f.clips:
		return geom.RGB{R: min(c.R, 1/f.gain), G: min(c.G, 1/f.gain), B: min(c.B, 1/f.gain)}
	}
	return tone.Compress(c, f.gain)
}

func (f highlightFilter) expand(mean geom.RGB) geom.RGB {
	if f.gain == 0 || f.clips {
		return mean
	}
	return tone.Expand(mean, f.gain)
}
