package bsdf

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/sampling"
)

// The fibre is that of Chiang, Bitterli, Tappan and Burley, A Practical and Controllable Hair and Fur Model for Production
// Path Tracing, 2016. Light leaves it after 0, 1 or 2 passages through its inside, or after more. Each of these orders
// is spread about a cone around the fibre, and about an azimuth. A ray that leaves must not meet the same fibre's far side.

// FibreParameters describe a rough cylinder of glass, which is covered by tilted scales.
type FibreParameters struct {
	Absorption geom.RGB // over the length of its radius
	Roughness  float64  // along it, from 0 to 1
	Azimuthal  float64  // the roughness around it, likewise
	Tilt       float64  // of the scales, in radians
	Eta        float64  // its index of refraction over that around it
}

// leastFibreRoughness keeps the lobes from becoming deltas.
const leastFibreRoughness = 0.02

// A fibre is worked out for one place on it, and one direction out.
type fibre struct {
	FibreParameters
	sinOut float64 // of the angle between out and the plane across the fibre
	offset float64 // at which out passes the axis, from -1 to 1

	tangent, front, side geom.Vec // front is the part of out that is square to the tangent
	orders               [4]fibreOrder
	scale, outside       float64 // of the logistic that spreads an azimuth, and its share beyond π
}

type fibreOrder struct {
	share              geom.RGB
	chance             float64
	sin, cos           float64 // of the angle between its cone and the plane across the fibre
	variance, opposite float64 // about the cone, and the density straight opposite over that on it
	azimuth            float64 // from front towards side
}

// AddFibre adds a Fibre with a unit tangent, which out meets where its true surface has the given normal.
func (b *BSDF) AddFibre(weight geom.RGB, normal, tangent, out geom.Vec, p *FibreParameters) {
	if weight.IsBlack() {
		return
	}
	b.fibres = append(b.fibres, fibre{FibreParameters: *p, tangent: tangent, sinOut: geom.Clamp(out.Dot(tangent), -1, 1)})
	f := &b.fibres[len(b.fibres)-1]
	b.Add(Fibre, weight, normal).fibre = f

	f.front = out.AddScaled(tangent, -f.sinOut)
	if f.front.Len2() < 1e-12 {
		f.front, _ = tangent.Tangents()
	}
	f.front = f.front.Unit()
	f.side = tangent.Cross(f.front)
	across := normal.Dot(f.side)
	f.offset = across / math.Sqrt(geom.Square(across)+geom.Square(normal.Dot(f.front))+1e-300)
	f.refract()
	f.spread()
}

// HasFibres reports whether any lobe is a Fibre.
func (b *BSDF) HasFibres() bool { return len(b.fibres) > 0 }

// SpreadFibres turns each Fibre into so many, at even steps across its width. They stand for a hair whose width does not show.
func (b *BSDF) SpreadFibres(count int) {
	for i := range len(b.Lobes) {
		if b.Lobes[i].Kind != Fibre {
			continue
		}
		b.Lobes[i].Weight = b.Lobes[i].Weight.Scale(1 / float64(count))
		for step := 1; step < count; step++ {
			first := &b.Lobes[i]
			b.fibres = append(b.fibres, *first.fibre)
			f := &b.fibres[len(b.fibres)-1]
			if f.offset += 2 * float64(step) / float64(count); f.offset > 1 {
				f.offset -= 2
			}
			f.refract()
			b.Add(Fibre, first.Weight, first.Normal).fibre = f
		}
	}
}

// BlurFibres multiplies the roughness of each Fibre, which keeps its albedo.
func (b *BSDF) BlurFibres(factor float64) {
	for i := range b.Lobes {
		if f := b.Lobes[i].fibre; f != nil {
			f.Roughness, f.Azimuthal = f.Roughness*factor, f.Azimuthal*factor
			f.spread()
		}
	}
}

func cosineOf(sin float64) float64 { return math.Sqrt(max(1-geom.Square(sin), 0)) }

// refract gives the orders their shares and azimuths.
func (f *fibre) refract() {
	sinOut, offset := f.sinOut, f.offset
	eta, cosOut := max(f.Eta, 1+1e-6), cosineOf(sinOut)
	cosInside := cosineOf(sinOut / eta)
	inner := geom.Clamp(offset*cosOut/(eta*cosInside), -1, 1) // Snell's law, as seen along the fibre
	passed := f.Absorption.Scale(-2 * cosineOf(inner) / cosInside).Map(geom.Exp)
	mirrored := min(Reflectance(max(float64(cosOut*cosineOf(offset)), 1e-9), eta), 1-1e-9)

	again, o := passed.Scale(mirrored), &f.orders
	o[0].share, o[1].share = geom.Grey(mirrored), passed.Scale(geom.Square(1-mirrored))
	o[2].share = o[1].share.Mul(again)
	o[3].share = o[2].share.Mul(again).Over(geom.Grey(1).Sub(again))
	outerAngle, innerAngle, total := geom.Asin(geom.Clamp(offset, -1, 1)), geom.Asin(inner), 0.0
	for i := range o {
		o[i].chance = o[i].share.R + o[i].share.G + o[i].share.B
		o[i].azimuth, total = 2*outerAngle+float64(float64(i)*(math.Pi-2*innerAngle)), total+o[i].chance
	}
	for i := range o {
		o[i].chance /= total
	}
}

// spread gives the orders their cones and widths, by the paper's fits.
func (f *fibre) spread() {
	sinOut := f.sinOut
	along, around := geom.Clamp(f.Roughness, leastFibreRoughness, 1), geom.Clamp(f.Azimuthal, leastFibreRoughness, 1)
	twentieth := func(x float64) float64 { return geom.Square(geom.Square(float64(geom.Square(geom.Square(x)) * x))) }
	variance := geom.Square(float64(0.726*along) + float64(0.812*geom.Square(along)) + float64(3.7*twentieth(along)))
	f.scale = float64(math.Sqrt(math.Pi/8) * (float64(0.265*around) + float64(1.194*geom.Square(around)) + float64(5.372*twentieth(around)*geom.Square(around))))
	f.outside = 1 / (1 + geom.Exp(math.Pi/f.scale))

	sin1, cos1 := geom.Sincos(f.Tilt)
	sin2, cos2 := float64(2*sin1*cos1), geom.Square(cos1)-geom.Square(sin1)
	sin4, cos4 := float64(2*sin2*cos2), geom.Square(cos2)-geom.Square(sin2)
	wide := geom.Exp(-0.5 / variance)
	narrow := geom.Square(geom.Square(wide))
	cosOut := cosineOf(sinOut)
	for i, turn := range [...]struct{ sin, cos, width, opposite float64 }{
		{-sin2, cos2, 1, narrow}, {sin1, cos1, 0.25, geom.Square(geom.Square(narrow))}, {sin4, cos4, 4, wide}, {0, 1, 4, wide},
	} {
		o := &f.orders[i]
		o.sin, o.cos = -float64(sinOut*turn.cos)-float64(cosOut*turn.sin), math.Abs(float64(cosOut*turn.cos)-float64(sinOut*turn.sin))
		o.variance, o.opposite = float64(turn.width*variance), turn.opposite
	}
}

// longitudinal is the density of the sine of a direction's angle to the plane across the fibre. It is that of
// von Mises and Fisher about one direction of the cone, summed around the fibre (d'Eon et al., 2011).
func (o *fibreOrder) longitudinal(sin, cos float64) float64 {
	sharpness := 1 / o.variance
	exponent := float64((float64(sin*o.sin) + float64(cos*o.cos) - 1) * sharpness)
	if exponent < -40 {
		return 0
	}
	return float64(dampedBessel(float64(cos*o.cos*sharpness), exponent) * sharpness / (1 - o.opposite))
}

// dampedBessel returns I₀(x)·exp(y - x), by the polynomials 9.8.1 and 9.8.2 of Abramowitz and Stegun.
func dampedBessel(x, y float64) float64 {
	horner := func(t float64, highestFirst ...float64) (sum float64) {
		for _, c := range highestFirst {
			sum = float64(sum*t) + c
		}
		return sum
	}
	if x < 3.75 {
		return horner(geom.Square(x/3.75), 0.0045813, 0.0360768, 0.2659732, 1.2067492, 3.0899424, 3.5156229, 1) * geom.Exp(y-x)
	}
	return horner(3.75/x, 0.00392377, -0.01647633, 0.02635537, -0.02057706, 0.00916281, -0.00157565, 0.00225319, 0.01328592, 0.39894228) *
		geom.Exp(y) / math.Sqrt(x)
}

// azimuthal is the density of a turn about the fibre: a logistic, cut off at π.
func (f *fibre) azimuthal(turn float64) float64 {
	turn -= float64(2 * math.Pi * math.Floor(turn/(2*math.Pi)+0.5))
	e := geom.Exp(-math.Abs(turn) / f.scale)
	return e / (f.scale * geom.Square(1+e) * (1 - 2*f.outside))
}

// evalFibre has no cosine, since light from all round reaches the place.
func evalFibre(l *Lobe, _, in geom.Vec) (sum geom.RGB, pdf float64) {
	f := l.fibre
	sin := geom.Clamp(in.Dot(f.tangent), -1, 1)
	cos, azimuth := cosineOf(sin), geom.Atan2(in.Dot(f.side), in.Dot(f.front))
	for i := range f.orders {
		o := &f.orders[i]
		density := o.longitudinal(sin, cos)
		if i == len(f.orders)-1 {
			density /= 2 * math.Pi
		} else if density > 0 {
			density = float64(density * f.azimuthal(azimuth-o.azimuth))
		}
		sum, pdf = sum.AddScaled(o.share, density), pdf+float64(o.chance*density)
	}
	return sum.Mul(l.Weight), pdf
}

func sampleFibre(l *Lobe, out geom.Vec, u geom.Vec2) Sample {
	f, order, left := l.fibre, 0, u.X
	for ; order < len(f.orders)-1 && left >= f.orders[order].chance; order++ {
		left -= f.orders[order].chance
	}
	o := &f.orders[order]
	left = geom.Clamp(left/max(o.chance, 1e-300), 1e-15, 1)

	// It takes a third number, which the low bits of the others can spare.
	third := sampling.Seed(math.Float64bits(u.X)).With(math.Float64bits(u.Y)).Float()
	onCone := max(1+float64(o.variance*geom.Log(geom.Lerp(o.opposite, 1, left))), -1)
	sin := geom.Clamp(float64(onCone*o.sin)+float64(cosineOf(onCone)*geom.Cos(math.Pi*third)*o.cos), -1, 1)
	azimuth := float64(2 * math.Pi * u.Y)
	if order < len(f.orders)-1 {
		below := geom.Clamp(geom.Lerp(f.outside, 1-f.outside, u.Y), 1e-15, 1-1e-15)
		azimuth = o.azimuth + float64(f.scale*geom.Log(below/(1-below)))
	}
	across, along := geom.Sincos(azimuth)
	in := f.front.Scale(along).AddScaled(f.side, across).Scale(cosineOf(sin)).AddScaled(f.tangent, sin)
	value, pdf := evalFibre(l, out, in)
	if !(pdf > 0) {
		return Sample{}
	}
	s := Sample{Dir: in, Weight: value.Scale(1 / pdf), PDF: pdf, Flags: Glossy | Transmission, Eta: 1}
	if in.Dot(l.Normal) > 0 {
		s.Flags = Glossy | Reflection
	}
	return s
}

func fibreAlbedo(l *Lobe, _ geom.Vec) (sum geom.RGB) {
	for i := range l.fibre.orders {
		sum = sum.Add(l.fibre.orders[i].share)
	}
	return sum.Mul(l.Weight)
}
