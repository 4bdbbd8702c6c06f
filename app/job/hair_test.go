package job

import (
	"math"
	"slices"
	"testing"

	"irradia/trace/final"
)

// tuft is a brush of hairs, of some texture, that fills the middle of the picture.
func tuft(texture string) string {
	return header + `camera { location <0, .5, -2> look_at .5*y angle 20 } #declare R = seed(1);
		union { #for (I, 1, 150) #local P = <rand(R) - .5, 0, .4*rand(R)>;
			sphere_sweep { linear_spline 3, P, .006, P + <0, .5, .1*rand(R)>, .005, P + <.2*rand(R), 1, 0>, .002 } #end ` + texture + ` }`
}

func meanOf(t *testing.T, j *Job) (mean float64) {
	t.Helper()
	for pixel := range slices.Chunk(pictureOf(t, j).Images[0].Pix, 4) {
		mean += float64(pixel[1]) / float64(j.View.Width*j.View.Height)
	}
	return mean
}

func TestWhiteHairVanishesInAFurnace(t *testing.T) {
	for _, l := range []Lighting{{}, {Method: Path, Samples: 4}, {Method: BDPT, Samples: 4}} {
		j := newJob(tuft("pigment { rgb 1 } finish { hair {} }")+"background { rgb 1 }", 16, 12)
		j.Lighting, j.Lighting.Bounces = l, new(MaxBounces)
		if got := meanOf(t, j); !(math.Abs(got-1) < 0.005) {
			t.Errorf("by %v the mean is %.4f, want 1", l.Method, got)
		}
	}
}

const litTuft = `global_settings { radiosity { recursion_limit 12 } } plane { y, 0 } lamp { sphere <2, 2, -1>, .8 power 100 }`

func TestCacheAndPathsAgreeOnHair(t *testing.T) {
	j := newJob(tuft("finish { hair { eumelanin .2 roughness .4 radial_roughness .5 } }")+litTuft, 40, 30)
	j.View.Antialias.Method = final.AntialiasOff // which takes more walks
	wantAsByPaths(t, j, 48, 0.04)
}

func TestEveryMethodRendersHair(t *testing.T) {
	mean := func(l Lighting) float64 {
		j := newJob(tuft("finish { hair { eumelanin .2 roughness .6 radial_roughness .6 } }")+litTuft, 12, 9)
		j.Lighting, j.Lighting.Quality, j.Lighting.Photons = l, Draft, Photons{Count: 20_000, GatherRays: 8}
		return meanOf(t, j)
	}
	want := mean(Lighting{Method: Path, Samples: 64})
	for m := range Method(len(methods)) {
		l, tolerance := Lighting{Method: m}, 0.2
		if m.Sampled() {
			l.Samples, tolerance = 32, 0.1
		} else if m.String() == "photon" { // which takes the density of photons on a hair for that on a wall
			tolerance = 0.5
		}
		if got := mean(l); !(math.Abs(got/want-1) < tolerance) {
			t.Errorf("by %v the mean is %.4f, want %.4f", m, got, want)
		}
	}
}
