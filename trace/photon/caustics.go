package photon

import (
	"cmp"
	"context"
	"math"

	"irradia/internal/geom"
	"irradia/internal/photonmap"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/scout"
)

const (
	// foundPhotons is the number aimed at the targets that are found without the scene's help.
	foundPhotons = 600_000
	// unaskedPhotons are fewer, since most scenes with glass in them are not about its caustics.
	unaskedPhotons = 200_000

	causticNeighbours = 100

	// causticReach is the greatest radius of an estimate, in typical ones.
	causticReach = 3
)

// Focus returns a scene like s with the caustics that its scene or o asks for, or that its physical materials make. It
// returns s itself if there are none. It takes the photons of previous, which may be nil,
// if nothing but the camera has changed.
func Focus(ctx context.Context, s, previous *direct.Scene, o Options) (*direct.Scene, error) {
	asked := s.Settings.Caustics != nil || o.Caustics
	if !asked && !s.HasPhysical() {
		return s, nil
	}
	if !asked { // they are part of the right picture
		o.Caustics, o.Photons = true, cmp.Or(o.Photons, unaskedPhotons)
	}
	c := newCaustics(s, &o, false)
	c.rules.Paths = o.ByPaths && o.Caustics && s.Radiosity != nil
	c.fingerprint()
	if previous != nil && previous.Photons() != nil && previous.Photons().Print == c.rules.Print {
		return s.WithPhotons(previous.Photons()), nil
	}
	if s.Seed != 0 { // its photons are to be independent of the usual ones, which the scene's files hold
		c.Saved, c.SaveTo = nil, ""
	}
	if !c.load(ctx) {
		if err := c.shoot(ctx, 0); err != nil {
			return nil, err
		}
	}
	if err := c.save(); err != nil {
		return nil, err
	}
	if c.surfaces.Len()+c.media.Len() == 0 && !c.rules.Paths {
		if asked {
			o.note("no photon lands: no light reaches a surface by way of a mirror or glass that photons are aimed at")
		}
		return s, nil
	}
	c.install(1)
	if s.Bounces() > 0 && c.surfaces.Len() > 0 {
		c.rules.Coarse = photonmap.NewGrid(c.surfaces, max(c.surfaces.TypicalRadius(causticNeighbours), 0x1p-100))
	}
	return s.WithPhotons(c.rules), nil
}

// caustics are the photons that are aimed at a scene's targets.
type caustics struct {
	scenes.Caustics
	scene   *direct.Scene
	options *Options
	rules   *direct.Photons
	lights  []scenes.Light
	targets []target

	// These are the fingerprints of all that the photons depend on, but for the scene's Caustics.
	scenePrint   func() uint64
	scenePrintV1 func() uint64

	surfaces, media *photonmap.Map
	counts          trace.Counts
}

// newCaustics finds the targets. With always set, they are all mirrors and glass, whatever the scene says.
func newCaustics(s *direct.Scene, o *Options, always bool) *caustics {
	c := &caustics{scene: s, options: o, rules: &direct.Photons{Always: always}, lights: s.Lights}
	if !always { // the photon methods send the light of glowing surfaces themselves
		c.lights = s.Shining()
	}
	if said := s.Settings.Caustics; said != nil {
		c.Caustics = *said
	}
	c.rules.Optics, c.targets = newOptics(s, always || o.Caustics, always)
	c.targets = numberTargets(s, c.rules.Optics, c.targets)
	return c
}

// install hands the maps to the rules, with estimates of the given share of their usual area.
func (c *caustics) install(shrink float64) {
	read := func(m *photonmap.Map, said scenes.SearchRadius, widening float64) *photonmap.Estimator {
		e := c.options.estimator(m, cmp.Or(c.Gather, causticNeighbours), causticReach)
		e.Shrink = shrink
		if c.options.Radius == 0 {
			e.Radius = float64(cmp.Or(said.Length*widening, e.Radius) * cmp.Or(said.Factor, 1))
		}
		return e
	}
	// On surfaces alone, POV-Ray widens a search that finds too few photons.
	c.rules.Surfaces, c.rules.Media = []*photonmap.Estimator{read(c.surfaces, c.Radius, causticReach)}, nil
	if c.media.Len() > 0 {
		c.rules.Media = read(c.media, c.MediaRadius, 1)
		c.rules.Media.Flat = true // a ray sums many estimates, which smooths them
	}
}

// A pair is a light and a target for its photons.
type pair struct {
	light, target int
	share         float64 // of the photons
}

// pairs returns those that may make caustics, and the total against which their shares count.
//
// By power, a share is a compromise between photons of equal power and equal numbers. Else it is
// the area that the photons cover, over the square of the target's spacing. As in POV-Ray, the
// total then counts whole targets, however narrow the beam, and twice if they both reflect and refract.
func (c *caustics) pairs(byPower bool) (pairs []pair, total float64) {
	for i, light := range c.lights {
		source, _ := light.Emitter.(*lights.Source)
		if source != nil && source.Kind == lights.Fill || c.rules.Paths && direct.Hittable(light.Emitter) {
			continue
		}
		for j, t := range c.targets {
			ways := c.ways(&light, &t)
			if ways == 0 {
				continue
			}
			share := float64(math.Pi * geom.Square(t.ball.Radius/t.spacing))
			counted := float64(share * ways)
			if byPower {
				share = math.Sqrt(powerInto(light.Emitter, t.ball))
			} else if source != nil {
				share *= source.Coverage(t.ball)
			}
			if byPower || c.options.Photons > 0 {
				counted = share
			}
			total += counted
			if share > 0 {
				pairs = append(pairs, pair{i, j, share})
			}
		}
	}
	if byPower && !c.rules.Always {
		c.favourSmall(pairs, total)
	}
	return pairs, total
}

// favourSmall deals half of the total anew, by how brightly targets are lit and not by their size.
// Else a lake outside would take the photons of the window pane through which a room is lit.
func (c *caustics) favourSmall(pairs []pair, total float64) {
	brightness := func(p pair) float64 { return p.share / c.targets[p.target].ball.Radius }
	sum := 0.0
	for _, p := range pairs {
		sum += brightness(p)
	}
	for i, p := range pairs {
		pairs[i].share = (p.share + float64(total*(brightness(p)/sum))) / 2
	}
}

// ways returns how many of reflection and refraction a light's photons may take at a target.
func (c *caustics) ways(light *scenes.Light, t *target) float64 {
	var reflects, refracts float64
	for _, s := range t.surfaces {
		o := &c.rules.Optics[s.Index]
		if c.rules.Always || o.Reflects.Granted(light.Reflects) {
			reflects = 1
		}
		if c.rules.Always || o.Refracts.Granted(light.Refracts) {
			refracts = 1
		}
	}
	return reflects + refracts
}

// powerInto guesses the power that a light sends towards a ball. It is 0 only for a black light.
func powerInto(light lights.Light, ball lights.Ball) (power float64) {
	const pilots = 32
	var seed sampling.Seed
	for i := range uint32(pilots) {
		power += float64(size(light.Emit(ball, sampling.Shuffled(i, seed.With(0)), sampling.Sobol(i, seed.With(1))).Power) / pilots)
	}
	bounds := light.Bounds()
	dist := ball.Radius
	if bounds.Box.Finite() {
		dist = max(dist, ball.Center.Sub(bounds.Box.Center()).Len())
	}
	if source, ok := light.(*lights.Source); ok {
		power *= source.Gain(dist)
	}
	// The pilots may all have missed the edge of a beam.
	return max(power, 1e-6*size(bounds.Color)*geom.Square(ball.Radius)*light.Falloff(bounds.Beam.Axis, dist))
}

func size(c geom.RGB) float64 { return (math.Abs(c.R) + math.Abs(c.G) + math.Abs(c.B)) / 3 }

// emit returns photon number index of count that a light sends to a ball.
func emit(light *scenes.Light, ball lights.Ball, steer *scout.Aim, wide bool, index, count int, seed sampling.Seed) lights.Photon {
	place := sampling.Shuffled(uint32(index), seed.With(0))
	aim, gain := steer.Steer(sampling.Sobol(uint32(index), seed.With(1)))
	var p lights.Photon
	if s, ok := light.Emitter.(*lights.Source); ok && s.Area != nil && (wide || light.AreaPhotons) {
		p = s.EmitFromArea(ball, place, aim)
	} else {
		p = light.Emitter.Emit(ball, place, aim)
	}
	p.Power = p.Power.Scale(gain / float64(count))
	return p
}

// shoot fills the maps with the photons of one pass.
func (c *caustics) shoot(ctx context.Context, pass int) error {
	byPower := c.rules.Always || c.options.Caustics || c.Spacing == 0 && c.Count == 0
	pairs, total := c.pairs(byPower)
	count := cmp.Or(float64(c.options.Photons), c.Count)
	switch {
	case byPower:
		count = cmp.Or(count, foundPhotons)
	case count == 0:
		count = total / geom.Square(c.Spacing)
	}
	shot := 0.0
	for _, p := range pairs {
		shot += count * p.share / total
	}
	if err := c.options.fits(shot); err != nil {
		return err
	}
	b := shooting{Options: c.options, emission: newEmission(c.scene, c.lights, c.rules, 0)}
	b.keep[focused], b.keep[inMedia] = true, c.MediaSteps > 0
	for _, p := range pairs {
		t, n := &c.targets[p.target], int(math.Ceil(count*p.share/total))
		seed := sampling.Seed(c.scene.Seed<<32 + uint64(t.id)).With(uint64(p.light)).With(uint64(pass))
		spacing := c.MediaFactor * t.ball.Radius * math.Sqrt(math.Pi/float64(n))
		if !byPower {
			spacing = c.MediaFactor * t.spacing * math.Sqrt(total/count)
		}
		b.origin = c.targets[pairs[0].target].ball.Center
		b.batches = append(b.batches, batch{n, func(z *shooter, i int) {
			z.mediaSpacing, z.mediaSteps = spacing, c.MediaSteps
			photon := emit(&c.lights[p.light], t.ball, nil, c.rules.Always || c.options.Caustics, i, n, seed)
			if c.scene.Settings.Physical { // it may start on a surface, which it must not meet
				photon.Ray.Origin = photon.Ray.At(float64(0x1p-16 * t.ball.Center.Sub(photon.Ray.Origin).Len()))
			}
			z.shoot(p.light, photon, int32(p.target+1), seed.With(uint64(i)+2))
		}})
	}
	maps, err := b.run(ctx)
	c.surfaces, c.media, c.counts = maps[focused], maps[inMedia], b.counts
	return err
}
