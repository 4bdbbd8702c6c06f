package pattern

import (
	"math"

	"irradia/internal/geom"
)

// A Generator is a kind of scalar noise.
type Generator uint8

// The generators, by POV-Ray's numbers.
const (
	Clipped        Generator = 1 + iota // has plateaus at 0 and 1
	RangeCorrected                      // the same noise, scaled to fit
	Perlin
)

// Noise returns smooth noise in [0,1], with features about one unit across.
func (g Generator) Noise(p geom.Vec) float64 {
	switch g {
	case Clipped:
		return unit(latticeNoise(p) + 0.5)
	case Perlin:
		return unit((float64(1.59*perlinNoise(p)) + 0.985) / 2)
	}
	return unit((latticeNoise(p) + 1.05242) * 0.48985582)
}

// octave returns noise that is about as strong whatever the generator.
func (g Generator) octave(p geom.Vec) float64 {
	if g == Clipped {
		return g.Noise(p)
	}
	return 2*g.Noise(p) - 0.5
}

// unit clamps v to [0,1].
func unit(v float64) float64 {
	switch {
	case v < 0:
		return 0
	case v > 1:
		return 1
	}
	return v
}

// split returns the cell that holds v, the offset within it, and the weight of the cell's far side.
func split(v float64) (cell int, offset, weight float64) {
	floor := math.Floor(v)
	offset = v - floor
	return whole(floor), offset, offset * offset * (3 - 2*offset)
}

func (c *corner) at(x, y, z float64) float64 {
	return c.base + float64(c.x*x) + float64(c.y*y) + float64(c.z*z)
}

// edge blends the two corners of a cell's edge along z.
func edge(near, far *corner, x, y, z, weight float64) float64 {
	a := near.at(x, y, z)
	return a + float64((far.at(x, y, z-1)-a)*weight)
}

// latticeNoise is the first component of [VectorNoise].
func latticeNoise(p geom.Vec) float64 {
	l := sharedLattice()
	i, x, wx := split(p.X)
	j, y, wy := split(p.Y)
	k, z, wz := split(p.Z)
	i, j, k = i+latticeShift, j+latticeShift, k+latticeShift
	h0, h1 := l.mix(0, i), l.mix(0, i+1)
	column := func(h int, x, y float64) float64 {
		return edge(&l.corners[uint8(l.mix(h, k))][0], &l.corners[uint8(l.mix(h, k+1))][0], x, y, z, wz)
	}
	return geom.Lerp(
		geom.Lerp(column(l.mix(h0, j), x, y), column(l.mix(h0, j+1), x, y-1), wy),
		geom.Lerp(column(l.mix(h1, j), x-1, y), column(l.mix(h1, j+1), x-1, y-1), wy), wx)
}

// VectorNoise returns a smooth random vector, with components between about -1 and 1.
func VectorNoise(p geom.Vec) geom.Vec {
	l := sharedLattice()
	i, x, wx := split(p.X)
	j, y, wy := split(p.Y)
	k, z, wz := split(p.Z)
	i, j, k = i+latticeShift, j+latticeShift, k+latticeShift
	h0, h1 := l.mix(0, i), l.mix(0, i+1)
	column := func(h int, x, y float64) geom.Vec {
		near, far := &l.corners[uint8(l.mix(h, k))], &l.corners[uint8(l.mix(h, k+1))]
		return geom.V(edge(&near[0], &far[0], x, y, z, wz), edge(&near[1], &far[1], x, y, z, wz), edge(&near[2], &far[2], x, y, z, wz))
	}
	return column(l.mix(h0, j), x, y).Lerp(column(l.mix(h0, j+1), x, y-1), wy).Lerp(
		column(l.mix(h1, j), x-1, y).Lerp(column(l.mix(h1, j+1), x-1, y-1), wy), wx)
}

func perlinNoise(p geom.Vec) float64 {
	const shift = 10000000.023157213
	l := sharedPerlinLattice()
	i, x, wx := split(p.X + shift)
	j, y, wy := split(p.Y + shift)
	k, z, wz := split(p.Z + shift)
	h0, h1 := l.mix(0, i), l.mix(0, i+1)
	column := func(h int, x, y float64) float64 {
		return edge(&l.corners[(h+k)&(perlinSize-1)], &l.corners[(h+k+1)&(perlinSize-1)], x, y, z, wz)
	}
	return geom.Lerp(
		geom.Lerp(column(l.mix(h0, j), x, y), column(l.mix(h0, j+1), x, y-1), wy),
		geom.Lerp(column(l.mix(h1, j), x-1, y), column(l.mix(h1, j+1), x-1, y-1), wy), wx)
}

// A Turbulence is a sum of octaves of noise. As a [Warp] it pushes points about.
type Turbulence struct {
	Amount  geom.Vec // of the push, per axis
	Octaves int      // 1 to MaxOctaves
	Lambda  float64  // each octave is this much finer than the one before,
	Omega   float64  // and this much as strong
}

// MaxOctaves is the most octaves that a turbulence has.
const MaxOctaves = 10

// NewTurbulence returns a turbulence of the usual six octaves.
func NewTurbulence(amount geom.Vec) *Turbulence {
	return &Turbulence{Amount: amount, Octaves: 6, Lambda: 2, Omega: 0.5}
}

// Scalar returns the sum of g's octaves at p. Amount plays no part.
func (t *Turbulence) Scalar(p geom.Vec, g Generator) float64 {
	sum, scale, weight := unit(g.octave(p)), t.Lambda, t.Omega
	for range t.Octaves - 1 {
		sum += float64(weight * g.octave(p.Scale(scale)))
		scale, weight = scale*t.Lambda, weight*t.Omega
	}
	return sum
}

// Vector returns the sum of the octaves of [VectorNoise] at p. Amount plays no part.
func (t *Turbulence) Vector(p geom.Vec) geom.Vec {
	sum, scale, weight := VectorNoise(p), t.Lambda, t.Omega
	for range t.Octaves - 1 {
		sum = sum.AddScaled(VectorNoise(p.Scale(scale)), weight)
		scale, weight = scale*t.Lambda, weight*t.Omega
	}
	return sum
}

// Warp implements [Warp].
func (t *Turbulence) Warp(p geom.Vec) geom.Vec {
	if t.Amount == (geom.Vec{}) {
		return p
	}
	return p.Add(t.Amount.Mul(t.Vector(p)))
}
