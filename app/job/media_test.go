package job

import (
	"image"
	"math"
	"path/filepath"
	"slices"
	"testing"
)

const (
	foggyRoom = header + `global_settings { radiosity { recursion_limit 3 } } #default { pigment { rgb .5 } finish { diffuse 1 } }
		camera { location <.3, 1.4, -1.8> look_at <0, 1, 1> angle 40 } box { <-2, 0, -2>, <2, 2.5, 2> hollow } box { <-1.2, -.1, .4>, <-.4, 1.1, 1.2> }
		lamp { sphere <0, 2, -1>, .3 power 30 } media { scattering { 5, .4 eccentricity .4 } absorption .05 }`
	waxBall = header + `global_settings { mm_per_unit 10 subsurface {} radiosity { recursion_limit 3 } } #default { finish { diffuse 1 } }
		camera { location <0, 1, -5> look_at y angle 20 } background { rgb .2 } plane { y, 0 pigment { rgb .6 } } light_source { <6, 5, -1> 1 }
		sphere { y, 1 pigment { rgb <.7, .5, .3> } finish { subsurface { translucency <8, 5, 3> } } }`

	// The camera looks into a tank of a medium, at a floor that a lamp lights from within.
	tank = `LookAt 0 0 3 0 0 0 0 1 0 Camera "perspective" "float fov" 20 Integrator "volpath" "integer maxdepth" 5 WorldBegin
		Material "diffuse" "rgb reflectance" [.8 .8 .8] Shape "trianglemesh" "point3 P" [-9 -9 0 9 -9 0 0 9 0] `
	lid  = `AttributeBegin Material "interface" MediumInterface "water" "" Shape "trianglemesh" "point3 P" [-90 -90 2 90 -90 2 0 90 2] AttributeEnd `
	bulb = `LightSource "point" "rgb I" [1 1 1] "point3 from" [0 0 1] `
)

func tinted(absorption, scattering string) string {
	return tank + `MakeNamedMedium "water" "string type" "homogeneous" "rgb sigma_a" [` + absorption + `] "rgb sigma_s" [` + scattering + `] ` + lid
}

func pbrtJob(t *testing.T, source string) *Job {
	t.Helper()
	j := newJob("", 20, 15)
	j.Lighting.Photons.Count = 100
	j.Input = Input{Path: filepath.Join(t.TempDir(), "scene.pbrt")}
	mustWrite(t, j.Input.Path, source)
	return j
}

// wantAsByPaths compares the mean of a job's picture with that of paths. Its quarters, which hold few records and paths, may be off three times as far.
func wantAsByPaths(t *testing.T, j *Job, samples int, tolerance float64) {
	t.Helper()
	quarters := func(j Job) (sums [4][3]float64) {
		for i, pixel := range slices.Collect(slices.Chunk(pictureOf(t, &j).Images[0].Pix, 4)) {
			for c := range 3 {
				sums[i%j.View.Width*2/j.View.Width+i/j.View.Width*2/j.View.Height*2][c] += float64(pixel[c])
			}
		}
		return sums
	}
	byPaths := *j
	byPaths.Lighting.Method, byPaths.Lighting.Samples = Path, samples
	got, want := quarters(*j), quarters(byPaths)
	for c := range 3 {
		all, wantAll := 0.0, 0.0
		for i := range got {
			all, wantAll = all+got[i][c], wantAll+want[i][c]
			if off := got[i][c]/want[i][c] - 1; !(math.Abs(off) < 3*tolerance) {
				t.Errorf("channel %d of quarter %d is off by %.1f%%", c, i, 100*off)
			}
		}
		if off := all/wantAll - 1; !(math.Abs(off) < tolerance) {
			t.Errorf("channel %d is off by %.1f%%, want at most %g%%", c, 100*off, 100*tolerance)
		}
	}
}

func TestCacheAndPathsAgreeOnMedia(t *testing.T) {
	for name, source := range map[string]string{"a foggy room": foggyRoom, "a ball of wax": waxBall} {
		t.Run(name, func(t *testing.T) {
			j := newJob(source, 32, 24)
			j.Lighting.PhysicalMedia = true
			wantAsByPaths(t, j, 48, 0.03)
		})
	}
	// Gather rays from the floor and the shelf must start in the medium.
	const shelf = `Shape "trianglemesh" "point3 P" [.7 -5 1.2 5 0 1.2 .7 5 1.2] Shape "trianglemesh" "point3 P" [-.7 -5 1.2 -5 0 1.2 -.7 5 1.2] `
	t.Run("tinted water", func(t *testing.T) {
		wantAsByPaths(t, pbrtJob(t, tinted(".1 .5 1.5", "0 0 0")+shelf+`LightSource "point" "rgb I" [1 1 1] "point3 from" [1.5 0 .8]`), 128, 0.03)
	})
	t.Run("murky water", func(t *testing.T) {
		wantAsByPaths(t, pbrtJob(t, tinted(".1 .2 .4", ".5 .5 .5")+shelf+`LightSource "distant" "point3 from" [0 1 1] "point3 to" [0 0 0]`), 64, 0.03)
	})
}

// The light goes down by 1 and up by 2.
func TestALampUnderTintedWater(t *testing.T) {
	middle := func(absorption string, method Method) float64 {
		j := pbrtJob(t, tinted(absorption, "0 0 0")+bulb)
		j.Lighting.Method, j.Lighting.Quality, j.Lighting.Bounces = method, Draft, new(0)
		return float64(pictureOf(t, j).Images[0].Pix[4*(7*20+10)])
	}
	for _, method := range []Method{Cache, Path} {
		if got, want := middle(".5 .5 .5", method)/middle("0 0 0", method), math.Exp(-1.5); !(math.Abs(got/want-1) < 0.01) {
			t.Errorf("by %v the water leaves %.3f of the light, want %.3f", method, got, want)
		}
	}
}

// An even fog under an even sky looks the same everywhere, so all that differs between pixels is noise.
func TestNeighboursShareTheirWalks(t *testing.T) {
	j := newJob(header+`camera { orthographic location -z right x up y } background { rgb 1 }
		box { <-99, -99, 0>, <99, 99, 1> hollow pigment { rgbt 1 } interior { media { scattering { 1, 2 } absorption 1 } } }`, 24, 24)
	j.Lighting.PhysicalMedia, j.Lighting.Radiosity = true, true
	whole := pictureOf(t, j).Images[0]
	mean, squares := 0.0, 0.0
	for pixel := range slices.Chunk(whole.Pix, 4) {
		mean, squares = mean+float64(pixel[1])/(24*24), squares+float64(pixel[1]*pixel[1])/(24*24)
	}
	if noise := math.Sqrt(squares/(mean*mean) - 1); !(noise < 0.04) {
		t.Errorf("the noise is %.1f%%", 100*noise)
	}
	j.View.Region, j.Threads = image.Rect(0, 20, 24, 22), 1
	if part := pictureOf(t, j).Images[0]; !slices.Equal(part.Pix, whole.Pix[4*24*20:4*24*22]) {
		t.Error("a region has other pixels than the whole")
	}
}

func TestLayersHoldTheLightOfWalks(t *testing.T) {
	for _, scene := range []string{foggyRoom, waxBall} {
		layers := layersOf(t, scene, Lighting{PhysicalMedia: true}, "beauty", "media=CV.*", "rest=C([LOB]|[RT].*)")
		if got, want := total(layers["media"])+total(layers["rest"]), total(layers["beauty"]); !(math.Abs(got/want-1) < 1e-4) || (total(layers["media"]) > 0) != (scene == foggyRoom) {
			t.Errorf("the layers hold %.3f, and the picture %.3f", got, want)
		}
	}
}
