package gather

import (
	"math"
	"testing"

	"irradia/cache"
	"irradia/internal/geom"
	"irradia/trace"
	"irradia/trace/tracetest"
	"irradia/trace/whitted"
)

// A white ceiling faces a floor that glows 1. The ceiling's one record has it wrong, and says that no light arrives.
func TestRaysToACrucialTargetDistrustACrampedRecord(t *testing.T) {
	scene := tracetest.Scene(t, `global_settings { radiosity { recursion_limit 2 } } #default { pigment { rgb 1 } }
		plane { y, 0 finish { diffuse 0 emission 1 } } plane { -y, -1 finish { diffuse 1 ambient 0 } }`, trace.Options{})
	floor := trace.Vertex{Normal: up, Geometric: up, Margin: 1e-9, Surface: &scene.World.Surfaces[0]}
	ceiling := trace.Vertex{Point: up, Normal: up.Neg(), Geometric: up.Neg(), Surface: &scene.World.Surfaces[1]}
	dark := Bounces{Generations: [][]geom.RGB{{{}}}, Gradients: []geom.Vec2{{}}}
	for name, test := range map[string]struct{ contrast, harmonic, want float64 }{
		"crucial and cramped": {2 * crucialContrast, 1, 1},
		"crucial and open":    {2 * crucialContrast, 100, 0},
		"dim and cramped":     {crucialContrast / 2, 1, 0},
	} {
		target, _ := NewTarget(geom.Affine{X: geom.V(0.1, 0, 0), Y: geom.V(0, 0.1, 0), Z: geom.V(0, 0, 0.1), Offset: up})
		target.Contrast = test.contrast
		deep := cache.Freeze([]cache.Record{{SurfacePoint: PointOf(&ceiling), Reach: 10, Harmonic: test.harmonic}})
		g, record := Gatherer{Scene: scene, Tracer: whitted.NewTracer(scene)}, floorRecord(geom.Vec{}, 0)
		g.Fan.Spread(record, 0, TableNear(64), []Aim{{&target, TableNear(8)}})
		g.Begin(Setup{From: floor, Bounces: 2, Deep: deep, Resolution: Resolution{Finest: 10}})
		g.FollowAll()
		samples := g.Evaluate(&dark, 2, g.Terms)
		if got := samples[len(samples)-1].Radiance.G; math.Abs(got-test.want) > 1e-6 {
			t.Errorf("%s: an aimed ray finds %g, want %g", name, got, test.want)
		}
	}
}
