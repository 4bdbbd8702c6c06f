package trace

import (
	"image"

	"irradia/internal/geom"
)

// A Smooth source of indirect light need not be asked at every pixel.
type Smooth interface {
	Indirect
	// Stride is how many pixels of a row may lie from one lookup to the next.
	Stride() int
}

// posts are the lookups on both sides of the pixel under way, at columns that
// are multiples of the stride. Between them, a smooth patch is interpolated.
// Without them, lookups take a third of the time of a large picture.
type posts struct {
	stride      int         // 0 if every pixel has its own lookup
	place       image.Point // of the left one
	left, right lookup
	stand       bool // they have been looked up
	inUse       bool // they stand around the pixel under way
}

// standPosts moves the posts around a pixel whose first ray passes offset into it.
func (p *painter) standPosts(x, y int, offset float64) {
	s := &p.posts
	if s.stride < 2 {
		return
	}
	s.inUse = true
	place := image.Pt(x-x%s.stride, y)
	switch {
	case s.stand && place == s.place:
		return
	case s.stand && place == s.place.Add(image.Pt(s.stride, 0)):
		s.left = s.right
	default:
		s.left = p.post(float64(place.X)+offset, float64(y)+offset)
	}
	s.place, s.right, s.stand = place, p.post(float64(place.X+s.stride)+offset, float64(y)+offset), true
}

func (p *painter) post(x, y float64) lookup {
	receivers := p.tracer.Probe(x, y).Receivers
	if len(receivers) == 0 || x > float64(p.stage.Width) {
		return lookup{}
	}
	r := &receivers[0]
	p.tracer.Extra = false
	return lookup{surface: r.Surface, point: r.Point, normal: r.Normal, mean: p.Indirect.Mean(p.tracer, r)}
}

// between returns G at a receiver that lies on a post, or on the line between two that nearly agree.
func (s *posts) between(r *Receiver, footprint float64) (geom.RGB, bool) {
	const alike, agreement = 0.995, 0.04
	left, right := &s.left, &s.right
	if !s.inUse || left.surface != r.Surface || left.normal.Dot(r.Normal) < alike {
		return geom.RGB{}, false
	}
	offset, chord := r.Point.Sub(left.point), right.point.Sub(left.point)
	if offset == (geom.Vec{}) {
		return left.mean, true
	}
	way := offset.Dot(chord) / chord.Len2()
	return left.mean.Lerp(right.mean, way), right.surface == r.Surface && right.normal.Dot(r.Normal) > alike &&
		way > 0 && way < 1 && offset.AddScaled(chord, -way).Len2() < geom.Square(footprint/4) &&
		largestChannel(right.mean.Sub(left.mean)) < agreement*left.mean.Max()
}
