// Package bsdf says how surfaces scatter light, as short lists of lobes.
//
// All directions are unit vectors in world space that point away from the surface: out towards the viewer, and
// in towards the light. A material builds a [BSDF] for one out, and folds into each lobe's weight what depends on
// that alone, so every call must pass the same out.
//
// Values carry radiance, which refraction scales by 1/η². A path from a light carries power instead: it builds
// the BSDF with out towards the light, and multiplies a [Sample]'s Weight by the square of its Eta.
package bsdf

import "irradia/internal/geom"

// A BSDF is a sum of lobes. It belongs to one worker, and allocates only until it has grown to the longest list.
type BSDF struct {
	Lobes     []Lobe
	Geometric geom.Vec // unit normal of the true surface, on either side

	facing  bool    // out counts as in front of Geometric, wherever it lies
	weighed bool    // the lobes have their chances
	fibres  []fibre // of its Fibre lobes
	spare   Lobe    // stands in for a black lobe, which is not kept
}

// A Sample is a direction that light may come from.
type Sample struct {
	Dir    geom.Vec
	Weight geom.RGB // f·|cos| over the density
	PDF    float64  // per steradian; 0 for a delta
	Flags  Flags    // of the lobe that chose it
	Eta    float64  // the index of refraction beyond the surface over that before it; 1 if not refracted
}

// Reset empties b, for a surface with the given true normal.
func (b *BSDF) Reset(geometric geom.Vec) {
	b.Lobes, b.Geometric, b.facing, b.weighed = b.Lobes[:0], geometric, false, false
	b.fibres = b.fibres[:0]
}

// Face lets a shading normal tell reflection from transmission, even if it is tilted away from out.
func (b *BSDF) Face(normal geom.Vec) { b.Geometric, b.facing = normal, true }

// Add appends a lobe, unless weight is black, and returns it so that the rest can be filled in
// before the next is added. The normal lies on out's side.
func (b *BSDF) Add(kind Kind, weight geom.RGB, normal geom.Vec) *Lobe {
	l := &b.spare
	if !weight.IsBlack() {
		b.Lobes, b.weighed = append(b.Lobes, Lobe{}), false
		l = &b.Lobes[len(b.Lobes)-1]
	}
	l.Kind, l.Flags, l.Weight, l.Normal = kind, kinds[kind].flags, weight, normal
	return l
}

// Side returns Reflection if in and out lie on one side of the true surface, and else Transmission.
// Only lobes with that flag count: shading normals would let the others leak light.
func (b *BSDF) Side(out, in geom.Vec) Flags {
	if (b.facing || out.Dot(b.Geometric) > 0) == (in.Dot(b.Geometric) > 0) {
		return Reflection
	}
	return Transmission
}

// Plain reports whether all lobes are so.
func (b *BSDF) Plain() bool {
	for i := range b.Lobes {
		if !b.Lobes[i].Plain() {
			return false
		}
	}
	return true
}

// Albedo returns the sum of [Lobe.Albedo].
func (b *BSDF) Albedo(out geom.Vec) (sum geom.RGB) {
	for i := range b.Lobes {
		sum = sum.Add(b.Lobes[i].Albedo(out))
	}
	return sum
}

// Eval returns f·|cos in|, without the deltas.
func (b *BSDF) Eval(out, in geom.Vec) (sum geom.RGB) {
	side := b.Side(out, in)
	for i := range b.Lobes {
		if l := &b.Lobes[i]; l.Flags&side != 0 {
			sum = sum.Add(l.Eval(out, in))
		}
	}
	return sum
}

// PDF returns the density per steradian with which [BSDF.Sample] chooses in, without the deltas.
func (b *BSDF) PDF(out, in geom.Vec) float64 {
	_, pdf := b.EvalPDF(out, in)
	return pdf
}

// EvalPDF returns both [BSDF.Eval] and [BSDF.PDF], for little more than the cost of one.
func (b *BSDF) EvalPDF(out, in geom.Vec) (f geom.RGB, pdf float64) {
	total := b.weigh(out)
	if total == 0 {
		return f, 0
	}
	f, pdf = b.sumOthers(nil, b.Side(out, in), out, in)
	return f, pdf / total
}

// sumOthers sums the values of the lobes on one side but skip, and their densities times their chances.
func (b *BSDF) sumOthers(skip *Lobe, side Flags, out, in geom.Vec) (f geom.RGB, pdf float64) {
	for i := range b.Lobes {
		if l := &b.Lobes[i]; l != skip && l.Flags&(side|Specular) == side {
			own, density := l.EvalPDF(out, in)
			f, pdf = f.Add(own), pdf+float64(b.chanceOf(i, out, in)*density)
		}
	}
	return f, pdf
}

// Sample chooses a lobe with u[0], by its albedo, and a direction from it with the rest of u.
// It reports false if the path ends here.
func (b *BSDF) Sample(out geom.Vec, u [3]float64) (Sample, bool) {
	total := b.weigh(out)
	if total == 0 {
		return Sample{}, false
	}
	i, x := b.pick(float64(u[0] * total))
	point := geom.Vec2{X: u[1], Y: u[2]}
	if b.Lobes[i].paired != 0 {
		i = b.pickOfGlass(i, x, out, point)
	}
	l := &b.Lobes[i]
	s, ok := l.Sample(out, point)
	side := b.Side(out, s.Dir)
	switch {
	case !ok || l.Flags&side == 0:
		return Sample{}, false
	case len(b.Lobes) == 1:
	case l.Flags&Specular != 0:
		s.Weight = s.Weight.Scale(total / l.chance)
	default:
		f, pdf := b.sumOthers(l, side, out, s.Dir)
		pdf = (pdf + float64(b.chanceOf(i, out, s.Dir)*s.PDF)) / total
		s.Weight, s.PDF = f.AddScaled(s.Weight, s.PDF).Scale(1/pdf), pdf
	}
	return s, true
}

// pick returns the lobe on which x falls when the chances are laid end to end, and how far into it.
func (b *BSDF) pick(x float64) (lobe int, within float64) {
	for i := range b.Lobes {
		if chance := b.Lobes[i].chance; chance > 0 {
			lobe, within, x = i, x, x-chance
			if x < 0 {
				break
			}
		}
	}
	return lobe, within
}

// weigh gives each lobe its chance, and returns their sum.
func (b *BSDF) weigh(out geom.Vec) (total float64) {
	if len(b.Lobes) == 1 {
		b.Lobes[0].chance, b.Lobes[0].paired, b.weighed = 1, 0, false
		return 1
	}
	for i := range b.Lobes {
		l := &b.Lobes[i]
		if !b.weighed {
			l.chance, l.paired = l.importance(out), 0
		}
		total += l.chance
	}
	if !b.weighed {
		b.pairGlass()
	}
	b.weighed = true
	return total
}
