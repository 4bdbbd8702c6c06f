package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
)

// air tells which rays may meet fog, rainbows or media.
type air struct {
	viewed, gathered bool
	spotlights       []fixture // if not nil, no other light reaches media
}

func (s *Stage) newAir() air {
	atmosphere := &s.Scene.Atmosphere
	hazy := len(atmosphere.Fogs)+len(atmosphere.Rainbows)+len(atmosphere.Media) > 0
	for i := 0; i < len(s.World.Surfaces) && !hazy; i++ {
		body := s.World.Surfaces[i].Body
		hazy = body != nil && len(body.Interior.Media) > 0
	}
	hazy = hazy && s.has(Volumes)
	return air{viewed: hazy, gathered: hazy && s.Radiosity != nil && s.Radiosity.Media}
}

// hazy reports whether the sample under way may meet fog, rainbows or media.
func (t *Tracer) hazy() bool {
	return t.purpose == viewing && t.Stage.air.viewed || t.purpose == gathering && t.Stage.air.gathered
}

// A haze is what a stretch of a ray does to the light c behind it: light + through × c.
type haze struct{ light, through geom.RGB }

var noHaze = haze{through: geom.Grey(1)}

// over returns the haze of h in front of another.
func (h haze) over(behind haze) haze {
	return haze{h.light.Add(h.through.Mul(behind.light)), h.through.Mul(behind.through)}
}

// horizon is the length, for fog and media, of a ray that hits nothing. It is POV-Ray's, since its media show it.
const horizon = 2e10

// hazeAlong returns the haze on the first length of a beam.
func (t *Tracer) hazeAlong(b *beam, length float64) haze {
	atmosphere, h := &t.Stage.Scene.Atmosphere, noHaze
	if math.IsInf(length, 1) {
		length = horizon
	}
	if t.volume.fillWithBodies(b.inside) {
		h = t.scatter(b, length)
	}
	if t.volume.fill(atmosphere.Media) {
		h = t.scatter(b, length).over(h)
	}
	for _, bow := range atmosphere.Rainbows {
		h = rainbow(bow, b.ray.Dir, length, b.seed).over(h)
	}
	if len(atmosphere.Fogs) > 0 {
		h = fogs(atmosphere, b.ray, length).over(h)
	}
	return h
}

// dimming returns the share of light that gets along a stretch of a shadow ray.
func (t *Tracer) dimming(ray geom.Ray, length float64, inside []solid, endsAtSurface, withAtmosphere bool) geom.RGB {
	atmosphere, through := &t.Stage.Scene.Atmosphere, geom.Grey(1)
	if math.IsInf(length, 1) {
		length = horizon
	}
	if endsAtSurface && t.shade.fillWithBodies(inside) {
		through = t.shade.dimming(ray, length)
	}
	if !withAtmosphere {
		return through
	}
	if t.shade.fill(atmosphere.Media) {
		through = through.Mul(t.shade.dimming(ray, length))
	}
	return through.Mul(fogs(atmosphere, ray, length).through)
}

// veil returns the haze of a fog or rainbow that leaves the share open of the view.
func veil(color geom.RGBFT, open float64) haze {
	open = max(open, color.Transmit)
	return haze{color.Scale(1 - open), geom.Grey(1).Lerp(color.RGB, color.Filter).Scale(open)}
}

// fogs returns the haze of all fogs. They do not dim each other.
func fogs(atmosphere *scenes.Atmosphere, ray geom.Ray, length float64) haze {
	all := noHaze
	for _, fog := range atmosphere.Fogs {
		if fog.Distance == 0 {
			continue
		}
		depth := length / fog.Distance
		if churn := fog.Turbulence; churn != nil {
			thinning := churn.Scalar(ray.At(length/2).Mul(churn.Amount), atmosphere.Noise) * fog.TurbulenceDepth
			depth *= 1 - float64(geom.Exp(-depth)*min(thinning, 1))
		}
		if fog.Ground {
			start := (ray.Origin.Dot(fog.Up) - fog.Offset) / fog.Altitude
			depth *= meanGroundDensity(start, start+ray.Dir.Dot(fog.Up)*length/fog.Altitude)
		}
		one := veil(fog.Color, geom.Exp(-depth))
		all = haze{all.light.Add(one.light), all.through.Mul(one.through)}
	}
	return all
}

// meanGroundDensity averages, between two heights, the density that is 1 below 0 and 1/(1+y²) above.
func meanGroundDensity(a, b float64) float64 {
	if math.Abs(b-a) < 1e-6 {
		return 1 / (1 + geom.Square(max(a, 0)))
	}
	integral := func(y float64) float64 {
		if y <= 0 {
			return y
		}
		return geom.Atan(y)
	}
	return (integral(b) - integral(a)) / (b - a)
}

// rainbow returns the haze of a rainbow for a ray along dir.
func rainbow(bow *scenes.Rainbow, dir geom.Vec, length float64, seed sampling.Seed) haze {
	cos := dir.Dot(bow.Direction)
	around := math.Abs(geom.Atan2(dir.Dot(bow.Right), dir.Dot(bow.Up)))
	if cos < 0 || around > bow.Arc || len(bow.Colors) == 0 {
		return noHaze
	}
	across := (geom.Acos(min(cos, 1))-bow.Angle)/bow.Width + 0.5 + float64((2*seed.With(rainbowStream).Float()-1)*bow.Jitter)
	if !(across >= 0 && across <= 1) {
		return noHaze
	}
	i, next := bow.Colors.Find(across)
	color := bow.Colors[i].Value
	if next > 0 {
		other := bow.Colors[i+1].Value
		color = geom.RGBFT{
			RGB:    color.Lerp(other.RGB, next),
			Filter: geom.Lerp(color.Filter, other.Filter, next), Transmit: geom.Lerp(color.Transmit, other.Transmit, next),
		}
	}
	if around > bow.Falloff {
		color.Transmit = geom.Lerp(color.Transmit, 1, geom.Smoothstep((around-bow.Falloff)/(bow.Arc-bow.Falloff)))
	}
	// Unlike a fog's, a rainbow's filter fades with it.
	open := max(geom.Exp(-length/bow.Distance), color.Transmit)
	color.Filter *= 1 - open
	return veil(color, open)
}

// Streams of a beam's seed.
const (
	rainbowStream = 1<<33 + iota
	mediaStream
	subsurfaceStream
)
