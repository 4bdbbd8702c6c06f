package model

import (
	"io"
	"math"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/lights"
)

// A Light is a physical lamp that is no surface of the model.
type Light struct {
	Kind         LightKind
	Strength     geom.RGB    // W/sr along the axis; for a sun, W/m²
	Inner, Outer float64     // of a spot: radians from the axis within which it is whole, and beyond which it is dark
	Radius       float64     // of a point or spot that has a size; of a sun's disc, in radians
	Range        float64     // at which a point or spot has faded out, as in glTF; 0 for none
	Edge         lights.Edge // of a spot
	Oval         bool        // of a panel
}

// A LightKind is the shape of a light.
type LightKind uint8

// A Panel fills its node's unit square about the origin.
const (
	Point LightKind = iota
	Spot
	Sun
	Panel
)

// Cones returns the angles with which a spot that has another edge gives the same light in all.
// A squared edge lets a third through, and the others half.
func (l *Light) Cones(edge lights.Edge) (inner, outer float64) {
	switch whole, dark := geom.Cos(l.Inner), geom.Cos(l.Outer); {
	case l.Edge != lights.SquaredEdge && edge == lights.SquaredEdge:
		return geom.Acos(geom.Lerp(dark, whole, 0.75)), l.Outer
	case l.Edge == lights.SquaredEdge && edge != lights.SquaredEdge:
		return l.Inner, geom.Acos(geom.Lerp(dark, whole, 1.0/3))
	}
	return l.Inner, l.Outer
}

// lamp serves the kinds of light that files are read with.
func (l *Light) lamp(at geom.Affine) lights.Light {
	if l.Kind == Sun {
		return &lights.Sun{Toward: at.Z.Unit(), Angle: 2 * l.Radius, Strength: l.Strength}
	}
	lamp := &lights.Sphere{Center: at.Offset, Radius: l.Radius, Power: l.Strength.Scale(4 * math.Pi), Range: l.Range}
	if l.Kind == Spot {
		lamp.Spot = &lights.Mask{Axis: at.Z.Unit().Neg(), Inner: geom.Cos(l.Inner), Outer: geom.Cos(l.Outer), Edge: l.Edge}
	}
	return lamp
}

// SetSky makes a picture the light from all round.
func (m *Model) SetSky(sky *lights.Sky) {
	m.Sky, m.Background = sky, new(sky.Bounds().Color.Scale(1/(4*math.Pi)))
}

// SkyAt returns the light that comes from a unit direction.
func (m *Model) SkyAt(dir geom.Vec) (radiance geom.RGB) {
	if m.Sky != nil {
		radiance, _ = m.Sky.Radiance(geom.Ray{Dir: dir})
	} else if m.Background != nil {
		radiance = *m.Background
	}
	return radiance
}

// WriteSky writes the picture of the Sky, at its true brightness, as OpenEXR.
func (m *Model) WriteSky(out io.Writer) error {
	picture := imageio.NewImage(m.Sky.Picture.Width, m.Sky.Picture.Height)
	for i := range picture.Width * picture.Height {
		x, y := i%picture.Width, i/picture.Width
		picture.Set(x, y, m.Sky.Picture.At(x, y).Mul(m.Sky.Scale), 1)
	}
	return imageio.Encode(out, picture, imageio.Options{Format: imageio.EXR})
}

// PaintSky returns the sky, with y up, that shows a function of the unit direction.
func PaintSky(width int, radiance func(dir geom.Vec) geom.RGB) *lights.Sky {
	p := &lights.Panorama{Width: width, Height: max(width/2, 1)}
	p.Pix = make([]float32, 0, 3*p.Width*p.Height)
	for i := range p.Width * p.Height {
		color := Channels(radiance(p.Direction(float64(i%width)+0.5, float64(i/width)+0.5)))
		p.Pix = append(p.Pix, color[:]...)
	}
	return lights.NewSky(p, geom.Grey(1))
}

// ReadPanorama decodes an equirectangular picture, for [Load].
func ReadPanorama(s *Source) (*lights.Panorama, error) {
	data, err := s.all()
	if err != nil {
		return nil, err
	}
	bitmap, err := imageio.Decode(data)
	if err != nil {
		return nil, err
	}
	return lights.NewPanorama(bitmap), nil
}
