package whitted_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
	"irradia/trace/tracetest"
	"irradia/trace/whitted"
)

// A batch shares shading among rays, and plays roulette with faint lights. Neither may change the mean.
func TestABatchGathersWhatSingleRaysDo(t *testing.T) {
	lamps := ""
	for i := range 6 {
		lamps += fmt.Sprintf("lamp { sphere <%d/2-1.3,2.2,.5>, .05 power %d }\n", i, 1<<i)
	}
	for _, finish := range []string{"diffuse .8", "diffuse .5 reflection .4", "principled { roughness .4 }", "principled { metallic 1 roughness .5 }"} {
		s := tracetest.Scene(t, tracetest.Room(finish)+lamps+`box { <-2,.01,-2>, <2,.02,2> pigment { checker rgb .1 rgb <.9,.5,.2> scale .3 } }
			box { <-2,1.9,-2>, <0,1.91,2> pigment { rgbf <1,.5,.5,1> } }`, trace.Options{})
		tracer := whitted.NewTracer(s)
		from := tracer.ProbeAll(0.5, 0.5).Receivers[0].Vertex
		var light, albedo [2]geom.RGB
		add := func(way int, seen geom.RGB, receivers []whitted.Receiver) {
			light[way] = light[way].Add(seen)
			for _, r := range receivers {
				albedo[way] = albedo[way].Add(r.Weight)
			}
		}
		for batch := range uint64(100) {
			rays := make([]whitted.GatherRay, whitted.BatchSize)
			for i := range rays {
				u := sampling.Seed(batch).With(uint64(i)).Vec2()
				u = geom.Vec2{X: (float64(i%16) + u.X) / 16, Y: (float64(i/16) + u.Y) / 8}
				rays[i] = whitted.GatherRay{From: &from, Dir: sampling.About(from.Normal, sampling.CosineHemisphere(u)), Seed: sampling.Seed(i).With(batch)}
				one := tracer.Gather(&from, rays[i].Dir, rays[i].Seed)
				add(0, one.Light, one.Receivers)
			}
			for _, seen := range tracer.GatherAll(rays) {
				add(1, seen.Light, seen.Receivers)
			}
		}
		if off := max(light[1].Over(light[0]).Sub(geom.Grey(1)).MaxAbs(), albedo[1].Over(albedo[0]).Sub(geom.Grey(1)).MaxAbs()); !(math.Abs(off) < 0.03) {
			t.Errorf("%s: a batch finds light %.1f and albedo %.1f, want %.1f and %.1f", finish, light[1], albedo[1], light[0], albedo[0])
		}
	}
}

// Hair makes receivers that have taken steps. Their places in the tracer's lists then go to plain hits.
func TestABatchDoesNotDependOnTheOneBefore(t *testing.T) {
	s := tracetest.Scene(t, tracetest.Room("")+"cylinder { <-2,2,0>, <2,2,0>, .4 finish { hair {} } }", trace.Options{})
	used := whitted.NewTracer(s)
	from := used.Probe(0.5, 0.5).Receivers[0].Vertex
	walked := false
	for batch := range sampling.Seed(4) {
		rays := make([]whitted.GatherRay, whitted.BatchSize)
		for i := range rays {
			seed := batch.With(uint64(i))
			rays[i] = whitted.GatherRay{From: &from, Dir: sampling.About(from.Normal, sampling.CosineHemisphere(seed.Vec2())), Seed: seed}
		}
		want := whitted.NewTracer(s).GatherAll(rays)
		for i, got := range used.GatherAll(rays) {
			if got.Light != want[i].Light || !slices.Equal(got.Receivers, want[i].Receivers) {
				t.Fatalf("batch %d, ray %d: got %+v, and from a new tracer %+v", batch, i, got, want[i])
			}
			walked = walked || slices.ContainsFunc(got.Receivers, func(r whitted.Receiver) bool { return r.Steps > 0 })
		}
	}
	if !walked {
		t.Error("no ray has passed the hair")
	}
}
