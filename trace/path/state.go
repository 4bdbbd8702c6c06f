package path

import (
	"math"
	"math/bits"
	"slices"

	"irradia/internal/geom"
	"irradia/trace"
)

// A State is a render under way. It is plain data; save it to resume later.
type State struct {
	Samples int   // paths that every pixel has
	Rows    []int // paths that the pixels of each row have, which may be more

	Pixels []Pixel    // in reading order
	Sums   []geom.RGB // of each pixel, one for each pass
}

// A Pixel holds the sums that all passes share.
type Pixel struct {
	Alpha  float64
	Halves [2]float64 // the luminance of the two halves of its paths
}

// NewState returns the state of a canvas that has no paths yet.
func NewState(canvas *trace.Canvas) *State {
	size := canvas.Region.Size()
	return &State{
		Rows:   make([]int, size.Y),
		Pixels: make([]Pixel, size.X*size.Y),
		Sums:   make([]geom.RGB, size.X*size.Y*len(canvas.Passes)),
	}
}

// Clone returns a copy that shares nothing with s.
func (s *State) Clone() *State {
	return &State{s.Samples, slices.Clone(s.Rows), slices.Clone(s.Pixels), slices.Clone(s.Sums)}
}

func (s *State) fits(canvas *trace.Canvas) bool {
	size := canvas.Region.Size()
	return len(s.Rows) == size.Y && len(s.Pixels) == size.X*size.Y && len(s.Sums) == len(s.Pixels)*len(canvas.Passes) &&
		!slices.ContainsFunc(s.Rows, func(n int) bool { return n < s.Samples || n < 0 })
}

// advance brings one row of the canvas's region up to the given number of paths.
func (s *State) advance(w *walker, canvas *trace.Canvas, row, samples int) {
	region, passes := canvas.Region, canvas.Passes
	for column := range region.Dx() {
		x, y, i := region.Min.X+column, region.Min.Y+row, row*region.Dx()+column
		pixel, sums := &s.Pixels[i], s.Sums[i*len(passes):]
		w.pixel = w.Stage.PixelSeed(x, y)
		for n := s.Rows[row]; n < samples; n++ {
			w.index = uint32(n)
			w.Stratify(w.pixel, w.index)
			sample := w.PixelSample(x, y, n)
			bounced := w.bounced(sample)
			for k, pass := range passes {
				if pass.Blends() || n == 0 {
					sums[k] = sums[k].Add(pass.Of(sample, &bounced))
				}
			}
			pixel.Alpha += sample.Alpha()
			pixel.Halves[halfOf(n)] += trace.PassBeauty.Of(sample, &bounced).Luminance()
		}
	}
	s.Rows[row] = max(s.Rows[row], samples)
}

// halfOf gives either half of a pixel's paths one run of each doubling, since a run is well spread by itself.
func halfOf(path int) int { return path >> max(bits.Len(uint(path))-2, 0) & 1 }

// Develop fills canvas with the means so far.
func (s *State) Develop(canvas *trace.Canvas) {
	width := canvas.Region.Dx()
	for i, pixel := range s.Pixels {
		each := 1 / float64(max(s.Rows[i/width], 1))
		for k, pass := range canvas.Passes {
			color := s.Sums[i*len(canvas.Passes)+k]
			if pass.Blends() {
				color = color.Scale(each)
			}
			canvas.Images[k].Set(i%width, i/width, color, pixel.Alpha*each)
		}
	}
}

// Noise estimates the root mean square of error / (luminance + 0.01) over the
// pixels, from the difference between the halves of their paths. Since the
// halves complement each other, it errs on the high side. It is +Inf before the second path.
func (s *State) Noise() float64 {
	if s.Samples < 2 {
		return math.Inf(1)
	}
	sum, width := 0.0, len(s.Pixels)/len(s.Rows)
	for i, pixel := range s.Pixels {
		n := s.Rows[i/width]
		run := 1 << (bits.Len(uint(n)) - 2)
		first, second := float64(min(n-run, 2*run)), float64(max(run, n-2*run))
		gap := (pixel.Halves[0]/first - pixel.Halves[1]/second) / (math.Abs(pixel.Halves[0]+pixel.Halves[1]) + float64(0.01*float64(n)))
		sum += float64(geom.Square(gap) * first * second)
	}
	return math.Sqrt(sum / float64(len(s.Pixels)))
}
