package obj

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"irradia/internal/geom"
	"irradia/scenes/model"
)

// A corner holds a face's indices of position, texture coordinates and normal. They are
// negative where it has none; that of the normal then tells smoothing groups apart.
type corner [3]int32

// A style is what the faces of one part have in common.
type style struct {
	mesh, material          string
	mapped, normals, smooth bool
}

// A batch is the faces of one style.
type batch struct {
	style
	corners []corner
	sizes   []int32 // of the polygons
}

type reader struct {
	source    *model.Source
	shapeOnly bool

	definitions map[string]*definition
	materials   map[use]*model.Material
	read        map[string]bool // libraries
	lost        bool            // a library was not found

	points  []geom.Vec
	uvs     [][2]float32
	normals [][3]float32
	colors  [][4]float32 // of the first points; with no alpha where a point has none

	style   style
	groups  model.Numbering[string] // of smoothing
	group   int32
	batches map[style]*batch
	order   []*batch
	latest  *batch
}

// Read makes a mesh of each object or group.
func Read(source *model.Source) (*model.Model, error) { return (&reader{source: source}).model() }

// ReadShape makes one mesh, for a scene that gives it a look. Of materials it keeps only the names.
func ReadShape(source *model.Source) (*model.Model, error) {
	return (&reader{source: source, shapeOnly: true}).model()
}

func (r *reader) model() (*model.Model, error) {
	r.definitions, r.materials, r.read = map[string]*definition{}, map[use]*model.Material{}, map[string]bool{}
	r.batches, r.style.mesh = map[style]*batch{}, r.source.Name
	if err := eachStatement(r.source, parseGeometry, r.statement); err != nil {
		return nil, err
	}
	if len(r.points) == 0 {
		return nil, errors.New("it has no vertices")
	}
	if len(r.order) == 0 {
		r.noteLines()
	}
	return r.assemble()
}

func (r *reader) noteLines() { r.source.Notes.Add("left out: points and lines, which have no surface") }

// parseGeometry does what needs no earlier statement.
func parseGeometry(s *statement) error {
	s.values = [6]float64{}
	switch string(s.keyword) {
	case "v":
		return s.numbers(s.values[:], 3)
	case "vt":
		return s.numbers(s.values[:2], 1)
	case "vn":
		return s.numbers(s.values[:3], 3)
	case "f":
		return s.parseFace()
	}
	return nil
}

func (s *statement) parseFace() (err error) {
	switch s.indices = s.indices[:0]; {
	case len(s.words) > model.MaxCorners:
		return fmt.Errorf("got a face of %d corners, want at most %d", len(s.words), model.MaxCorners)
	case len(s.words) < 3 && s.unended:
		return s.short("got a face of %d corners", len(s.words))
	case len(s.words) < 3:
		return nil
	}
	for _, word := range s.words {
		var indices [3]int
		for i := 0; i == 0 || i < len(indices) && len(word) > 0; i++ {
			var text []byte
			if text, word, _ = bytes.Cut(word, []byte{'/'}); i > 0 && len(text) == 0 {
				continue
			}
			if indices[i], err = strconv.Atoi(string(text)); err != nil {
				return fmt.Errorf("got %.40q, want an index", text)
			}
		}
		s.indices = append(s.indices, indices)
	}
	return nil
}

func (r *reader) statement(s *statement) error {
	switch v := &s.values; string(s.keyword) {
	case "v":
		r.vertex(s)
	case "vt":
		r.uvs = append(r.uvs, [2]float32{float32(v[0]), float32(v[1])})
	case "vn":
		r.normals = append(r.normals, model.Narrow(geom.V(v[0], v[1], v[2])))
	case "f":
		return r.face(s)
	case "usemtl":
		r.style.material = string(s.rest)
	case "p", "l":
		r.noteLines()
	case "curv", "surf":
		r.source.Notes.Add("left out: free-form curves and surfaces")
	default:
		if !r.shapeOnly {
			return r.arrange(s)
		}
	}
	return nil
}

// arrange takes the statements that a scene overrules.
func (r *reader) arrange(s *statement) error {
	switch rest := string(s.rest); string(s.keyword) {
	case "o", "g":
		r.style.mesh = cmp.Or(rest, r.source.Name)
	case "s":
		r.style.smooth = rest != "0" && !strings.EqualFold(rest, "off")
		r.group, _ = r.groups.Of(rest)
	case "mtllib":
		return r.libraries(rest)
	}
	return nil
}

func (r *reader) vertex(s *statement) {
	v := &s.values
	if len(s.words) >= len(v) {
		r.colors = append(r.colors, make([][4]float32, len(r.points)-len(r.colors))...)
		r.colors = append(r.colors, [4]float32{float32(v[3]), float32(v[4]), float32(v[5]), 1})
	}
	r.points = append(r.points, geom.V(v[0], v[1], v[2]))
}

func (r *reader) corner(indices [3]int) (corner, error) {
	c := corner{-1, -1, -1 - r.group}
	for i, count := range [...]int{len(r.points), len(r.uvs), len(r.normals)} {
		index := indices[i]
		if i > 0 && index == 0 {
			continue
		}
		if index < 0 {
			index += count + 1
		}
		if index < 1 || index > count {
			return c, fmt.Errorf("the index %d is out of range, since there are %d %s so far", indices[i], count, [...]string{"vertices", "texture coordinates", "normals"}[i])
		}
		c[i] = int32(index - 1)
	}
	return c, nil
}

func (r *reader) face(s *statement) error {
	if len(s.indices) == 0 {
		r.noteLines()
	}
	for i, indices := range s.indices {
		c, err := r.corner(indices)
		if err != nil {
			return err
		}
		if i == 0 {
			r.chooseBatch(c)
			r.latest.sizes = append(r.latest.sizes, int32(len(s.words)))
		}
		r.latest.corners = append(r.latest.corners, c)
	}
	return nil
}

func (r *reader) chooseBatch(first corner) {
	s := r.style
	s.mapped, s.normals, s.smooth = first[1] >= 0, first[2] >= 0, s.smooth && first[2] < 0
	if r.latest != nil && r.latest.style == s {
		return
	}
	if r.batches[s] == nil {
		r.batches[s] = &batch{style: s}
		r.order = append(r.order, r.batches[s])
	}
	r.latest = r.batches[s]
}
