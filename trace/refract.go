package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes"
)

// mirrored returns the reflection of b in a coat, kept above the true surface.
func (t *Tracer) mirrored(b *beam, c *coat, gain geom.RGB, weight float64) beam {
	normal := c.normal
	if film := &c.finish.Iridescence; film.Amount != 0 {
		gain = gain.Mul(t.Stage.interference(film.Amount, t.filmThickness(film), 2*math.Abs(normal.Dot(b.ray.Dir))))
	}
	dir := b.ray.Dir.Reflect(normal)
	if smooth := t.stacks.site.Normal; dir.Dot(smooth) < 0 {
		if dir.Dot(normal) < 0 {
			dir = b.ray.Dir
		}
		dir = dir.Reflect(smooth)
	}
	if dir.Dot(t.spot.Geometric) < 0 {
		dir = dir.Reflect(t.spot.Geometric)
	}
	next := t.branch(b, dir.Unit(), gain, weight)
	next.ray.Origin = t.hit.Lifted(t.spot.Geometric)
	next.level++
	next.clear, next.reflected, next.hidden = 0, true, b.hidden&scenes.NoRadiosity|scenes.NoReflection
	return next
}

// A passage is the way of a beam through one stack of layers.
type passage struct {
	top      *coat
	cover    geom.RGB // the share of light that the layers pass
	faded    geom.RGB // the share that the interior has passed, times the stack's share of the surface
	weight   float64
	from, to *material.Interior
	inside   []solid // beyond the surface
}

// transmit queues what b sees through layers that pass cover, and have the given share of the surface.
// It reports whether the beam was trapped by total reflection.
func (t *Tracer) transmit(b *beam, top *coat, cover geom.RGB, share float64, first int) (trapped bool) {
	p := passage{top: top, cover: cover, faded: geom.Grey(share), weight: b.weight * largestChannel(cover)}
	if !(p.weight >= t.Stage.Scene.Settings.Bailout) || cover.IsBlack() || !t.Stage.has(Transmission) {
		return false
	}
	crossed := solidOf(t.hit.Surface)
	if find(b.inside, crossed) >= 0 {
		p.faded = fade(crossed.interior(), t.hit.T).Scale(share)
	}
	p.faded = p.faded.Scale(1 - crossed.interior().Loss)
	p.inside = t.toggle(b.inside, crossed)
	p.from, p.to = newest(b.inside), newest(p.inside)
	bands := max(p.from.DispersionSamples, p.to.DispersionSamples)
	if in := crossed.interior(); in.Dispersion != 1 {
		bands = in.DispersionSamples
	}
	if p.from.Dispersion == p.to.Dispersion || b.dispersed || t.purpose != viewing || bands < 2 {
		return t.refract(b, &p, first)
	}
	for band := range bands {
		part := *b
		part.dispersed, part.band = true, 0.5-(float64(band)+0.5)/float64(bands)
		part.gain, part.clear = b.gain.Mul(hue(band, bands)), b.clear/float64(bands)
		trapped = t.refract(&part, &p, first) || trapped
	}
	return trapped
}

// refract bends b by Snell's law, or reports that it is totally reflected.
func (t *Tracer) refract(b *beam, p *passage, first int) (trapped bool) {
	dir, level, ratio := b.ray.Dir, b.level, p.from.IOR/p.to.IOR
	if b.dispersed && p.from.Dispersion != p.to.Dispersion {
		ratio *= geom.Pow(p.from.Dispersion/p.to.Dispersion, b.band)
	}
	if ratio != 1 {
		normal, cos := p.top.normal, -p.top.normal.Dot(dir)
		if cos < 0 {
			normal, cos = normal.Neg(), -cos
		}
		cos2 := 1 + float64(geom.Square(ratio)*(geom.Square(cos)-1))
		if !(cos2 >= 0) {
			next := t.mirrored(b, p.top, p.faded, p.weight)
			t.queue(&next, first)
			return true
		}
		dir, level = dir.Scale(ratio).AddScaled(normal, float64(ratio*cos)-math.Sqrt(cos2)).Unit(), level+1
	}
	next := t.branch(b, dir, p.faded.Mul(p.cover), p.weight)
	next.ray.Origin, next.level, next.inside = t.hit.Lifted(dir), level, p.inside
	next.clear *= p.faded.Grey() * min(math.Abs(p.cover.Grey()), 1)
	if !b.reflected {
		next.hidden |= scenes.NoImage
	}
	t.queue(&next, first)
	return false
}

// hue returns the share of white light in one of several bands, from violet to red.
// Each channel is a parabola, with a small second one for red, fitted to POV-Ray's pictures.
func hue(band, bands int) geom.RGB {
	from, to := float64(band)/float64(bands), float64(band+1)/float64(bands)
	share := func(start, end float64) float64 {
		upTo := func(x float64) float64 { return geom.Smoothstep((x - start) / (end - start)) }
		return (upTo(to) - upTo(from)) / (upTo(1) - upTo(0))
	}
	return geom.RGB{R: float64(0.04*share(-0.019, 0.176)) + float64(0.96*share(0.543, 1.022)), G: share(0.322, 0.842), B: share(-0.022, 0.537)}
}
