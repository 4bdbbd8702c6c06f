package scenes

import "irradia/internal/geom"

// An Atmosphere is what a ray meets between objects and beyond them.
type Atmosphere struct {
	Background geom.RGBFT
}
