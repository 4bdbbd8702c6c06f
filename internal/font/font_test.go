package font

import (
	"math"
	"os"
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

	"irradia/internal/geom"
	"irradia/internal/shape"
)

func layout(t *testing.T, data []byte, text string) []Glyph {
	t.Helper()
	f, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	glyphs, err := f.Layout(text)
	if err != nil {
		t.Fatal(err)
	}
	return glyphs
}

func TestLetterOHasAHoleAndFacesOutwards(t *testing.T) {
	o := layout(t, goregular.TTF, "O")[0]
	if o.X+o.Min.X != 0 {
		t.Errorf("the ink starts at %g, want 0", o.X+o.Min.X)
	}
	prism := &shape.Prism{Outline: o.Outline, Top: 1}
	across := geom.Ray{Origin: geom.V(-1, 0.5, 0.3), Dir: geom.Vec{X: 1}}
	var entering []bool
	for hit := (shape.Hit{}); prism.Intersect(across, hit.T, 3, &hit); {
		entering = append(entering, hit.Normal.X < 0)
	}
	if want := []bool{true, false, true, false}; !slices.Equal(entering, want) {
		t.Errorf("across the letter the ray enters %v, want %v", entering, want)
	}
}

// The widths are what POV-Ray 3.7 reports. These fonts have unaligned tables,
// spare bytes, unsorted kerning pairs and a symbol character map.
func TestPOVRaysFonts(t *testing.T) {
	for _, c := range []struct {
		file, text string
		width      float64
	}{{"timrom", "AVo", 1.672}, {"timrom", " a ", 0.699}, {"cyrvetic", "To B&Q8", 3.925}, {"crystal", "A b", 1.4473}, {"povlogo", "P", 0.6699}} {
		data, err := os.ReadFile("/usr/share/fonts/truetype/povray/" + c.file + ".ttf")
		if err != nil {
			t.Skip("fonts-povray is not installed")
		}
		glyphs := layout(t, data, c.text)
		if last := glyphs[len(glyphs)-1]; math.Abs(last.X+last.Max.X-c.width) > 1e-4 {
			t.Errorf("%q in %s is %g wide, want %g", c.text, c.file, last.X+last.Max.X, c.width)
		}
	}
}

func TestDamagedFontsAreRefused(t *testing.T) {
	for _, data := range [][]byte{nil, []byte("ttcf and then no font"), goregular.TTF[:100], goregular.TTF[:len(goregular.TTF)/2]} {
		if _, err := Parse(data); err == nil {
			t.Errorf("%d bytes were accepted", len(data))
		}
	}
}

func FuzzFont(f *testing.F) {
	small, _ := readTables(goregular.TTF)
	small["glyf"] = small["glyf"][:2000]
	f.Add(small.pack())
	f.Fuzz(func(t *testing.T, data []byte) {
		font, err := Parse(data)
		if err != nil {
			return
		}
		if glyphs, err := font.Layout("!#$"); err == nil && len(glyphs) != 3 {
			t.Errorf("got %d glyphs for 3 characters", len(glyphs))
		}
	})
}
