package obj

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"irradia/internal/geom"
	"irradia/internal/plumbing/files"
	"irradia/scenes/model"
)

// libraries takes the rest of a line for one name with spaces or, failing that, for several.
func (r *reader) libraries(rest string) error {
	err := r.library(strings.Trim(rest, `"`))
	if names := strings.Fields(rest); errors.Is(err, fs.ErrNotExist) && len(names) > 1 {
		for _, name := range names {
			if err = r.library(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		r.source.Notes.Add("left out: the materials in %q, which was not found", rest)
		r.lost = true
		return nil
	}
	return err
}

// A definition is what a library says of a material, by keywords in lower case.
type definition struct {
	library, name string
	values        map[string]geom.RGB // a single number is a grey
	textures      map[string]texture
}

var (
	valueKeys = []string{"kd", "ke", "ks", "ns", "ni", "d", "tr", "tf", "illum", "pr", "pm", "ps", "pc", "pcr", "aniso", "anisor"}
	mapKeys   = []string{"kd", "ke", "ks", "ns", "d", "tr", "pr", "pm", "ps", "pc", "bump", "norm"}
	synonyms  = map[string]string{"kt": "tf", "normal": "norm", "kn": "norm", "opacity": "d"}
)

func (r *reader) library(name string) error {
	if r.read[name] { // some programs name it before every object
		return nil
	}
	data, err := r.source.Open(name, files.Data)
	if err != nil {
		return err
	}
	r.read[name] = true
	var d *definition
	err = eachStatement(bytes.NewReader(data), nil, func(s *statement) error {
		if string(s.keyword) == "newmtl" {
			d = &definition{library: name, name: string(s.rest), values: map[string]geom.RGB{}, textures: map[string]texture{}}
			r.definitions[d.name] = d
		} else if d != nil {
			r.define(d, s)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (r *reader) define(d *definition, s *statement) {
	key, isMap := strings.CutPrefix(string(s.keyword), "map_")
	if synonyms[key] != "" {
		key = synonyms[key]
	}
	switch isMap = isMap || slices.Contains([]string{"bump", "norm", "disp", "decal", "refl"}, key); {
	case isMap && slices.Contains(mapKeys, key):
		d.textures[key] = parseTexture(string(s.rest))
	case isMap && key != "ka": // ambient colours stand in for indirect light
		r.source.Notes.Add("left out: textures of the kind %.20q", s.keyword)
	case slices.Contains(valueKeys, key):
		var c [3]float64
		if s.numbers(c[:], 1) != nil || !(min(c[0], c[1], c[2]) >= 0 && max(c[0], c[1], c[2]) < 1e30) {
			r.source.Notes.Add("left out: values of %q that are not plain numbers", s.keyword)
		} else if d.values[key] = geom.Grey(c[0]); len(s.words) >= len(c) {
			d.values[key] = geom.RGB{R: c[0], G: c[1], B: c[2]}
		}
	}
}

// A use is a material on faces with or without colours.
type use struct {
	name    string
	colored bool
}

// material makes each material when a face first needs it.
func (r *reader) material(u use) (m *model.Material, err error) {
	switch d := r.definitions[u.name]; {
	case r.materials[u] != nil:
		return r.materials[u], nil
	case d != nil:
		if m, err = d.material(r.source, u.colored); err != nil {
			return nil, fmt.Errorf("%s: %w", d.library, err)
		}
	default:
		if m = model.Default(u.colored); u.name != "" {
			m.Name = u.name
		}
		if u.name != "" && !r.shapeOnly && !r.lost {
			r.source.Notes.Add("approximated: the material %.60q, which no library defines, by a plain one", u.name)
		}
	}
	r.materials[u] = m
	return m, nil
}

// preload announces the textures that faces need.
func (r *reader) preload() {
	for _, b := range r.order {
		for i, d := 0, r.definitions[b.material]; d != nil && i < len(mapKeys); i++ {
			if t, given := d.textures[mapKeys[i]]; given {
				r.source.PreloadPictures(t.name)
			}
		}
	}
}
