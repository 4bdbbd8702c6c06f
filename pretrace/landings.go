package pretrace

import (
	"context"
	"math"

	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/scout"
)

// landings returns where the light of a frame lands, its caustics included.
func (f *Frame) landings(ctx context.Context) ([]scout.Landing, error) {
	const photons = 2048
	if f.landed != nil {
		return f.landed, nil
	}
	report, err := scout.Lights(ctx, f.Scene, len(f.workers))
	if err != nil {
		return nil, err
	}
	f.landed = append([]scout.Landing{}, report.Landings...)
	if p := f.Scene.Photons(); p != nil {
		all := p.Surfaces[0].Map
		for i, step := 0, 1+all.Len()/photons; i < all.Len(); i += step {
			photon := all.At(i)
			at := trace.Vertex{Point: photon.Point, Normal: photon.Normal, Geometric: photon.Normal}
			f.landed = append(f.landed, scout.Landing{Vertex: at, Power: float64(photon.Power.Luminance() * float64(step)), Length: math.Inf(1)})
		}
	}
	return f.landed, nil
}

// connect looks at a landing from some sites. That finds what is too small for a sweep: a narrow
// beam's spot, the wall beside a lamp, or the opening through which a sky has come.
func (w *Worker) connect(f *Frame, viewers []*Site, l *scout.Landing, room geom.Box) (found brightSample) {
	const albedo = 0.7 // a guess, which only sizes the target
	for _, viewer := range viewers {
		from := viewer.in(f)
		way := l.Point.Sub(from.Point)
		distance, dir := way.Len(), way.Unit()
		if dir.Dot(from.Geometric) <= 0 || dir.Dot(l.Geometric) >= 0 {
			continue
		}
		sample := w.Tracer.Gather(&from, dir, viewer.seed)
		if math.Abs(sample.Distance-distance) > distance/100 {
			continue
		}
		found.distance, found.luminance = distance, sample.Light.Luminance()
		for i := range sample.Receivers {
			r := &sample.Receivers[i]
			found.luminance += r.Weight.Mul(w.Tracer.Emitted(&r.Vertex, viewer.seed, true)).Luminance()
		}
		formFactor := dir.Dot(from.Normal) * -dir.Dot(l.Geometric) / geom.Square(math.Pi*max(distance, viewer.minReach))
		found.weight += l.Power * albedo * formFactor / float64(len(viewers))
	}
	found.point, found.luminance, found.exact = l.Point, max(found.luminance, l.Shown), true
	if l.Sky > 0 && found.weight > 0 {
		depth := w.opening(l.Spawn(l.From), room.Size().Len())
		found.point, found.luminance = l.Point.AddScaled(l.From, depth), l.Sky
		if depth == 0 {
			found.luminance = 0
		}
	}
	// A few landings tell little of the outline, so each stands for a generous area.
	found.blur = 2 * math.Sqrt(l.Power*albedo/(math.Pi*found.luminance))
	return found
}

// nearLights returns queries at the landings of lamps, and at some of all landings, chosen by power. A shade, or
// what lies around a patch of sun, passes on the light of a whole room, and needs records that no camera asks for.
func (t *Tier) nearLights(landings []scout.Landing) (lit, bright []*query) {
	const weight, spread, choices = 0.1, 0.3, 256
	const finer = 0.1 // than the picture: light falls steeply beside a bright patch
	step, dot := 0.0, 0.0
	for i := range landings {
		if landings[i].Seen && landings[i].Sky+landings[i].Shown == 0 {
			step += float64(landings[i].Power / choices)
		}
	}
	for _, s := range t.Sites {
		dot += s.dot / float64(len(t.Sites))
	}
	due := step / 2
	for i := range landings {
		l := &landings[i]
		if l.Length > 0 && l.Length < math.MaxFloat32 {
			lit = append(lit, &query{at: l.Vertex, dot: l.Length * spread / t.MinReach, weight: weight})
		}
		if l.Seen && l.Sky+l.Shown == 0 {
			if due -= l.Power; due < 0 {
				bright, due = append(bright, &query{at: l.Vertex, dot: dot * finer}), step
			}
		}
	}
	return lit, bright
}
