package scout_test

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/trace"
	"irradia/trace/scout"
	"irradia/trace/tracetest"
)

// pinhole lets 100 W of sun fall on the floor of a closed room.
func pinhole(t *testing.T, radius float64, threads int) *scout.Report {
	source := fmt.Sprintf(`global_settings { radiosity { recursion_limit 1 } } #default { pigment { rgb 1 } } camera { location y direction y up z }
		difference { box { <-2.1,-.1,-2.1>, <2.1,3.1,2.1> } box { <-2,0,-2>, <2,3,2> } cylinder { <1,2,0>, <1,4,0>, %g } }
		lamp { sun y angle 0 power %g }`, radius, 100/(math.Pi*radius*radius))
	report, err := scout.Lights(t.Context(), tracetest.Scene(t, source, trace.Options{Width: 8, Height: 8}), threads)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestAllThatAPinholeLetsInIsFound(t *testing.T) {
	report := pinhole(t, 0.08, 0)
	power, landings := 0.0, 0
	for _, l := range report.Landings {
		if l.Point.Y < 1 {
			power, landings = power+l.Power, landings+1
		}
	}
	if math.Abs(power/100-1) > 0.1 || landings < 256 {
		t.Errorf("%d landings bring %.1f W, want hundreds and 100 W", landings, power)
	}
}

func TestSteeringKeepsTheMeanWeight(t *testing.T) {
	aims := pinhole(t, 0.2, 0).Aims
	if len(aims) != 1 {
		t.Fatalf("got %d aims, want 1", len(aims))
	}
	for _, aim := range aims {
		const n = 1 << 14
		var moment geom.Vec2
		total := 0.0
		for i := range uint32(n) {
			u, weight := aim.Steer(sampling.Sobol(i, 1))
			total, moment = total+weight/n, geom.Vec2{X: moment.X + u.X*weight/n, Y: moment.Y + u.Y*weight/n}
		}
		if math.Abs(total-1) > 0.01 || math.Abs(moment.X-0.5) > 0.01 || math.Abs(moment.Y-0.5) > 0.01 {
			t.Errorf("the weights average %.3f about %.3f, want 1 about the middle", total, moment)
		}
	}
}

func TestSameLandingsOnAnyThreads(t *testing.T) {
	points := func(r *scout.Report) (list []geom.Vec) {
		for _, l := range r.Landings {
			list = append(list, l.Point.Scale(l.Power))
		}
		return list
	}
	if !reflect.DeepEqual(points(pinhole(t, 0.2, 1)), points(pinhole(t, 0.2, 5))) {
		t.Error("five threads find other landings than one")
	}
}

func TestLampInAShadeNeedsFewRays(t *testing.T) {
	for _, finish := range []string{
		"diffuse .4, .4",
		"principled { diffuse_transmission .5 }",
		"principled { transmission 1 roughness .4 }",
		"principled { transmission 1 roughness 0 }",
	} {
		source := fmt.Sprintf(`global_settings { radiosity { recursion_limit 1 } } #default { pigment { rgb 1 } } camera { location y direction z }
			box { <-2,0,-2>, <2,3,2> } lamp { sphere 2*y, .03 } difference { sphere { 2*y, .2 } sphere { 2*y, .19 } finish { %s } }`, finish)
		report, err := scout.Lights(t.Context(), tracetest.Scene(t, source, trace.Options{Width: 8, Height: 8}), 0)
		if err != nil {
			t.Fatal(err)
		}
		if report.Rays > 10_000 {
			t.Errorf("%s: the search for a hole in the shade took %d rays", finish, report.Rays)
		}
	}
}

func TestACloseUpKeepsTheRoomThatLightsIt(t *testing.T) {
	const source = `global_settings { radiosity { recursion_limit 1 } } camera { location 2.5*z angle 5 }
		box { -3, 3 hollow pigment { rgb 1 } } light_source { y 1 }`
	report, err := scout.Lights(t.Context(), tracetest.Scene(t, source, trace.Options{Width: 8, Height: 8}), 0)
	if err != nil {
		t.Fatal(err)
	}
	if corner := geom.Splat(-3); corner.Sub(report.Ball.Center).Len() > report.Ball.Radius {
		t.Errorf("the ball %v leaves out the room's far corner", report.Ball)
	}
}
