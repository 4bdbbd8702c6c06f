package measure

import (
	"math"
	"slices"
	"testing"

	"irradia/internal/falsecolor"
	"irradia/internal/geom"
	"irradia/internal/sampling"
	"irradia/lights/daylight"
	"irradia/pretrace"
	"irradia/scenes"
	"irradia/trace"
	"irradia/trace/path"
	"irradia/trace/tracetest"
)

var upward = geom.Vec{Y: 1}

func build(t *testing.T, s *Study, source string) *building {
	t.Helper()
	scene := tracetest.Scene(t, "#default { finish { diffuse 1 ambient 0 } }\n"+source, trace.Options{})
	return s.newBuilding(*scene.Scene.Scene, trace.MaxBounces, false)
}

func read(t *testing.T, source string, points ...Point) []reading {
	t.Helper()
	readings, err := build(t, new(Study), source).illuminance(t.Context(), points, effort{noise: 0.002, paths: 1 << 17})
	if err != nil {
		t.Fatal(err)
	}
	return readings
}

// throughOpening sums an overcast sky of 10,000 lux over a parallelogram, for a level surface at the origin.
func throughOpening(corner, u, v geom.Vec) (lux float64) {
	const n = 100
	for i := range n * n {
		way := corner.AddScaled(u, (float64(i%n)+0.5)/n).AddScaled(v, (float64(i/n)+0.5)/n)
		dir := way.Unit()
		lux += 10000 * 3 / (7 * math.Pi) * (1 + 2*dir.Y) * dir.Y * math.Abs(u.Cross(v).Dot(dir)) / (n * n * way.Len2())
	}
	return lux
}

func TestAgainstFormulas(t *testing.T) {
	const room = "lamp { sky overcast } difference { box { -2.0001, 2.0001 } box { -2, 2 } "
	const cone = 2 * math.Pi * (1 - 0.5) // steradians within 60°
	for name, c := range map[string]struct {
		source           string
		direct, indirect float64
	}{
		"point":       {"lamp { sphere <3,4,0>, 0 lumens 1000 color rgb <1,.2,.1> }", 1000 / (4 * math.Pi) * 0.8 / 25, 0},
		"spot":        {"lamp { sphere 2*y, 0 spot -y, 120 blend 0 lumens 1000 }", 1000 / cone / 4, 0},
		"disk":        {"lamp { ellipse 2*y, 2*x, 2*z lumens 1000 }", 1000 / (math.Pi * (1 + 4)), 0},
		"sun":         {"lamp { sun <0,3,4> lux 50000 } plane { y, 0 pigment { rgb 1 } }", 30000, 0},
		"even sky":    {"lamp { sky lux 5000 }", 5000, 0},
		"clear sky":   {"lamp { sky clear place 48, 11, 1 date 6, 21 time 9.5 lux 60000 }", 60000, 0},
		"closed room": {"sphere { 2*y, 2 inverse pigment { rgb .6 } } lamp { sphere 2*y, 0 lumens 1000 }", 1000 / (16 * math.Pi), 1000 / (16 * math.Pi) * 0.6 / 0.4},
		"roof light":  {room + "box { <-1,1,-.5>, <1.5,3,1> } pigment { rgb 0 } }", throughOpening(geom.V(-1, 2, -0.5), geom.Vec{X: 2.5}, geom.Vec{Z: 1.5}), 0},
		"side window": {room + "box { <1,.2,-1.5>, <3,1.8,1.5> } pigment { rgb 0 } }", throughOpening(geom.V(2, 0.2, -1.5), geom.Vec{Y: 1.6}, geom.Vec{Z: 3}), 0},
	} {
		got := read(t, c.source, Point{Normal: upward})[0]
		if math.Abs(got.direct.mean-c.direct) > 0.01*c.direct || math.Abs(got.indirect.mean-c.indirect) > 0.01*c.indirect+1e-3 {
			t.Errorf("%s: got %v direct and %v indirect, want %.5g and %.5g", name, got.direct, got.indirect, c.direct, c.indirect)
		}
	}
}

// The wall of a sphere about a lamp at its centre is evenly lit, so readings on it differ by their errors alone.
func TestErrorsAreAsLargeAsStated(t *testing.T) {
	points := make([]Point, 40)
	for i := range points {
		dir := geom.V(math.Cos(float64(i)), math.Sin(float64(i)), 0)
		points[i] = Point{At: dir.Scale(-1), Normal: dir}
	}
	b := build(t, new(Study), "sphere { 0, 1 inverse pigment { rgb .6 } } lamp { sphere 0, 0 lumens 4*pi*0.4 }")
	readings, _ := b.illuminance(t.Context(), points, effort{paths: 256})
	var stated, actual float64
	for _, r := range readings {
		stated, actual = stated+geom.Square(r.total.error), actual+geom.Square(r.total.mean-1)
	}
	if ratio := math.Sqrt(actual / stated); !(ratio > 0.6 && ratio < 1.5) {
		t.Errorf("the errors are %g times those stated, want about 1", ratio)
	}
}

// A sunlit patch lights this room, beside the sky and a lamp.
func TestTheCacheAgreesWithPaths(t *testing.T) {
	b := build(t, new(Study), `lamp { sky clear sun <2,2,.5> } lamp { sphere <-1,2,1>, .1 lumens 20000 }
		difference { box { <-2.1,-.1,-2.1>, <2.1,2.6,2.1> } box { <-2,0,-2>, <2,2.5,2> } box { <1,.8,-1.5>, <3,2.2,1.5> } pigment { rgb .5 } }`)
	points := []Point{{At: geom.V(-1, 0.8, 0), Normal: upward}, {At: geom.V(0.5, 2, -1), Normal: upward.Neg()}}
	want, _ := b.illuminance(t.Context(), points, effort{paths: 1 << 16})
	if err := b.fillCache(t.Context(), points, pretrace.Draft); err != nil {
		t.Fatal(err)
	}
	got, _ := b.illuminance(t.Context(), points, effort{paths: 1 << 14})
	for i, want := range want {
		if slack := 0.02 * want.total.mean; math.Abs(got[i].direct.mean-want.direct.mean) > slack || math.Abs(got[i].total.mean-want.total.mean) > slack {
			t.Errorf("point %d: got %v, want %v", i, got[i], want)
		}
	}
}

// The light falls off quickly in a bookcase, far from the middle of the room, where records lie wide apart.
func TestTheCacheMeasuresInAShelf(t *testing.T) {
	b := build(t, new(Study), `lamp { sphere <2.5,.3,0>, 0 lumens 5000 } box { <-3,0,-3>, <3,3,2.5> inverse pigment { rgb .6 } }
		#for (I, 0, 4) box { <-1.9,I/2,2.15>, <0,I/2+.03,2.5> pigment { rgb .7 } } #end
		#for (I, 0, 2) box { <-1.9+I*.95,0,2.15>, <-1.87+I*.95,2,2.5> pigment { rgb .7 } } #end
		box { <-.8,.53,2.24>, <-.4,.9,2.46> pigment { rgb .2 } }`)
	open, shelf := Point{At: geom.V(1, 0.8, -2), Normal: upward}, Point{At: geom.V(-0.86, 0.8, 2.41), Normal: upward}
	want, _ := b.illuminance(t.Context(), []Point{shelf}, effort{paths: 1 << 15})
	if err := b.fillCache(t.Context(), []Point{open, shelf}, pretrace.Draft); err != nil {
		t.Fatal(err)
	}
	got, _ := b.illuminance(t.Context(), []Point{shelf}, effort{paths: 1 << 13})
	if math.Abs(got[0].total.mean/want[0].total.mean-1) > 0.05 {
		t.Errorf("got %v, want %v", got[0].total, want[0].total)
	}
}

func TestOnlyANoisyPointGetsSparePaths(t *testing.T) {
	m := path.NewMeter(build(t, new(Study), "").Scene)
	m.Place(geom.Vec{}, upward, 0)
	for noise, want := range map[float64]int{0.001: leastPaths, 0.3: leastPaths, 3: 4 * leastPaths} {
		paths := 0
		effort{noise: 0.01, paths: leastPaths, spare: 4 * leastPaths}.read(t.Context(), m, func(sequence sampling.Seed, from, to int) (_, _ float64) {
			paths += to - from
			return float64(to-from) * (1 + noise*(sequence.Float()-0.5)), 0
		}, 1)
		if paths != want {
			t.Errorf("sequences that differ by %g got %d paths, want %d", noise, paths, want)
		}
	}
}

func TestOnlyADarkPointInASolidIsBuried(t *testing.T) {
	got := read(t, "box { <-2,1,-2>, 2 } box { -1, 1 } box { 4, 6 pigment { rgb .5 } } lamp { sphere <5,5.5,5>, 0 }", Point{Normal: upward}, Point{At: geom.Splat(5), Normal: upward})
	if !got[0].buried || got[1].buried {
		t.Errorf("got %v, want the first alone buried", got)
	}
}

// Daylight coefficients must give what paths do under the same sky.
func TestAYearsHourIsThatOfItsSky(t *testing.T) {
	const yard = "difference { box { <-2,-1,-2>, <2,2,2> } box { <-1.5,0,-1.5>, <1.5,3,1.5> } box { <-1,.3,-3>, <1,1.5,0> } pigment { rgb .7 } }"
	points := []Point{{At: geom.V(-1, 0.5, 1), Normal: upward}, {At: geom.V(1, 0.5, -1), Normal: upward}, {At: geom.V(0, 1, -1), Normal: geom.Vec{Z: -1}}}
	year := &daylight.Year{Place: daylight.Place{Latitude: 45}, Hours: []daylight.Hour{{
		Time: daylight.Time{Year: daylight.TypicalYear, Month: 6, Day: 21, Hour: 10.5}, Weather: daylight.Weather{Direct: 300, Diffuse: 250, DewPoint: daylight.UsualDewPoint},
	}}}
	year.Hours = append(year.Hours, daylight.Hour{Time: daylight.Time{Hour: 3}}) // no working hour
	got, _ := build(t, &Study{Year: year}, yard).year(t.Context(), points, workingHours(year), 1<<16, 300)
	b := build(t, new(Study), yard+"lamp { sky perez place 45, 0, 0 date 6, 21 time 10.5 weather 300, 250 }")
	want, _ := b.illuminance(t.Context(), points, effort{noise: 0.005, paths: 1 << 15})
	for i := range points {
		if math.Abs(got[i].mean/want[i].total.mean-1) > 0.04 || got[i].autonomy != 100 || got[i].glare != 100 {
			t.Errorf("point %d: got %+v, want %v lux", i, got[i], want[i].total)
		}
	}
}

// Some of these points are behind a screen, one is in the open air and one under a mirror, so each sees other landings than its neighbours.
func TestNeighboursShareTheirPathsWithoutBias(t *testing.T) {
	b := build(t, &Study{Year: new(daylight.Year)}, `difference { box { <-2.1,-.1,-2.1>, <2.1,2.1,2.1> } box { <-2,0,-2>, <2,2,2> } box { <-1.5,.5,-3>, <1.5,1.8,0> } pigment { rgb .6 } }
		box { <-2,0,.45>, <0,2,.55> pigment { rgb .1 } } box { <1,1.5,-1.5>, <2,1.6,0> pigment { rgb 0 } finish { reflection .9 } }`)
	points, group := []Point{{At: geom.V(0, 1, -2.5), Normal: upward}}, []int{0}
	for i := range 15 {
		points, group = append(points, Point{At: geom.V(float64(i%3)*1.5-1.5, 0.8, float64(i/3)*0.7-1.3), Normal: upward}), append(group, i+1)
	}
	var even patches
	for i := range even {
		even[i] = 1
	}
	m := path.NewMeter(b.Scene)
	shared := b.traceCoefficients(t.Context(), m, points, group, 1<<14)
	for _, i := range []int{0, 1, 3, 10} {
		alone := b.traceCoefficients(t.Context(), m, points, group[i:i+1], 1<<16)[0]
		if got, want := shared[i].bounced.dot(&even), alone.bounced.dot(&even); math.Abs(got/want-1) > 0.1 {
			t.Errorf("point %d: got %.4g of reflected light among its neighbours, and %.4g alone", i, got, want)
		}
	}
}

func TestGroupsDoNotDependOnTheOrderOfPoints(t *testing.T) {
	l, _ := (&Grid{Spacing: 1}).lay(geom.Box{Max: geom.V(13, 1, 11)}, upward)
	points := l.points()
	reversed := slices.Clone(points)
	slices.Reverse(reversed)
	forward, backward := slices.Concat(neighbours(points)...), slices.Concat(neighbours(reversed)...)
	if len(forward) != len(points) || !slices.EqualFunc(forward, backward, func(i, j int) bool { return points[i] == reversed[j] }) {
		t.Errorf("got %v, and from the reversed points %v", forward, backward)
	}
}

func TestAYearCountsBouncesAsOneSkyDoes(t *testing.T) {
	const wall = "box { <1,-9,-9>, <2,9,9> pigment { rgb .8 } } box { <-2,-9,-9>, <-1,1,9> pigment { rgb .8 } }"
	for bounces := range 2 {
		scene := func(source string) scenes.Scene {
			return *tracetest.Scene(t, "#default { finish { diffuse 1 ambient 0 } }"+source, trace.Options{}).Scene.Scene
		}
		points, hour := []Point{{Normal: upward}}, skyHour{}
		for i := range hour.luminances {
			hour.luminances[i] = 1000 / math.Pi
		}
		got, _ := (&Study{Year: new(daylight.Year)}).newBuilding(scene(wall), bounces, false).year(t.Context(), points, []skyHour{hour}, 1<<13, 300)
		want, _ := new(Study).newBuilding(scene(wall+"lamp { sky lux 1000 }"), bounces, false).illuminance(t.Context(), points, effort{paths: 1 << 13})
		if math.Abs(got[0].mean/want[0].total.mean-1) > 0.02 {
			t.Errorf("%d bounces: got %.4g lux, want %.4g", bounces, got[0].mean, want[0].total.mean)
		}
	}
}

func TestHoursAreSortedByTheirLux(t *testing.T) {
	var got annual
	for _, lux := range []float64{50, 200, 500, 4050} {
		got.add(lux, 300, 4)
	}
	if want := (annual{mean: 1200, autonomy: 50, tooLittle: 25, useful: 50, glare: 25}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// Seen from above with x to the right, z runs up the page in POV-Ray's space and down it in a model's.
func TestAPlanIsNotMirrored(t *testing.T) {
	l, err := (&Grid{Spacing: 1}).lay(geom.Box{Max: geom.V(1, 1, 2)}, upward)
	if err != nil {
		t.Fatal(err)
	}
	r := reportReadings(l.points(), []reading{{total: estimate{mean: 10}}, {total: estimate{mean: 90}}}, 0)
	for _, rightHanded := range []bool{false, true} {
		plan := r.plan(l, rightHanded, falsecolor.Linear(100))
		_, top, _, _ := plan.At(100, 100).RGBA()
		if _, bottom, _, _ := plan.At(100, 700).RGBA(); top == bottom || (top > bottom) == rightHanded {
			t.Errorf("right-handed %v: got a green of %d at the top and %d at the bottom", rightHanded, top, bottom)
		}
	}
}
