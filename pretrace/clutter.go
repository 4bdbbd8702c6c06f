package pretrace

import (
	"context"
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
)

// A clutter map marks the tiles of a picture that show leaves, grass or steep
// bumps. A record there would serve a pixel or two, so they get none and gather
// on the spot, where their own detail hides the noise.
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

// findClutter marks the tiles in which, with those around them, many points are alone.
func (m *moment) findClutter(ctx context.Context) (*clutter, error) {
	const (
		tile, tries = 1.6, 3 // in least reaches; for each tile
		share       = 0.4
	)
	if m.clutter != nil {
		return m.clutter, nil
	}
	c := &clutter{side: tile * max(m.span.top.MinReach, 5) * pixelsPerDot(m.stage)}
	c.columns = int(math.Ceil(float64(m.stage.Width) / c.side))
	rows := int(math.Ceil(float64(m.stage.Height) / c.side))
	type tally struct{ seen, alone int }
	tallies := make([]tally, c.columns*rows)
	err := m.each(ctx, len(tallies), func(g *gatherer, i int) {
		for try := range uint32(tries) {
			u := sampling.Sobol(try, sampling.Seed(i))
			pixel := geom.Vec2{X: float64((float64(i%c.columns) + u.X) * c.side), Y: float64((float64(i/c.columns) + u.Y) * c.side)}
			if at, ok := g.chiefReceiver(pixel.X, pixel.Y); ok {
				if tallies[i].seen++; !g.goesOn(&at, pixel, 2) { // as a pole or a ledge does
					tallies[i].alone++
				}
			}
		}
	})
	c.marked = make([]bool, len(tallies))
	for i := range c.marked {
		var sum tally
		for row := max(i/c.columns-1, 0); row <= min(i/c.columns+1, rows-1); row++ {
			for column := max(i%c.columns-1, 0); column <= min(i%c.columns+1, c.columns-1); column++ {
				sum.seen, sum.alone = sum.seen+tallies[row*c.columns+column].seen, sum.alone+tallies[row*c.columns+column].alone
			}
		}
		c.marked[i] = float64(sum.alone) > share*float64(max(sum.seen, 2*tries))
	}
	if err == nil {
		m.clutter = c
	}
	return c, err
}

// chiefReceiver returns the receiver that shows most at a place on the picture.
func (g *gatherer) chiefReceiver(x, y float64) (chief trace.Receiver, ok bool) {
	for _, r := range g.tracer.Probe(x, y).Receivers {
		if !ok || r.Weight.Max() > chief.Weight.Max() {
			chief, ok = r, true
		}
	}
	return chief, ok
}

// goesOn reports whether a receiver's smooth patch goes on for two dots in at
// least the given number of the picture's four directions.
func (g *gatherer) goesOn(at *trace.Receiver, pixel geom.Vec2, directions int) bool {
	const alike, slope = 0.8, 0.2
	far := float64(2 * pixelsPerDot(g.stage))
	for _, step := range [...]geom.Vec2{{Y: far}, {Y: -far}, {X: far}, {X: -far}} {
		other, ok := g.chiefReceiver(pixel.X+step.X, pixel.Y+step.Y)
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
func (c *clutter) hides(g *gatherer, pixel geom.Vec2) bool {
	if !c.at(pixel) {
		return false
	}
	at, ok := g.chiefReceiver(pixel.X, pixel.Y)
	return !ok || !g.goesOn(&at, pixel, 4)
}
