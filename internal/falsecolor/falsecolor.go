// Package falsecolor draws a quantity as bands of colour, with contours between them and a legend.
package falsecolor

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lucasb-eyer/go-colorful"

	"irradia/internal/geom"
)

// A Scale holds the rising values at which one band ends and the next begins.
type Scale []float64

// Parse reads TOP for a [Linear] scale, or LOW:HIGH for one of [Steps].
func Parse(text string) (Scale, error) {
	var ends []float64
	for part := range strings.SplitSeq(text, ":") {
		if x, err := strconv.ParseFloat(strings.TrimSpace(part), 64); err == nil && x >= 1e-9 && x <= 1e12 {
			ends = append(ends, x)
		}
	}
	switch colons := strings.Count(text, ":"); {
	case len(ends) == 1 && colons == 0:
		return Linear(ends[0]), nil
	case len(ends) == 2 && colons == 1 && ends[0] < ends[1]:
		return Steps(ends[0], ends[1]), nil
	}
	return nil, fmt.Errorf("got %q, want a top such as 1000, or a range above zero such as 10:20000", text)
}

// Linear returns ten even bands up to top, and one above it.
func Linear(top float64) (s Scale) {
	for i := range 10 {
		s = append(s, top*float64(i+1)/10)
	}
	return s
}

// Steps returns a scale from low to high, by way of the numbers 1, 2, 5, 10, 20 and so on.
func Steps(low, high float64) Scale {
	s := Scale{low}
	for x := roundAbove(low); x < high; x = roundAbove(x) {
		s = append(s, x)
	}
	return append(s, high)
}

// roundAbove returns the least of ..., 1, 2, 5, 10, ... that is greater than x, which must be above zero.
func roundAbove(x float64) float64 {
	for exponent := int(math.Floor(geom.Log10(x))); ; exponent++ {
		for _, digit := range [...]float64{1, 2, 5} {
			if round := float64(digit * math.Pow10(exponent)); round > x*(1+1e-9) {
				return round
			}
		}
	}
}

// Fit returns a scale of round numbers for values in a range: even, or in steps if the range is wide.
func Fit(least, greatest float64) Scale {
	const wide, mostSteps = 20, 10
	if !(greatest > 0) {
		return Linear(1)
	}
	top := roundAbove(greatest * (1 - 1e-6))
	if greatest < wide*least {
		return Linear(top)
	}
	s := Steps(roundAbove(max(least, greatest/1e5)), top)
	return s[max(len(s)-1-mostSteps, 0) : len(s)-1]
}

// Labels returns the scale's values as a legend shows them.
func (s Scale) Labels() (labels []string) {
	for _, x := range s {
		labels = append(labels, strconv.FormatFloat(x, 'g', 7, 64))
	}
	return labels
}

// Colors returns one for each band. They go from violet through green to yellow, and get lighter all the way, so that they read in grey too.
func (s Scale) Colors() (colors []color.RGBA) {
	for band := range len(s) + 1 {
		share := float64(band) / float64(len(s))
		r, g, b := colorful.Hcl(310-float64(215*share), 0.4+float64(0.4*share*share), 0.2+float64(0.72*share)).Clamped().RGB255()
		colors = append(colors, color.RGBA{r, g, b, 255})
	}
	return colors
}

func (s Scale) band(x float64) int {
	band, onEdge := slices.BinarySearch(s, x)
	if onEdge {
		band++
	}
	return band
}
