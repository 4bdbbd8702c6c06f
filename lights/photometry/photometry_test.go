package photometry

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"irradia/internal/geom"
	"irradia/lights"
)

// ies returns a file with the angles and candelas given, and a rectangular opening in feet.
func ies(kind int, vertical, horizontal, candelas string) string {
	return fmt.Sprintf("IESNA:LM-63-2002\n[TEST] TILT=\nTILT=NONE\n1 -1 2 %d %d %d 1 1 2 0\n0.5 1 40\n%s\n%s\n%s\n",
		len(strings.Fields(vertical)), len(strings.Fields(horizontal)), kind, vertical, horizontal, candelas)
}

// ldt returns a file for 2,000 lumens, with four planes and the angles 0 and 180.
func ldt(symmetry int, intensities string) string {
	return fmt.Sprintf("maker\n1\n%d\n4\n90\n2\n180\n", symmetry) + strings.Repeat("\n", 8) + "150\n0\n" + strings.Repeat("0\n", 6) +
		"0,5\n0\n1\n1\nLED 40 W\n2000\n3000 K\n80\n40\n" + strings.Repeat("0\n", 10) + strings.ReplaceAll("0 90 180 270 0 180 "+intensities, " ", "\r\n")
}

func toward(c, gamma float64) geom.Vec {
	c, gamma = geom.Radians(c), geom.Radians(gamma)
	return geom.V(math.Cos(c)*math.Sin(gamma), math.Sin(c)*math.Sin(gamma), math.Cos(gamma))
}

func mustRead(t *testing.T, file string) *lights.Distribution {
	t.Helper()
	read := ReadIES
	if strings.HasPrefix(file, "maker") {
		read = ReadEULUMDAT
	}
	d, err := read([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestSymmetriesFillTheCircle(t *testing.T) {
	for file, want := range map[string][4]float64{ // at C = 45, 135, 225 and 315
		ies(typeC, "0 180", "0", "7 7"):                        {7, 7, 7, 7},
		ies(typeC, "0 180", "0 45 90", "1 1 9 9 3 3"):          {9, 9, 9, 9},
		ies(typeC, "0 180", "0 90 180", "1 1 3 3 7 7"):         {2, 5, 5, 2},
		ies(typeC, "0 180", "90 180 270", "1 1 3 3 7 7"):       {2, 2, 5, 5},
		ies(typeC, "0 180", "0 90 180 270", "1 1 3 3 7 7 9 9"): {2, 5, 8, 5},
		ies(typeC, "0 180", "45 225", "2 2 6 6"):               {2, 4, 6, 4},
		ldt(noSymmetry, "1 1 3 3 7 7 9 9"):                     {2, 5, 8, 5},
		ldt(aboutAxis, "7 7"):                                  {7, 7, 7, 7},
		ldt(aboutC0, "1 1 3 3 7 7"):                            {2, 5, 5, 2},
		ldt(aboutC90, "1 1 3 3 7 7"):                           {5, 5, 2, 2},
		ldt(aboutBoth, "1 1 3 3"):                              {2, 2, 2, 2},
	} {
		d := mustRead(t, file)
		for i, want := range want {
			if got := d.Intensity(toward(45+90*float64(i), 60)); math.Abs(got-want) > 1e-9 {
				t.Errorf("got %g cd at C = %d, want %g, from\n%s", got, 45+90*i, want, file)
			}
		}
	}
}

// The table holds 300 + V + 2H. The directions are those that LM-63-2002 defines, and some between them.
func TestTypesAAndB(t *testing.T) {
	for _, c := range []struct {
		kind           int
		c, gamma, v, h float64
	}{
		{typeA, 0, 90, 0, 0}, {typeA, 0, 10, -80, 0}, {typeA, 330, 90, 0, 30}, {typeA, 40, 120, 30, -40},
		{typeB, 0, 0, 0, 0}, {typeB, 0, 80, 80, 0}, {typeB, 330, 89.5, 89.42, 30}, {typeB, 90, 20, 0, -20},
	} {
		d := mustRead(t, ies(c.kind, "-90 90", "-90 90", "30 210 390 570"))
		if got, want := d.Intensity(toward(c.c, c.gamma)), 300+c.v+2*c.h; math.Abs(got-want) > 0.02 {
			t.Errorf("%+v: got %g cd, want %g", c, got, want)
		}
	}
	halved := mustRead(t, ies(typeB, "-90 90", "0 90", "10 10 100 100"))
	if left, right := halved.Intensity(toward(90, 30)), halved.Intensity(toward(270, 30)); math.Abs(left-40) > 0.01 || math.Abs(right-40) > 0.01 {
		t.Errorf("a table of one side gives %g and %g cd, want 40 on both", left, right)
	}
}

func TestALongLuminaireLiesAcrossC0InEULUMDAT(t *testing.T) {
	d := mustRead(t, strings.Replace(ldt(aboutAxis, "7 7"), "150\n0\n", "1200\n100\n", 1))
	if d.Opening != (geom.Vec2{X: 0.1, Y: 1.2}) || d.Round {
		t.Errorf("got an opening of %v, want 0.1 m along C = 0 and 1.2 m along C = 90°", d.Opening)
	}
}

func TestFluxOpeningAndTilt(t *testing.T) {
	file := strings.Replace(ies(typeC, "0 90", "0", "100 100"), "TILT=NONE", "tilt = include\n1\n2\n0,90\n1,0.5", 1)
	d := mustRead(t, "\ufeff"+strings.ReplaceAll(file, "\n", "\r\n\r\n"))
	if math.Abs(d.Lumens()/(200*math.Pi)-1) > 1e-6 || d.Opening != (geom.Vec2{X: 0.6096, Y: 0.3048}) || d.Round {
		t.Errorf("got %g lumens from %v, want 200π from 2 ft by 1 ft", d.Lumens(), d.Opening)
	}
	hung := lights.NewLuminaire(lights.Luminaire{Table: d, Axes: lights.Hanging, Size: 1, Color: geom.Grey(1)})
	tilted := hung.Transformed(new(geom.Rotation(geom.Vec{Z: 1}, math.Pi/4))).(*lights.Luminaire)
	if got := tilted.Power().G / hung.Power().G; math.Abs(got-0.75) > 1e-9 {
		t.Errorf("tilted by 45° it keeps %g, want 0.75", got)
	}
	for edition, want := range map[string]float64{"IESNA91": 300, "IES:LM-63-2019": 100} {
		file := strings.NewReplacer("IESNA:LM-63-2002", edition, "0.5 1 40", "0.5 3 40").Replace(ies(typeC, "0 90", "0", "100 100"))
		if got := mustRead(t, file).Intensity(toward(0, 10)); got != want {
			t.Errorf("%s: got %g cd, want %g", edition, got, want)
		}
	}
}

func TestBrokenFilesGetTheirLine(t *testing.T) {
	for file, want := range map[string]string{
		"hello":                          "line 1: got the end of the file",
		"\nTILT=lamp.tlt":                "line 2: the tilt is in another file",
		ies(typeC, "90 0", "0", "1 1"):   `line 6: got "0", want a vertical angle`,
		ies(typeC, "0 90", "0", "1 NaN"): `line 8: got "NaN", want a candela value`,
		ies(typeC, "0 90", "0", "0 0"):   "no light",
	} {
		if _, err := ReadIES([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(ies(typeC, "0 90", "0 90", "1 2 3 4"))
	f.Add(ldt(aboutC90, "1 1 3 3 7 7"))
	f.Fuzz(func(t *testing.T, file string) {
		for _, read := range []func([]byte) (*lights.Distribution, error){ReadIES, ReadEULUMDAT} {
			if d, err := read([]byte(file)); err == nil && !(d.Intensity(toward(10, 20)) >= 0 && d.Lumens() < math.Inf(1)) {
				t.Errorf("got %g cd and %g lumens", d.Intensity(toward(10, 20)), d.Lumens())
			}
		}
	})
}
