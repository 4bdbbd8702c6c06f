package function

import (
	"math"

	"irradia/internal/geom"
)

// maxTerms bounds the octaves and other counts that a built-in function loops over.
const maxTerms = 1000

func sceneNoise(p geom.Vec, _ settings, noise Noise) float64  { return noise.At(p, 0) }
func chosenNoise(p geom.Vec, s settings, noise Noise) float64 { return noise.At(p, generator(s[0])) }

// generator takes the first for any number but 2 and 3.
func generator(number float64) int {
	if number >= 2 && number < 4 {
		return int(number)
	}
	return 1
}

// octaves walks through the frequencies of a fractal.
type octaves struct {
	noise               Noise
	generator           int
	p                   geom.Vec
	lacunarity, falloff float64
	weight              float64 // of the octave that next returned last
}

// multifractal takes the exponent H and the lacunarity from s (Musgrave, Texturing and Modeling, 1994).
func multifractal(p geom.Vec, s settings, noise Noise) octaves {
	return octaves{noise: noise, generator: generator(s[5]), p: p, lacunarity: s[1], falloff: geom.Pow(s[1], -s[0]), weight: 1}
}

func (o *octaves) first() float64 { return o.noise.At(o.p, o.generator) }

func (o *octaves) next() float64 {
	o.p, o.weight = o.p.Scale(o.lacunarity), o.weight*o.falloff
	return o.first()
}

func heteroMultifractal(p geom.Vec, s settings, noise Noise) float64 {
	count, offset, heterogeneity := min(s[2], maxTerms), s[3], math.Trunc(max(s[4], 0))
	o := multifractal(p, s, noise)
	height := 2*o.first() - 1 + offset
	for i := 1.0; i < count; i++ {
		detail := 2*o.next() - 1 + offset
		height += float64(detail * o.weight * geom.Pow(height, heterogeneity))
	}
	if part := count - math.Trunc(count); part > 0 {
		detail := 2*o.next() - 1 + offset
		height += float64(part * detail * o.weight * height)
	}
	return height
}

func ridgedMultifractal(p geom.Vec, s settings, noise Noise) float64 {
	count, offset, gain := min(s[2], maxTerms), s[3], s[4]
	o := multifractal(p, s, noise)
	signal := sq(offset - math.Abs(2*o.first()-1))
	height := signal
	for i := 1.0; i < count; i++ {
		signal = float64(geom.Clamp(gain*signal, 0, 1) * sq(offset-math.Abs(2*o.next()-1)))
		height += float64(signal * o.weight)
	}
	return height
}

// ridge is the weighted mean of the octaves' distances from a level.
func ridge(p geom.Vec, s settings, noise Noise) float64 {
	count, offset, level := min(s[1], maxTerms), s[3], s[4]
	if count < 1 {
		count++ // the first octave always counts in full
	}
	o := octaves{noise: noise, generator: generator(s[5]), p: p, lacunarity: s[0], falloff: s[2], weight: 1}
	sum, total := math.Abs(o.first()-level), 1.0
	for i := 1.0; i < count; i++ {
		distance := math.Abs(o.next() - level)
		weight := float64(o.weight * min(count-i, 1))
		sum, total = sum+float64(weight*distance), total+weight
	}
	return (sum/total/max(level, 1-level) - offset) / max(offset, 1-offset)
}
