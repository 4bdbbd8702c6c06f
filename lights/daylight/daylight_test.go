package daylight

import (
	"math"
	"strings"
	"testing"

	"irradia/internal/geom"
	"irradia/lights"
)

// The worked example of Reda and Andreas, Solar Position Algorithm for Solar Radiation Applications (NREL, 2008).
func TestSunAtGolden(t *testing.T) {
	sun := Place{39.742476, -105.1786, -7}.Sun(Time{2003, 10, 17, 12 + 30.5/60})
	zenith, azimuth := geom.Degrees(math.Acos(sun.Y)), 360+geom.Degrees(math.Atan2(sun.X, sun.Z))
	if math.Abs(zenith-50.11162) > 0.05 || math.Abs(azimuth-194.34024) > 0.05 {
		t.Errorf("got a zenith angle of %.3f° and an azimuth of %.3f°, want 50.112° and 194.340°", zenith, azimuth)
	}
}

var spring = Time{TypicalYear, 3, 21, 12}

func TestLampsGiveTheStatedLux(t *testing.T) {
	up, sun := &lights.Receiver{Normal: geom.Vec{Y: 1}}, geom.V(0.6, 0.8, 0)
	for name, s := range map[string]Sky{"overcast": Overcast(), "clear": Clear(sun), "perez": Perez(sun, spring, Weather{500, 150, 10})} {
		sky, disk := s.Lamps(0.2, geom.Grey(683))
		got := sky.Irradiance(up).Luminance()
		if disk != nil {
			got += disk.Irradiance(up).Luminance()
		}
		below := sky.Irradiance(&lights.Receiver{Normal: geom.Vec{Y: -1}}).Luminance()
		if math.Abs(got/s.Global()-1) > 0.001 || math.Abs(below/got-0.2) > 0.001 {
			t.Errorf("%s: got %g lux and %g from below, want %g and a fifth of it", name, got, below, s.Global())
		}
		if got := IsOvercast(sky, up.Normal); got != (name == "overcast") {
			t.Errorf("%s: IsOvercast = %v", name, got)
		}
	}
}

// Kittler's clear sky, as CIE 22 gives it.
func TestClearSky(t *testing.T) {
	kittler := func(height, angle float64) float64 {
		return (1 - math.Exp(-0.32/height)) * (0.91 + 10*math.Exp(-3*angle) + 0.45*math.Cos(angle)*math.Cos(angle))
	}
	sky := Clear(geom.V(0.8, 0.6, 0))
	if got, want := sky.Luminance(geom.V(-0.6, 0.8, 0))/sky.Luminance(sky.Sun), kittler(0.8, math.Pi/2)/kittler(0.6, 0); math.Abs(got/want-1) > 0.001 {
		t.Errorf("got a ratio of %g, want %g", got, want)
	}
}

// In any weather daylight has a likely efficacy, and a finite sky that is not black.
func TestPerezInAllWeathers(t *testing.T) {
	for _, height := range []float64{-0.1, 0.02, 0.1, 0.3, 0.6, 1} {
		for _, direct := range []float64{0, 10, 30, 60, 120, 250, 500, 900} {
			for _, diffuse := range []float64{1, 20, 60, 150, 400} {
				s := Perez(geom.V(math.Sqrt(1-height*height), height, 0), spring, Weather{direct, diffuse, 10})
				sum := 0.0
				for angle := 0.01; angle < math.Pi; angle += 0.05 {
					sum += s.Luminance(geom.V(math.Cos(angle), math.Sin(angle), 0))
				}
				if efficacy := s.Diffuse / diffuse; !(sum > 0 && sum < 1e9 && efficacy > 50 && efficacy < 260) {
					t.Errorf("height %g, weather %g, %g: luminances sum to %g, at %g lm/W", height, direct, diffuse, sum, efficacy)
				}
			}
		}
	}
}

const epw = "\ufeffLOCATION,Here,,,,,51.5,-0.1,0,20\r\nDATA PERIODS,1,1\r\n\r\n1999,6,21,13,60,?,20,99.9,50,1e5,0,0,0,700,600,150\r\n"

func TestReadEPW(t *testing.T) {
	year, err := ReadEPW([]byte(epw))
	want := Hour{Time{TypicalYear, 6, 21, 12.5}, Weather{600, 150, UsualDewPoint}}
	if err != nil || year.Place != (Place{51.5, -0.1, 0}) || len(year.Hours) != 1 || year.Hours[0] != want {
		t.Errorf("got %v, %v, want %v", year, err, want)
	}
	quarters := strings.NewReplacer("PERIODS,1,1", "PERIODS,1,4", "13,60", "13,15", "\r\n", "\r").Replace(epw)
	if year, err := ReadEPW([]byte(quarters)); err != nil || year.Hours[0].Hour != 12.125 || year.Days() != 1 {
		t.Errorf("got %v, %v, want the middle of the first quarter after noon", year, err)
	}
	for _, c := range [][3]string{{",600,", ",9999,", "line 4: got \"9999\" in field 15"}, {"6,21", "6,31", "line 4: month 6"}, {"LOCATION,", "", "line 1"}} {
		if _, err := ReadEPW([]byte(strings.Replace(epw, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func FuzzReadEPW(f *testing.F) {
	f.Add(epw)
	f.Fuzz(func(t *testing.T, file string) {
		if year, err := ReadEPW([]byte(file)); err == nil {
			h := year.Hours[0]
			if got := Perez(year.Sun(h.Time), h.Time, h.Weather).Global(); !(got >= 0) {
				t.Errorf("got %g lux", got)
			}
		}
	})
}
