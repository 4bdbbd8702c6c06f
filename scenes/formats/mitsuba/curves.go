package mitsuba

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/plumbing/files"
	"irradia/internal/plumbing/text"
	"irradia/internal/shape"
	"irradia/scenes/model"
)

// A curveFile holds the points of some strands: x, y, z, and a radius if it has any.
type curveFile struct {
	points [][4]float32
	ends   []int
	bare   bool // some point has no radius
}

func (f *curveFile) endStrand() {
	if len(f.points) > 0 && (f.ends == nil || f.ends[len(f.ends)-1] < len(f.points)) {
		f.ends = append(f.ends, len(f.points))
	}
}

// readCurves reads text, with a point on each line and an empty line after each strand, or Mitsuba 0.6's binary hair.
func readCurves(source *model.Source) (*curveFile, error) {
	const magic = "BINARY_HAIR"
	in, f := bufio.NewReader(source), &curveFile{}
	if start, _ := in.Peek(len(magic)); string(start) == magic {
		data, err := io.ReadAll(in)
		if err != nil {
			return nil, err
		}
		return f, f.decode(data[len(magic):])
	}
	lines := bufio.NewScanner(text.Reader(in))
	lines.Split(model.ScanLines)
	for number := 1; lines.Scan(); number++ {
		line := lines.Bytes()
		point, count, fault := parsePoint(line)
		if fault >= 0 {
			return nil, model.Errorf(source.Path, number, fault+1, "got %.40q, want x, y, z and perhaps a radius", bytes.Fields(line[fault:])[0])
		}
		switch count {
		case 0:
			f.endStrand()
		case 1, 2:
			return nil, model.Errorf(source.Path, number, len(line)+1, "got %d numbers, want x, y, z and perhaps a radius", count)
		default:
			f.points, f.bare = append(f.points, point), f.bare || count == 3
		}
	}
	f.endStrand()
	return f, lines.Err()
}

// parsePoint reads the numbers of a line, up to a comment. Fault is where a word starts that is none of them, or else -1.
func parsePoint(line []byte) (point [4]float32, count, fault int) {
	at := 0
	for word := range bytes.FieldsSeq(line) {
		if word[0] == '#' {
			break
		}
		at += bytes.Index(line[at:], word)
		value, err := strconv.ParseFloat(string(word), 32)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || count == len(point) {
			return point, count, at
		}
		point[count], count, at = float32(value), count+1, at+len(word)
	}
	return point, count, -1
}

// decode reads the number of points, and then those. A single infinity starts a strand.
func (f *curveFile) decode(data []byte) error {
	if len(data) < 4 {
		return errors.New("it ends before the number of its points")
	}
	count, at := int(little.Uint32(data)), func(i int) float32 { return math.Float32frombits(little.Uint32(data[4*i:])) }
	for data, f.bare = data[4:], true; len(f.points) < count; {
		switch {
		case len(data) < 12:
			return fmt.Errorf("it ends after %d of %d points", len(f.points), count)
		case math.IsInf(float64(at(0)), 0):
			f.endStrand()
			data = data[4:]
		default:
			f.points, data = append(f.points, [4]float32{at(0), at(1), at(2)}), data[12:]
		}
	}
	f.endStrand()
	return nil
}

// curves gives a node the strands in a file.
func (r *reader) curves(e *element, n *model.Node) {
	file, place, radius := load(r, e, files.Data, readCurves), model.Identity, 0.0
	look := r.material(e, e.plugin("bsdf"), n.Transform)
	if e.kind() == "hair" {
		radius = e.within("radius", 0.025, 1e-30, math.MaxFloat32)
		e.ignore("angleThreshold")
		if e.within("reduction", 0, 0, 1) > 0 {
			r.note("approximated: hair that is thinned out, by all of it")
		}
	} else {
		if file.bare {
			e.fail("%s has points with no radius", e.text("filename", ""))
		}
		place, n.Transform = n.Transform, model.Identity // their transforms leave the radii alone
	}
	curves, start := &shape.Curves{}, 0
	var beads []shape.Bead
	for _, end := range file.ends {
		beads = beads[:0]
		for _, p := range file.points[start:end] {
			beads = append(beads, shape.Bead{Center: place.Point(model.Widen([3]float32(p[:]))), Radius: cmp.Or(radius, float64(p[3]))})
		}
		start = end
		if !addStrand(curves, beads, e.kind() == "bsplinecurve") {
			r.note("left out: curves with too few points, or with infinite numbers")
		}
	}
	n.Mesh = &model.Mesh{}
	n.Mesh.Add(&model.Part{Curves: curves, Material: look}, r.source.Notes)
}

func addStrand(to *shape.Curves, beads []shape.Bead, spline bool) bool {
	if !spline {
		for _, b := range beads {
			to.Extend(b)
		}
		return to.End()
	}
	var pieces []shape.Sweep
	for p := beads; len(p) >= 4; p = p[1:] {
		along := func(axis int) shape.Bezier {
			return shape.BSpline(p[0].Center.Axis(axis), p[1].Center.Axis(axis), p[2].Center.Axis(axis), p[3].Center.Axis(axis))
		}
		pieces = append(pieces, shape.Sweep{X: along(0), Y: along(1), Z: along(2), Radius: shape.BSpline(p[0].Radius, p[1].Radius, p[2].Radius, p[3].Radius)})
	}
	return to.AddSweeps(pieces)
}

func (r *reader) hair(e *element) *material.Hair {
	m := material.DefaultHair()
	m.Roughness.Value, m.Azimuthal.Value = e.within("longitudinal_roughness", 0.3, 0, 1), e.within("azimuthal_roughness", 0.3, 0, 1)
	m.Tilt.Value, m.IOR = e.number("scale_tilt", 2), e.ior("int_ior", "amber")/e.ior("ext_ior", "air")
	scale := material.Grey(e.within("scale", 1, 0, math.MaxFloat32))
	if e.property("sigma_a") == nil {
		brown, red := e.within("eumelanin", 1.3, 0, math.MaxFloat32), e.within("pheomelanin", 0.2, 0, math.MaxFloat32)
		m.Absorption = material.RGB(material.Eumelanin.Scale(brown).AddScaled(material.Pheomelanin, red))
		return m
	}
	if e.property("eumelanin", "pheomelanin") != nil {
		e.fail("got both sigma_a and a pigment, want one of them")
	}
	m.Absorption = model.Times(r.color(e, "sigma_a", 0), scale)
	return m
}

func (w *writer) hair(m *material.Hair) {
	absorption := m.Absorption
	if m.ByColor() {
		absorption = material.RGB(m.MeanAbsorption())
	}
	if slices.ContainsFunc([]material.Map{m.Color.Map, m.Roughness.Map, m.Azimuthal.Map, m.Tilt.Map}, func(m material.Map) bool { return m != nil }) {
		w.note("approximated: textures for the colour, roughness and tilt of hair, by their means")
	}
	w.color("sigma_a", absorption)
	w.property("longitudinal_roughness", m.Roughness.Mean())
	w.property("azimuthal_roughness", m.Azimuthal.Mean())
	w.property("scale_tilt", m.Tilt.Mean())
	w.property("int_ior", m.IOR)
	w.property("ext_ior", 1.0)
}

// curves writes each copy of some strands to a file of its own, since a transform would not scale their radii.
func (w *writer) curves(p *model.Part, toWorld geom.Affine) {
	c := model.MovedCurves(p.Curves, toWorld, geom.Cbrt(math.Abs(toWorld.Determinant())))
	w.curveFiles++
	name := w.beside(fmt.Sprintf("-curves%d.txt", w.curveFiles), func(file io.Writer) error {
		out := bufio.NewWriter(file)
		for strand := range c.Ends {
			for i, end := c.Strand(strand); i < end; i++ {
				p := &c.Points[i]
				_, _ = fmt.Fprintln(out, p[0], p[1], p[2], p[3]) // Flush reports the error
			}
			_, _ = fmt.Fprintln(out)
		}
		return out.Flush()
	})
	w.plugin("shape", "linearcurve", func() {
		w.property("filename", name)
		w.dress(p.Material)
	})
}
