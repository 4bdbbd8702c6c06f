package gather

import (
	"math"
	"slices"

	"irradia/internal/geom"
)

// Bounces is the light of the deep records after each number of bounces.
type Bounces struct {
	// Generations holds each record's light. Generation n has bounced at most n times, so the
	// first holds only a gathered sky. The list ends early if further generations would not differ.
	Generations [][]geom.RGB
	Gradients   []geom.Vec2  // each record's translational gradient, over its light
	Directions  []Directions // by record; nil until they are known
}

// radiance evaluates a term for a record of the given generation.
func (b *Bounces) radiance(t *Term, generation int) geom.RGB {
	before := generation - int(t.Bounces)
	switch {
	case before < 0:
		return geom.RGB{}
	case t.Source < 0:
		return t.Light.wide()
	}
	return t.Light.wide().Add(b.reflects(t).Mul(b.Generations[min(before, len(b.Generations)-1)][t.Source]))
}

// reflects is the share of its source's light that a term returns: its albedo, corrected by the source's gradient and directions.
func (b *Bounces) reflects(t *Term) geom.RGB {
	const most = 0.75
	gradient := b.Gradients[t.Source]
	rise := float64(gradient.X*float64(t.Offset[0])) + float64(gradient.Y*float64(t.Offset[1]))
	if math.Abs(rise) > most {
		rise = math.Copysign(most, rise)
	}
	gain := 1 + rise
	if t.Gloss > 0 && b.Directions != nil {
		gain *= geom.Lerp(1, float64(b.Directions[t.Source][t.Cell]), float64(t.Gloss))
	}
	return t.Albedo.wide().Scale(gain)
}

// A Row is a deep record's row of the sparse matrix that takes one generation to the next.
type Row struct {
	direct []geom.RGB // by bounces
	links  []link
}

// A link is a coloured form factor: the share of another record's light that arrives.
type link struct {
	share   rgb32
	source  int32
	bounces int32
}

// Row sums the terms of the fan by source. Scales, by ray, may be nil.
func (g *Gatherer) Row(terms []Term, deep *Bounces, scales []float64) (r Row) {
	g.links = g.links[:0]
	if len(g.linkOf) < len(deep.Gradients) {
		g.linkOf = make([]int32, len(deep.Gradients))
	}
	for i := range terms {
		t := &terms[i]
		weight := g.Fan.Rays[t.Ray].Weight
		if scales != nil {
			weight *= scales[t.Ray]
		}
		for len(r.direct) <= int(t.Bounces) {
			r.direct = append(r.direct, geom.RGB{})
		}
		r.direct[t.Bounces] = r.direct[t.Bounces].AddScaled(t.Light.wide(), weight)
		if t.Source < 0 {
			continue
		}
		// linkOf is never cleared: an entry counts only if the link that it names agrees.
		n := int(g.linkOf[t.Source])
		if n >= len(g.links) || g.links[n].source != t.Source || g.links[n].bounces != int32(t.Bounces) {
			n, g.links = len(g.links), append(g.links, link{source: t.Source, bounces: int32(t.Bounces)})
			g.linkOf[t.Source] = int32(n)
		}
		g.links[n].share = narrow(g.links[n].share.wide().AddScaled(deep.reflects(t), weight))
	}
	r.links = slices.Clone(g.links)
	return r
}

// Times returns the row's light in the generation after those that b holds.
func (r *Row) Times(b *Bounces) (mean geom.RGB) {
	generation := len(b.Generations)
	for _, light := range r.direct[:min(len(r.direct), generation+1)] {
		mean = mean.Add(light)
	}
	for i := range r.links {
		l := &r.links[i]
		if before := generation - int(l.bounces); before >= 0 {
			mean = mean.Add(l.share.wide().Mul(b.Generations[before][l.source]))
		}
	}
	return mean
}

// PassBack adds to the importance of each record what it has for the row's, which is of the given importance.
func (r *Row) PassBack(own float64, importance []float64) {
	for i := 0; i < len(r.links) && own != 0; i++ {
		importance[r.links[i].source] += float64(own * r.links[i].share.wide().Luminance())
	}
}

// ClampScales returns the factor by which the scene's max_sample dims each ray of the fan, or nil if it sets none.
func (g *Gatherer) ClampScales(terms []Term, deep *Bounces, generation int) []float64 {
	limit := g.Scene.Habits.Values().MaxSample
	if limit == 0 {
		return nil
	}
	radiance, scales := make([]geom.RGB, len(g.Fan.Rays)), make([]float64, len(g.Fan.Rays))
	for i := range terms {
		radiance[terms[i].Ray] = radiance[terms[i].Ray].Add(deep.radiance(&terms[i], generation))
	}
	for ray := range scales {
		scales[ray] = limit / max(radiance[ray].Max(), limit)
	}
	return scales
}
