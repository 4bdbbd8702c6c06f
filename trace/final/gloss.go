package final

import (
	"math"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/whitted"
)

// glossReach is how far, in pixels, neighbours share their glossy rays.
const glossReach = 4

const defaultGlossRays = 16

// shareGloss replaces the glossy light of a sample of pixel (x, y) by a mean over the first samples around it,
// with each one's albedo divided out. They count as far as their lobes look at the same things.
func (w *worker) shareGloss(x, y int, s *sample) {
	const (
		strong, visible = 0.4, 0.05 // shares of the albedo, and of the colour
		dark            = 0.01
		crease          = 0.2  // the cosine between faces that edges are sampled for anyway
		leastTurn       = 0.03 // radians
	)
	own := &s.gloss
	if own.Surface == nil || !w.sharesGloss {
		return
	}
	var sum geom.RGB
	var around spread
	total, turn2 := 0.0, 0.0
	if w.extra { // it is not in the grid
		sum, total = own.Mean.Scale(own.Rays), own.Rays
	}
	area := w.grid.area
	left, right := max(x-glossReach, area.Min.X), min(x+glossReach+1, area.Max.X)
	for row := max(y-glossReach, area.Min.Y); row <= min(y+glossReach, area.Max.Y-1); row++ {
		others := w.grid.row(row)[left-area.Min.X : right-area.Min.X]
		for i := range others {
			other, apart2 := &others[i].gloss, (left+i-x)*(left+i-x)+(row-y)*(row-y)
			if apart2 > glossReach*(glossReach+1) || other.Surface != own.Surface {
				continue
			}
			weight := float64(float64(1-float64(float64(apart2)*(1.0/(glossReach*(glossReach+2))))) * other.Rays * likeness(own, other))
			sum, total = sum.AddScaled(other.Mean, weight), total+weight
			around.add(other.Mean.Luminance())
			if apart2 <= 1 && !(s.patch.surface == own.Surface && s.patch.normal.Dot(others[i].patch.normal) < crease) {
				turn2 = max(turn2, other.Dir.Sub(own.Dir).Len2())
			}
		}
	}
	noise := around.deviation() * own.Albedo.Max() * math.Sqrt(own.Rays/total)
	glints := turn2 > geom.Square(float64(2*own.Alpha)+leastTurn) // it shows other things from one side of the pixel to the other
	s.lonely = own.Share > strong && (glints || total < 6*own.Rays && (around.count < 4 || noise > visible*(s.color.Max()+dark)))
	shift := sum.Scale(1 / total).Mul(own.Albedo).Sub(own.Light)
	s.color = s.color.Add(shift)
	for i := range s.passes {
		if w.passes[i] == trace.PassBeauty || w.passes[i] == trace.PassIndirect {
			s.passes[i] = s.passes[i].Add(shift)
		} else if w.passes[i] >= trace.PassLayers {
			s.passes[i] = s.passes[i].Add(shift.Mul(s.glossShares[w.passes[i]-trace.PassLayers]))
		}
	}
}

// A spread holds the moments of some values.
type spread struct{ count, sum, squares float64 }

func (s *spread) add(x float64) {
	s.count, s.sum, s.squares = s.count+1, s.sum+x, s.squares+float64(x*x)
}

func (s *spread) deviation() float64 {
	return math.Sqrt(max(s.squares/s.count-geom.Square(s.sum/s.count), 0))
}

// likeness falls from 1 to 0 as two lobes turn or move apart by a good part of their width.
func likeness(a, b *whitted.Gloss) float64 {
	offset := b.Point.Sub(a.Point)
	parallax := (offset.Len2() - geom.Square(offset.Dot(a.Dir))) * geom.Square(max(a.Nearness, b.Nearness))
	apart := a.Dir.Sub(b.Dir).Len2() + float64(parallax) + geom.Square(2*(a.Alpha-b.Alpha))
	return max(0, 1-apart/geom.Square(0.7*min(a.Alpha, b.Alpha)))
}

// withSharedGloss returns a first sample, or a copy of it, with its gloss shared.
func (w *worker) withSharedGloss(x, y int, first *sample) *sample {
	if first.gloss.Rays == 0 {
		return first
	}
	passes := append(w.centre.passes[:0], first.passes...)
	w.centre = *first
	w.centre.passes = passes
	w.shareGloss(x, y, &w.centre)
	return &w.centre
}
