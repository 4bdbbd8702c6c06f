package measure

import (
	"context"
	"math"

	"irradia/internal/geom"
	"irradia/lights/daylight"
	"irradia/trace/path"
)

// The working day, in hours, and the limits of useful daylight, in lux (Mardaljevic et al., 2012).
const (
	dayStarts, dayEnds     = 8, 18
	usefulFrom, usefulUpTo = 100, 3000
)

// A skyHour is the daylight of one working hour.
type skyHour struct {
	luminances   patches // cd/m²
	sun          geom.Vec
	direct       float64 // lux
	sunPatch     int
	sunLuminance float64 // if it were spread over its patch
}

func workingHours(year *daylight.Year) (hours []skyHour) {
	var dirs [groundPatch]geom.Vec
	var solidAngles patches
	for i := range dirs {
		dirs[i], solidAngles[i] = patchShape(i)
	}
	for _, h := range year.Hours {
		if h.Hour < dayStarts || h.Hour > dayEnds {
			continue
		}
		sky := daylight.Perez(year.Sun(h.Time), h.Time, h.Weather)
		hour, level := skyHour{sun: sky.Sun, direct: sky.Direct, sunPatch: patchOf(sky.Sun)}, 0.0
		hour.sunLuminance = sky.Direct / solidAngles[hour.sunPatch]
		for i, dir := range dirs {
			hour.luminances[i] = sky.Luminance(dir)
			level += float64(hour.luminances[i] * solidAngles[i] * dir.Y)
		}
		for i := 0; i < groundPatch && level > 0; i++ {
			hour.luminances[i] *= sky.Diffuse / level
		}
		hour.luminances[groundPatch] = daylight.GroundReflectance * sky.Global() / math.Pi
		hours = append(hours, hour)
	}
	return hours
}

// An annual is a point's daylight over the working hours of a year. All but mean are percentages of them.
type annual struct {
	mean                     float64 // lux
	autonomy                 float64
	tooLittle, useful, glare float64
	buried                   bool
}

// year traces the paths once. Only the sun, whose shadows are sharp, costs a ray for each point and hour.
func (b *building) year(ctx context.Context, points []Point, hours []skyHour, paths int, target float64) ([]annual, error) {
	results, groups := make([]annual, len(points)), neighbours(points)
	return results, b.each(ctx, len(groups), func(_ int, m *path.Meter, g int) {
		found := b.traceCoefficients(ctx, m, points, groups[g], paths)
		for member, i := range groups[g] {
			b.place(m, points[i])
			for h := range hours {
				results[i].add(b.luxAt(m, &found[member], &hours[h]), target, len(hours))
			}
			results[i].buried = results[i].mean == 0 && m.Enclosed()
		}
	})
}

func (b *building) luxAt(m *path.Meter, c *coefficients, h *skyHour) float64 {
	sum := c.all.dot(&h.luminances) + float64(c.bounced[h.sunPatch]*h.sunLuminance)
	if h.direct > 0 {
		sun := b.compass[0].Scale(h.sun.X).AddScaled(b.compass[1], h.sun.Y).AddScaled(b.compass[2], h.sun.Z)
		sum += float64(h.direct * m.Sunlit(sun).Luminance())
	}
	return sum
}

// add counts one of so many hours.
func (a *annual) add(lux, target float64, hours int) {
	percent := 100 / float64(hours)
	if a.mean += lux / float64(hours); lux >= target {
		a.autonomy += percent
	}
	switch {
	case lux < usefulFrom:
		a.tooLittle += percent
	case lux <= usefulUpTo:
		a.useful += percent
	default:
		a.glare += percent
	}
}
