package bdpt_test

import (
	"flag"
	"image"
	"math"
	"testing"

	"irradia/internal/film"
	"irradia/trace"
	"irradia/trace/bdpt"
	"irradia/trace/direct"
	"irradia/trace/mlt"
	"irradia/trace/path"
	"irradia/trace/tracetest"
)

var effort = flag.Int("effort", 1, "multiply the samples of the statistical tests")

var methods = []string{"bdpt", "vcm", "mlt"}

// renderer returns what makes integrators of a scene. Its seed may change between them.
func renderer(tb testing.TB, method string, scene *direct.Scene) func(path.Options) trace.Integrator {
	tb.Helper()
	if method == "path" { // with the caustics of lamps, in place of shadow rays through glass
		photons := *scene.Unbent().Photons()
		photons.Paths = true
		return func(o path.Options) trace.Integrator { return path.New(scene.WithPhotons(&photons), o) }
	}
	joined, err := bdpt.NewScene(tb.Context(), scene, 1)
	if err != nil {
		tb.Fatal(err)
	}
	return func(o path.Options) trace.Integrator {
		if joined.Direct.Seed = scene.Seed; method == "mlt" {
			return mlt.New(joined, o)
		}
		return bdpt.New(joined, map[string]float64{"vcm": 0.15}[method], o)
	}
}

// An estimate is a mean and its standard error.
type estimate struct{ mean, error float64 }

// runs is the number of independent pictures behind an estimate. With so many, its error is known within an eighth.
const runs = 32

func estimateOf(values []float64) estimate {
	n, sum, squares := float64(len(values)), 0.0, 0.0
	for _, x := range values {
		sum, squares = sum+x, squares+x*x
	}
	return estimate{sum / n, math.Sqrt(max(squares-sum*sum/n, 0) / (n * (n - 1)))}
}

// measure estimates the mean of a pass, and the shares of that in the left and in the upper half of the picture.
func measure(t *testing.T, method string, scene *direct.Scene, pass trace.Pass, samples int) (mean estimate, shares [2]estimate) {
	t.Helper()
	start, whole := renderer(t, method, scene), image.Rect(0, 0, scene.Width, scene.Height)
	var means []float64
	var halves [2][]float64
	for scene.Seed = 0; scene.Seed < runs; scene.Seed++ {
		f := trace.NewFilm(whole, pass)
		tracetest.Render(t, start(path.Options{Samples: samples * *effort, Threads: 1}), f)
		means = append(means, meanOf(f, whole.Max))
		for i, part := range [2]image.Point{{scene.Width / 2, scene.Height}, {scene.Width, scene.Height / 2}} {
			halves[i] = append(halves[i], meanOf(f, part)/2)
		}
	}
	mean = estimateOf(means)
	for i, half := range halves {
		share := estimateOf(half).mean / mean.mean
		for run := range half {
			half[run] = share + (half[run]-share*means[run])/mean.mean
		}
		shares[i] = estimateOf(half)
	}
	return mean, shares
}

// meanOf returns the mean luminance of the top left corner of a film.
func meanOf(f *film.Film, size image.Point) (mean float64) {
	for i := range size.X * size.Y {
		color, _ := f.Layers[0].Image.At(i%size.X, i/size.X)
		mean += color.Luminance() / float64(size.X*size.Y)
	}
	return mean
}

// wantClose is a z-test at 4 standard errors, which must be under some share of the mean.
func wantClose(t *testing.T, what string, got, want estimate, sharp float64) {
	t.Helper()
	limit := 4*math.Hypot(got.error, want.error) + 1e-5*want.mean
	t.Logf("%s: %+.2f%% within %.2f%%", what, 100*(got.mean/want.mean-1), 100*limit/want.mean)
	if !(math.Abs(got.mean-want.mean) <= limit && limit <= sharp*want.mean) {
		t.Errorf("%s = %.5f, want %.5f within %.5f, itself at most %g of that", what, got.mean, want.mean, limit, sharp)
	}
}

// A sample of mlt costs several of the others', and its mean rests on few seeds. So its limits are wider, and other tests make up for that.
var trials = map[string]struct {
	samples      int
	sharp, inAll float64
}{"bdpt": {4, 0.075, 0.02}, "vcm": {4, 0.075, 0.02}, "mlt": {1, 0.25, 0.04}}

func TestAgreesWithPaths(t *testing.T) {
	ratios := map[string][]estimate{}
	for _, stage := range stages {
		t.Run(stage.name, func(t *testing.T) {
			scene, times := stage.scene(t), map[bool]int{false: 1, true: 3}[stage.noisy]
			want, wantShares := measure(t, "path", scene, trace.PassIndirect, 16*times)
			for _, method := range methods {
				trial := trials[method]
				got, shares := measure(t, method, scene, trace.PassIndirect, trial.samples*times)
				wantClose(t, method, got, want, trial.sharp)
				wantClose(t, method+", on the left", shares[0], wantShares[0], 1.5*trial.sharp)
				wantClose(t, method+", above", shares[1], wantShares[1], 1.5*trial.sharp)
				ratios[method] = append(ratios[method], estimate{got.mean / want.mean, math.Hypot(got.error, want.error) / want.mean})
			}
		})
	}
	// What is wrong in all scenes shows sooner in their mean.
	for _, method := range methods {
		if len(ratios[method]) < len(stages) {
			continue
		}
		var all estimate
		for _, ratio := range ratios[method] {
			all = estimate{all.mean + ratio.mean/float64(len(stages)), math.Hypot(all.error, ratio.error/float64(len(stages)))}
		}
		wantClose(t, method+" in all scenes", all, estimate{mean: 1}, trials[method].inAll)
	}
}

// The seeds alone decide how much light mlt has, and the chains where it goes. Long ones forget where they began.
func TestChainsKeepLightInPlace(t *testing.T) {
	scene := stages[0].scene(t)
	_, want := measure(t, "bdpt", scene, trace.PassIndirect, 16)
	_, got := measure(t, "mlt", scene, trace.PassIndirect, 24)
	wantClose(t, "the share on the left", got[0], want[0], 0.06)
	wantClose(t, "the share above", got[1], want[1], 0.06)
}

// Leg by leg, each strategy finds the very light that it has in a whole sample. Roulette starts with the third leg.
func TestLegsRepeatSamples(t *testing.T) {
	for _, stage := range stages {
		scene, err := bdpt.NewScene(t.Context(), stage.scene(t), 1)
		if err != nil {
			t.Fatal(err)
		}
		w, compared := scene.NewWalker(), 0
		half := func(start func(*bdpt.Leg, bdpt.Numbers), numbers bdpt.Numbers) (legs [3]*bdpt.Leg) {
			legs[1], legs[2] = w.NewLeg(), w.NewLeg()
			if start(legs[1], numbers); legs[1].Arrived {
				w.Extend(legs[2], legs[1], numbers)
			}
			return legs
		}
		for i := range uint32(200) {
			camera, light := &bdpt.Sobol{Index: i, Seed: 1}, &bdpt.Sobol{Index: i, Seed: 2}
			fromCamera, fromLight := half(w.FromCamera, camera), half(w.FromLight, light)
			for _, want := range w.Sample(camera, light, nil) {
				if by := want.By; by.Camera <= 2 && by.Light <= 3 {
					if got := w.Join(by, fromCamera[by.Camera], fromLight[max(by.Light-1, 0)]); got != want.Splat {
						t.Fatalf("%s: sample %d by %+v: got %v, want %v", stage.name, i, by, got, want.Splat)
					}
					compared++
				}
			}
		}
		if compared < 20 {
			t.Errorf("%s: only %d paths were compared", stage.name, compared)
		}
	}
}

// Walls of albedo ½ that glow 1 show 1 + ½ + ¼ + ⅛ after three bounces, whatever clear things stand between them.
func TestFurnace(t *testing.T) {
	source := view + `global_settings { radiosity { recursion_limit 3 } } #default { pigment { rgb 1 } finish { diffuse .5 emission 3 } }
		#for (I, 0, 2) #for (J, -1, 1, 2) box { <-2,-2,2>, <2,2,2.1> rotate (I = 0 ? 0 : I = 1 ? 90*x : 90*y) scale J translate y } #end #end
		sphere { <.7,.8,.5>, .7 pigment { rgbf 1 } finish { diffuse 0 emission 0 } interior { ior 1.5 } }`
	for _, method := range methods {
		got, _ := measure(t, method, stage{source: source}.scene(t), trace.PassBeauty, 3)
		wantClose(t, method, got, estimate{mean: 3 * 1.875}, 0.03)
	}
}
