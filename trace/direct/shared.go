package direct

import (
	"math"

	"irradia/internal/geom"
)

// sharedShadow returns a light's shade from the probes around the vertex. It reports
// false if they are too few, or if the shadow is too sharp for them to give it within noise.
// So sharp a shadow, or so small a patch, hides more noise, and the shade then says how much.
func (s *Sampler) sharedShadow(l *Light, noise float64) (found shade, ok bool) {
	const (
		fewest  = 4   // of the weight of 16 that all probes have
		hidden  = 2.5 // times noise
		masking = 8   // a shadow hides noise that is so many times less than its contrast
	)
	if s.Probes == nil || l.probed == 0 || s.receiver.Normal != s.Normal {
		return found, false
	}
	if !s.surveyed {
		s.findNeighbours()
	}
	first, uniform, total := float32(0), true, 0.0
	for i := range s.neighbours {
		n := &s.neighbours[i]
		if p := &n.shadows[l.probed-1]; p.known {
			if total == 0 {
				first, found.width = p.through, float64(p.width)
			}
			uniform, total = uniform && p.uniform && p.through == first, total+n.weight
			found.dappled = found.dappled || !p.uniform
		}
	}
	switch {
	case total < fewest:
		return shade{noise: float64(hidden * noise)}, false
	case uniform:
		found.through, found.uniform = geom.Grey(float64(first)), true
		return found, s.confirms(l, &found)
	}
	var fit planeFit
	most := 1.0 // an uneven emitter may show more than its mean
	for i := range s.neighbours {
		if p := &s.neighbours[i].shadows[l.probed-1]; p.known {
			fit.add(&s.neighbours[i], 1/total, float64(p.through), float64(p.variance))
			most = max(most, float64(p.through))
		}
	}
	through, ok := fit.atOrigin(noise)
	contrast := math.Sqrt(fit.vv - float64(fit.v*fit.v) + 0x1p-40) // among the probes; rounding must not make it imaginary
	found.through, found.noise = geom.Grey(geom.Clamp(through, 0, most)), min(contrast/masking, hidden*noise)
	return found, ok
}

// confirms casts one ray, to find a shadow or a beam that is thin enough to lie between the probes. A wide light makes none.
func (s *Sampler) confirms(l *Light, found *shade) bool {
	const wide = 0.3 // radians
	if found.width > wide {
		return true
	}
	s.points[0] = s.randomPoint(l.stream)
	var y tally
	s.castAt(l, s.aim(l, 1), &y)
	return y.rays == 0 || !differs(y.first, found.through)
}

// A planeFit holds the weighted means from which a plane is fitted to values by least squares.
// Unlike a plain mean, a plane is right on a ramp even where all its points lie to one side.
type planeFit struct {
	x, y, xx, xy, yy  float64
	v, vx, vy, vv     float64
	variance, weights float64 // of each value; the sum of the squared weights
}

func (f *planeFit) add(n *neighbour, scale, value, variance float64) {
	w := float64(n.weight * scale)
	wx, wy, wv := float64(w*n.x), float64(w*n.y), float64(w*value)
	f.x, f.y, f.xx, f.xy, f.yy = f.x+wx, f.y+wy, f.xx+float64(wx*n.x), f.xy+float64(wx*n.y), f.yy+float64(wy*n.y)
	f.v, f.vx, f.vy, f.vv = f.v+wv, f.vx+float64(wv*n.x), f.vy+float64(wv*n.y), f.vv+float64(wv*value)
	f.variance, f.weights = f.variance+float64(w*variance), f.weights+float64(w*w)
}

// atOrigin returns the plane's value there, and whether that is good to about the given error. What
// the plane leaves unexplained, beyond the values' own noise, is about as large as the error that curvature makes.
func (f *planeFit) atOrigin(allowed float64) (value float64, ok bool) {
	const ridge = 0.01 // keeps points in one line from being singular
	xx, xy, yy := f.xx-float64(f.x*f.x)+ridge, f.xy-float64(f.x*f.y), f.yy-float64(f.y*f.y)+ridge
	vx, vy, inverse := f.vx-float64(f.v*f.x), f.vy-float64(f.v*f.y), 1/(float64(xx*yy)-float64(xy*xy))
	solve := func(x, y float64) (float64, float64) {
		return float64((float64(yy*x) - float64(xy*y)) * inverse), float64((float64(xx*y) - float64(xy*x)) * inverse)
	}
	slopeX, slopeY := solve(vx, vy)
	leverX, leverY := solve(f.x, f.y)
	unexplained := f.vv - float64(f.v*f.v) - float64(slopeX*vx) - float64(slopeY*vy)
	lever := 1 + float64(leverX*f.x) + float64(leverY*f.y)
	error2 := (math.Max(unexplained-float64(2*f.variance), 0) + float64(min(f.variance, geom.Square(probeNoise*allowed))*f.weights)) * lever
	return f.v - float64(slopeX*f.x) - float64(slopeY*f.y), error2 <= geom.Square(1.5*allowed)
}
