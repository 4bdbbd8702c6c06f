package falsecolor

import (
	"image/color"
	"slices"
	"testing"
)

func TestScalesHaveRoundSteps(t *testing.T) {
	for limits, want := range map[[2]float64]Scale{
		{210, 480}: {50, 100, 150, 200, 250, 300, 350, 400, 450, 500},
		{30, 4000}: {50, 100, 200, 500, 1000, 2000},
		{0, 60000}: {50, 100, 200, 500, 1000, 2000, 5000, 10000, 20000, 50000},
	} {
		if got := Fit(limits[0], limits[1]); !slices.Equal(got, want) {
			t.Errorf("Fit%v = %v, want %v", limits, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]Scale{
		"10": {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, "30:1000": {30, 50, 100, 200, 500, 1000}, "0.1 : 0.7": {0.1, 0.2, 0.5, 0.7},
		"": nil, "0": nil, "5:5": nil, "0:10": nil, "10:": nil, "1:2:3": nil, "nan": nil, "1,5": nil,
	} {
		if got, err := Parse(text); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("Parse(%q) = %v, %v, want %v", text, got, err, want)
		}
	}
}

func TestBandsHaveContoursAndMatchTheLegend(t *testing.T) {
	s := Scale{2, 4}
	m, colors := s.Paint(6, 1, func(x, _ int) float64 { return float64(x) }), s.Colors()
	Outline(m)
	black := color.RGBA{A: 255}
	page := s.Frame(m, "", "")
	for x, want := range []color.RGBA{colors[0], colors[0], black, colors[1], black, colors[2]} {
		if got := page.RGBAAt(margin+x, margin+lineHeight); got != want {
			t.Errorf("at %d: got %v, want %v", x, got, want)
		}
	}
	for row, want := range []color.RGBA{colors[2], colors[1], colors[0]} {
		if got := page.RGBAAt(2*margin+6, margin+(row+1)*lineHeight); got != want {
			t.Errorf("row %d of the legend: got %v, want %v", row, got, want)
		}
	}
}
