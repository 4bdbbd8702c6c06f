package cache

import (
	"iter"
	"math"
	"math/bits"

	"irradia/internal/geom"
)

// A Generation is a frozen set of records. They are numbered by their place in
// Records, and every sum runs in that order.
type Generation struct {
	Records []Record // must not change while the generation is in use
	index   *index
}

// Freeze indexes records. Those with no reach are left out of every answer.
func Freeze(records []Record) *Generation { return (&Generation{index: &noIndex}).Refreeze(records) }

// Refreeze is like [Freeze], but cheaper if records begins with g's own, most
// of which have neither moved nor grown.
func (g *Generation) Refreeze(records []Record) *Generation {
	return &Generation{Records: records, index: g.index.updated(records)}
}

// A share is a record's part in an interpolation.
type share struct {
	record *Record
	weight float64
}

// Interpolate returns the mean radiance at a point, and whether any record serves it.
func (g *Generation) Interpolate(at *SurfacePoint) (geom.RGB, bool) {
	mean, _, ok := g.Estimate(at)
	return mean, ok
}

// Estimate is [Generation.Interpolate], and also guesses the error of the luminance: from how far the
// records disagree, and how far they must be extrapolated.
//
// Where light curves, a plain mean of the records errs one way, and following
// their gradients errs as much the other way. So each record is extrapolated by
// the trapezoid rule, with the mean of its own gradient and that of all the records.
func (g *Generation) Estimate(at *SurfacePoint) (mean geom.RGB, deviation float64, ok bool) {
	var room [32]share
	shares := g.appendShares(room[:0], at)
	if len(shares) == 0 {
		return mean, 0, false
	}
	var meanOffset, meanNormal geom.Vec
	total := 0.0
	for _, s := range shares {
		meanOffset = meanOffset.AddScaled(at.Point.Sub(s.record.Point), s.weight)
		meanNormal, total = meanNormal.AddScaled(s.record.Normal, s.weight), total+s.weight
	}
	meanOffset = meanOffset.Scale(1 / total)
	normal := at.Normal.AddScaled(meanNormal, -0.5/total)
	squares, rises := 0.0, 0.0
	for _, s := range shares {
		offset, weight := at.Point.Sub(s.record.Point).Add(meanOffset).Scale(0.5), s.weight/total
		value := s.record.Light.At(offset, normal)
		luminance := value.Luminance()
		mean, squares = mean.AddScaled(value, weight), squares+float64(weight*luminance*luminance)
		rises += float64(weight * geom.Square(luminance-s.record.Light.Mean.Luminance()))
	}
	// Light that rises by a share of itself curves by about half its square.
	level := mean.Luminance()
	deviation = math.Sqrt(max(squares-float64(level*level), 0) + geom.Square(rises/(2*math.Abs(level)+math.Sqrt(rises)+0x1p-500)))
	// Gradients may overshoot below black.
	return geom.RGB{R: max(mean.R, 0), G: max(mean.G, 0), B: max(mean.B, 0)}, deviation, true
}

// appendShares lists the records that serve a point. One that is far wider than
// the others was placed for a horizon or a faint reflection, and counts for little.
func (g *Generation) appendShares(shares []share, at *SurfacePoint) []share {
	const wider = 3 // times the harmonic mean of the reaches
	c := g.index.leaf(at)
	p := c.place(at)
	total, inverse := 0.0, 0.0
	for first := 0; first < len(c.candidates); first += maskGroups {
		some := c.candidates[first:min(first+maskGroups, len(c.candidates))]
		for mask := some.reaching(&p); mask != 0; mask &= mask - 1 {
			r := &g.Records[some.number(uint32(bits.TrailingZeros64(mask)))]
			offset := at.Point.Sub(r.Point)
			if w := r.weight(offset, at); w > 0 {
				if w = float64(w * r.Visible.fade(offset)); w > 0 {
					shares, total, inverse = append(shares, share{r, w}), total+w, inverse+w/r.Reach
				}
			}
		}
	}
	limit := wider * total / inverse
	for i, s := range shares {
		if s.record.Reach > limit {
			shares[i].weight *= geom.Square(limit / s.record.Reach)
		}
	}
	return shares
}

// Serving yields the number and the weight, at most 1, of each record that
// serves a point, the newest first.
func (g *Generation) Serving(at *SurfacePoint) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		c := g.index.leaf(at)
		p := c.place(at)
		for end := len(c.candidates); end > 0; end -= maskGroups {
			some := c.candidates[max(end-maskGroups, 0):end]
			for mask := some.reaching(&p); mask != 0; {
				last := uint32(bits.Len64(mask) - 1)
				mask &^= 1 << last
				number := some.number(last)
				r := &g.Records[number]
				offset := at.Point.Sub(r.Point)
				if w := r.weight(offset, at); w > 0 && r.Visible.fade(offset) > 0 && !yield(number, w) {
					return
				}
			}
		}
	}
}
