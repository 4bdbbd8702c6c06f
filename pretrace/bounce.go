package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
)

// bounced is the light that the deep records pass on.
type bounced struct {
	// generations holds each record's light. Generation 0 has seen direct light
	// only. The list ends early if further generations would not differ.
	generations [][]geom.RGB
	slopes      []geom.Vec2 // each record's gradient along its tangents, relative to its light
}

// radiance evaluates a term of a record in the given generation.
func (b *bounced) radiance(t *term, generation int) geom.RGB {
	before := generation - int(t.delay) - 1
	switch {
	case before < -1:
		return geom.RGB{}
	case before < 0 || t.source < 0:
		return t.light.wide()
	}
	return t.light.wide().Add(b.reflects(t).Mul(b.generation(before)[t.source]))
}

func (b *bounced) generation(g int) []geom.RGB { return b.generations[min(g, len(b.generations)-1)] }

// reflects is the share of its source's light that a term returns.
func (b *bounced) reflects(t *term) geom.RGB {
	const most = 0.75
	slope := b.slopes[t.source]
	rise := float64(slope.X*float64(t.offset[0])) + float64(slope.Y*float64(t.offset[1]))
	if math.Abs(rise) > most {
		rise = math.Copysign(most, rise)
	}
	return t.albedo.wide().Scale(1 + rise)
}

// A row is a deep record's part of the sparse matrix that takes one generation to the next.
type row struct {
	direct []geom.RGB // by delay
	links  []link
}

type link struct {
	share  rgb32
	source int32
	delay  int32
}

// row sums the terms of the fan by source. Scales, by ray, may be nil.
func (g *gatherer) row(terms []term, earlier *bounced, scales []float64) (r row) {
	g.links = g.links[:0]
	if len(g.linkOf) < len(earlier.slopes) {
		g.linkOf = make([]int32, len(earlier.slopes))
	}
	for i := range terms {
		t := &terms[i]
		share := g.fan.rays[t.ray].share
		if scales != nil {
			share *= scales[t.ray]
		}
		for len(r.direct) <= int(t.delay) {
			r.direct = append(r.direct, geom.RGB{})
		}
		r.direct[t.delay] = r.direct[t.delay].AddScaled(t.light.wide(), share)
		if t.source < 0 {
			continue
		}
		// linkOf is never cleared: an entry counts only if the link that it names agrees.
		n := int(g.linkOf[t.source])
		if n >= len(g.links) || g.links[n].source != t.source || g.links[n].delay != int32(t.delay) {
			n, g.links = len(g.links), append(g.links, link{source: t.source, delay: int32(t.delay)})
			g.linkOf[t.source] = int32(n)
		}
		g.links[n].share = narrow(g.links[n].share.wide().AddScaled(earlier.reflects(t), share))
	}
	r.links = slices.Clone(g.links)
	return r
}

// times returns the row's light in the generation after those that b holds.
func (r *row) times(b *bounced) (mean geom.RGB) {
	generation := len(b.generations)
	for _, light := range r.direct[:min(len(r.direct), generation+1)] {
		mean = mean.Add(light)
	}
	for i := range r.links {
		l := &r.links[i]
		if before := generation - 1 - int(l.delay); before >= 0 {
			mean = mean.Add(l.share.wide().Mul(b.generations[before][l.source]))
		}
	}
	return mean
}

// bounce replaces b's generations by all but the last of the frame, with no rays.
// It stops early once they grow by less than the share settled.
func (m *moment) bounce(ctx context.Context, b *bounced, rows []row, settled float64) error {
	b.generations = nil
	for generation := range m.bounces() - 1 {
		next := make([]geom.RGB, len(rows))
		if err := m.each(ctx, len(rows), func(_ *gatherer, i int) { next[i] = m.stage.Tone(rows[i].times(b)) }); err != nil {
			return err
		}
		if b.generations = append(b.generations, next); generation > 1 && change(b.generations[generation-1], next) < settled {
			break
		}
	}
	return nil
}

// change is the mean growth of the records' light, each relative to itself, so
// that dark corners count as much as bright ones.
func change(before, after []geom.RGB) float64 {
	sum := 0.0
	for i := range after {
		if now := after[i].Max(); now > 0 {
			sum += after[i].Sub(before[i]).Max() / now
		}
	}
	return sum / float64(max(len(after), 1))
}

// bouncesTo returns how often, on average, the light of some records has bounced.
func (b *bounced) bouncesTo(records []int) float64 {
	sum := 0.0
	for _, i := range records {
		for _, generation := range b.generations {
			if all := b.generations[len(b.generations)-1][i].Luminance(); all > 0 {
				sum += 1 - generation[i].Luminance()/all
			}
		}
	}
	return 1 + sum/float64(max(len(records), 1))
}
