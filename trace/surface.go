package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes"
)

// A coat is one layer of a texture at one point.
type coat struct {
	finish *material.Finish
	color  geom.RGB
	normal geom.Vec // bumped, and facing the ray
	cover  geom.RGB // the share of its light that gets through the layers above
	body   geom.RGB // cover × opacity × color
}

// shadeSurface adds the light of t.hit as b sees it, and queues the beams that go on from there.
func (t *Tracer) shadeSurface(b *beam) {
	s, hit, ts := t.Stage, &t.hit, &t.stacks
	t.spot = spot{
		Point: hit.Point, Geometric: hit.Normal, Margin: hit.Margin,
		Surface: hit.Surface, Gather: t.purpose == gathering, Seed: b.seed,
	}
	if hit.Normal.Dot(b.ray.Dir) > 0 {
		t.spot.Geometric = hit.Normal.Neg()
	}
	ts.resolve(s.World, hit, b.ray.Dir)
	t.coats = t.coats[:0]
	first := len(t.pending)
	for i := range ts.shares {
		t.layCoats(b, &ts.shares[i], first)
	}
	if len(t.coats) == 0 {
		return
	}
	t.spot.Normal = t.coats[0].normal
	if !s.has(Lighting) {
		t.emit(b, t.coats[0].color)
		return
	}
	var glow, albedo geom.RGB
	for i := range t.coats {
		c := &t.coats[i]
		glow, albedo = glow.Add(c.body.Mul(s.glowOf(c.finish))), albedo.AddScaled(c.body, c.finish.Diffuse)
	}
	if b.crossings == 0 {
		t.out.Normal, t.out.Albedo = t.spot.Normal, albedo
		if t.purpose == gathering {
			glow = glow.Scale(s.unsampled(hit.Surface))
		}
	}
	if s.Radiosity != nil {
		t.receive(b, ts.site.Normal, albedo)
	}
	if t.purpose != probing {
		t.inside = b.inside
		t.emit(b, glow.Add(t.lightCoats(b, albedo)))
		t.inside = nil
	}
}

// layCoats goes down one stack of layers until no light gets further. Beams queued since first left the same hit.
func (t *Tracer) layCoats(b *beam, share *material.Share, first int) {
	s, site := t.Stage, &t.stacks.site
	top, cover, bailout := len(t.coats), geom.Grey(1), s.Scene.Settings.Bailout
	mirrors := false
	for i := 0; i < len(share.Layers) && (i == 0 || math.Abs(cover.Grey()) > bailout); i++ {
		layer, normal := &share.Layers[i], site.Normal
		if layer.Normal != nil && s.has(Bumps) {
			normal = share.Normal(layer, site)
		}
		color, f := share.Color(layer, site, normal), layer.Finish
		if layer.Quick != nil && !s.has(Patterns) {
			color = *layer.Quick
		}
		shown := cover.Scale(share.Weight)
		t.coats = append(t.coats, coat{f, color.RGB, normal, shown, shown.Mul(color.RGB).Scale(s.opacity(color))})
		cover = cover.Mul(passing(color))
		if f.Reflects() && s.has(Reflection) {
			mirrors = true
			if f.ConserveEnergy && !cover.IsBlack() {
				kept := geom.Grey(1).Sub(t.reflectance(b, &t.coats[len(t.coats)-1]))
				cover = cover.Mul(geom.RGB{R: min(kept.R, 1), G: min(kept.G, 1), B: min(kept.B, 1)})
			}
		}
	}
	if cover.IsBlack() && !mirrors || len(t.coats) == top ||
		b.level >= s.Scene.Settings.MaxTraceLevel || b.crossings >= maxCrossings {
		return
	}
	trapped := t.transmit(b, &t.coats[top], cover, share.Weight, first)
	for i := top; i < len(t.coats) && mirrors; i++ {
		if c := &t.coats[i]; c.finish.Reflects() && (!trapped || c.normal != t.coats[top].normal) {
			t.reflectCoat(b, c, share.Weight, first)
		}
	}
}

// receive lists the sides of t.spot that reflect indirect light.
func (t *Tracer) receive(b *beam, smooth geom.Vec, albedo geom.RGB) {
	at := &t.spot
	normal := smooth
	if t.Stage.Radiosity.Normal {
		normal = at.Normal
	}
	var back geom.RGB
	for i := range t.coats {
		back = back.AddScaled(t.coats[i].body, t.coats[i].finish.BackDiffuse)
	}
	// Mirrors and glass list many faint receivers, each of which would cost a lookup.
	faint := 0.0
	if b.crossings > 0 && !t.Stage.Exact {
		faint = 1.0 / 1024
	}
	for side, color := range [2]geom.RGB{albedo, back} {
		if weight := b.gain.Mul(color); weight.Max() > faint {
			sign := float64(1 - 2*side)
			*t.out.newReceiver() = Receiver{
				Point: at.Point, Normal: normal.Scale(sign), Geometric: at.Geometric.Scale(sign), Margin: at.Margin,
				Dir: b.ray.Dir, Surface: at.Surface, Weight: weight, Distance: b.distance + t.hit.T,
			}
		}
	}
}

// lightCoats returns the direct light that the coats send along b.
func (t *Tracer) lightCoats(b *beam, albedo geom.RGB) (sum geom.RGB) {
	at := &t.spot
	twoSided := at.Surface.Flags&scenes.DoubleIlluminate != 0
	plain, diffuse, glossy := !twoSided, false, false
	at.Behind = twoSided
	for i := range t.coats {
		c := &t.coats[i]
		f := c.finish
		if t.translucent(c) {
			sum = sum.AddScaled(c.body.Mul(t.scatteredIrradiance(b, c)), f.Diffuse)
			c.body, plain = geom.RGB{}, false
		}
		shiny := t.purpose == viewing && hasHighlights(f)
		if c.body.IsBlack() && !shiny {
			continue
		}
		diffuse, glossy = diffuse || !c.body.IsBlack() && (f.Diffuse != 0 || f.BackDiffuse != 0), glossy || shiny
		plain = plain && !shiny && lambertian(f) && c.normal == at.Normal
		at.Behind = at.Behind || f.BackDiffuse != 0 || c.normal != at.Normal
	}
	sources := &t.Stage.lighting.lights
	switch {
	case !diffuse && !glossy:
		return sum
	case plain:
		return albedo.Mul(t.irradiance(at))
	case !diffuse:
		sources = t.glinting(b)
	}
	lights := t.incidentsOf(sources, at)
	for i := range t.coats {
		sum = sum.Add(t.lightCoat(b, &t.coats[i], lights, twoSided))
	}
	return sum
}

// glinting returns the lights that may make a highlight on the coats. On clear
// glass and metal few do, and the rest need no shadow rays.
func (t *Tracer) glinting(b *beam) *rig {
	all, few := &t.Stage.lighting.lights, t.few.each[:0]
	for i := range all.each {
		s := all.each[i].source
		shines := s == nil || s.Area != nil && s.Area.Illumination
		for j := 0; j < len(t.coats) && !shines; j++ {
			toLight, _ := s.Toward(t.spot.Point)
			shines = highlight(t.coats[j].finish, t.coats[j].normal, b.ray.Dir, toLight) != 0
		}
		if shines {
			few = append(few, all.each[i])
		}
	}
	t.few = *all
	t.few.each = few
	return &t.few
}
