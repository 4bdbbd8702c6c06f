package pretrace

import (
	"context"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
)

const (
	// dotsAcross and dotsDown are the size at which a dot is a pixel.
	dotsAcross, dotsDown = 640, 360

	// probesPerReach is how many probes of the finest pass span the least reach.
	probesPerReach = 3
)

// The passes that [tier.cover] does not count. Each pass has its own jitter.
const (
	checkPass = -1 - iota
	spreadPass
	glancePass
)

// pixelsPerDot grows with the picture, so that nine times the pixels take about twice the records.
func pixelsPerDot(stage *trace.Stage) float64 {
	const fewest = 0.6 // the probes of the finest pass are then a pixel apart
	return max(geom.Pow(float64(stage.Width*stage.Height)/(dotsAcross*dotsDown), 0.3), fewest)
}

// look probes the picture, through mirrors and glass, on a jittered grid with the given step
// in dots. Only the pass that places no sites on what it sees looks into clutter.
func (m *moment) look(ctx context.Context, step float64, pass int, keep func(*probe) bool) (kept []*probe, all int, err error) {
	clutter, err := m.findClutter(ctx)
	if err != nil {
		return nil, 0, err
	}
	perDot := pixelsPerDot(m.stage)
	width, height := float64(m.stage.Width), float64(m.stage.Height)
	columns, rows := int(math.Ceil(width/(step*perDot))), int(math.Ceil(height/(step*perDot)))
	byRow := make([][]*probe, rows)
	err = m.each(ctx, rows, func(g *gatherer, row int) {
		for column := range columns {
			jitter := sampling.Seed(pass).With(uint64(row)).With(uint64(column)).Vec2()
			pixel := geom.Vec2{X: (float64(column) + jitter.X) * width / float64(columns), Y: (float64(row) + jitter.Y) * height / float64(rows)}
			if pass != spreadPass && clutter.hides(g, pixel) {
				continue
			}
			sample := g.tracer.Probe(pixel.X, pixel.Y)
			for i := range sample.Receivers {
				at := &sample.Receivers[i]
				g.probe = probe{at: *at, dot: dotAt(m.stage, at) * perDot, demand: 1}
				if g.probe.dot > 0 && g.probe.dot < math.MaxFloat32 && keep(&g.probe) {
					byRow[row] = append(byRow[row], new(g.probe))
				}
			}
		}
	})
	return slices.Concat(byRow...), rows * columns, err
}

// dotAt is the side of the square of surface that a pixel shows. A faint
// reflection counts as seen from further away.
func dotAt(stage *trace.Stage, at *trace.Receiver) float64 {
	const grazing, dim = 0.05, 0.1
	facing := max(math.Abs(at.Geometric.Dot(at.Dir)), grazing)
	return stage.Footprint(at) / math.Sqrt(facing*geom.Clamp(at.Weight.Max()/dim, 1.0/16, 1))
}

// cover runs passes over the picture, from sites coarsest dots apart down to
// those that the least reach needs, until the tier's records serve every probe.
func (t *tier) cover(ctx context.Context, m *moment, coarsest, leastReach float64) error {
	const lastRounds = 3
	closest, finestStep := leastReach*0.5, t.MinReach/probesPerReach
	for pass, spacing := 0, coarsest; ; pass, spacing = pass+1, spacing/2 {
		step, rounds := max(spacing*0.7, finestStep), 1
		if spacing < closest*1.5 {
			spacing, step, rounds = closest, finestStep, lastRounds
		}
		bare, _, err := m.look(ctx, step, pass, func(p *probe) bool { return !t.covers(p) })
		for round := 0; round < rounds && err == nil && len(bare) > 0; round++ {
			bare, err = t.wave(ctx, m, bare, spacing)
		}
		if err != nil || spacing == closest {
			return err
		}
	}
}

// mostlyCovers reports whether a glance at the picture finds fit records nearly everywhere.
func (t *tier) mostlyCovers(ctx context.Context, m *moment) (bool, error) {
	const bareShare = 0.004
	bare, all, err := m.look(ctx, t.MinReach*1.5, checkPass, func(p *probe) bool {
		return !t.coversBy(p, t.Coverage/8)
	})
	return float64(len(bare)) <= bareShare*float64(all), err
}
