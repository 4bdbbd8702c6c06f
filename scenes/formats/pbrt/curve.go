package pbrt

import (
	"fmt"

	"irradia/internal/geom"
	"irradia/internal/material"
	strands "irradia/internal/shape"
	"irradia/scenes/model"
)

// pieceBytes is about what a piece of a curve takes, by the time that it is rendered.
const pieceBytes = 500

// curves starts a part of curves with one.
func (s *statement) curves() *model.Part {
	part := &model.Part{Curves: &strands.Curves{}}
	s.addCurve(part)
	return part
}

// addCurve adds a strand along a Bézier curve or a B-spline.
func (s *statement) addCurve(to *model.Part) {
	points, degree, bezier := list(s.require("P"), 3, vec), s.integer("degree", 3, 2, 3), s.text("basis", "bezier") == "bezier"
	count, stride := len(points)-degree, 1
	if bezier {
		count, stride = (len(points)-1)/degree, degree
	}
	if count < 1 || (count-1)*stride+degree+1 != len(points) {
		s.fail("got %d points, which make no curve of degree %d", len(points), degree)
	}
	s.check(s.r.budget.Take(count * pieceBytes))
	width := s.float("width", 1)
	first, last := s.float("width0", width)/2, s.float("width1", width)/2
	s.ignore("N", "splitdepth")
	if s.text("type", "flat") == "ribbon" {
		s.r.Notes.Add("approximated: ribbons, by round curves")
	}
	pieces := make([]strands.Sweep, count)
	for i := range pieces {
		p := points[i*stride:]
		along := func(axis int) strands.Bezier {
			a, b, c := p[0].Axis(axis), p[1].Axis(axis), p[2].Axis(axis)
			switch {
			case degree == 2 && bezier:
				return strands.NewBezier(a, b, c)
			case degree == 2:
				return strands.NewBezier((a+b)/2, b, (b+c)/2)
			case bezier:
				return strands.NewBezier(a, b, c, p[3].Axis(axis))
			}
			return strands.BSpline(a, b, c, p[3].Axis(axis))
		}
		pieces[i] = strands.Sweep{X: along(0), Y: along(1), Z: along(2), Radius: strands.Bezier{Degree: degree}}
		for j := range degree + 1 {
			pieces[i].Radius.Controls[j] = geom.Lerp(first, last, float64(i*degree+j)/float64(count*degree))
		}
	}
	if !to.Curves.AddSweeps(pieces) {
		s.r.Notes.Add("left out: curves of no length, or with infinite numbers")
	}
}

func (s *statement) hair() *material.Hair {
	m := material.DefaultHair()
	m.Roughness, m.Azimuthal, m.Tilt, m.IOR = s.scalar("beta_m", 0.3), s.scalar("beta_n", 0.3), s.scalar("alpha", 2), s.scalar("eta", m.IOR).Mean()
	usual := 1.3
	if s.find("pheomelanin") != nil {
		usual = 0
	}
	pigment := func(name string, otherwise float64, absorption geom.RGB) material.Color {
		return model.Times(model.AsColor(s.scalar(name, otherwise)), material.RGB(absorption))
	}
	brown, red := pigment("eumelanin", usual, material.Eumelanin), pigment("pheomelanin", 0, material.Pheomelanin)
	switch color := s.find("reflectance", "color"); {
	case s.find("sigma_a") != nil:
		m.Absorption = s.color("sigma_a", 0)
	case color != nil:
		m.Color = s.albedo(color.name, 0)
	case brown.Map == nil && red.Map == nil:
		m.Absorption = material.RGB(brown.Value.Add(red.Value))
	default:
		m.Absorption = material.Color{Value: geom.Grey(2), Map: &material.Mix{A: brown, B: red, Amount: material.Number(0.5)}}
	}
	return m
}

func (w *writer) hair(m *material.Hair) string {
	color := w.color("reflectance", m.Color)
	if !m.ByColor() {
		color = w.color("sigma_a", m.Absorption)
	}
	return fmt.Sprintf(`"hair" %s %s %s %s "float eta" %.6g`, color, w.scalar("beta_m", m.Roughness), w.scalar("beta_n", m.Azimuthal), w.scalar("alpha", m.Tilt), m.IOR)
}

// curves writes a straight curve for each segment, since pbrt's widths run evenly from end to end.
func (w *writer) curves(c *strands.Curves, alpha string) {
	for strand := range c.Ends {
		for i, end := c.Strand(strand); i < end-1; i++ {
			a, b := c.Bead(i), c.Bead(i+1)
			w.Printf("  Shape \"curve\" \"string type\" \"cylinder\" \"integer degree\" 2 \"point3 P\" [%s %s %s] \"float width0\" %.7g \"float width1\" %.7g %s\n",
				triple(a.Center), triple(a.Center.Lerp(b.Center, 0.5)), triple(b.Center), 2*a.Radius, 2*b.Radius, alpha)
		}
	}
}
