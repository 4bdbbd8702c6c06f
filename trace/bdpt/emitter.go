package bdpt

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes/world"
	"irradia/trace"
	"irradia/trace/scout"
)

// An emitter starts paths: a light, or a glowing surface with all its proxies.
type emitter struct {
	*light
	hull    *lights.Hull // around a glowing surface
	distant bool         // its rays come from outside the scene
	aim     *scout.Aim   // of those rays
	inside  trace.MediumStack

	power  float64 // the mean of its photons'
	chance float64
}

var everywhere = lights.Ball{Radius: math.Inf(1)}

// findEmitters gives the lights their emitters. Half of all paths go by power, and half are shared out
// evenly, since a sun's power says little of how much gets into a room.
func (s *Scene) findEmitters(all []*light) {
	set, w := &s.lights, s.NewWalker()
	bySurface, total := map[*world.Surface]*emitter{}, 0.0
	var powers []float64
	for _, l := range all {
		if e, known := bySurface[l.surface]; known || !l.ordinary() || l.proxy && l.surface == nil {
			l.emitter = e
			continue
		}
		e := w.newEmitter(l)
		l.emitter = e
		if l.proxy {
			bySurface[l.surface] = e
		}
		if e != nil {
			set.emitters, powers = append(set.emitters, e), append(powers, float64(e.power*max(e.gain(set.ball.Radius/2), 0x1p-10)))
			total += powers[len(powers)-1]
		}
	}
	if len(powers) == 0 {
		return
	}
	for i := range powers {
		powers[i] += total / float64(len(powers))
	}
	set.choice = sampling.NewTable(powers)
	for i, e := range set.emitters {
		e.chance = set.choice.Share(i)
	}
}

// newEmitter measures a light's power by a few photons. It returns nil if all of them are black.
func (w *Walker) newEmitter(l *light) *emitter {
	const pilots = 64
	e := &emitter{light: l, distant: !l.Emitter.Bounds().Box.Finite()}
	if l.proxy {
		box, space := l.surface.Bounds, geom.Identity()
		if own := l.surface.Shape.Bounds(); own.Finite() && !l.surface.IsCut() {
			box, space = own, *l.surface.Transform
		}
		if e.hull = lights.NewHull(lights.BoxFacets(box, &space.Forward), geom.Grey(1)); e.hull == nil {
			return nil
		}
	}
	var start geom.Vec
	for i := range uint32(pilots) {
		seed := sampling.Seed(i).With(0)
		if p := w.emit(e, sampling.Shuffled(i, 1), sampling.Sobol(i, 2), seed.Float()); p.Power.Max() > 0 {
			e.power, start = e.power+float64(p.Power.Max()/pilots), p.Ray.Origin
		}
	}
	if !(e.power > 0 && e.power < math.Inf(1)) {
		return nil
	}
	e.inside = w.scene.MediaAt(start)
	return e
}

// gain returns the factor on a photon that has travelled dist.
func (e *emitter) gain(dist float64) float64 {
	if fading, ok := e.Emitter.(interface{ Gain(float64) float64 }); ok && !e.proxy {
		return fading.Gain(dist)
	}
	return 1
}

// emit turns random numbers into a photon, whose mean power is the emitter's.
func (w *Walker) emit(e *emitter, place, aim geom.Vec2, choice float64) lights.Photon {
	switch {
	case e.hull != nil:
		return w.emitGlow(e, e.hull.Emit(everywhere, place, aim), choice)
	case e.distant:
		return w.emitBeam(e, place, aim)
	}
	return e.Emitter.Emit(everywhere, place, aim)
}

// emitGlow starts a photon where a line crosses a glowing surface. Lines that fill a hull evenly meet
// any shape within it in proportion to its area and to the cosine, as a matte glow leaves it.
func (w *Walker) emitGlow(e *emitter, line lights.Photon, choice float64) (p lights.Photon) {
	length, hit := e.surface.Bounds.Size().Len(), &w.probeHit
	ray := geom.Ray{Origin: line.Ray.At(-2 * length), Dir: line.Ray.Dir}
	total := 0.0
	for from, crossings := 0.0, 0; crossings < trace.MaxCrossings && e.surface.Intersect(ray, from, math.Inf(1), hit); crossings++ {
		from = hit.T + hit.Margin
		for _, dir := range [2]geom.Vec{ray.Dir, ray.Dir.Neg()} {
			glow := w.probe.Glow(hit, dir.Neg())
			size := glow.MaxAbs()
			if size == 0 {
				continue
			}
			// One of the crossings and its two sides is kept, by its brightness.
			total += size
			if share := size / total; choice < share {
				choice, p.Ray, p.Power = choice/share, hit.Spawn(dir), glow.Scale(1/size)
			} else {
				choice = (choice - share) / (1 - share)
			}
		}
	}
	p.Power = p.Power.Scale(total * line.Power.G / 2) // each line leaves the hull both ways
	return p
}

// density returns that of an emitter's paths along a ray that ends at p, per steradian and per unit of area
// across it. For a delta it is per unit of area alone. The emitter, which may be nil, sends radiance along it from dist.
//
// Lights send photons of about equal power, so their density follows from the radiance.
func (s *Scene) density(e *emitter, p, dir geom.Vec, dist float64, radiance geom.RGB) float64 {
	switch {
	case e == nil:
		return 0
	case e.hull != nil:
		return e.chance / (math.Pi * e.hull.Area())
	}
	if ball, ok := e.lamp.(*lights.Sphere); ok && p.Sub(ball.Center).Len2() <= geom.Square(ball.Radius) {
		return 0
	}
	density := e.chance * radiance.Max() / (e.power * e.gain(dist))
	if e.distant {
		density *= s.beamDensity(e, p, dir)
	}
	if !(density > 0) {
		return 0
	}
	return density
}
