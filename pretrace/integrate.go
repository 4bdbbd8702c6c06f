package pretrace

import (
	"math"

	"irradia/cache"
	"irradia/internal/geom"
)

// A sighting is what one ray of a fan brought back.
type sighting struct {
	radiance geom.RGB
	nearness float64 // 1 over the distance to its first hit
}

// A reading is what a fan tells about the light at its record. All but light
// are relative to the light's own brightness.
type reading struct {
	light cache.Light
	// noise is the standard error times the 3/4 power of the number of rays,
	// which does not depend on that number where edges cause the noise.
	noise float64
	// scale is the distance over which the light's gradient or curvature changes it wholly.
	scale float64
	peak  float64 // the most that one ray adds
}

// mean returns the cosine-weighted mean of the radiance.
func (f *fan) mean(seen []sighting) (mean geom.RGB) {
	for i := range f.rays {
		mean = mean.AddScaled(seen[i].radiance, f.rays[i].share)
	}
	return mean
}

// integrate turns sightings into light with gradients. It uses them up.
// Brightness well below dark counts as black.
func (f *fan) integrate(r *cache.Record, seen []sighting, minReach, dark float64) reading {
	out := reading{light: cache.Light{Mean: f.mean(seen), U: r.Light.U, V: r.Light.V}}
	brightness := out.light.Mean.Luminance() + dark
	if !(brightness > 0) {
		out.scale = math.Inf(1)
		return out
	}
	for i := range f.rays {
		out.peak = max(out.peak, seen[i].radiance.Luminance()*f.rays[i].share)
	}
	out.peak /= brightness
	f.tilt(&out.light, r.Normal, seen)
	out.noise = f.noise(seen, dark)

	const nearest = 1.4 // least reaches: what is nearer slides no faster
	curvature := f.slideOfTargets(&out.light, seen, brightness)
	curvature += f.slideOfWalls(&out.light, seen, 1/(nearest*minReach))
	slope := geom.V(out.light.Slide[0].Luminance(), out.light.Slide[1].Luminance(), 0).Len()
	out.scale = min(brightness/slope, math.Sqrt(brightness/curvature))
	// Where the reach cannot be made short enough, a steep gradient would overshoot.
	if rise := slope * max(min(r.Reach, out.scale), minReach); rise > brightness {
		damping := brightness / rise
		out.light.Slide = [2]geom.RGB{out.light.Slide[0].Scale(damping), out.light.Slide[1].Scale(damping)}
	}
	return out
}

// tilt finds the rotational gradient. Taking the mean away leaves it unchanged,
// but spares an even surround the noise of the grazing rays.
func (f *fan) tilt(light *cache.Light, normal geom.Vec, seen []sighting) {
	const grazing = 0.15
	var u, v geom.RGB
	for i := range f.rays {
		r := &f.rays[i]
		cos := r.dir.Dot(normal)
		if cos < grazing {
			cos = grazing
		}
		excess := seen[i].radiance.Sub(light.Mean).Scale(r.share / cos)
		u, v = u.AddScaled(excess, r.dir.Dot(light.U)), v.AddScaled(excess, r.dir.Dot(light.V))
	}
	light.Tilt = [2]geom.RGB{u, v}
}

// noise estimates [reading.noise] from the steps between neighbouring rays.
func (f *fan) noise(seen []sighting, dark float64) float64 {
	mean, sum := f.mean(seen).Luminance(), 0.0
	if !(mean+dark > 0) {
		return 0
	}
	add := func(t *table, first int) {
		rays, seen := f.rays[first:], seen[first:]
		for _, w := range t.walls {
			a := float64(rays[w.a].share * (seen[w.a].radiance.Luminance() - mean))
			b := float64(rays[w.b].share * (seen[w.b].radiance.Luminance() - mean))
			sum += geom.Square(a - b)
		}
	}
	add(f.table, 0)
	for i := range f.cones {
		add(f.cones[i].table, f.cones[i].first)
	}
	// The variance is 1/6 of the sum for white noise, and about 1/20 for a clean edge.
	return math.Sqrt(sum/12) / (mean + dark) * geom.Pow(float64(len(f.table.points)), 0.75)
}

// slideOfTargets finds the translational gradient of what the cones saw, and
// takes it out of seen: the whole table's cells are too coarse for it. Each
// bright ray is treated as a small source with its target's distance and slant.
func (f *fan) slideOfTargets(light *cache.Light, seen []sighting, brightness float64) (curvature float64) {
	if len(f.cones) == 0 {
		return 0
	}
	bright := 2 * brightness
	for i := range f.rays {
		r, s := &f.rays[i], &seen[i]
		luminance := s.radiance.Luminance()
		if luminance <= bright || r.cone == 0 {
			continue
		}
		excess := s.radiance.Scale(1 - bright/luminance)
		s.radiance = s.radiance.Sub(excess)
		c := &f.cones[r.cone-1]
		pull := c.pull(r.dir).Scale(r.share)
		light.Slide[0] = light.Slide[0].AddScaled(excess, pull.Dot(light.U))
		light.Slide[1] = light.Slide[1].AddScaled(excess, pull.Dot(light.V))
		curvature += (luminance - bright) * pull.Len() / c.distance
	}
	return curvature
}

// slideOfWalls adds the translational gradient of the whole table: each wall
// moves at the speed of the nearer of its two hits, which is how occluders
// count. It returns a bound on the curvature of the luminance.
func (f *fan) slideOfWalls(light *cache.Light, seen []sighting, maxNearness float64) (curvature float64) {
	u, v := light.Slide[0], light.Slide[1]
	for _, w := range f.table.walls {
		a, b := &seen[w.a], &seen[w.b]
		nearness := a.nearness
		if b.nearness > nearness {
			nearness = b.nearness
		}
		if nearness > maxNearness {
			nearness = maxNearness
		}
		step := b.radiance.Sub(a.radiance).Scale(nearness)
		u, v = u.AddScaled(step, float64(w.flow[0])), v.AddScaled(step, float64(w.flow[1]))
		curvature += float64(math.Abs(step.Luminance()) * nearness * (math.Abs(float64(w.flow[0])) + math.Abs(float64(w.flow[1]))))
	}
	light.Slide = [2]geom.RGB{u, v}
	return curvature
}
