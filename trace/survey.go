package trace

import (
	"math"
	"sort"

	"irradia/internal/geom"
)

// A Survey is what a flight does to the light along it. It has no noise, so one ray of the camera can stand for a pixel.
type Survey struct {
	Emitted   geom.RGB
	Through   geom.RGB // the share of what lies behind that shows
	Scattered geom.RGB // what shows if a radiance of 1 arrives everywhere, from all round

	Depth, Spread float64 // the mean distance at which that light is scattered, and about its standard deviation
}

// A slice is a short piece of a flight through uneven media, taken to be even.
type slice struct {
	start, length float64
	scattered     geom.RGB // its part in [Survey.Scattered]
	chances       float64  // of being drawn, summed over it and those before
}

// Survey looks along the whole flight, and prepares [Flight.Draw] to favour the places near some lights.
func (f *Flight) Survey(lights []geom.Vec) (s Survey) {
	if !f.Uniform {
		s = f.cut()
		f.favour(lights)
		return s
	}
	_, scattering, extinction := f.At(f.ray.Origin)
	s.Emitted, s.Through, s.Scattered = f.evenGlow(), Surviving(extinction.Scale(f.length)), scattering.Mul(extinction.Map(f.reach))
	s.Depth = 1 / (2/f.length + extinction.Grey()) // right for thin media and for thick ones
	s.Spread = s.Depth
	return s
}

// cut marches through uneven media in slices, which are at most half a free path long.
func (f *Flight) cut() Survey {
	const (
		fewest = 64
		most   = 1024 // then they grow, since media may be endless
		opaque = 1e-4
	)
	s, c := Survey{Through: geom.Grey(1)}, f.collisions(f.ray, f.length, 0)
	step, squares := min((c.end-c.distance)/fewest, 0.5/c.majorant), 0.0
	f.slices = f.slices[:0]
	for i, start := 0, c.distance; start < c.end && step > 0 && s.Through.MaxAbs() > opaque; i, start = i+1, start+step {
		if i > most {
			step = float64(step * 1.02)
		}
		length := min(step, c.end-start)
		middle := start + float64(length/2)
		emission, scattering, extinction := f.At(f.ray.At(middle))
		if emission.IsBlack() && extinction.IsBlack() {
			continue
		}
		seen := s.Through.Mul(extinction.Map(func(e float64) float64 { return reachOver(length, e) }))
		s.Emitted, s.Through = s.Emitted.Add(seen.Mul(emission)), s.Through.Mul(Surviving(extinction.Scale(length)))
		if own := seen.Mul(scattering); !own.IsBlack() {
			f.slices, s.Scattered = append(f.slices, slice{start: start, length: length, scattered: own}), s.Scattered.Add(own)
			s.Depth, squares = s.Depth+float64(sumOf(own)*middle), squares+float64(sumOf(own)*middle*middle)
		}
	}
	if total := sumOf(s.Scattered); total > 0 {
		s.Depth /= total
		s.Spread = math.Sqrt(max(squares/total-geom.Square(s.Depth), 0))
	}
	return s
}

// favour gives half of the chances to the slices by what they scatter, and half by that over the squares of their distances from the lights.
func (f *Flight) favour(lights []geom.Vec) {
	all, near := 0.0, math.SmallestNonzeroFloat64
	for i := range f.slices {
		s, nearness := &f.slices[i], 0.0
		for _, light := range lights {
			nearness += 1 / (light.Sub(f.ray.At(s.start+float64(s.length/2))).Len2() + geom.Square(s.length/2))
		}
		s.chances = float64(nearness * sumOf(s.scattered))
		all, near = all+sumOf(s.scattered), near+s.chances
	}
	sum := 0.0
	for i := range f.slices {
		s := &f.slices[i]
		sum += sumOf(s.scattered)/all + s.chances/near
		s.chances = sum
	}
}

// Draw returns a copy of a path that is scattered on the surveyed flight, and fills at. The survey must have found that some light is.
func (f *Flight) Draw(path PathState, lights []geom.Vec, u geom.Vec2, at *Interaction) PathState {
	if f.Uniform {
		_, scattered := f.Split(&path, lights, u, at)
		return scattered
	}
	last := len(f.slices) - 1
	total := f.slices[last].chances
	i := sort.Search(last, func(i int) bool { return f.slices[i].chances > u.X*total })
	s, chance := &f.slices[i], f.slices[i].chances
	if i > 0 {
		chance -= f.slices[i-1].chances
	}
	f.scatterAt(s.start+float64(u.Y*s.length), s.scattered.Scale(total/chance), &path, at)
	return path
}
