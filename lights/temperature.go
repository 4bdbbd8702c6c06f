package lights

import "irradia/internal/geom"

// BlackBody returns the colour of a glowing body in linear Rec. 709, at a
// luminance of 1. What lies outside that gamut is clipped.
func BlackBody(kelvin float64) geom.RGB {
	const secondRadiation = 1.438777e7 // hc/k, in nanometre-kelvins
	var xyz geom.Vec
	for nm := 380.0; nm <= 780; nm += 5 {
		planck := 1 / (geom.Pow(nm/560, 5) * (geom.Exp(secondRadiation/(nm*kelvin)) - 1))
		xyz = xyz.AddScaled(observer(nm), planck)
	}
	color := geom.RGB{
		R: max(0, xyz.Dot(geom.V(3.2404542, -1.5371385, -0.4985314))),
		G: max(0, xyz.Dot(geom.V(-0.9692660, 1.8760108, 0.0415560))),
		B: max(0, xyz.Dot(geom.V(0.0556434, -0.2040259, 1.0572252))),
	}
	return color.Scale(1 / color.Luminance())
}

// observer returns the CIE 1931 matching functions, by the fit of Wyman, Sloan and Shirley (2013).
func observer(nm float64) geom.Vec {
	lobe := func(height, peak, below, above float64) float64 {
		if nm > peak {
			below = above
		}
		return float64(height * geom.Exp(-geom.Square((nm-peak)/below)/2))
	}
	return geom.V(
		lobe(1.056, 599.8, 37.9, 31.0)+lobe(0.362, 442.0, 16.0, 26.7)-lobe(0.065, 501.1, 20.4, 26.2),
		lobe(0.821, 568.8, 46.9, 40.5)+lobe(0.286, 530.9, 16.3, 31.1),
		lobe(1.217, 437.0, 11.8, 36.0)+lobe(0.681, 459.0, 26.0, 13.8),
	)
}
