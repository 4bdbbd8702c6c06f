package lights

import (
	"math"
	"slices"
	"sync"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/sampling"
)

// A Panorama is an equirectangular picture of all directions. Its top is +y, its
// middle is +z, and +x lies to the right of the middle. Each pixel is evenly bright.
type Panorama struct {
	Width, Height int       `hash:"width,height"`
	Pix           []float32 `hash:"pix"` // red, green and blue, in rows from the top; finite and not negative

	once    sync.Once         `hash:"-"`
	heights []float64         `hash:"-"` // of the borders between rows
	rows    *sampling.Table   `hash:"-"`
	columns []*sampling.Table `hash:"-"`
	regions []region          `hash:"-"`
	total   geom.RGB          `hash:"-"` // radiance times solid angle

	splitOnce sync.Once `hash:"-"`
	suns      []Sun     `hash:"-"`
	rest      *Panorama `hash:"-"` // without the suns
}

// NewPanorama takes the colours of a picture.
func NewPanorama(b *imageio.Bitmap) *Panorama {
	b.Complete()
	values, channels := b.Floats, b.Channels
	if b.Floats == nil || b.Curve != imageio.Linear || !b.Premultiplied || channels < 3 { // most skies are ready as they are, and large
		values, channels = b.Linear(b.Curve).Pix, 4
	}
	pix := make([]float32, 0, 3*b.Width*b.Height)
	for pixel := range slices.Chunk(values, channels) {
		for _, value := range pixel[:3] {
			// Resampling leaves some pixels negative, and half floats overflow in the sun.
			if !(value > 0) {
				value = 0
			} else if value > math.MaxFloat32 {
				value = 65504
			}
			pix = append(pix, value)
		}
	}
	return &Panorama{Width: b.Width, Height: b.Height, Pix: pix}
}

// A region is a part of a panorama, taken as one distant light.
type region struct {
	dir   geom.Vec // the mean, weighted by brightness, so a little short of unit length
	light geom.RGB
}

const regionColumns, regionRows = 32, 16

// Direction returns the unit direction at a place on the picture, given in pixels.
func (p *Panorama) Direction(x, y float64) geom.Vec {
	return p.direction(x, geom.Cos(math.Pi*y/float64(p.Height)))
}

func (p *Panorama) direction(x, height float64) geom.Vec {
	sin, cos := geom.Sincos(2 * math.Pi * (x/float64(p.Width) - 0.5))
	across := math.Sqrt(max(0, 1-geom.Square(height)))
	return geom.V(float64(across*sin), height, float64(across*cos))
}

// place undoes [Panorama.Direction].
func (p *Panorama) place(dir geom.Vec) (x, y float64) {
	if !dir.Finite() {
		return 0, 0
	}
	u, v := geom.Atan2(dir.X, dir.Z)/(2*math.Pi)+0.5, geom.Acos(geom.Clamp(dir.Y, -1, 1))/math.Pi
	return float64(u * float64(p.Width)), float64(v * float64(p.Height))
}

// Pixel returns the pixel in which a unit direction falls.
func (p *Panorama) Pixel(dir geom.Vec) (x, y int) {
	u, v := p.place(dir)
	return min(int(u), p.Width-1), min(int(v), p.Height-1)
}

// At returns the colour of a pixel.
func (p *Panorama) At(x, y int) geom.RGB {
	c := p.Pix[3*(y*p.Width+x):][:3]
	return geom.RGB{R: float64(c[0]), G: float64(c[1]), B: float64(c[2])}
}

// prepared builds the tables on first use.
func (p *Panorama) prepared() *Panorama {
	p.once.Do(func() {
		for y := range p.Height + 1 {
			p.heights = append(p.heights, p.Direction(0, float64(y)).Y)
		}
		rowWeights, weights := make([]float64, p.Height), make([]float64, p.Width)
		for y := range p.Height {
			for x := range weights {
				weights[x] = p.At(x, y).Luminance()
			}
			p.columns = append(p.columns, sampling.NewTable(weights))
			rowWeights[y] = float64(p.columns[y].Total() * p.solidAngle(y))
		}
		p.rows = sampling.NewTable(rowWeights)
		p.sumRegions()
	})
	return p
}

// solidAngle returns that of one pixel in row y.
func (p *Panorama) solidAngle(y int) float64 {
	return 2 * math.Pi * (p.heights[y] - p.heights[y+1]) / float64(p.Width)
}

func (p *Panorama) sumRegions() {
	// The pixels of a coarse picture are cut up, so that each piece lies in one direction.
	fine := Panorama{Width: p.Width * (1 + 4*regionColumns/p.Width), Height: p.Height * (1 + 4*regionRows/p.Height)}
	compass := make([]geom.Vec, fine.Width)
	for x := range compass {
		compass[x] = fine.direction(float64(x)+0.5, 0)
	}
	var sums [regionRows * regionColumns]region
	for y := range fine.Height {
		top, bottom := fine.Direction(0, float64(y)).Y, fine.Direction(0, float64(y+1)).Y
		height := float64((top + bottom) / 2)
		across, solidAngle := math.Sqrt(1-geom.Square(height)), 2*math.Pi*(top-bottom)/float64(fine.Width)
		for x, dir := range compass {
			light := p.At(x*p.Width/fine.Width, y*p.Height/fine.Height).Scale(solidAngle)
			sum := &sums[y*regionRows/fine.Height*regionColumns+x*regionColumns/fine.Width]
			sum.light = sum.light.Add(light)
			sum.dir = sum.dir.AddScaled(dir.Scale(across).WithAxis(1, height), light.Luminance())
		}
	}
	for _, sum := range sums {
		if !sum.light.IsBlack() {
			p.regions = append(p.regions, region{sum.dir.Scale(1 / sum.light.Luminance()), sum.light})
			p.total = p.total.Add(sum.light)
		}
	}
}

// sample chooses a direction in proportion to its luminance.
func (p *Panorama) sample(u geom.Vec2) (dir geom.Vec, color geom.RGB) {
	y, down := p.rows.Pick(u.Y)
	x, along := p.columns[y].Pick(u.X)
	return p.direction(float64(x)+along, geom.Lerp(p.heights[y], p.heights[y+1], down)), p.At(x, y)
}
