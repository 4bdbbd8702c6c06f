package pretrace

import (
	"math"
	"slices"
	"testing"

	"irradia/pretrace/gather"
	"irradia/pretrace/internal/testscene"
)

func planOf(t *testing.T, source string) *Plan {
	t.Helper()
	scene, err := testscene.Scenes(testscene.Camera+source)(t.Context(), 0)
	testscene.Check(t, err)
	return NewPlan([]*Frame{NewFrame(scene, 0)}, Options{Settings: Preset(Draft)})
}

// Where all glows alike and reflects ρ, the share ρᵏ of the light has passed k records or more.
func TestFluxAddsUpToTheMeanNumberOfBounces(t *testing.T) {
	const albedo = 0.7
	p := planOf(t, testscene.Bouncing(20)+"box { <-2,0,-2>, <2,2.5,2> hollow finish { emission .1 } }")
	testscene.Check(t, p.BuildDeep(t.Context()))
	if got, want := testscene.Total(p.deepLight.Flux), albedo/(1-albedo); math.Abs(got/want-1) > 0.05 {
		t.Errorf("the shares add up to %.2f, want %.2f", got, want)
	}
}

func TestDeepRecordsThatCarryMoreLightGetMoreRays(t *testing.T) {
	p := planOf(t, testscene.Bouncing(8)+testscene.Room+testscene.Lamp)
	testscene.Check(t, p.BuildDeep(t.Context()))
	flux := p.deepLight.Flux
	raysOf := func(share float64) int { return p.Deep.Sites[slices.Index(flux, share)].table.Len() }
	if heavy, light := raysOf(slices.Max(flux)), raysOf(slices.Min(flux)); heavy < 3*light {
		t.Errorf("the record with the most flux has %d rays, and that with the least %d", heavy, light)
	}
}

// Sites are placed until each point just has its coverage, which gives the mean point 2.6 times that.
func TestFinishedRecordsOverlapFurther(t *testing.T) {
	const points = testscene.Width * testscene.Height
	p := planOf(t, testscene.Bouncing(1)+testscene.Room+testscene.Lamp)
	testscene.Check(t, p.Build(t.Context()))
	total := 0.0
	for i := range points {
		seen, _ := p.frames[0].workers[0].mainReceiver(float64(i%testscene.Width)+0.5, float64(i/testscene.Width)+0.5)
		for _, weight := range p.Top.Frozen.Serving(new(gather.PointOf(&seen.Vertex))) {
			total += weight
		}
	}
	if got := total / points / p.Top.Coverage; got < 3 {
		t.Errorf("the mean point has %.2f times its coverage, want 3 or more", got)
	}
}
