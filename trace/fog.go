package trace

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/scenes"
)

func (s *Scene) findHaze() bool {
	hazy := len(s.Atmosphere.Fogs)+len(s.Atmosphere.Rainbows)+len(s.Atmosphere.Media) > 0
	for i := 0; i < len(s.World.Surfaces) && !hazy; i++ {
		body := s.World.Surfaces[i].Body
		hazy = body != nil && len(body.Interior.Media) > 0
	}
	return hazy && s.Has(Volumes)
}

// Hazy reports whether a path may meet fog, rainbows or media, before it has scattered or after.
func (s *Scene) Hazy(scattered bool) bool {
	return s.hazy && (!scattered || s.PhysicalMedia() || s.Habits != nil && s.Habits.Media)
}

// HasWalks reports whether the camera may see light that only random walks find.
func (s *Scene) HasWalks() bool {
	return s.fibres || s.TrackMedia && (s.hazy || s.Settings.Subsurface != nil)
}

// A Haze is what a stretch of a ray does to the light c behind it: Light + Through × c.
type Haze struct{ Light, Through geom.RGB }

// NoHaze changes nothing.
var NoHaze = Haze{Through: geom.Grey(1)}

// Over returns the haze of h in front of another.
func (h Haze) Over(behind Haze) Haze {
	return Haze{h.Light.Add(h.Through.Mul(behind.Light)), h.Through.Mul(behind.Through)}
}

// Horizon is the length, for fog and media, of a ray that hits nothing. It is POV-Ray's, since its media show it.
const Horizon = 2e10

// Fog returns the haze of the rainbows and fogs on the first length of a path's ray, in front of another.
func (s *Scene) Fog(path *PathState, length float64, behind Haze) Haze {
	for _, bow := range s.Atmosphere.Rainbows {
		behind = rainbow(bow, path.Ray.Dir, length, path.Seed).Over(behind)
	}
	if len(s.Atmosphere.Fogs) > 0 {
		behind = fogs(&s.Atmosphere, path.Ray, length).Over(behind)
	}
	return behind
}

// veil returns the haze of a fog or rainbow that leaves the share open of the view.
func veil(color geom.RGBFT, open float64) Haze {
	open = max(open, color.Transmit)
	return Haze{color.Scale(1 - open), geom.Grey(1).Lerp(color.RGB, color.Filter).Scale(open)}
}

// fogs returns the haze of all fogs. They do not dim each other.
func fogs(atmosphere *scenes.Atmosphere, ray geom.Ray, length float64) Haze {
	all := NoHaze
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
		all = Haze{all.Light.Add(one.Light), all.Through.Mul(one.Through)}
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
func rainbow(bow *scenes.Rainbow, dir geom.Vec, length float64, seed sampling.Seed) Haze {
	cos := dir.Dot(bow.Direction)
	around := math.Abs(geom.Atan2(dir.Dot(bow.Right), dir.Dot(bow.Up)))
	if cos < 0 || around > bow.Arc || len(bow.Colors) == 0 {
		return NoHaze
	}
	across := (geom.Acos(min(cos, 1))-bow.Angle)/bow.Width + 0.5 + float64((2*seed.With(RainbowStream).Float()-1)*bow.Jitter)
	if !(across >= 0 && across <= 1) {
		return NoHaze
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
