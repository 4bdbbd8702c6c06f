package job

import (
	"image"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/tone"
	"irradia/scenes"
	"irradia/trace"
)

// These passes are drawn after the final pass.
const (
	recordsPass  = "records" // over the beauty pass
	photonsPass  = "photons"
	causticsPass = "caustics"
	motionPass   = "motion"
)

// PassNames lists what a picture can show.
func PassNames() []string {
	return append(slices.Clone(trace.PassNames[:]), recordsPass, photonsPass, causticsPass, lightsPass, motionPass)
}

// SinglePasses lists those of which the job can make one picture.
func (j *Job) SinglePasses() []string {
	return slices.DeleteFunc(PassNames(), func(name string) bool { return name == lightsPass || name == motionPass && !j.Frames.Animated })
}

// tracedPass returns the pass that the final pass fills for a name.
func tracedPass(name string) trace.Pass {
	return trace.Pass(max(slices.Index(trace.PassNames[:], name), int(trace.PassBeauty)))
}

// A Picture is a rendered frame, or a region of one.
type Picture struct {
	Frame  int
	Region image.Rectangle
	Passes []string
	Images []*imageio.Image // one for each pass, of Region's size, in the scene's working space
	Gamma  float64          // of that space; 0 if colours go to the file as they are
	Film   tone.Film        // for a displayed file

	Scene *scenes.Scene // that it shows
}

// Linear returns the first pass as an OpenEXR file would hold it.
func (p *Picture) Linear() *imageio.Image { return p.linear(0) }

func (p *Picture) linear(pass int) *imageio.Image {
	m := p.Images[pass]
	if p.Gamma == 0 || p.Gamma == 1 || !isColor(p.Passes[pass]) {
		return m
	}
	return recolor(m, func(c geom.RGB) geom.RGB { return c.Map(imageio.Curve(p.Gamma).Decode) })
}

// isColor reports whether a pass holds light or colour, and so takes gamma.
func isColor(name string) bool {
	pass := tracedPass(name)
	return name != motionPass && photometricUnit(name) == "" && pass != trace.PassNormal && pass != trace.PassDepth && pass != trace.PassObject
}

// viewable fits a pass that is no colour into 0 to 1.
func viewable(name string, m *imageio.Image) *imageio.Image {
	if name == motionPass { // from -32 to 32 pixels
		return recolor(m, func(c geom.RGB) geom.RGB { return geom.Grey(0.5).AddScaled(c, 1.0/64) })
	}
	switch tracedPass(name) {
	case trace.PassNormal:
		return recolor(m, func(c geom.RGB) geom.RGB { return geom.Grey(0.5).AddScaled(c, 0.5) })
	case trace.PassDepth:
		return recolor(m, nearness(m))
	}
	return m
}

// nearness shows the nearest surface white. Unlike a linear ramp it copes with a horizon.
func nearness(depth *imageio.Image) func(geom.RGB) geom.RGB {
	var nearest float32
	for i := 0; i < len(depth.Pix); i += 4 {
		if d := depth.Pix[i]; d > 0 && (nearest == 0 || d < nearest) {
			nearest = d
		}
	}
	return func(c geom.RGB) geom.RGB {
		if c.R <= 0 {
			return geom.RGB{}
		}
		return geom.Grey(float64(nearest) / c.R)
	}
}

func recolor(m *imageio.Image, change func(geom.RGB) geom.RGB) *imageio.Image {
	changed := imageio.NewImage(m.Width, m.Height)
	for y := range m.Height {
		for x := range m.Width {
			color, alpha := m.At(x, y)
			changed.Set(x, y, change(color), alpha)
		}
	}
	return changed
}

// Reframe returns p as a picture of another region. What p does not cover is black and opaque, as in POV-Ray.
func (p *Picture) Reframe(region image.Rectangle) *Picture {
	if p.Region == region {
		return p
	}
	q := &Picture{Frame: p.Frame, Region: region, Passes: p.Passes, Gamma: p.Gamma, Film: p.Film}
	for range p.Passes {
		m := imageio.NewImage(region.Dx(), region.Dy())
		for i := 3; i < len(m.Pix); i += 4 {
			m.Pix[i] = 1
		}
		q.Images = append(q.Images, m)
	}
	q.Paste(p)
	return q
}

// Paste copies the pixels that part shares with p. Both must hold the same passes.
func (p *Picture) Paste(part *Picture) {
	shared := p.Region.Intersect(part.Region)
	for pass := range p.Images {
		for y := shared.Min.Y; y < shared.Max.Y; y++ {
			copy(p.row(pass, shared.Min.X, y)[:4*shared.Dx()], part.row(pass, shared.Min.X, y))
		}
	}
}

// row returns a pass's pixels from a place in the whole picture onwards.
func (p *Picture) row(pass, x, y int) []float32 {
	return p.Images[pass].Pix[4*((y-p.Region.Min.Y)*p.Region.Dx()+x-p.Region.Min.X):]
}

// LinearAt returns one pixel of [Picture.Linear].
func (p *Picture) LinearAt(x, y int) geom.RGB {
	pixel := p.enlarged(p.Region.Size(), image.Rect(x, y, x+1, y+1))
	color, _ := pixel.Linear().At(0, 0)
	return color
}
