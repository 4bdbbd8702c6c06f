package pov

import (
	"irradia/internal/geom"
	"irradia/internal/pattern"
)

// colorsAt builds a map from rows of key, red, green and blue.
func colorsAt(rows ...[4]float64) colorMap {
	m := make(colorMap, len(rows))
	for i, row := range rows {
		m[i].Key, m[i].Value.RGB = row[0], geom.RGB{R: row[1], G: row[2], B: row[3]}
	}
	return m
}

var (
	greyColors = colorsAt([][4]float64{{0, 0, 0, 0}, {1, 1, 1, 1}}...)
	bozoColors = colorsAt([][4]float64{
		{0.4, 1, 1, 1}, {0.4, 0, 1, 0}, {0.6, 0, 1, 0}, {0.6, 0, 0, 1}, {0.8, 0, 0, 1}, {0.8, 1, 0, 0},
	}...)
	woodColors   = colorsAt([][4]float64{{0.6, 0.666, 0.312, 0.2}, {0.6, 0.4, 0.1333, 0.066}}...)
	marbleColors = colorsAt([][4]float64{{0, 0.9, 0.8, 0.8}, {0.9, 0.9, 0.08, 0.08}, {0.9, 0, 0, 0}}...)
	agateColors  = colorsAt([][4]float64{
		{0, 1, 1, 1}, {0.5, 0.95, 0.75, 0.5}, {0.5, 0.9, 0.7, 0.5}, {0.6, 0.9, 0.7, 0.4}, {0.6, 1, 0.7, 0.4}, {1, 0.6, 0.3, 0},
	}...)
	radialColors = colorsAt([][4]float64{{0, 0, 1, 1}, {0.333, 1, 1, 0}, {0.666, 1, 0, 1}, {1, 0, 1, 1}}...)
	mandelColors = colorsAt([][4]float64{
		{0.001, 0, 0, 0}, {0.001, 0, 1, 1}, {0.012, 1, 1, 0}, {0.015, 1, 0, 1}, {0.1, 0, 1, 1},
	}...)
	brickColors   = colorsAt([][4]float64{{0, 0.5, 0.5, 0.5}, {1, 0.6, 0.15, 0.15}}...)
	hexagonColors = colorsAt([][4]float64{{0, 0, 0, 1}, {1, 0, 1, 0}, {2, 1, 0, 0}}...)
	cubicColors   = colorsAt([][4]float64{{0, 1, 0, 0}, {1, 0, 1, 0}, {2, 0, 0, 1}, {3, 1, 1, 0}, {4, 0, 1, 1}, {5, 1, 0, 1}}...)
)

// defaultColors returns the map of a pigment that names none.
func defaultColors(field pattern.Field) colorMap {
	switch f := field.(type) {
	case pattern.Bozo:
		return bozoColors
	case pattern.Wood:
		return woodColors
	case pattern.Marble:
		return marbleColors
	case pattern.Agate:
		return agateColors
	case pattern.Radial:
		return radialColors
	case pattern.Brick:
		return brickColors
	case pattern.Checker, pattern.Object, pattern.Hexagon:
		return hexagonColors[:pattern.ListLength(f)]
	case pattern.Square, pattern.Triangular, pattern.Cubic:
		return cubicColors[:pattern.ListLength(f)]
	case pattern.Fractal:
		if !f.Julia && f.Magnet == 0 && f.Exponent == 2 {
			return mandelColors
		}
	}
	return greyColors
}
