package pretrace

import (
	"context"
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace/whitted"
)

// A clutter map marks the tiles of a picture that show leaves, grass or steep
// bumps. A record there would serve a pixel or two, so they get none and gather
// at each pixel, where their own detail hides the noise.
type clutter struct {
	side    float64 // of a tile, in pixels
	columns int
	marked  []bool
}

func (c *clutter) at(pixel geom.Vec2) bool {
	column := min(max(int(pixel.X/c.side), 0), c.columns-1)
	row := min(max(int(pixel.Y/c.side), 0), len(c.marked)/c.columns-1)
	return c.marked[row*c.columns+column]
}

// findClutter marks the tiles in which, with their neighbours, many points lie on no smooth patch.
func (f *Frame) findClutter(ctx context.Context, minReach float64) (*clutter, error) {
	const (
		tile, tries = 1.6, 3 // the side of a tile, over minReach; samples in each
		share       = 0.6
	)
	if f.clutter != nil {
		return f.clutter, nil
	}
	c := &clutter{side: tile * max(minReach, 5) * pixelsPerDot(f.Scene)}
	c.columns = int(math.Ceil(float64(f.Scene.Width) / c.side))
	rows := int(math.Ceil(float64(f.Scene.Height) / c.side))
	type tally struct{ seen, isolated int }
	tallies := make([]tally, c.columns*rows)
	err := f.Each(ctx, len(tallies), func(w *Worker, i int) {
		for try := range uint32(tries) {
			u := sampling.Sobol(try, sampling.Seed(i))
			pixel := geom.Vec2{X: float64((float64(i%c.columns) + u.X) * c.side), Y: float64((float64(i/c.columns) + u.Y) * c.side)}
			if at, ok := w.mainReceiver(pixel.X, pixel.Y); ok {
				tallies[i].seen++
				if !w.patchExtends(&at, pixel, 2) { // a pole or a ledge goes on in two
					tallies[i].isolated++
				}
			}
		}
	})
	c.marked = make([]bool, len(tallies))
	for i := range c.marked {
		var sum tally
		for row := max(i/c.columns-1, 0); row <= min(i/c.columns+1, rows-1); row++ {
			for column := max(i%c.columns-1, 0); column <= min(i%c.columns+1, c.columns-1); column++ {
				sum.seen, sum.isolated = sum.seen+tallies[row*c.columns+column].seen, sum.isolated+tallies[row*c.columns+column].isolated
			}
		}
		c.marked[i] = float64(sum.isolated) > share*float64(max(sum.seen, 2*tries))
	}
	if err == nil {
		f.clutter = c
	}
	return c, err
}

// mainReceiver returns the receiver that shows most at a place on the picture.
func (w *Worker) mainReceiver(x, y float64) (main whitted.Receiver, ok bool) {
	for _, r := range w.Tracer.Probe(x, y).Receivers {
		if !ok || r.Weight.Max() > main.Weight.Max() {
			main, ok = r, true
		}
	}
	return main, ok
}

// patchExtends reports whether a receiver's smooth patch goes on for two dots in at
// least the given number of the picture's four directions.
func (w *Worker) patchExtends(at *whitted.Receiver, pixel geom.Vec2, directions int) bool {
	const alike, slope = 0.8, 0.2
	far := float64(2 * pixelsPerDot(w.Scene))
	for _, step := range [...]geom.Vec2{{Y: far}, {Y: -far}, {X: far}, {X: -far}} {
		other, ok := w.mainReceiver(pixel.X+step.X, pixel.Y+step.Y)
		way := other.Point.Sub(at.Point).Unit()
		if ok && other.Normal.Dot(at.Normal) > alike && math.Abs(way.Dot(other.Geometric.Add(at.Geometric))) < 2*slope {
			if directions--; directions == 0 {
				return true
			}
		}
	}
	return false
}

// hides reports whether a place on the picture is cluttered, and no wall or floor shows through.
func (c *clutter) hides(w *Worker, pixel geom.Vec2) bool {
	if !c.at(pixel) {
		return false
	}
	at, ok := w.mainReceiver(pixel.X, pixel.Y)
	return !ok || !w.patchExtends(&at, pixel, 4)
}
