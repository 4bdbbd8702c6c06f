package whitted_test

import (
	"fmt"
	"math"
	"testing"

	"irradia/internal/geom"
	"irradia/scenes"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/tracetest"
	"irradia/trace/whitted"
)

const (
	container = " hollow pigment { rgbt 1 } "
	// Between 0 and 1 along z, its mean is 1.
	ramp = "density { gradient z color_map { [0 rgb 0] [1 rgb 2] } }"
)

// walked returns the mean of some samples in the middle of a scene with physical media, which has no surface that reflects.
func walked(t *testing.T, source string, bounces, samples int) (mean geom.RGB) {
	t.Helper()
	read := tracetest.Scene(t, source, trace.Options{}).Scene
	read.TrackMedia, read.Radiosity = true, &scenes.Radiosity{Bounces: bounces}
	tracer := whitted.NewTracer(direct.NewScene(trace.NewScene(read.Scene, read.Options, nil), direct.Options{}))
	tracer.Walks = 256
	for i := range samples {
		c := tracer.Scene.SampleAt(0.5, 0.5, tracer.Scene.PixelSeed(0, i))
		c.Index = i
		mean = mean.AddScaled(trace.PassBeauty.Of(&tracer.Camera(&c).Sample), 1/float64(samples))
	}
	return mean
}

// Van de Hulst, Multiple Light Scattering (1980), as quoted by Wang, Jacques and Zheng (1995): a slab of
// optical thickness 2, albedo 0.9 and g = 0.75, lit head-on. By reciprocity that is what shows head-on under an even sky.
func TestSlabMatchesVanDeHulst(t *testing.T) {
	const source = tracetest.Needle + `box { <-1e3, -1e3, 0>, <1e3, 1e3, 1> ` + container + `interior { media { absorption .2 scattering { 5, 1.8 eccentricity .75 } %s } } }
		plane { z, %d hollow pigment { rgb 1 } finish { diffuse 0 emission 1 } }`
	for _, c := range []struct {
		density       string
		side, samples int
		want          float64
	}{{"", -6, 400, 0.09739}, {"", 2, 60, 0.66096}, {ramp, 2, 60, 0.66096}} {
		got := walked(t, fmt.Sprintf(source, c.density, c.side), trace.MaxBounces, c.samples)
		tracetest.WantColor(t, fmt.Sprintf("%q lit from z = %d", c.density, c.side), got, geom.Grey(c.want), 0.01*c.want)
	}
}

func TestWhiteCloudVanishesInAFurnace(t *testing.T) {
	const source = tracetest.Needle + "background { rgb 1 } sphere { 0, 1" + container + "interior { %s } }"
	for _, media := range []string{
		"media { scattering { 1, <1, 2, 3> } }",
		"media { scattering { 2, <3, 2, 1> } density { bozo scale .3 } } media { scattering { 4, .5 } density { spherical } }",
	} {
		tracetest.WantColor(t, media, walked(t, fmt.Sprintf(source, media), trace.MaxBounces, 40), geom.Grey(1), 0.025)
	}
}

// A medium that emits e and absorbs a shows e/a·(1 - exp(-τ)), however it is spread, and with no noise.
func TestGlowingMedium(t *testing.T) {
	for _, density := range []string{"", ramp} {
		source := tracetest.Needle + "box { <-1, -1, 0>, 1" + container + "interior { media { emission 3 absorption 2 " + density + " } } }"
		tracetest.WantColor(t, density, walked(t, source, 1, 1), geom.Grey(1.5*(1-math.Exp(-2))), 1e-6)
	}
}

// The ray passes close by a point of intensity 1. Without aiming at it, one sample would be far off.
func TestLampInMist(t *testing.T) {
	const gap, mist, steps = 0.1, 0.1, 10000
	want := 0.0
	for i := range steps {
		z := 4*(float64(i)+0.5)/steps - 2
		r := math.Hypot(z, gap)
		want += mist / (4 * math.Pi) * math.Exp(-mist*(z+2+r)) / (r * r) * 4 / steps
	}
	for _, density := range []string{"", "density { bozo color_map { [0 rgb 1] [1 rgb 1] } }"} {
		source := fmt.Sprintf(tracetest.Needle+"lamp { sphere %v*x, 0 power 4*pi } box { -2, 2 %s interior { media { scattering { 1, %v } %s } } }", gap, container, mist, density)
		tracetest.WantColor(t, density, walked(t, source, 0, 4), geom.Grey(want), 0.01*want)
	}
}

// A lamp with a size is found both by its own samples and by the walks' rays, and must count once.
func TestWalksCountALampOnce(t *testing.T) {
	const cloud = tracetest.Needle + "sphere { 0, 1" + container + "interior { media { scattering { 5, 1 eccentricity .7 } } } }"
	tracetest.WantColor(t, "under an even sky", walked(t, cloud+"lamp { sky power 1 }", trace.MaxBounces, 20), walked(t, tracetest.Needle+"lamp { sky power 1 }", 1, 1), 0.02)
}

// Light that may scatter once in a slab has a formula. Each further bounce adds to it.
func TestWalksKeepTheBounceLimit(t *testing.T) {
	const source = tracetest.Needle + "light_source { -9*z, 1 parallel point_at 0 } box { <-1e3, -1e3, 0>, <1e3, 1e3, 1> " + container + "interior { media { scattering { 1, 1 } } } }"
	want := (1 - math.Exp(-2)) / 8
	tracetest.WantColor(t, "once", walked(t, source, 0, 1), geom.Grey(want), 0.002*want)
	if twice, all := walked(t, source, 1, 8).G, walked(t, source, 20, 8).G; !(twice > 1.3*want && all > 1.3*twice) {
		t.Errorf("got %.4f, %.4f and %.4f with no bounce, one and many", want, twice, all)
	}
}
