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
var smoothing = [...]float64{6.0 / 36, 5.5 / 36, 4.5 / 36, 3.25 / 36, 1.75 / 36}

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

// smoothed filters record n around series[at]. The record has the given relative
// error. It never moves much further than that, or than what is too dark to show.
func smoothed(series [][]cache.Light, n, at int, relative, dark float64) cache.Light {
	const leastError, errors, jump = 0.01, 1.5, 4
	own := &series[at][n]
	if slices.ContainsFunc(series, func(lights []cache.Light) bool { return lights[n].U == geom.Vec{} }) {
		return *own // its surface comes or goes
	}
	leeway := float64(errors*max(relative, leastError)*own.Mean.Luminance()) + tTol*dark
	bend, shift := 0.0, 0.0
	for i := 2; i < len(series); i++ {
		bend = max(bend, math.Abs(series[i][n].Mean.Add(series[i-2][n].Mean).AddScaled(series[i-1][n].Mean, -2).Luminance()))
	}
	// A bend that single rays cannot explain is real, and stays sharp.
	if !(bend < 2*jump*leeway) {
		return *own
	}
	weights := filterAt(at, len(series))
	for i := range series {
		shift += float64(weights[i] * series[i][n].Mean.Sub(own.Mean).Luminance())
	}
	strength := min(2-bend/(jump*leeway), 1, leeway/math.Abs(shift))

	out := *own
	for i := range series {
		other, weight := &series[i][n], strength*weights[i]
		out.Mean = out.Mean.AddScaled(other.Mean.Sub(own.Mean), weight)
		for k := range 2 {
			out.Slide[k] = out.Slide[k].AddScaled(other.Slide[k].Sub(own.Slide[k]), weight)
			out.Tilt[k] = out.Tilt[k].AddScaled(other.Tilt[k].Sub(own.Tilt[k]), weight)
		}
	}
	return out
}

// filterAt returns the filter's weights for a series of frames. Beyond its ends
// the series goes on as its mirror image through the end, which keeps a trend.
func filterAt(at, frames int) (weights [2*smoothingReach + 1]float64) {
	for d := -smoothingReach; d <= smoothingReach; d++ {
		i, weight := at+d, smoothing[max(d, -d)]
		for frames > 1 && (i < 0 || i >= frames) {
			end := min(max(i, 0), frames-1)
			weights[end] += 2 * weight
			i, weight = 2*end-i, -weight
		}
		weights[min(max(i, 0), frames-1)] += weight
	}
	return weights
}
var tTol=tune("tol",1)
