package mitsuba

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/scenes/formats/ply"
	"irradia/scenes/model"
)

// geometry is where the parts' vertices went.
type geometry struct {
	archive  string
	archived model.Numbering[*model.Part]
	colored  map[*model.Part]string // the names of their PLY files, since an archive's colours are not read
	groups   model.Numbering[*model.Part]

	curveFiles int
}

// shapes writes a group for each part that repeats, unless it glows or is filled, which Mitsuba cannot instance.
func (w *writer) shapes(m *model.Model) {
	uses := map[*model.Part]int{}
	w.colored = map[*model.Part]string{}
	for part, toWorld := range m.Parts() {
		w.defineMaterial(part.Material)
		switch uses[part]++; {
		case primitiveOf(part, toWorld) != "" || part.Curves != nil:
		case part.Colors == nil || len(model.ImagesOf(part.Material.Principled(&model.Notes{}).BaseColor)) > 0:
			w.archived.Of(part)
		case w.colored[part] == "":
			alone := *part
			alone.Material = model.Default(true)
			w.colored[part] = w.beside(fmt.Sprintf("-xml%d.ply", len(w.colored)+1), func(out io.Writer) error {
				return ply.Write(out, model.Of(&model.Mesh{Parts: []*model.Part{&alone}}), nil)
			})
		}
	}
	if w.archived.Values != nil {
		w.archive = w.beside(".serialized", func(out io.Writer) error { return writeArchive(out, w.archived.Values) })
	}
	for part, toWorld := range m.Parts() {
		if part.Curves != nil {
			w.curves(part, toWorld)
			continue
		}
		if _, glow := emissionOf(part.Material.Surface); uses[part] == 1 || primitiveOf(part, toWorld) != "" || glow != nil || isFilled(part.Material) {
			w.shape(part, toWorld)
			continue
		}
		number, fresh := w.groups.Of(part)
		if fresh {
			w.within("shape", fmt.Sprintf(`type="shapegroup" id="group%d"`, number+1), func() { w.shape(part, model.Identity) })
		}
		w.plugin("shape", "instance", func() {
			w.line(`<ref id="group%d"/>`, number+1)
			w.transform("to_world", toWorld)
		})
	}
}

// primitiveOf returns the plugin that is a part, if Mitsuba can place it so.
func primitiveOf(p *model.Part, m geom.Affine) string {
	const slack = 1e-5
	x, y, z := m.X.Unit(), m.Y.Unit(), m.Z.Unit()
	square := max(math.Abs(x.Dot(y)), math.Abs(y.Dot(z)), math.Abs(z.Dot(x))) < slack
	round := square && math.Abs(m.X.Len()/m.Y.Len()-1) < slack
	switch {
	case p.Primitive == model.Rectangle:
		return "rectangle"
	case p.Primitive == model.Cube:
		return "cube"
	case p.Primitive == model.Disc && square && p.Material.Surface.Traits().Uniform:
		return "disk"
	case p.Primitive == model.Cylinder && round:
		return "cylinder"
	case p.Primitive == model.Sphere && round && math.Abs(m.X.Len()/m.Z.Len()-1) < slack:
		return "sphere"
	}
	return ""
}

func (w *writer) shape(p *model.Part, toWorld geom.Affine) {
	kind := primitiveOf(p, toWorld)
	switch {
	case kind != "":
		toWorld = model.Compose(upsideDown(p.Primitive), toWorld)
	case w.colored[p] != "":
		kind = "ply"
	default:
		kind = "serialized"
	}
	w.plugin("shape", kind, func() {
		switch kind {
		case "ply":
			w.property("filename", w.colored[p])
		case "serialized":
			number, _ := w.archived.Of(p)
			w.property("filename", w.archive)
			if w.property("shape_index", int(number)); p.Colors != nil {
				w.note("left out: vertex colours on textured meshes")
			}
		}
		if (kind == "ply" || kind == "serialized") && p.Normals == nil {
			if w.property("face_normals", true); toWorld.Determinant() < 0 {
				w.property("flip_normals", true)
			}
		}
		w.transform("to_world", toWorld)
		w.dress(p.Material)
	})
}

func (w *writer) dress(m *model.Material) {
	w.line(`<ref id="%s"/>`, w.nameOf(m))
	if _, glow := emissionOf(m.Surface); glow != nil {
		if glow.TwoSided {
			w.note("approximated: emitters that shine to both sides, by their fronts")
		}
		w.plugin("emitter", "area", func() { w.color("radiance", glow.Radiance) })
	}
	if isFilled(m) {
		if w.medium(`name="interior"`, m.Interior.Media, m.Interior.Absorption); w.model.Media != nil {
			w.line(`<ref name="exterior" id="air"/>`)
		}
	}
}

// emissionOf takes a surface apart into what scatters and what glows, which is nil if nothing does.
func emissionOf(m material.Physical) (material.Physical, *material.Emissive) {
	switch m := m.(type) {
	case *material.Emissive:
		return m.Base, m
	case *material.Principled:
		if m.Unlit {
			return nil, &material.Emissive{Radiance: m.BaseColor, TwoSided: m.DoubleSided}
		}
		if !m.Emission.Value.IsBlack() {
			return m, &material.Emissive{Radiance: m.Emission, TwoSided: m.DoubleSided}
		}
	}
	if emission := m.Traits().Emission; !emission.Peak.IsBlack() {
		return m, &material.Emissive{Radiance: material.RGB(emission.Mean), TwoSided: emission.TwoSided}
	}
	return m, nil
}

// writeArchive writes meshes in version 4 of the serialized format.
func writeArchive(out io.Writer, parts []*model.Part) error {
	const version, singles = 4, 0x1000
	var table []byte
	var packed bytes.Buffer
	start := 0
	stream, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is a valid one
	for _, p := range parts {
		packed.Reset()
		packed.Write(little.AppendUint16(little.AppendUint16(nil, serializedMagic), version))
		stream.Reset(&packed)
		flags, uvs := uint32(singles), withUVs(p, func(u, v float32) (float32, float32) { return u, 1 - v }).UVs
		if p.Normals != nil {
			flags |= hasNormals
		}
		if p.UVs != nil {
			flags |= hasUVs
		}
		for _, data := range []any{flags, []byte{0}, uint64(len(p.Positions)), uint64(len(p.Faces)), p.Positions, p.Normals, uvs, p.Faces} {
			_ = binary.Write(stream, little, data) // a buffer takes everything
		}
		_ = stream.Close()
		table, start = little.AppendUint64(table, uint64(start)), start+packed.Len()
		if _, err := packed.WriteTo(out); err != nil {
			return err
		}
	}
	_, err := out.Write(little.AppendUint32(table, uint32(len(parts))))
	return err
}
