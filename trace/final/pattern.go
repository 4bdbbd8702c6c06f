package final

import (
	"math"

	"irradia/internal/geom"
)

// hull is the number of a pattern's first places that enclose the rest. A straight edge that misses them misses all.
const hull = 4

// patterns are the places within a pixel that rays take. They are fixed, so that edges hold still and free of noise.
type patterns struct {
	scouts []geom.Vec2 // to find out whether a pixel holds more than its first ray saw
	edge   []geom.Vec2
	fine   []geom.Vec2 // beside something far brighter
	dense  []geom.Vec2 // for lights that are smaller than a pixel
}

func newPatterns(samples int) patterns {
	side := max(int(math.Ceil(math.Sqrt(float64(samples)))), 2)
	return patterns{scouts: turnedGrid(side / 2), edge: turnedGrid(side), fine: turnedGrid(max(side, min(2*side, 32))), dense: turnedGrid(max(side, min(4*side, 32)))}
}

// turnedGrid returns side² places, one in each of as many columns and rows. Each is the farthest from those before it.
func turnedGrid(side int) []geom.Vec2 {
	n := side * side
	places, gaps := make([]geom.Vec2, n), make([]int, n)
	cells := make([][2]int, n)
	for k := range cells {
		i, j := k%side, k/side
		cells[k], gaps[k] = [2]int{i*side + j, j*side + side - 1 - i}, math.MaxInt
	}
	next := 0
	for k := range places {
		at := cells[next]
		places[k] = geom.Vec2{X: (float64(at[0]) + 0.5) / float64(n), Y: (float64(at[1]) + 0.5) / float64(n)}
		for i, cell := range cells {
			dx, dy := cell[0]-at[0], cell[1]-at[1]
			gaps[i] = min(gaps[i], dx*dx+dy*dy)
		}
		for i, gap := range gaps {
			if gap > gaps[next] {
				next = i
			}
		}
	}
	return places
}

// within returns a place of a pattern in the pixel (x, y).
func within(x, y int, place geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: float64(x) + place.X, Y: float64(y) + place.Y}
}

// goldenShift returns the n-th of a row of numbers from 0 to 1, of which any few in a row are well spread.
func goldenShift(n int) float64 { return float64(float64(uint32(n)*0x9e3779b9) * 0x1p-32) }
