package cache

import (
	"iter"

	"irradia/internal/geom"
)

// A Generation is a frozen set of records. They are numbered by their place in
// Records, and every sum runs in that order.
type Generation struct {
	Records []Record // must not change while the generation is in use
	index   *index
}

// Freeze indexes records. Those with no reach are left out of every answer.
func Freeze(records []Record) *Generation { return (&Generation{index: &index{}}).Refreeze(records) }

// Refreeze is like [Freeze], but cheaper if records begins with g's own, most
// of which have neither moved nor grown.
func (g *Generation) Refreeze(records []Record) *Generation {
	return &Generation{Records: records, index: g.index.updated(records)}
}

// Relit returns a generation of records that differ from g's in light alone.
func (g *Generation) Relit(records []Record) *Generation {
	return &Generation{Records: records, index: g.index}
}

// Interpolate returns the mean radiance at a spot, and whether any record serves it.
func (g *Generation) Interpolate(at *Spot) (geom.RGB, bool) {
	var sum geom.RGB
	total := 0.0
	candidates := g.index.near(at)
	for i := range candidates {
		offset, ok := candidates[i].reaches(at.Point)
		if !ok {
			continue
		}
		r := &g.Records[candidates[i].number]
		if w := r.weight(offset, at); w > 0 {
			w = float64(w * r.Corral.admits(offset))
			sum = sum.AddScaled(r.Light.at(offset, at.Normal), w)
			total += w
		}
	}
	if total == 0 {
		return geom.RGB{}, false
	}
	// Gradients may overshoot below black.
	return geom.RGB{R: max(sum.R, 0), G: max(sum.G, 0), B: max(sum.B, 0)}.Scale(1 / total), true
}

// Serving yields the number and the weight, at most 1, of each record that
// serves a spot, the newest first.
func (g *Generation) Serving(at *Spot) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		candidates := g.index.near(at)
		for i := len(candidates) - 1; i >= 0; i-- {
			offset, ok := candidates[i].reaches(at.Point)
			if !ok {
				continue
			}
			number := int(candidates[i].number)
			r := &g.Records[number]
			if w := r.weight(offset, at); w > 0 && r.Corral.admits(offset) > 0 && !yield(number, w) {
				return
			}
		}
	}
}

// Pick chooses one record to stand for the light at a spot, or returns -1 if
// none serves it. With u uniform in [0,1) a record's chance follows its weight,
// so that many picks average out like an interpolation. Weights also fade to
// nothing at the distance within.
func (g *Generation) Pick(at *Spot, within, u float64) int {
	const most = 32 // serving records; more would add nothing
	var (
		numbers [most]int32
		sums    [most]float64
	)
	n, total, perWithin2 := 0, 0.0, 1/(within*within)
	candidates := g.index.near(at)
	for i := len(candidates) - 1; i >= 0 && n < most; i-- {
		offset, ok := candidates[i].reaches(at.Point)
		fade := 1 - float64(offset.Len2()*perWithin2)
		if !ok || fade <= 0 {
			continue
		}
		r := &g.Records[candidates[i].number]
		if w := r.weight(offset, at); w > 0 && r.Corral.admits(offset) > 0 {
			total += float64(w * fade * fade)
			numbers[n], sums[n] = candidates[i].number, total
			n++
		}
	}
	for i := range n {
		if sums[i] > u*total {
			return int(numbers[i])
		}
	}
	return -1
}
