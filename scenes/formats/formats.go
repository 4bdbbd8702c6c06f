// Package formats reads and writes models, choosing the format by a file's extension.
package formats

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"irradia/internal/imageio"
	"irradia/internal/plumbing/files"
	"irradia/scenes/formats/gltf"
	"irradia/scenes/formats/mitsuba"
	"irradia/scenes/formats/obj"
	"irradia/scenes/formats/pbrt"
	"irradia/scenes/formats/ply"
	"irradia/scenes/formats/povmesh"
	"irradia/scenes/formats/stl"
	"irradia/scenes/model"
)

// A Format says what a kind of file can hold.
type Format struct {
	View         bool // cameras and lights
	Textures     bool
	VertexColors bool
	Unlit        bool // materials that show baked light as it is
	Animation    bool
	Curves       bool
	Solids       bool // it is for printers, which want no open surface

	read  func(*model.Source) (*model.Model, error)
	write func(io.Writer, *model.Model, *model.Target) error
}

var byExtension = map[string]Format{
	".glb":  {View: true, Textures: true, VertexColors: true, Unlit: true, read: gltf.Read, write: gltf.WriteBinary},
	".gltf": {View: true, Textures: true, VertexColors: true, Unlit: true, read: gltf.Read, write: gltf.WriteText},
	".obj":  {Textures: true, VertexColors: true, read: obj.Read, write: obj.Write},
	".ply":  {VertexColors: true, Unlit: true, read: ply.Read, write: ply.Write},
	".stl":  {Solids: true, read: stl.Read, write: stl.Write},
	".pbrt": {View: true, Textures: true, Curves: true, read: pbrt.Read, write: pbrt.Write},
	".xml":  {View: true, Textures: true, VertexColors: true, Curves: true, read: mitsuba.Read, write: mitsuba.Write},
	".pov":  {View: true, Textures: true, VertexColors: true, Animation: true, write: povmesh.Write},
}

// Of returns the format in which a file of this name is written.
func Of(path string) (Format, error) {
	f, known := byExtension[strings.ToLower(filepath.Ext(path))]
	if !known {
		return f, fmt.Errorf("%s: got the extension %q, want .glb, .gltf, .obj, .stl, .ply, .xml, .pbrt or .pov", path, filepath.Ext(path))
	}
	return f, nil
}

// unsupported lists the extensions of models that no reader takes, lest they be read as POV-Ray's scenes.
var unsupported = strings.Fields(".3dm .3ds .3mf .abc .blend .c4d .dae .dwg .dxf .fbx .ifc .iges .igs .lwo .ma .max .mb .off .skp .step .stp " +
	".usd .usda .usdc .usdz .vox .vrml .wrl .x3d")

// IsModel reports whether path is named like a model, whether or not [Read] supports it.
func IsModel(path string) bool {
	f, _ := Of(path)
	return f.read != nil || slices.Contains(unsupported, strings.ToLower(filepath.Ext(path)))
}

// Options say how a model is read.
type Options struct {
	Images    *imageio.Album // takes the textures
	Access    files.Access
	Libraries []string
	Declare   map[string]string // values for a Mitsuba scene's parameters
}

// Read reads a model. The files that it names are looked for beside it, and
// then in the libraries and the working folder, as far as access allows.
func Read(path string, options Options) (m *model.Model, err error) {
	format, _ := Of(path)
	if format.read == nil {
		return nil, fmt.Errorf("%s: the format %q is not supported; export the model as glTF, OBJ, PLY or STL", path, filepath.Ext(path))
	}
	folders := append(slices.Clone(options.Libraries), ".")
	for i := range folders {
		if folders[i], err = filepath.Abs(folders[i]); err != nil {
			return nil, err
		}
	}
	folder, name := filepath.Split(path)
	finder := files.NewFinder(files.Policy{Access: options.Access, Dir: folder, Scene: name, Libraries: folders})
	source := &model.Source{Path: path, Notes: &model.Notes{}, Declare: options.Declare, Images: options.Images, Finder: finder, Opened: []string{finder.Target(name)}}
	if m, err = model.ReadFile(source, format.read); err != nil {
		if source.Reader != nil && !errors.As(err, new(*model.Error)) { // the others name their file
			err = fmt.Errorf("%s: %w", path, err)
		}
		return nil, err
	}
	slices.Sort(source.Opened[1:])
	m.Notes, m.Files = *source.Notes, slices.Compact(source.Opened)
	m.Lookups = append(finder.Lookups(), files.Look(path))
	return m, nil
}

// Write replaces the target's files, each atomically, and adds to the model's notes.
func Write(m *model.Model, target *model.Target) error {
	format, err := Of(target.Path)
	if err != nil {
		return err
	}
	if m.Duration > 0 && !format.Animation {
		m.Notes.Add("left out: the animation; --frames writes a file for each frame")
	}
	if !format.Curves {
		*m = *m.WithTubes()
	}
	return target.Write(func(w io.Writer) error { return format.write(w, m, target) })
}
