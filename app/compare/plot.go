package compare

import (
	_ "embed" // for the template
	"errors"
	"fmt"
	"html/template"
	"io"
	"math"

	"github.com/lucasb-eyer/go-colorful"

	"irradia/internal/geom"
)

//go:embed plot.svg
var plotText string

// WritePlot draws flicker over time as an SVG file.
func (r *Report) WritePlot(w io.Writer) error {
	p := r.plot()
	if p == nil {
		return errors.New("there is no flicker to plot: it takes three frames that show the same smooth surfaces")
	}
	return template.Must(template.New("plot").Parse(plotText)).Execute(w, p)
}

// A plot's coordinates are in the units of plot.svg, whose axes span plotWidth by plotHeight.
type plot struct {
	Lines           []plotLine
	Frames, Heights []plotMark
	Height          int // of the whole drawing, with the keys below the axes
}

type plotLine struct {
	Name, Color string
	Points      []geom.Vec2
	Row         int // of its key
}

type plotMark struct {
	At    float64
	Label string
}

const plotWidth, plotHeight, plotKeysTop, plotKeyPitch = 600, 200, 240, 16

// plot returns nil if no flicker was measured.
func (r *Report) plot() *plot {
	if r.Results[0].Flicker == nil {
		return nil
	}
	frames, top := r.Results[0].Frames, 1e-5
	for _, result := range r.Results {
		for _, f := range result.Frames {
			if f.Flicker != nil {
				top = max(top, *f.Flicker)
			}
		}
	}
	step := math.Pow(10, math.Floor(math.Log10(top/1.5)))
	step *= math.Ceil(top / step / 5)
	top = step * math.Ceil(top/step)
	p, across := &plot{Height: plotKeysTop + (len(r.Results)+3)*plotKeyPitch}, plotWidth/float64(len(frames)-1)
	for height := 0.0; height < top+step/2; height += step {
		p.Heights = append(p.Heights, plotMark{plotHeight * (1 - height/top), fmt.Sprintf("%.3g%%", 100*height)})
	}
	for i := 0; i < len(frames); i += 1 + len(frames)/12 {
		p.Frames = append(p.Frames, plotMark{float64(i) * across, fmt.Sprint(frames[i].Number)})
	}
	for n, result := range r.Results {
		hue := 250 + 360*float64(n)/float64(len(r.Results))
		line := plotLine{Name: result.Name, Color: colorful.Hcl(math.Mod(hue, 360), 0.5, 0.55).Clamped().Hex(), Row: plotKeysTop + (n+1)*plotKeyPitch}
		for i, f := range result.Frames {
			if f.Flicker != nil {
				line.Points = append(line.Points, geom.Vec2{X: float64(i) * across, Y: plotHeight * (1 - *f.Flicker/top)})
			}
		}
		p.Lines = append(p.Lines, line)
	}
	return p
}
