package bsdf

import (
	"math"

	"irradia/internal/geom"
)

// Flags class a lobe. Each has one of the first three, and one of the next two; Phase and Fibre have both.
type Flags uint8

// The flags.
const (
	Diffuse Flags = 1 << iota
	Glossy
	Specular // a delta
	Reflection
	Transmission
	Straight // a delta that does not bend, and that shadow rays pass
)

// A Kind is the shape of a lobe.
type Kind uint8

// The kinds.
const (
	Lambert         Kind = iota
	Translucent          // Lambert's law, for light from behind
	OrenNayar            // a matte surface with a Sigma
	Mirror               // reflects as its Fresnel says
	Refraction           // transmits what a dielectric Fresnel does not reflect
	Pass                 // leaves the direction alone
	RoughReflection      // a Mirror on each microfacet
	RoughRefraction      // a Refraction on each microfacet
	RoughPass            // a RoughReflection turned to the far side: a frosted thin wall
	Sheen                // fibres that stand up from cloth
	FinishDiffuse        // the diffuse part of a POV-Ray Finish, for direct light only
	Highlight            // its Phong and specular parts, likewise
	Phase                // Henyey and Greenstein's scattering within a medium, to both sides
	Fibre                // a hair, likewise
)

// A kind holds the functions of a Kind, which know nothing of coats.
type kind struct {
	flags  Flags
	eval   func(l *Lobe, out, in geom.Vec) (f geom.RGB, pdf float64) // f·|cos in|; nil for a delta
	sample func(l *Lobe, out geom.Vec, u geom.Vec2) Sample           // with a black Weight if it fails
	albedo func(l *Lobe, out geom.Vec) geom.RGB
}

var kinds = [...]kind{
	Lambert:         {Diffuse | Reflection, evalLambert, sampleLambert, weightAlone},
	Translucent:     {Diffuse | Transmission, evalTranslucent, sampleTranslucent, weightAlone},
	OrenNayar:       {Diffuse | Reflection, evalOrenNayar, sampleOrenNayar, orenNayarAlbedo},
	Mirror:          {Specular | Reflection, nil, sampleMirror, mirrorAlbedo},
	Refraction:      {Specular | Transmission, nil, sampleRefraction, refractionAlbedo},
	Pass:            {Specular | Transmission | Straight, nil, samplePass, weightAlone},
	RoughReflection: {Glossy | Reflection, evalRoughReflection, sampleRoughReflection, roughReflectionAlbedo},
	RoughRefraction: {Glossy | Transmission, evalRoughRefraction, sampleRoughRefraction, roughRefractionAlbedo},
	RoughPass:       {Glossy | Transmission, evalRoughPass, sampleRoughPass, roughReflectionAlbedo},
	Sheen:           {Glossy | Reflection, evalSheen, sampleSheen, sheenAlbedo},
	FinishDiffuse:   {Diffuse | Reflection, evalFinishDiffuse, sampleFinishDiffuse, finishDiffuseAlbedo},
	Highlight:       {Glossy | Reflection, evalHighlight, sampleHighlight, highlightAlbedo},
	Phase:           {Glossy | Reflection | Transmission, evalPhase, samplePhase, weightAlone},
	Fibre:           {Glossy | Reflection | Transmission, evalFibre, sampleFibre, fibreAlbedo},
}

// A Lobe is one way in which a surface scatters light. Use it where it lies in its [BSDF]:
// a copy whose methods are called moves to the heap.
type Lobe struct {
	Kind   Kind
	Flags  Flags
	paired int8 // where the other lobe of rough glass lies, from this one; 0 for none
	Weight geom.RGB
	Normal geom.Vec // unit length, on out's side

	chance      float64 // of being sampled, up to a factor
	glassChance float64 // of either of a pair
	coat        Coat    // that lies over it; the zero value for none

	Microfacets // of the rough kinds
	Fresnel     Fresnel
	Sigma       float64 // of OrenNayar, in radians
	Asymmetry   float64 // of Phase: the mean cosine of its turns
	Finish      *Finish // of POV-Ray's kinds
	fibre       *fibre  // of Fibre
}

// Plain reports whether l is Weight/π for all light on the side of its Normal.
func (l *Lobe) Plain() bool { return l.Kind == Lambert && !l.Covered() }

// Eval returns f·|cos in|. It is black for a delta.
func (l *Lobe) Eval(out, in geom.Vec) geom.RGB {
	if l.Plain() {
		return l.Weight.Scale(cosineDensity(in.Dot(l.Normal)))
	}
	f, _ := l.EvalPDF(out, in)
	return f
}

// PDF returns the density per steradian with which [Lobe.Sample] chooses in. It is 0 for a delta.
func (l *Lobe) PDF(out, in geom.Vec) float64 {
	if l.Flags&(Diffuse|Reflection) == Diffuse|Reflection {
		return cosineDensity(in.Dot(l.Normal))
	}
	_, pdf := l.EvalPDF(out, in)
	return pdf
}

// EvalPDF returns both [Lobe.Eval] and [Lobe.PDF].
func (l *Lobe) EvalPDF(out, in geom.Vec) (f geom.RGB, pdf float64) {
	switch {
	case l.Plain():
		return evalLambert(l, out, in)
	case l.Flags&Specular != 0:
		return f, 0
	case l.Covered():
		return l.evalCovered(out, in)
	}
	return kinds[l.Kind].eval(l, out, in)
}

// Sample maps u in [0,1)² to a direction. A delta ignores u. It reports false if no light comes that way.
func (l *Lobe) Sample(out geom.Vec, u geom.Vec2) (s Sample, ok bool) {
	if l.Covered() {
		s = l.sampleCovered(out, u)
	} else {
		s = kinds[l.Kind].sample(l, out, u)
	}
	if s.Flags == 0 { // a Fibre tells the side that it has chosen
		s.Flags = l.Flags
	}
	return s, !s.Weight.IsBlack()
}

// Albedo returns the radiance that leaves along out when 1 arrives from all directions: the mean Weight of
// samples. It is exact for Lambert's law and deltas, and else comes from a table.
func (l *Lobe) Albedo(out geom.Vec) geom.RGB {
	switch {
	case l.Plain():
		return l.Weight
	case l.Covered():
		return l.coveredAlbedo(out)
	}
	return kinds[l.Kind].albedo(l, out)
}

// Roughness returns the lobe's alpha: 0 for a delta, and 1 for a diffuse lobe or a sheen, which is as wide.
func (l *Lobe) Roughness() float64 {
	switch {
	case l.Flags&Specular != 0:
		return 0
	case l.Flags&Diffuse != 0 || l.Kind == Sheen || l.Kind == Phase || l.Kind == Fibre:
		return 1
	case l.Kind == Highlight:
		return l.Finish.highlightAlpha()
	}
	return l.Alpha()
}

// importance is the share of the power that the lobe takes.
func (l *Lobe) importance(out geom.Vec) float64 {
	// A table may round a faint lobe's albedo to nothing, and a lobe that is never chosen is lost.
	const least = 1e-3
	a := l.Albedo(out)
	sum := math.Abs(a.R) + math.Abs(a.G) + math.Abs(a.B)
	if l.Kind == Refraction || l.Kind == RoughRefraction {
		sum = float64(sum * geom.Square(l.Fresnel.Eta))
	}
	if l.Flags&Glossy != 0 {
		return max(sum, least*l.Weight.Max())
	}
	return sum
}

func weightAlone(l *Lobe, _ geom.Vec) geom.RGB { return l.Weight }
