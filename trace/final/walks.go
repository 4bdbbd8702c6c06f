package final

import (
	"math"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/whitted"
)

// How far, in pixels, neighbours share the light of their walks.
const (
	walkReach  = 6
	hairReach  = 9
	mistReach  = 14 // in media that are thin beside a pixel
	shaftReach = 2  // what media scatter once has the edges of its shadows
)

const (
	defaultWalks = 8
	unsharedGain = 4 // a pixel that cannot share its walks takes so many times more
)

// walksMargin returns the greatest reach in a scene.
func walksMargin(scene *trace.Scene) int {
	if scene.Hazy(false) {
		return mistReach
	}
	if scene.HasFibres() {
		return hairReach
	}
	return walkReach
}

// A walkPool is the light of the walks around a pixel, with their albedo divided out.
type walkPool struct {
	kind             int
	like             whitted.Estimate // for which it was made
	direct, indirect geom.RGB
	enough           bool
}

// walkPools are those of the pixel under way.
type walkPools struct {
	*grid
	scene *trace.Scene
	x, y  int
	made  []walkPool
}

func (p *walkPools) start(x, y int) { p.x, p.y, p.made = x, y, p.made[:0] }

// Fill implements [whitted.Neighbours].
func (p *walkPools) Fill(kind int, e *whitted.Estimate) bool {
	made := p.of(kind, e)
	if made.enough {
		e.Direct, e.Indirect = made.direct.Mul(e.Albedo), made.indirect.Mul(e.Albedo)
	}
	return made.enough
}

// of returns a pool of the first samples whose walks start where those of an estimate do.
func (p *walkPools) of(kind int, e *whitted.Estimate) *walkPool {
	const enough = 4 // samples
	slack := float64(0.25*e.Spread) + float64(3*walkReach*p.scene.Footprint(e.Distance))
	for i := range p.made {
		if made := &p.made[i]; made.kind == kind && alike(e, &made.like, slack) > 0.5 {
			return made
		}
	}
	reach, directReach := walkReach, walkReach
	switch kind {
	case whitted.InHair:
		reach = hairReach
	case whitted.InMedia:
		reach, directReach = int(geom.Clamp(e.Spread/(2*p.scene.Footprint(e.Distance)), walkReach, mistReach)), shaftReach
	}
	var direct, directAlbedo, indirect, albedo geom.RGB
	total := 0.0
	for row := max(p.y-reach, p.area.Min.Y); row <= min(p.y+reach, p.area.Max.Y-1); row++ {
		for column := max(p.x-reach, p.area.Min.X); column <= min(p.x+reach, p.area.Max.X-1); column++ {
			pixels2, walked := (column-p.x)*(column-p.x)+(row-p.y)*(row-p.y), p.at(column, row).walked
			if walked == nil || pixels2 >= reach*(reach+1) || walked[kind].Albedo.IsBlack() {
				continue
			}
			other := &walked[kind]
			like := alike(e, other, slack)
			weight := float64(like * nearness(pixels2, reach))
			indirect, albedo, total = indirect.AddScaled(other.Indirect, weight), albedo.AddScaled(other.Albedo, weight), total+weight
			weight = float64(like * nearness(pixels2, directReach))
			direct, directAlbedo = direct.AddScaled(other.Direct, weight), directAlbedo.AddScaled(other.Albedo, weight)
		}
	}
	p.made = append(p.made, walkPool{kind, *e, direct.Over(directAlbedo), indirect.Over(albedo), total >= enough && !directAlbedo.IsBlack()})
	return &p.made[len(p.made)-1]
}

// nearness falls from 1 to 0 as the square of a distance grows to just beyond that of a reach.
func nearness(pixels2, reach int) float64 { return max(1-float64(pixels2)/float64(reach*(reach+1)), 0) }

// alike falls from 1 to 0 as the starts of two walks move apart in depth by slack, or turn by 45°.
func alike(a, b *whitted.Estimate, slack float64) float64 {
	return max(1-geom.Square((a.Distance-b.Distance)/slack)-a.Axis.Sub(b.Axis).Len2()/(2-math.Sqrt2), 0)
}

// keepWalks copies a sample's estimates, and returns the sum of their light.
func (s *sample) keepWalks(walked *whitted.Estimates) (light geom.RGB) {
	if s.walked == nil {
		s.walked = new(whitted.Estimates)
	}
	*s.walked = *walked
	for i := range walked {
		light = light.Add(walked[i].Direct).Add(walked[i].Indirect)
	}
	return light
}

// withSharedWalks returns a pixel's first sample, or a copy of it, with the light of its walks pooled.
// Until the next pixel, further samples take theirs from the pools too.
func (w *worker) withSharedWalks(x, y int, first *sample) *sample {
	if !w.sharesWalks {
		return first
	}
	w.walkPools.start(x, y)
	w.still.Neighbours = &w.walkPools
	s := w.asCentre(first)
	for kind := range s.walked {
		own := &s.walked[kind]
		if own.Albedo.IsBlack() {
			continue
		}
		made := w.walkPools.of(kind, own)
		shift := trace.Sample{Light: made.direct.Mul(own.Albedo).Sub(own.Direct), Indirect: made.indirect.Mul(own.Albedo).Sub(own.Indirect)}
		s.color = s.color.Add(trace.PassBeauty.Of(&shift))
		for i, pass := range w.passes[:len(s.passes)] {
			if pass == trace.PassBeauty || pass == trace.PassDirect || pass == trace.PassIndirect {
				s.passes[i] = s.passes[i].Add(pass.Of(&shift))
			}
		}
	}
	return s
}
