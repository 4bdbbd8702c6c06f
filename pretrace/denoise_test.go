package pretrace

import (
	"math"
	"math/rand/v2"
	"testing"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/pretrace/gather"
)

// Records on a floor have a noise of 5%, and one in fifty has caught a bright ray. The light steps from 1 to 2 at x = 0.
func TestDenoiseQuietsRecordsAndKeepsTheirLightAndItsEdges(t *testing.T) {
	const side, noise, firefly = 40, 0.05, 0.5
	rng, p := rand.New(rand.NewPCG(3, 4)), NewPlan(nil, Options{})
	truth := func(i int) float64 { return 1 + float64(2*(i%side)/side) }
	for i := range side * side {
		s := &Site{table: gather.TableNear(100), Deviation: noise}
		value := 1 + noise*rng.NormFloat64()
		if rng.IntN(50) == 0 && math.Abs(float64(i%side)-side/2) > 4 { // beside the step it might be true
			value, s.Deviation = value+firefly, firefly/(1+firefly)
		}
		up := geom.V(0, 1, 0)
		s.Record = cache.Record{SurfacePoint: cache.SurfacePoint{Point: geom.V(float64(i%side), 0, float64(i/side)), Normal: up, Geometric: up}, Reach: 1.6}
		s.Record.Light.Mean = geom.Grey(truth(i) * value)
		p.Top.Sites = append(p.Top.Sites, s)
	}
	measure := func(records []cache.Record) (mean, rms, worst float64) {
		for i := range records {
			off := records[i].Light.Mean.G/truth(i) - 1
			mean, rms, worst = mean+off/side/side, rms+off*off/side/side, max(worst, math.Abs(off))
		}
		return mean, math.Sqrt(rms), worst
	}
	records := p.Top.records()
	meanBefore, rmsBefore, _ := measure(records)
	if err := p.denoise(t.Context(), &Frame{workers: make([]*Worker, 1)}, records); err != nil {
		t.Fatal(err)
	}
	if mean, rms, worst := measure(records); math.Abs(mean-meanBefore) > 0.004 || rms > rmsBefore/2.5 || worst > firefly/2 {
		t.Errorf("the error has a mean of %.3f, an RMS of %.3f and a peak of %.2f; it had %.3f and %.3f", mean, rms, worst, meanBefore, rmsBefore)
	}
}
