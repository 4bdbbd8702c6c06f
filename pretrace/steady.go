package pretrace

import (
	"context"
	"maps"
	"math"
	"slices"

	"irradia/cache"
	"irradia/internal/geom"
)

// When things move, single rays gain and lose sight of them, and a record's
// light goes in small steps. A filter over the frames on both sides takes the
// steps out, and cannot lag. It is shaped like a Hann window.
var smoothing = [...]float64{6.0 / 24, 5.0 / 24, 3.0 / 24, 1.0 / 24}

const smoothingReach = len(smoothing) - 1

// records returns the last generation in the span's frame number i.
func (p *span) records(ctx context.Context, i int) (*cache.Generation, error) {
	if !p.changes.any() {
		return p.top.frozen, nil
	}
	low, high := p.unbroken(i)
	series := make([][]cache.Light, 0, high-low+1)
	for _, m := range p.moments[low : high+1] {
		lights, err := p.lightsIn(ctx, m)
		if err != nil {
			return nil, err
		}
		series = append(series, lights)
	}
	m := p.moments[i]
	p.forget(m)
	records, err := p.top.pose(ctx, m)
	if err != nil {
		return nil, err
	}
	err = m.each(ctx, len(records), func(_ *gatherer, n int) {
		records[n].Light = smoothed(series, n, i-low, p.top.sites[n].error, p.dark)
	})
	if len(p.changes.boxes) == 0 {
		return p.top.frozen.Relit(records), err
	}
	return p.top.frozen.Refreeze(records), err
}

// lightsIn gathers all top sites in a frame.
func (p *span) lightsIn(ctx context.Context, m *moment) ([]cache.Light, error) {
	if lights, ok := p.lights[m]; ok {
		return lights, nil
	}
	deep, err := p.deepLight(ctx, m)
	if err != nil {
		return nil, err
	}
	lights := make([]cache.Light, len(p.top.sites))
	if err := m.each(ctx, len(lights), func(g *gatherer, n int) { lights[n] = g.read(m, p.top.sites[n], deep).light }); err != nil {
		return nil, err
	}
	p.lights[m] = lights
	return lights, nil
}

// forget drops what frames from m on do not need.
func (p *span) forget(m *moment) {
	maps.DeleteFunc(p.lights, func(old *moment, _ []cache.Light) bool { return old.number <= m.number-smoothingReach })
	maps.DeleteFunc(p.bounced, func(old *moment, _ *deepLight) bool { return old.number < m.number })
}

// unbroken returns the frames around number i that the filter may mix with it.
func (p *span) unbroken(i int) (low, high int) {
	for low = i; low > max(i-smoothingReach, 0) && !p.breaks(low); low-- {
	}
	for high = i; high < min(i+smoothingReach, len(p.moments)-1) && !p.breaks(high+1); high++ {
	}
	return low, high
}

// breaks reports whether frame number i follows a jump, not a motion: something
// has appeared or gone, or has changed once between two stills.
func (p *span) breaks(i int) bool {
	changed := func(i int) bool { return i > 0 && i < len(p.moments) && p.moments[i].world != p.moments[i-1].world }
	return p.moments[i].cast != p.moments[i-1].cast || changed(i) && !changed(i-1) && !changed(i+1)
}

// smoothed filters record n around series[at]. A bend in its course that single
// rays cannot explain, at the given relative step, is real and stays sharp.
func smoothed(series [][]cache.Light, n, at int, step, dark float64) cache.Light {
	own := series[at][n]
	if slices.ContainsFunc(series, func(lights []cache.Light) bool { return lights[n].U == geom.Vec{} }) {
		return own
	}
	bend := 0.0
	for i := 2; i < len(series); i++ {
		bend = max(bend, math.Abs(series[i][n].Mean.Add(series[i-2][n].Mean).AddScaled(series[i-1][n].Mean, -2).Luminance()))
	}
	const leastStep, tolerated = 0.01, 4
	limit := tolerated * max(step, leastStep) * (own.Mean.Luminance() + dark)
	if !(bend < 2*limit) {
		return own
	}
	strength := min(2-bend/limit, 1)

	out := own
	mix := func(i int, weight float64) {
		other := &series[i][n]
		out.Mean = out.Mean.AddScaled(other.Mean.Sub(own.Mean), weight)
		for k := range 2 {
			out.Slide[k] = out.Slide[k].AddScaled(other.Slide[k].Sub(own.Slide[k]), weight)
			out.Tilt[k] = out.Tilt[k].AddScaled(other.Tilt[k].Sub(own.Tilt[k]), weight)
		}
	}
	// Beyond its ends the series goes on as its mirror image through the end, which keeps a trend.
	var add func(i int, weight float64)
	add = func(i int, weight float64) {
		if end := min(max(i, 0), len(series)-1); i == end || len(series) == 1 {
			mix(end, weight)
		} else {
			mix(end, 2*weight)
			add(2*end-i, -weight)
		}
	}
	for d := 1; d <= smoothingReach; d++ {
		add(at-d, strength*smoothing[d])
		add(at+d, strength*smoothing[d])
	}
	return out
}
