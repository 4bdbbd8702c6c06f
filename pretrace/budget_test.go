package pretrace_test

import (
	"fmt"
	"testing"

	"irradia/pretrace"
	. "irradia/pretrace/internal/testscene" //nolint:revive,staticcheck // scenes read best without a prefix
	"irradia/trace"
	"irradia/trace/tracetest"
)

func statsAt320(t *testing.T, source string) pretrace.Stats {
	t.Helper()
	scene := tracetest.Scene(t, "#default { pigment { rgb .7 } finish { diffuse 1 } }"+source, trace.Options{Width: 320, Height: 180})
	light, err := pretrace.Still(t.Context(), pretrace.NewFrame(scene, 0), pretrace.Options{Settings: good})
	Check(t, err)
	return light.Stats()
}

func topRecords(s pretrace.Stats) float64 { return float64(s.Records[len(s.Records)-1]) }

func TestRaysGrowFarSlowerThanDetail(t *testing.T) {
	room := Bouncing(1) + Camera + Room + "sphere { <-1,2,-1>, .3 finish { emission 1.4 } }"
	plain := statsAt320(t, room)
	ribbed := statsAt320(t, room+"#for (X, -2, 2, .07) box { <X,0,1.96>, <X+.035,2.5,2> } cylinder { <X,0,-2>, <X,0,2>, .02 } #end")
	if records, rays := topRecords(ribbed)/topRecords(plain), float64(ribbed.Rays)/float64(plain.Rays); records < 3 || rays > 0.6*records {
		t.Errorf("%.1f times the records take %.1f times the rays", records, rays)
	}
}

func TestDirectLightSavesRays(t *testing.T) {
	// The fill light is seen, but adds nothing to what gather rays find of the black walls.
	scene := func(fill float64) string {
		return Bouncing(1) + fmt.Sprintf(`camera { location 2*y direction -y up z } plane { y, 0 } light_source { 9*y rgb %g }
			sphere { <2,1,0>, .7 pigment { rgb 1 } finish { diffuse 0 emission 1.4 } }`, fill)
	}
	if dark, lit := statsAt320(t, scene(0)), statsAt320(t, scene(5)); float64(lit.Rays) > 0.8*float64(dark.Rays) {
		t.Errorf("got %d rays under a bright light, and %d without it", lit.Rays, dark.Rays)
	}
}
