package job

import (
	"errors"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"irradia/app/ledger"
	"irradia/internal/falsecolor"
	"irradia/internal/imageio"
	"irradia/internal/plumbing/atomicfile"
	"irradia/internal/tone"
	"irradia/trace"
)

// Output says which files a job writes.
type Output struct {
	// Path is empty for no file, or [Standard]. A frame's number goes before its extension.
	Path  string
	Image imageio.Options // the scene supplies WorkingGamma and Raw
	Film  tone.Film       // what it sets replaces the scene's

	// Passes is empty for the beauty pass. A single pass takes its place. Several
	// join it, as layers of an OpenEXR file or else as files of their own. Each is a name, or NAME=EXPRESSION.
	Passes    []string
	PassFiles bool // no layers

	Scale falsecolor.Scale // of illuminance and luminance in a displayed file; nil to choose

	Rate float64 `hash:"-"` // of a video, in frames a second; 0 for 24
}

func (o Output) validate() error {
	for _, name := range o.Passes {
		if !slices.Contains(PassNames(), name) && !strings.Contains(name, "=") {
			return fmt.Errorf("got the pass %q, want %s", name, list(append(PassNames(), "NAME=EXPRESSION")))
		}
	}
	switch several := len(o.passes()) > 1; {
	case o.Path != "" && o.Image.Format == 0:
		return errors.New("the output has no format")
	case several && (o.IsVideo() || o.Path == Standard && !o.layered()):
		return fmt.Errorf("%s has room for one pass only", o.Path)
	case o.IsVideo() && o.Image.Format != imageio.PNG:
		return fmt.Errorf("%s is a video, so it cannot be in the format %v", o.Path, o.Image.Format)
	case o.Scale != nil && !slices.ContainsFunc(o.Passes, func(pass string) bool { return photometricUnit(pass) != "" }):
		return errors.New("--scale needs --pass illuminance or --pass luminance")
	case o.Rate != 0 && !o.IsVideo():
		return errors.New("--fps needs a video as the output, such as -o shot.mp4")
	case !(o.Rate >= 0 && o.Rate <= 1000):
		return fmt.Errorf("got %g frames a second, want at most 1000", o.Rate)
	case o.IsVideo():
		_, err := o.codec()
		return err
	}
	return nil
}

// passes lists the names of the passes to render. The first goes to Path.
func (o Output) passes() []string {
	if len(o.Passes) == 1 && !o.wants(lightsPass) {
		return []string{passName(o.Passes[0])}
	}
	passes := []string{trace.PassBeauty.String()}
	for _, pass := range o.Passes {
		if name := passName(pass); !slices.Contains(passes, name) {
			passes = append(passes, name)
		}
	}
	return passes
}

func (o Output) wants(pass string) bool { return slices.Contains(o.Passes, pass) }

func (o Output) layered() bool {
	return len(o.passes()) > 1 && o.Image.Format == imageio.EXR && !o.PassFiles
}

func (o Output) extension() string { return strings.ToLower(filepath.Ext(o.Path)) }

// files lists the files of a frame: one, or one for each pass.
func (j *Job) files(frame int) (paths []string) {
	o, number := j.Output, j.Frames.Suffix(frame)
	switch {
	case o.Path == "":
		return nil
	case o.IsVideo():
		return []string{filepath.Join(o.stateFolder(), number+".png")}
	case !o.IsFile(): // a stream takes the frames one after the other
		number = ""
	}
	extension := filepath.Ext(o.Path)
	stem := strings.TrimSuffix(o.Path, extension)
	paths = append(paths, stem+number+extension)
	if !o.layered() {
		for _, pass := range o.passes()[1:] {
			paths = append(paths, stem+"."+pass+number+extension)
		}
	}
	return paths
}

// Write writes a picture to a job's files, at the whole size.
func Write(j *Job, p *Picture, stdout io.Writer) (written []ledger.File, err error) {
	output := j.Output.Steadied(j.Frames)
	for pass, path := range j.files(p.Frame) {
		file := ledger.File{Path: path}
		fill := func(w io.Writer) error { return output.encode(file.Tee(w), p, pass, j.View.whole().Size()) }
		if path == Standard {
			err = fill(stdout)
		} else if err = j.CheckOutput(path); err == nil {
			err = atomicfile.Write(path, fill)
		}
		if err != nil {
			return nil, err
		}
		written = append(written, file)
	}
	return written, nil
}

func (o Output) encode(w io.Writer, p *Picture, pass int, size image.Point) error {
	if o.layered() {
		return imageio.EncodeLayers(w, o.layers(p, size), o.Image)
	}
	m, options := o.develop(p, pass)
	name := p.Passes[pass]
	if legend := o.Legend(p, pass); legend != nil && !options.Format.IsFloat() {
		return imageio.Encode(w, legend.drawBeside(imageio.Padded(m, p.Region.Min, size, [3]float32{})), options)
	}
	var around [3]float32 // black, as in POV-Ray
	if !options.Format.IsFloat() {
		m = viewable(name, m)
		around = [3]float32(viewable(name, imageio.NewImage(1, 1)).Pix)
	}
	return imageio.Encode(w, imageio.Padded(m, p.Region.Min, size, around), options)
}

func (o Output) layers(p *Picture, size image.Point) (layers []imageio.Layer) {
	for pass, name := range p.Passes {
		layer := imageio.Layer{Name: name, Image: imageio.Padded(p.linear(pass), p.Region.Min, size, [3]float32{}), Channels: "RGB"}
		switch {
		case pass == 0 && o.Image.Alpha:
			layer.Name, layer.Channels = "", "RGBA"
		case pass == 0:
			layer.Name = ""
		case tracedPass(name) == trace.PassDepth:
			layer.Channels = "Z"
		case photometricUnit(name) != "":
			layer.Channels = "Y"
		case tracedPass(name) == trace.PassNormal:
			layer.Channels = "XYZ"
		}
		layers = append(layers, layer)
	}
	return layers
}
