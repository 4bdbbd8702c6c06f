package main

import (
	_ "embed" // for the drawing's template
	"fmt"
	"html/template"
	"io"
	"math"
)

//go:embed plot.svg
var plotTemplate string

// The size of a panel, and the distance from one to the next, in pixels.
const (
	panelSide = 240
	panelStep = 310
)

var colors = map[string]string{ours: "#c4420f", peer: "#2f6690"}

// An axis is logarithmic, and runs from one power of ten to another.
type axis struct{ low, high float64 }

// An error that the reference cannot resolve may be 0, which has no place on such an axis.
const leastShown = 0.1

func (a *axis) cover(value float64) {
	power := math.Log10(max(value, leastShown))
	a.low, a.high = min(a.low, math.Floor(power)), max(a.high, math.Floor(power)+1)
}

func (a axis) place(value float64) int {
	return int(math.Round(panelSide * (math.Log10(max(value, leastShown)) - a.low) / (a.high - a.low)))
}

func (a axis) ticks(unit string) (marks []mark) {
	for power := int(a.low); power <= int(a.high); power++ {
		at := a.place(math.Pow10(power))
		marks = append(marks, mark{at, panelSide - at, fmt.Sprint(math.Pow10(power), unit)})
	}
	return marks
}

type mark struct {
	X, Y  int
	Label string
}

type curve struct {
	Color string
	Marks []mark
}

type panel struct {
	Left   int
	Title  string
	Curves map[string]*curve // by renderer
}

// plot draws error against time, with a panel for each scene and the same axes in all.
func plot(w io.Writer, races []race) error {
	seconds := axis{math.Inf(1), math.Inf(-1)}
	percent := seconds
	for _, r := range races {
		for _, result := range r.results {
			seconds.cover(result.seconds)
			percent.cover(100 * result.error)
		}
	}
	var panels []panel
	for i, r := range races {
		p := panel{i * panelStep, fmt.Sprintf("%s, %d×%d", r.scene, r.size.X, r.size.Y), map[string]*curve{}}
		for renderer, color := range colors {
			p.Curves[renderer] = &curve{Color: color}
		}
		for _, result := range r.results {
			c := p.Curves[result.Renderer]
			c.Marks = append(c.Marks, mark{seconds.place(result.seconds), panelSide - percent.place(100*result.error), result.Settings})
		}
		panels = append(panels, p)
	}
	drawing, err := template.New("plot").Parse(plotTemplate)
	if err != nil {
		return err
	}
	return drawing.Execute(w, map[string]any{
		"Width": len(panels)*panelStep + 30, "Side": panelSide, "Panels": panels, "Colors": colors,
		"Times": seconds.ticks(" s"), "Errors": percent.ticks("%"),
	})
}
